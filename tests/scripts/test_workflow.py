import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from ppialign import InputError

WORKFLOW = Path(__file__).parents[2] / "scripts" / "workflow"
NAMES = 'Baker\'s $yeast$ "v2"', "=fly; $(touch hacked)", "线虫 & `touch hacked`"
PROTEINS = 30


def write_species(folder):
    """Three descendants of one network. The last has no sequences, and every path holds its species' name."""
    rng = np.random.default_rng(0)
    residues = list("ACDEFGHIKLMNPQRSTVWY")
    proteins, edges = rng.choice(residues, (PROTEINS, 100)), rng.integers(PROTEINS, size=(150, 2))
    rows = ["species\tnetwork\tsequences\tmin_score"]
    for name, prefix in zip(NAMES, "abc", strict=True):
        kept = edges[rng.random(len(edges)) < 0.95]
        (folder / f"{name}.tsv").write_text("".join(f"{prefix}{i}\t{prefix}{j}\t0.9\n" for i, j in kept))
        mutants = np.where(rng.random(proteins.shape) < 0.1, rng.choice(residues, proteins.shape), proteins)
        (folder / f"{name}.faa").write_text("".join(f">{prefix}{n}\n{''.join(p)}\n" for n, p in enumerate(mutants)))
        rows.append(f"{name}\t{name}.tsv\t{f'{name}.faa' if prefix != 'c' else ''}\t0.5")
    (folder / "species.tsv").write_text("\n".join(rows), encoding="utf-8")
    (folder / "truth.tsv").write_text("".join(f"a{n}\tb{n}\tc{n}\n" for n in range(PROTEINS)))


