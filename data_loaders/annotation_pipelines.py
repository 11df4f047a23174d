"""The tables of pipelines that infer a new genome's GO terms from its sequences.

eggNOG-mapper  query  seed ortholog  e-value  score  ...  GO:0005385,GO:0005886  ...
InterProScan   protein  MD5  length  analysis  signature  description  start  stop  ...  GO:0005385(InterPro)|...

The terms' column differs between versions and options, and the header may be missing. So a table is known by the start
of its rows, and the terms are in whichever cell lists them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from data_loaders.text.headers import Row
from data_loaders.text.tables import Table
from ppialign.naming.column_names import column_name
from ppialign.naming.identifiers import examples

_NUMBER = re.compile(r"[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?")
_SEED_ORTHOLOG = re.compile(r"[0-9]+[.,]\S+")  # a taxon and a protein
_LISTED = re.compile(r"GO:[0-9]{7}(?:\([^()]*\))?", re.IGNORECASE)
_TERM = re.compile(r"GO:[0-9]{7}", re.IGNORECASE)
_QUERY, _TERMS = ("query", "query_name"), ("gos", "go_terms")  # in the headers of eggNOG-mapper 2 and 1


def _is_eggnog_row(cells: Row) -> bool:
    return len(cells) >= 4 and bool(_SEED_ORTHOLOG.fullmatch(cells[1])) and all(map(_NUMBER.fullmatch, cells[2:4]))


def _is_interproscan_row(cells: Row) -> bool:
    return len(cells) >= 11 and all(_NUMBER.fullmatch(cells[k]) for k in (2, 6, 7)) and cells[3][:1].isalpha()


_ROWS: dict[str, Callable[[Row], bool]] = {"InterProScan": _is_interproscan_row, "eggNOG-mapper": _is_eggnog_row}
TO_GET_TERMS = {"InterProScan": "run it with --goterms", "eggNOG-mapper": "give its .emapper.annotations file"}


def find_pipeline(table: Table) -> str | None:
    """The pipeline that wrote the table, if one did. A title or a header may stand among the rows."""
    rows = [cells for cells in table.sample if len(cells) >= 4]
    return next((name for name, fits in _ROWS.items() if 2 * sum(map(fits, rows)) >= len(rows) > 0), None)


def pipeline_rows(table: Table, pipeline: str) -> Iterator[tuple[str, list[str]]]:
    """Each row's protein and terms."""
    for line, cells in table.rows():
        lists = [cell for cell in cells[1:] if cell[:3].upper() == "GO:"]
        is_row = _ROWS[pipeline](cells)
        if lists and (not is_row or any(_LISTED.sub("", cell).strip(",;| ") for cell in lists)):
            found = examples(lists if is_row else cells)
            raise table.error(
                f"expected a whole row of {pipeline}, found ({found}); use the file as it was written", line
            )
        if is_row:
            yield cells[0], _TERM.findall(",".join(lists))


def is_eggnog_header(cells: Row) -> bool:
    names = {*map(column_name, cells)}
    return not names.isdisjoint(_QUERY) and not names.isdisjoint(_TERMS)


def rearranged_rows(table: Table) -> Iterator[tuple[str, list[str]]]:
    """Each row's protein and terms by eggNOG-mapper's header, after columns were removed or moved."""
    protein, terms = table.columns(_QUERY, _TERMS) or (0, 0)
    is_last = terms == len(table.header or ()) - 1  # then the commas between terms may have split the cell
    for line, cells in table.rows():
        listed = ",".join(cells[terms:] if is_last else cells[terms : terms + 1])
        if protein >= len(cells) or _LISTED.sub("", listed).strip(",;| -") not in ("", "NA"):
            raise table.error(f"expected a query and its GO terms, found ({examples(cells)}); correct the row", line)
        yield cells[protein], _TERM.findall(listed)
