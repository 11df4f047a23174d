"""`ppialign align-many`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click
from cloup import option_group

from ppialign.cli import jobs, log
from ppialign.cli.commands.similarity import SEARCH_OPTIONS
from ppialign.cli.hit_options import EVIDENCE_OPTIONS
from ppialign.cli.inputs import Inputs
from ppialign.cli.messages import Messages
from ppialign.cli.method_options import EFFORT, SEQUENCE_WEIGHT
from ppialign.cli.options import (
    INPUT,
    Fraction,
    RecordedCommand,
    json_option,
    output_option,
    quiet_option,
    seed_option,
    threads_option,
)
from ppialign.cli.reader_options import reader_options
from ppialign.cli.record import Record
from ppialign.cli.scoring_options import SCORING_OPTIONS, SPECIES_OPTIONS
from ppialign.cli.views import asks_for_scores, view_options, write_views
from ppialign.many.limits import LEVELS, check_count

if TYPE_CHECKING:
    from evaluation import Evaluation


@click.command("align-many", cls=RecordedCommand, short_help="Group the proteins of two or more networks.")
@click.argument("networks", nargs=-1, type=INPUT, metavar="NET NET...")
@option_group("Evidence", *SPECIES_OPTIONS, *EVIDENCE_OPTIONS)
@option_group(
    "Method",
    click.option(
        "--level",
        type=click.Choice(LEVELS, case_sensitive=False),
        default=LEVELS[0],
        show_default=True,
        help="Families hold the older paralogs too.",
    ),
    SEQUENCE_WEIGHT,
    EFFORT,
)
@option_group(
    "Output",
    output_option,
    click.option("--min-confidence", type=Fraction(), default=0.0, metavar="C", help="Leave out members below C."),
    json_option,
)
@option_group("Scoring", *SCORING_OPTIONS)
@view_options("interactions", "modules", "missing", "report", "graphml")
@option_group("Searching the sequences", *SEARCH_OPTIONS)
@reader_options
@option_group("Running", seed_option, threads_option, quiet_option)
def command(messages: Messages, **options: Any) -> Evaluation | None:
    """Sort the proteins of 2 to 20 species into groups of counterparts, and give each member a confidence.

    \b
      ppialign align-many string:yeast string:fly string:human -o groups.tsv --report report.html
      ppialign align-many a.tsv b.tsv c.tsv --similarity ab.tsv --similarity ac.tsv --similarity bc.tsv
      ppialign align-many a.tsv b.tsv c.tsv --sequences a.fa b.fa c.fa
      ppialign align-many --species species.tsv

    A pair without a table of hits is searched if both species have sequences, and is otherwise joined through the rest.
    """
    record, inputs = Record(), Inputs.of(options, messages)
    check_count(len(inputs.rows))
    output = record.begin(inputs)

    from ppialign import as_comparison, write_groups
    from ppialign.model.named_networks import check_distinct
    from ppialign.runs.summary import group_keys

    record.lap("start")
    check_distinct(inputs.networks)
    record.lap("networks")
    inputs.require_evidence("several networks cannot be aligned by topology alone")
    is_kept = asks_for_scores(options) or options["json_path"]
    scorer = inputs.scorer(options["seed"]) if is_kept else None
    record.lap("evaluation")
    messages.say(*log.describe_hits(inputs))
    record.lap("similarity")

    groups = jobs.align_groups(inputs, options)
    messages.say(*log.describe_groups(groups))
    if missing := [f"{pair.network1} and {pair.network2}" for pair in groups.pairs if pair.hits is None]:
        messages.warn(f"no hits between {'; '.join(missing)}: their proteins meet only through other species")
    record.lap("alignment")

    result = None
    if scorer:
        comparison = as_comparison(groups, proteomes=inputs.whole_networks)
        result = scorer.evaluate(comparison, "groups" if output == "-" else output)
        record.note(inputs, result.as_dict() | group_keys(groups))
        if asks_for_scores(options):
            messages.say(*result.summary().split("\n"))
        write_views([result], options, record.command_line, record.summary)
        record.store(comparison)
    messages.close()
    write_groups(groups, output)
    return result
