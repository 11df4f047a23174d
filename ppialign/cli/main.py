"""The `ppialign` command. Each subcommand is the `command` of the module with its name."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from ppialign import __version__
from ppialign.cli import process
from ppialign.cli.messages import printable
from ppialign.errors import InputError

COMMANDS = (
    *("transfer", "align", "align-many", "show", "pathway", "methods", "evaluate", "predict"),
    *("inspect", "similarity", "convert", "fetch", "demo"),
)


@contextmanager
def _one_line_errors() -> Iterator[None]:
    """Turn each expected failure into one line and an exit code."""
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        text = " ".join(error.format_message().split())
        if error.ctx and isinstance(error, click.MissingParameter | click.NoSuchOption):
            text += f" See '{error.ctx.command_path} --help'."
        raise click.UsageError(printable(text)) from None  # without a context, click prints no lines of usage
    except InputError as error:
        raise click.ClickException(printable(str(error))) from None
    except BrokenPipeError:
        raise click.exceptions.Exit(process.CLOSED_PIPE) from None
    except OSError as error:
        text = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
        raise click.ClickException(printable(text)) from None
    except MemoryError:
        raise click.ClickException("out of memory; allow the job more, or filter the input (--min-score)") from None
    except KeyboardInterrupt:
        raise click.exceptions.Exit(process.INTERRUPTED) from None


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = f"ppialign.cli.commands.{cmd_name.replace('-', '_')}"
        return import_module(module).command if cmd_name in COMMANDS else None

    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        with _one_line_errors():
            return super().make_context(*arguments, **options)

    def invoke(self, ctx: click.Context) -> object:
        with _one_line_errors():
            return super().invoke(ctx)


@click.group(
    "ppialign",
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="Exit codes: 0 done, 1 bad data or a failed read or write, 2 misuse, 130 Ctrl-C.",
)
@click.version_option(__version__)
def main() -> None:
    """Align the protein-protein interaction networks of two or more species.

    \b
      ppialign transfer mine.fa string:yeast string:human -o interactions.tsv --report report.html
      ppialign align string:yeast string:human -o alignment.tsv --json run.json --report report.html
      ppialign show run.json ACT1
      ppialign align yeast.tsv human.tsv --similarity hits.tsv -o alignment.tsv
      ppialign demo            try it on simulated species
      ppialign COMMAND --help  the options of a command
    """
