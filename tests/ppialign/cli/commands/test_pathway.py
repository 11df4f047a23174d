import io
import json
from pathlib import Path

import pandas as pd
import pytest

from ppialign.simulation import simulate


@pytest.fixture
def genes(cli, species):
    """Six proteins of the first species of run.json."""
    cli("align", *species, "--annotations", "species1.annos", "species2.annos", "-o", "a.tsv", "--json", "run.json")
    return list(simulate(60).network1.names[:6])


def table_of(result):
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout), sep="\t")


def test_one_set(cli, genes):
    Path("preys.csv").write_text("prey,note\n" + "".join(f"{gene},=1+1\n" for gene in [*genes, "typo"]))
    files = "-o", "m.tsv", "--interactions", "i.tsv", "--suggested", "s.tsv", "--json", "p.json", "--figure", "p.svg"
    result = cli("pathway", "run.json", "--genes", "preys.csv", *files)
    assert result.exit_code == 0
    assert "Unknown, as no file of this run has the name (1): typo" in result.stdout
    assert "In species2: " in result.stdout
    members = pd.read_csv("m.tsv", sep="\t")
    assert members["query"].tolist() == [*genes, "typo"]
    assert set(members["note"]) == {"'=1+1"}
    assert Path("i.tsv").read_text().startswith("protein_a\tprotein_b")
    assert Path("s.tsv").read_text().startswith("protein\tname")
    assert 0 < json.loads(Path("p.json").read_text())["tests"][0]["p_value"] <= 1
    assert f">{genes[0]}<" in Path("p.svg").read_text()


def test_a_table_on_standard_output_stands_alone(cli, genes):
    result = cli("pathway", "run.json", *genes, "typo", "-o", "-")
    assert len(table_of(result)) == 7
    assert "typo" in result.stderr


def test_many_sets(cli, genes):
    Path("sets.gmt").write_text("\t".join(["six", "na", *genes]) + f"\none\tna\t{genes[0]}\n")
    table = table_of(cli("pathway", "run.json", "--sets", "sets.gmt"))
    assert list(table)[:4] == ["set", "species", "p_value", "q_value"]
    assert table["verdict"][1] == "too small to test"
    terms = table_of(cli("pathway", "run.json", "--go-terms"))
    assert terms["set"].str.startswith("GO:").all()
    assert set(terms["species"]) == {"species2"}
    Path("species1.tsv").unlink()
    assert set(table_of(cli("pathway", "run.json", "--annotations", "species2.annos"))["species"]) == {"species1"}
    assert "only rank them" in cli("pathway", "run.json", "--run-modules", "-q").stderr


def test_a_run_without_terms_or_archive(cli, species):
    cli("align", *species, "-o", "a.tsv", "--json", "run.json")
    assert "give them with --annotations" in cli("pathway", "run.json", "--go-terms").stderr
    before = cli("pathway", "run.json", "--run-modules").stdout
    Path("run.json.ppialign").unlink()
    assert cli("pathway", "run.json", "--run-modules").stdout == before != ""


def test_misuse_gets_one_line(cli, genes):
    for arguments, cause in [
        ([], "give one of these"),
        ([genes[0], "--run-modules"], "give one of these"),
        (["--run-modules", "--figure", "a.pdf"], "--figure needs one set"),
        ([genes[0], "--grid"], "--grid needs --figure"),
        ([genes[0], "--figure", "a.gif"], "must end in"),
        ([genes[0], "-o", "a.tsv"], "a file of the run"),
        ([genes[0], "--species", "mouse"], "expected species1, species2"),
        (["typo"], "no protein of this run"),
    ]:
        result = cli("pathway", "run.json", *arguments)
        assert result.exit_code in (1, 2)
        assert cause in result.stderr
        assert result.stderr.count("\n") == 1
