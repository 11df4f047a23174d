import json
import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from ppialign import Network
from ppialign.comparing import compare
from ppialign.inference.terms import no_terms, predict_terms
from ppialign.model.annotations import Annotations, Ontology
from ppialign.model.functions import join_annotations

COMPLEXES, SUBUNITS = 60, 5
CYTOPLASM, PARENT = "GO:0005737", "GO:0009999"
PLACES = [(complex_, subunit) for complex_ in range(COMPLEXES) for subunit in range(SUBUNITS)]


def term(complex_):
    return f"GO:{complex_ + 1:07}"


def edges(letter):
    pairs = list(combinations(range(SUBUNITS), 2))
    return [(f"{letter}{k}_{a}", f"{letter}{k}_{b}") for k in range(COMPLEXES) for a, b in pairs]


def proteome(letter):
    return Network.from_edges([], [f"{letter}{k}_{subunit}" for k, subunit in PLACES])


def hits(letter, bits=300, places=PLACES):
    return [(f"t{k}_{subunit}", f"{letter}{k}_{subunit}", bits) for k, subunit in places]


def annotations(letter, places=PLACES):
    return {f"{letter}{k}_{subunit}": {term(k), CYTOPLASM} for k, subunit in places}


TARGET, SOURCE = Network.from_edges(edges("t")), Network.from_edges(edges("s"))
BUT_FIRST = [place for place in PLACES if place[1]]


def predict(target, rows, sets, ontology=None, sources=(SOURCE,), **options):
    comparison = compare([target, *sources], rows, score_type="bits" if len(rows[0]) == 3 else None)
    functions = join_annotations(sets, ontology, *comparison.networks.values(), inferred=True)
    return predict_terms(comparison, 0, functions, **options)


def row_of(found, protein, wanted):
    rows = found.table[(found.table.protein == protein) & (found.table.term == wanted)]
    return rows.iloc[0] if len(rows) else None


@pytest.mark.parametrize("rows", [hits("s"), [row[:2] for row in hits("s")]], ids=["hits", "orthologs"])
def test_a_bare_proteome_gets_its_counterparts_terms(rows):
    found = predict(proteome("t"), rows, annotations("s"), Ontology({}, {term(7): "eighth"}))
    assert found.table.dtypes.equals(no_terms().dtypes) and found.table.probability.is_monotonic_decreasing
    row = row_of(found, "t7_0", term(7))
    assert 0.3 < row.probability < 0.9 and (row.term_name, row.annotated) == ("eighth", False)
    assert row.information == round(np.log2(COMPLEXES), 2)
    assert row.evidence == ("counterpart", "hit", "source neighbours")
    assert (row.source_species[0], row.source_proteins[0], len(row.source_proteins)) == ("network 2", "s7_0", 3)
    assert set(found.table.term) - {CYTOPLASM} == set(map(term, range(COMPLEXES)))
    expectation = json.loads(json.dumps(found.expectation))
    assert (expectation["fitted_on"], expectation["recovered"]) == (0, None)
    assert expectation["expected_right"] == pytest.approx(found.table.probability[:100].sum(), abs=0.06)


def test_each_network_reaches_proteins_that_hits_do_not():
    unknown_counterpart = predict(proteome("t"), hits("s"), annotations("s", BUT_FIRST))
    assert row_of(unknown_counterpart, "t7_0", term(7)).evidence == ("source neighbours",)
    no_hit = predict(TARGET, hits("s", places=BUT_FIRST), annotations("s"))
    assert row_of(no_hit, "t7_0", term(7)).evidence == ("neighbours' counterparts",)


def test_neighbours_and_paralogs_of_the_target_vote_and_are_named():
    target = TARGET.with_proteins(["copy"])
    rows = [*hits("s", places=BUT_FIRST), ("copy", "s7_1", 280)]
    found = predict(target, rows, annotations("t", BUT_FIRST))
    row = row_of(found, "t7_0", term(7))
    assert row.probability > 0.9 and (row.evidence, row.source_proteins) == (("neighbours",), ())
    assert (row.neighbours_with_term, row.neighbours) == (4, ("t7_1", "t7_2", "t7_3"))
    assert row_of(found, "copy", term(7)).paralogs == ("t7_1",)


def test_the_fit_learns_that_a_source_misleads_and_the_recovery_shows_it():
    own = annotations("t", BUT_FIRST)
    wrong = {name: {term(random.Random(name).randrange(COMPLEXES))} for name in annotations("s")}
    good, bad = (predict(TARGET, hits("s"), [own, source]) for source in (annotations("s"), wrong))
    assert good.expectation["fitted_on"] == len(own)
    assert good.expectation["recovered"] == dict.fromkeys(
        ("proteins", "known", "guesses", "by_model", "by_best_hits"), len(own)
    )
    assert bad.expectation["recovered"]["by_model"] < len(own) / 10 and "best hit" in bad.remarks[1]

    inferred = predict(TARGET, hits("s"), [Annotations(dict.fromkeys(own, ()), inferred=own), wrong])
    assert (inferred.expectation["fitted_on"], inferred.expectation["recovered"]) == (0, None)
    misled = [found.table[found.table.neighbours_with_term == 0].probability.sum() for found in (bad, inferred)]
    assert misled[0] < misled[1] / 2


