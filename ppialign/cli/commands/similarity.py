"""`ppialign similarity`, and the search options that `align` shares."""

from __future__ import annotations

import math
from typing import Any, cast

import click
from cloup import option_group

from data_loaders.search.settings import ENGINES, EVALUE, MAX_HITS
from ppialign.cli.messages import Messages
from ppialign.cli.options import INPUT, RecordedCommand, json_option, output_option, quiet_option, threads_option
from ppialign.cli.outputs import check_outputs, write_json


def _positive(ctx: click.Context, param: click.Parameter, value: float) -> float:
    if not 0 < value < math.inf:
        raise click.BadParameter(f"{value} is not a positive number, such as 1e-5.")
    return value


SEARCH_OPTIONS = (
    click.option(
        "--engine",
        type=click.Choice(ENGINES, case_sensitive=False),
        default=ENGINES[0],
        show_default=True,
        help="What searches the sequences. auto is DIAMOND if it is on PATH.",
    ),
    click.option(
        "--max-hits",
        type=click.IntRange(min=1),
        default=MAX_HITS,
        metavar="N",
        help=f"Keep the N best hits of each protein, in both directions.  [default: {MAX_HITS}]",
    ),
    click.option(
        "--evalue",
        type=float,
        default=EVALUE,
        show_default=True,
        callback=_positive,
        metavar="E",
        help="Keep hits up to this e-value.",
    ),
    click.option(
        "--second-search/--no-second-search",
        default=True,
        help="Compare the proteins without a good hit again, and add their best partners.  [default: on]",
    ),
)


@click.command("similarity", cls=RecordedCommand)
@click.argument("fasta1", type=INPUT)
@click.argument("fasta2", type=INPUT)
@output_option
@option_group("Searching", *SEARCH_OPTIONS)
@json_option
@threads_option
@quiet_option
def command(fasta1: str, fasta2: str, output: str, json_path: str | None, messages: Messages, **options: Any) -> None:
    """Search two proteomes against each other, and write their bit scores.

    \b
      ppialign similarity yeast.fasta.gz human.fasta.gz -o similarity.tsv

    Give the table to `ppialign align --similarity`, so that one search serves many alignments.
    """
    check_outputs([output, json_path], [fasta1, fasta2])

    import numpy as np

    from data_loaders import read_fasta, search_similarity
    from data_loaders.search.table import write_similarity

    proteomes = read_fasta(fasta1), read_fasta(fasta2)
    for proteome in proteomes:
        ids = len(set(proteome.ids))
        notes = [f" under {ids:,} ids, each of which takes its best hit"] if ids < len(proteome) else []
        notes += [f"; dropped {count:,} ({reason})" for reason, count in proteome.dropped.items()]
        messages.say(f"{proteome.path}: {len(proteome):,} sequences{''.join(notes)}")
    similarity = search_similarity(*proteomes, progress=messages.progress, **options)
    write_similarity(similarity, output)

    ordinary = np.isnan(cast("np.ndarray", similarity.z_scores))
    hits, candidates = int(ordinary.sum()), int((~ordinary).sum())
    sides = zip((similarity.first, similarity.second), proteomes, strict=True)
    shares = [len(np.unique(side[ordinary])) / len(set(proteome.ids)) for side, proteome in sides]
    engine = "{engine} ({engine_version})".format_map(similarity.details)
    messages.say(f"Engine {engine}: {hits:,} hits, for {shares[0]:.0%} and {shares[1]:.0%} of the proteins")
    if options["second_search"]:
        counts = zip(similarity.details["searched_again"], similarity.details["left_over"], strict=True)
        among = " and ".join(f"{n:,}" if n == left else f"the shortest {n:,} of {left:,}" for n, left in counts)
        messages.say(f"Second search: {candidates:,} candidates, among {among} proteins without a good hit")
    if not hits:
        messages.warn("no hits; check that both files hold proteins, or raise --evalue")
    if json_path:
        write_json(json_path, {**similarity.details, "hits": hits, "candidates": candidates, "share_with_hit": shares})
