"""The layout of a text table as people save it: any usual separator, quotes, blank rows, a title, a header."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from operator import itemgetter
from typing import TextIO

from data_loaders.text.files import count_lines, open_text
from data_loaders.text.headers import MAX_TITLE_ROWS, Row, find_header, usual_width, with_row_names
from ppialign.errors import InputError
from ppialign.naming.column_names import column_name, names_pair
from ppialign.naming.identifiers import whole_number
from ppialign.runtime.output import FilePath
from ppialign.tables import unguard

PIECE = 1 << 22  # characters that are read at once
SAMPLE_ROWS = 200  # enough to see the separator and what each column holds
MAX_COLUMNS = 100_000  # past any ortholog group; cells beyond it stay joined
MAX_BROKEN_CELL = 5000  # characters after a line break within quotes; past them, the quote is taken for a stray one

_SPACED = re.compile(
    r"[^\s,;]+ +[^\s,;]+(?: +[^\s,;]+| +-?\d+,\d[\deE+-]*)+"  # a b 0,5
    r"|\S+ +\S+\t[\d.]+|\S+\t\S+ +\d*\.\d+|\S+\t\t+\S+(?:\s+\S+)?"  # a b<tab>0.5, a<tab>b 0.5 and a<tab><tab>b
)
_BROKEN_CELL = rf'"(?<![^\t,;\n]")(?:[^"\t\n]|"")*+\n(?:[^"\t]|""){{0,{MAX_BROKEN_CELL}}}+"(?![^\t,;\n])'
_BROKEN_ROW = re.compile(rf"{_BROKEN_CELL}(?:.*?{_BROKEN_CELL})*.*")


@contextmanager
def open_table(path: FilePath, comments: str = "#", header: bool | None = None) -> Iterator[Table]:
    with open_text(path) as text:
        yield Table(text, comments, header)


def as_id(cell: str) -> str:
    """The id in a cell, without the apostrophe of our own tables or the `.0` of a data frame."""
    return whole_number(unguard(cell))


def split(line: str, separator: str) -> Row:
    """The stripped cells of a line, up to the last that is not empty. Spaces separate a line that lacks tabs."""
    line = line.rstrip()
    if separator == " " or (separator == "\t" and "\t" not in line):
        separator, cells = " ", line.split(None, MAX_COLUMNS)
    else:
        cells = line.split(separator, MAX_COLUMNS)
    if '"' in line and len(cells) <= MAX_COLUMNS:
        with suppress(csv.Error):  # a stray quote is part of its cell
            quoted = " ".join(cells) if separator == " " else line
            cells = next(csv.reader([quoted], delimiter=separator, skipinitialspace=True, strict=True))
    cells = list(map(str.strip, cells))
    while cells and not cells[-1]:
        cells.pop()
    return cells


class Table:
    """A table that is read once. Its layout is worked out from the first rows.

    A line that starts with one of `comments` is skipped, unless it starts with a match of `not_comment`. `header`
    overrides whether the first row is one.
    """

    def __init__(
        self, text: TextIO, comments: Sequence[str] = "#", header: bool | None = None, not_comment: str = ""
    ) -> None:
        self.name: str = text.name
        self.comments, self.ends_in_newline, self._text = tuple(comments), True, text
        # In quotes, "#1" is an id if the row has more cells, and a remark if not.
        marks = "|".join(map(re.escape, comments))
        self.comment_mark = f"(?!{not_comment})(?:{marks})" if not_comment else f"(?:{marks})"
        self._comment = re.compile(rf'[ \t,;]*+(?:"(?=(?:[^"]|"")*+"[\s,;"]*$))?{self.comment_mark}')
        self.head = _mended(self._read())
        filled = (line for line in lines_of(self.head) if line.strip('\n\t ,;"') and not self._comment.match(line))
        lines = [line[:10_000] for line in islice(filled, SAMPLE_ROWS)]
        self.separator = _find_separator(lines[min((len(lines) - 1) // 2, MAX_TITLE_ROWS) :])
        wide = (line for line in lines if len(split(line, self.separator)) > 1)
        # A sheet may have empty columns on its left.
        self.margin = min((line.removesuffix(line.lstrip(self.separator)) for line in wide), default="")

        self.header_cells: Row | None = None
        self.first_line = 1
        rows = self.first_rows(SAMPLE_ROWS)
        remarks = dict(self._remarks(rows))
        quoted = self.head.startswith('"')  # as R's header is by default
        line = find_header(rows, remarks, quoted) if header is None else min(rows, default=None) if header else None
        self.header_is_comment = line in remarks
        self._set_header((rows | remarks).get(line or 0), line + 1 if line else min(rows, default=1))

    def seek_header(self, is_header: Callable[[Row], object]) -> bool:
        """Take the first row that a known layout recognises as its header, wherever the general search settled."""
        if self.header_cells and is_header(self.header_cells):
            return True
        for number, line in enumerate(islice(lines_of(self.head), 3 * MAX_TITLE_ROWS), 1):
            row = split(line.removeprefix(self.margin).lstrip("#"), self.separator)
            if len(row) > 1 and is_header(row):
                self._set_header(row, number + 1)
                return True
        return False

    def _set_header(self, cells: Row | None, first_line: int) -> None:
        self.header_cells, self.first_line = cells, first_line
        self.sample = list(self.first_rows(SAMPLE_ROWS).values())
        self.width = usual_width(self.sample)
        names = cells and with_row_names(cells, self.sample, self.head.startswith('"'))
        self.header = list(map(column_name, names)) if names else None

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(f"{self.name}, line {line}: {message}" if line else f"{self.name}: {message}")

    def column(self, *names: str) -> int | None:
        """The position of the first of these names that the header has. `p Int` counts as `pInt`."""
        header = [name.replace("_", "") for name in self.header or ()]
        return next((header.index(key) for name in names if (key := name.replace("_", "")) in header), None)

    def columns(self, first: Sequence[str], second: Sequence[str]) -> tuple[int, int] | None:
        """The positions of two columns, if the header has one of the names of each."""
        one, other = self.column(*first), self.column(*second)
        return None if one is None or other is None else (one, other)

    def rows(self) -> Iterator[tuple[int, Row]]:
        """Each row of data with its line number."""
        for lines, data in self.pieces():
            yield from self.rows_of(lines.start, data.decode())

    def pieces(self) -> Iterator[tuple[range, bytes]]:
        """Whole lines below the header, some megabytes at a time, with their numbers."""
        line, text = self.first_line, self._below_header() or self._read()
        while text:
            data, self.ends_in_newline = self._without_margin(text).encode(), text.endswith("\n")
            yield (lines := range(line, line + count_lines(data) + (not self.ends_in_newline))), data
            line, text = lines.stop, self._read()

    def first_rows(self, count: int) -> dict[int, Row]:
        return dict(islice(self.rows_of(self.first_line, self._without_margin(self._below_header())), count))

    def rows_above_header(self) -> dict[int, Row]:
        """What was taken for a title."""
        above = self.head.split("\n", self.first_line - 1)[: self.first_line - 2] if self.header else []
        return dict(self.rows_of(1, self._without_margin("\n".join(above))))

    def rows_of(self, first_line: int, text: str) -> Iterator[tuple[int, Row]]:
        may_have_comments = any(mark[0] in text for mark in self.comments)
        for number, line in enumerate(lines_of(_mended(text)), first_line):
            if (
                not (may_have_comments and self._comment.match(line))
                and (cells := split(line, self.separator))
                and cells != self.header_cells
            ):
                yield number, cells

    def whole_text(self) -> Iterator[str]:
        """The file from its first character, for formats that turn out not to be tables."""
        yield self.head
        yield from iter(self._read, "")

    def lines(self) -> Iterator[tuple[int, str]]:
        """The whole text in numbered lines."""
        return enumerate((line for text in self.whole_text() for line in text.removesuffix("\n").split("\n")), 1)

    def _read(self) -> str:
        """Whole rows. After an odd number of quotes a cell may be open, so the lines up to the next odd one follow."""
        text, more = self._text.read(PIECE) + self._text.readline(), ""
        is_open = '"' in text and text.count('"') % 2
        while is_open and len(more) < MAX_BROKEN_CELL and not more.count('"') % 2 and (line := self._text.readline()):
            more += line
        return (text + more).replace("\ufeff", "")  # joined files have a byte-order mark before each part

    def _without_margin(self, text: str) -> str:
        return text.removeprefix(self.margin).replace(f"\n{self.margin}", "\n") if self.margin else text

    def _below_header(self) -> str:
        return "".join(self.head.split("\n", self.first_line - 1)[self.first_line - 1 :])

    def _remarks(self, rows: dict[int, Row]) -> Iterator[tuple[int, Row]]:
        """The comments above the first full row that may be a header, such as "#node1 node2", and are no sentence."""
        width = usual_width(rows.values())
        end = next((number for number, row in rows.items() if len(row) >= max(width, 2)), SAMPLE_ROWS)
        for number, line in enumerate(islice(lines_of(self.head), min(end, SAMPLE_ROWS)), 1):
            if (mark := self._comment.match(line)) and (cells := split(line[mark.end() :], self.separator)):
                fits = len(cells) == width or not rows or (self.separator != " " and self.separator in line)
                if "\t" in line or (fits and (names_pair(cells[:2]) or len(cells) > 9)):
                    yield number, cells


def _mended(text: str) -> str:
    """A cell's line breaks move to the end of its row, so that the lines keep their numbers."""
    if '"' not in text:
        return text
    return _BROKEN_ROW.sub(lambda row: row[0].replace("\n", " ") + "\n" * row[0].count("\n"), text)


def lines_of(text: str) -> Iterator[str]:
    """One at a time, because often only the first are needed."""
    return map(itemgetter(0), re.finditer(r".*\n|.+", text))


def _find_separator(lines: list[str]) -> str:
    """Tabs if most lines have them, and otherwise what cuts the most lines into the same number of cells."""
    lines = [re.sub(r'"[^"]*"', "text", line).strip(" \n") for line in lines]
    if all(map(_SPACED.fullmatch, lines)):
        return " "
    if 2 * sum("\t" in line for line in lines) > len(lines):
        return "\t"

    def agreement(separator: str) -> int:
        widths = Counter(width for line in lines if (width := len(line.split(separator.strip() or None))) > 1)
        return widths.total() + max(widths.values(), default=0)  # ortholog groups are ragged, so any cut counts

    best = max(";, ", key=agreement)
    return best if agreement(best) else "|" if agreement("|") else " "
