"""Edge lists, IsoBase's `.tab` and `.net` and HuRI's `.tsv` among them.

    INTERACTOR_A  INTERACTOR_B  CONF_VAL
    sc3378        sc638         0.9

The header and the columns past the second are optional. The proteins are the columns that the user or the header names,
or else the first two if nothing speaks against it. Columns of numbers become edge attributes, and text is ignored.
"""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from data_loaders import plausibility
from data_loaders.building import Edges, build_network
from data_loaders.ids.numbering import Ids
from data_loaders.options import ReadOptions
from data_loaders.text.columns import Block, ColumnReader
from data_loaders.text.headers import cells, is_numeric
from data_loaders.text.tables import Table, as_id
from ppialign.errors import InputError
from ppialign.model.network import Network
from ppialign.model.screening import Marks
from ppialign.naming.column_names import (
    LOWER_IS_BETTER,
    MAX_WIDTH,
    ROW_NUMBER,
    column_name,
    protein_columns,
    role,
    score_columns,
    sides,
    weight_column,
)
from ppialign.naming.identifiers import examples

OPTIONS = {"header", "columns", "min_score"}
ORDER = 2
MAX_ATTRIBUTES = 16  # more columns of numbers than STRING has are measurements, which only cost memory
ROWS_SEEN = 5000  # to compare columns; a sorted file may start with hundreds of rows of one protein
_ONE_TABLE = "save the interactions in a file of their own"


class _Rows(NamedTuple):
    names: list[str]
    pairs: NDArray[np.int32]
    attributes: dict[str, NDArray[np.float64]]  # the complete columns of numbers
    gaps: int  # the rows that lacked an id
    after_blanks: set[int]  # the rows that follow a blank line or a comment


def recognise(table: Table) -> bool:
    return True


def read(table: Table, options: ReadOptions) -> Network:
    if table.sample and all(row[2:3] and row[2].startswith("{") for row in table.sample):
        return _read_networkx(table, options)
    header = table.header or []
    width = len(header) if len(header) > 2 else max(table.width, 2)
    chosen = _chosen_columns(table, options, width)
    proteins = (chosen[0], chosen[1]) if chosen else protein_columns(header)
    is_named = bool(chosen) or sides(header, proteins[0]) == sorted(proteins)  # R's V1 V2 V3 name nothing
    _refuse_matrix(table)
    if line := plausibility.table_above(table.rows_above_header()):
        raise table.error(f"a second table starts here, below that of line {line}; {_ONE_TABLE}", table.first_line - 1)
    may_be_database = not chosen and proteins != (0, 1) and table.column("source") in proteins
    if (may_be_database or not is_named) and 2 < width <= MAX_WIDTH:
        _check_columns(table, proteins, width)
    columns = _number_columns(table, proteins, width, chosen)
    marks = _marks(table, proteins, width)
    columns = {name: k for name, k in columns.items() if k not in marks.columns or k in chosen}
    names, pairs, attributes, gaps, after_blanks = _read_columns(table, width, proteins, columns, marks)
    is_unnamed = "weight" in columns and not chosen and columns["weight"] not in score_columns(header)
    if is_unnamed and plausibility.may_be_pvalues(attributes["weight"]):
        attributes[f"column{columns['weight'] + 1}"] = attributes.pop("weight")
    top = table.header_cells
    if top and width == 2 and options.header is None and not table.header_is_comment and not {*top}.isdisjoint(names):
        # ID1 and ID2 are genes as well as names of columns, which only a later row can show.
        names, pairs, top = names + top, np.vstack([pairs, [len(names), len(names) + 1]]), None
    elif options.header is not False and not is_named:
        _check_top(table, names, pairs)
    if not chosen and len(pairs):
        if row := plausibility.second_header(names, pairs, after_blanks):
            remedy = f"{_ONE_TABLE}, or pass --columns {proteins[0] + 1},{proteins[1] + 1} if these are proteins"
            raise table.error(f"a second table seems to start at the row ({examples(row)}); {remedy}")
        _check_ids(table, names, pairs, proteins, is_named)
    details = {"columns": top} if top else {}
    return build_network(
        table,
        names,
        pairs,
        attributes,
        min_score=options.min_score,
        marked=marks.rows(),
        dropped={"no id": gaps},
        details=details,
    )


