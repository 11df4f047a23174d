"""Tab-separated tables in which users' text stays text.

A spreadsheet runs a cell that starts with =, +, - or @, so such text is written after an apostrophe, which `unguard`
takes off again. Text that would break its row or pass for a comment is put in double quotes, as in CSV.
"""

from __future__ import annotations

import csv
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from itertools import chain, islice
from typing import IO, TYPE_CHECKING, Any

from ppialign.runtime.output import FilePath, open_output

if TYPE_CHECKING:
    import pandas as pd

    from ppialign.model.counterparts import Counterparts
    from ppialign.model.one_to_one import Matching

__all__ = [
    "alignment_columns",
    "join_list",
    "split_list",
    "unguard",
    "write_alignment",
    "write_counterparts",
    "write_table",
]

ROWS_AT_ONCE = 10_000  # few calls to write, and little text held

# Apostrophes that are there already count too, so that guarding can always be undone.
_FORMULA = re.compile(r"[\s']*[=+\-@]")
_NEEDS_QUOTES = re.compile(r'^[\s"#]|[\t\r\n]|\s$')
_SPLITS_A_LIST = re.compile(r'^"|[,\r\n]')


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    """Take off the apostrophe that keeps a name from being run as a formula.

    Args:
        text: a cell of one of our tables.

    Returns:
        The name as it was given.

    >>> unguard("'=A1"), unguard("5'-nucleotidase")
    ('=A1', "5'-nucleotidase")
    """
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def join_list(names: Iterable[str]) -> str:
    """Several names for one cell, with commas between them.

    Args:
        names: one that holds a comma or starts with a double quote is put in double quotes, as in CSV.

    Returns:
        The text that `split_list` takes apart again.

    >>> join_list(["ARG2", "ARG5,6"])
    'ARG2,"ARG5,6"'
    """
    return ",".join(_quoted(name) if _SPLITS_A_LIST.search(name) else name for name in names)


def split_list(text: str) -> list[str]:
    """The names in a cell that lists several.

    Args:
        text: the cell, after `unguard`.

    Returns:
        The names as they were given.

    >>> split_list('ARG2,"ARG5,6"')
    ['ARG2', 'ARG5,6']
    """
    return next(csv.reader([text]))


def _quoted(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""'))


def cell(value: object) -> str:
    """A value as it stands in a table. None and NaN leave the cell empty, and a tuple lists names."""
    if isinstance(value, tuple):
        value = join_list(map(str, value))
    if isinstance(value, str):
        text = guard(value)
        return _quoted(text) if _NEEDS_QUOTES.search(text) else text
    if value is None or value != value:
        return ""
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def write_table(target: FilePath | IO[str], header: Sequence[str] | None, rows: Iterable[Iterable[object]]) -> None:
    """Write to an open file, or whole or not at all to a path.

    Args:
        target: a path, "-" for standard output, or an open text file.
        header: the columns' names, or None.
        rows: give numbers as numbers, rounded as they should read. None and NaN leave a cell empty.

    >>> write_table("genes.tsv", ["gene", "score"], [("=A1", -0.5)])
    >>> open("genes.tsv").read().split()
    ['gene', 'score', "'=A1", '-0.5']
    """
    _write_lines(target, (map(cell, row) for row in chain([header] if header else [], rows)))


def alignment_columns(alignment: Matching) -> dict[str, list[object]]:
    """The columns of alignment.tsv by name. `pandas.DataFrame` takes them as they are.

    Args:
        alignment: what `align` or `read_matching` returns. A column that the latter did not find is empty.

    Returns:
        A list for each column, with one value a pair.

    >>> from ppialign import Network, align
    >>> found = align(Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")]), anchors={"a": "y"})
    >>> alignment_columns(found)["protein2"]
    ['y', 'x']
    """
    return alignment.table()


def write_alignment(alignment: Matching, target: FilePath | IO[str]) -> None:
    """Write the table that `ppialign align` writes, whole or not at all.

    Args:
        alignment: what `align` or `read_matching` returns.
        target: a path, "-" for standard output, or an open text file.

    >>> from ppialign import Network, align
    >>> write_alignment(align(Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")])), "alignment.tsv")
    >>> open("alignment.tsv").readline().split()[:4]
    ['protein1', 'protein2', 'confidence', 'evidence']
    """
    write_columns(target, alignment.table())


def write_counterparts(counterparts: Counterparts, target: FilePath | IO[str]) -> None:
    """Write the table that `ppialign align --counterparts` writes, whole or not at all.

    Args:
        counterparts: `Alignment.counterparts`, or what `find_counterparts` returns.
        target: a path, "-" for standard output, or an open text file.

    >>> from ppialign import Network, align
    >>> found = align(Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")]), [("a", "x", 300)])
    >>> write_counterparts(found.counterparts, "counterparts.tsv")
    >>> open("counterparts.tsv").readlines()[1].split()[:2]
    ['a', 'x']
    """
    write_columns(target, counterparts.table())


def write_columns(target: FilePath | IO[str], columns: Mapping[str, Sequence[object]]) -> None:
    """As `write_table`, and many times as fast."""
    _write_lines(target, chain([map(cell, columns)], zip(*map(_cells, columns.values()), strict=True)))


def _cells(column: Sequence[Any]) -> Iterable[str]:
    """Each distinct value is formatted once. Lists seldom repeat, so the names in them are checked instead."""
    if set(map(type, column)) == {tuple} and all(map(_is_plain, set(chain.from_iterable(column)))):
        return map(",".join, column)
    texts = {value: cell(value) for value in set(column)}
    return column if all(text is value for value, text in texts.items()) else map(texts.__getitem__, column)


def _is_plain(name: object) -> bool:
    return cell((name,)) == name


def write_frame(target: FilePath | IO[str], table: pd.DataFrame) -> None:
    write_columns(target, {name: table[name].tolist() for name in table})


def _write_lines(target: FilePath | IO[str], rows: Iterable[Iterable[str]]) -> None:
    with open_output(target) if isinstance(target, str | os.PathLike) else nullcontext(target) as file:
        lines = map("\t".join, rows)
        while block := list(islice(lines, ROWS_AT_ONCE)):
            file.write("\n".join(block) + "\n")
