import csv
import hashlib
import io
import json
from pathlib import Path

import pytest

import ppialign
from data_loaders import read_network, read_similarity
from data_loaders.fetch.transfer import DownloadError

COLUMNS = "protein1 protein2 confidence evidence bit_score conserved_interactions runner_up name1 name2"
COLUMNS += " runner_up_name runner_up_confidence matched_edges"


def table(text):
    return list(csv.DictReader(io.StringIO(text), dialect="excel-tab"))


def test_the_table_is_the_one_that_python_writes(cli, species):
    result = cli("align", *species, "--quiet", "--seed", 3)
    networks = map(read_network, species[:2])
    ppialign.write_alignment(ppialign.align(*networks, read_similarity("similarity.tsv"), seed=3), "python.tsv")
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout == Path("python.tsv").read_text()
    assert list(table(result.stdout)[0]) == COLUMNS.split()
    assert len(table(result.stdout)) == 60


@pytest.mark.parametrize("order", [1, -1])
def test_columns_keep_the_callers_order_and_ids(cli, order):
    Path("short").write_text("nan\t=A1\n=A1\t007\n")
    Path("long").write_text("v\tw\nw\tx\nx\ty\ny\tz\n")
    rows = table(cli("align", *["short", "long"][::order]).stdout)
    short, long = ["protein1", "protein2"][::order]
    assert {row[short] for row in rows} == {"nan", "'=A1", "007"}
    assert {row[long] for row in rows} < set("vwxyz")


def test_each_pair_has_its_evidence(cli):
    Path("a").write_text("a b\nb c\nc a\n")
    Path("x").write_text("x y\ny z\nz x\n")
    Path("anchors").write_text("c x\n")
    Path("hits").write_text("a z 181.5\n")
    rows = table(cli("align", "a", "x", "--anchors", "anchors", "--similarity", "hits").stdout)
    columns = "protein1", "protein2", "evidence", "bit_score", "conserved_interactions"
    assert sorted(" ".join(row[name] for name in columns) for row in rows) == [
        "a z sequence 181.5 2",
        "b y topology 0 2",
        "c x anchor 0 2",
    ]


def test_min_confidence_filters_the_table_alone(cli, species):
    everything = table(cli("align", *species).stdout)
    kept = table(cli("align", *species, "--min-confidence", 0.9, "--json", "run.json").stdout)
    summary = json.loads(Path("run.json").read_text())
    assert kept == [row for row in everything if float(row["confidence"]) >= 0.9]
    assert 0 < len(kept) == summary["written_pairs"] < summary["pairs"] == 60


def test_the_summary_is_enough_to_repeat_the_run(cli, species):
    cli(
        "align", *species, "--truth", "truth.tsv", "--seed", 2**70, "--effort", "low", "-o", "a.tsv", "--json", "a.json"
    )
    summary, first = json.loads(Path("a.json").read_text()), Path("a.tsv").read_bytes()
    assert (summary["format_version"], summary["seed"]) == (2, 2**70)
    assert summary["options"].items() >= {"effort": "low", "objective": "s3", "sequence_weight": 0.5}.items()
    assert {entry["path"]: entry["sha256"] for entry in summary["inputs"]} == {
        name: hashlib.sha256(Path(name).read_bytes()).hexdigest()
        for name in ("species1.tsv", "species2.tsv", "similarity.tsv", "truth.tsv")
    }
    assert summary["nc"] > 0.8
    assert summary["s3"] == summary["after_refinement"]["s3"]
    assert summary["versions"]["ppialign"] == ppialign.__version__
    assert any(stage["objective"] for stage in summary["stages"])
    assert summary["timings"]["total"] >= summary["timings"]["alignment"] > 0

    Path("a.tsv").unlink()
    cli(*summary["command"][1:])
    assert Path("a.tsv").read_bytes() == first


def test_json_takes_the_place_of_the_table_on_standard_output(cli, species):
    summary = json.loads(cli("align", *species, "--json", "-").stdout)
    assert (summary["pairs"], summary["nc"]) == (60, None)


