from dataclasses import replace

import numpy as np
import pytest

from evaluation import predict_terms
from ppialign import Network
from ppialign.model.annotations import Annotations, Ontology
from ppialign.model.counterparts import as_counterparts
from ppialign.model.one_to_one import as_matching

ONE, TWO, THREE, FOUR, FIVE = (f"GO:000000{k}" for k in range(1, 6))


@pytest.fixture
def matching(networks):
    return as_matching(zip("abcd", "wxyz", strict=True), *networks, confidence=[1, 0.5, 1, 0.8])


def test_both_species_gain_the_terms_that_are_neither_implied_nor_negated(matching):
    first = Annotations({"a": {ONE, THREE, FIVE}, "b": {FIVE}})
    second = Annotations({"w": {TWO}, "y": {FIVE}, "z": {FIVE}}, negated={"w": {FOUR}})
    table = predict_terms(matching, (first, second), Ontology({TWO: [ONE], THREE: [FOUR]}, {FIVE: "fifth"}))
    assert table.score.is_monotonic_decreasing and (table.score == table.probability).all()
    rows = {(row.network, row.protein, row.term): row for row in table.itertuples()}
    assert {key: (row.source, row.confidence) for key, row in rows.items() if "counterpart" in row.evidence} == {
        (2, "w", FIVE): ("a", 1),
        (2, "x", FIVE): ("b", 0.5),
        (1, "a", TWO): ("w", 1),
        (1, "c", FIVE): ("y", 1),
        (1, "d", FIVE): ("z", 0.8),
    }
    assert not rows.keys() & {(2, "w", term) for term in (ONE, TWO, THREE, FOUR)}
    row = rows[1, "c", FIVE]
    assert (row.neighbours_with_term, row.proteins_with_term, row.term_name) == (2, 4, "fifth")


def test_one_species_and_the_best_rows(matching):
    terms = {"a": [1], "b": [2]}, {"y": [3]}
    whole = predict_terms(matching, terms)
    assert predict_terms(matching, terms, top=2).equals(whole[:2])
    assert predict_terms(matching, terms, target=1).equals(whole[whole.network == 2].reset_index(drop=True))


def test_a_pair_that_only_fills_a_place_lends_no_term():
    first, second = Network.from_edges([], "ab"), Network.from_edges([], "xy")
    pairs = as_matching({"a": "x", "b": "y"}, first, second, confidence=[1, 1])
    filled = replace(pairs, columns={"evidence": np.array(["sequence", "none"])})
    assert predict_terms(filled, {"a": [1], "b": [2]}).protein.tolist() == ["x"]


def test_paralogs_give_a_term_once_and_the_likelier_is_its_source():
    first, second = Network.from_edges([], ["a1", "a2"]), Network.from_edges([], "x")
    pairs = as_counterparts([("a1", "x"), ("a2", "x")], first, second, confidence=[0.6, 0.9])
    assert predict_terms(pairs, {"a1": [1], "a2": [1]}).source.tolist() == ["a2"]


def test_pairs_without_confidence_have_none_and_no_pairs_give_an_empty_table(matching, networks):
    table = predict_terms(replace(matching, confidence=None), {"a": [1]}, target=1)
    assert "w" in table.protein.tolist() and table.confidence.isna().all()
    nothing = predict_terms(as_matching({}, *networks), dict.fromkeys("abcd", (1,)))
    assert nothing.empty and list(nothing) == list(table)
