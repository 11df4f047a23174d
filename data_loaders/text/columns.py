"""Read whole columns of a table with Arrow's CSV reader.

Arrow's own conversions to and from NumPy or Python lists import pandas, which would double the time of a small run.
So arrays leave Arrow through DLPack, and nothing but text enters it.
"""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress, groupby, islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from data_loaders.text.tables import Table
from ppialign.naming.column_names import MAX_WIDTH
from ppialign.naming.identifiers import examples

BLOCK_CELLS, BLOCK_PIECES = 3_000_000, 16  # at most; Python sees each distinct cell of a block once
WORKERS = 2  # one thread cannot decompress fast enough for more

_TEXT = pa.dictionary(pa.int32(), pa.string())
_UNIT_SEPARATOR = "\x1f"  # text that holds it is refused as binary
_MEMORY = pa.system_memory_pool()  # the default pool reserves a gigabyte of address space, which `ulimit -v` counts


class Cells(NamedTuple):
    """Row r holds `values[codes[r]]`."""

    codes: NDArray[np.integer]
    values: list[Any]


@dataclass(frozen=True)
class Block:
    """Some rows of a table, with the columns that were asked for by position."""

    table: Table
    lines: NDArray[np.intp]
    texts: dict[int, Cells]
    parsed: dict[int, NDArray[Any]]  # the columns in which Arrow found only plain numbers

    def __len__(self) -> int:
        return len(self.lines)

    def where(self, keep: NDArray[np.bool_]) -> Block:
        rows = slice(None) if keep.all() else np.flatnonzero(keep)
        texts = {k: Cells(codes[rows], values) for k, (codes, values) in self.texts.items()}
        return Block(self.table, self.lines[rows], texts, {k: values[rows] for k, values in self.parsed.items()})

    def distinct(self, columns: Sequence[int]) -> Cells:
        """The distinct combinations of some columns, as tuples."""
        texts, keys = [self.texts[k] for k in columns], np.zeros(len(self), np.int64)
        for codes, values in texts:
            if (int(keys.max(initial=0)) + 1) * len(values) >= 2**62:
                keys = np.unique(keys, return_inverse=True)[1]
            keys = keys * len(values) + codes
        found, keys = np.unique(keys, return_inverse=True)
        rows = np.empty(len(found), np.intp)
        rows[keys] = np.arange(len(self))
        picked = (map(values.__getitem__, codes[rows].tolist()) for codes, values in texts)
        return Cells(keys, list(zip(*picked, strict=True)) or [()] * len(found))

    def numbers(self, column: int) -> NDArray[Any]:
        """NaN where a cell holds none. The other cells tell whether `1,234` has a decimal comma or thousands."""
        if column in self.parsed:
            return self.parsed[column]
        codes, cells = self.texts[column]
        with suppress(ValueError):
            return np.array([float(cell or "nan") for cell in cells]).take(codes)
        unclear = np.array([bool(re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell)) for cell in cells])
        points = {mark for cell in compress(cells, ~unclear) for mark in re.findall("[.,]", cell)[-1:]}
        if len(points) != 1 and (commas := unclear & ["," in cell for cell in cells]).any():
            found = f"the comma in '{cells[commas.argmax()]}' may mark decimals or thousands"
            self.refuse(commas[codes], f"{found}; write numbers with a decimal point and no grouping")
        grouping = re.compile(rf"(?<=\d)(?<!^0)[{'.' if points == {','} else ','}\s](?=\d{{3}}(?!\d))")
        return np.array([as_number(grouping.sub("", cell)) for cell in cells]).take(codes)

    def scores(self, column: int, *, signed: bool = False) -> NDArray[Any]:
        values, cells = self.numbers(column), self.texts.get(column)
        if not (valid := np.isfinite(values) & (signed or values >= 0)).all():
            expected = f"expected a finite score{'' if signed else ' of 0 or more'} in column {column + 1}"
            found = examples([cells.values[cells.codes[valid.argmin()]] if cells else values[valid.argmin()]])
            self.refuse(~valid, f"{expected}, found '{found}'; correct or remove the row")
        return values

    def refuse(self, faulty: NDArray[np.bool_], message: str) -> None:
        """Raise an error at the first faulty row, if there is one."""
        if faulty.any():
            raise self.table.error(message, int(self.lines[faulty.argmax()]))


