"""A list of ids, one a line and perhaps below a header, as a network without edges."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, islice
from string import digits

import numpy as np

from data_loaders.ids.numbering import check_size
from data_loaders.options import ReadOptions
from data_loaders.text.tables import SAMPLE_ROWS, Table, as_id, lines_of
from ppialign.model.network import Network, Origin
from ppialign.model.screening import screen
from ppialign.naming.column_names import names_ids
from ppialign.naming.identifiers import MAX_ID, examples, is_accession, short_forms
from ppialign.naming.non_proteins import cause_of, members_of

OPTIONS = {"header"}
ORDER = 1.5  # after SIF, in which a node may stand alone
REPEATED_SHARE = 1 / 3  # of the lines; the ends of edges repeat more, and two joined lists of genes less

_JOINED = re.compile(r"(.+?)(?:[-:_/~=+<>|\u2013\u2014\u2192\u2194]+|\(pp\))(.+)")


def recognise(table: Table) -> bool:
    ids = _sample(table)[_has_header(table) :]
    has_commas = 2 * sum("," in line for line in ids) >= len(ids)  # a few are genes, such as ARG5,6
    has_bars = any("|" in line and not any(short_forms(line)) for line in ids)
    return not (has_commas or has_bars) and 2 * sum(map(_is_one_id, ids)) > len(ids)


def read(table: Table, options: ReadOptions) -> Network:
    counts: Counter[str] = Counter()
    header = None
    for k, (number, line) in enumerate(_filled(table, table.lines())):
        if k == 0 and (_has_header(table) if options.header is None else options.header):
            header = line
        if line == header:  # joined files repeat it
            continue
        if not options.format and not _is_one_id(line) and not _is_protein_group(line):
            found = f"expected one id a line, found {examples([line])}"
            raise table.error(f"{found}; give a list of ids, or two ids in every line", number)
        if len(line) > MAX_ID:
            raise table.error(f"an id is longer than the limit of {MAX_ID} characters; check the format", number)
        counts[as_id(line)] += 1
        check_size(table, k, len(counts))
    repeats = counts.total() - len(counts)
    if not options.format and (repeats > REPEATED_SHARE * counts.total() or _are_joined_pairs(list(counts))):
        doubt = f"cannot tell whether this is a list of ids or a damaged edge list: it starts ({examples(counts)})"
        raise table.error(f"{doubt}; put a tab between the two ids of each edge, or pass --format ids")
    listed = screen(list(counts), np.arange(len(counts), dtype=np.int32)[:, None])
    if not (nodes := sorted({*compress(listed.names, listed.kept.tolist())})):
        raise table.error("no proteins; give one id a line")
    dropped = dict(listed.dropped + Counter({"repeated id": repeats}))
    return Network(tuple(nodes), np.empty((0, 2), np.int32), origin=Origin(table.name, None, dropped, listed.details))


def _sample(table: Table) -> list[str]:
    return [line for _, line in islice(_filled(table, enumerate(lines_of(table.head))), SAMPLE_ROWS)]


def _has_header(table: Table) -> bool:
    """`gene1` above `gene2` is an id."""
    first, *others = _sample(table) or [""]
    is_series = first.rstrip(digits) in {other.rstrip(digits) for other in others if other != first}
    return names_ids(first) and not is_series and not re.search(r"[\t,;]", first)


def _filled(table: Table, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Without the quotes and the empty cells of a spreadsheet."""
    comment = re.compile(f"{table.comment_mark}|sep=.?$")
    stripped = ((number, line.strip(' \n\t,;"\xa0')) for number, line in lines)
    return ((number, line) for number, line in stripped if line and not comment.match(line))


def _is_one_id(line: str) -> bool:
    return not re.search(r"[\s`]|,(?!\d)", line) and members_of(line) == [line]


def _is_protein_group(line: str) -> bool:
    return all(is_accession(member) or cause_of(member) for member in members_of(line))


def _are_joined_pairs(ids: list[str]) -> bool:
    """Whether the lines are like `a-b` and `b-c`. The halves of real ids, such as `unc-54`, never change sides."""
    halves = [match.groups() for match in map(_JOINED.fullmatch, ids) if match]
    on_both_sides = {left for left, _ in halves} & {right for _, right in halves}
    return 2 * sum(not on_both_sides.isdisjoint(pair) for pair in halves) > len(ids)
