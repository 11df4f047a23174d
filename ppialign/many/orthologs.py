"""Groups of orthologs, from the probabilities of all pairs."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.many.linkage import Compared, Labels, average_linkage, mean_to_own_group
from ppialign.many.paralogs import OldParalogs, SpeciesSets
from ppialign.many.products import indicator, products_at
from ppialign.runtime.types import Doubles
from ppialign.solver.kergm.problem import row_of_entries, with_values

# F1 is highest if pairs are claimed down to a probability of half that F1, which is 0.6 to 0.8 between real species.
LEAST_PROBABILITY = 0.35
OWN_WEIGHT = 3.0  # third species; they share a pair's sequences, so they are far from independent


def group_orthologs(
    pairs: sparse.csr_array, species: NDArray[np.intp], compared: Compared, outgroups: SpeciesSets
) -> tuple[Labels, Doubles]:
    """Each protein's group, and its mean probability of being a counterpart of the members from other species."""
    veto = OldParalogs(pairs, species, compared, outgroups, LEAST_PROBABILITY)
    pairs = with_third_species(pairs, species)
    labels = average_linkage(pairs, compared, LEAST_PROBABILITY, np.arange(len(species)), veto)
    return labels, mean_to_own_group(pairs, compared, labels)


def with_third_species(pairs: sparse.csr_array, species: NDArray[np.intp]) -> sparse.csr_array:
    """Let each pair learn from the others: counterparts have the same counterparts in every third species.

    The cosine of two proteins' counterparts in the other species is a second estimate of their probability. It
    weighs as much as both have counterparts to compare, so a gene that another species lost counts for nothing.
    """
    rows, columns = row_of_entries(pairs), pairs.indices
    squares = (pairs.power(2) @ indicator(species)).toarray().astype(np.float64)
    first, second = (squares.sum(axis=1)[a] - squares[a, species[b]] for a, b in ((rows, columns), (columns, rows)))
    common = products_at(pairs, pairs, pairs)
    return with_values(pairs, (OWN_WEIGHT * pairs.data + common) / (OWN_WEIGHT + np.sqrt(np.abs(first * second))))
