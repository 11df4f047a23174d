"""`ppialign demo`"""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from ppialign.cli import align
from ppialign.cli.messages import Messages
from ppialign.cli.options import quiet_option, seed_option, threads_option
from ppialign.cli.outputs import check_outputs

MARKER = ".ppialign-demo"  # in a folder whose files the demo may replace
RESULTS = {"-o": "alignment.tsv", "--json": "summary.json", "--report": "report.html"}


@click.command("demo", short_help="Simulate two species, align them and print the scores.")
@click.option(
    "-o",
    "--output",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="ppialign-demo",
    show_default=True,
    metavar="DIR",
    help="The folder for the files.",
)
@click.option(
    "--proteins", type=click.IntRange(50, 10**6), default=2000, show_default=True, metavar="N", help="In each species."
)
@seed_option
@threads_option
@quiet_option
def command(folder: Path, proteins: int, seed: int, threads: int | None, messages: Messages) -> None:
    """Simulate two diverged species, write their files, align them, and score the result against the known truth.

    \b
      ppialign demo

    It needs no network connection. The files show what each input looks like.
    """
    from ppialign.simulation import FILES, simulate

    paths = [folder / name for name in (*FILES, *RESULTS.values())]
    check_outputs(paths, folders=[folder])
    if not (folder / MARKER).exists() and (taken := next(filter(Path.exists, paths), None)):
        raise click.UsageError(f"the demo would replace {taken}; give it a folder of its own with -o")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARKER).touch()

    messages.say(f"Simulating two species of {proteins:,} proteins in {folder}")
    written = simulate(proteins, seed=seed).write(folder)
    first, second, hits, truth, *terms = (f"./{path}" if str(path)[0] == "-" else str(path) for path in written)
    arguments = [first, second, "--similarity", hits, "--truth", truth, "--annotations", *terms]
    arguments += [part for option, name in RESULTS.items() for part in (option, str(folder / name))]
    arguments += ["--seed", str(seed)] * (seed != 0) + ["--threads", str(threads)] * (threads is not None)
    messages.say(f"Running: ppialign align {shlex.join(arguments)}")
    with align.command.make_context("align", [*arguments, "--quiet"]) as context:
        result = align.command.invoke(context)
    click.echo(result.summary())
    messages.say(f"The pairs are in {folder / RESULTS['-o']}. Open {folder / RESULTS['--report']} in a browser.")
