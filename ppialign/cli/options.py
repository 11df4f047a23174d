"""Options and value types that several commands share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import click
import cloup
from click.core import ParameterSource

from data_loaders.fetch.organisms import parse_source
from ppialign.cli.messages import Messages
from ppialign.errors import InputError

Options = Mapping[str, Any]
"""The values of a command's options, by their names in Python."""

LISTING = "--sequences", "--annotations"
_ARGUMENTS = "typed arguments"


class _Input(click.Path):
    """A file, or a species in a database, such as string:yeast."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return value if parse_source(value) else super().convert(value, param, ctx)
        except InputError as error:
            self.fail(str(error), param, ctx)


INPUT = _Input(exists=True, dir_okay=False, allow_dash=True)
OUTPUT = click.Path(readable=False, allow_dash=True)  # `check_outputs` judges it


class Fraction(click.FloatRange):
    """A number from 0 to 1. Unlike a plain range it refuses NaN."""

    def __init__(self) -> None:
        super().__init__(0, 1)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return number if number == number else self.fail(f"{value} is not in the range 0<=x<=1.", param, ctx)


def _open_messages(ctx: click.Context, param: click.Parameter, quiet: bool) -> Messages:
    return ctx.with_resource(Messages(quiet).session())


output_option = click.option(
    "-o", "--output", type=OUTPUT, default="-", metavar="FILE", help="Write the table here, not to standard output."
)
json_option = click.option(
    "--json", "json_path", type=OUTPUT, metavar="FILE", help="Write a summary as JSON; - is standard output."
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    show_default=True,
    metavar="N",
    help="The same input and seed give the same result.",
)
threads_option = click.option(
    "--threads",
    type=click.IntRange(min=1),
    metavar="N",
    help="Use at most N threads.  [default: every core that the process may use]",
)
quiet_option = click.option(
    "-q", "--quiet", "messages", is_flag=True, callback=_open_messages, help="Print only warnings and errors."
)


def is_given(context: click.Context, name: str) -> bool:
    return context.get_parameter_source(name) is not ParameterSource.DEFAULT


def typed_arguments(context: click.Context) -> list[str]:
    return context.meta.get(_ARGUMENTS, [])


class RecordedCommand(cloup.Command):
    """Keeps the arguments as they were typed, and lets an option of `LISTING` take the files that follow it."""

    def longest_list(self, args: list[str]) -> int:
        """How many files one such option takes at most. Further ones are the command's own arguments."""
        return len(args)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.meta[_ARGUMENTS] = list(args)
        repeated: list[str] = []
        option, taken = "", 0
        for word in args:
            if word.startswith("-") and word != "-":
                option, has_value, _ = word.partition("=")
                taken = len(has_value)
            elif option in LISTING and taken < self.longest_list(args):
                repeated += [option] if taken else []
                taken += 1
            repeated.append(word)
        return super().parse_args(ctx, repeated)


class PairCommand(RecordedCommand):
    """For two species, so that the networks may follow the two files of an option."""

    def longest_list(self, args: list[str]) -> int:
        is_for_more = any(word.partition("=")[0] in ("--groups", "--species", "--from") for word in args)
        return len(args) if is_for_more else 2
