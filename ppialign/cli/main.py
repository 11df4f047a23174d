"""The `ppialign` command. Each subcommand is the `command` of the module with its name."""

from importlib import import_module

import click

from ppialign import __version__
from ppialign.errors import InputError

COMMANDS = "align", "evaluate", "predict", "inspect", "similarity", "convert", "fetch", "demo"


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"ppialign.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Align the protein-protein interaction networks of two species."""
