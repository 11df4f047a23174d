"""`ppialign demo`"""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from ppialign.cli.commands import align, align_many
from ppialign.cli.messages import Messages
from ppialign.cli.options import quiet_option, seed_option, threads_option
from ppialign.cli.outputs import check_outputs
from ppialign.many.limits import MOST_NETWORKS
from ppialign.runs.run import archive_path

MARKER = ".ppialign-demo"  # in a folder whose files the demo may replace
PAIR_RESULTS = {"-o": "alignment.tsv", "--json": "summary.json", "--report": "report.html"}
GROUP_RESULTS = PAIR_RESULTS | {
    "-o": "groups.tsv",
    **{f"--{name}": f"{name}.tsv" for name in ("interactions", "modules", "missing")},
}


@click.command("demo", short_help="Simulate species, align them and print the scores.")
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
@click.option(
    "--species",
    type=click.IntRange(2, MOST_NETWORKS),
    default=2,
    show_default=True,
    metavar="N",
    help="Three or more evolve along a tree, and are aligned at once.",
)
@seed_option
@threads_option
@quiet_option
def command(folder: Path, proteins: int, species: int, seed: int, threads: int | None, messages: Messages) -> None:
    """Simulate diverged species, write their files, align them, and score the result against the known truth.

    \b
      ppialign demo
      ppialign demo --species 4

    It needs no network connection. The files show what each input looks like.
    """
    from ppialign.simulation import simulate, simulate_many

    aligner, results = (align.command, PAIR_RESULTS) if species == 2 else (align_many.command, GROUP_RESULTS)
    messages.say(f"Simulating {species} species of {proteins:,} proteins in {folder}")
    simulation = simulate(proteins, seed=seed) if species == 2 else simulate_many(species, proteins, seed=seed)
    paths = [folder / name for name in (*simulation.tables, *results.values(), str(archive_path(results["--json"])))]
    check_outputs(paths, folders=[folder])
    if not (folder / MARKER).exists() and (taken := next(filter(Path.exists, paths), None)):
        raise click.UsageError(f"the demo would replace {taken}; give it a folder of its own with -o")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARKER).touch()

    files = [f"./{path}" if str(path)[0] == "-" else str(path) for path in simulation.write(folder)]
    if species == 2:
        first, second, hits, truth, *terms = files
        arguments = [first, second, "--similarity", hits, "--truth", truth, "--annotations", *terms]
    else:
        arguments = ["--species", files[0], "--truth", files[1]]
    arguments += [part for option, name in results.items() for part in (option, str(folder / name))]
    for option, value in ("--seed", seed), ("--threads", threads):
        if value:
            arguments += [option, str(value)]
    messages.say(f"Running: ppialign {aligner.name} {shlex.join(arguments)}")
    with aligner.make_context(aligner.name, [*arguments, "--quiet"]) as context:
        result = aligner.invoke(context)
    click.echo(result.summary())
    found = f"The {'pairs' if species == 2 else 'groups'} are in {folder / results['-o']}"
    messages.say(f"{found}. Open {folder / results['--report']} in a browser.")
