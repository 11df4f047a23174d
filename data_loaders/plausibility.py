"""The signs that two columns of a table are not the proteins of a network. Each gives a reason to ask the user."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from string import digits

import numpy as np
from numpy.typing import ArrayLike, NDArray

from data_loaders.text.headers import Row, cells, is_number, shape
from ppialign.model.similarity import UNLIKELY_SCORE, are_evalues
from ppialign.naming.column_names import PROTEIN, column_name, names_ids, names_pair, role
from ppialign.naming.non_proteins import cause_of

RARE_SHAPE = 0.05  # of the ids; a header's words may by chance have the pattern of a few gene symbols
SHAPES_SEEN = 2000  # ids, which is enough to know their usual patterns
FEW_PREFIXES = 3  # b0784 and sc3378 have one, where gene symbols have thousands
FEW_WORDS = 20  # the types of interaction that a table tells apart
MANY_LONE_PAIRS = 100  # a toy network may be a few lone edges; a real one never is
LONE_SHARE = 0.9  # of the edges; a table of ids also has some with two partners
DOUBTFUL_SCORE = 1e-3  # a column that is often this low may hold p-values as well as normalised scores
TOP_SCORE = 1000  # of the scales in use; larger whole numbers are more often taxa, genes or papers

_FRACTION = re.compile(r"[-+]?(?:\d*[.,]\d+(?:e[-+]?\d+)?|\d+e[-+]\d+)", re.IGNORECASE)
_TOTAL = re.compile(r"[^\W\d]{3}\D* [1-9][\d.,]*|\(?[1-9]\d* [^\W\d]{3}\D*")


def scores_among(ids: Iterable[str]) -> list[str]:
    return [name for name in ids if _FRACTION.fullmatch(name) and not cause_of(name)]


def has_missing_numbers(ids: Sequence[str]) -> bool:
    """Whether R's NA stands among gene numbers, where it would become a hub."""
    return len(ids) > 3 and "NA" in ids and all(re.fullmatch(r"[1-9]\d*|NA", name) for name in ids)


def may_be_pvalues(values: NDArray[np.float64]) -> bool:
    """Whether so many numbers are small that lower may be better."""
    # Zeros are the best e-values, but also the empty cells of a matrix of scores up to 1.
    telling = values if values.max(initial=0) <= 0.1 else values[values > 0]
    is_low = values.any() and values.max() <= 10 and (telling <= DOUBTFUL_SCORE).mean() >= 1 / 3
    return bool(is_low) or are_evalues(values, UNLIKELY_SCORE)


def may_be_ids(rows: Sequence[Row], column: int) -> bool:
    """Whether a column of numbers looks more like taxa, genes or papers than like scores."""
    numbers = list(filter(is_number, cells(rows, column)))
    return all(map(str.isdecimal, numbers)) and 2 * sum(float(cell) > TOP_SCORE for cell in numbers) > len(numbers)


def counts_rows(rows: Sequence[Row], column: int, start: int) -> bool:
    return len(rows) > 2 and cells(rows[:10], column) == [str(k) for k, _ in enumerate(rows[:10], start)]