def test_known_and_negated_terms_are_not_offered_and_annotated_proteins_can_be_left_out():
    own = Annotations({"t0_0": {term(0)}, "t1_0": set(), "t2_0": {term(9)}}, negated={"t1_0": {PARENT}})
    source = Annotations(annotations("s"), negated={f"s3_{subunit}": {term(3)} for subunit in range(SUBUNITS)})
    inputs = proteome("t"), hits("s"), [own, source], Ontology({term(1): [PARENT], PARENT: ["GO:0008150"]})
    found = predict(*inputs)
    for protein, settled in ("t0_0", term(0)), ("t1_0", term(1)), ("t1_0", PARENT), ("t3_0", term(3)):
        assert row_of(found, protein, settled) is None
    assert row_of(found, "t2_0", term(2)).annotated
    only = predict(*inputs, unannotated_only=True).table
    assert only.equals(found.table[~found.table.annotated].reset_index(drop=True))


def test_an_ancestor_is_listed_only_if_it_is_more_probable():
    source = annotations("s") | {"s1_1": {term(0)}, "s1_2": {term(0)}}
    parents = {term(0): [PARENT], term(1): [PARENT], term(2): ["GO:0009998"]}
    found = predict(proteome("t"), hits("s"), source, Ontology(parents))
    assert row_of(found, "t1_0", PARENT).probability > row_of(found, "t1_0", term(1)).probability
    assert "GO:0009998" not in set(found.table.term)


def test_a_protein_that_has_most_of_its_expected_terms_is_less_likely_to_lack_another():
    many = {f"GO:{number:07}" for number in range(100, 110)}
    source = annotations("s") | {f"s7_{subunit}": {term(7), *many} for subunit in range(SUBUNITS)}
    found = predict(proteome("t"), hits("s"), [{"t7_0": many}, source])
    studied, fresh = (row_of(found, name, term(7)).probability for name in ("t7_0", "t7_1"))
    assert studied / (1 - studied) < fresh / (1 - fresh) / 3


def test_hits_that_chance_explains_give_no_term():
    found = predict(proteome("t"), hits("s", bits=38, places=PLACES[::60]), annotations("s"))
    assert found.table.empty and found.remarks[0].startswith("No GO term")
    few_but_strong = predict(proteome("t"), hits("s", places=PLACES[::60]), annotations("s"))
    assert row_of(few_but_strong, "t0_0", term(0)) is not None


def test_no_order_of_rows_or_sources_and_no_thread_count_changes_the_table():
    def table(seed, threads):
        def shuffled(rows):
            return random.Random(seed).sample(rows, len(rows))

        noise, networks, sets = random.Random(0), {}, []
        for letter in "tsu":
            strays = [tuple(noise.sample(proteome(letter).nodes, 2)) for _ in range(300)]
            networks[letter] = Network.from_edges(shuffled(edges(letter) + strays))
            sets.append(dict(shuffled(list(annotations(letter, noise.sample(PLACES, 200)).items()))))
        rows = [(a, b, noise.randrange(60, 400)) for a, b, _ in hits("s") + hits("u")]
        named = {letter: networks[letter] for letter in ("tsu", "tus")[seed]}
        comparison = compare(named, shuffled(rows), score_type="bits")
        functions = join_annotations(shuffled(sets), None, *comparison.networks.values())
        return predict_terms(comparison, 0, functions, threads=threads).table

    assert table(0, threads=1).equals(table(1, threads=2))


def test_counterparts_stand_in_for_missing_hits():
    comparison = replace(compare([proteome("t"), SOURCE], hits("s"), score_type="bits"), hits={})
    found = predict_terms(comparison, 0, join_annotations(annotations("s"), None, *comparison.networks.values()))
    with_hits = row_of(predict(proteome("t"), hits("s"), annotations("s")), "t7_0", term(7))
    assert row_of(found, "t7_0", term(7)).probability == pytest.approx(with_hits.probability, abs=0.01)


def test_a_term_that_every_protein_has_needs_more_than_its_frequency():
    everywhere = dict.fromkeys(SOURCE.nodes, (CYTOPLASM,)) | {f"s7_{subunit}": [term(7)] for subunit in range(1, 5)}
    found = predict(proteome("t"), hits("s"), everywhere)
    assert row_of(found, "t7_1", term(7)) is not None and row_of(found, "t7_1", CYTOPLASM) is None
