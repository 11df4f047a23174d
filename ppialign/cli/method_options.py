"""The options that make up `Settings`."""

from __future__ import annotations

from dataclasses import fields
from typing import Any

import click
from cloup import option_group

from data_loaders.options import flag
from ppialign.cli.options import Fraction, Options
from ppialign.errors import InputError
from ppialign.settings import CHOICES, DEFAULTS, Settings


def _choice(name: str, help: str) -> Any:
    kind, default = click.Choice(CHOICES[name], case_sensitive=False), getattr(DEFAULTS, name)
    return click.option(flag(name), type=kind, default=default, show_default=True, help=help)


SEQUENCE_WEIGHT = click.option(
    "--sequence-weight",
    type=Fraction(),
    default=DEFAULTS.sequence_weight,
    show_default=True,
    metavar="W",
    help="0 is topology alone and 1 is sequence alone.",
)
EFFORT = _choice("effort", "Trade time for quality.")
method_options = option_group(
    "Method",
    SEQUENCE_WEIGHT,
    _choice("objective", "The topological score to raise."),
    EFFORT,
    click.option("--refine/--no-refine", default=True, help="Improve the rounded matching by swaps.  [default: yes]"),
    _choice("edge_kernel", "How edge attributes are compared."),
    click.option(
        "--edge-attribute",
        metavar="NAME",
        help="What the kernel compares: weight, such as STRING's score, or heat for heat diffusion.",
    ),
    _choice("preset", "paper is KerGM as published, without refinement."),
)


def settings_of(options: Options) -> Settings:
    try:
        return Settings(**{field.name: options[field.name] for field in fields(Settings) if field.name in options})
    except InputError as error:
        raise click.UsageError(str(error)) from None
