"""Whether paired proteins do the same job, judged by their annotations."""

from __future__ import annotations

import math

import numpy as np
from scipy import sparse

from evaluation.scores.topology import smaller_side
from ppialign.model.arrays import Scores, in_common, ratio, row_sizes
from ppialign.model.functions import SPECIFIC_TERM, Functions
from ppialign.model.groups import Groups
from ppialign.model.pairs import Pairs


def function_scores(functions: Functions, pairs: Pairs) -> Scores:
    first, second = row_sizes(functions.implied[0])[pairs.nodes1], row_sizes(functions.implied[1])[pairs.nodes2]
    shared, annotated = in_common(functions.implied, pairs), (first > 0) & (second > 0)
    jaccard = row_sizes(shared)[annotated] / (first + second - row_sizes(shared))[annotated]
    side = smaller_side(pairs.network1, pairs.network2)
    covered = np.unique((pairs.nodes1, pairs.nodes2)[side][annotated])
    return {
        "annotated_pairs": len(jaccard),
        "annotated_coverage": ratio(len(covered), np.count_nonzero(row_sizes(functions.implied[side]))),
        "functional_coherence": ratio(math.fsum(jaccard), len(jaccard)),
        "functional_pairs": int(np.count_nonzero(shared @ (functions.uses <= SPECIFIC_TERM))),
    }


def group_function_scores(functions: Functions, groups: Groups) -> Scores:
    members = [groups.members(species).astype(np.intp) for species in functions.annotated]
    terms = [functions.implied[species] for species in functions.annotated]
    annotated = np.column_stack([own @ (row_sizes(known) > 0) for own, known in zip(members, terms, strict=True)])
    is_specific = functions.uses <= SPECIFIC_TERM * len(terms) / 2
    with_term = (sparse.hstack(members) @ sparse.vstack(terms)).multiply(is_specific)
    unanimous = sparse.csr_array(with_term).max(axis=1).toarray().ravel() == annotated.sum(axis=1)
    judged = np.count_nonzero(annotated, axis=1) > 1
    return {"annotated_groups": int(judged.sum()), "go_consistency": ratio(unanimous[judged].sum(), judged.sum())}
