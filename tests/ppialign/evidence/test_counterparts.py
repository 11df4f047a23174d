import random
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from ppialign import InputError, Network, Similarity, align, find_counterparts
from ppialign.model.hit_joining import join_hits
from ppialign.model.hit_scores import CANDIDATES
from ppialign.simulation import simulate

YEAST = Network.from_edges([("RAS2", "CDC25"), ("TOR1", "LST8"), ("TOR2", "LST8"), ("LST8", "YEAST_ONLY")])
HUMAN = Network.from_edges(
    [("HRAS", "SOS1"), ("KRAS", "SOS1"), ("NRAS", "SOS1"), ("MTOR", "MLST8"), ("RAB1A", "GDI1"), ("GDI1", "SOS1")]
)
HITS = [
    *(("RAS2", name, bits) for name, bits in (("HRAS", 210), ("KRAS", 208), ("NRAS", 205), ("RAB1A", 95))),
    *(("TOR1", "MTOR", 1700), ("TOR2", "MTOR", 1760), ("LST8", "MLST8", 300), ("CDC25", "SOS1", 150)),
]


def confidences(pairs):
    return dict(zip(pairs.pairs, pairs.confidence.tolist(), strict=True))


def copy_of(graph, keep=1.0, seed=0):
    rng = random.Random(seed)
    return Network.from_edges([(f"x{a}", f"x{b}") for a, b in graph.edges if rng.random() < keep])


def sure_and_right(alignment):
    right = np.array([b == f"x{a}" for a, b in alignment.pairs])
    return int(right[alignment.confidence >= 0.9].sum()), int((~right[alignment.confidence >= 0.9]).sum())


def test_every_co_ortholog_is_likely_and_a_distant_paralog_is_not():
    alignment = align(YEAST, HUMAN, HITS, score_type="bits")
    found = alignment.counterparts
    assert found.lookup("RAS2").confident(0.1).pairs == [("RAS2", "HRAS"), ("RAS2", "KRAS"), ("RAS2", "NRAS")]
    assert found.lookup("mtor").confident(0.5).pairs == [("TOR2", "MTOR"), ("TOR1", "MTOR")]
    assert (len(found.lookup("YEAST_ONLY")), found.without_counterpart) == (0, (1, 1))
    table = found.to_frame().set_index(["protein1", "protein2"])
    assert table.loc["TOR2", "MTOR"][["bit_score", "reciprocal_best_hit", "conserved_interactions"]].tolist() == [
        1760,
        True,
        1,
    ]
    assert not table.loc["TOR1", "MTOR"].reciprocal_best_hit
    assert set(table.index[table.in_alignment]) == set(alignment.pairs) & set(found.pairs)
    assert confidences(find_counterparts(YEAST, HUMAN, HITS, score_type="bits")) == confidences(found)
    with pytest.raises(InputError, match="RAS9 names no single protein"):
        found.lookup("RAS9")


def test_a_pair_that_only_fills_a_place_says_so():
    table = align(YEAST, HUMAN, HITS, score_type="bits").to_frame().set_index("protein1")
    assert table.loc["YEAST_ONLY", ["evidence", "confidence"]].tolist() == ["none", 0]
    assert table.loc["RAS2", "runner_up"] in ("HRAS", "KRAS", "NRAS")
    assert table.loc["RAS2", "runner_up_confidence"] > 0.5


@pytest.mark.parametrize("rival", [("CDC25", "RASGRF1", 400), ("RASGRF1", "CDC25", 400), ("SDC25", "SOS1", 400)])
def test_a_rival_outside_the_networks_counts(rival):
    alone, rivalled = (
        confidences(find_counterparts(YEAST, HUMAN, hits, score_type="bits")) for hits in (HITS, [*HITS, rival])
    )
    assert alone["CDC25", "SOS1"] > 0.9
    assert rivalled.get(("CDC25", "SOS1"), 0) < 0.3


