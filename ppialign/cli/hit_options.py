"""The options of every command that reads a table of hits."""

from __future__ import annotations

import click

from data_loaders.options import flag
from ppialign.cli.options import INPUT, is_given
from ppialign.model.score_types import SCORE_TYPES

SEARCH_KEYWORDS = "engine", "max_hits", "evalue", "second_search"  # the search takes these options as they are

similarity_option = click.option(
    "--similarity",
    multiple=True,
    type=INPUT,
    metavar="FILE",
    help="Hits of BLAST, DIAMOND, MMseqs2 or Foldseek, three columns, or known orthologs. Repeatable.",
)
pair_option = click.option(
    "--pair",
    "pairs",
    multiple=True,
    type=(str, str, INPUT),
    metavar="NET NET FILE",
    help="Hits between two networks, given by name or number, where the ids cannot tell. Repeatable.",
)
sequences_option = click.option(
    "--sequences",
    multiple=True,
    type=INPUT,
    metavar="FA...",
    help="FASTA files to search for hits: one for each network, or for each that has no sequences yet.",
)
SCORE_OPTIONS = (
    click.option(
        "--score-type",
        type=click.Choice(SCORE_TYPES, case_sensitive=False),
        help="What the scores of the hits are.  [default: as the format or the header says, else similarity]",
    ),
    click.option(
        "--similarity-columns", metavar="OUTFMT", help="BLAST's -outfmt string, such as '6 qseqid sseqid bitscore'."
    ),
)


EVIDENCE_OPTIONS = similarity_option, pair_option, *SCORE_OPTIONS, sequences_option


def check_search_options(searches: bool) -> None:
    """Catch the options that would be ignored."""
    for name in () if searches else SEARCH_KEYWORDS:
        if is_given(click.get_current_context(), name):
            raise click.UsageError(f"{flag(name)} controls the search, so it needs --sequences")
