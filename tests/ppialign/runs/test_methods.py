from pathlib import Path

import pytest

import ppialign

RELEASED = Path(__file__).parents[1] / "cli/released"


def test_the_paragraph_has_databases_filters_versions_seed_and_works(cli, filled_cache):
    options = "--min-score1", 700, "--seed", 7, "--effort", "low", "--json", "run.json", "-o", "a.tsv"
    cli("align", "string:yeast", "biogrid:human", *options)
    paragraph, _, *works = cli("methods", "run.json").stdout.splitlines()
    wanted = f"ppialign {ppialign.__version__}", "KerGM [1]", "seed 7, effort low", "STRING 12.0", "at least 700) [2]"
    assert [text for text in (*wanted, "BioGRID", "e-values up to 1e-05") if text not in paragraph] == []
    assert [work.split()[:2] for work in works] == [["1.", "Zhang"], ["2.", "Szklarczyk"], ["3.", "Oughtred"]]
    assert str(filled_cache) not in paragraph


@pytest.mark.parametrize(
    ("summary", "text"),
    [
        ("out/search.json", "ppialign 0.1.0"),
        ("two/run.json", "the bit scores in the file outside.hits.tsv"),
        ("two/many.json", "first, second and third were sorted into groups"),
    ],
)
def test_released_runs_have_a_paragraph(cli, summary, text):
    assert text in cli("methods", RELEASED / summary).stdout


def test_the_citation_names_this_version():
    assert f"\nversion: {ppialign.__version__}\n" in (Path(__file__).parents[3] / "CITATION.cff").read_text()
