import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from ppialign import InputError, Network, Settings, align, match_graphs
from ppialign.simulation import simulate
from ppialign.solver.annealing.chains import Chain, Landscape
from ppialign.solver.kergm.problem import Graph, Problem
from ppialign.solver.strategies.significance import CORRESPONDENCE_PENALTY, leads


def test_each_mode_gives_its_reason():
    graph, other = nx.gnm_random_graph(60, 200, seed=0), nx.gnm_random_graph(60, 200, seed=1)
    hits = [(node, node, 300) for node in range(30)]
    for alignment, mode, reason in (
        (align(graph, other, hits), "sequence", "50% of the smaller network has a likely counterpart"),
        (align(graph, other, hits, sequence_weight=1), "sequence", "leaves the networks out"),
        (align(graph, graph, hits[:3]), "correspondence", "only 5% of .*, and the networks are identical"),
        (align(graph, other), "conservation", "no hits are used, and no matching stands out"),
        (align(graph, other, refine=False), "relaxation", "refinement is off"),
        (align(graph, other, preset="paper"), "paper", "as published"),
    ):
        assert alignment.mode == mode
        assert all(part in alignment.reason for part in reason.split(".*"))


def test_align_and_match_graphs_take_the_same_steps():
    graph = nx.gnm_random_graph(80, 320, seed=0)
    first, second = nx.to_numpy_array(graph), nx.to_numpy_array(nx.restricted_view(graph, [], list(graph.edges)[::12]))
    aligned, matched = align(first, second, objective="ec"), match_graphs(first, second)
    assert [stage.name for stage in aligned.stages] == [stage.name for stage in matched.stages]
    assert aligned.mapping == dict(enumerate(matched.matching))


def test_a_chain_never_leads_itself_where_one_network_is_far_denser():
    sparse_graph, dense = (
        Graph.from_edges(100, np.array(nx.gnm_random_graph(100, m, seed=0).edges)) for m in (100, 3000)
    )
    problem = Problem(sparse_graph, dense, sparse.csr_array((100, 100), dtype=np.float32))
    chain = Chain(Landscape(problem, np.zeros(100, bool)), np.arange(100), np.random.default_rng(0))
    assert chain.value(CORRESPONDENCE_PENALTY) < 0
    assert not leads(chain, chain)


@pytest.mark.parametrize("options", [{"sequence_weight": 1}, {"refine": False}])
def test_unpaired_proteins_conserve_what_chance_does(options):
    first, second = (nx.barabasi_albert_graph(1000, 5, seed=seed) for seed in (0, 1))
    hits = [(node, node, 300) for node in range(850, 1000)]
    assert align(first, second, hits, **options).after_refinement.ec < 2 * nx.density(second)


@pytest.mark.parametrize("options", [{"preset": "paper"}, {"edge_kernel": "linear"}])
def test_a_kernel_is_refused_where_edges_are_ignored(options):
    with pytest.raises(InputError, match="sequence weight of 1 ignores the edges"):
        Settings(sequence_weight=1, **options)


def test_the_objective_counts_in_dense_kernel_runs():
    rng = np.random.default_rng(0)
    small, large = (np.triu(rng.random((n, n)) * (rng.random((n, n)) < p), 1) for n, p in ((15, 0.3), (40, 0.5)))
    s3, ec = (align(small + small.T, large + large.T, edge_kernel="linear", objective=name) for name in ("s3", "ec"))
    assert s3.after_refinement.induced < ec.after_refinement.induced


def test_an_unknown_keyword_is_named():
    with pytest.raises(TypeError, match="'efort'"):
        align(nx.path_graph(3), nx.path_graph(3), efort="low")


@pytest.mark.parametrize(
    "graph",
    [
        nx.path_graph(400),
        nx.random_labeled_tree(500, seed=0),
        nx.balanced_tree(3, 5),
        nx.random_regular_graph(4, 150, 0),
    ],
    ids=["path", "tree", "balanced", "regular"],
)
def test_identical_graphs_conserve_every_edge(graph):
    assert align(graph, graph).after_refinement.ec == 1


def test_a_regular_graph_without_symmetry_is_sure():
    graph = nx.random_regular_graph(6, 120, seed=0)
    alignment = align(graph, graph)
    assert all(a == b for a, b in alignment.pairs) and alignment.confidence.min() == 1


def test_a_large_correspondence_grows_from_the_best_connected_proteins(monkeypatch):
    monkeypatch.setattr("ppialign.solver.strategies.core.SMALLEST_CORE", 300)
    network, rng = simulate(1500, 12_000).network1, np.random.default_rng(0)
    copies = [Network.from_indices(network.nodes, network.edges[rng.random(network.n_edges) > 0.1]) for _ in range(2)]
    alignment = align(
        *copies, anchors={network.nodes[network.degrees.argmin()]: network.nodes[network.degrees.argmin()]}
    )
    assert alignment.before_refinement.ec < 0.5
    assert (alignment.nodes1 == alignment.nodes2).mean() > 0.97
