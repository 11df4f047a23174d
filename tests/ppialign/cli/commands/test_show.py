import json
from pathlib import Path

import pytest

FILES = {
    "1.protein.links.full.v12.0.txt": "protein1 protein2 experiments experiments_transferred combined_score;"
    "1.a 1.b 900 0 900;1.a 1.c 0 900 900;1.a 1.d 900 0 900;1.a 1.e 900 0 900;1.a 1.f 200 0 200",
    "1.protein.info.v12.0.txt": "#string_protein_id\tpreferred_name\tprotein_size\tannotation;"
    "1.a\tftsZ\t9\tDivision protein. It forms a ring;1.b\tftsA\t9\t;"
    "1.c\tminC\t9\t;1.d\tsepF\t9\t;1.e\tnoc\t9\t;1.f\tyaaA\t9\t",
    "aliases.tsv": "1.a P17865 AC;1.b twin ID;1.c twin ID;1.d Q1 AC;1.e Q2 AC;1.f Q3 AC;1.a 2VAM PDB",
    "other.tsv": "FtsZ FtsA;FtsZ MinC;FtsZ =ZipA;SepF =ZipA;MinC Rest",
    "hits.tsv": "a b bitscore;1.a FtsZ 300;1.b FtsA 250;1.c MinC 200;1.d SepF 200;1.e ParB 150",
}


@pytest.fixture
def show(cli):
    """Ask a run that wrote its table to standard output, and whose inputs are gone."""
    for name, text in FILES.items():
        Path(name).write_text(text.replace(";", "\n") + "\n")
    options = "--similarity", "hits.tsv", "--id-map1", "aliases.tsv", "--json", "run.json"
    assert cli("align", next(iter(FILES)), "other.tsv", *options).exit_code == 0
    for name in FILES:
        Path(name).unlink()
    return lambda *arguments: cli("show", "run.json", *arguments)


def test_a_protein_gets_its_counterpart_its_reasons_and_its_interactions_once(show):
    lines = [line.strip() for line in show("ftsz").stdout.splitlines()]
    assert lines[:3] == [
        "ftsZ (1.a) in taxon 1, with 4 interactions",
        "Division protein",
        "Counterparts in other, by confidence:",
    ]
    assert lines[3].endswith("FtsZ: 300 bits, reciprocal best hit, 2 conserved interactions, in the alignment")
    assert lines[4:9] == [
        "Interactions of ftsZ and FtsZ:",
        "Conserved (2): ftsA=FtsA, minC=MinC*",
        "Only in taxon 1, though the partner has a counterpart (2): noc=ParB, sepF=SepF",
        "Only in other, and the partner has no likely counterpart (1): =ZipA",
        "",
    ]
    assert len(lines) == 11


@pytest.mark.parametrize(
    ("name", "code", "status", "text"),
    [
        ("1.a", 0, "found", "ftsZ (1.a)"),
        ("uniprotkb:p17865", 0, "found", "is ftsZ (1.a)"),
        ("Rest", 0, "no counterpart", "No counterpart was found in taxon 1"),
        ("yaaA", 0, "not in the network", "not in the network of taxon 1"),
        ("1.f", 0, "not in the network", "not in the network of taxon 1"),
        ("ParB", 0, "found", "ParB in other, with no interaction data"),
        ("Q3", 0, "not in the network", "not in the network of taxon 1"),
        ("2VAM", 1, "unknown", "no such id or name"),
        ("twin", 1, "ambiguous", "names several proteins"),
        ("mniC", 1, "unknown", "Did you mean MinC"),
    ],
)
def test_each_kind_of_absence_is_told_apart(show, name, code, status, text):
    result = show(name, "--json", "answers.json")
    assert (result.exit_code, json.loads(Path("answers.json").read_text())[0]["status"]) == (code, status)
    assert text in result.stdout


@pytest.mark.parametrize(
    "text", ["ftsA\nnoc\n", "\ufeffgene,fold\r\nftsA,2\r\nnoc,3\r\n", "ftsA, noc", "# mine\nftsA\n\nnoc"]
)
def test_names_come_from_a_file(show, text):
    Path("genes.txt").write_text(text)
    assert show("--genes", "genes.txt").stdout == show("ftsA", "noc").stdout
    assert "--genes" in show("genes.txt").stderr


def test_the_figure_names_both_species_proteins(show):
    assert show("ftsZ", "noc", "--figure", "f.svg").exit_code == 0
    assert all(f">{text}<" in Path("f.svg").read_text() for text in ("ftsZ", "FtsZ", "=ZipA", "Only in other"))
    assert show("ftsZ", "--figure", "f.txt").exit_code == 2
    assert (show("yaaA", "--figure", "g.pdf").exit_code, Path("g.pdf").exists()) == (1, False)


def test_a_protein_without_interactions_has_its_counterpart(show):
    assert "ParB: 150 bits, reciprocal best hit, no interaction data" in show("noc").stdout
    assert "Partners of noc (1): ftsZ" in show("ParB").stdout


@pytest.mark.parametrize("typed", [("ARG5,6",), ("ftsA,ARG5,6",), ("--genes", "one.txt"), ("--genes", "table.csv")])
def test_a_name_with_a_comma_stays_whole(cli, typed):
    Path("a.tsv").write_text("ARG5,6\tftsA\nARG5\tftsA\n")
    Path("b.tsv").write_text("x\ty\ny\tz\n")
    Path("one.txt").write_text("ftsA\nARG5,6\n")
    Path("table.csv").write_text('gene,fold\nftsA,2\n"ARG5,6",3\n')
    cli("align", "a.tsv", "b.tsv", "--json", "run.json")
    assert json.loads(cli("show", "run.json", *typed, "--json", "-").stdout)[-1]["protein"]["id"] == "ARG5,6"


def test_a_small_run_is_shown_under_a_tight_limit_of_memory(show, shell):
    assert "Counterparts in other" in shell("ulimit -v 1400000; $P show run.json ftsZ").stdout


def test_no_line_passes_the_width(cli):
    first, second = "a" * 60, "b" * 60
    Path("one.tsv").write_text(f"{first}\tc\n")
    Path("two.tsv").write_text(f"{second}\td\n")
    Path("hits.tsv").write_text(f"a\tb\tbitscore\n{first}\t{second}\t300\nc\td\t200\n")
    cli("align", "one.tsv", "two.tsv", "--similarity", "hits.tsv", "--json", "run.json")
    shown = cli("show", "run.json", first).stdout
    assert "in the alignment" in " ".join(shown.split()) and max(map(len, shown.splitlines())) <= 110
