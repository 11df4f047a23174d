import csv
import json
from pathlib import Path

import pytest

from ppialign.simulation import simulate


@pytest.fixture
def files(write):
    """Two networks and their alignment, which conserves ab, bc and cd."""
    tables = {"one.tsv": "ab bc ca cd", "two.tsv": "wx xy yz wz xz zv", "pairs.tsv": "aw bx cy dz"}
    return [write("".join(f"{a}\t{b}\n" for a, b in rows.split()), name).name for name, rows in tables.items()]


def table(text):
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def test_json_has_the_scores_at_the_top_level(cli, files, write):
    write("protein1\tprotein2\na\tw\nb\ty\nq\tv\n", "truth.tsv")
    run = cli("evaluate", *files, "--truth", "truth.tsv", "--json", "-")
    scores = json.loads(run.stdout)
    assert [scores[key] for key in ("ec", "ics", "s3", "nc")] == [0.75, 0.6, 0.5, 0.5]
    assert "using 2 pairs or groups; left out 1" in run.stderr


def test_several_alignments_get_a_row_each(cli, files, write):
    write("w a\nx b\nq c\n", "=other.tsv")
    write("a w 100\nb x 50\n", "hits.tsv")
    run = cli("evaluate", *files, "=other.tsv", "--similarity", "hits.tsv", "--null", 2, "--json", "all.json", "-q")
    rows = table(run.stdout)
    assert [(row["alignment"], row["ec"], row["coverage"]) for row in rows] == [
        ("pairs.tsv", "0.75", "1"),
        ("'=other.tsv", "0.25", "0.5"),
    ]
    assert all(row["sequence_rbh_agreement"] == "1" and row["random_s3"] and row["null_ec_mean"] for row in rows)
    assert [own["ec"] for own in json.loads(Path("all.json").read_text())["alignments"]] == [0.75, 0.25]
    assert run.stderr.startswith("Warning: =other.tsv: left out 1 ") and run.stderr.count("\n") == 1


@pytest.mark.parametrize("text", ["a w\na x\nc z\n", "a w x\nc z\n", "Orthogroup\tA\tB\nOG0\ta\tw, x\nOG1\tc\tz\n"])
def test_many_to_many_tables_stand_beside_alignments(cli, files, write, text):
    write(text, "many.tsv")
    write("a w\na x\nb y\nd v\n", "truth.tsv")
    rows = table(cli("evaluate", *files[:2], "many.tsv", files[2], "--truth", "truth.tsv").stdout)
    assert [(row["precision"], row["recall"], row["ec"]) for row in rows] == [
        ("0.666667", "0.5", ""),
        ("0.25", "0.25", "0.75"),
    ]


def test_what_needs_one_to_one_pairs_says_so(cli, files, write):
    run = cli("evaluate", *files[:2], write("a w\na x\n", "many.tsv"), "--null", "1")
    assert run.exit_code == 1 and "many-to-many" in run.stderr.splitlines()[-1]


def test_distances_are_hits_too(cli, files, write):
    write("a w 1\na x 9\nb x 2\nb w 8\n", "hits.tsv")
    run = cli("evaluate", *files, "--similarity", "hits.tsv", "--score-type", "distance", "--json", "-")
    assert json.loads(run.stdout)["rbh_pairs"] == 2


def test_the_pairs_on_which_two_alignments_differ(cli, files, write):
    write("a w\nb y\nd z\n", "other.tsv")
    cli("evaluate", *files, "other.tsv", "--truth", "other.tsv", "--differences", "d.tsv")
    columns = "protein1", "protein2", "only_in", "other_partner", "truth"
    assert [[row[name] for name in columns] for row in table(Path("d.tsv").read_text())] == [
        ["b", "x", "pairs.tsv", "y", "wrong"],
        ["b", "y", "other.tsv", "x", "right"],
        ["c", "y", "pairs.tsv", "", "wrong"],
    ]


@pytest.mark.parametrize("command", ["evaluate", "predict"])
def test_a_table_made_with_other_filters_gets_a_warning(cli, write, command):
    write("a b 0.9\nb c 0.9\nc d 0.9\na c 0.1\n", "one.tsv")
    write("w x 0.9\nx y 0.9\ny z 0.9\nw y 0.1\n", "two.tsv")
    write("a w\n", "anchors.tsv")
    cli("align", "one.tsv", "two.tsv", "--min-score", 0.5, "--anchors", "anchors.tsv", "-o", "all.tsv")
    write("".join(Path("all.tsv").read_text().splitlines(keepends=True)[:3]), "some.tsv")
    for name in "all.tsv", "some.tsv":
        assert not cli(command, "one.tsv", "two.tsv", name, "--min-score", 0.5, "-q").stderr
    warning = cli(command, "one.tsv", "two.tsv", "all.tsv", "-q").stderr
    assert "2 of its 4 pairs do not fit" in warning and "reader filters" in warning and "--from" in warning


def test_the_null_model_of_a_run_has_its_settings(cli):
    first, second, hits, *_ = simulate(150, seed=1).write("input")
    method = "--sequence-weight", 0.9, "--no-refine", "--seed", 3
    cli("align", first, second, "--similarity", hits, *method, "--null", 1, "-o", "a.tsv", "--json", "run.json")
    again = json.loads(cli("evaluate", "--from", "run.json", "--null", 1, "--json", "-").stdout)
    assert again["null"] == json.loads(Path("run.json").read_text())["null"]


