from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy import sparse

from evaluation import evaluate_groups
from ppialign import align, align_many, as_comparison
from ppialign.many.linkage import Compared
from ppialign.many.orthologs import group_orthologs
from ppialign.many.paralogs import find_outgroups
from ppialign.simulation import simulate, simulate_many


def grouped(probabilities, closest="ab"):
    """The groups of proteins such as "a1", of species a, if the species `closest` have the highest scores."""
    names = sorted({name for pair in probabilities for name in pair.split()})
    letters, species = np.unique([name[0] for name in names], return_inverse=True)
    pairs, scores = np.zeros((2, len(names), len(names)))
    for pair, probability in probabilities.items():
        a, b = pair.split()
        place = names.index(a), names.index(b)
        pairs[place], scores[place] = probability, 500 if {a[0], b[0]} == set(closest) else 200
    outgroups = find_outgroups(sparse.csr_array(scores + scores.T), species)
    compared = Compared(species, ~np.eye(len(letters), dtype=bool))
    labels, _ = group_orthologs(sparse.csr_array(pairs + pairs.T), species, compared, outgroups)
    return sorted(" ".join(np.array(names)[labels == label]) for label in set(labels))


TWO_COPIES = {"a1 b1": 1, "a2 b2": 0.98, "a1 b2": 0.18, "a2 b1": 0.24}
TWO_COPIES |= {"a1 c1": 0.99, "b1 c1": 1, "a2 c1": 0.8, "b2 c1": 0.55}


def test_a_species_that_lost_an_old_paralog_does_not_join_the_two():
    assert grouped(TWO_COPIES, closest="bc") == ["a1 b1 c1", "a2 b2"]


def test_copies_that_arose_after_an_outgroup_split_off_are_one_group():
    assert grouped(TWO_COPIES, closest="ab") == ["a1 a2 b1 b2 c1"]


def test_third_species_vouch_for_a_weak_pair():
    """Alone, d1 has a mean of 0.3 with the others."""
    pairs = {f"{s}1 {t}1": 1 for s, t in combinations("abc", 2)} | {f"{s}1 d1": 0.3 for s in "abc"}
    assert grouped(pairs) == ["a1 b1 c1 d1"]


def test_two_species_groups_agree_with_the_pairs():
    species = simulate(500, rewired=0.8, seed=2)
    inputs = species.network1, species.network2
    pairs, groups = align(*inputs, species.similarity).counterparts, align_many(inputs, species.similarity)
    kept = as_comparison(groups).between(0, 1)
    assert dict(zip(kept.pairs, kept.confidence, strict=True)) == pytest.approx(
        dict(zip(pairs.pairs, pairs.confidence, strict=True)), abs=1e-3
    )
    together = {(a, b) for group in groups for first, second in [group.values()] for a in first for b in second}
    likely = set(pairs.confident(0.5).pairs)
    assert len(together & likely) > 0.98 * len(likely)
    assert len(together & set(pairs.confident(0.1).pairs)) > 0.98 * len(together)


@pytest.fixture(scope="module")
def clade():
    return simulate_many(6, 150, seed=0)


def test_effort_sets_how_many_pairs_are_aligned(clade):
    low, normal = (align_many(clade.networks, clade.similarity, effort=effort) for effort in ("low", "normal"))
    assert [sum(pair.solved for pair in own.pairs) for own in (low, normal)] == [5, 10]


def test_a_protein_without_a_hit_is_judged_only_by_the_pairs_that_were_aligned(clade):
    with_hit = {hits.ids[k] for hits in clade.similarity.values() for k in (*hits.first, *hits.second)}
    found = align_many(clade.networks, clade.similarity, effort="low")
    table = found.to_frame()
    assert table[~table.protein.isin(with_hit)].confidence.quantile(0.25) > 0.7
    assert evaluate_groups(found, truth=clade.truth)["precision"] > 0.98


def test_no_pair_is_aligned_for_its_transferred_edges(clade):
    copied = {s: replace(own, edge_attributes={"direct": np.zeros(own.n_edges)}) for s, own in clade.networks.items()}
    assert not any(pair.solved for pair in align_many(copied, clade.similarity).pairs)
