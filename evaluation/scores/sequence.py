"""How well the pairs agree with sequence similarity."""

from __future__ import annotations

from typing import Any

import numpy as np

from ppialign.model.arrays import Scores, ratio
from ppialign.model.hits import Hits
from ppialign.model.pairs import Pairs


def sequence_scores(hits: Hits, pairs: Pairs) -> Scores:
    scores = hits.at(hits.scores * hits.ordinary, pairs.nodes1, pairs.nodes2)
    agreeing = int(np.count_nonzero(hits.at(hits.reciprocal_best, pairs.nodes1, pairs.nodes2)))
    return {
        "pairs_with_hit": int(np.count_nonzero(scores)),
        "sequence_score": float(np.sort(scores).sum()),
        "rbh_pairs": agreeing,
        "rbh_agreement": ratio(agreeing, np.count_nonzero(hits.reciprocal_best & hits.inside)),
    }


def describe_hits(hits: Hits, given: int) -> dict[str, Any]:
    """How many of the hits, and of the proteins that they name, are in the networks."""
    ends = zip((hits.rows, hits.columns), hits.shape, strict=True)
    return {
        "hits": hits.matrix.nnz,
        "second_search_hits": int(np.count_nonzero(~hits.ordinary & hits.inside)),
        "hits_outside": int(np.count_nonzero(~hits.inside)),
        "hits_unused": max(given - len(hits), 0),
        "proteins_with_hit": [side["with_hit"] for side in hits.coverage()],
        "proteins_outside": [int(np.count_nonzero(np.bincount(own)[size:])) for own, size in ends],
    }