def test_method_options_reach_the_aligner(cli, species, monkeypatch):
    calls, align = [], ppialign.align
    monkeypatch.setattr(ppialign, "align", lambda *a, **options: calls.append(options) or align(*a), raising=False)
    options = "--sequence-weight 0.2 --objective EC --effort high --no-refine --preset paper --edge-kernel linear"
    cli("align", *species, *options.split(), "--edge-attribute", "heat", "--threads", 1, "--null", 1)
    method = {"sequence_weight": 0.2, "objective": "ec", "effort": "high", "refine": False, "preset": "paper"}
    method |= {"edge_kernel": "linear", "edge_attribute": "heat", "threads": 1}
    assert [vars(call["settings"]).items() >= method.items() for call in calls] == [True, True]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("--sequences truth.tsv truth.tsv", 2, "not both"),
        ("--evalue 1e-9", 2, "--evalue controls the search"),
        ("--sequence-weight nan", 2, "not in the range"),
        ("--threads 0", 2, "--threads"),
        ("--effrot high", 2, "--effort"),
        ("--anchors absent", 2, "'absent' does not exist"),
        ("--json species1.tsv", 2, "species1.tsv is also an input"),
        ("--report out.tsv", 2, "two outputs"),
        ("--graphml absent/a.graphml", 2, "there is no folder"),
        ("--json figs/scores.pdf --figures figs", 2, "a figure in that folder may replace it"),
        ("--anchors species1.annos", 1, "species1.annos"),
    ],
)
def test_a_mistake_gets_one_line_and_costs_no_file(cli, species, arguments, code, message):
    Path("out.tsv").write_text("earlier")
    result = cli("align", *species, "-o", "out.tsv", "--quiet", *arguments.split())
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (code, "", 1)
    assert message in result.stderr
    assert Path("out.tsv").read_text() == "earlier"


@pytest.mark.parametrize(
    ("failure", "code", "message"),
    [(MemoryError(), 1, "out of memory"), (OSError(5, "I/O error", "a\nb"), 1, r"a\nb: I/O error")],
)
def test_a_failure_of_the_system_gets_one_line(cli, species, monkeypatch, failure, code, message):
    def fail(*arguments, **options):
        raise failure

    monkeypatch.setattr(ppialign, "align", fail, raising=False)
    result = cli("align", *species, "--quiet")
    assert (result.exit_code, result.stderr.count("\n")) == (code, 1)
    assert message in result.stderr


def test_the_log_is_plain_lines_and_gives_the_share_with_a_hit(cli, species):
    log = cli("align", *species).stderr
    assert "of network 2 have a hit" in log
    assert "\r" not in log


def test_the_log_says_when_hits_are_read_as_evalues(cli, species):
    Path("hits").write_text("a00 b00 1e-50\na01 b01 2e-30\n")
    assert "read as e-values" in cli("align", *species[:2], "--similarity", "hits").stderr


def test_the_log_gives_the_mode_and_counts_the_fillers(cli, species):
    result = cli("align", *species, "--sequence-weight", 1)
    rows = [row for row in table(result.stdout) if row["evidence"] != "none"]
    assert f"{60 - len(rows)} only fill a place" in result.stderr
    assert "Mode sequence: " in result.stderr


def test_anchors_with_a_header_alone_are_refused(cli, species):
    Path("anchors").write_text("protein1\tprotein2\n")
    result = cli("align", *species, "--anchors", "anchors")
    assert (result.exit_code, "anchors: no pairs" in result.stderr) == (1, True)


def test_demo(cli):
    result = cli("demo", "--proteins", 200)
    summary = json.loads(Path("ppialign-demo/summary.json").read_text())
    assert f"{summary['nc']:.3f}" in result.stdout
    assert summary["nc"] > max(0.9, summary["baselines"]["sequence"]["nc"])
    assert "--similarity ppialign-demo/similarity.tsv" in Path("ppialign-demo/report.html").read_text()