@dataclass(frozen=True)
class ColumnReader:
    """The columns to read from a table whose rows have `width` cells."""

    table: Table
    width: int
    texts: Collection[int]
    numbers: Collection[int] = ()
    required: int = 0  # the cells that every row must have, if not all
    may_be_wider: bool = False
    number_type: str = "float64"  # to try first
    counts: Collection[int] = ()  # the columns of numbers that are whole, which are quicker to parse

    def blocks(self) -> Iterator[Block]:
        """The rows in order. Pieces of text are parsed in the background while the next are read."""
        if self.width > MAX_WIDTH:
            limit = f"more than the limit of {MAX_WIDTH} columns; write one pair of ids a line"
            raise self.table.error(limit, self.table.first_line)
        piece_cells = (self.table.head.count("\n") + 1) * (len(self.texts) + len(self.numbers))
        size = min(BLOCK_CELLS // piece_cells + 1, BLOCK_PIECES)
        pieces = self.table.pieces()
        with ThreadPoolExecutor(WORKERS) as pool:
            ahead = pool.map(self._parse, islice(pieces, size))
            while True:
                # The next batch is started before this one is collected, so that the workers never wait.
                batch, ahead = ahead, pool.map(self._parse, islice(pieces, size))
                if not (parsed := list(batch)):
                    break
                for _, alike in groupby((one for one in parsed if len(one[1])), lambda one: one[0].schema):
                    yield self._join(*zip(*alike, strict=True))
        _MEMORY.release_unused()  # the workers' heaps would otherwise stay as large as they ever were

    def _join(self, pieces: Sequence[Any], lines: Sequence[NDArray[np.intp]]) -> Block:
        joined = pa.concat_tables(pieces).unify_dictionaries(_MEMORY)
        columns = {int(name): joined[name] for name in joined.column_names}
        parsed = {k: _joined(column.chunks) for k, column in columns.items() if column.type != _TEXT}
        return Block(
            self.table, np.concatenate(lines), {k: _cells(columns[k]) for k in columns.keys() - parsed}, parsed
        )

    def _parse(self, numbered: tuple[range, bytes]) -> tuple[Any, NDArray[np.intp]]:
        """Arrow's table and the number of each line. Arrow takes only rows of one width, so others are tidied first."""
        odd = {"", *(self.table.header_cells or ())}  # of a blank row, or of the header that joined files repeat
        for (text, lines), kind in zip(self._as_written(*numbered), (self.number_type, _TEXT), strict=False):
            with suppress(pa.ArrowInvalid):
                piece = self._read(text, kind, delimiter=self.table.separator)
                if len(piece) == len(lines) > 0 and any(
                    odd.isdisjoint(_cells(piece[str(k)]).values) for k in self.texts
                ):
                    return piece, lines
        rows = dict(self._tidied(numbered[0].start, numbered[1].decode()))
        text = "\n".join([*rows.values(), "\n"]).encode()
        return self._read(text, _TEXT, delimiter=_UNIT_SEPARATOR, quote_char=False), np.fromiter(rows, np.intp)

    def _as_written(self, span: range, data: bytes) -> Iterator[tuple[bytes, NDArray[np.intp]]]:
        """The text with the number of each line, and then the same without comments, blank lines and padding."""
        separator, comments = self.table.separator.encode(), tuple(map(str.encode, self.table.comments))
        if b'"' in data and separator + b' "' in data:
            return
        comment = re.compile(rb"[ \t,;]*" + self.table.comment_mark.encode())
        has_comments = any(mark[:1] in data for mark in comments) and re.search(b"\n" + comment.pattern, b"\n" + data)
        if not has_comments and not (separator == b" " and b"\t" in data):
            yield data, np.arange(span.start, span.stop)
        rows = data.split(b"\n")
        kept = [k for k, row in enumerate(rows) if row and not (has_comments and comment.match(row))]
        rows = [b" ".join(rows[k].split()) for k in kept] if separator == b" " else [rows[k] for k in kept]
        yield b"\n".join([*rows, b"\n"]), np.array(kept, np.intp) + span.start

    def _tidied(self, first_line: int, text: str) -> Iterator[tuple[int, str]]:
        """The rows one by one, each filled up to the width."""
        table, written = self.table, text.split("\n")
        for line, row in table.rows_of(first_line, text):
            is_last = line - first_line == len(written) - 1  # and has no line end
            marked = (table.separator != " ") * (written[line - first_line].count(table.separator) + 1)
            is_short = max(len(row), marked) < (self.width if is_last else self.required or self.width)
            if is_short or (len(row) > self.width and not self.may_be_wider):
                remedy = "the file may be truncated: complete the row or download it again"
                found = f"expected {self.width} columns, found {len(row)} ({examples(row)})"
                raise table.error(f"{found}; {remedy if is_last and is_short else 'correct or remove the row'}", line)
            yield line, _UNIT_SEPARATOR.join((row + [""] * self.width)[: self.width])

    def _read(self, text: bytes, number: Any, **dialect: Any) -> Any:
        types = {str(k): "int32" if k in self.counts and number is not _TEXT else number for k in self.numbers}
        types |= {str(k): _TEXT for k in self.texts}
        # Arrow's threads would need the interpreter to let go of Python's bytes, perhaps while it shuts down.
        copy = pa.allocate_buffer(len(text), _MEMORY)
        memoryview(copy).cast("B")[:] = text
        whole = csv.ReadOptions(use_threads=False, block_size=len(text) + 1, column_names=map(str, range(self.width)))
        wanted = csv.ConvertOptions(check_utf8=False, column_types=types, include_columns=types, null_values=[])
        return csv.read_csv(pa.BufferReader(copy), whole, csv.ParseOptions(**dialect), wanted, _MEMORY)


def as_number(cell: str) -> float:
    """NaN for a cell that holds none."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan


def _cells(column: Any) -> Cells:
    """A column whose chunks share one dictionary."""
    values = column.chunk(0).dictionary.to_pylist()
    return Cells(_joined(chunk.indices for chunk in column.chunks), list(map(str.strip, values)))


def _joined(chunks: Iterable[Any]) -> NDArray[Any]:
    return np.concatenate([np.from_dlpack(chunk) for chunk in chunks if len(chunk)])
