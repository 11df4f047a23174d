"""Confidence by topology must be earned."""

import random

import networkx as nx
import numpy as np
import pytest

from ppialign import Network, align


def sample(graph, prefix, keep=1.0, seed=0):
    rng = random.Random(seed)
    return Network.from_edges([(f"{prefix}{a}", f"{prefix}{b}") for a, b in graph.edges if rng.random() < keep])


def confidences(alignment):
    found = alignment.counterparts
    return dict(zip(found.pairs, found.confidence.tolist(), strict=True))


def test_the_hubs_of_unrelated_networks_are_no_counterparts():
    first, second = (nx.powerlaw_cluster_graph(200, 3, 0.5, seed=seed) for seed in (0, 1))
    for graph in first, second:
        graph.add_edges_from((200, node) for node in range(0, 200, 2))
    found = align(first, second)
    assert found.mapping[200] == 200
    assert (found.mode, len(found.counterparts)) == ("conservation", 0)


def test_between_poor_samples_the_sure_pairs_are_right():
    sure = []
    for seed in range(4):
        graph = nx.powerlaw_cluster_graph(300, 4, 0.8, seed=seed)
        found = align(sample(graph, "a", 0.68, 1), sample(graph, "b", 0.68, 2))
        sure += [a[1:] == b[1:] for a, b in found.confident(0.9).pairs]
    assert len(sure) > 80
    assert np.mean(sure) > 0.99


@pytest.mark.parametrize("twins", [3, 12])
def test_equally_likely_twins_are_all_counterparts(twins):
    found = confidences(align(sample(nx.star_graph(twins), "a"), sample(nx.star_graph(twins), "b")))
    assert found.pop(("a0", "b0")) == 1
    assert list(found.values()) == pytest.approx([1 / twins] * twins**2, abs=1e-4)


@pytest.mark.parametrize("rival", [("a0", "outside", 519), ("outside", "b0", 519)])
@pytest.mark.parametrize(("hits", "mode"), [(1, "correspondence"), (40, "sequence")])
def test_a_strong_hit_outside_the_network_counts_against_a_place(rival, hits, mode):
    graph = nx.gnm_random_graph(60, 300, seed=0)
    networks, table = (sample(graph, "a"), sample(graph, "b")), [(f"a{k + 1}", f"b{k + 1}", 300) for k in range(hits)]
    weak, strong = (align(*networks, [*table, own], score_type="bits") for own in ((*rival[:2], 35), rival))
    assert weak.mode == strong.mode == mode
    assert confidences(weak)["a0", "b0"] > 0.9
    assert ("a0", "b0") not in confidences(strong)


def test_a_co_ortholog_is_not_sure_of_the_place_that_is_left():
    graph = nx.gnm_random_graph(60, 300, seed=0)
    hits = [("a0", "b1", 1700), ("a1", "b1", 1750)]
    found = confidences(align(sample(graph, "a"), sample(graph, "b"), hits, score_type="bits"))
    assert found["a0", "b1"] > 0.5 and ("a0", "b0") not in found
