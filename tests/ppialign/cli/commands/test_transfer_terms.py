from pathlib import Path

import pandas as pd
import pytest

from data_loaders import read_annotations

KINASE, RIBOSOME, ACTIN = "GO:0004672", "GO:0005840", "GO:0005884"
FILES = {
    "mine.ids": "m1\nm2\nm3\nm4\nm5\n",
    "yeast.tsv": "Y1\tY2\nY2\tY3\nY3\tY4\nY4\tY5\n",
    "hits.tsv": "query\tsubject\tbitscore\n" + "".join(f"m{k}\tY{k}\t300\n" for k in range(1, 6)),
    "yeast.gaf": "!gaf-version: 2.2\n"
    + f"DB\tY1\tY1\tenables\t{KINASE}\tPMID:1\tIDA\t\tF\n"
    + f"DB\tY5\tY5\tpart_of\t{RIBOSOME}\tPMID:1\tIEA\t\tC\n",
    "mine.annotations": f"m1\t4932.Y1\t1e-80\t300.0\t-\t-\t-\t-\t-\t{ACTIN}\t-\n",
}
TRANSFER = "transfer", "mine.ids", "yeast.tsv", "--similarity", "hits.tsv", "--terms", "terms.tsv"


@pytest.fixture
def offered(cli, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)

    def run(*words):
        cli(*words)
        table = pd.read_csv("terms.tsv", sep="\t")
        table = table[table.evidence.str.startswith("counterpart")]
        return set(zip(table.protein, table.term, strict=True))

    return run


def test_inferred_terms_count_unless_they_are_left_out(offered):
    assert offered(*TRANSFER, "--annotations", "yeast.gaf") == {("m1", KINASE), ("m5", RIBOSOME)}
    assert offered(*TRANSFER, "--annotations", "yeast.gaf", "--experimental-only") == {("m1", KINASE)}


def test_a_pipelines_terms_find_the_target_and_make_a_protein_annotated(offered):
    words = "--annotations", "yeast.gaf", "mine.annotations"
    assert offered(*TRANSFER, *words) == {("m1", KINASE), ("m5", RIBOSOME)}
    assert offered(*TRANSFER, *words, "--unannotated") == {("m5", RIBOSOME)}


def test_predict_needs_the_annotations_of_one_species_only(offered):
    Path("mine.tsv").write_text(FILES["yeast.tsv"].replace("Y", "m"))
    Path("pairs.tsv").write_text("".join(f"m{k}\tY{k}\n" for k in range(1, 6)))
    words = "predict", "mine.tsv", "yeast.tsv", "pairs.tsv", "--terms", "terms.tsv", "--annotations", "yeast.gaf"
    assert offered(*words) == {("m1", KINASE), ("m5", RIBOSOME)}


def test_named_species_bring_their_terms(cli, filled_cache):
    cli("transfer", "string:human", "string:yeast", "--terms", "terms.tsv")
    table = pd.read_csv("terms.tsv", sep="\t")
    assert len(table) and table.term_name.notna().all() and table.annotated.all() and table.source_species.any()


def test_the_likely_terms_are_written_as_gaf(offered):
    Path("mine.tsv").write_text("m1\tm2\nm2\tm3\nm1\tm3\nm4\tm5\n")
    Path("mine.terms").write_text(f"m2\t{KINASE}\nm3\t{KINASE}\n")
    offered("transfer", "mine.tsv", *TRANSFER[2:], "--annotations", "yeast.gaf", "mine.terms", "--gaf", "terms.gaf")
    likely = pd.read_csv("terms.tsv", sep="\t").query("probability >= 0.5")
    assert read_annotations("terms.gaf").inferred == {"m1": {KINASE}} and likely.protein.tolist() == ["m1"]


def test_predict_takes_the_runs_choice_of_evidence(offered):
    offered(*TRANSFER, "--annotations", "yeast.gaf", "--experimental-only", "--json", "run.json")
    assert offered("predict", "--from", "run.json", "--terms", "terms.tsv") == {("m1", KINASE)}


def test_named_species_bring_their_terms_to_predict(cli, filled_cache):
    cli("transfer", "string:human", "string:yeast", "--json", "run.json")
    assert cli("predict", "--from", "run.json", "--terms", "terms.tsv").exit_code == 0
    assert len(pd.read_csv("terms.tsv", sep="\t"))
