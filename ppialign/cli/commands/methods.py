"""`ppialign methods`"""

from __future__ import annotations

import click

from ppialign.cli.messages import printable
from ppialign.cli.options import INPUT


@click.command("methods", short_help="Print a run's methods paragraph, with the works to cite.")
@click.argument("path", type=INPUT, metavar="RUN.json")
def command(path: str) -> None:
    """Print a paragraph for a paper: the run's databases and releases, filters, versions and seed, and what to cite.

    \b
      ppialign methods run.json
    """
    from data_loaders.runs import read_run
    from ppialign.runs.methods import methods_paragraph

    click.echo("\n".join(map(printable, methods_paragraph(read_run(path).summary).split("\n"))))
