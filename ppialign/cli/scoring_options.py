"""The options that say which species a command reads, and what its result is scored against."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import click

from ppialign.cli.options import INPUT

SPECIES_OPTIONS = (
    click.option("--species", type=INPUT, metavar="TABLE", help="A row for each species, in place of the networks."),
    click.option(
        "--leave-out", multiple=True, metavar="NAME", help="A species of the table to do without. Repeatable."
    ),
)
ANNOTATION_OPTIONS = (
    click.option(
        "--annotations",
        multiple=True,
        type=INPUT,
        metavar="FILE...",
        help="GO terms: GAF, gene2go, eggNOG-mapper, InterProScan or IsoBase. Each file finds its species.",
    ),
    click.option("--ontology", type=INPUT, metavar="FILE.obo", help="Count a term's ancestors too, and name terms."),
    click.option("--all-evidence", is_flag=True, help="Count inferred terms in scores too, as predictions do."),
)
PREDICTING_OPTIONS = (
    *ANNOTATION_OPTIONS,
    click.option("--experimental-only", is_flag=True, help="Predict without the inferred terms, such as IEA."),
)
SCORING_OPTIONS = (
    click.option(
        "--truth", multiple=True, type=INPUT, metavar="FILE", help="Known pairs or ortholog groups, to check the pairs."
    ),
    *ANNOTATION_OPTIONS,
)
null_option = click.option(
    "--null",
    type=click.IntRange(1, 10_000),
    metavar="N",
    help="Align N rewired copies, to show how much of EC and S3 is found anyway.",
)


def uses_inferred(options: Mapping[str, Any]) -> bool:
    """Whether a prediction draws on inferred terms. Most species have no others, so it does unless told not to."""
    if options.get("experimental_only") and options.get("all_evidence"):
        raise click.UsageError("--experimental-only contradicts --all-evidence; give one of them")
    return not options.get("experimental_only")
