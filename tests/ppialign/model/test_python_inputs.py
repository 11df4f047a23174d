"""as_network, Network.locate, join_hits and as_matching."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from ppialign import InputError, Network, Similarity
from ppialign.model.hit_joining import join_hits
from ppialign.model.network import as_network
from ppialign.model.one_to_one import as_matching


def nodes(names):
    return Network.from_edges([], names)


ABC, XY = nodes("abc"), nodes("xy")


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_networkx_graphs(kind):
    graph = kind()
    graph.add_node((0, 1))
    graph.add_edge("a", 2, weight=0.5, heat=[1, 2], source="text", rare=1)
    graph.add_edge(2, "a", weight=3, heat=[1, 2], source="text")
    graph.add_edge(2, "b", heat=[3, 4], source="text")
    graph.add_edge("b", "b", heat=[5, 6], source="text")
    network = as_network(graph)
    assert (network.nodes, network.edges.tolist()) == (((0, 1), "a", 2, "b"), [[1, 2], [2, 3]])
    attributes = {name: values.tolist() for name, values in network.edge_attributes.items()}
    assert attributes == {"weight": [3, 1], "heat": [[1, 2], [3, 4]]}


@pytest.mark.parametrize("kind", [sparse.coo_array, sparse.csr_matrix, sparse.lil_array, lambda m: m.toarray()])
def test_matrices(kind):
    entries = [2, 2, 0, 0, 9], ([0, 1, 1, 2, 2], [1, 0, 2, 1, 2])
    network = as_network(kind(sparse.coo_array(entries, shape=(4, 4))))
    assert (network.n_nodes, network.edges.tolist(), list(network.edge_attributes["weight"])) == (4, [[0, 1]], [2])


def test_a_network_may_lack_edges():
    assert [as_network(graph).n_edges for graph in (nx.empty_graph(2), sparse.csr_array((2, 2)))] == [0, 0]


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (nx.Graph(), "empty"),
        (sparse.csr_array((0, 0)), "empty"),
        (nx.Graph([(1, "1")]), r"written alike \(1\)"),
        (nx.Graph([(1, 2, {"weight": np.nan})]), "'weight'.*NaN"),
        (sparse.csr_array((2, 3)), r"square.*\(2, 3\)"),
        (sparse.csr_array([[0, 1], [0, 0]]), r"not symmetric: entry \(0, 1\) is 1"),
        (sparse.csr_array([[0, np.nan], [np.nan, 0]]), "NaN"),
        ("yeast.tsv", "read_network"),
    ],
)
def test_bad_networks(graph, message):
    with pytest.raises(InputError, match=message):
        as_network(graph)


@pytest.mark.parametrize(
    ("names", "wanted", "expected"),
    [
        (["4932.YAL1"], "YAL1", 0),
        (["YAL1"], "4932.YAL1", 0),
        (["4932.YAL1"], "9606.YAL1", -1),
        (["4932.YAL1", "9606.YAL1"], "YAL1", -1),
        (["4932.YAL1", "YAL1"], "YAL1", 1),
        (["6239.F54D5.1"], "F54D5.1", 0),
        (["F54D5"], "F54D5.1", -1),
        (["5"], "1.5", -1),
        (["P0A7B8"], "sp|P0A7B8|HSLV_ECOLI", 0),
        (["HSLV_ECOLI"], "sp|P0A7B8|HSLV_ECOLI", 0),
        (["sp|P0A7B8|HSLV_ECOLI"], "P0A7B8", 0),
        (["511145.P0A7B8"], "sp|P0A7B8|HSLV_ECOLI", 0),
        (["P0A7B8", "P0A7B8-2"], "sp|P0A7B8-2|HSLV_ECOLI", 1),
        (["16080617", "NP_391444"], "gi|16080617|ref|NP_391444.1|", 1),
        (["9606.ENSP00000000233"], "ENSP00000000233.5", 0),
        (["ACTB"], "Actb", -1),
        ([7], "7", 0),
    ],
)
def test_ids_meet_only_where_that_is_unambiguous(names, wanted, expected):
    assert nodes(names).locate([wanted])[0] == expected


TRIPLES = [("a", "x", 5), ("y", "c", 2.5), ("a", "x", 1)]
MATRIX = [[5, 0], [0, 0], [0, 2.5]]


@pytest.mark.parametrize(
    "similarity",
    [
        TRIPLES,
        Similarity.from_triples(TRIPLES),
        pd.DataFrame(TRIPLES),
        {("a", "x"): 5, ("c", "y"): 2.5},
        np.array(MATRIX),
        sparse.coo_matrix(([5, 0, 2.5], ([0, 1, 2], [0, 1, 1]))),
    ],
)
def test_kinds_of_similarity(similarity):
    scores = join_hits(similarity, ABC, XY).matrix
    assert (scores.toarray().tolist(), scores.nnz) == (MATRIX, 2)


@pytest.mark.parametrize(
    ("similarity", "message"),
    [
        ([], "no hit"),
        ([("a", "x", np.nan)], "a x scores nan"),
        ([("a", "x", -1)], "nearly all scores are negative"),
        ([("a", "x", 1), ("a", "y")], "hit 2: expected"),
        ([("a", "x", 1e-80)], "e-values"),
        ([("a", "b", 1)], "no hit joins"),
        (np.ones((2, 3)), r"shape \(3, 2\)"),
        (-np.ones((3, 2)), "negative"),
        (sparse.csr_array((3, 2)), "no hit has a score above 0"),
        ("hits.tsv", "read_similarity"),
    ],
)
def test_bad_similarity(similarity, message):
    with pytest.raises(InputError, match=message):
        join_hits(similarity, ABC, XY)


def test_with_the_same_ids_a_hit_has_one_direction():
    hits = [(0, 1, 5), (1, 2, 6), (2, 3, 7), (3, 0, 8)]  # the last names a protein outside the first network
    assert dict(join_hits(hits, nodes(range(3)), nodes(range(4))).matrix.todok()) == {(0, 1): 5, (1, 2): 6, (2, 3): 7}


def test_a_few_shared_names_leave_both_directions():
    first, second = nodes([*"abcdefgh", "CDC42"]), nodes([*"stuvwxyz", "CDC42"])
    hits = [*zip("abcdwxyz", "stuvefgh", [1] * 8, strict=True), ("CDC42", "CDC42", 1)]
    assert join_hits(hits, first, second).matrix.toarray().tolist() == np.eye(9).tolist()


def test_swapped_columns_are_understood_only_where_unambiguous():
    assert as_matching([(0, 1), (1, 2)], nodes(range(3)), nodes(range(3))).pairs == [(0, 1), (1, 2)]
    assert as_matching([(0, 1), (4, 0)], nodes(range(3)), nodes(range(5))).pairs == [(1, 0), (0, 4)]
    assert as_matching([("x", "a"), ("b", "y")], ABC, XY).pairs == [("a", "x"), ("b", "y")]


def test_a_matching_moves_to_other_networks():
    matching = as_matching({"a": "y", "c": "x"}, ABC, XY, confidence=[0.5, 1])
    moved = as_matching(matching, nodes("cba"), nodes("yx"))
    assert (moved.pairs, list(moved.confidence)) == ([("a", "y"), ("c", "x")], [0.5, 1])
    assert len(as_matching({}, ABC, XY)) == 0


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([("a", "x"), ("a", "y")], "pair 2: a is paired with y, but with x at pair 1"),
        ({"a": ["x", "y"]}, "many-to-many"),
        ({"a": "q"}, "q is in neither network"),
        (["ax"], "expected pairs"),
        ("anchors.tsv", "read_matching"),
    ],
)
def test_bad_pairs(pairs, message):
    with pytest.raises(InputError, match=message):
        as_matching(pairs, ABC, XY)


def test_coverage():
    first, second = join_hits(TRIPLES, ABC, XY).coverage()
    assert (first["with_hit"], first["share_with_hit"], second["share_with_hit"]) == (2, 2 / 3, 1)
