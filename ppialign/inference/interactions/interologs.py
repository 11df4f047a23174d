"""What most tools do instead: copy each edge of a source to the proteins that are its ends' best hits."""

from __future__ import annotations

from functools import reduce

from scipy import sparse

from ppialign.inference.interactions.candidates import Candidates, Ranking
from ppialign.inference.products import largest_in_rows


def interologs(candidates: Candidates, *, reciprocal: bool) -> Ranking | None:
    """The copied edges, ranked by the product of their two hits' scores, or None if there are no hits.

    Plain interologs need `reciprocal` best hits. Otherwise each protein of the target takes its best hit.
    """
    network, found = candidates.network, []
    for source in candidates.sources:
        if hits := candidates.comparison.hits_between(candidates.target, source.species):
            scores = hits.as_matrix(hits.scores, hits.reciprocal_best) if reciprocal else hits.matrix
            scores = scores[network.name_order][:, source.network.name_order]
            best = largest_in_rows(scores, sparse.eye_array(scores.shape[1], format="csr"), 1, 0)
            found.append(sparse.triu(best @ source.wiring.adjacency @ best.T, 1, format="csr"))
    if not found:
        return None
    pairs = reduce(sparse.csr_array.maximum, found).sorted_indices().tocoo()
    return Ranking.of(pairs.row, pairs.col, pairs.data)
