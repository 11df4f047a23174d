"""`ppialign evaluate`"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click
from cloup import option_group

from ppialign.cli import from_run, jobs, run_results
from ppialign.cli.foreign_results import read_result
from ppialign.cli.hit_options import SCORE_OPTIONS, similarity_option
from ppialign.cli.inputs import Inputs
from ppialign.cli.messages import Messages
from ppialign.cli.method_options import settings_of
from ppialign.cli.options import (
    INPUT,
    OUTPUT,
    Options,
    PairCommand,
    json_option,
    quiet_option,
    seed_option,
    threads_option,
)
from ppialign.cli.outputs import check_outputs
from ppialign.cli.reader_options import reader_options
from ppialign.cli.record import Record
from ppialign.cli.score_table import write_scores
from ppialign.cli.scoring_options import SCORING_OPTIONS, SPECIES_OPTIONS, null_option
from ppialign.cli.views import view_options, view_paths, write_views

if TYPE_CHECKING:
    from evaluation import Evaluation
    from ppialign.runs.run import Run


@click.command("evaluate", cls=PairCommand, short_help="Score alignments and groups from any tool.")
@click.argument("files", nargs=-1, type=INPUT, metavar="NET1 NET2 ALIGNMENT...")
@option_group(
    "Input",
    from_run.from_option,
    click.option(
        "--groups",
        multiple=True,
        type=INPUT,
        metavar="FILE",
        help="Groups to score, in place of alignments. All the arguments are then networks. Repeatable.",
    ),
    *SPECIES_OPTIONS,
    similarity_option,
    *SCORE_OPTIONS,
)
@option_group("Scoring", *SCORING_OPTIONS, null_option)
@view_options("interactions", "modules", "missing", "report", "graphml", "figures")
@option_group(
    "Output",
    click.option("-o", "--output", type=OUTPUT, metavar="FILE", help="Write the table here, not to standard output."),
    json_option,
    click.option("--differences", type=OUTPUT, metavar="FILE", help="List the pairs on which two alignments differ."),
)
@reader_options
@option_group("Running", seed_option, threads_option, quiet_option)
def command(files: tuple[str, ...], messages: Messages, **options: Any) -> None:
    """Score alignments, many-to-many tables and groups, beside sequence alone, reciprocal best hits and chance.

    \b
      ppialign evaluate --from run.json --truth orthologs.tsv
      ppialign evaluate yeast.tsv human.tsv alignment.tsv --truth orthologs.tsv
      ppialign evaluate yeast.tsv fly.tsv human.tsv --groups groups.tsv --groups smetana.txt

    An alignment is two columns of proteins, and a file of groups has one group a line. The table of scores has a row
    for each. The report and the figures compare all of them and show the first in detail, as the other views do.
    """
    record, run, protected = Record(), None, list[str]()
    if options["run"]:
        wanted = ["truth", "seed", *from_run.ANNOTATIONS, *(["anchors"] if options["null"] else [])]
        options, inputs, run = from_run.start(options, messages, wanted)
        protected = from_run.files_of(run, options)
    elif options["species"] and files:
        raise click.UsageError("--species gives the networks; give each result with --groups FILE")
    elif options["groups"] or options["species"]:
        inputs, files = Inputs.of(options | {"networks": files}, messages, search=False), ()
    elif len(files) > 2:
        inputs, files = Inputs.of(options | {"networks": files[:2]}, messages), files[2:]
    else:
        raise click.UsageError("give two networks and an alignment, the networks and --groups, or --from RUN.json")
    if len(inputs.rows) < 2 or not (run or files or options["groups"]):
        raise click.UsageError("give two networks or more, and --groups FILE")
    outputs = [options["output"], options["json_path"], options["differences"], *view_paths(options)]
    check_outputs(outputs, [*inputs.paths, *files, *options["groups"], *protected], [options["figures"]])

    scorer, found = inputs.scorer(options["seed"]), []
    if run and (run_results.can_be_found(run) or not (files or options["groups"])):
        found.append((run_results.comparison_of(run, inputs), run_results.result_name(run, messages)))
    found += [(read_result(inputs, path), path) for path in files]
    found += [(read_result(inputs, path, as_groups=True), path) for path in options["groups"]]
    if options["differences"] and any(own.alignment is None for own, _ in found):
        raise click.UsageError("--differences compares alignments of two networks, not groups or a transfer")
    if options["differences"] and len(found) != 2:
        raise click.UsageError(f"--differences compares two alignments, found {len(found)}")
    results = [scorer.evaluate(comparison, name) for comparison, name in found]
    if options["null"]:
        results = _with_null(results, inputs, options, run)

    record.note(inputs, {}, run)
    write_views(results, options, record.command_line, record.summary)
    if options["differences"]:
        from evaluation import differing_pairs
        from ppialign.tables import write_frame

        write_frame(options["differences"], differing_pairs(*results))
    write_scores(results, options["output"], options["json_path"], outputs, messages)


def _with_null(results: list[Evaluation], inputs: Inputs, options: Options, run: Run | None) -> list[Evaluation]:
    """The rewired networks are aligned as the run's were. Their scores serve every alignment."""
    from evaluation import with_null
    from evaluation.scores.rewiring import against

    method = run.options if run else {}
    first = with_null(
        results[0],
        options["null"],
        settings=replace(settings_of(method), seed=options["seed"], threads=options["threads"]),
        progress=inputs.messages.progress,
        anchors=inputs.known_pairs,
        shared_ids=jobs.shared_ids(method),
    )
    assert first.null
    return [against(result, first.null.rewired) if "ec" in result else result for result in results]
