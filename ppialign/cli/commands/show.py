"""`ppialign show`"""

from __future__ import annotations

import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ppialign.cli import from_run, summary
from ppialign.cli.messages import printable
from ppialign.cli.options import INPUT, OUTPUT, RecordedCommand, json_option
from ppialign.cli.outputs import check_outputs, write_json
from ppialign.cli.reader_options import read_networks
from ppialign.errors import InputError
from ppialign.naming.identifiers import examples
from ppialign.runtime.output import is_standard_output

if TYPE_CHECKING:
    from data_loaders.runs import SavedRun
    from evaluation.lookup.catalogue import Catalogue

FIGURE_KINDS = ".pdf", ".svg", ".png"
_HEADERS = {"gene", "genes", "protein", "proteins", "id", "name", "symbol", "gene_name", "gene_id", "gene_symbol"}


@click.command("show", cls=RecordedCommand, short_help="Show what a run says about some proteins.")
@click.argument("path", type=INPUT, metavar="RUN.json")
@click.argument("proteins", nargs=-1, metavar="PROTEIN...")
@click.option("--genes", type=INPUT, metavar="FILE", help="Read the names from the first column of this file.")
@click.option("--all", "whole", is_flag=True, help="Compare every plausible counterpart, and cut no list short.")
@click.option("--figure", type=OUTPUT, metavar="FILE", help="Draw the neighbourhood, as .pdf, .svg or .png.")
@json_option
def command(
    path: str, proteins: tuple[str, ...], genes: str | None, whole: bool, figure: str | None, json_path: str | None
) -> None:
    """Show each protein's counterparts with their reasons, and which of its interactions are conserved.

    \b
      ppialign show run.json ftsZ ftsA --figure divisome.pdf

    RUN.json is the summary of `align --json`. A protein is any id or name, of either species. The exit code is 1 if a
    name is unknown or ambiguous.
    """
    if not proteins and not genes:
        raise click.UsageError("name a protein after RUN.json, or give --genes FILE")
    if figure and Path(figure).suffix.lower() not in FIGURE_KINDS:
        raise click.UsageError(f"the name of a figure must end in {', '.join(FIGURE_KINDS)}; found {figure}")
    check_outputs([figure, json_path], [path, genes])
    from evaluation import look_up
    from evaluation.lookup.text import answer_lines

    names = [name for typed in proteins for name in typed.split(",") if name.strip()] + (
        _read_genes(genes) if genes else []
    )
    run = from_run.open_run(path)
    answers = look_up(run.summary if "archive" in run.summary else _read_again(run), names)
    if json_path:
        write_json(json_path, list(map(asdict, answers)))
    is_drawn = figure and any(answer.protein for answer in answers)
    if figure and is_drawn:
        from evaluation.lookup.drawing import write_neighbourhood

        write_neighbourhood(answers, figure)
    if not (json_path and is_standard_output(json_path)):
        click.echo("\n".join(map(printable, answer_lines(answers, whole))))
    if failed := dict.fromkeys(answer.query for answer in answers if answer.status in ("unknown", "ambiguous")):
        hint = "; give a file of names with --genes" * any(map(os.path.isfile, failed))
        raise InputError(f"unknown or ambiguous: {examples(failed, 10)}{hint}")
    if figure and not is_drawn:
        raise InputError(f"{figure} is not drawn, because none of the proteins is in a network")


def _read_genes(path: str) -> list[str]:
    """The first column of a table, or all of a single row."""
    from data_loaders.text.tables import open_table
    from ppialign.naming.column_names import column_name
    from ppialign.tables import unguard

    with open_table(path, header=False) as table:
        rows = [row for _, row in table.rows()]
        names = rows[0] if len(rows) == 1 else [row[0] for row in rows]
        names = names[bool(names) and column_name(names[0]).rstrip("12") in _HEADERS :]
        if not any(names):
            raise table.error("no names; give one protein a line")
    return [unguard(name) for name in names if name]


def _read_again(run: SavedRun) -> Catalogue:
    """For a summary without an archive."""
    reader = from_run.run_options(run, run.options.get("reader", {}))
    first, second = read_networks(from_run.network_paths(run), reader)
    path = from_run.alignment_path(run)
    if not path or (pairs := from_run.run_alignment(path, first, second)) is None:
        raise InputError(f"{run.path}: the run's table of pairs is gone, or went to a pipe; align again with --json")
    table = from_run.run_options(run, ["similarity"]).get("similarity")
    hits = table and from_run.read_hits(
        (first, second), table, *map(run.options.get, ("score_type", "similarity_columns"))
    )
    return summary.catalogue(pairs, hits, reader)
