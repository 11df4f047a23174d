"""Many-to-many pairs between two networks, from any tool."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ppialign.errors import InputError
from ppialign.model.network import Network
from ppialign.model.pairs import Pairs, as_pairs, distinct_rows, locate_pairs
from ppialign.naming.identifiers import UNKNOWN
from ppialign.naming.species_order import no_match


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Counterparts(Pairs):
    """Every plausible counterpart of each protein. A protein may be in several pairs, or in none.

    Those of an `Alignment` come in falling order of confidence. Those of another tool lack the last five arrays.

    Args:
        confidence: the probability that the two are orthologs, or one protein in two versions of a network.
        bit_score: the pair's best hit, or 0; NaN with known orthologs.
        reciprocal_best: whether that hit is the one best of both proteins.
        conserved: the interactions of the first protein that the second has with a likely counterpart.
        aligned: whether the one-to-one alignment chose the pair.
        covered: two columns, with the share of each protein that the hit spans, or NaN.

    >>> from ppialign import Network, align
    >>> yeast, human = Network.from_edges([("TOR1", "LST8"), ("TOR2", "LST8")]), Network.from_edges([("MTOR", "MLST8")])
    >>> hits = [("TOR1", "MTOR", 1700), ("TOR2", "MTOR", 1750), ("LST8", "MLST8", 300)]
    >>> sorted(align(yeast, human, hits, score_type="bits").counterparts.pairs)
    [('LST8', 'MLST8'), ('TOR1', 'MTOR'), ('TOR2', 'MTOR')]
    """

    bit_score: NDArray[np.float64] | None = None
    reciprocal_best: NDArray[np.bool_] | None = None
    conserved: NDArray[np.intp] | None = None
    aligned: NDArray[np.bool_] | None = None
    covered: NDArray[np.float64] | None = None

    def _completed(self, columns: dict[str, Any]) -> dict[str, Any]:
        return columns | {
            "bit_score": self.bit_score,
            "reciprocal_best_hit": self.reciprocal_best,
            "conserved_interactions": self.conserved,
            "in_alignment": self.aligned,
        }

    @property
    def without_counterpart(self) -> tuple[int, int]:
        """How many proteins of each network are in no pair."""
        return self.network1.n_nodes - len(np.unique(self.nodes1)), self.network2.n_nodes - len(np.unique(self.nodes2))


def as_counterparts(
    pairs: Any,
    network1: Network,
    network2: Network,
    *,
    confidence: Sequence[float] | NDArray[np.float64] | None = None,
    source: str | None = None,
) -> Counterparts:
    """Find named pairs in two networks. A repeated pair keeps its highest confidence; unknown ones are `skipped`."""
    if isinstance(pairs, Pairs):
        if isinstance(pairs, Counterparts) and pairs.network1 is network1 and pairs.network2 is network2:
            return pairs
        confidence, pairs = pairs.confidence, pairs.pairs
    named = [(a, b) for a, own in as_pairs(pairs) for b in (own if isinstance(own, list | set) else [own])]
    nodes1, nodes2 = locate_pairs(named, network1, network2)
    joined = (nodes1 != UNKNOWN) & (nodes2 != UNKNOWN)
    if named and not joined.any():
        found = no_match("pair", list(zip(*named, strict=True)), (network1, network2))
        raise InputError(f"{source}: {found}" if source else found)
    values = None if confidence is None else np.asarray(confidence, dtype=np.float64)
    rows = distinct_rows(nodes1 * network2.n_nodes + nodes2, np.flatnonzero(joined), values)
    skipped = tuple(dict.fromkeys(named[row] for row in np.flatnonzero(~joined)))
    return Counterparts(
        network1, network2, nodes1[rows], nodes2[rows], None if values is None else values[rows], skipped=skipped
    )
