"""Tables of other ids for proteins. Each of these is a row of one kind:

YAL001C       P34111                           two columns, in either order, or more with a header
4932.YAL001C  TFC3        SGD_NAME             STRING's aliases
4932.YAL001C  TFC3        1160    Subunit...   STRING's info
P34111        GeneID      851262               UniProt's idmapping.dat
P34111        TFC3_YEAST  851262  NP_009400.1  UniProt's idmapping_selected.tab, and the tables of its website
>sp|P34111|TFC3_YEAST ... GN=TFC3              a FASTA header
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import compress, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from data_loaders.ids.fasta_headers import header_ids
from data_loaders.ids.numbering import Numbering
from data_loaders.text.columns import Cells, ColumnReader
from data_loaders.text.tables import Table, as_id, open_table
from ppialign.naming.aliases import hashes_of
from ppialign.naming.column_names import column_name
from ppialign.naming.identifiers import taxon_of
from ppialign.runtime.output import FilePath

MAX_ALIASES = 40_000_000  # rows; STRING's file for human has 4 million
BATCH = 200_000  # claims that are made one at a time, before they are packed
NO_RANK = 9  # of what is no protein's id

_NOT_IDS = re.compile(r"pdb|_ec$|uniref|taxid|description|product|_de_|paralog|crc")
_NUMBERED_SOURCES = re.compile(r"geneid|gene_id|entrez|ncbi|^(?:from|to|preferred_name)$")
_SOURCES_BY_RANK = (
    re.compile(r"preferred_name|uniprot_dr_geneid|geneid|\w+_ac"),
    re.compile(r"gene_name|\w*(?:gn_name|primary|symbol)|(?!kegg|entry)[a-z]+_name"),
    re.compile(r"(?!.*(?:synonym|alias|orfname)).*"),
    re.compile(r".*"),
)
_UNIPROT_TYPES = {"uniprotkb-id", "gene_name", "geneid", "refseq", "string", "ensembl", "gene_orderedlocusname"}
_SELECTED_COLUMNS = {1: "entry_name", 2: "geneid", 3: "refseq", 18: "ensembl", 19: "ensembl_trs", 20: "ensembl_pro"}
_WEBSITE_COLUMNS = re.compile(r"from|to|entry_name|gene_names\w*|geneid|refseq|string|ensembl\w*|sgd|flybase|wormbase")
_SYMBOL_COLUMN = re.compile(r"(?:\w+_)?symbol|(?:gene_?)?names?(?:_primary)?")
_ID_COLUMN = re.compile(
    r"(?!.*(?:desc|type|length|start|end$|tax|organism|species|chrom|protein_name|go_))"
    r"(?:.*(?:^|_)(?:ids?|names?|orf|locus|alias|from|to)(?:_|$)|.*(?:gene|protein|symbol|access|uniprot|entrez|ensembl|refseq))"
)


class Packed(NamedTuple):
    """A column whose row r holds line `codes[r]` of `text`. Millions of separate strings would take gigabytes."""

    codes: NDArray[np.integer]
    text: str
    hashes: NDArray[np.int64]  # of each line

    @classmethod
    def of(cls, cells: Cells) -> Packed:
        ids, text = cells.values, "\n".join(cells.values)
        if "'" in text or ".0\n" in text + "\n":
            text = "\n".join(ids := list(map(as_id, ids)))
        return cls(cells.codes, text, hashes_of(ids))

    def where(self, kept: NDArray[np.bool_]) -> Packed:
        """Some rows, without the lines that only the others hold."""
        if kept.all():
            return self
        used = np.bincount(self.codes[kept], minlength=len(self.hashes)) > 0
        codes = (np.cumsum(used, dtype=np.int32) - 1)[self.codes[kept]]
        return Packed(codes, "\n".join(compress(self.ids, used.tolist())), self.hashes[used])

    @property
    def ids(self) -> list[str]:
        return self.text.split("\n")


class Claims(NamedTuple):
    """In each row, the alias is another id of the protein. Of rival claims, that of lowest rank holds."""

    proteins: Packed
    aliases: Packed
    ranks: NDArray[np.int8]


@dataclass
class IdMap:
    """What `read_id_map` found in a file."""

    path: str
    is_symmetric: bool = False  # two columns, of which either may hold the network's ids
    claims: list[Claims] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)
    symbols: dict[str, str] = field(default_factory=dict)  # readable names, if the table is given for those
    descriptions: dict[str, str] = field(default_factory=dict)


def read_id_map(path: FilePath) -> IdMap:
    """Read a table of other ids once, for several networks.

    Args:
        path: Two columns, STRING's aliases or info, a UniProt mapping, or a FASTA file.

    Returns:
        What `read_network` takes as `id_map` or `info`, in place of a path.

    >>> from pathlib import Path
    >>> _ = Path("ids.tsv").write_text("YFL039C P60010\\n")
    >>> read_id_map("ids.tsv").is_symmetric
    True
    """
    with open_table(path) as table:
        result, rows = IdMap(table.name), 0
        for proteins, aliases, sources in _claims(table, result):
            ranks = np.array([[_rank(source, is_number) for is_number in (False, True)] for source in sources.values])
            proteins_packed, aliases_packed = Packed.of(proteins), Packed.of(aliases)
            is_number = np.fromiter(map(str.isdigit, aliases.values), np.int8, len(aliases.values))
            rank = ranks.astype(np.int8)[sources.codes, is_number[aliases.codes]]
            for column in proteins_packed, aliases_packed:
                rank[((column.hashes == hash("")) | (column.hashes == hash("-")))[column.codes]] = NO_RANK
            kept = rank != NO_RANK
            if kept.any():
                result.claims.append(Claims(proteins_packed.where(kept), aliases_packed.where(kept), rank[kept]))
            if (rows := rows + int(kept.sum())) > MAX_ALIASES:
                raise table.error(f"more than the limit of {MAX_ALIASES:,} aliases; keep only your species' rows")
        if not rows:
            raise table.error("no ids; give two ids a line, STRING's aliases or info, or a UniProt mapping")
        return result


def _claims(table: Table, result: IdMap) -> Iterator[tuple[Cells, ...]]:
    """Columns of proteins, of other ids, and of the sources of those."""
    first = table.sample[0] if table.sample else [""]
    if table.head.lstrip().startswith(">"):
        headers = (header_ids(line[1:]) for _, line in table.lines() if line.startswith(">") and line[1:].strip())
        return _in_batches((own, alias, "geneid") for own, *aliases in headers for alias in aliases)
    if (name := table.column("preferred_name")) is not None:
        return _in_batches(_info(table, name, result))
    website = {k: name for k, name in enumerate(table.header or ()) if _WEBSITE_COLUMNS.fullmatch(name)}
    if (entry := table.column("entry")) is not None and {*website.values()} - {"from", "to"}:
        return _in_batches(_by_columns(table, entry, website, result))
    if table.width == 3 and any(cell.lower() in _UNIPROT_TYPES for row in table.sample for cell in row[1:2]):
        return _whole_columns(table, 3, 0, 2, 1)
    if table.width == 3 and (table.column("source") == 2 or (taxon_of(first[0]) and not table.header)):
        return _whole_columns(table, 3, 0, 1, 2)
    if table.width > 3 and re.fullmatch(r"[A-Z\d]+_[A-Z\d]+", "".join(first[1:2])) and not table.header:
        return _in_batches(_by_columns(table, 0, _SELECTED_COLUMNS, result))
    header = table.header or list(map(column_name, first))
    named = {k: name for k, name in enumerate(header) if _ID_COLUMN.match(name) or name == "entry"}
    width = max(len(header), table.width, 2)
    if width == 2 or len(named) == 2 or (len(named) < 2 and _only_remarks_follow(table)):
        result.is_symmetric = True
        return _whole_columns(table, width, *(named if len(named) == 2 else (0, 1)))
    if len(named) > 2:
        return _in_batches(_by_columns(table, min(named), named, result))
    remedy = "give two columns or a header that names the ids, STRING's aliases or info, or a UniProt mapping"
    raise table.error(f"cannot tell which of the {width} columns hold ids; {remedy}", table.first_line)


def _only_remarks_follow(table: Table) -> bool:
    """Whether the first two columns alone look like ids, which are single words and seldom repeated."""
    words = ({row[k] for row in table.sample if len(row) > k and " " not in row[k]} for k in range(table.width))
    return [k for k, own in enumerate(words) if 2 * len(own) > len(table.sample)] == [0, 1]


def _whole_columns(table: Table, width: int, *columns: int) -> Iterator[tuple[Cells, ...]]:
    required, may_have_remarks = 3 if len(columns) == 3 else 1, table.separator == "\t"
    for block in ColumnReader(table, width, columns, required=required, may_be_wider=may_have_remarks).blocks():
        unnamed_source = Cells(np.zeros(len(block), np.int8), ["to"])
        yield (*map(block.texts.__getitem__, columns), unnamed_source)[:3]


def _in_batches(claims: Iterator[tuple[str, str, str]]) -> Iterator[tuple[Cells, ...]]:
    while batch := list(islice(claims, BATCH)):
        numbered = [(Numbering(), column) for column in zip(*batch, strict=True)]
        yield tuple(Cells(np.array([own[cell] for cell in column], np.int32), list(own)) for own, column in numbered)


def _info(table: Table, name: int, result: IdMap) -> Iterator[tuple[str, str, str]]:
    protein, text = table.column("string_protein_id") or 0, table.column("annotation")
    for line, row in table.rows():
        if len(row) <= max(protein, name):
            raise table.error("expected a protein and its name; if the file is truncated, download it again", line)
        result.labels[row[protein]] = min(row[name], result.labels.get(row[protein], row[name]))
        if text is not None and text < len(row) and row[text].lower() != "annotation not available":
            result.descriptions[row[protein]] = row[text]
        yield row[protein], row[name], "preferred_name"


def _by_columns(table: Table, protein: int, sources: dict[int, str], result: IdMap) -> Iterator[tuple[str, str, str]]:
    """A column for each source, with several ids in a cell."""
    symbol = next((k for k, source in sources.items() if _SYMBOL_COLUMN.fullmatch(source)), None)
    for _, row in table.rows():
        for column, source in sources.items():
            aliases = row[column].replace(";", " ").split() if max(protein, column) < len(row) else []
            if aliases and column == symbol:
                result.symbols.setdefault(as_id(row[protein]), aliases[0])
            if column != protein:
                yield from ((row[protein], alias, source) for alias in aliases)


@cache
def _rank(sources: str, is_number: bool) -> int:
    """Lower is better. NO_RANK is for what is no protein's id, and for numbers that could pass for Entrez genes.

    Up to v11, STRING lists several sources in a cell.
    """
    ranks = (
        rank
        for source in sources.lower().split()
        if not _NOT_IDS.search(source) and (not is_number or _NUMBERED_SOURCES.search(source))
        for rank, pattern in enumerate(_SOURCES_BY_RANK)
        if pattern.fullmatch(source)
    )
    return min(ranks, default=NO_RANK)
