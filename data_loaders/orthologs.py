"""Tables of known orthologs, in place of hits.

a                x                                           two columns; a cell may list several ids, or none
Gene stable ID   Gene name   Human gene stable ID ...        BioMart, and Ensembl's homologies
Gene1ID  Gene1Symbol  Gene1SpeciesTaxonID ...  Gene2ID ...   the Alliance of Genome Resources
Orthogroup       Yeast       Human ...                       OrthoFinder and Proteinortho: a column for each species
"""

from __future__ import annotations

import logging
import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import product, zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from data_loaders.ids.numbering import Numbering, check_size
from data_loaders.plausibility import scores_among
from data_loaders.text.columns import ColumnReader
from data_loaders.text.headers import Row, cells, is_numeric, shape
from data_loaders.text.tables import Table, as_id
from data_loaders.truth import GROUP_LABELS
from ppialign.model.orthologs import MAX_PAIRS, Genes, Orthologs
from ppialign.model.score_types import score_type_of
from ppialign.model.similarity import Similarity
from ppialign.naming.column_names import (
    MAX_WIDTH,
    ROW_NUMBER,
    column_name,
    names_ids,
    protein_columns,
    role,
    score_columns,
)
from ppialign.naming.identifiers import examples, short_forms
from ppialign.naming.non_proteins import DAMAGE, MISSING, cause_of, members_of

_NO_ORTHOLOGS = "no orthologs; give rows of two ids, one of each species"
_NO_PARTNER = {"", "NA", "NONE"}  # as R and PomBase write it, beside the ids that are no protein
_COMMA = re.compile(r",(?!\d$)")  # but ARG5,6 is a gene
_ORTHOGROUP = re.compile(r"OG\d{7}")
_GROUPS_TABLE = "give Orthogroups.tsv, N0.tsv or a table from the folder Orthologues"

# BioMart's columns as its website names them, and as its R and Python clients do. Those of an ortholog have a prefix.
_OWN_IDS = re.compile(
    r"(?:gene|protein|transcript)_stable_id(?:_version)?|(?:ensembl|entrezgene)_(?:(?:gene|protein|peptide)_)?id"
    r"|(?:external_|associated_)?gene_name|hgnc_symbol|query_protein_or_transcript_id|ncbi_gene_\w*id|uniprot\w*"
)
_ORTHOLOG_IDS = re.compile(
    r"(?!query_)(\w+?)_(?:(?:gene|protein(?:_or_transcript)?)_stable_id|ensembl_gene_id|(?<!_associated_)gene_name"
    r"|homolog_(?:ensembl_gene|ensembl_peptide|associated_gene_name))"
)
_NO_ORTHOLOGY = re.compile(r"\w*paralog\w*|gene_split|alt_allele|homoeolog\w*")
_ORTHOLOGY = re.compile(r"\w*ortholog_\w+")
_DATABASE = re.compile(r"^(?:FB|WB|SGD|ZFIN|Xenbase):")  # the Alliance's prefixes before ids that are whole without


class _Side(NamedTuple):
    """The columns of one gene of a row."""

    ids: Sequence[int]
    species: int | str  # its column, or its name
    homology_type: int | None = None


class _Screen:
    """Leaves out the ids that are no proteins, and remembers why."""

    def __init__(self) -> None:
        self.causes: dict[str, str] = {}

    def usable(self, cell: str) -> str:
        if cause := cause_of(cell):
            self.causes[cell] = cause
        return "" if cause or cell in _NO_PARTNER else as_id(cell)

    def members(self, cell: str) -> list[str]:
        parts = (member for part in _COMMA.split(cell) for member in members_of(part.strip()))
        listed = (one for part in parts for one in (part.split("|") if _is_barred_list(part) else [part]))
        return list(filter(None, map(self.usable, listed)))

    def log(self, table: Table) -> None:
        for cause in sorted({*self.causes.values()} - {MISSING}):  # that one says that a gene has no ortholog
            ids = sorted(name for name, own in self.causes.items() if own == cause)
            level = logging.WARNING if cause in DAMAGE else logging.INFO
            message = "%s: ids that are no proteins are left out (%s): %d (%s)"
            logging.getLogger("ppialign").log(level, message, table.name, cause, len(ids), examples(ids))


def read_orthologs(table: Table, are_stated: bool) -> Similarity | None:
    """The orthologs, or None for a table of hits. If they `are_stated`, a table of any layout holds orthologs."""
    orthologs = _read(table, are_stated, screen := _Screen())
    screen.log(table)
    return orthologs


