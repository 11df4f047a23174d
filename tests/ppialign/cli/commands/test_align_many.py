import json
from pathlib import Path

import numpy as np
import pytest

from ppialign.simulation import simulate_many

NETWORKS = ["species1.tsv", "species2.tsv", "species3.tsv"]
HITS = [f"species{a}-species{b}.hits.tsv" for a, b in ("12", "13", "23")]
GIVEN = [f"--similarity={path}" for path in HITS]


@pytest.fixture
def clade(tmp_path):
    (found := simulate_many(4, 80)).write(tmp_path)
    return found


def test_arguments_pairs_and_the_table_give_the_same(cli, clade):
    plain = cli("align-many", *NETWORKS, *GIVEN)
    assert plain.stdout.startswith("group\tnetwork\tprotein\tconfidence")
    named = ["--pair", "1", "2", HITS[0], "--pair", "species1", "species3.tsv", HITS[1], GIVEN[2]]
    assert cli("align-many", *NETWORKS, *named).stdout == plain.stdout
    assert cli("align-many", "--species", "species.tsv", "--leave-out", "species4").stdout == plain.stdout


def test_evaluate_agrees_with_the_run(cli, clade):
    inputs = "--species", "species.tsv", "--truth", "truth.tsv"
    cli("align-many", *inputs, "-o", "groups.tsv", "--json", "run.json")
    own, true = json.loads(cli("evaluate", *inputs, "--groups=groups.tsv", "--groups=./truth.tsv", "--json=-").stdout)[
        "alignments"
    ]
    assert own.pop("alignment") == "groups.tsv"
    assert own.items() <= json.loads(Path("run.json").read_text()).items()
    assert (true["f1"], true["spe"], true["mne"]) == (1, 1, 0)
    itself = cli("evaluate", "--species=species.tsv", "--groups=groups.tsv", "--truth=groups.tsv", "--json=-")
    assert json.loads(itself.stdout)["f1"] == 1


def test_sequences_fill_the_pairs_without_a_table(cli, clade):
    rng = np.random.default_rng(0)
    genes = ["".join(rng.choice(list("ACDEFGHIKLMNPQRSTVWY"), 100)) for _ in clade.truth]
    for letter in "abc":
        records = (f">{name}\n{gene}\n" for gene, group in zip(genes, clade.truth, strict=True) for name in group)
        Path(f"{letter}.fa").write_text("".join(record for record in records if record[1] == letter))
    result = cli(
        "align-many", *NETWORKS, "--sequences", "a.fa", "b.fa", "c.fa", GIVEN[0], "--truth=truth.tsv", "--json=-"
    )
    assert result.stderr.count("Search (builtin)") == 2
    assert json.loads(result.stdout)["f1"] > 0.95


def test_species_by_name(cli, filled_cache):
    result = cli("align-many", "string:yeast", "string:fly", "string:human")
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    (group,) = (row[0] for row in rows if row[4] == "ACT1")
    assert "ACTB" in [row[4] for row in rows if row[0] == group]


def test_a_missing_table_is_reported_even_when_quiet(cli, clade):
    result = cli("align-many", *NETWORKS, *GIVEN[:2], "--quiet")
    assert result.exit_code == 0
    assert "no hits between species2 and species3" in result.stderr


def test_options_of_the_table_reach_a_twelfth_network(cli, tmp_path):
    simulate_many(12, 50).write(tmp_path)
    rows = "".join(f"s{k},species{k}.tsv,*.hits.tsv,{'string' if k == 12 else ''}\n" for k in range(1, 13))
    Path("twelve.csv").write_text(f"species,network,hits,format\n{rows}")
    assert "Error: " + str(tmp_path / "species12.tsv") in cli("align-many", "--species", "twelve.csv", "-q").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*NETWORKS, NETWORKS[0], *GIVEN], "are the same network"),
        ([*NETWORKS, *GIVEN, "--similarity=species1-species4.hits.tsv"], "joins no pair"),
        ([*NETWORKS, GIVEN[0]], "no hits for species3"),
        (NETWORKS, "topology alone"),
        ([NETWORKS[0], GIVEN[0]], "add another species"),
        ([*NETWORKS, "--species=species.tsv"], "either the networks"),
        ([*NETWORKS, "--sequences", *HITS[:2]], "a file for each of the 3"),
        ([*NETWORKS, *GIVEN, "--evalue=1"], "needs --sequences"),
        (["--species=species.tsv", "-o", HITS[0]], "is also an input"),
    ],
)
def test_one_line_names_the_cause(cli, clade, arguments, message):
    result = cli("align-many", *arguments, "--quiet")
    assert result.exit_code and message in result.stderr and result.stderr.count("\n") == 1


def test_demo(cli):
    assert "F1 0.9" in " ".join(cli("demo", "--species", "4", "--proteins", "200").stdout.split())
    assert {"groups.tsv", "report.html", "missing.tsv"} <= {path.name for path in Path("ppialign-demo").iterdir()}


def test_an_option_with_an_equals_sign_takes_the_files_that_follow(cli, clade):
    result = cli(
        "align-many", *NETWORKS, *GIVEN, "--annotations=species1.annos", "species2.annos", "species3.annos", "--json=-"
    )
    summary = json.loads(result.stdout)
    assert (len(summary["networks"]), len(summary["options"]["annotations"])) == (3, 3)