def rival_columns(rows: Sequence[Row], proteins: tuple[int, int], width: int) -> tuple[int, int] | None:
    """Two columns that look more like the ends of edges than the chosen two, if there are such.

    The ends of edges share ids, or at least their pattern, and neither is a row number or a few repeated words.
    """
    values = [{*cells(rows, k)} for k in range(width)]
    inner = rows[1:-1] if len(rows) > 4 else rows  # a header or a total has any pattern
    shapes = [{*map(shape, cells(inner[:: len(inner) // 200 + 1], k))} for k in range(width)]
    is_numbered = counts_rows(rows, proteins[0], 0) or counts_rows(rows, proteins[0], 1)

    def fit(pair: tuple[int, int]) -> tuple[float, int]:
        one, other = values[pair[0]], values[pair[1]]
        # A rival may share one id by chance, and row numbers share many with numbered nodes.
        share = len(one & other) / max(len(one | other), 1) if is_numbered else len(one & other) > (pair != proteins)
        is_few = len(other) <= min(FEW_WORDS, len(rows) / 2) and not re.search(r"\d", "".join(other))
        return share, bool(shapes[pair[0]] & shapes[pair[1]]) * (2 - is_few)

    others = [k for k in range(width) if k not in proteins and len(values[k]) > 1 and not scores_among(values[k])]
    rivals = ((min(k, kept), max(k, kept)) for k in others for kept in proteins[is_numbered:])
    best = max([proteins, *rivals], key=fit)
    return None if best == proteins else best


def pairs_one_to_one(names: Sequence[str], ends: NDArray[np.int32]) -> bool:
    """Whether each id has one partner, as in a table between two kinds of id."""
    if len(ends) > 20 * len(names) or len(ends) < 3:  # spares a large network the sorting
        return False
    edges = np.column_stack(np.divmod(np.unique(ends[:, 0].astype(np.int64) * len(names) + ends[:, 1]), len(names)))
    lone = (np.bincount(edges.ravel())[edges] == 1).all(axis=1)
    if lone.mean() < LONE_SHARE:
        return False
    first, second = ({shape(names[k]) for k in side[:SHAPES_SEEN].tolist()} for side in edges.T)
    are_two_kinds = first.isdisjoint(second) and min(len(first), len(second)) <= len(edges) / 3
    return are_two_kinds or len(edges) >= MANY_LONE_PAIRS


def is_heading(written: Row, position: int, names: Sequence[str], ends: NDArray[np.int32]) -> bool:
    """Whether a row's ids occur in no other row, and read like a header or a title."""
    row = ends[position]
    own, has_number = [names[k] for k in row], any(map(is_number, written))
    if written[:3] in (["0", "1"], ["0", "1", "2"]) or (names_pair(own) and not has_number):
        longest = len(str(2 * len(names) + 100))  # of the numbers in a series that `n1 n2` may start
        series = re.compile(rf"{re.escape(own[0][:-1])}\d{{1,{longest}}}")
        is_series = all(map(series.fullmatch, names)) and f"{own[0][:-1]}{2 if own[0] == '0' else 3}" in names
        # There are genes 1 and SRC, so one of the two may recur.
        return not is_series and any(_occur_once(k, row, ends) for k in row)
    words = [] if scores_among(written) else [name for name in own if name[0].isalpha()]
    unlike = _unlike(words, _others(names, {*ends[: position + 1].flat})) if words else set()
    has_word = any(n.isalpha() and (role(n.lower()) == PROTEIN or (n in unlike and n[3:].islower())) for n in own)
    return (len(unlike) == 2) + has_word > has_number and _occur_once(row, row, ends)


def table_above(rows: Mapping[int, Row]) -> int | None:
    """The line at which a table of edges starts among the rows that were taken for a title."""
    wide = {line: row for line, row in rows.items() if len(row) > 1 and not any(" " in cell for cell in row[:2])}
    has_header = any(sum(role(column_name(cell)) == PROTEIN for cell in row) > 1 for row in [*wide.values()][:-1])
    ids = [cell for row in wide.values() for cell in row[:2]]
    return min(wide) if has_header or len({*ids}) < len(ids) else None


def second_header(names: Sequence[str], ends: NDArray[np.int32], after_blanks: Collection[int]) -> list[str] | None:
    """A later row of two words that occur nowhere else, of which one is a name for ids.

    It must be among the rows `after_blanks`, or else unlike the ids.
    """
    is_lone = np.bincount(ends.ravel(), minlength=len(names)) == 1
    rows = np.flatnonzero(is_lone.take(ends[:, 0])) if is_lone.any() else np.empty(0, np.intp)
    for k in rows[is_lone[ends[rows, 1]] & (rows > 0)][:SHAPES_SEEN].tolist():
        row = [names[end] for end in ends[k]]
        if all(len(cell) > 1 and cell[0].isalpha() for cell in row) and any(map(names_ids, row)):
            can_tell = len(names) * RARE_SHAPE > 2
            if k in after_blanks or (can_tell and len(_unlike(row, _others(names, {*ends[k]}))) == 2):
                return row
    return None


def ends_in_total(names: Sequence[str], ends: NDArray[np.int32]) -> bool:
    """Whether the last row joins a word and a number, as `Total 3` does, and the other ids are of one kind."""
    if not _TOTAL.fullmatch(" ".join(names[k] for k in ends[-1])):
        return False
    kinds = {*map(is_number, _others(names, {*ends[-1]}))}
    lone = [k for k in ends[-1] if kinds == {False} or not is_number(names[k])]  # the number may also be a gene's
    return len(kinds) == 1 and _occur_once(lone, ends[-1], ends)


def _unlike(words: list[str], ids: list[str]) -> set[str]:
    """The words whose pattern few ids have or, if the ids are a few prefixes with numbers, whose prefix none has."""
    prefixes = {id_.rstrip(digits) for id_ in ids}
    if len(prefixes) <= min(FEW_PREFIXES, len(ids) / 4):
        return {word for word in words if word.rstrip(digits) not in prefixes}
    usual = Counter(map(shape, ids))
    return {word for word in words if usual[shape(word)] < RARE_SHAPE * len(ids)}


def _others(names: Sequence[str], left_out: Container[int]) -> list[str]:
    return [names[k] for k in range(0, len(names), len(names) // SHAPES_SEEN + 1) if k not in left_out]


def _occur_once(ids: ArrayLike, row: NDArray[np.int32], ends: NDArray[np.int32]) -> bool:
    """Joined files repeat their header, so copies of the row do not count."""
    return len(ends) > 2 and bool((ends[np.isin(ends, ids).any(axis=1)] == row).all())
