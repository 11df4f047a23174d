"""Commands that start from a run of three species."""

import json
import shutil
from pathlib import Path

import pytest

from ppialign.simulation import simulate_many

NETWORKS = "species1.tsv", "species2.tsv", "species3.tsv"


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    (folder := tmp_path / "project").mkdir()
    simulate_many(3, 60).write(folder)
    monkeypatch.chdir(folder)
    views = "--modules", "modules.tsv", "--missing", "missing.tsv"
    assert cli("align-many", "--species", "species.tsv", "--json", "run.json", *views).exit_code == 0


def test_one_option_takes_the_annotations_of_every_species(cli, run):
    files = [f"species{k}.annos" for k in (1, 2, 3)]
    result = cli("predict", "--from", "run.json", "--terms", "terms.tsv", "--annotations", *files)
    assert result.exit_code == 0 and all(f"{name}: terms for" in result.stderr for name in files)


def test_convert_writes_the_hits_of_each_two_species(cli, run):
    cli("convert", "--from", "run.json", "-o", "three")
    cli("convert", NETWORKS[0], NETWORKS[2], "--similarity", "species1-species3.hits.tsv", "-o", "two")
    assert Path("three/similarity1-3.tsv").read_text() == Path("two/similarity.tsv").read_text()
    assert Path("three/network3.tsv").read_text() == Path("two/network2.tsv").read_text()


def test_a_view_replaces_only_the_runs_view_of_that_name(cli, run):
    assert cli("evaluate", "--from", "run.json", "--modules", "modules.tsv").exit_code == 0
    result = cli("evaluate", "--from", "run.json", "--modules", "new.tsv", "-o", "modules.tsv")
    assert result.exit_code == 2 and "a file of the run" in result.stderr


def test_a_changed_copy_is_refused_while_the_original_is_whole(cli, run):
    shutil.copytree(".", "../copy")
    assert cli("evaluate", "--from", "../copy/run.json").exit_code == 0
    hits = Path("../copy/species1-species2.hits.tsv")
    hits.write_text("".join(hits.read_text().splitlines(keepends=True)[:-5]))
    assert "hits.tsv has changed since the run" in cli("evaluate", "--from", "../copy/run.json").stderr


def test_the_methods_name_the_tables_in_one_sentence(cli, run):
    assert cli("methods", "run.json").stdout.count("Counterparts rest on the bit scores in the files ") == 1


def test_a_protein_outside_the_networks_joins_one_species(cli, run):
    tables = [Path(f"species{a}-species{b}.hits.tsv").read_text().splitlines()[1:] for a, b in ("12", "13", "23")]
    rows = [row for table in tables for row in table] + ["a03\tb99\t900", "b99\tc03\t800"]
    Path("all.tsv").write_text("\n".join(rows))
    cli("align-many", *NETWORKS, "--similarity", "all.tsv", "--json", "all.json")
    answers = json.loads(cli("show", "all.json", "b99", "--json", "-").stdout)
    assert [answer["species"][0] for answer in answers] == ["species2"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("show run.json.ppialign a03", "give its summary, run.json"),
        ("evaluate --species species.tsv truth.tsv", "--groups FILE"),
        ("evaluate --from run.json truth.tsv --differences d.tsv", "not groups"),
    ],
)
def test_slips_are_named(cli, run, words, message):
    assert message in cli(*words.split()).stderr
