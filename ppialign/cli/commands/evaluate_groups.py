"""`ppialign evaluate --groups`"""

from __future__ import annotations

import click
from cloup import option_group

from ppialign.cli.group_options import GroupAssessment, group_options
from ppialign.cli.many_inputs import SPECIES_OPTIONS, Inputs, ManyCommand
from ppialign.cli.messages import Messages
from ppialign.cli.options import INPUT, OUTPUT, json_option, quiet_option, seed_option
from ppialign.cli.outputs import check_outputs
from ppialign.cli.reader_options import Reader, reader_options
from ppialign.cli.score_table import write_scores
from ppialign.naming.identifiers import examples


@click.command("evaluate", cls=ManyCommand)
@click.argument("networks", nargs=-1, type=INPUT, metavar="NET NET NET...")
@option_group(
    "Input",
    click.option("--groups", multiple=True, required=True, type=INPUT, metavar="FILE", help="Groups. Repeatable."),
    *SPECIES_OPTIONS,
)
@group_options
@option_group(
    "Output",
    click.option("-o", "--output", type=OUTPUT, metavar="FILE", help="Write the table here, not to standard output."),
    json_option,
)
@reader_options
@option_group("Running", seed_option, quiet_option)
def command(
    networks: tuple[str, ...],
    groups: tuple[str, ...],
    species: str | None,
    leave_out: tuple[str, ...],
    assessment: GroupAssessment,
    output: str | None,
    json_path: str | None,
    reader: Reader,
    seed: int,
    messages: Messages,
) -> None:
    """Score groups across several networks, from any tool.

    \b
      ppialign evaluate a.tsv b.tsv c.tsv --groups groups.tsv --groups smetana.txt --truth orthologs.tsv

    A file has one group a line, or is the table of align-many. The table of scores has a row for each file. The report
    compares them all and shows the first in detail, as the other results do.
    """
    inputs = Inputs.gather(networks, species, reader, leave_out, annotations=assessment.annotations or ())
    if len(inputs.rows) < 2:
        raise click.UsageError("groups need two networks or more")
    outputs = [output, json_path, *assessment.outputs]
    check_outputs(outputs, [*inputs.paths, *groups, *assessment.inputs])

    from data_loaders import read_groups
    from ppialign.many.species import check_distinct

    named = inputs.networks(messages)
    check_distinct(named)
    scorer, results = assessment.scorer(named, inputs), []
    for path in groups:
        results.append(scorer.evaluate(own := read_groups(path, named), path))
        if own.skipped:
            messages.warn(f"{path}: left out {len(own.skipped):,} ids that are in no network: {examples(own.skipped)}")
    assessment.write(results, seed)
    write_scores(results, output, json_path, outputs, messages)