def _read(table: Table, are_stated: bool, screen: _Screen) -> Similarity | None:
    if table.sample and all(_ORTHOGROUP.match(row[0]) and ":" in row[0] for row in table.sample):
        raise table.error(f"OrthoFinder's Orthogroups.txt does not tell the species apart; {_GROUPS_TABLE}")
    if table.seek_header(lambda row: _is_of_groups(_names(row)) or _heads_unnamed_groups(row, table)):
        return _from_groups(table, screen, table.header_cells or [])
    if table.seek_header(lambda row: _alliance_sides(_names(row))):
        return _from_sides(table, screen, _alliance_sides(table.header or []), "alliance")
    if table.seek_header(lambda row: _biomart_sides(_names(row))):
        return _from_sides(table, screen, _biomart_sides(table.header or []), "biomart")
    if not table.header and table.width == 2:
        table.seek_header(lambda row: row == table.sample[0] and all(map(names_ids, row)) and min(map(len, row)) > 1)
    are_stated |= table.column("bitscore_ab") is not None  # Proteinortho's graph, whose pairs are its orthologs
    return _from_two_columns(table, screen) if are_stated or _has_no_scores(table) else None


def _has_no_scores(table: Table) -> bool:
    """Whether there are two columns of ids, and beside them at most named columns of text or of row numbers."""
    names = table.header or []
    proteins = protein_columns(names)
    if not names and max(map(len, table.sample), default=0) != 2:
        return table.width == 3 and any(map(_ORTHOLOGY.fullmatch, cells(table.sample, 2)))
    others = [k for k in range(max(len(names), table.width)) if k not in proteins]
    has_numbers = any(is_numeric(table.sample, k) for k in others if k or role(names[k]) != ROW_NUMBER)
    return not (has_numbers or score_columns(names) or scores_among(map(as_id, cells(table.sample, *proteins))))


def _is_of_groups(header: list[str]) -> bool:
    return len(header) > 2 and not {"orthogroup", "hog", "alg_conn"}.isdisjoint(header) and not score_columns(header)


def _heads_unnamed_groups(row: Row, table: Table) -> bool:
    """OrthoFinder's early versions leave the first cell empty."""
    return len(row) > 2 and not row[0] and bool(table.sample) and bool(_ORTHOGROUP.fullmatch(table.sample[-1][0]))


def _names(row: Row) -> list[str]:
    return list(map(column_name, row[:MAX_WIDTH]))


def _position(header: list[str], *names: str) -> int | None:
    return next((header.index(name) for name in names if name in header), None)


def _from_two_columns(table: Table, screen: _Screen) -> Similarity:
    columns, numbering, ends = protein_columns(table.header), Numbering(), array("i")
    width = max(len(table.header or ()), table.width, 2)
    for line, row in table.rows():
        if len(row) > width:
            raise table.error(f"expected {width} columns, found {len(row)} ({examples(row)}); correct the row", line)
        if any(map(_NO_ORTHOLOGY.fullmatch, row[2:])):
            continue
        first, second = (screen.members(row[k]) if k < len(row) else [] for k in columns)
        if len(ends) // 2 + len(first) * len(second) > MAX_PAIRS:
            raise table.error(f"the rows make more than the limit of {MAX_PAIRS:,} pairs; remove the largest groups")
        ends.extend(numbering[name] for pair in product(first, second) for name in pair)
        check_size(table, 0, len(numbering))
    if not ends:
        raise table.error(_NO_ORTHOLOGS)
    one, other = np.array(ends, np.int32).reshape(-1, 2).T
    details = {"format": "pairs", "rows": len(one)}
    return Similarity(tuple(numbering), one, other, np.ones(len(one)), table.name, details, score_type="orthologs")


def _is_barred_list(cell: str) -> bool:
    """PomBase lists ids of one kind with bars. In a FASTA id, bars join different things."""
    return "|" in cell and len({*map(shape, cell.split("|"))}) == 1 and not any(short_forms(cell))


@cache
def _species(cell: str) -> str:
    """One name for the spellings of a species in different rows."""
    return column_name(unicodedata.normalize("NFKC", cell))


def _from_groups(table: Table, screen: _Screen, header: Row) -> Orthologs:
    """In OrthoFinder's table of one species against all, a column `Species` says whose the `Orthologs` are."""
    names = list(map(column_name, header))
    columns = [k for k, name in enumerate(names) if name and name not in GROUP_LABELS]
    if "species_tree_node" in names or (names[-1] == "total" and is_numeric(table.sample, len(names) - 1)):
        raise table.error(f"OrthoFinder's duplications or counts of genes, not its orthologs; {_GROUPS_TABLE}")
    whose = names.index("species") if {"orthologs", "species"} <= {*names} else None
    members: dict[str, tuple[Numbering, array[int]]] = defaultdict(lambda: (Numbering(), array("i")))
    rows = 0
    for line, row in table.rows():
        if len(row) > len(header):
            raise table.error(f"expected {len(header)} columns, found {len(row)}; correct or remove the row", line)
        for k in (k for k in columns if k < len(row) and row[k] not in ("", "*")):
            is_mixed = whose is not None and whose < len(row) and names[k] == "orthologs"
            numbering, entries = members[_species(row[whose or 0]) if is_mixed else header[k]]
            for name in screen.members(row[k]):
                entries.extend((numbering[name], rows))
        rows += 1
        check_size(table, rows, sum(len(own) for own, _ in members.values()))
    in_order = sorted(members, key=lambda species: header.index(species) if species in header else len(header))
    genes = [
        Genes(species, [list(members[species][0])], _groups(np.reshape(members[species][1], (-1, 2)).T, rows))
        for species in in_order
        if members[species][0]
    ]
    return _checked(table, genes, "proteinortho" if "alg_conn" in names else "orthofinder", rows)


