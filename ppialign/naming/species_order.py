"""Find pairs of ids in two networks, whichever species each pair names first."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from ppialign.model.network import Network
from ppialign.naming.identifiers import UNKNOWN, examples

FEW_SHARED_IDS = 0.25  # two species share about a tenth of their gene symbols; one species shares nearly all
CLEAR_MAJORITY = 10  # stray rows, which name proteins outside the networks, must not turn a whole file round
SWAP_MARGIN = 2  # two species can share gene names, so swapped files must fit this many times better


def join(
    ids: Sequence[Hashable], first: NDArray[np.integer], second: NDArray[np.integer], networks: tuple[Network, Network]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The node in each network for the pairs `ids[first[k]]`, `ids[second[k]]`, or -1.

    A pair is turned round if only that fits. Where the networks share ids, "a b" fits both ways and is not "b a":
    all pairs are then read one way, which is the order of the networks unless the pairs clearly say otherwise.
    """
    in1, in2 = (network.locate(ids) for network in networks)
    first, second = _oriented(in1, in2, first, second)
    return in1[first], in2[second]


def join_with_outsiders(
    ids: Sequence[Hashable],
    first: NDArray[np.integer],
    second: NDArray[np.integer],
    networks: tuple[Network, Network],
    oriented: bool = False,
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """As `join`, but a protein outside a network gets a position after its nodes if its species can be told.

    It is of the other species than the proteins that it hits. One that hits both networks is of a third species, or
    comes from a table that also has hits within a species, and is left out.
    """
    in1, in2 = (network.locate(ids) for network in networks)
    if not oriented:
        first, second = _oriented(in1, in2, first, second)
    of1, of2 = in1 != UNKNOWN, in2 != UNKNOWN
    if oriented or not _share_few(in1, in2):  # the column alone tells the species
        of1 = of2 = np.ones(len(ids), np.bool_)
    else:
        ends, others, outside = np.append(first, second), np.append(second, first), ~(of1 | of2)
        hits1, hits2 = (np.bincount(ends, own[others], len(ids)) > 0 for own in (of1 & ~of2, of2 & ~of1))
        of1, of2 = of1 | (outside & hits2 & ~hits1), of2 | (outside & hits1 & ~hits2)
        turned = ~(of1[first] & of2[second]) & of1[second] & of2[first] & (outside[first] | outside[second])
        first, second = np.where(turned, second, first), np.where(turned, first, second)
    places = [
        np.where(nodes != UNKNOWN, nodes, np.where(own, network.n_nodes + np.arange(len(ids)), UNKNOWN))
        for nodes, own, network in zip((in1, in2), (of1, of2), networks, strict=True)
    ]
    return places[0][first], places[1][second]


def _share_few(in1: NDArray[np.intp], in2: NDArray[np.intp]) -> bool:
    of1, of2 = in1 != UNKNOWN, in2 != UNKNOWN
    return bool((of1 & of2).sum() <= FEW_SHARED_IDS * min(of1.sum(), of2.sum()))


def _oriented(
    in1: NDArray[np.intp], in2: NDArray[np.intp], first: NDArray[np.integer], second: NDArray[np.integer]
) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
    forward = (in1[first] != UNKNOWN) & (in2[second] != UNKNOWN)
    backward = (in1[second] != UNKNOWN) & (in2[first] != UNKNOWN)
    both = (forward & backward).sum()
    only_forward, only_backward = forward.sum() - both, backward.sum() - both
    shared = ((in1 != UNKNOWN) & (in2 != UNKNOWN)).any()
    if only_backward > CLEAR_MAJORITY * only_forward and CLEAR_MAJORITY * only_backward >= both and shared:
        return second, first
    turned = backward & ~forward & (_share_few(in1, in2) or not both)
    return np.where(turned, second, first), np.where(turned, first, second)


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
