"""One-to-one pairs between two networks, from any aligner."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ppialign.errors import InputError
from ppialign.model.network import Network
from ppialign.model.pairs import Pair, Pairs, as_pairs, distinct_rows, locate_pairs
from ppialign.naming.identifiers import UNKNOWN, examples
from ppialign.naming.species_order import no_match

ALIGNMENT_COLUMNS = (
    *("protein1", "protein2", "confidence", "evidence", "bit_score", "conserved_interactions", "runner_up"),
    *("name1", "name2", "runner_up_name", "runner_up_confidence", "matched_edges"),
)
ONE_TO_ONE = "pairs must be one-to-one, not many-to-many or contradictory: keep one partner for each protein"


@dataclass(frozen=True, eq=False, repr=False)
class Matching(Pairs):
    """One-to-one pairs from any aligner. They may leave proteins out.

    Args:
        network1, network2, nodes1, nodes2: pair k joins the nodes at the positions `nodes1[k]` and `nodes2[k]`.
        confidence: one number a pair, or None.
        skipped: given pairs that name a protein outside the networks.
        columns: the other columns of our own table, by name, if the pairs were read from one.

    >>> first, second = Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")])
    >>> as_matching([("a", "y")], first, second).mapping
    {'a': 'y'}
    """

    columns: Mapping[str, NDArray[Any]] = field(default_factory=dict, kw_only=True)

    @property
    def mapping(self) -> dict[Hashable, Hashable]:
        return dict(self.pairs)

    @property
    def partners(self) -> NDArray[np.intp]:
        """For each node of the first network, the position of its partner, or -1."""
        partners = np.full(self.network1.n_nodes, -1, np.intp)
        partners[self.nodes1] = self.nodes2
        return partners

    def _completed(self, columns: dict[str, Any]) -> dict[str, Any]:
        return dict.fromkeys(ALIGNMENT_COLUMNS) | dict(self.columns) | columns

    def select(self, kept: NDArray[Any]) -> Self:
        return replace(super().select(kept), columns={name: values[kept] for name, values in self.columns.items()})


def as_matching(
    pairs: Matching | Mapping[Any, Any] | Iterable[Pair],
    network1: Network,
    network2: Network,
    *,
    skip_unknown: bool = False,
    confidence: Sequence[float] | NDArray[np.float64] | None = None,
    source: str | None = None,
    lines: Sequence[int] | None = None,
    columns: Mapping[str, Any] | None = None,
) -> Matching:
    """Find named pairs in two networks, and refuse them unless they are one-to-one. A repeated pair counts once.

    With `skip_unknown`, a pair that names a protein outside the networks goes to `skipped` and is no error.
    `source` and `lines` say where the pairs were read, for messages.
    """
    skipped: tuple[Pair, ...] = ()
    if isinstance(pairs, Matching):
        if pairs.network1 is network1 and pairs.network2 is network2:
            return pairs
        confidence, skipped, pairs = pairs.confidence, pairs.skipped, pairs.pairs
    named = as_pairs(pairs)
    if any(isinstance(b, list | set) for _, b in named):
        raise InputError(f"a protein is paired with a group of proteins; {ONE_TO_ONE}")
    nodes1, nodes2 = locate_pairs(named, network1, network2)
    joined = (nodes1 != UNKNOWN) & (nodes2 != UNKNOWN)
    prefix = f"{source}, " if source else ""

    def place(row: int) -> str:
        return f"line {lines[row]}" if lines else f"pair {row + 1}"

    if named and not joined.any() and (skip_unknown or len(named) > 1):
        ids = list(zip(*named, strict=True))
        raise InputError(f"{prefix}{place(0)} onward: {no_match('pair', ids, (network1, network2))}")
    if not (joined.all() or skip_unknown):
        row = int(joined.argmin())
        raise InputError(f"{prefix}{place(row)}: {_why_unknown(named[row], network1, network2)}")

    rows = np.flatnonzero(joined)
    for own, other, network, partners in (nodes1, nodes2, network1, network2), (nodes2, nodes1, network2, network1):
        _, first_use, protein = np.unique(own[rows], return_index=True, return_inverse=True)
        earlier = rows[first_use[protein]]
        if len(clashes := np.flatnonzero(other[rows] != other[earlier])):
            row, before = rows[clashes[0]], earlier[clashes[0]]
            name, new, old = network.names[own[row]], partners.names[other[row]], partners.names[other[before]]
            found = (
                f"{examples([name])} is paired with {examples([new])}, but with {examples([old])} at {place(before)}"
            )
            raise InputError(f"{prefix}{place(row)}: {found}; {ONE_TO_ONE}")

    values = None if confidence is None else np.asarray(confidence, dtype=np.float64)
    rows = distinct_rows(nodes1, rows, values)
    skipped += tuple(dict.fromkeys(named[row] for row in np.flatnonzero(~joined)))
    kept = None if values is None else values[rows]
    others = {name: np.asarray(column)[rows] for name, column in (columns or {}).items()}
    return Matching(network1, network2, nodes1[rows], nodes2[rows], kept, skipped=skipped, columns=others)


def _why_unknown(pair: Pair, network1: Network, network2: Network) -> str:
    in1, in2 = network1.locate(pair) != UNKNOWN, network2.locate(pair) != UNKNOWN
    for name, known in zip(pair, in1 | in2, strict=True):
        if not known and (network1.is_ambiguous(name) or network2.is_ambiguous(name)):
            return f"{examples([name])} is an ambiguous id that names several proteins; use the network's own id"
        if not known:
            ids = f"whose ids look like ({examples(network1.names)}) and ({examples(network2.names)})"
            return f"{examples([name])} is in neither network, {ids}; correct the id or remove the pair"
    found = (
        f"{examples(pair[:1])} is not in the first network"
        if in2[1]
        else f"{examples(pair[1:])} is not in the second network"
    )
    return f"{found}; give a protein of the first network and then one of the second, or remove the pair"
