"""Find the header among the titles, remarks and rows at the top of a table."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from ppialign.naming.column_names import MAX_WIDTH, PROTEIN, column_name, names_pair, protein_columns, role, sides

Row = list[str]

MAX_TITLE_ROWS = 10

_NUMBER = re.compile(r"[-+]?(?:\d[\d.,\xa0\u202f]*|[.,]\d+)(?:e[-+]?\d+)?|[-+]?(?:nan|inf|infinity)", re.IGNORECASE)
_NO_VALUE = {"", "na", "n_a", "null", "none"}


def find_header(rows: dict[int, Row], remarks: dict[int, Row], is_quoted: bool) -> int | None:
    """The line of the header. Of several candidates above the data, the others are titles."""
    width = usual_width([*rows.values()][len(rows) // 2 :])
    found: list[tuple[bool, bool, bool, int]] = []
    for line, written in sorted([*islice(rows.items(), MAX_TITLE_ROWS), *[*remarks.items()][-MAX_TITLE_ROWS:]]):
        below = [other for number, other in rows.items() if number > line and other != written]
        row = with_row_names(written, below, is_quoted)[:MAX_WIDTH]
        is_header, may_be_data = _judge(row, below)
        if is_header and len(row) >= width - (line in rows) and not (found and may_be_data):
            found.append((len(row) == width, names_pair(written[:2]), line in rows, line))
            if line in rows and sides(list(map(column_name, row)), 0) == [0, 1]:  # no title is `source target`
                break
        elif may_be_data and line in rows and len(written) == width:
            break
    return max(found)[-1] if found else None


def _judge(row: Row, below: Sequence[Row]) -> tuple[bool, bool]:
    """Whether a row has usual column names or words above numbers, and whether its proteins are like those below."""
    names = list(map(column_name, row))
    columns = protein_columns(names)
    own, ids = cells([row], *columns), cells(below, *columns)
    numbers = {*filter(is_number, row[2:] if row[:2] == ["0", "1"] else row)}
    # `node1 node2` above `node3 node4` is an edge, and so is `u v` above `x y`.
    is_usual = names_pair(own) and {*map(_stem, own)}.isdisjoint(map(_stem, ids))
    is_cytoscapes = "shared_name" in names or {"name", "interaction"} <= {*names}
    if (is_usual and numbers <= {"0"}) or is_cytoscapes:  # pandas calls a lone unnamed column 0
        return True, False
    is_like = {*map(shape, own)} <= {*map(shape, cells(below[1:] or below, *columns))} or not {*own}.isdisjoint(ids)
    numbering = [str(k) for k in range(len(names))]
    if row in (numbering, ["", *numbering[:-1]]):  # pandas' names, with or without its index before them
        return bool(ids) and (not row[0] or not any(map(is_number, ids))), is_like

    def names_numbers(k: int) -> bool:
        if role(names[k]) not in (None, PROTEIN) and (k == 0 or names[k]):
            return is_numeric(below, k) if below else k > 1
        is_word = names[k] not in _NO_VALUE and not is_like and is_numeric(below, k)
        return is_word and not like_ids([row[k]], cells(below, k))

    return len(own) == 2 and not numbers and any(map(names_numbers, range(len(row)))), is_like


def with_row_names(header: Row, below: Sequence[Row], is_quoted: bool) -> Row:
    """R writes a different number or name before each row, and leaves that column out of the header."""
    first, width = cells(below, 0), usual_width(below)
    if len(header) != width - 1 or len({*first}) < len(below) or any(map(is_number, header)):
        return header
    numbers = [int(cell[:18]) for cell in first if cell.isdecimal()]
    is_numbered = len(numbers) == len(first) and (numbers == sorted(numbers) or not is_numeric(below, 1))
    ends_in_scores = width == 3 and is_numeric(below, 2) and not "".join(cells(below, 2)).isdecimal()
    return ["", *header] if is_quoted or (is_numbered and not ends_in_scores) else header


def cells(rows: Iterable[Row], *columns: int) -> list[str]:
    """Those cells of some columns that are filled."""
    return [row[k] for row in rows for k in columns if k < len(row) and row[k]]


def usual_width(rows: Iterable[Row]) -> int:
    return next((width for width, _ in Counter(map(len, rows)).most_common(1)), 0)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_numeric(rows: Iterable[Row], column: int) -> bool:
    """Whether at least half of the filled cells of a column hold a number."""
    filled = cells(rows, column)
    return 2 * sum(map(is_number, filled)) >= len(filled) > 0


def like_ids(names: Iterable[str], ids: Iterable[str]) -> bool:
    """Whether a name has the pattern of letters and digits of one of the ids."""
    return not set(map(shape, names)).isdisjoint(map(shape, ids))


def shape(cell: str) -> str:
    """YAL001C as A0A, dnaK as aaA, a lone letter as x, and a word of six letters or more as ~."""
    if len(cell) == 1 and cell.isalpha():
        return "X" if cell.isupper() else "x"
    for pattern, sign in ("[^\\W\\d_]{6,}", "~"), ("[A-Z]+", "A"), ("[a-z]", "a"), ("aaa+", "aa"), (r"\d+", "0"):
        cell = re.sub(pattern, sign, cell)
    return cell


def _stem(cell: str) -> str:
    """The name without the number or letter that counts it. All single letters have one stem."""
    if len(cell) <= 1:
        return "a" if cell.isalpha() else ""
    return re.sub(r"_?(?:(?<=\D)\d+|(?<=.{4})[a-z])$", "", column_name(cell))
