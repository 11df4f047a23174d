"""Time the sequence search, and the commands that start from FASTA files.

    python -m scripts.benchmark.search FOLDER [JOB]...

FOLDER has yeast.fa.gz, pombe.fa.gz, yeast.net.gz and pombe.net.gz. The larger inputs are simulated from the first.
Every job runs once in a fresh process. The first run after an install also compiles, so repeat that one.
"""

from __future__ import annotations

import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir
from itertools import combinations
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray

from scripts.simulate_proteomes import ancestral_proteome, descendant, write_fasta

STOPWATCH = Path(__file__).resolve().with_name("stopwatch.py")
PARTNERS = 5  # of each protein in the simulated ancestor's network
KEPT_EDGES = 0.7  # of the ancestor's, in each species
EXONS = 5, 10, 30  # the residues that an isoform skips

Lines = Iterator[tuple[str, list[Sequence[object]]]]  # a name, and the commands whose times are added up


def simulate(source: Path, proteins: int, species: int, isoforms: int = 1) -> tuple[list[str], list[str]]:
    """Write the networks and the proteomes of some relatives, and return their files."""
    rng = np.random.default_rng(0)
    ancestor, residues = ancestral_proteome(source, proteins, rng)
    edges = rng.integers(proteins, size=(PARTNERS * proteins, 2))
    names = [chr(ord("a") + number) for number in range(species)]
    for name in names:
        records = {f"{name}{n}": own for n, own in enumerate(descendant(ancestor, residues, rng))}
        kept = edges[rng.random(len(edges)) < KEPT_EDGES].tolist()
        Path(f"{name}.tsv").write_text("".join(f"{name}{i}\t{name}{j}\n" for i, j in kept))
        # Ids and headers give no hint of the gene.
        splicing = np.random.default_rng(1)
        forms = [_spliced(own, splicing) for own in records.values() for _ in range(isoforms - 1)]
        write_fasta(f"{name}.faa", records | {f"{name}{proteins + n}": own for n, own in enumerate(forms)})
    return [f"{name}.tsv" for name in names], [f"{name}.faa" for name in names]


def _spliced(protein: NDArray[np.uint8], rng: np.random.Generator) -> NDArray[np.uint8]:
    """Skip an exon, or swap it for another."""
    cut = rng.integers(1, len(protein))
    return np.concatenate([protein[:cut], rng.choice(protein, rng.choice([0, 15])), protein[cut + rng.choice(EXONS) :]])


def first_searches(proteomes: Sequence[object]) -> Lines:
    for engine in ("builtin", "diamond") if shutil.which("diamond") else ("builtin",):
        options = "--engine", engine, "--no-second-search", "-o", "hits.tsv"
        yield f"first search, {engine}", [["similarity", *proteomes, *options]]


def yeasts(folder: Path) -> Lines:
    networks, proteomes = ([folder / f"{name}.{kind}.gz" for name in ("yeast", "pombe")] for kind in ("net", "fa"))
    outputs = "-o", "alignment.tsv", "--counterparts", "counterparts.tsv"
    yield "FASTA to counterparts", [["align", *networks, "--sequences", *proteomes, *outputs]]
    yield from first_searches(proteomes)


def to_report(folder: Path, isoforms: int = 1) -> Lines:
    networks, proteomes = simulate(folder / "yeast.fa.gz", 20_000, 2, isoforms)
    yield "FASTA to report", [["align", *networks, "--sequences", *proteomes, "-o", "out.tsv", "--report", "out.html"]]


def large_searches(folder: Path) -> Lines:
    yield from first_searches(simulate(folder / "yeast.fa.gz", 20_000, 2)[1])


def ten_species(folder: Path) -> Lines:
    networks, proteomes = simulate(folder / "yeast.fa.gz", 5000, 10)
    yield "FASTA to groups", [["align-many", *networks, "--sequences", *proteomes, "-o", "groups.tsv"]]
    yield "3 of the 45 searches", [["similarity", *pair, "-o", "hits.tsv"] for pair in combinations(proteomes[:3], 2)]


JOBS: dict[str, Callable[[Path], Lines]] = {
    "yeasts": yeasts,
    "20000": to_report,
    "20000-isoforms": lambda folder: to_report(folder, isoforms=4),
    "20000-engines": large_searches,
    "ten": ten_species,
}


def timed(words: Sequence[object]) -> list[float]:
    """The wall seconds, the CPU seconds and the peak bytes of a command of ppialign."""
    line = shlex.join(["ppialign", *map(str, words), "--quiet"])
    run = subprocess.run([sys.executable, STOPWATCH, line], stdout=subprocess.PIPE, text=True, check=True)
    status, *figures = map(float, run.stdout.split())
    if status:
        raise click.ClickException(f"{line} failed")
    return figures


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("jobs", nargs=-1, type=click.Choice(list(JOBS)))
def main(folder: Path, jobs: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        click.echo("job\tstep\tseconds\tcpu_seconds\tgigabytes")
        for job in jobs or JOBS:
            for step, commands in JOBS[job](folder):
                seconds, cpu, peak = np.transpose(list(map(timed, commands)))
                click.echo(f"{job}\t{step}\t{seconds.sum():.1f}\t{cpu.sum():.1f}\t{peak.max() / 1e9:.2f}")


if __name__ == "__main__":
    main()
