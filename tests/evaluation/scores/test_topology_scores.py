from dataclasses import replace
from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from evaluation import evaluate
from ppialign import InputError, Network
from ppialign.model.one_to_one import as_matching

PAIRS = {"a": "w", "b": "x", "c": "y", "d": "z"}


def test_scores_worked_out_on_paper(networks):
    result = evaluate(*networks, PAIRS)
    assert (result.conserved_edges, result.ec, result.ics, result.s3) == (3, 3 / 4, 3 / 5, 3 / 6)
    assert (result.lccs_nodes, result.lccs_edges, result.coverage) == (4, 3, 1)
    assert (result.smaller_network, result.smaller_edges, result.max_ec, result["nc"]) == (1, 4, 1, None)


def test_the_network_with_fewer_nodes_is_the_denominator_in_either_order(networks):
    result = evaluate(*networks[::-1], {b: a for a, b in PAIRS.items()})
    assert (result.smaller_network, result.ec, result.ics, result.s3) == (2, 3 / 4, 3 / 5, 3 / 6)


def test_the_first_network_is_the_denominator_on_a_tie():
    triangle, path = nx.cycle_graph(3), nx.path_graph(3)
    same = {node: node for node in path}
    assert (evaluate(triangle, path, same).ec, evaluate(triangle, path, same).max_ec) == (2 / 3, 2 / 3)
    assert evaluate(path, triangle, same).ec == 1


def test_a_partial_alignment(networks):
    result = evaluate(*networks, [("a", "w"), ("b", "x"), ("c", "y")])
    assert (result.coverage, result.ec, result.ics, result.s3, result.s3_aligned) == (3 / 4, 2 / 4, 1, 2 / 4, 2 / 3)


def test_an_empty_alignment_scores_zero(networks):
    terms = {"a": ["GO:1"]}, {"w": ["GO:1"]}
    result = evaluate(*networks, {}, truth=PAIRS, similarity=[("a", "w", 50)], annotations=terms)
    assert (result.ec, result.s3, result.lccs_nodes, result.nc, result.sequence_score) == (0, 0, 0, 0, 0)
    assert result.nc_precision is result.functional_coherence is None


def test_the_largest_subgraph_is_the_one_with_most_edges():
    graph = nx.disjoint_union(nx.complete_graph(4), nx.path_graph(6))
    result = evaluate(graph, graph, {node: node for node in graph})
    assert (result.lccs_nodes, result.lccs_edges) == (4, 6)


def test_degrees_limit_ec_even_if_the_edge_counts_do_not():
    assert evaluate(nx.star_graph(4), nx.cycle_graph(6), {}).max_ec == 3 / 4


def test_many_to_many_pairs_have_no_conservation(networks):
    result = evaluate(*networks, [("a", "w"), ("a", "x")])
    assert (result.pairs, result.paired_proteins1, result.paired_proteins2) == (2, 1, 2)
    assert "ec" not in result and "EC and S3 need one-to-one pairs" in result.summary()


def test_an_unknown_protein_is_refused_by_name(networks):
    with pytest.raises(InputError, match="q is in neither network"):
        evaluate(*networks, [("a", "w"), ("q", "x")])


def test_conservation_on_direct_evidence(networks):
    assert "direct_ec" not in evaluate(*networks, PAIRS)
    first = replace(networks[0], edge_attributes={"direct": np.array([0.0, 1, 1, 1])})  # ab was copied
    result = evaluate(first, networks[1], PAIRS)
    assert (result.conserved_edges, result.direct_conserved_edges) == (3, 2)
    assert (result.direct_ec, result.direct_s3) == (2 / 3, 2 / 6)
    assert result.conserved_directly == 2


def test_pairs_that_only_fill_a_place_are_counted(networks):
    evidence = {"evidence": ["sequence", "topology", "anchor", "none"]}
    result = evaluate(*networks, as_matching(PAIRS, *networks, columns=evidence))
    assert (result.filler_pairs, result.conserved_without_fillers) == (1, 2)


def test_the_scores_as_a_frame_and_in_a_notebook(networks):
    result = evaluate(*networks, PAIRS, similarity=[("a", "w", 50)])
    assert list(result.to_frame()) == ["alignment", "sequence", "reciprocal_best", "random"]
    assert result.to_frame().loc["s3", "alignment"] == 0.5
    assert "<th>Symmetric structure (S3)</th><td>0.500</td>" in result._repr_html_()


def test_a_score_that_needs_more_input_says_so(networks):
    with pytest.raises(AttributeError, match="annotations"):
        _ = evaluate(*networks, PAIRS).functional_coherence


@st.composite
def problems(draw, most=9):
    sizes = sorted(draw(st.integers(2, most)) for _ in "12")
    graphs = [nx.gnp_random_graph(size, draw(st.floats(0.2, 1)), seed=draw(st.integers(0, 99))) for size in sizes]
    for graph in graphs:
        graph.add_edge(0, 1)
    orders = [draw(st.permutations(range(size))) for size in sizes]
    return *graphs, dict(list(zip(*orders, strict=False))[: draw(st.integers(0, most))])


@given(problems())
def test_scores_agree_with_networkx(problem):
    small, large, pairs = problem
    image = nx.relabel_nodes(small.subgraph(pairs), pairs)
    induced = large.subgraph(pairs.values())
    common = nx.intersection(image, induced)
    conserved, result = common.size(), evaluate(small, large, pairs)
    assert result.ec == approx(conserved / small.size())
    assert result.ics == approx(conserved / max(induced.size(), 1))
    assert result.s3 == approx(conserved / (small.size() + induced.size() - conserved))
    assert result.s3_aligned == approx(conserved / max(nx.compose(image, induced).size(), 1))
    assert result.lccs_edges == max((common.subgraph(c).size() for c in nx.connected_components(common)), default=0)


@given(problems(most=5))
def test_no_matching_passes_max_ec(problem):
    small, large, _ = problem
    best = max(sum(large.has_edge(p[a], p[b]) for a, b in small.edges) for p in permutations(large, len(small)))
    assert best / small.size() <= evaluate(small, large, {}).max_ec <= 1


def test_the_order_of_rows_changes_nothing(species):
    def score(step):
        networks = [
            Network.from_edges([(own.nodes[a], own.nodes[b]) for a, b in own.edges[::step]], own.nodes[::step])
            for own in (species.network1, species.network2)
        ]
        known = {"truth": species.truth, "similarity": species.similarity, "annotations": species.annotations}
        return evaluate(*networks, list(species.truth.items())[::step], **known).as_dict()

    assert score(1) == score(-1)