def test_an_interrupted_run_resumes(tmp_path):
    pytest.importorskip("snakemake")
    write_species(tmp_path)
    # This aligner hangs on the first run, with its output half written.
    first_edges = "paste {network1} {network2} | awk 'NR == 1 {print $1, $3}' > {output}"
    hang = "if [ ! -e resumed ]; then echo half > {output}; touch hanging; sleep 60; fi"
    config = {"truth": "truth.tsv", "similarity_options": "--engine builtin", "align_options": "--effort low"}
    (tmp_path / "config.json").write_text(json.dumps(config | {"aligners": {"one-pair": f"{hang}; {first_edges}"}}))
    command = [sys.executable, "-m", "snakemake", "-s", WORKFLOW / "Snakefile", "-c2", "--configfile", "config.json"]
    options = {"cwd": tmp_path, "env": os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}}

    similarity = tmp_path / "results" / "baker_s_yeast_v2--fly_touch_hacked" / "similarity.tsv"
    # A test run in the background passes on that it ignores Ctrl-C.
    interruptible = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(
        [*command, "--prioritize", similarity.relative_to(tmp_path)], **interruptible, **options
    ) as run:
        while not ((tmp_path / "hanging").exists() and similarity.exists()):
            assert run.poll() is None
            time.sleep(0.05)
        os.killpg(run.pid, signal.SIGINT)  # as Ctrl-C does
    assert not (tmp_path / "results" / "summary.tsv").exists()

    finished = similarity.stat().st_mtime_ns
    (tmp_path / "resumed").touch()
    subprocess.run(command, check=True, **options)
    assert similarity.stat().st_mtime_ns == finished
    assert not (tmp_path / "hacked").exists()
    with (tmp_path / "results" / "summary.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert [(row["aligner"], int(row["pairs"])) for row in rows] == [("ppialign", PROTEINS), ("one-pair", 1)] * 3
    assert (rows[0]["species1"], rows[0]["species2"]) == (NAMES[0], f"'{NAMES[1]}")
    assert all(float(row["nc"]) > 0.9 for row in rows[::2])
    picture = ElementTree.parse(tmp_path / "results" / "summary.svg").getroot()
    assert {*NAMES, "S3", "one-pair"} <= set(picture.itertext())


def test_the_groups_are_those_of_the_command(tmp_path, cli):
    """One pair has a table of hits and two are searched. A fourth species has neither."""
    pytest.importorskip("snakemake")
    write_species(tmp_path)
    (tmp_path / "hits.tsv").write_text("".join(f"c{n}\tb{n}\t200\n" for n in range(PROTEINS)))
    (tmp_path / "d.tsv").write_text("d1\td2\n")
    rows = [f"{name}\t{name}.tsv\t{name}.faa\t{'hits.tsv' * (name == NAMES[1])}\n" for name in NAMES]
    (tmp_path / "species.tsv").write_text(f"species\tnetwork\tsequences\thits\n{''.join(rows)}d\td.tsv\n", "utf-8")
    pair = Path("results", "fly_touch_hacked--线虫_touch_hacked")
    dry_run = [sys.executable, "-m", "snakemake", "-s", WORKFLOW / "Snakefile", "--dry-run"]
    subprocess.run(dry_run, check=True, cwd=tmp_path)
    targets = ["results/groups/groups.tsv", pair / "ppialign" / "alignment.json"]
    subprocess.run(
        [sys.executable, "-m", "snakemake", *targets, "-s", WORKFLOW / "Snakefile", "-c2"], check=True, cwd=tmp_path
    )

    groups = (tmp_path / targets[0]).read_text("utf-8")
    assert groups == cli("align-many", "--species", "species.tsv", "--leave-out", "d").stdout
    assert groups.count("\n") == 1 + 3 * PROTEINS
    assert json.loads((tmp_path / targets[1]).read_text())["mode"] == "sequence"
    assert not (tmp_path / pair / "similarity.tsv").exists()
    assert not (tmp_path / "hacked").exists()


def snakemake(folder, *arguments):
    pytest.importorskip("snakemake")
    command = [sys.executable, "-m", "snakemake", "-s", WORKFLOW / "Snakefile", "-c2", *arguments]
    return subprocess.run(command, cwd=folder, check=False).returncode


def write_table_of(folder, names):
    rows = "".join(f"{name}\t{name}.tsv\t{'hits.tsv' if name == 'a' else ''}\n" for name in names)
    (folder / "species.tsv").write_text(f"species\tnetwork\thits\n{rows}")


def test_an_unreadable_network_stops_only_its_own_pairs_and_nothing_stale_stays(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.tsv").write_text("".join(f"{name}{n}\t{name}{n + 1}\n" for n in range(9)))
    (tmp_path / "hits.tsv").write_text("".join(f"a{n}\t{name}{n}\t200\n" for n in range(10) for name in "bc"))
    (tmp_path / "c.tsv").write_bytes(b"\x1f\x8b cut short")
    earlier = "summary.tsv", "groups/groups.tsv", "transfer/interactions.tsv", "a--c/scores.tsv", "a--gone/scores.tsv"
    for name in (*earlier, "a--b/old/alignment.tsv", "a--b/old/alignment.log", "a--gone/notes.txt"):
        (tmp_path / "results" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "results" / name).write_text("of an earlier run")
        os.utime(tmp_path / "results" / name, (0, 0))
    write_table_of(tmp_path, "abc")
    assert snakemake(tmp_path) == 1
    results = tmp_path / "results"
    assert json.loads((results / "a--b/ppialign/alignment.json").read_text())["mode"] == "sequence"
    assert (results / "a--b/scores.tsv").exists()
    old = [path for path in results.rglob("*") if path.is_file() and path.read_bytes() == b"of an earlier run"]
    assert old == [results / "a--gone/notes.txt"]

    (results / "groups").mkdir(exist_ok=True)
    (results / "groups/groups.tsv").touch()
    write_table_of(tmp_path, "bd")
    (tmp_path / "d.tsv").write_text("d1\td2\n")
    assert snakemake(tmp_path) == 0
    assert {path.name for path in results.iterdir() if path.is_dir()} == {"b--d", "a--gone"}


def test_the_workflow_ends_in_the_transfer_of_the_command(tmp_path, cli):
    write_species(tmp_path)
    (tmp_path / "terms.tsv").write_text("".join(f"b{n}\tGO:000000{n % 3 + 1}\n" for n in range(PROTEINS)))
    rows = f"{NAMES[0]}\t{NAMES[0]}.faa\n{NAMES[1]}\t{NAMES[1]}.tsv\t{NAMES[1]}.faa\tterms.tsv\n"
    (tmp_path / "species.tsv").write_text(f"species\tnetwork\tsequences\tannotations\n{rows}", "utf-8")
    (tmp_path / "config.json").write_text(json.dumps({"target": NAMES[0], "transfer_options": "--top 40"}))
    assert snakemake(tmp_path, "--configfile", "config.json") == 0
    direct = cli("transfer", "--species", "species.tsv", "--top", 40, "--terms", "direct.tsv").stdout
    assert (tmp_path / "results/transfer/interactions.tsv").read_text("utf-8") == direct
    assert direct.count("\n") == 41
    assert (tmp_path / "results/transfer/terms.tsv").read_bytes() == (tmp_path / "direct.tsv").read_bytes()
    assert (tmp_path / "results/baker_s_yeast_v2--fly_touch_hacked/similarity.tsv").exists()


@pytest.mark.parametrize(("network", "message"), [("{c}.tsv", "Snakemake takes {c}"), ("string:fly", "ppialign fetch")])
def test_networks_that_snakemake_cannot_follow(monkeypatch, tmp_path, network, message):
    monkeypatch.syspath_prepend(WORKFLOW)
    from species import read_rows

    (tmp_path / "{c}.tsv").touch()
    (tmp_path / "species.tsv").write_text(f"species,network\nfly,{network}\nworm,{network}\n")
    with pytest.raises(InputError, match=message):
        read_rows(tmp_path / "species.tsv")