def test_confidence_in_percent_makes_a_report(cli, files, write):
    write("protein1\tprotein2\tconfidence\na\tw\t99\nb\tx\t85\nc\ty\t40\nd\tz\t5\n", "pairs.tsv")
    assert cli("evaluate", *files, "--report", "r.html").exit_code == 0
    assert "1 of 4 pairs reach 0.9" in Path("r.html").read_text("utf-8")


def test_report_graphml_and_figures(cli, files, write):
    write(Path("one.tsv").read_text() + "a\ta\n", "one.tsv")
    run = cli("evaluate", *files, "-o", "s.tsv", "--report", "r.html", "--graphml", "g.graphml", "--figures", "a/b")
    assert (run.exit_code, run.stdout) == (0, "")
    for text in "<title>one and two", "self-interaction 1", "ppialign evaluate one.tsv two.tsv pairs.tsv -o s.tsv":
        assert text in Path("r.html").read_text("utf-8")
    assert Path("g.graphml").read_text().count(">conserved<") == 3
    assert {path.name for path in Path("a/b").iterdir()} == {"scores.pdf", "scores.svg", "module1.pdf", "module1.svg"}


def test_one_gene2go_file_serves_both_networks_even_from_a_pipe(cli, files):
    rows = "".join(
        f"1\t{gene}\tGO:000000{term}\t{code}\n"
        for gene, term, code in [("a", 1, "IDA"), ("w", 1, "IMP"), ("w", 2, "IEA")]
    )
    for options, coherence in ([], 1), (["--all-evidence"], 0.5):
        run = cli("evaluate", *files, "--annotations", "-", "-", "--json", "-", *options, input=rows)
        assert json.loads(run.stdout)["functional_coherence"] == coherence


@pytest.mark.parametrize(
    ("command", "options", "status", "message"),
    [
        ("evaluate", "--differences d.tsv", 2, "compares two alignments"),
        ("evaluate", "--score-type bits", 2, "needs --similarity"),
        ("predict", "--score-type bits", 2, "needs --similarity"),
        ("evaluate", "--annotations other.annos other.annos", 1, "found (P1)"),
        ("evaluate", "--ontology other.annos", 2, "--ontology needs --annotations"),
        ("evaluate", "--report pairs.tsv", 2, "also an input"),
        ("predict", "--terms terms.tsv", 2, "--terms needs --annotations"),
        ("predict", "--bench mouse", 1, "expected one, two or a number up to 2"),
        ("predict", "--min-confidence 0.5", 1, "no confidence column"),
    ],
)
def test_mistakes_get_one_line_and_no_output(cli, files, write, command, options, status, message):
    write("P1 5\n", "other.annos")
    run = cli(command, *files, *options.split(), "-o", "out.tsv")
    assert (run.exit_code, Path("out.tsv").exists()) == (status, False)
    assert message in run.stderr.splitlines()[-1]


def test_predict_writes_three_tables(cli, files, write):
    write("protein1\tprotein2\tconfidence\na\tw\t1\nb\tx\t0.9\nc\ty\t1\nd\tz\t0.2\n", "pairs.tsv")
    write("a 5\n", "1.annos")
    write("z 6\n", "2.annos")
    more = "--annotations", "1.annos", "2.annos", "--terms", "t.tsv", "--modules", "m.tsv", "--min-confidence", 0.9
    run = cli("predict", *files, *more)
    lent = [row for row in table(run.stdout) if row["source_a"]]
    assert [(row["network"], row["protein_a"], row["protein_b"]) for row in lent] == [("2", "w", "y")]
    terms = [row for row in table(Path("t.tsv").read_text()) if "counterpart" in row["evidence"].split(",")]
    assert [(row["protein"], row["term"]) for row in terms] == [("w", "GO:0000005")]
    assert [row["paired2"] for row in table(Path("m.tsv").read_text())] == ["w,x,y"]


def test_predictions_that_the_input_holds_below_the_cut_off_are_marked(cli, files, write):
    write("a b 0.9\nb c 0.9\nc a 0.9\nc d 0.9\na d 0.1\n", "one.tsv")
    rows = table(cli("predict", *files, "--min-score1", 0.5).stdout)
    marks = {row["protein_a"] + row["protein_b"]: row["in_input"] for row in rows if row["source_a"]}
    assert marks == {"ad": "True", "bd": "False", "wy": "False"}
    for species in "one", 1:
        bench = table(cli("predict", *files, "--min-score1", 0.5, "--bench", species).stdout)
        assert [row["protein_a"] + row["protein_b"] for row in bench] == ["bd"]


def test_many_to_many_pairs_make_predictions_and_a_report(cli, files, write):
    write("a w\na v\nb x\nc y\n", "many.tsv")
    run = cli("predict", *files[:2], "many.tsv", "--modules", "m.tsv")
    assert ("w", "y") in [(row["protein_a"], row["protein_b"]) for row in table(run.stdout)]
    write("a w 100\n", "hits.tsv")
    cli(
        "evaluate",
        *files[:2],
        "many.tsv",
        "--similarity",
        "hits.tsv",
        "--truth",
        files[2],
        "--report",
        "r.html",
        "--figures",
        "f",
    )
    assert "this table has 1 of them" in Path("r.html").read_text("utf-8")


def test_a_formula_stays_text_in_predictions(cli, files, write):
    for name in files:
        write(Path(name).read_text().replace("w", "=A1"), name)
    run = cli("predict", *files, "--top", 1, "--modules", "m.tsv")
    assert [row["protein_a"] for row in table(run.stdout)] == ["'=A1"]
    assert table(Path("m.tsv").read_text())[0]["proteins2"].startswith("'=A1,x,y,z")
