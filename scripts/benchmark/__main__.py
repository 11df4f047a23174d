"""Time and score aligners, as whole processes, on the same renamed and shuffled input.

\b
  python -m scripts.benchmark --quick -a ppialign -a faq -o quick.csv
  python -m scripts.benchmark 'yeast-*' --repeats 5 -a ppialign -a 'ppialign --effort high' -o yeast.csv
  python -m scripts.benchmark -a ppialign -a 'mine=./mine {network1} {network2} > {output}' -o all.csv

CASES are names or patterns. By default they are all but large-* and quick-*.

A COMMAND is a shell line that writes two ids a row to {output}. It reads the edge lists {network1} and {network2}, of
which the first has no more proteins than the second, and may use {similarity} (three columns; empty if the case has
none), {threads} and {seed}. The placeholders are quoted for you, and the files lie in a folder of the run's own.

Peak memory is that of a run's largest process. The exit code is 1 if a run failed; a timeout is no failure.
"""

from __future__ import annotations

import csv
import fnmatch
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import click

from ppialign import InputError
from ppialign.cli.messages import printable
from ppialign.runtime.threads import allowed_threads

from .aligners import OUTPUT, SEQUENCE_ALONE, Aligner, parse_aligner, run
from .cases import CASES, QUICK, RANDOM, REAL, Draw
from .results import COLUMNS, Row, csv_cells, markdown
from .scoring import Judge

WARM_UP_LIMIT = 600  # seconds: compiling is no part of a run, so the runs' limit does not hold for it


@dataclass(frozen=True)
class Benchmark:
    aligners: list[Aligner]
    data: Path
    folder: Path
    threads: int
    limit: float

    def rows(self, name: str, seed: int) -> Iterator[Row]:
        """Run every aligner on one draw of a case."""
        case, folder = CASES[name], self.folder / name / f"seed-{seed}"
        folder.mkdir(parents=True)
        problem = case.build(Draw(seed, folder), *(self.data / file for file in case.files))
        judge = Judge(problem, folder / "input", seed)
        if problem.similarity:
            scores = judge.scorer.scores(judge.scorer.sequence_only)
            yield {"case": name, "seed": seed, "aligner": SEQUENCE_ALONE, "status": "ok", **scores}
        for position, aligner in enumerate(self.aligners, 1):
            own = folder / f"{position}-{aligner.name.split()[0]}"
            row = run(aligner, judge.folder, own, seed, self.threads, self.limit)
            try:
                row |= judge.score(own / OUTPUT) if row["status"] == "ok" else {}
            except InputError as error:
                row |= {"status": "failed", "note": f"unusable output: {error}"}
            yield {"case": name, "seed": seed, "aligner": aligner.name, "threads": self.threads, **row}

    def warm_up(self) -> None:
        """Fill the built-in aligners' caches of compiled code, and find a wrong option before the long runs."""
        built_in = [aligner for aligner in self.aligners if not aligner.template]
        untimed = replace(self, aligners=built_in, folder=self.folder / "warm-up", limit=WARM_UP_LIMIT)
        for row in (row for name in QUICK if built_in for row in untimed.rows(name, 0)):
            if row["status"] != "ok":
                remedy = "; install it, or see --graspologic-python" if row["aligner"] == "graspologic" else ""
                raise InputError(f"{row['aligner']} does not run: {row['note']}{remedy}")


def choose_cases(patterns: list[str], data: Path) -> list[str]:
    for pattern in patterns:
        if not fnmatch.filter(CASES, pattern):
            raise InputError(f"no case is called {pattern!r}; choose from {', '.join(CASES)}")
    names = list(dict.fromkeys(name for pattern in patterns for name in fnmatch.filter(CASES, pattern)))
    for name in names:
        if missing := [file for file in CASES[name].files if not (data / file).is_file()]:
            download = "string 4932" if missing[0].startswith("string/") else "benchmarks"
            remedy = f"run `ppialign fetch {download} -o DIR` and give DIR to --data"
            raise InputError(f"{name} needs {missing[0]}, which is not in {data}; {remedy}")
    return names


