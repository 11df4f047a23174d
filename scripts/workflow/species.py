"""The pairs of the workflow's table of species."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import combinations

from data_loaders.fetch.organisms import parse_source
from data_loaders.formats import fasta, ids
from data_loaders.options import flag
from data_loaders.species_table import SpeciesRow, read_species
from data_loaders.text.tables import open_table
from ppialign.errors import InputError


@dataclass(frozen=True)
class SpeciesPair:
    first: SpeciesRow
    second: SpeciesRow

    def both(self, column: str) -> list[str]:
        """The two cells of a column, or none unless both species have one."""
        cells = [getattr(row, column) for row in (self.first, self.second)]
        return cells if all(cells) else []

    @property
    def reader_options(self) -> list[str]:
        rows = enumerate((self.first, self.second), 1)
        return [f"{flag(name)}{side}={value}" for side, row in rows for name, value in row.options.items()]


def network_files(*rows: SpeciesRow) -> list[str]:
    """The networks, and the tables of ids that are read with them."""
    tables = [row.options[name] for row in rows for name in ("id_map", "info") if name in row.options]
    return [*(row.network for row in rows), *tables]


def with_target(rows: list[SpeciesRow], target: str) -> tuple[list[SpeciesRow], list[SpeciesRow]]:
    """All species, and those that have interactions to align. A target's FASTA file is its sequences too."""
    first, *sources = rows
    if target != first.name:
        raise InputError(f"the target must be the table's first species, which is {first.name!r}; found {target!r}")
    if "member" in first.options:  # only databases publish archives
        return rows, rows
    with open_table(first.network) as table:
        if fasta.recognise(table):
            return [replace(first, sequences=first.sequences or first.network), *sources], sources
        return rows, sources if ids.recognise(table) else rows


def hit_files(*rows: SpeciesRow) -> list[str]:
    return [path for row in rows for _, path in row.hits]


def read_rows(path: str) -> list[SpeciesRow]:
    """The table, if Snakemake can follow all its files."""
    rows = read_species(path)
    for row in rows:
        if parse_source(row.network):
            raise InputError(f"{path}: the workflow downloads nothing; get {row.network} with `ppialign fetch`")
        for file in filter(None, [*network_files(row), *hit_files(row), row.sequences, row.annotations]):
            if variable := re.search(r"{.*}|<.*>", file):
                raise InputError(f"{path}: Snakemake takes {variable[0]} in {file} for a variable; rename it")
    return rows


def pairs_of(rows: list[SpeciesRow]) -> dict[str, SpeciesPair]:
    """Every pair of species, by the name of its folder."""
    return {f"{a.key}--{b.key}": SpeciesPair(a, b) for a, b in combinations(rows, 2)}
