"""Find pairs of ids in two networks, whichever species each pair names first."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ppialign.naming.identifiers import UNKNOWN, examples

if TYPE_CHECKING:
    from ppialign.model.network import Network

FEW_SHARED_IDS = 0.25  # two species share about a tenth of their gene symbols; one species shares nearly all
CLEAR_MAJORITY = 10  # stray rows, which name proteins outside the networks, must not turn a whole file round
SWAP_MARGIN = 2  # two species can share gene names, so swapped files must fit this many times better
SAME_SPECIES_ROWS = 0.15  # a search of all against all has more; shared gene symbols make fewer seem so
TELLING_PREFIXES = 0.95  # of the networks' ids start as none of the other's do, if the species are numbered apart

_PREFIX = re.compile(r"(?:\d+\.)?\D*")  # ENSMUSP, SPAC, or 4932.YAL


class Places(NamedTuple):
    """Where the ids of a table of hits are."""

    of_ids: tuple[NDArray[np.intp], NDArray[np.intp]]  # each id's position in either species, or -1
    turned: NDArray[np.bool_]  # whether a row names the second species first
    all_against_all: bool  # whether the table also has hits within a species


def join(
    ids: Sequence[Hashable], first: NDArray[np.integer], second: NDArray[np.integer], networks: tuple[Network, Network]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The node in each network for the pairs `ids[first[k]]`, `ids[second[k]]`, or -1.

    A pair is turned round if only that fits. Where the networks share ids, "a b" fits both ways and is not "b a":
    all pairs are then read one way, which is the order of the networks unless the pairs clearly say otherwise.
    """
    in1, in2 = (network.locate(ids) for network in networks)
    turned = _turned(in1, in2, first, second)
    return in1[np.where(turned, second, first)], in2[np.where(turned, first, second)]


def place_with_outsiders(
    ids: Sequence[str],
    first: NDArray[np.integer],
    second: NDArray[np.integer],
    networks: tuple[Network, Network],
    oriented: bool = False,
) -> Places:
    """As `join`, but a protein outside a network gets a position after its nodes if its species can be told."""
    in1, in2 = (network.locate(ids) for network in networks)
    turned = np.zeros(len(first), np.bool_) if oriented else _turned(in1, in2, first, second)
    of1, of2, all_against_all = in1 != UNKNOWN, in2 != UNKNOWN, False
    if oriented or not _share_few(in1, in2):  # the column alone tells the species
        of1 = of2 = np.ones(len(ids), np.bool_)
    else:
        outside = ~(of1 | of2)
        all_against_all = has_same_species_rows(np.array([of1, of2]), first, second)
        like1, like2 = guess_species(ids, np.array([of1, of2]), first, second, all_against_all)
        of1, of2 = of1 | like1, of2 | like2
        backward = ~(of1[first] & of2[second]) & of1[second] & of2[first]
        turned = np.where(outside[first] | outside[second], backward, turned)
    places1, places2 = (
        np.where(nodes != UNKNOWN, nodes, np.where(own, network.n_nodes + np.arange(len(ids)), UNKNOWN))
        for nodes, own, network in zip((in1, in2), (of1, of2), networks, strict=True)
    )
    return Places((places1, places2), turned, all_against_all)


def has_same_species_rows(has: NDArray[np.bool_], first: NDArray[np.integer], second: NDArray[np.integer]) -> bool:
    """Whether a table is a search of all against all. `has` says which networks have each id."""
    count = has.sum(axis=0)
    species = np.where(count == 1, has.argmax(axis=0), UNKNOWN)
    same = (species[first] == species[second]) & (species[first] != UNKNOWN)
    return bool(same.sum() > SAME_SPECIES_ROWS * np.count_nonzero(count[first] * count[second]))


def guess_species(
    ids: Sequence[str],
    has: NDArray[np.bool_],
    first: NDArray[np.integer],
    second: NDArray[np.integer],
    all_against_all: bool,
) -> NDArray[np.bool_]:
    """As `has`, for the ids that are in no network and whose species is clear.

    Such a protein is of the one species that it does not hit. In a search of all against all that tells nothing, and
    with three species often too little; the start of its id may then tell.
    """
    only, outside = has & (has.sum(axis=0) == 1), ~has.any(axis=0)
    found = np.zeros_like(has)
    if not all_against_all:
        ends, others = np.append(first, second), np.append(second, first)
        missed = np.array([np.bincount(ends, own[others], len(ids)) == 0 for own in only])
        found = missed & (missed.sum(axis=0) == 1)
    if all_against_all or len(has) > 2:
        prefixes = np.unique([_PREFIX.findall(name)[0] for name in ids], return_inverse=True)[1]
        alike = np.array([np.bincount(prefixes, own)[prefixes] > 0 for own in only])
        is_clear = alike.sum(axis=0) == 1
        if is_clear[~outside].mean() >= TELLING_PREFIXES:
            found = np.where(is_clear, alike, found)
    return found & outside


def _share_few(in1: NDArray[np.intp], in2: NDArray[np.intp]) -> bool:
    of1, of2 = in1 != UNKNOWN, in2 != UNKNOWN
    return bool((of1 & of2).sum() <= FEW_SHARED_IDS * min(of1.sum(), of2.sum()))


def _turned(
    in1: NDArray[np.intp], in2: NDArray[np.intp], first: NDArray[np.integer], second: NDArray[np.integer]
) -> NDArray[np.bool_]:
    forward = (in1[first] != UNKNOWN) & (in2[second] != UNKNOWN)
    backward = (in1[second] != UNKNOWN) & (in2[first] != UNKNOWN)
    both = (forward & backward).sum()
    only_forward, only_backward = forward.sum() - both, backward.sum() - both
    shared = ((in1 != UNKNOWN) & (in2 != UNKNOWN)).any()
    if only_backward > CLEAR_MAJORITY * only_forward and CLEAR_MAJORITY * only_backward >= both and shared:
        return np.ones(len(first), np.bool_)
    return backward & ~forward & (_share_few(in1, in2) or not both)


def is_swapped(ids: Sequence[Sequence[Hashable]], networks: Sequence[Network]) -> bool:
    """Whether two collections of ids, such as two proteomes, are in the other order than their networks."""
    found = np.array([[len(set(network.locate(own).tolist()) - {UNKNOWN}) for own in ids] for network in networks])
    return bool(np.all(found[:, ::-1].diagonal() > SWAP_MARGIN * found.diagonal()))


def no_match(what: str, ids: Sequence[Sequence[Hashable]], networks: tuple[Network, Network]) -> str:
    """The message for pairs of which none joins the networks."""
    found = " and ".join(f"({examples(dict.fromkeys(column))})" for column in ids)
    expected = " and ".join(f"({examples(network.names)})" for network in networks)
    remedy = "use the same kind of id in both, or give a table between them with --id-map"
    return f"no {what} joins the two networks: its ids look like {found}, the networks' like {expected}; {remedy}"