def record(rows: Iterator[Row], output: IO[str]) -> Iterator[Row]:
    """Write each row as its run ends, so that an interrupted benchmark keeps what it measured."""
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(COLUMNS)
    for row in rows:
        writer.writerow(csv_cells(row))
        output.flush()
        if row["aligner"] != SEQUENCE_ALONE:
            outcome = row.get("note") or f"{row['seconds']:.2f} s"
            click.echo(printable(f"{row['case']}, seed {row['seed']}, {row['aligner']}: {outcome}"), err=True)
        yield row


@click.command(
    help=__doc__,
    epilog="\b\nCases:\n" + "\n".join(f"  {name}" for name in CASES),
    context_settings={"show_default": True, "max_content_width": 120},
)
@click.argument("patterns", nargs=-1, metavar="[CASES]...")
@click.option(
    "-a",
    "--aligner",
    "texts",
    multiple=True,
    default=["ppialign"],
    help="'ppialign [OPTIONS]', faq, graspologic or 'NAME=COMMAND'. Repeatable.",
)
@click.option("-o", "--output", required=True, type=click.File("w", "utf-8", lazy=True), help="The CSV file to write.")
@click.option("--quick", is_flag=True, help="Run the two tiny cases, which need no data.")
@click.option(
    "--data",
    envvar="PPIALIGN_DATA",
    default=".",
    show_default="$PPIALIGN_DATA",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="The folder that `ppialign fetch` filled.",
)
@click.option("--repeats", type=click.IntRange(min=1), default=1, help="Draws of each case, with successive seeds.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="The seed of the first draw.")
@click.option("--time-limit", type=click.FloatRange(0, 1e6, min_open=True), default=1800, help="Seconds for each run.")
@click.option("--threads", type=click.IntRange(min=1), help="For every aligner.  [default: every core]")
@click.option(
    "--graspologic-python",
    default=sys.executable,
    show_default="this one",
    metavar="PATH",
    help="An interpreter that has graspologic, which needs an older NumPy than ppialign does.",
)
@click.option(
    "--keep",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Keep the inputs, alignments and logs in this new folder.",
)
def main(
    patterns: tuple[str, ...],
    texts: tuple[str, ...],
    output: IO[str],
    quick: bool,
    data: Path,
    repeats: int,
    seed: int,
    time_limit: float,
    threads: int | None,
    graspologic_python: str,
    keep: Path | None,
) -> None:
    with ExitStack() as stack:
        try:
            names = choose_cases([*patterns, *(QUICK if quick else ())] or [*REAL, *RANDOM], data)
            aligners = [parse_aligner(text, graspologic_python) for text in texts]
            if len({aligner.name for aligner in aligners}) < len(aligners):
                raise InputError("two aligners have the same name; rename or remove one")
            if keep and keep.exists() and any(keep.iterdir()):
                raise InputError(f"{keep} is not empty; give --keep a new folder")
            folder = keep or Path(stack.enter_context(TemporaryDirectory(prefix="benchmark-")))
            benchmark = Benchmark(aligners, data, folder, allowed_threads(threads), time_limit)
            benchmark.warm_up()
            draws = ((name, draw) for name in names for draw in range(seed, seed + repeats))
            rows = list(record((row for draw in draws for row in benchmark.rows(*draw)), output))
        except (InputError, OSError) as error:
            raise click.ClickException(printable(str(error))) from None
    click.echo(markdown(rows))
    sys.exit(any(row["status"] == "failed" for row in rows))


if __name__ == "__main__":
    for stop in signal.SIGTERM, signal.SIGHUP:  # as on Ctrl-C, the running aligner is then ended too
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, signal.default_int_handler)
    main()
