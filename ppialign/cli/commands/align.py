"""`ppialign align`"""

from __future__ import annotations

import os
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import click
from cloup import option_group

from data_loaders.fetch.organisms import parse_source
from data_loaders.options import flag
from ppialign.cli import summary
from ppialign.cli.commands.similarity import SEARCH_KEYWORDS, SEARCH_OPTIONS
from ppialign.cli.evaluation_options import Assessment, describe_inputs, evaluation_options
from ppialign.cli.hit_options import SCORE_OPTIONS, check_score_options, similarity_option
from ppialign.cli.messages import Messages
from ppialign.cli.method_options import method_options
from ppialign.cli.options import (
    INPUT,
    OUTPUT,
    Fraction,
    RecordedCommand,
    is_given,
    json_option,
    output_option,
    quiet_option,
    seed_option,
    threads_option,
)
from ppialign.cli.outputs import check_outputs, write_json
from ppialign.cli.reader_options import Reader, describe, network_inputs, read_networks, reader_options
from ppialign.cli.species import own_hits
from ppialign.errors import InputError

if TYPE_CHECKING:
    from evaluation import Evaluation
    from ppialign import Network, Settings, Similarity


@click.command("align", cls=RecordedCommand, short_help="Pair the proteins of two networks.")
@click.argument("networks", nargs=2, type=INPUT, metavar="NET1 NET2")
@option_group(
    "Evidence",
    similarity_option,
    *SCORE_OPTIONS,
    click.option("--sequences", nargs=2, type=INPUT, metavar="FA1 FA2", help="FASTA files to search for hits."),
    click.option("--anchors", type=INPUT, metavar="FILE", help="Known pairs to keep, in two columns."),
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
@evaluation_options
@option_group("Searching the sequences", *SEARCH_OPTIONS)
@reader_options
@option_group("Running", seed_option, threads_option, quiet_option)
def command(
    networks: tuple[str, str],
    similarity: str | None,
    score_type: str | None,
    similarity_columns: str | None,
    sequences: tuple[str, str] | None,
    anchors: str | None,
    output: str,
    counterparts: str | None,
    min_confidence: float,
    json_path: str | None,
    assessment: Assessment,
    reader: Reader,
    settings: Settings,
    messages: Messages,
    **search: Any,
) -> Evaluation | None:
    """Pair each protein of the smaller network with one of the larger, and give each pair a confidence.

    \b
      ppialign align string:yeast string:human -o alignment.tsv --json run.json --report report.html
      ppialign align yeast.tsv human.tsv --similarity hits.tsv -o alignment.tsv
      ppialign align yeast.tsv human.tsv --sequences yeast.fa human.fa -o alignment.tsv

    A network is string:TAXON or biogrid:TAXON, by NCBI id or common name, which is downloaded once with its names and
    sequences. Or it is a file: an edge list, a database's download or a graph format, plain or compressed. Files
    without --similarity or --sequences are aligned by topology alone.
    """
    context, clock = click.get_current_context(), summary.Stopwatch()
    _check_options(context, messages)
    if json_path == "-" and not is_given(context, "output"):  # the summary was asked for in place of the table
        output = os.devnull
    inputs = [*network_inputs(networks, reader), similarity, *(sequences or ()), anchors, *assessment.inputs]
    check_outputs([output, counterparts, json_path, *assessment.outputs], inputs, [assessment.figures])

    import data_loaders
    from data_loaders.text.files import checksums
    from ppialign import align, write_alignment, write_counterparts
    from ppialign.model.hits import join_hits

    clock.lap("start")
    with ExitStack() as reading:
        files = reading.enter_context(checksums()) if json_path else {}
        messages.progress("Reading the networks", 0, 0)
        first, second = read_networks(networks, reader)
        messages.say(*describe(first), *describe(second))
        known = data_loaders.read_matching(anchors, first, second) if anchors else None
        clock.lap("networks")

        hits, search = None, search | {"threads": settings.threads}
        if sequences:
            hits = _search(sequences, (first, second), search, messages)
        elif similarity:
            hits = data_loaders.read_similarity(similarity, score_type, similarity_columns)
        elif _uses_own_sequences(context):
            hits = own_hits((first, second), **search)
        scores = None if hits is None else join_hits(hits, first, second)
        shares = None if scores is None else scores.coverage()
        messages.say(*summary.describe_hits(hits, shares))
        clock.lap("similarity")

        scorer = (
            assessment.scorer(first, second, scores, settings.seed, len(hits or ()))
            if assessment.requested or json_path
            else None
        )
        messages.say(*describe_inputs(scorer) if scorer else ())
        clock.lap("evaluation")

    alignment = align(first, second, scores, anchors=known, settings=settings, progress=messages.progress)
    kept = alignment.confident(min_confidence)
    messages.say(*summary.describe_alignment(alignment))
    if len(kept) < len(alignment):
        messages.say(f"The table keeps the {len(kept):,} pairs with a confidence of {min_confidence:g} or more")
    clock.lap("alignment")

    result = (
        assessment.evaluate(scorer, alignment, messages.progress, anchors=known, settings=settings) if scorer else None
    )
    clock.lap("evaluation")
    if result is not None and assessment.requested:
        messages.say(*result.summary().split("\n"))
        assessment.write([result])
    clock.lap("views")
    if result is not None and json_path:
        write_json(json_path, summary.document(context, alignment, kept, result, hits, shares, files, clock))
    if counterparts:
        write_counterparts(alignment.counterparts.confident(min_confidence), counterparts)
    # Last, so that a reader such as `head` that leaves early costs none of the files.
    messages.close()
    write_alignment(kept, output)
    return result


def _uses_own_sequences(context: click.Context) -> bool:
    """Whether the networks are species that bring their proteomes, and nothing else is asked for."""
    options = context.params
    return not options["similarity"] and options["sequence_weight"] > 0 and all(map(parse_source, options["networks"]))


def _check_options(context: click.Context, messages: Messages) -> None:
    """Catch the options that would be ignored."""
    similarity, sequences, weight = (context.params[name] for name in ("similarity", "sequences", "sequence_weight"))
    if similarity and sequences:
        raise click.UsageError("give --similarity or --sequences, not both")
    searches = sequences or _uses_own_sequences(context)
    for name in SEARCH_KEYWORDS:
        if is_given(context, name) and not searches:
            raise click.UsageError(f"{flag(name)} controls the search, so it needs --sequences FA1 FA2")
    check_score_options(context)
    if is_given(context, "sequence_weight") and weight > 0 and not (similarity or searches):
        messages.warn("--sequence-weight has no effect without --similarity or --sequences")
    anneals = context.params["refine"] and context.params["preset"] != "paper" and weight < 1
    if is_given(context, "objective") and not anneals:
        messages.warn("--objective has no effect, because these options leave out the refinement")


def _search(
    sequences: tuple[str, str], networks: tuple[Network, Network], options: dict[str, Any], messages: Messages
) -> Similarity:
    import data_loaders

    first, second = map(data_loaders.read_fasta, sequences)
    hits = data_loaders.search_similarity(first, second, networks=networks, progress=messages.progress, **options)
    if not len(hits):
        remedy = "raise --evalue, or leave --sequences out to align by topology alone"
        raise InputError(f"{first.path} and {second.path}: no hits between the networks' proteins; {remedy}")
    return hits
