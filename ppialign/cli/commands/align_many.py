"""`ppialign align-many`"""

from __future__ import annotations

import os
from contextlib import ExitStack
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click
from cloup import option_group

from data_loaders.fetch.organisms import parse_source
from data_loaders.options import flag
from ppialign.cli import summary
from ppialign.cli.commands.similarity import SEARCH_KEYWORDS, SEARCH_OPTIONS
from ppialign.cli.group_options import GroupAssessment, group_options
from ppialign.cli.hit_options import SCORE_OPTIONS
from ppialign.cli.many_inputs import SPECIES_OPTIONS, Inputs, ManyCommand
from ppialign.cli.messages import Messages
from ppialign.cli.method_options import EFFORT, SEQUENCE_WEIGHT, gathered_settings
from ppialign.cli.options import (
    INPUT,
    Fraction,
    is_given,
    json_option,
    output_option,
    quiet_option,
    seed_option,
    threads_option,
)
from ppialign.cli.outputs import check_outputs, write_json
from ppialign.cli.reader_options import Reader, reader_options
from ppialign.many.limits import LEVELS, check_count

if TYPE_CHECKING:
    from evaluation import Evaluation
    from ppialign import Groups, Settings


@click.command("align-many", cls=ManyCommand, short_help="Group the proteins of three or more networks.")
@click.argument("networks", nargs=-1, type=INPUT, metavar="NET NET NET...")
@option_group(
    "Evidence",
    *SPECIES_OPTIONS,
    click.option(
        "--similarity",
        multiple=True,
        type=INPUT,
        metavar="FILE",
        help="Hits, whose ids tell their networks. Repeatable.",
    ),
    click.option(
        "--pair",
        "pairs",
        multiple=True,
        type=(str, str, INPUT),
        metavar="NET NET FILE",
        help="Hits between two networks, given by name or number. Repeatable.",
    ),
    *SCORE_OPTIONS,
    click.option("--sequences", multiple=True, type=INPUT, metavar="FA...", help="A FASTA file for each network."),
)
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
@group_options
@option_group("Searching the sequences", *SEARCH_OPTIONS)
@reader_options
@option_group("Running", seed_option, threads_option, quiet_option)
@gathered_settings
def command(
    networks: tuple[str, ...],
    species: str | None,
    leave_out: tuple[str, ...],
    similarity: tuple[str, ...],
    pairs: tuple[tuple[str, str, str], ...],
    score_type: str | None,
    similarity_columns: str | None,
    sequences: tuple[str, ...],
    level: str,
    output: str,
    min_confidence: float,
    json_path: str | None,
    assessment: GroupAssessment,
    reader: Reader,
    settings: Settings,
    messages: Messages,
    **search: Any,
) -> Evaluation | None:
    """Sort the proteins of 3 to 20 species into groups of counterparts, and give each member a confidence.

    \b
      ppialign align-many string:yeast string:fly string:human -o groups.tsv --report report.html
      ppialign align-many a.tsv b.tsv c.tsv --similarity ab.tsv --similarity ac.tsv --similarity bc.tsv
      ppialign align-many a.tsv b.tsv c.tsv --sequences a.fa b.fa c.fa
      ppialign align-many --species species.tsv

    A pair without a table of hits is searched if both species have sequences, and is otherwise joined through the rest.
    """
    context, clock = click.get_current_context(), summary.Stopwatch()
    inputs = Inputs.gather(
        networks, species, reader, leave_out, sequences=sequences, annotations=assessment.annotations or ()
    )
    check_count(len(inputs.rows))
    _check_options(context, inputs)
    if json_path == "-" and not is_given(context, "output"):
        output = os.devnull
    read = [*inputs.paths, *similarity, *(path for *_, path in pairs), *assessment.inputs]
    check_outputs([output, json_path, *assessment.outputs], read)

    from data_loaders.text.files import checksums
    from ppialign import align_many, write_groups
    from ppialign.many.species import check_distinct

    clock.lap("start")
    with ExitStack() as reading:
        files = reading.enter_context(checksums()) if json_path else {}
        named = inputs.networks(messages)
        check_distinct(named)
        clock.lap("networks")
        scorer = assessment.scorer(named, inputs) if assessment.requested or json_path else None
        clock.lap("evaluation")
        messages.progress("Reading the hits", 0, 0)
        hits = inputs.tables(named, similarity, pairs, score_type, similarity_columns)
        hits |= inputs.searched(named, list(hits), messages, threads=settings.threads, **search)
        clock.lap("similarity")

    groups = align_many(named, hits, level=level, settings=settings, progress=messages.progress)
    groups = groups.confident(min_confidence) if min_confidence else groups
    _describe(groups, hits, messages)
    clock.lap("alignment")

    scores = scorer.evaluate(groups, output if output != "-" else "groups") if scorer else None
    if scores is not None and assessment.requested:
        messages.say(*scores.summary().split("\n"))
        assessment.write([scores], settings.seed)
    clock.lap("evaluation")
    if scores is not None and json_path:
        own = {"level": level, **scores.as_dict(), "pairs": list(map(asdict, groups.pairs))}
        own["networks"] = [
            {"name": k, "nodes": n.n_nodes, "edges": n.n_edges, **vars(n.origin)} for k, n in named.items()
        ]
        write_json(json_path, own | summary.provenance(context, files, clock))
    messages.close()
    write_groups(groups, output)
    return scores


def _check_options(context: click.Context, inputs: Inputs) -> None:
    """Catch the options that would be ignored, and the lack of any evidence, before the networks are read."""
    tables = context.params["similarity"] or context.params["pairs"] or any(row.hits for row in inputs.rows)
    searches = any(row.sequences or parse_source(row.network) for row in inputs.rows)
    if not (tables or searches):
        raise click.UsageError("several networks cannot be aligned by topology alone; give --similarity or --sequences")
    for names, used, need in (
        (SEARCH_KEYWORDS, searches, "controls the search, so it needs --sequences"),
        (("score_type", "similarity_columns"), tables, "describes a table of hits, so it needs --similarity"),
    ):
        for name in () if used else names:
            if is_given(context, name):
                raise click.UsageError(f"{flag(name)} {need}")


def _describe(groups: Groups, hits: dict[tuple[str, str], Any], messages: Messages) -> None:
    for pair in groups.pairs:
        a, b = pair.network1, pair.network2
        if (table := hits.get((a, b)) or hits.get((b, a))) is not None:
            source = f"{table.path}, read as {table.score_type}" if table.path else "searched"
            found = f"{pair.hits:,} hits, {pair.counterparts:,} plausible counterparts"
            messages.say(f"{a} and {b} ({source}): {found}{', with those that neighbours place' * pair.solved}")
    if missing := [f"{pair.network1} and {pair.network2}" for pair in groups.pairs if pair.hits is None]:
        messages.warn(f"no hits between {'; '.join(missing)}: their proteins meet only through other species")
    everywhere = int((groups.spread == len(groups.networks)).sum())
    proteins = f"{len(groups.group):,} of {sum(network.n_nodes for network in groups.networks.values()):,} proteins"
    messages.say(f"{len(groups):,} groups hold {proteins}; {everywhere:,} have a member in every species")