def _read_columns(table: Table, width: int, proteins: tuple[int, int], columns: dict[str, int], marks: Marks) -> _Rows:
    weight = columns.get("weight", -1)
    # Spaces cannot mark an empty cell, so a short row among them is broken.
    required = width if table.separator == " " and not table.header else max(*proteins, weight) + 1
    ids, ends, gaps = Ids(), [np.empty((0, 2), np.int32)], 0
    values = {name: [np.empty(0)] for name in columns}
    after_blanks: set[int] = set()
    for block in ColumnReader(table, width, {*proteins, *marks.columns}, {*columns.values()}, required).blocks():
        for k in proteins:  # a data frame writes 7157.0 if the column has gaps, and a gap is an id that did not map
            codes, written = block.texts[k]
            if "" in written and any(cell.endswith(".0") for cell in written):
                filled = np.array(list(map(bool, written)))[codes]
                block, gaps = block.where(filled), gaps + int((~filled).sum())
        after_blanks.update((np.flatnonzero(np.diff(block.lines) > 1)[:ROWS_SEEN] + 1 + sum(map(len, ends))).tolist())
        ends.append(ids.pairs(block, proteins))
        if weight >= 0 and weight not in marks.columns:
            _refuse_signs(block, weight, proteins)
        for name, k in columns.items():
            values[name].append(block.scores(k) if k == weight else block.numbers(k))
        marks.add(block.texts)
    joined = {name: np.concatenate(parts) for name, parts in values.items()}
    complete = {name: column for name, column in joined.items() if np.isfinite(column).all()}
    return _Rows(ids.names, np.concatenate(ends), complete, gaps, after_blanks)


def _marks(table: Table, proteins: tuple[int, int], width: int) -> Marks:
    names = table.header or (["", "", ""] if width == 3 else [])
    others = {k: name for k, name in enumerate(names) if k not in proteins and (k or role(name) != ROW_NUMBER)}
    try:
        return Marks({k: (name, cells(table.sample, k)) for k, name in others.items()}, proteins)
    except InputError as error:
        raise table.error(str(error)) from None


def _refuse_signs(block: Block, weight: int, proteins: tuple[int, int]) -> None:
    values = block.numbers(weight)
    if values.min(initial=0) == -1 and np.isin(values, (-1, 0, 1)).all():
        doubt = f"cannot tell whether -1 in column {weight + 1} marks a negative example or an inhibition"
        remedy = f"head the column 'label' to drop such rows, or pass --columns {proteins[0] + 1},{proteins[1] + 1}"
        block.refuse(values == -1, f"{doubt}; {remedy} to keep them")


def _question(table: Table, doubt: str, option: str) -> InputError:
    row = table.header_cells or next(iter(table.sample), [])
    line = table.first_line - bool(table.header_cells)
    return table.error(f"cannot tell {doubt}: it starts ({examples(row, 8)}); pass {option}", line)


def _chosen_columns(table: Table, options: ReadOptions, width: int) -> list[int]:
    """The positions of `--columns`, which gives names or numbers from 1."""
    chosen = []
    for cell in map(str, options.columns):
        k = int(cell) - 1 if cell.isdecimal() else table.column(column_name(cell))
        if k is None or not 0 <= k < width:
            names = f"one of {examples(table.header_cells, 20)}" if table.header_cells else "--header for names"
            raise table.error(f"--columns: there is no column {examples([cell])}; give 1 to {width}, or {names}")
        chosen.append(k)
    if chosen and not 2 <= len({*chosen}) == len(chosen) <= 3:
        raise table.error("--columns takes two different columns of ids and then perhaps a weight, such as 1,3,4")
    if chosen[2:] and LOWER_IS_BETTER in map(role, (table.header or [])[chosen[2] :][:1]):
        raise table.error(f"--columns: lower is better in column {chosen[2] + 1}, so it is no weight; leave it out")
    return chosen


