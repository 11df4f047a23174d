import io
import json
import random
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

from data_loaders import read_network

IDS = "mine.ids", "species2.tsv", "--similarity", "similarity.tsv"


@pytest.fixture
def target(simulated, tmp_path):
    """The first simulated species as a list of ids and as a proteome, beside the files of both."""
    species, sequences = simulated
    species.write(tmp_path)
    names = species.network1.names
    (tmp_path / "mine.ids").write_text("\n".join(names))
    for name, own in ("mine", names), ("other", species.network2.names):
        (tmp_path / f"{name}.fa").write_text("".join(f">{protein}\n{sequences[protein]}\n" for protein in own))
    return species.network1


def frame(text):
    return pd.read_csv(io.StringIO(text), sep="\t")


def test_the_table_recovers_the_targets_network_and_reads_back_as_one(cli, target):
    result = cli("transfer", *IDS, "-o", "predicted.tsv", "--modules", "complexes.tsv")
    table = frame(Path("predicted.tsv").read_text())
    best = table.head(20)
    assert sum(b in target.neighbours(a) for a, b in zip(best.protein_a, best.protein_b, strict=True)) >= 12
    assert "top 100" in result.stderr
    assert list(frame(Path("complexes.tsv").read_text()).columns[:2]) == ["module", "protein"]
    network = read_network("predicted.tsv")
    assert (network.n_edges, network.edge_attributes["weight"].max()) == (len(table), table.probability.max())
    assert nx.from_pandas_edgelist(table, "protein_a", "protein_b", "probability").number_of_edges() == len(table)


def test_sequences_go_to_the_species_that_have_none(cli, target):
    result = cli("transfer", "mine.fa", "species2.tsv", "--sequences", "other.fa")
    assert len(frame(result.stdout)) > 50
    assert result.stdout == cli("transfer", "mine.ids", "species2.tsv", "--sequences", "mine.fa", "other.fa").stdout


def test_a_proteome_without_hits_gets_one_line_and_no_prediction(cli, target):
    rng = random.Random(0)
    lines = Path("mine.fa").read_text().splitlines()
    Path("mine.fa").write_text("\n".join(x if x[0] == ">" else "".join(rng.sample(x, len(x))) for x in lines))
    result = cli("transfer", "mine.fa", "species2.tsv", "--sequences", "other.fa", "-q")
    assert (result.exit_code, result.stderr.count("\n")) == (0, 1)
    assert not (frame(result.stdout).probability >= 0.5).any()


def test_show_gives_one_proteins_predictions_with_or_without_the_archive(cli, target):
    first = frame(cli("transfer", *IDS, "--json", "run.json", "-o", "-").stdout).iloc[0]
    shown = cli("show", "run.json", first.protein_a).stdout
    assert f"{first.probability:.2f}  {first.protein_b}: {first.source_a} with {first.source_b} in species2" in shown
    answer = json.loads(cli("show", "run.json", first.protein_a, "--json", "-").stdout)[0]
    assert answer["predicted"]["interactions"][0]["protein_b"] == first.protein_b
    assert json.loads(cli("evaluate", "--from", "run.json", "--truth", "truth.tsv", "--json=-").stdout)["recall"] > 0.8
    Path("run.json.ppialign").unlink()
    assert cli("show", "run.json", first.protein_a).stdout == shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mine.ids"], "1 to 19 sources"),
        (IDS[:2], "needs hits"),
        ([*IDS, "--terms", "terms.tsv"], "terms need --annotations"),
        ([*IDS, "--unannotated"], "--unannotated is about terms"),
        ([*IDS, "--experimental-only", "--all-evidence"], "contradicts"),
        ([*IDS, "-o", "mine.ids"], "is also an input"),
        (["mine.ids", "species2.tsv", "other.ids", *IDS[2:]], "nothing joins mine with other"),
    ],
)
def test_one_line_names_the_cause(cli, target, arguments, message):
    Path("other.ids").write_text("x1\nx2\nx3\n")
    result = cli("transfer", *arguments, "-q")
    assert result.exit_code and message in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize("rows", ["", "query\tsubject\tbitscore\n", "stranger\t{source}\t200\n"])
def test_a_table_without_a_hit_of_the_target_gets_one_line_and_no_prediction(cli, target, simulated, rows):
    Path("none.tsv").write_text(rows.format(source=simulated[0].network2.names[0]))
    result = cli("transfer", *IDS[:3], "none.tsv", "--json", "run.json", "-q")
    assert (result.exit_code, result.stderr.count("\n"), len(frame(result.stdout))) == (0, 1, 0)
    assert "No interaction of mine is likely" in result.stderr and "none.tsv: no hit" in result.stderr
    assert "mine has no hit in any other species" in cli("show", "run.json", target.names[0]).stdout
    assert cli("align", "species1.tsv", *IDS[1:3], "none.tsv").exit_code == 1


def test_a_source_without_hits_costs_only_its_own_predictions(cli, target):
    Path("third.tsv").write_text("x1\tx2\nx2\tx3\n")
    Path("none.tsv").touch()
    result = cli("transfer", *IDS[:2], "third.tsv", *IDS[2:], "--similarity", "none.tsv", "-q")
    assert result.stderr.startswith("Warning: none.tsv: no hits")
    assert result.stdout == cli("transfer", *IDS).stdout


def test_a_target_in_the_place_of_a_source_is_pointed_out(cli, target):
    assert "name the target first" in cli("transfer", "species2.tsv", "mine.ids", *IDS[2:], "-q").stderr


def test_predict_keeps_to_the_target_of_a_transfer(cli, target):
    transferred = frame(cli("transfer", *IDS, "--json", "run.json").stdout)
    predicted = frame(cli("predict", "--from", "run.json").stdout)
    assert sorted(predicted.probability) == sorted(transferred.probability)


def test_show_names_known_orthologs_and_gives_them_no_score(cli, target):
    cli("transfer", *IDS[:3], "truth.tsv", "--json", "run.json")
    protein, ortholog = Path("truth.tsv").read_text().splitlines()[-1].split()
    assert f"  {ortholog}: known ortholog\n" in cli("show", "run.json", protein).stdout


def test_convert_writes_a_target_without_edges_as_its_ids(cli, target):
    cli("transfer", *IDS, "--json", "run.json")
    cli("convert", "--from", "run.json", "-o", "plain")
    assert Path("plain/network1.tsv").read_text().split() == sorted(target.names)
