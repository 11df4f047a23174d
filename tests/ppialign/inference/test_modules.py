from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation import conserved_modules, find_modules
from ppialign import Network, align
from ppialign.inference.neighbourhoods import affinities, row_products
from ppialign.model.annotations import Ontology
from ppialign.model.counterparts import as_counterparts
from ppialign.model.network import as_network
from ppialign.model.one_to_one import as_matching


def onto_itself(graph, confidence=None, **options):
    network = as_network(graph)
    return as_matching({node: node for node in graph}, network, network, confidence=confidence, **options)


def cores(pairs):
    return sorted(sorted(a for a, _ in module.core.pairs) for module in find_modules(pairs))


def clique(names):
    return Network.from_edges(combinations(names.split(), 2))


@given(st.integers(2, 12), st.floats(0.1, 1), st.integers(0, 99))
def test_overlaps_agree_with_dense_matrices(size, density, seed):
    network = as_network(nx.compose(nx.gnp_random_graph(size, density, seed=seed), nx.path_graph(size)))
    weights = edges = network.adjacency.toarray()
    a, b = np.indices(edges.shape).reshape(2, -1)
    assert row_products(network.adjacency, a, b).tolist() == (edges @ edges).ravel().tolist()
    for _ in range(2):
        rows = weights + np.diag(weights.max(axis=1))
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        weights = rows @ rows.T * edges
    assert affinities(network).toarray() == pytest.approx(weights, abs=0.005)


def test_modules_are_the_cliques_of_a_ring_of_cliques():
    pairs = onto_itself(nx.ring_of_cliques(12, 6))
    assert cores(pairs) == np.arange(72).reshape(12, 6).tolist()
    assert {(module.interactions, *map(len, module.proteins)) for module in find_modules(pairs)} == {(15, 6, 6)}


def test_a_triangle_is_a_module_and_one_interaction_is_not():
    assert cores(onto_itself(nx.disjoint_union(nx.cycle_graph(3), nx.path_graph(2)))) == [[0, 1, 2]]


def test_a_sticky_hub_joins_no_complex():
    graph = nx.caveman_graph(30, 4)
    graph.add_edges_from((120, node) for node in range(0, 120, 2))
    assert cores(onto_itself(graph)) == np.arange(120).reshape(30, 4).tolist()


def test_complexes_that_work_together_stay_apart():
    graph = nx.random_partition_graph([24, 12], 1, 0.6, seed=0)  # so dense that the first round makes them one
    assert cores(onto_itself(graph)) == [list(range(24)), list(range(24, 36))]


def test_fillers_and_implausible_pairs_are_in_no_core():
    evidence = {"evidence": ["sequence"] * 5 + ["none"]}
    pairs = onto_itself(nx.complete_graph(6), [1, 1, 1, 0.6, 0.01, 1], columns=evidence)
    assert (cores(pairs), find_modules(pairs)[0].confidence) == ([[0, 1, 2, 3]], pytest.approx(0.9))
    assert not find_modules(onto_itself(nx.complete_graph(6), columns={"evidence": ["none"] * 6}))


def test_each_species_adds_its_further_subunits():
    (row,) = conserved_modules(as_matching({"a": "x", "b": "y"}, clique("a b c"), clique("x y z w"))).itertuples()
    assert (row.proteins1, row.proteins2, row.paired1, row.paired2) == ("a,b,c", "x,y,w,z", "a,b", "x,y")


def test_paralogs_share_a_module_and_count_an_interaction_once():
    first, second = clique("a b c"), Network.from_edges([("y", "z"), *((x, k) for x in ("x1", "x2") for k in "yz")])
    named = [("a", "x1"), ("a", "x2"), ("b", "y"), ("c", "z")]
    columns = {"runner_up": ["x2", "", ""], "runner_up_confidence": [0.8, 0, 0]}
    for pairs in (
        as_counterparts(named, first, second),
        as_matching([named[0], *named[2:]], first, second, confidence=[0.9, 1, 1], columns=columns),
        align(first, second, [(a, b, 500) for a, b in named], score_type="bits"),
    ):
        (module,) = find_modules(pairs)
        assert (module.core.pairs, module.interactions) == (named, 3)


def test_an_unlikely_paralog_that_works_elsewhere_is_left_out():
    second = Network.from_edges([*combinations("xyz", 2), ("x2", "other")])
    named = [("a", "x"), ("b", "y"), ("c", "z"), ("a", "x2")]
    (module,) = find_modules(as_counterparts(named, clique("a b c"), second, confidence=[1, 1, 1, 0.3]))
    assert module.core.pairs == named[:3]


def test_a_large_family_makes_no_module():
    network = as_network(nx.complete_graph(17))
    assert not find_modules(as_counterparts([(a, b) for a in range(17) for b in range(17)], network, network))


def test_a_module_is_named_by_a_term_or_else_by_descriptions():
    first = replace(
        clique("a b c"),
        descriptions=("Putative ATP synthase subunit a; Makes ATP.", "ATP synthase subunit beta", "Putative protein"),
    )
    second = replace(clique("x y z"), descriptions=("F1 sector of ATP synthase, alpha", "", "Putative protein"))
    pairs, terms = (
        as_matching(zip("abc", "xyz", strict=True), first, second),
        ({"a": [1], "b": [1, 2]}, {"x": [1], "y": [1, 2]}),
    )
    assert conserved_modules(pairs).name.tolist() == conserved_modules(pairs, terms).name.tolist() == ["ATP synthase"]
    (row,) = conserved_modules(pairs, terms, Ontology({}, {"GO:0000001": "proton pump"})).itertuples()
    assert (row.name, row.term, row.pairs_with_term) == ("proton pump", "GO:0000001", 2)


def test_one_pair_does_not_name_a_module():
    first, second = (replace(clique(names), descriptions=("Enolase", "", "")) for names in ("a b c", "x y z"))
    assert conserved_modules(as_matching(zip("abc", "xyz", strict=True), first, second)).name.tolist() == [""]


@pytest.mark.parametrize(
    ("descriptions", "name"),
    [
        (("Replicative DNA helicase", "DNA primase", "Loader"), "Replicative DNA helicase / DNA primase"),
        (("Quinol oxidase", "Quinol oxidase", "Terminal oxidase"), "Quinol oxidase"),
        (("Glutaminase", "Glutaminase", ""), "Glutaminase"),
    ],
)
def test_one_word_names_a_module_only_if_its_proteins_have_no_more(descriptions, name):
    first, second = (replace(clique(names), descriptions=descriptions) for names in ("a b c", "x y z"))
    (found,) = conserved_modules(as_matching(zip("abc", "xyz", strict=True), first, second)).name
    assert sorted(found.split(" / ")) == sorted(name.split(" / "))