def _number_columns(table: Table, proteins: tuple[int, int], width: int, chosen: list[int]) -> dict[str, int]:
    """The position of each edge attribute."""
    header = table.header or []
    names = [*header, *(f"column{k + 1}" for k in range(len(header), width))]
    others = [k for k in range(min(width, MAX_WIDTH)) if k not in proteins and role(names[k]) != ROW_NUMBER]
    others = [k for k in others if not (0 < len(header) <= k and plausibility.counts_rows(table.sample, k, 0))]
    numeric = [k for k in others if is_numeric(table.sample, k)][:MAX_ATTRIBUTES]
    weight = numeric
    if chosen:
        weight, numeric = chosen[2:], [k for k in numeric if names[k] != "weight"]
    elif header:
        unsigned = [k for k in numeric if all(re.match(r"[\d.]", "".join(row[k : k + 1])) for row in table.sample)]
        weight = weight_column(names, others, numeric, unsigned)
    elif len(numeric) > 1 and plausibility.may_be_ids(table.sample, numeric[0]):
        raise _question(table, "which column is the weight", f"--columns 1,2 or, with a weight, 1,2,{numeric[-1] + 1}")
    return {names[k]: k for k in numeric if header or k not in weight[:1]} | ({"weight": weight[0]} if weight else {})


def _refuse_matrix(table: Table) -> None:
    if table.header_cells:
        is_matrix = table.header_cells[1:][: len(table.sample)] == [row[0] for row in table.sample]
    else:
        is_matrix = all(re.fullmatch(r"[01](?:\.[\de+-]*)?", cell) for row in table.sample for cell in row[:4])
    if is_matrix and table.width > 3 and len(table.sample) > 2 and is_numeric(table.sample, 1):
        raise table.error("an adjacency matrix, not an edge list; write one pair of ids a line")


def _check_columns(table: Table, proteins: tuple[int, int], width: int) -> None:
    rows = [list(map(as_id, row)) for row in table.first_rows(ROWS_SEEN).values()]
    if rival := plausibility.rival_columns(rows, proteins, width):
        weight = [k for k in range(max(rival) + 1, width) if is_numeric(table.sample, k)][-1:]
        example = ",".join(str(k + 1) for k in (*rival, *weight))
        raise _question(table, "which columns hold the proteins", f"--columns for ids and weight, such as {example}")


def _check_top(table: Table, names: list[str], pairs: NDArray[np.int32]) -> None:
    """A title may stand above a header of unknown words, so the second row is looked at too."""
    for k, (line, written) in enumerate(table.first_rows(min(len(pairs), 2)).items()):
        if plausibility.is_heading(written, k, names, pairs):
            if k == 0 and not table.header:
                raise _question(table, "whether the first row is a header or an interaction", "--header or --no-header")
            doubt = f"cannot tell whether this row ({examples(written, 8)}) is a header or an interaction"
            raise table.error(f"{doubt}; remove the rows above it and pass --header, or else pass --columns", line)


def _check_ids(table: Table, names: list[str], pairs: NDArray[np.int32], at: tuple[int, int], is_named: bool) -> None:
    option = f"--columns for ids and weight, or --columns {at[0] + 1},{at[1] + 1} if these are the proteins"
    if scores := plausibility.scores_among(names):
        raise _question(
            table, f"which columns hold the proteins, as some ids look like scores ({examples(scores)})", option
        )
    if plausibility.ends_in_total(names, pairs):
        last = examples(names[k] for k in pairs[-1])
        raise _question(table, f"whether the last row ({last}) is a total, which you should remove", option)
    if plausibility.has_missing_numbers(names):
        raise _question(table, "whether NA is a missing id, whose rows you should remove", option)
    if not is_named and plausibility.pairs_one_to_one(names, pairs):
        raise _question(table, "whether this is a network, as its ids pair one-to-one like those of an id map", option)


def _read_networkx(table: Table, options: ReadOptions) -> Network:
    """NetworkX writes `a b {'weight': 0.5}` by default."""
    edges, weights = Edges(table), []
    for line, row in table.rows():
        if not re.fullmatch(r"\{.*\}", data := " ".join(row[2:])):
            raise table.error(f"expected two ids and {{...}}, found {examples(row)}; correct or remove the row", line)
        edges.add(row[0], row[1])
        weight = re.search(r"'weight': (?:np\.\w+\()?(-?\d+\.?\d*(?:e[-+]\d\d?)?)", data)
        weights.append(float(weight[1]) if weight else np.nan)
    attributes = None if np.isnan(weights).all() else {"weight": np.nan_to_num(weights, nan=1.0)}
    return build_network(table, list(map(as_id, edges.index)), edges.ends, attributes, min_score=options.min_score)
