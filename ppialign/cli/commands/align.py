"""`ppialign align`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click
from cloup import option_group

from ppialign.cli import jobs, log
from ppialign.cli.commands.similarity import SEARCH_OPTIONS
from ppialign.cli.hit_options import SCORE_OPTIONS, check_search_options, sequences_option, similarity_option
from ppialign.cli.inputs import Inputs
from ppialign.cli.messages import Messages
from ppialign.cli.method_options import method_options, settings_of
from ppialign.cli.options import (
    INPUT,
    OUTPUT,
    Fraction,
    Options,
    PairCommand,
    is_given,
    json_option,
    output_option,
    quiet_option,
    seed_option,
    threads_option,
)
from ppialign.cli.reader_options import reader_options
from ppialign.cli.record import Record
from ppialign.cli.scoring_options import SCORING_OPTIONS, null_option
from ppialign.cli.views import asks_for_scores, view_options, write_views
from ppialign.errors import InputError
from ppialign.settings import SHARED_IDS

if TYPE_CHECKING:
    from evaluation import Evaluation


@click.command("align", cls=PairCommand, short_help="Pair the proteins of two networks.")
@click.argument("networks", nargs=2, type=INPUT, metavar="NET1 NET2")
@option_group(
    "Evidence",
    similarity_option,
    *SCORE_OPTIONS,
    sequences_option,
    click.option("--anchors", type=INPUT, metavar="FILE", help="Known pairs to keep, in two columns."),
    click.option(
        "--shared-ids",
        type=click.Choice(SHARED_IDS, case_sensitive=False),
        help="Whether an id that both networks have names the same protein.  [default: asked, if it matters]",
    ),
)
@option_group(
    "Output",
    output_option,
    click.option(
        "--counterparts", type=OUTPUT, metavar="FILE", help="Write every plausible counterpart of each protein."
    ),
    click.option(
        "--min-confidence", type=Fraction(), default=0.0, metavar="C", help="Leave pairs below C out of the tables."
    ),
    json_option,
)
@method_options
@option_group("Scoring", *SCORING_OPTIONS, null_option)
@view_options("interactions", "modules", "report", "graphml", "figures")
@option_group("Searching the sequences", *SEARCH_OPTIONS)
@reader_options
@option_group("Running", seed_option, threads_option, quiet_option)
def command(messages: Messages, **options: Any) -> Evaluation | None:
    """Pair each protein of the smaller network with one of the larger, and give each pair a confidence.

    \b
      ppialign align string:yeast string:human -o alignment.tsv --json run.json --report report.html
      ppialign align yeast.tsv human.tsv --similarity hits.tsv -o alignment.tsv
      ppialign align yeast.tsv human.tsv --sequences yeast.fa human.fa -o alignment.tsv

    A network is string:TAXON or biogrid:TAXON, by NCBI id or common name, which is downloaded once with its names and
    sequences. Or it is a file: an edge list, a database's download or a graph format, plain or compressed. Files
    without --similarity or --sequences are aligned by topology alone.
    """
    record, settings = Record(), settings_of(options)
    if options["similarity"] and options["sequences"]:
        raise click.UsageError("give --similarity or --sequences, not both")
    inputs = Inputs.of(options, messages, search=bool(options["sequences"] or settings.sequence_weight))
    output = record.begin(inputs, options["counterparts"])

    import evaluation
    from ppialign import as_comparison, write_alignment, write_counterparts

    record.lap("start")
    known = inputs.known_pairs
    record.lap("networks")
    _check_evidence(inputs, options)
    messages.say(*log.describe_hits(inputs))
    record.lap("similarity")
    is_kept = asks_for_scores(options) or options["json_path"]
    scorer = inputs.scorer(settings.seed) if is_kept or not messages.quiet else None
    record.lap("evaluation")

    alignment = jobs.align_pair(inputs, options)
    written = alignment.confident(least := options["min_confidence"])
    messages.say(*log.describe_alignment(alignment))
    if len(written) < len(alignment):
        messages.say(f"The table keeps the {len(written):,} pairs with a confidence of {least:g} or more")
    record.lap("alignment")

    result = None
    if scorer and is_kept:
        from ppialign.runs.summary import alignment_keys

        result = scorer.evaluate(as_comparison(alignment, proteomes=inputs.whole_networks))
        if options["null"]:
            method: dict[str, Any] = {"anchors": known, "settings": settings, "shared_ids": jobs.shared_ids(options)}
            result = evaluation.with_null(result, options["null"], progress=messages.progress, **method)
        record.note(inputs, result.as_dict() | alignment_keys(alignment, written))
        if asks_for_scores(options):
            messages.say(*result.summary().split("\n"))
        write_views([result], options, record.command_line, record.summary)
        record.store(result.comparison)
    if scorer and not (asks_for_scores(options) or messages.quiet):
        messages.say(log.describe_conservation(scorer, alignment))
    if options["counterparts"]:
        write_counterparts(alignment.counterparts.confident(least), options["counterparts"])
    # Last, so that a reader such as `head` that leaves early costs none of the files.
    messages.close()
    write_alignment(written, output)
    return result


def _check_evidence(inputs: Inputs, options: Options) -> None:
    """Catch the options that would be ignored, and a search or a network that leaves nothing to go by."""
    context, weight = click.get_current_context(), options["sequence_weight"]
    searches = not inputs.has_tables and len(inputs.networks) == 2 and inputs.can_search
    check_search_options(searches)
    if is_given(context, "objective") and not (options["refine"] and options["preset"] != "paper" and weight < 1):
        inputs.messages.warn("--objective has no effect, because these options leave out the refinement")
    if inputs.hits:
        return
    if searches:
        remedy = "raise --evalue, or say --sequence-weight 0 without --sequences to align by topology alone"
        searched = " and ".join(inputs.sequences or inputs.networks)
        raise InputError(f"{searched}: no hits between the networks' proteins; {remedy}")
    if not (options["anchors"] or options["shared_ids"] == "same"):
        inputs.require_interactions("there are no hits to go by")
    if is_given(context, "sequence_weight") and weight > 0:
        inputs.messages.warn("--sequence-weight has no effect without --similarity or --sequences")
    inputs.messages.say("No similarity was given, so 0% of the proteins have a hit and topology alone decides")
