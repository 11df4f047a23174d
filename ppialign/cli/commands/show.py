"""`ppialign show`"""

from __future__ import annotations

import os
from dataclasses import asdict

import click

from ppialign.cli import from_run
from ppialign.cli.genes import asked_genes, check_figure, genes_option
from ppialign.cli.messages import Messages, printable
from ppialign.cli.options import INPUT, OUTPUT, RecordedCommand, json_option, quiet_option
from ppialign.cli.outputs import check_outputs, write_json
from ppialign.errors import InputError
from ppialign.naming.identifiers import examples
from ppialign.runtime.output import is_standard_output


@click.command("show", cls=RecordedCommand, short_help="Show what a run says about some proteins.")
@click.argument("path", type=INPUT, metavar="RUN.json")
@click.argument("proteins", nargs=-1, metavar="PROTEIN...")
@genes_option
@click.option("--all", "whole", is_flag=True, help="Compare every plausible counterpart, and cut no list short.")
@click.option("--figure", type=OUTPUT, metavar="FILE", help="Draw the neighbourhood, as .pdf, .svg or .png.")
@json_option
@quiet_option
def command(
    path: str,
    proteins: tuple[str, ...],
    genes: str | None,
    whole: bool,
    figure: str | None,
    json_path: str | None,
    messages: Messages,
) -> None:
    """Show each protein's counterparts with their reasons, and which of its interactions are conserved.

    \b
      ppialign show run.json ftsZ ftsA --figure divisome.pdf

    RUN.json is the summary of align, align-many or transfer, whose predictions are shown too. A protein is any id or
    name, of any species. The exit code is 1 if a name is unknown or ambiguous.
    """
    if not proteins and not genes:
        raise click.UsageError("name a protein after RUN.json, or give --genes FILE")
    check_figure(figure)
    from data_loaders.runs import read_run

    run = read_run(path)
    check_outputs([figure, json_path], [path, genes, *from_run.files_of(run, {})])
    from evaluation import look_up
    from evaluation.lookup.text import answer_lines

    archive = from_run.open_archive(run, messages)
    answers = look_up(archive, asked_genes(proteins, genes, archive.comparison).names)
    messages.close()
    if json_path:
        write_json(json_path, list(map(asdict, answers)))
    is_drawn = any(answer.protein and answer.status != "not in the network" for answer in answers)
    if figure and is_drawn:
        from evaluation.lookup.drawing import write_neighbourhood

        write_neighbourhood(answers, figure)
    if not (json_path and is_standard_output(json_path)):
        click.echo("\n".join(map(printable, answer_lines(answers, whole))))
    if failed := dict.fromkeys(answer.query for answer in answers if answer.status in ("unknown", "ambiguous")):
        hint = "; give a file of names with --genes" if any(map(os.path.isfile, failed)) else ""
        raise InputError(f"unknown or ambiguous: {examples(failed, 10)}{hint}")
    if figure and not is_drawn:
        raise InputError(f"{figure} is not drawn, because none of the proteins is in a network")