def test_a_paralog_within_the_species_is_no_rival():
    within = [("CDC25", "SDC25", 900), ("SDC25", "SOS1", 60), ("TOR1", "TOR2", 3000)]
    found = confidences(find_counterparts(YEAST, HUMAN, HITS + within, score_type="bits"))
    assert min(found["CDC25", "SOS1"], found["TOR2", "MTOR"]) > 0.9


def test_the_second_search_counts_by_its_z_score():
    def confidence(z_score):
        hits = Similarity.from_triples([*HITS, ("YEAST_ONLY", "GDI1", 30)], "bits")
        hits = replace(hits, z_scores=np.append(np.full(len(HITS), np.nan), z_score))
        return confidences(align(YEAST, HUMAN, hits).counterparts).get(("YEAST_ONLY", "GDI1"), 0)

    assert confidence(4) < 0.1 < 0.8 < confidence(15)


@pytest.fixture(scope="module")
def species():
    return simulate(500, rewired=0.8, seed=2)


@pytest.mark.parametrize(
    ("convert", "score_type"),
    [
        (lambda bits: bits / 1000, None),
        (lambda bits: 100 * bits / (bits + 200), None),
        (lambda bits: 1 - 10 / (bits + 100), "similarity"),
        (lambda bits: 1 / np.log(bits), "distance"),
        (lambda bits: 2e9 / 2 ** np.minimum(bits, 1000), "evalue"),
    ],
    ids=["normalised", "identity", "cosine", "distance", "evalue"],
)
def test_any_scale_finds_what_bits_find(species, convert, score_type):
    networks, hits = (species.network1, species.network2), species.similarity
    expected = set(find_counterparts(*networks, hits, score_type="bits").confident(0.5).pairs)
    converted = replace(hits, scores=convert(hits.scores), score_type=score_type or "similarity")
    found = set(find_counterparts(*networks, converted).confident(0.5).pairs)
    assert len(found & expected) > 0.85 * max(len(found), len(expected))


def test_no_score_is_taken_for_bits_by_its_size(species):
    networks, hits = (species.network1, species.network2), replace(species.similarity, score_type="similarity")
    below, above = (replace(hits, scores=hits.scores / hits.scores.max() * top) for top in (64, 128))
    assert confidences(find_counterparts(*networks, below)) == confidences(find_counterparts(*networks, above))


def test_a_data_frames_header_gives_the_type():
    frame = pd.DataFrame([(a, b, 1 / bits) for a, b, bits in HITS], columns=["a", "b", "distance"])
    assert ("TOR2", "MTOR") in find_counterparts(YEAST, HUMAN, frame).confident(0.5).pairs


def test_a_dense_matrix_of_cosines_is_cut_to_the_best_candidates():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(300, 40))
    first, second = (own / np.linalg.norm(own, axis=1)[:, None] for own in (vectors, rng.normal(vectors, 0.4)))
    networks = [Network.from_edges(nx.gnm_random_graph(300, 600, seed=k).edges, range(300)) for k in (0, 1)]
    assert len(join_hits(first @ second.T, *networks)) <= 2 * CANDIDATES * 300
    found = align(*networks, first @ second.T).confident(0.5)
    assert np.count_nonzero(found.nodes1 == found.nodes2) == len(found) > 280


def test_a_hub_that_conserves_no_edge_keeps_its_hit():
    graph = nx.barabasi_albert_graph(300, 4, seed=0)
    hub = max(graph, key=graph.degree)
    other = nx.restricted_view(graph, [], list(graph.edges(hub))[1:])
    hits = [(node, f"x{node}", 500) for node in graph]
    assert confidences(align(graph, copy_of(other), hits, score_type="bits"))[hub, f"x{hub}"] > 0.8


def test_more_true_hits_never_cost_sure_pairs():
    graph = nx.powerlaw_cluster_graph(500, 4, 0.4, seed=0)
    copy = copy_of(graph, 0.92)
    blind, _ = sure_and_right(align(graph, copy))
    for count in 1, 40, 55, 110, 130, 300:
        hits = [(node, f"x{node}", 300) for node in random.Random(0).sample(sorted(graph), count)]
        right, wrong = sure_and_right(align(graph, copy, hits, score_type="bits"))
        assert right >= 0.97 * blind > 400 and wrong <= 3


