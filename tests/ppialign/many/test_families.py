from collections import defaultdict
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

from data_loaders import read_network, read_similarity
from evaluation import evaluate_groups
from ppialign import Network, Similarity, align_many


def hard_families(seed, size=100, species="abcd"):
    """Families of two genes, whose hits are patchy and no stronger than those of shared domains."""
    rng = np.random.default_rng(seed)
    genes = list(product(range(size), range(2)))
    links = rng.integers(size, size=(2 * size, 2))
    networks = {
        s: Network.from_edges(
            [(f"{s}{f}.{rng.integers(2)}", f"{s}{g}.{k}") for f, g in links for k in range(2) if rng.random() < 0.7],
            [f"{s}{f}.{k}" for f, k in genes],
        )
        for s in species
    }
    hits = []
    for s, t in combinations(species, 2):
        for f, k in genes:
            others = [(f, m) for m in range(2) if rng.random() < 0.7] + [
                genes[n] for n in rng.integers(2 * size, size=4)
            ]
            hits += [(f"{s}{f}.{k}", f"{t}{g}.{m}", rng.uniform(60, 200)) for g, m in others]
    return networks, hits, [[f"{s}{f}.{k}" for s in species for k in range(2)] for f in range(size)]


def families(networks, hits, **options):
    return align_many(networks, hits, level="families", score_type="bits", **options)


def bare(species, genes):
    return {s: Network.from_edges([], [f"{s}{k}" for k in genes]) for s in species}


def one_to_one(species, genes, bits):
    return [(f"{s}{k}", f"{t}{k}", bits) for s, t in combinations(species, 2) for k in genes]


def test_families_are_found_among_hits_that_are_mostly_shared_domains():
    """It takes the hits that two proteins share, the neighbours, and moves both before and after the merge."""
    networks, hits, truth = hard_families(seed=0)
    assert evaluate_groups(families(networks, hits), truth=truth)["f1"] > 0.95


def test_conserved_interactions_shape_the_draft():
    """Genes 0 and 1 hit each other in a ring that sequence cannot cut. Each has partners of its own."""
    edges = [(0, k) for k in range(2, 12)] + [(1, k) for k in range(12, 22)]
    networks = {s: Network.from_edges((f"{s}{a}", f"{s}{b}") for a, b in edges) for s in "ab"}
    hits = [*one_to_one("ab", range(22), 200), ("a0", "b1", 200)]
    assert families(networks, hits).lookup("a0") == {"a": ["a0"], "b": ["b0"]}
    assert families(networks, hits, sequence_weight=1).lookup("a0") != {"a": ["a0"], "b": ["b0"]}


def test_subfamilies_that_all_hit_each_other_are_one_family():
    across = [(f"{s}{k}", f"{t}{1 - k}", 60) for s, t in combinations("abc", 2) for k in (0, 1)]
    assert len(families(bare("abc", (0, 1)), one_to_one("abc", (0, 1), 900) + across)) == 1


def test_a_hit_with_one_member_of_many_joins_no_family():
    found = families(bare("abcde", (0, 1)), [*one_to_one("abcde", [0], 900), ("a1", "b0", 60)])
    assert found.lookup("a0") == {s: [f"{s}0"] for s in "abcde"}


def test_a_hit_at_the_level_of_chance_makes_no_family():
    assert len(families(bare("ab", (0, 1)), [("a0", "b0", 300), ("a1", "b1", 22)])) == 1


def test_a_likely_hit_of_the_second_search_makes_a_family():
    hits = Similarity.from_triples([("a0", "b0", 300), ("a1", "b1", 28)], "bits")
    assert len(families(bare("ab", (0, 1)), replace(hits, z_scores=np.array([np.nan, 20])))) == 2


def test_transferred_edges_place_no_protein_in_a_family():
    networks, hits, _ = hard_families(seed=0, size=30)
    copied = {s: replace(own, edge_attributes={"direct": np.zeros(own.n_edges)}) for s, own in networks.items()}
    direct, transferred, without = (
        sorted(map(str, own))
        for own in (families(networks, hits), families(copied, hits), families(networks, hits, sequence_weight=1))
    )
    assert direct != transferred == without


@pytest.mark.parametrize(
    ("name", "floor", "correct"), [("1-5way-cg", 0.99, 8100), ("1-5way-dmc", 0.98, 7550), ("2-8way-dmr", 0.99, 7650)]
)
def test_napabench(data, name, floor, correct):
    folder = data / "species" / f"napabench{name}"
    networks = {path.name[0]: read_network(path) for path in sorted(folder.glob("*.net.gz"))}
    hits = {(s, t): read_similarity(folder / f"{s}-{t}.hits.gz") for s, t in combinations(networks, 2)}
    truth = defaultdict(list)
    for path in folder.glob("*.groups.gz"):
        for protein, group in np.loadtxt(path, str):
            truth[group].append(str(protein))
    scores = evaluate_groups(align_many(networks, hits, level="families"), truth=list(truth.values()))
    assert scores["judged_f1"] >= floor and scores["cn"] >= correct
