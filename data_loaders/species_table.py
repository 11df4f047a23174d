"""The table of species that `align-many` and the workflow read. Paths in it are relative to the table.

species,network,sequences,similarity,min_score
Baker's yeast,4932.links.txt.gz,4932.fa.gz,hits/yeast-*.tsv,700
"""

from __future__ import annotations

import glob
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from data_loaders.fetch.organisms import parse_source
from data_loaders.text.tables import Table, open_table
from ppialign.naming.column_names import column_name
from ppialign.runtime.output import FilePath

REQUIRED = "species", "network"
FILES = "network", "sequences", "annotations", "id_map", "info"
READER_OPTIONS = "format", "member", "taxon", "min_score", "id_type", "id_map", "info"
COLUMNS = *REQUIRED, "sequences", "similarity", "hits", "annotations", *READER_OPTIONS
MAX_SPECIES = 300  # 45,000 pairs; a longer table is more likely the wrong file
KEY_LETTERS = 30  # two keys then fit a file system's 255 bytes in any script

_HITS = re.compile(r"(?:similarity|hits|blast)(?:_(?:tables?|files?))?(?:_(.+))?")


@dataclass(frozen=True)
class SpeciesRow:
    """What is known of one species. Files are named by their paths.

    Args:
        name, network, sequences, annotations: the cells of these columns.
        hits: each table of hits, after the name of the other species, or None if its ids are to tell.
        options: for `read_network`.

    >>> SpeciesRow("Baker's yeast", "yeast.tsv").key
    'baker_s_yeast'
    """

    name: str
    network: str
    sequences: str | None = None
    annotations: str | None = None
    hits: tuple[tuple[str | None, str], ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def key(self) -> str:
        """The name as it stands in a folder's name or in a header."""
        return "_".join(re.findall(r"\w+", self.name.lower()))[:KEY_LETTERS] or "_"


def read_species(path: FilePath) -> list[SpeciesRow]:
    """Read a table of species, and check that its files exist. docs/many-species.md describes the columns.

    Args:
        path: a table with the columns `species` and `network` at least.

    Returns:
        Its rows, of which there are two or more.

    >>> _ = Path("species.csv").write_text("species,network,min_score\\nYeast,string:4932,700\\nFly,string:7227,\\n")
    >>> [(row.name, row.options) for row in read_species("species.csv")]
    [('Yeast', {'min_score': 700.0}), ('Fly', {})]
    """
    species: dict[str, SpeciesRow] = {}
    with open_table(path, header=False) as table:
        rows, folder = table.rows(), Path(path).absolute().parent
        header = next((names for _, row in rows if set(REQUIRED) <= set(names := list(map(column_name, row)))), [])
        _check_header(table, header)
        lines = []
        for line, cells in rows:
            try:
                row = _row(header, cells, folder)
            except ValueError as error:
                raise table.error(str(error), line) from None
            if species.setdefault(row.key, row) is not row:
                raise table.error(f"{row.name!r} is too like {species[row.key].name!r}; rename one", line)
            if len(species) > MAX_SPECIES:
                raise table.error(f"more than the limit of {MAX_SPECIES} species; split the table", line)
            lines.append(line)
    if len(species) < 2:
        raise table.error("fewer than two species; give each a row below the header")
    others = {None: None} | {column_name(row.name): row.name for row in species.values()}
    for line, row in zip(lines, species.values(), strict=True):
        for other, hits in row.hits:
            if others.get(other, row.name) == row.name:
                raise table.error(f"{hits} is in a column of hits with {other!r}, which is no other species", line)
    return [replace(row, hits=tuple((others[other], hits) for other, hits in row.hits)) for row in species.values()]


def _check_header(table: Table, header: list[str]) -> None:
    if not header:
        raise table.error(f"no header with the columns {' and '.join(REQUIRED)}; put it in the first line")
    for name in filter(None, header):
        # Other columns are the user's own, but a misspelt one must not be ignored.
        meant = [name] if _HITS.fullmatch(name) else get_close_matches(name, COLUMNS, 1, 0.8)
        if meant and (name != meant[0] or header.count(name) > 1):
            raise table.error(f"the column {name!r} is misspelt or repeated; keep one column named {meant[0]}")


def _row(header: list[str], cells: list[str], folder: Path) -> SpeciesRow:
    row: dict[str, Any] = {name: cell for name, cell in zip(header, cells, strict=False) if cell}
    if len(cells) > len(header) or not row.keys() >= set(REQUIRED):
        raise ValueError("expected a species, a network and no more cells than the header has; use tabs")
    for name in row.keys() & FILES:
        if name != "network" or not parse_source(row[name]):
            row[name] = _file(name, row[name], folder)
    for name, number in ("min_score", float), ("taxon", int):
        if name in row:
            if not re.fullmatch(r"\d+" if number is int else r"\d*[.,]?\d+", row[name]):
                raise ValueError(f"{name} must be a number, found {row[name]!r}")
            row[name] = number(row[name].replace(",", "."))
    hits = tuple(
        (column[1], path)
        for column in filter(None, map(_HITS.fullmatch, row))
        for pattern in re.split(r"\s*\|\s*", row[column[0]])
        for path in _files(pattern, folder)
    )
    options = {
        name: row[name].lower() if name in ("format", "id_type") else row[name]
        for name in READER_OPTIONS
        if name in row
    }
    name = unicodedata.normalize("NFC", re.sub(r"[\s\0-\x1f]+", " ", row["species"]))
    return SpeciesRow(name, row["network"], row.get("sequences"), row.get("annotations"), hits, options)


def _files(pattern: str, folder: Path) -> list[str]:
    """The files that a name with * stands for."""
    escaped = "*".join(map(glob.escape, str(Path(pattern).expanduser()).split("*")))
    found = sorted(glob.glob(escaped, root_dir=folder))  # noqa: PTH207, as Path.glob takes no absolute pattern
    return [_file("similarity", name, folder) for name in found or [pattern]]


def _file(column: str, cell: str, folder: Path) -> str:
    if not (path := folder / Path(cell).expanduser()).is_file():
        raise ValueError(f"there is no {column} file {path}; give a path from the table's folder")
    return str(path)
