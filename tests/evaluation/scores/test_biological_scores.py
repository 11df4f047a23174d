from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import sparse

from evaluation import Scorer, evaluate
from ppialign import InputError
from ppialign.model.annotations import Annotations, Ontology
from ppialign.model.one_to_one import as_matching

PAIRS = {"a": "w", "b": "x", "c": "y", "d": "z"}
TERMS = {"a": [1, 2], "b": [3, 8150], "c": [4]}, {"w": [1, 2, 5], "x": [6, 8150], "z": [4]}
HITS = [("a", "w", 100), ("a", "x", 90), ("b", "w", 80), ("c", "y", 50), ("d", "z", 30), ("d", "v", 30)]


def test_function_scores_worked_out_on_paper(networks):
    result = evaluate(*networks, PAIRS, annotations=TERMS)
    assert (result.annotated_pairs, result.annotated_coverage, result.functional_pairs) == (2, 2 / 3, 1)
    assert result.functional_coherence == approx((2 / 3 + 0) / 2)  # b and x share only a root


def test_an_ontology_adds_ancestors_and_follows_old_ids(networks):
    parents = {"GO:0000003": ["GO:0000007"], "GO:0000006": ["GO:0000007"], "GO:0000007": ["GO:0008150"]}
    ontology = Ontology(parents, current={"GO:0000005": "GO:0000001", "GO:0000004": None})
    result = evaluate(*networks, PAIRS, annotations=TERMS, ontology=ontology)
    assert (result.functional_coherence, result.functional_pairs) == (approx((1 + 1 / 3) / 2), 2)
    assert result.reference.inputs["annotations"][0]["dropped"] == {"root term": 1, "obsolete term": 1}


@pytest.mark.parametrize(("proteins", "functional"), [(50, 1), (51, 0)])
def test_a_specific_term_is_on_at_most_100_proteins_of_both_networks(proteins, functional):
    path = nx.path_graph(60)
    terms = {k: [1] for k in range(50)}, {k: [1] for k in range(proteins)}
    assert evaluate(path, path, {0: 0}, annotations=terms).functional_pairs == functional


def test_proteins_are_found_by_id_then_symbol_then_a_synonym_that_leaves_no_doubt(networks):
    terms = {name: {f"GO:000000{k}"} for k, name in enumerate(["a", "P1", "P2", "P3", "P4", "P5"])}
    symbols = {"P1": "a", "P2": "b", "P3": "GENE3", "P4": "GENE4", "P5": "GENE5"}
    first = Annotations(terms, symbols=symbols, synonyms={"P3": ["b", "c"], "P4": ["d"], "P5": ["d"]})
    functions = Scorer(*networks, annotations=(first, TERMS[1])).functions
    found = [[functions.terms[term] for term in np.flatnonzero(row)] for row in functions.stated[0].toarray()]
    assert found == [["GO:0000000"], ["GO:0000002"], ["GO:0000003"], []]


@pytest.mark.parametrize(
    ("annotations", "message"),
    [
        (({"P1": [1], "P2": [1]}, TERMS[1]), "no id names a protein of any network; found .*P1, P2.*a, b, c"),
        (({"a": [8150]}, TERMS[1]), "no term is left"),
        (({"a": ["b"]}, {"w": ["x"]}), "no GO term, and no term in common"),
        (("a.gaf", "b.gaf"), "read_annotations"),
    ],
)
def test_annotations_that_say_nothing_are_an_error_not_a_zero(networks, annotations, message):
    with pytest.raises(InputError, match=message):
        evaluate(*networks, PAIRS, annotations=annotations)


def test_sequence_scores_worked_out_on_paper(networks):
    result = evaluate(*networks, PAIRS, similarity=HITS)
    assert (result.sequence_score, result.pairs_with_hit) == (180, 3)
    assert (result.rbh_pairs, result.rbh_agreement) == (2, 1)  # a-w and c-y; d has no one best hit


def test_sequence_alone_has_the_highest_total_and_as_many_pairs_as_the_alignment(networks):
    whole = evaluate(*networks, PAIRS, similarity=HITS).baselines["sequence"]
    assert (whole["sequence_score"], whole["rbh_agreement"]) == (90 + 80 + 50 + 30, 1 / 2)
    assert evaluate(*networks, {"a": "w", "c": "y"}, similarity=HITS).baselines["sequence"]["sequence_score"] == 170
    filled = evaluate(*networks, PAIRS, similarity=HITS[:1]).baselines["sequence"]
    assert (filled["pairs"], filled["pairs_with_hit"]) == (4, 1)


def test_equal_names_do_not_leak_into_the_baselines():
    graph = nx.gnm_random_graph(200, 2000, seed=0)
    same, flat = {k: k for k in graph}, sparse.csr_array(np.ones((200, 200)))
    baselines = evaluate(graph, graph, same, truth=same, similarity=flat).baselines
    assert baselines["sequence"]["nc"] < 0.05
    assert baselines["random"]["ec"] == approx(nx.density(graph), rel=0.1)


def test_thirds_of_confidence():
    path = nx.path_graph(6)
    scorer = Scorer(path, path, truth={k: k for k in path})
    pairs = as_matching({0: 1, 1: 0, 2: 2, 3: 3, 4: 4, 5: 5}, *scorer.networks)
    thirds = scorer.evaluate(replace(pairs, confidence=np.array([0.5, 0.1, 0.2, 0.6, 0.9, 1]))).by_confidence
    assert [(third["mean_confidence"], third["nc_precision"]) for third in thirds] == [
        (approx(0.15), 0.5),
        (approx(0.55), 0.5),
        (approx(0.95), 1),
    ]


@given(st.lists(st.sets(st.integers(1, 6), min_size=1), min_size=10, max_size=10), st.permutations(range(5)))
def test_coherence_agrees_with_plain_sets(terms, partners):
    path, first, second = nx.path_graph(5), dict(enumerate(terms[:5])), dict(enumerate(terms[5:]))
    result = evaluate(path, path, dict(enumerate(partners)), annotations=(first, second))
    jaccard = [len(first[a] & second[b]) / len(first[a] | second[b]) for a, b in enumerate(partners)]
    assert (result.functional_coherence, result.functional_pairs) == (approx(np.mean(jaccard)), sum(map(bool, jaccard)))