def test_chance_hits_do_not_hide_a_correspondence():
    graph, rng = nx.powerlaw_cluster_graph(300, 3, 0.3, seed=0), random.Random(0)
    noise = [(node, f"x{other}", rng.uniform(20, 35)) for node in graph for other in rng.sample(sorted(graph), 3)]
    right, wrong = sure_and_right(align(graph, copy_of(graph, 0.9), noise, score_type="bits"))
    assert right > 260 and wrong <= 3


def test_proteins_without_a_counterpart_are_not_sure_of_their_place_in_a_complex():
    graph, rng = nx.relaxed_caveman_graph(50, 12, 0.1, seed=0), random.Random(0)
    first, second = (graph.subgraph(node for node in graph if rng.random() < 0.6) for _ in range(2))
    hits = [(node, f"x{node}", 300) for node in first if node in second]
    right, wrong = sure_and_right(align(first, copy_of(second), hits, score_type="bits"))
    assert right > 0.9 * len(hits) and wrong == 0


def test_transferred_edges_lend_no_confidence():
    graph = nx.gnm_random_graph(200, 1000, seed=0)
    hits = [(node, f"x{node}", 300) for node in range(100)]
    direct = copy_of(graph)
    transferred = replace(direct, edge_attributes={"direct": np.zeros(direct.n_edges)})
    assert sure_and_right(align(graph, direct, hits, score_type="bits"))[0] > 190
    alignment = align(graph, transferred, hits, score_type="bits")
    assert sure_and_right(alignment)[0] == 100
    assert alignment.after_refinement.ec > 0.9


def test_a_few_hits_between_unrelated_networks_vouch_for_no_other_pair():
    first, second = (nx.powerlaw_cluster_graph(300, 4, 0.5, seed=seed) for seed in (0, 1))
    alignment = align(first, second, [(node, node, 300) for node in range(25)], effort="low")
    assert alignment.mode == "conservation"
    assert sorted(alignment.confident(0.1).pairs) == [(node, node) for node in range(25)]


def test_a_second_search_that_is_nearly_all_chance_is_trusted_less():
    def confidence(chance_hits):
        triples = [*HITS, ("YEAST_ONLY", "GDI1", 30), *((f"y{k}", f"h{k}", 25) for k in range(chance_hits))]
        z_scores = np.concatenate([np.full(len(HITS), np.nan), [9], np.full(chance_hits, 4)])
        hits = replace(Similarity.from_triples(triples, "bits"), z_scores=z_scores, oriented=True)
        return confidences(find_counterparts(YEAST, HUMAN, hits))["YEAST_ONLY", "GDI1"]

    assert confidence(500) < confidence(0) - 0.1


@pytest.mark.parametrize("draw", ["random", "standard_normal"])
def test_a_dense_matrix_of_noise_makes_no_pair_sure(draw):
    first, second = (nx.barabasi_albert_graph(300, 3, seed=seed) for seed in (0, 1))
    found = align(first, second, getattr(np.random.default_rng(0), draw)((300, 300)), effort="low").counterparts
    assert len(found.confident(0.9)) <= 3


def test_unrelated_networks_have_next_to_no_counterparts():
    first, second = (nx.barabasi_albert_graph(300, 3, seed=seed) for seed in (0, 1))
    found = align(first, second, effort="low").counterparts
    assert len(found) < 40 and found.aligned.all()


def test_a_handful_of_hits_costs_a_small_copy_no_sure_pair():
    graph = nx.gnm_random_graph(30, 90, seed=0)
    for count in 0, 2, 4, 10:
        hits = [(node, f"x{node}", 300) for node in range(count)] or None
        assert sure_and_right(align(graph, copy_of(graph), hits, score_type="bits")) == (30, 0)
