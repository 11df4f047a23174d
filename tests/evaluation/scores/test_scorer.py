from itertools import combinations

import pytest

from evaluation import Scorer, evaluate, evaluate_groups, with_null
from ppialign import InputError, Network, align, align_many, as_comparison, compare
from ppialign.inference.grouping import pair_groups
from ppialign.model.one_to_one import as_matching
from ppialign.simulation import simulate, simulate_many

FIRST, SECOND = (Network.from_edges(combinations(names, 2)) for names in ("abcd", "vwxyz"))


@pytest.mark.parametrize("truth", [[("a", "w")], [("a", "w", "v"), ("d", "z")]])
def test_each_name_has_one_meaning_for_pairs_and_groups(truth):
    pairs = as_matching(zip("abc", "wxy", strict=True), FIRST, SECOND, confidence=[1, 0.6, 0.01])
    of_pairs = evaluate(FIRST, SECOND, pairs, truth=truth)
    of_groups = evaluate_groups(pair_groups(pairs, ("one", "two")), truth=truth)
    shared = of_pairs.keys() & of_groups.keys()
    assert {"precision", "recall", "f1", "coverage", "conserved_interactions"} <= shared
    assert {name: of_pairs[name] for name in shared} == {name: of_groups[name] for name in shared}
    assert (of_groups["precision"], of_groups["conserved_interactions"]) == (1 / 3, 1)


def test_the_scores_of_groups_are_a_mapping():
    scores = evaluate_groups(pair_groups(as_matching({"a": "w"}, FIRST, SECOND), ("one", "two")), truth={"a": "w"})
    assert "f1" in scores and "ec" not in scores and dict(scores)["f1"] == scores.f1 == 1
    with pytest.raises(InputError, match="needs pairs"):
        with_null(scores, 1)


def test_a_comparison_scores_as_its_result_does():
    two = simulate(100)
    found = align(two.network1, two.network2, two.similarity)
    scorer = Scorer.of({"one": two.network1, "two": two.network2}, truth=two.truth, similarity=two.similarity)
    comparison = as_comparison(found)
    assert scorer.evaluate(comparison).as_dict() == scorer.evaluate(found).as_dict()
    assert scorer.evaluate(comparison).comparison is comparison
    assert scorer.evaluate(found).comparison.species == ("one", "two")


@pytest.mark.parametrize("count", [2, 3])
def test_counterparts_without_an_alignment_or_groups(count):
    clade = simulate_many(3, 100)
    networks = dict(list(clade.networks.items())[:count])
    hits = {pair: own for pair, own in clade.similarity.items() if {*pair} <= networks.keys()}
    result = Scorer.of(networks, truth=clade.truth).evaluate(compare(networks, hits))
    assert result.likely_precision > 0.9 and "many-to-many" in result.summary()


def test_results_over_other_networks_are_refused():
    groups = pair_groups(as_matching({"a": "w"}, FIRST, SECOND), ("one", "two"))
    with pytest.raises(InputError, match="other networks"):
        Scorer(SECOND, FIRST).evaluate(groups)
    with pytest.raises(InputError, match="pairs join two networks"):
        Scorer.of([FIRST, SECOND, Network.from_edges([("p", "q")])]).evaluate({"a": "w"})


def test_the_baseline_loses_its_fillers_too():
    # The best matching by sequence must give c a hit that is far below the best of both its proteins.
    hits = [("a", "w", 1800), ("b", "x", 1800), ("c", "w", 500), ("a", "y", 400), ("c", "y", 30), ("b", "y", 500)]
    named = list(zip("abc", "wxy", strict=True))
    rated = as_matching(named, FIRST, SECOND, confidence=[1, 1, 0.01])
    result = evaluate(FIRST, SECOND, rated, similarity=hits)
    for scores in result, result.baselines["sequence"]:
        assert (scores["plausible_pairs"], scores["conserved_interactions"], scores["conserved_edges"]) == (2, 1, 3)
    assert "The other 2 conserve 1 of its 6 interactions" in result.summary()
    # Pairs that state no confidence all count, and so do those of their baseline.
    assert evaluate(FIRST, SECOND, named, similarity=hits).baselines["sequence"]["conserved_interactions"] == 3


def test_groups_stand_beside_those_of_reciprocal_best_hits():
    hits = [("a", "w", 900), ("b", "x", 900), ("b", "y", 890)]
    groups = align_many([FIRST, SECOND], [hits], score_type="bits")
    result = evaluate_groups(groups, truth=[pair[:2] for pair in hits])
    best = result.baselines["reciprocal_best"]
    assert (result.recall, best["recall"], best["conserved_interactions"]) == (1, 2 / 3, 1)


def test_the_terms_of_one_species_give_no_function_scores():
    assert "functional_pairs" not in evaluate(FIRST, SECOND, {"a": "w"}, annotations=[{"a": [1]}])
