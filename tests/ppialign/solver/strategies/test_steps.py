"""Each test has inputs that need one step of a strategy, and fails without that step."""

import random

import networkx as nx
import numpy as np
import pytest

from ppialign import Network, align, match_graphs
from scripts.paper.random_graphs import random_pair


def samples(graph, keep, seed=0):
    rng = random.Random(seed)
    return [Network.from_edges((f"{s}{a}", f"{s}{b}") for a, b in graph.edges if rng.random() < keep) for s in "ab"]


def right(alignment):
    return np.array([a[1:] == b[1:] for a, b in alignment.pairs])


def stages(result):
    return [stage.name for stage in result.stages]


def test_further_relaxations_find_what_the_first_misses():
    found = [align(*samples(nx.gnm_random_graph(150, 600, seed=seed), 0.8, seed)) for seed in range(12)]
    tries = {
        stages(own).count("relaxation") for own in found if right(own).mean() > 0.9 and "search" not in stages(own)
    }
    assert 2 in tries  # from degree profiles
    assert tries & {3, 4}  # with other weights on the edges


def test_weak_hits_start_a_correspondence_that_topology_alone_misses():
    rng, (first, second) = random.Random(0), samples(nx.gnm_random_graph(200, 800, seed=0), 0.72)
    hits = [(a, f"b{a[1:]}", 33) for a in first.names if rng.random() < 0.3]
    hits += [(a, rng.choice(second.names), 33) for a in first.names]
    assert right(align(first, second, hits, score_type="bits")).mean() > 0.9


def test_a_correspondence_may_grow_in_the_search_for_edges():
    found = [align(*samples(nx.watts_strogatz_graph(150, 8, 0.2, seed=seed), 0.88, seed)) for seed in range(6)]
    grown = [own for own in found if "search" in stages(own) and right(own).mean() > 0.9]
    assert grown and all(own.mode == "correspondence" for own in grown)


def test_a_head_start_is_no_correspondence():
    """A random start catches up in a longer probe, or else the pairs do not hold under sampling."""
    graphs = [nx.random_geometric_graph(100, 0.17, seed=seed) for seed in range(12)]
    found = [align(first, second) for first, second in zip(graphs[::2], graphs[1::2], strict=True)]
    assert {own.mode for own in found} == {"conservation"}
    assert any(stages(own).count("probe") > stages(own).count("relaxation") for own in found)


def test_a_sparse_sample_is_a_correspondence_though_its_leaves_are_unsteady():
    graph = nx.gnm_random_graph(60, 400, seed=0)
    graph.add_edges_from((node % 60, node) for node in range(60, 400))
    found = align(*samples(graph, 0.9))
    assert found.mode == "correspondence" and "search" not in stages(found)


@pytest.fixture(scope="module")
def complexes():
    return [align(*samples(nx.random_geometric_graph(200, 0.13, seed=seed), 0.85, seed)) for seed in range(4)]


def test_the_members_of_a_complex_are_sampled_hotter(complexes):
    assert np.concatenate([right(own.confident(0.5)) for own in complexes]).mean() > 0.75


def test_the_alignment_takes_the_pairs_that_most_samples_have(complexes):
    assert np.concatenate([own.counterparts.confident(0.6).aligned for own in complexes]).mean() > 0.98


def test_between_close_copies_few_hits_leave_the_rest_to_the_relaxation():
    networks = samples(nx.gnm_random_graph(900, 4000, seed=0), 0.95)
    found = align(*networks, [(f"a{k}", f"b{k}", 300) for k in range(130)], score_type="bits", effort="low")
    assert found.mode == "correspondence"


@pytest.mark.parametrize(("other_seed", "mode", "sure"), [(0, "correspondence", 290), (1, "conservation", 200)])
def test_many_anchors_need_no_relaxation(other_seed, mode, sure):
    first, second = (samples(nx.gnm_random_graph(300, 1500, seed=seed), 0.95) for seed in (0, other_seed))
    found = align(first[0], second[1], anchors={f"a{k}": f"b{k}" for k in range(200)})
    assert found.mode == mode and "relaxation" not in stages(found)
    assert len(found.confident(0.9)) >= sure and right(found.confident(0.5)).all()


def test_a_hub_with_sure_co_orthologs_takes_one_of_them():
    """It would conserve 100 edges as the other hub, with which it has no hit."""
    first = Network.from_edges([("hub", f"a{k}") for k in range(100)] + [(f"a{k}", f"a{k + 1}") for k in range(99)])
    second = Network.from_edges([("other", f"b{k}") for k in range(100)], ["copy1", "copy2"])
    hits = [(f"a{k}", f"b{k}", 900) for k in range(100)] + [("hub", "copy1", 2000), ("hub", "copy2", 2000)]
    assert align(first, second, hits, score_type="bits").mapping["hub"] != "other"


def test_swaps_raise_the_objective_of_a_dense_matching():
    first, second = (random_pair(np.random.default_rng(seed), inliers=30)[0] for seed in (0, 1))
    refined, plain = (match_graphs(first, second, bandwidth=0.2, refine=refine) for refine in (True, False))
    assert refined.objective > plain.objective


def test_the_convex_path_finds_what_cooling_misses():
    first, second, truth = random_pair(np.random.default_rng(0), noise=0.2)
    assert np.mean(match_graphs(first, second).matching == truth) > 0.9


def test_a_matching_that_two_kernels_find_ends_the_search():
    first, second, _ = random_pair(np.random.default_rng(0), noise=0.05)
    assert stages(match_graphs(first, second)).count("relaxation") <= 4


def test_sparse_graphs_with_noisy_weights_are_also_matched_by_topology():
    rng, edges = np.random.default_rng(0), np.triu(nx.to_numpy_array(nx.gnm_random_graph(150, 600, seed=0)))
    weights = rng.uniform(0.5, 1.5, edges.shape)
    first, second = (edges * np.abs(rng.normal(weights, 0.2)) * (rng.random(edges.shape) < 0.85) for _ in range(2))
    assert np.mean(match_graphs(first + first.T, second + second.T).matching == np.arange(150)) > 0.9
