"""The predictions in the report of a transfer, and in that of an alignment."""

import pandas as pd
import pytest

from evaluation import evaluate_groups
from evaluation.views import report_predictions
from evaluation.views.report_predictions import best_rows, predict_for_page
from ppialign import Network, align_many, transfer
from ppialign.simulation import simulate_many
from ppialign.tables import split_list


@pytest.fixture(scope="module")
def clade():
    return simulate_many(("Mine", "E. coli", "yeast"), 150)


@pytest.fixture(scope="module")
def transferred(clade):
    """To a bare proteome."""
    mine, *others = clade.networks
    target, sources = Network.from_edges([], clade.networks[mine].nodes), {k: clade.networks[k] for k in others}
    hits = [table for pair, table in clade.similarity.items() if mine in pair]
    return transfer(target, sources, hits, annotations=[clade.annotations[name] for name in others])


@pytest.fixture(scope="module")
def aligned(clade):
    return evaluate_groups(align_many(clade.networks, clade.similarity))


def test_a_transfer_opens_with_what_was_predicted_and_how_much_should_be_right(browse, transferred):
    report = browse(transferred.comparison, predictions=[transferred])
    likely = (transferred.interactions.probability >= 0.5).sum()
    assert likely and report.text(".cards").startswith(f"{likely:,} likely interactions")
    assert all(remark in report.text("#summary") for remark in transferred.remarks)
    assert report.page.locator("main > section").nth(1).get_attribute("id") == "predictions"
    assert report.page.locator("#scores, #modules").count() == 0


def test_each_table_downloads_as_the_transfer_has_it(browse, transferred):
    report = browse(transferred.comparison, predictions=[transferred])
    for kind, plain, lists in [
        ("interactions", ["protein_a", "protein_b", "evidence"], ["source_species", "source_a", "source_b"]),
        ("complexes", ["module", "protein", "module_name"], ["lacking"]),
        ("terms", ["protein", "term"], ["evidence", "source_proteins"]),
    ]:
        saved, table = pd.DataFrame(report.saved_rows(f"new-{kind}")), getattr(transferred, kind)
        assert len(table) and saved[plain].to_numpy().tolist() == table[plain].astype(str).to_numpy().tolist()
        assert saved.probability.astype(float).tolist() == pytest.approx(table.probability.tolist(), abs=1e-4)
        assert saved[lists].map(split_list).map(tuple).equals(table[lists].reset_index(drop=True))


def test_predictions_can_be_searched_filtered_and_reached_from_a_protein(browse, transferred):
    report, table = browse(transferred.comparison, predictions=[transferred]), transferred.interactions
    protein, term = table.protein_a[0], transferred.terms.term[0]
    own = table[(table.protein_a == protein) | (table.protein_b == protein)]
    report.open(f"protein={protein}")
    assert f"Predicted partners {table.protein_b[0]} (" in report.text("#details")
    report.page.get_by_text("Show in the table").first.click()
    assert len(report.saved_rows("new-interactions")) == len(own)
    report.part("least", "new-interactions").fill("0.5")
    assert len(report.saved_rows("new-interactions")) == (own.probability >= 0.5).sum() < len(own)
    report.search(term, "new-terms")
    assert [row["term"] for row in report.saved_rows("new-terms")] == [term] * (transferred.terms.term == term).sum()


def test_a_complex_opens_as_a_list_with_its_predicted_interactions(browse, transferred):
    report, table = browse(transferred.comparison, predictions=[transferred]), transferred.complexes
    report.page.click("#new-complexes-row0-0")
    rows = report.saved_rows("members")
    assert [row["query"] for row in rows] == table.protein[table.module == 1].tolist()
    assert "found" in {row["verdict"] for row in rows} and "data predicted: 0." in report.text("#links-table")
    assert "predicted, and likely" in report.saved_drawing("#list").itertext()


def test_a_transfer_without_any_hit_says_so(browse, clade):
    nothing = transfer(Network.from_edges([], ["one", "two"]), {"yeast": clade.networks["yeast"]}, [])
    report = browse(nothing.comparison, predictions=[nothing])
    assert nothing.remarks[0] in report.text("#summary") and "Nothing could be predicted" in report.text("#predictions")
    assert report.search("one") == ["one"] and report.text("#notice") == "No counterpart found: one."


def test_a_species_name_finds_the_interactions_that_it_lacks(browse, aligned):
    report = browse(aligned)
    every = report.saved_rows("new-interactions")
    assert any("E. coli" in row["source_species"] for row in every)
    report.search("E. coli", "new-interactions")
    assert report.saved_rows("new-interactions") == [row for row in every if row["network"] == "E. coli"] != []


def test_the_page_says_what_is_cut(browse, aligned, monkeypatch):
    edges = sum(network.n_edges for network in aligned.comparison.networks.values())
    monkeypatch.setattr(report_predictions, "TOP_ROWS", 5)
    monkeypatch.setattr(report_predictions, "MOST_WORK", 2 * edges)
    total = sum(own.expectation["interactions"]["rows"] for own in predict_for_page(aligned.comparison, None, 0))
    report = browse(aligned)
    assert "covers only Mine, E. coli." in report.text("#predictions")
    assert not report.search("a149", "new-interactions")
    assert f"The page holds the best 10 of {total:,} rows" in report.text("#new-interactions-notice")


def test_a_cut_keeps_the_top_and_the_best_of_each_protein():
    table = pd.DataFrame([*(("a", other) for other in "bcd"), *["bc", "bd", "cd", "xy", "ax", "az"]], columns=[0, 1])
    assert best_rows(table, [0, 1], 5).sum(axis=1).tolist() == ["ab", "ac", "ad", "xy", "az"]
