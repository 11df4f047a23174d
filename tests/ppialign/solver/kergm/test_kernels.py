from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import expm
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info

from ppialign import match_graphs
from ppialign.runtime.threads import Workers
from ppialign.solver.kergm.heat import TIMES, heat
from ppialign.solver.kergm.kernels import EdgeKernel, entry_rows, typical_distance
from ppialign.solver.kergm.problem import Graph, Problem
from ppialign.solver.kergm.product import BlasProduct, Product
from ppialign.solver.kergm.support import Support
from ppialign.solver.strategies.chance import Chance


def attributed(sizes, width=1, density=0.6, seed=0):
    rng, graphs, attributes = np.random.default_rng(seed), [], []
    for size in sizes:
        edges = np.argwhere(np.triu(rng.random((size, size)) < density, 1))
        graphs.append(Graph.from_edges(size, edges))
        attributes.append(entry_rows(size, edges, rng.random((len(edges), width))))
    return Problem(*graphs, sparse.csr_array(sizes, dtype=np.float32)), tuple(attributes), rng


@pytest.mark.parametrize(
    ("width", "bandwidth", "fourier", "error"),
    [(1, 0.3, None, 0.02), (1, 0.05, None, 0.02), (2, 0.3, None, 0.02), (1, 0.2, 500, 0.05), (3, 0.5, 2000, 0.03)],
)
def test_features_approximate_the_gaussian_kernel(width, bandwidth, fourier, error):
    problem, attributes, rng = attributed((20, 25), width)
    problem = EdgeKernel("gaussian", bandwidth, fourier).apply(problem, attributes, rng)
    exact = np.exp(-cdist(*attributes, "sqeuclidean") / (2 * bandwidth**2))
    assert np.abs(problem.rows.features @ problem.columns.features.T - exact).mean() < error


def test_the_typical_distance_ignores_ties_and_offsets():
    rows = 1e12 + 3.0 * (np.arange(1000) % 50 == 0)[:, None]
    assert typical_distance((rows, rows)) == pytest.approx(3)
    assert typical_distance((rows[:1], rows[:1])) == 1


@pytest.mark.parametrize("alpha", [0, 0.5, 0.8])
def test_both_products_follow_the_formula(alpha):
    problem, attributes, rng = attributed((140, 150))
    problem = EdgeKernel("gaussian").apply(problem, attributes, rng)
    x = rng.random(problem.shape, np.float32)
    layers = [(a.toarray(), b.toarray()) for a, b in zip(problem.rows.layers, problem.columns.layers, strict=True)]
    expected = sum((1 - 2 * alpha) * (a @ a @ x + x @ b @ b) - 2 * a @ x @ b for a, b in layers)
    for product in BlasProduct(problem, alpha), Product(problem, alpha, Support.all_pairs(problem.shape)):
        product(x.ravel(), (out := np.empty_like(x)).ravel(), Workers())
        np.testing.assert_allclose(out, expected, atol=1e-4 * np.abs(expected).max())


def test_blas_gets_its_threads_back_after_overlapping_calls():
    before, weights = threadpool_info(), cdist(*[np.random.default_rng(0).random((140, 2))] * 2)
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: match_graphs(weights, weights, bandwidth=0.3, refine=False), range(3)))
    assert all(np.array_equal(result.matching, results[0].matching) for result in results)
    assert [library for library in threadpool_info() if library in before] == before


def test_heat_equals_the_matrix_exponential():
    network = nx.disjoint_union(nx.barabasi_albert_graph(70, 2, seed=0), nx.path_graph(4))
    network.add_node(74)
    graph = Graph.from_edges(75, np.array(network.edges))
    laplacian = nx.normalized_laplacian_matrix(network).toarray()
    expected = np.column_stack([expm(-time * laplacian)[graph.tails, graph.neighbours] for time in TIMES])
    np.testing.assert_allclose(heat(graph, Workers()), expected, atol=1e-6)


@pytest.mark.parametrize("kernel", [EdgeKernel("linear"), EdgeKernel("gaussian", 0.05), EdgeKernel("constant")])
def test_random_matchings_are_no_surprise(kernel):
    problem, attributes, rng = attributed((30, 40))
    problem = kernel.apply(problem, attributes, rng)
    chance, layers = Chance(problem), list(zip(problem.rows.layers, problem.columns.layers, strict=True))
    images = [rng.permutation(40)[:30] for _ in range(40)]
    scores = [sum((a * b[image][:, image]).sum() for a, b in layers) / 2 for image in images]
    assert 0 < max(map(chance.surprise, images, scores)) < 8