def test_the_demo_replaces_no_file_of_the_user(cli):
    Path("alignment.tsv").write_text("mine")
    result = cli("demo", "-o", ".")
    assert (result.exit_code, Path("alignment.tsv").read_text()) == (2, "mine")
    assert "would replace alignment.tsv" in result.stderr


def test_every_table_of_hits_counts(cli, species):
    header, *rows = Path("similarity.tsv").read_text().splitlines(True)
    Path("one.tsv").write_text("".join([header, *rows[::2]]))
    Path("two.tsv").write_text("".join([header, *rows[1::2]]))
    both = cli("align", *species[:2], "--similarity", "one.tsv", "--similarity", "two.tsv")
    assert both.stdout == cli("align", *species).stdout


def test_shared_ids_are_asked_about_unless_a_truth_tests_the_aligner(cli):
    Path("before.tsv").write_text("ACT1 COF1\nACT1 SAC6\nCOF1 AIP1\nSAC6 MYO2\n")
    Path("after.tsv").write_text("ACT1 COF1\nCOF1 SAC6\nCOF1 AIP1\nSAC6 MYO2\n")
    Path("truth.tsv").write_text("ACT1 ACT1\nCOF1 COF1\n")
    assert "--shared-ids" in cli("align", "before.tsv", "after.tsv").stderr
    assert cli("align", "before.tsv", "after.tsv", "--truth", "truth.tsv").exit_code == 0
    same = cli("align", "before.tsv", "after.tsv", "--shared-ids", "same", "--interactions", "edges.tsv")
    assert all(row["protein1"] == row["protein2"] for row in table(same.stdout))
    edges = [(row["in_before"], row["in_after"]) for row in table(Path("edges.tsv").read_text())]
    assert sorted(edges) == [("no", "yes"), ("yes", "no"), *[("yes", "yes")] * 3]


def test_the_log_counts_conserved_interactions_without_fillers_on_both_sides(cli, species):
    log = cli("align", *species, "--json", "run.json").stderr
    run = json.loads(Path("run.json").read_text())
    own, alone = run["conserved_interactions"], run["baselines"]["sequence"]["conserved_interactions"]
    assert f"{own} conserved interactions between plausible pairs, where sequence alone has {alone}" in log


@pytest.mark.parametrize("words", [("--annotations={}", "{}"), ("--annotations", "{}", "{}")])
def test_the_networks_may_follow_a_list_of_files(cli, species, words):
    files = iter(["species1.annos", "species2.annos"])
    listed = [word.format(next(files)) if "{}" in word else word for word in words]
    assert json.loads(cli("align", *listed, *species, "--json", "-").stdout)["annotated_pairs"] > 0


def test_modules_are_found_with_the_runs_seed(cli, species, monkeypatch):
    seeds = []
    monkeypatch.setattr("evaluation.modules.find_modules", lambda found, seed, functions: seeds.append(seed) or [])
    cli("align", *species, "--seed", 7, "--modules", "modules.tsv", "--json", "run.json")
    cli("predict", "--from", "run.json", "--modules", "modules.tsv")
    assert seeds == [7, 7]


def test_the_log_of_a_plain_run_costs_no_evaluation(cli, species, monkeypatch):
    monkeypatch.setattr("evaluation.Scorer.evaluate", lambda *arguments: pytest.fail("evaluated"))
    assert "where sequence alone has" in cli("align", *species).stderr


def test_sequences_that_do_not_come_stop_the_run(cli, filled_cache, monkeypatch):
    def fail(*arguments, **options):
        raise DownloadError("the server is down")

    monkeypatch.setattr("data_loaders.search_species", fail)
    result = cli("align", "string:yeast", "string:human", "-q")
    assert (result.exit_code, result.stdout) == (1, "") and "--sequence-weight 0" in result.stderr
    assert cli("align", "string:yeast", "string:human", "--sequence-weight", 0).exit_code == 0