def _alliance_sides(header: list[str]) -> list[_Side]:
    sides, header = [], [name.replace("_", "") for name in header]
    for gene in "gene1", "gene2":
        ids = [header.index(name) for name in (f"{gene}id", f"{gene}symbol") if name in header]
        species = _position(header, f"{gene}speciesname", f"{gene}speciestaxonid")
        if not ids or species is None:
            return []
        sides.append(_Side(ids, species))
    return sides


def _biomart_sides(header: list[str]) -> list[_Side]:
    """The gene itself, and then its ortholog in each species."""
    own, others = [], defaultdict(list)
    for k, name in enumerate(header):
        if _OWN_IDS.fullmatch(name) or name.endswith("homolog_canonical_transcript_protein"):
            own.append(k)
        elif (match := _ORTHOLOG_IDS.fullmatch(name)) and "paralog" not in name:
            others[match[1]].append(k)
    if not (own and others) or {"bits", "evalue"} & {*map(score_type_of, header)}:
        return []
    sides = [_Side(own, "query" if (column := _position(header, "species")) is None else column)]
    for prefix, ids in others.items():
        species = _position(header, f"{prefix}_species")
        kind = _position(header, f"{prefix}_homology_type", f"{prefix}_homolog_orthology_type", "homology_type")
        sides.append(_Side(ids, prefix if species is None else species, kind))
    return sides


def _from_sides(table: Table, screen: _Screen, sides: list[_Side], layout: str) -> Orthologs:
    """Each row pairs its first gene with each other one. Those of two other species are no known pair."""
    texts = {k for side in sides for k in (*side.ids, side.species, side.homology_type) if isinstance(k, int)}
    numbering: Numbering = Numbering()  # of each side's distinct cells: its species, and its ids
    pairs, rows = [np.empty((2, 0), np.int32)], 0
    for block in ColumnReader(table, len(table.header or ()), texts, required=1).blocks():
        numbers = []
        for side in sides:
            by_column = isinstance(side.species, int)
            found = block.distinct([side.species, *side.ids] if by_column else side.ids)  # type: ignore[list-item]
            named = found.values if by_column else [(side.species, *ids) for ids in found.values]
            numbers.append(numbering.of(found._replace(values=named)))
        for side, own in zip(sides[1:], numbers[1:], strict=True):
            kept = np.ones(len(block), bool)
            if side.homology_type is not None:
                codes, kinds = block.texts[side.homology_type]
                kept = np.array([not _NO_ORTHOLOGY.search(kind) for kind in kinds])[codes]
            pairs.append(np.stack([numbers[0][kept], own[kept]]))
        rows += len(block)
        check_size(table, rows * (len(sides) - 1), len(numbering))
    ends = np.hstack(pairs)
    entries = np.stack([ends.ravel(), np.tile(np.arange(ends.shape[1], dtype=np.int32), 2)])
    genes = _by_species(screen, list(numbering), _groups(entries, ends.shape[1], len(numbering)))
    return _checked(table, genes, layout, rows)


def _by_species(screen: _Screen, described: list[tuple[str, ...]], groups: sparse.csr_array) -> list[Genes]:
    listed: dict[str, dict[int, list[str]]] = defaultdict(dict)
    for number, (species, *written) in enumerate(described):
        if any(ids := list(map(screen.usable, written))):
            listed[_species(species)][number] = [*ids, _DATABASE.sub("", ids[0])] if ":" in ids[0] else ids
    genes = []
    for species, own in listed.items():
        columns = list(zip_longest(*own.values(), fillvalue=""))
        genes.append(Genes(species, columns, groups[list(own)]))
    return genes


def _groups(entries: NDArray[np.integer], n_groups: int, n_genes: int = 0) -> sparse.csr_array:
    """From the gene and the group of each entry."""
    shape = n_genes or int(entries[0].max(initial=-1)) + 1, n_groups
    return sparse.csr_array((np.ones(entries.shape[1], np.int32), tuple(entries)), shape=shape)


def _checked(table: Table, genes: list[Genes], layout: str, rows: int) -> Orthologs:
    if len(genes) < 2:
        raise table.error(_NO_ORTHOLOGS)
    return Orthologs.of(genes, table.name, {"format": layout, "rows": rows})
