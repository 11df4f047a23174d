"""Tables of other ids for proteins. Each of these is a row of one kind:

YAL001C       P34111                           two columns, in either order
4932.YAL001C  TFC3        SGD_NAME             STRING's aliases
4932.YAL001C  TFC3        1160    Subunit...   STRING's info
P34111        GeneID      851262               UniProt's idmapping.dat
P34111        TFC3_YEAST  851262  NP_009400.1  UniProt's idmapping_selected.tab, and the tables of its website
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from data_loaders.columns import check_size
from data_loaders.files import FilePath
from data_loaders.headers import Row
from data_loaders.tables import Table, open_table
from ppialign.identifiers import taxon_of

Claims = Callable[[Row], Iterable[tuple[str, str, str]]]
"""Gives a row's protein, each other id of it, and the source of that id."""

ALIASES_PER_ID = 2  # the limit on ids is doubled here, because a well-studied protein has a hundred aliases

_NOT_IDS = re.compile(r"pdb|_ec$|uniref|taxid|description|product|_de_|paralog|crc")
_ENTREZ_SOURCES = re.compile(r"geneid|gene_id|entrez|^from$|^to$")
_SOURCES_BY_RANK = (
    re.compile(r"preferred_name|uniprot_dr_geneid|geneid|\w+_ac"),
    re.compile(r"gene_name|\w*(?:gn_name|primary|symbol)|(?!kegg|entry)[a-z]+_name"),
    re.compile(r"(?!.*(?:synonym|alias|orfname)).*"),
    re.compile(r".*"),
)
_UNIPROT_TYPES = {"uniprotkb-id", "gene_name", "geneid", "refseq", "string", "ensembl", "gene_orderedlocusname"}
_SELECTED_COLUMNS = {1: "entry_name", 2: "geneid", 3: "refseq", 18: "ensembl", 19: "ensembl_trs", 20: "ensembl_pro"}
_WEBSITE_COLUMNS = re.compile(r"from|to|entry_name|gene_names\w*|geneid|refseq|string|ensembl\w*|sgd|flybase|wormbase")


@dataclass
class IdMap:
    """Each alias with the proteins that have the best claim to it."""

    path: str
    is_symmetric: bool  # two columns, of which either may hold the network's ids
    labels: dict[str, str] = field(default_factory=dict)
    # A list for each of a million aliases would keep the garbage collector busy, and few have a second protein.
    owner: dict[str, tuple[int, str]] = field(default_factory=dict)  # alias -> (rank, protein)
    rivals: set[tuple[str, str, int]] = field(default_factory=set)

    def add(self, alias: str, protein: str, rank: int) -> None:
        held = self.owner.get(alias)
        if held is None or rank < held[0]:
            self.owner[alias] = rank, sys.intern(protein)
        elif rank == held[0] and protein != held[1]:
            self.rivals.add((alias, sys.intern(protein), rank))

    def claims(self) -> Iterator[tuple[str, str, int]]:
        """(alias, protein, rank) for the best claims to each alias."""
        yield from ((alias, protein, rank) for alias, (rank, protein) in self.owner.items())
        yield from (claim for claim in self.rivals if claim[2] == self.owner[claim[0]][0])


def read_id_map(path: FilePath) -> IdMap:
    with open_table(path) as table:
        result = IdMap(table.name, is_symmetric=table.width <= 2 and table.column("preferred_name") is None)
        needed, claims = (1, _two_columns) if result.is_symmetric else _layout(table)
        for line, row in table.rows():
            if len(row) < needed or (result.is_symmetric and len(row) > 2):
                raise table.error(f"expected {table.width} columns, found {len(row)}; correct or remove the row", line)
            for protein, alias, source in claims(row):
                rank = _rank(source, alias.isdigit())
                if rank is None or alias in ("", "-") or protein in ("", "-"):
                    continue
                result.add(alias, protein, rank)
                if source == "preferred_name":
                    result.labels[protein] = min(alias, result.labels.get(protein, alias))
            check_size(table, line, len(result.owner) // ALIASES_PER_ID)
        if not result.owner:
            raise table.error("no ids; give two ids a line, STRING's aliases or info, or a UniProt mapping")
        return result


def _two_columns(row: Row) -> list[tuple[str, str, str]]:
    return [(row[0], alias, "to") for alias in row[1:]]  # one cell is an id that has no other


def _layout(table: Table) -> tuple[int, Claims]:
    """How many cells a row must have, and how to read them."""
    first = table.sample[0] if table.sample else [""]
    if (name := table.column("preferred_name")) is not None:
        return name + 1, lambda row: [(row[0], row[name], "preferred_name")]
    if (entry := table.column("entry")) is not None:
        names = enumerate(table.header or ())
        return entry + 1, _by_columns(entry, {k: name for k, name in names if _WEBSITE_COLUMNS.fullmatch(name)})
    if table.width == 3 and any(cell.lower() in _UNIPROT_TYPES for row in table.sample for cell in row[1:2]):
        return 3, lambda row: [(row[0], row[2], row[1])]
    if table.width == 3 and (table.column("source") == 2 or taxon_of(first[0])):
        return 3, lambda row: [(row[0], row[1], source) for source in row[2].split()]
    if table.width > 3 and re.fullmatch(r"[A-Z\d]+_[A-Z\d]+", "".join(first[1:2])):
        return 1, _by_columns(0, _SELECTED_COLUMNS)
    remedy = "give two columns, STRING's aliases or info, or a UniProt mapping"
    raise table.error(f"cannot tell which of the {table.width} columns hold ids; {remedy}", table.first_line)


def _by_columns(protein: int, sources: dict[int, str]) -> Claims:
    """A column for each source, with several ids in a cell."""
    return lambda row: [
        (row[protein], alias, source)
        for column, source in sources.items()
        if column < len(row)
        for alias in row[column].replace(";", " ").split()
    ]


@cache
def _rank(source: str, is_number: bool) -> int | None:
    """Lower is better. None is for what is no protein's id, and for numbers that could pass for Entrez genes."""
    source = source.lower()
    if _NOT_IDS.search(source) or (is_number and source != "preferred_name" and not _ENTREZ_SOURCES.search(source)):
        return None
    return next(rank for rank, pattern in enumerate(_SOURCES_BY_RANK) if pattern.fullmatch(source))


def info_beside(links: FilePath) -> Path | None:
    """STRING's info file of the same species and version, if it was downloaded to the same folder."""
    path = Path(links)
    if not (match := re.fullmatch(r"(\d+)\.protein\.[a-z.]*links[a-z.]*\.(v[\d.]+)\.txt(?:\.\w+)?", path.name)):
        return None
    names = (f"{match[1]}.protein.info.{match[2]}.txt{suffix}" for suffix in (".gz", ""))
    return next(filter(Path.is_file, map(path.with_name, names)), None)
