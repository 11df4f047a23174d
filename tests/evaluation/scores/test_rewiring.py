import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation import evaluate, rewire, with_null
from evaluation.scores.rewiring import against
from ppialign import InputError, Network
from ppialign.model.network import as_network
from ppialign.model.one_to_one import as_matching


def named_edges(network):
    return {frozenset((network.nodes[a], network.nodes[b])) for a, b in network.edges}


@given(st.integers(2, 20), st.floats(0.1, 1), st.integers(0, 99))
def test_rewiring_keeps_degrees_and_weights(size, density, seed):
    edges = [(0, 1), *nx.gnp_random_graph(size, density, seed=seed).edges]
    network = Network.from_indices(range(size), edges, {"weight": np.arange(1, len(edges) + 1)})
    rewired = rewire(network, seed)
    assert (rewired.nodes, rewired.degrees.tolist()) == (network.nodes, network.degrees.tolist())
    assert sorted(rewired.edge_attributes["weight"]) == sorted(network.edge_attributes["weight"])


def test_rewiring_leaves_only_chance_overlap_and_ignores_row_order():
    graph = nx.watts_strogatz_graph(300, 6, 0)
    rewired = named_edges(rewire(as_network(graph), 1))
    assert len(rewired & named_edges(as_network(graph))) < 2 * nx.density(graph) * graph.size()
    assert rewired == named_edges(rewire(Network.from_edges(list(graph.edges)[::-1]), 1))


def test_figures_worked_out_on_paper(networks):
    result = evaluate(*networks, {"a": "w", "b": "x", "c": "y", "d": "z"})
    null = against(result, {"ec": [0.25, 0.5, 0.75], "s3": [0.1, 0.2, 0.3]}).null
    assert null.as_dict()["ec"] == {"mean": 0.5, "sd": 0.25, "share": 2 / 3, "p": 2 / 4, "values": [0.25, 0.5, 0.75]}
    assert "67% of this EC and 40% of this S3" in null.verdict()


def test_each_run_aligns_other_networks_with_the_given_aligner(result):
    null = with_null(result, 3, lambda first, second: as_matching(result.matching, first, second)).null
    assert len(set(null.rewired["ec"])) > 1
    assert null.as_dict()["ec"]["share"] < 0.5
    with pytest.raises(InputError, match="at least 1"):
        with_null(result, 0)


def test_the_optimiser_finds_more_than_chance_and_less_than_the_truth(result):
    found = with_null(result, 1, effort="low").null.means["s3"]
    assert result.baselines["random"]["s3"] < found < result.s3
