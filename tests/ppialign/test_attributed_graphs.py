from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from ppialign import InputError, match_graphs
from scripts.paper.random_graphs import random_pair


def pair(seed=0, **settings):
    return random_pair(np.random.default_rng(seed), **settings)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"edge_kernel": "constant"},
        {"edge_kernel": "linear"},
        {"edge_kernel": "gaussian"},
        {"bandwidth": 0.1},
        {"fourier_features": 30},
        {"edge_kernel": lambda q: np.hstack([np.cos(9 * q), np.sin(9 * q)])},
        {"preset": "paper"},
        {"refine": False},
    ],
)
def test_every_kernel_finds_a_shuffled_copy(options):
    first, second, truth = pair(inliers=30, density=0.5)
    result = match_graphs(first, sparse.csr_array(second), **options)
    assert result.matching.tolist() == result.soft.argmax(axis=1).tolist() == truth.tolist()
    np.testing.assert_allclose(result.soft.sum(axis=1), 1, atol=1e-3)
    assert result.history[-1] < result.history[0]


@pytest.mark.parametrize(
    "settings", [{"outliers": 50}, {"noise": 0.18}, {"outliers": 5, "noise": 0.1, "density": 0.45}]
)
def test_one_default_solves_the_hard_ends_of_all_sweeps(settings):
    for seed in range(2):
        first, second, truth = pair(seed, **settings)
        assert np.mean(match_graphs(first, second).matching[:50] == truth) > 0.9


def test_the_bandwidth_follows_the_data():
    cluttered, noisy = (match_graphs(*pair(**settings)[:2]) for settings in ({"outliers": 30}, {"noise": 0.16}))
    assert cluttered.bandwidth < 0.1 < (noisy.bandwidth or np.inf)


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_units_do_not_matter(scale):
    first, second, truth = pair(inliers=20, outliers=5)
    assert match_graphs(first * scale, second * scale).matching[:20].tolist() == truth.tolist()


@pytest.mark.parametrize("options", [{}, {"preset": "paper", "bandwidth": 0.05, "fourier_features": 100}])
def test_landmarks_are_found_among_clutter_whichever_set_comes_first(options):
    points = np.random.default_rng(1).random((22, 2))
    small, large = cdist(points[2:], points[2:]), cdist(points, points)
    assert match_graphs(small, large, **options).matching.tolist() == list(range(2, 22))
    result = match_graphs(large, small, **options)
    assert result.matching.tolist() == [-1, -1, *range(20)]
    assert result.soft.shape == (22, 20)
    assert result.objective == pytest.approx(20 * 19 / 2)


def test_vector_attributes_decide_where_the_edges_cannot():
    rng = np.random.default_rng(0)
    ring, order, vectors = nx.to_numpy_array(nx.cycle_graph(40)), rng.permutation(40), rng.random((40, 40, 3))
    vectors = np.where(ring[..., None], vectors + vectors.transpose(1, 0, 2), np.nan)
    shuffle = np.ix_(order, order)
    result = match_graphs(ring[shuffle], ring, edge_attributes=(vectors[shuffle], vectors))
    assert result.matching.tolist() == order.tolist()


def test_node_attributes_break_a_symmetry():
    ring, order = nx.to_numpy_array(nx.cycle_graph(12)), np.roll(np.arange(12), 5)
    labels = np.array([1.0, 2.0] + [0.0] * 10)
    assert match_graphs(ring, ring, node_attributes=(labels[order], labels)).matching.tolist() == order.tolist()


def test_the_objective_is_in_the_callers_units_and_optimal_on_a_small_problem():
    (first, second, _), affinity = pair(inliers=2, outliers=4), np.random.default_rng(0).normal(size=(5, 6))
    first = 7 * first[:5, :5]

    def objective(image):
        return (first * second[np.ix_(image, image)]).sum() / 2 + 2 * affinity[range(5), image].sum()

    result = match_graphs(first, second, node_affinity=affinity, node_weight=2, edge_kernel="linear")
    assert result.objective == pytest.approx(objective(result.matching))
    assert result.objective == pytest.approx(max(map(objective, permutations(range(6), 5))))


def test_without_edges_it_is_a_linear_assignment():
    affinity = np.random.default_rng(0).normal(size=(30, 35))
    result = match_graphs(np.zeros((30, 30)), np.zeros((35, 35)), node_affinity=affinity)
    assert result.matching.tolist() == linear_sum_assignment(affinity, maximize=True)[1].tolist()


def test_the_given_order_leaks_nothing():
    complete = np.ones((30, 30))
    assert np.mean(match_graphs(complete, complete).matching == np.arange(30)) < 0.3


def test_threads_change_nothing():
    first, second, _ = pair(inliers=140, noise=0.05)
    one, two = (match_graphs(first, second, bandwidth=0.3, threads=threads) for threads in (1, 2))
    assert np.array_equal(one.soft, two.soft)


FULL = np.ones((3, 3))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"adjacency2": np.ones((3, 4))}, "adjacency2: expected a square matrix"),
        ({"adjacency1": np.triu(FULL)}, "adjacency1: .* not symmetric"),
        ({"adjacency1": FULL * np.nan}, "adjacency1: .* NaN"),
        ({"adjacency1": np.ones((0, 0))}, "adjacency1: .* empty"),
        ({"adjacency1": [[0, 1], [1]]}, "rows of different lengths"),
        ({"adjacency1": "graph.tsv"}, "expected an array of real numbers"),
        ({"edge_attributes": FULL}, "expected two arrays"),
        ({"edge_attributes": (FULL, np.ones(3))}, r"\[1\]: expected shape \(3, 3\) or \(3, 3, d\), found \(3,\)"),
        ({"edge_attributes": (FULL, np.ones((3, 3, 2)))}, "vectors of 1 and of 2 numbers"),
        ({"edge_attributes": (np.triu(FULL), FULL)}, r"\[0\] is not symmetric: entries \(0, 1\) and \(1, 0\)"),
        ({"edge_attributes": (FULL, FULL * np.nan)}, r"NaN or an infinity on the edge \(0, 1\)"),
        ({"node_attributes": (np.ones(3), np.ones(4))}, r"node_attributes\[1\]: expected shape \(3,\)"),
        ({"node_attributes": ([1, 2, np.nan], np.ones(3))}, r"NaN or an infinity at \[2\]"),
        ({"node_attributes": (np.ones((3, 2)), np.ones(3))}, "vectors of 2 and of 1 numbers"),
        ({"node_affinity": np.ones((2, 3))}, r"expected shape \(3, 3\), found \(2, 3\)"),
        ({"node_weight": -1}, "node_weight must be"),
        ({"edge_kernel": "rbf"}, "edge_kernel must be one of"),
        ({"edge_kernel": lambda q: q[:1]}, "the result of edge_kernel: expected shape"),
        ({"bandwidth": 0}, "bandwidth must be"),
        ({"bandwidth": 1, "edge_kernel": "linear"}, "belong to the Gaussian kernel"),
        ({"fourier_features": 2.5}, "fourier_features must be"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        match_graphs(**{"adjacency1": FULL, "adjacency2": FULL} | options)
