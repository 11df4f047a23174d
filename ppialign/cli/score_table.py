"""How `evaluate` hands over its scores: as JSON, as a table, and as lines to read."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from ppialign.cli.messages import Messages, printable
from ppialign.cli.outputs import write_json
from ppialign.runtime.output import is_standard_output
from ppialign.tables import write_table

if TYPE_CHECKING:
    from evaluation import Evaluation


def write_scores(
    results: Sequence[Evaluation],
    output: str | None,
    json_path: str | None,
    outputs: Sequence[str | None],
    messages: Messages,
) -> None:
    """`outputs` are all that the command writes, of which one may have taken standard output."""
    if json_path:
        documents = [{"alignment": result.name, **result.as_dict()} for result in results]
        write_json(json_path, documents[0] if len(results) == 1 else {"alignments": documents})

    lines = []
    for result in results:
        lines += ["", result.name] if len(results) > 1 else []
        lines += result.summary().split("\n")
    output_is_free = not any(is_standard_output(path) for path in outputs if path)
    if not output and output_is_free and sys.stdout.isatty():  # the table is too wide to read there
        messages.close()
        click.echo("\n".join(map(printable, lines)))
        return
    messages.say(*lines)
    if output or output_is_free:
        _write_table(results, output or "-")


def _write_table(results: Sequence[Evaluation], path: str) -> None:
    rows = [result.as_row() for result in results]
    names = list(dict.fromkeys(name for row in rows for name in row))
    cells = ([round(value, 6) if isinstance(value, float) else value for value in map(row.get, names)] for row in rows)
    write_table(path, names, cells)
