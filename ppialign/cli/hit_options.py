"""The options of every command that reads a table of hits."""

from __future__ import annotations

import click

from data_loaders.options import flag
from ppialign.cli.options import INPUT
from ppialign.model.score_types import SCORE_TYPES

similarity_option = click.option(
    "--similarity", type=INPUT, metavar="FILE", help="Hits: a BLAST, DIAMOND or MMseqs2 table, or three columns."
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


def check_score_options(context: click.Context) -> None:
    for name in "score_type", "similarity_columns":
        if context.params[name] and not context.params["similarity"]:
            raise click.UsageError(f"{flag(name)} describes a table of hits, so it needs --similarity")
