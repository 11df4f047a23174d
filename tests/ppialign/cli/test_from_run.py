import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from data_loaders import read_matching, read_network, read_run, read_similarity
from evaluation import look_up
from ppialign.tables import alignment_columns

RELEASED = Path(__file__).with_name("released")  # inputs, and what 0.1.0 made of them in out/, and 0.2.0 in two/
INPUTS = "first.tsv", "second.tsv", "--min-score", 0.5, "--similarity", "hits.tsv"
SCORES = "pairs", "ec", "ics", "s3", "nc"


@pytest.fixture
def project(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(shutil.copytree(RELEASED, tmp_path / "project"))


def load(path):
    return json.loads(Path(path).read_text())


def scores(summary):
    return [summary[name] for name in SCORES]


def evaluate(cli, *arguments):
    result = cli("evaluate", "--json", "-", "-q", "--from", *arguments)
    assert (result.exit_code, result.stderr) == (0, "")
    return json.loads(result.stdout)


def refusal(result):
    assert (result.exit_code != 0, result.stderr.count("\n")) == (True, 1)
    return result.stderr


@pytest.mark.parametrize("output", [("-o", "a.tsv"), ("-o", "a.tsv.gz"), (), ("-o", "a.tsv", "--min-confidence", 0.9)])
def test_evaluate_repeats_the_runs_scores_from_anywhere(cli, project, monkeypatch, output):
    Path("truth.tsv").write_text("ftsZ P1\nftsA P3\n")
    cli("align", *INPUTS, *output, "--truth", "truth.tsv", "--json", "../run.json")
    monkeypatch.chdir("..")
    run, again = load("run.json"), evaluate(cli, "run.json")
    assert (scores(again), again["baselines"]) == (scores(run), run["baselines"])
    assert again["nc"] == 0.5


def test_a_project_may_move(cli, project, monkeypatch):
    cli("align", *INPUTS, "-o", "out/a.tsv", "--json", "out/new.json")
    monkeypatch.chdir("..")
    Path("project").rename("moved")
    assert evaluate(cli, "moved/out/new.json")["alignment"] == "moved/out/a.tsv"


@pytest.mark.parametrize("summary", ["new.json", "out/run.json"])
@pytest.mark.parametrize("name", ["first.tsv", "hits.tsv"])
def test_a_changed_or_lost_input_is_refused(cli, project, summary, name):
    cli("align", *INPUTS, "--json", "new.json")
    Path(name).write_text(Path(name).read_text().replace("minD", "minE"))
    assert f"{name} has changed" in refusal(cli("evaluate", "--from", summary))
    Path(name).unlink()
    assert f"{name} is gone" in refusal(cli("predict", "--from", summary))


def test_a_changed_table_is_never_taken_for_the_runs(cli, project):
    cli("align", *INPUTS, "-o", "a.tsv", "--json", "new.json")
    for table in Path("a.tsv"), Path("out/alignment.tsv"):
        table.write_text(table.read_text().replace("ftsZ\tP1", "ftsZ\tP7"))
    result = cli("evaluate", "--from", "new.json", "--json", "-")
    assert "a.tsv has changed" in result.stderr
    assert scores(json.loads(result.stdout)) == scores(load("new.json"))
    assert "alignment.tsv has changed" in refusal(cli("evaluate", "--from", "out/run.json", "-q"))


def test_what_is_typed_is_added_or_replaces_the_runs(cli, project):
    cli("align", *INPUTS[:2], "--min-score1", 0.5, "--similarity", "hits.tsv", "--json", "new.json")
    Path("hits.tsv").rename("other.tsv")
    both = evaluate(cli, "new.json", "out/alignment.tsv", "--similarity", "other.tsv")["alignments"]
    assert [own["alignment"] for own in both] == ["new.json", "out/alignment.tsv"]
    log = cli("evaluate", "--from", "new.json", "--similarity", "other.tsv", "--min-score", 0).stderr
    assert "first.tsv (edges): 6 proteins, 8 interactions" in log
    assert "the networks as read now differ" in log


def test_predict_and_convert_get_the_runs_inputs(cli, project):
    cli("align", *INPUTS, "-o", "a.tsv", "--json", "new.json")
    predicted = cli("predict", "--from", "new.json", "a.tsv")
    assert (predicted.exit_code, predicted.stdout) == (0, cli("predict", *INPUTS, "a.tsv").stdout)
    assert cli("predict", "--from", "new.json").exit_code == 0
    cli("convert", "--from", "new.json", "-o", "saved")
    cli("convert", *INPUTS, "-o", "typed")
    saved, typed = ({path.name: path.read_text() for path in Path(folder).iterdir()} for folder in ("saved", "typed"))
    assert (saved, len(saved)) == (typed, 3)


def test_named_species_bring_their_hits_unless_the_run_had_none(cli, filled_cache):
    species = "string:yeast", "biogrid:human"
    cli("align", *species, "-o", "a.tsv", "--json", "run.json", "--max-hits", 5)
    cli("align", *species, "--json", "topology.json", "--sequence-weight", 0)
    assert evaluate(cli, "run.json")["baselines"] == load("run.json")["baselines"]
    assert len(list((filled_cache / "hits").iterdir())) == 1
    for arguments, tables in (species, 3), (("--from", "run.json"), 3), (("--from", "topology.json"), 2):
        cli("convert", *arguments, "-o", "plain")
        assert len(list(Path("plain").iterdir())) == tables
        shutil.rmtree("plain")
    (filled_cache / "string/4932.protein.info.v12.0.txt.gz").write_text("another release")
    assert "info.v12.0.txt.gz has changed" in refusal(cli("evaluate", "--from", "run.json"))


def test_slips_are_named(cli, project):
    cli("align", "-", "second.tsv", "--json", "piped.json", input=Path("first.tsv").read_text())
    Path("later.json").write_text(json.dumps(load("out/run.json") | {"format_version": 3}))
    assert "from a pipe" in refusal(cli("evaluate", "--from", "piped.json"))
    assert "later version" in refusal(cli("evaluate", "--from", "later.json"))
    assert "not the whole summary" in refusal(cli("evaluate", "--from", "hits.tsv"))
    assert "also an input" in refusal(cli("evaluate", "--from", "out/run.json", "--json", "out/run.json"))
    assert "leave them out" in refusal(cli("convert", "--from", "out/run.json", "first.tsv"))
    assert "give it after the summary" in refusal(cli("evaluate", "--from", "out/search.json", "-q"))


def test_released_summaries_work(cli, project, monkeypatch):
    monkeypatch.chdir("..")
    assert scores(evaluate(cli, "project/out/run.json")) == scores(load("project/out/run.json"))
    assert cli("convert", "--from", "project/out/search.json", "-o", "plain").exit_code == 0
    assert Path("plain/similarity.tsv").read_text().count("\n") == 4
    shown = cli("show", "project/out/run.json", "ftsZ").stdout
    assert "0.95  P1: 146 bits, 2 conserved interactions, in the alignment" in shown


def test_released_tables_open_whole(project):
    hits, rows = read_similarity("hits.tsv"), Path("out/alignment.tsv").read_text().splitlines()
    assert (hits.score_type, hits.scores.tolist()) == ("bits", [126.4, 146.2, 121.6, 107.3])
    columns = alignment_columns(read_matching("out/alignment.tsv", *map(read_network, INPUTS[:2])))
    header, *cells = (row.split("\t") for row in rows)
    for name, written in zip(header, zip(*cells, strict=True), strict=True):
        assert [value if isinstance(value, str) else f"{value:g}" for value in columns[name]] == list(written)


def test_many_to_many_pairs_from_a_pipe(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("one.tsv").write_text("a b\n")
    Path("two.tsv").write_text("x y\n")
    result = cli("evaluate", "one.tsv", "two.tsv", "-", "-o", "scores.tsv", input="a x\na y\nb y\n")
    assert result.exit_code == 0
    assert Path("scores.tsv").read_text().splitlines()[1].split("\t")[1] == "3"


MANY = "first.tsv", "second.tsv", "third.tsv", "--similarity", "hits.tsv", "--similarity", "third.hits.tsv"


def test_a_summary_that_held_its_archive_opens_without_its_inputs(cli, project):
    assert scores(evaluate(cli, "two/run.json")) == scores(load("two/run.json"))
    stored = read_run("two/run.json").archive.comparison.alignment.table()
    written = pd.read_csv("two/alignment.tsv", sep="\t")
    assert (stored["confidence"], stored["matched_edges"]) == (
        written.confidence.tolist(),
        written.conserved_interactions.tolist(),
    )
    for path in Path().glob("*.tsv"):
        path.unlink()
    shown = cli("show", "two/run.json", "ftsZ", "sulA").stdout
    assert "Its best hit, Q9 (90 bits), is not in the network of second" in shown
    assert "P1: 146 bits, reciprocal best hit, 2 conserved interactions, in the alignment" in shown
    assert look_up(load("two/run.json"), "ftsZ")[0].counterparts[0].protein.id == "P1"


def test_a_released_summary_of_groups_opens(cli, project):
    assert evaluate(cli, "two/many.json")["groups"] == load("two/many.json")["groups"]
    assert evaluate(cli, "two/many.json")["protein_coverage"] == read_run("two/many.json").summary["protein_coverage"]
    assert "X1" in cli("show", "two/many.json", "ftsZ").stdout
    Path("two/groups.tsv").write_text("".join(Path("two/groups.tsv").read_text().splitlines(True)[:-1]))
    assert "groups.tsv has changed" in refusal(cli("show", "two/many.json", "ftsZ", "-q"))


@pytest.mark.parametrize("command", [("align", *INPUTS), ("align-many", *MANY)])
def test_the_summary_holds_no_network_and_the_inputs_stand_in_for_its_archive(cli, project, command):
    cli(*command, "--json", "new.json")
    assert not any(name in Path("new.json").read_text() for name in ("ftsZ", "P1"))
    assert max(map(len, Path("new.json").read_text().splitlines())) < 200
    from_archive = cli("show", "new.json", "ftsZ", "P4").stdout
    assert "P1: 146 bits" in from_archive
    assert from_archive.startswith(str(look_up(load("new.json"), "ftsZ")[0]).partition("\n\n")[0])
    Path("new.json.ppialign").write_bytes(b"of another run")
    again = cli("show", "new.json", "ftsZ", "P4")
    assert (again.stdout, "reading the run's inputs again" in again.stderr) == (from_archive, True)


def test_a_run_of_groups_serves_every_command(cli, project):
    cli("align-many", *MANY, "-o", "groups.tsv", "--json", "new.json")
    again, run = evaluate(cli, "new.json"), load("new.json")
    assert (again.pop("alignment"), again.items() <= run.items()) == ("groups.tsv", True)
    assert cli("predict", "--from", "new.json", "--modules", "modules.tsv").exit_code == 0
    assert "in its group" in cli("show", "new.json", "X1").stdout


@pytest.mark.parametrize("name", ["truth.tsv", "first.tsv", "a.tsv", "new.json.ppialign", "report.graphml"])
def test_no_output_replaces_a_file_that_the_run_names(cli, project, name):
    Path("truth.tsv").write_text("ftsZ P1\nftsA P3\n")
    cli("align", *INPUTS, "--truth", "truth.tsv", "-o", "a.tsv", "--json", "new.json", "--graphml", "report.graphml")
    before = Path(name).read_bytes()
    for words in ("predict", "--from", "new.json", "-o"), ("show", "new.json", "ftsZ", "--json"):
        assert "a file of the run" in refusal(cli(*words, name))
    assert Path(name).read_bytes() == before
    assert cli("evaluate", "--from", "new.json", "--graphml", "report.graphml").exit_code == 0


def test_a_damaged_archive_in_a_summary_gets_one_line(cli, project):
    summary = load("two/run.json")
    Path("two/run.json").write_text(json.dumps(summary | {"archive": [summary["archive"][0][:400]]}))
    assert "is damaged" in refusal(cli("show", "two/run.json", "ftsZ"))
