"""The options that say which species a command reads, and what its result is scored against."""

from __future__ import annotations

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
    click.option("--all-evidence", is_flag=True, help="Keep terms inferred from sequence or from interactions."),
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
