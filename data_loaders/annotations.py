"""Protein annotations. `annotation_pipelines` has the layouts of eggNOG-mapper and InterProScan.

GAF       UniProtKB  P00549  CDC19  enables  GO:0004743  PMID:1  IDA  ...  (15 to 17 columns, ! comments)
GPAD      UniProtKB  P00549  enables  GO:0004743  PMID:1  ECO:0000314  ...  (2.0 starts with UniProtKB:P00549)
gene2go   559292  851193  GO:0004743  IDA  enables  pyruvate kinase activity  ...
IsoBase   sc2808  70178  8721  16829   (a protein and its terms, on one line or several)
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

from data_loaders.annotation_pipelines import (
    TO_GET_TERMS,
    find_pipeline,
    is_eggnog_header,
    pipeline_rows,
    rearranged_rows,
)
from data_loaders.evidence_codes import NO_DATA, doubt_about
from data_loaders.text.headers import MAX_TITLE_ROWS, Row
from data_loaders.text.tables import Table, as_id, open_table, split
from ppialign.model.annotations import ASPECTS, Annotations, standard_term
from ppialign.model.network import Network
from ppialign.naming.column_names import column_name
from ppialign.naming.identifiers import examples
from ppialign.runtime.output import FilePath

Layout = dict[str, int]  # the column of each role
_GAF = {"protein": 1, "term": 4, "evidence": 6, "aspect": 8}
_GPAD = {"protein": 1, "term": 3, "evidence": 5}
_GENE2GO = {"protein": 1, "term": 2, "evidence": 3, "qualifier": 4, "name": 5}
_COLUMN_NAMES = {  # the preferred name first
    "protein": ("geneid", "gene_id", "gene_product_id", "gene_stable_id", "protein_id", "protein", "gene", "id"),
    "term": ("go_id", "go_term_accession", "go", "term", "go_term"),
    "evidence": ("go_evidence_code", "go_term_evidence_code", "evidence_code", "evidence"),
    "qualifier": ("qualifier",),
    "name": ("go_name", "go_term_name", "go_term"),
}
_NEEDED = ("term", "a GO id"), ("evidence", "an evidence code"), ("aspect", "an aspect")
_GO_ID = re.compile(r"GO:[0-9]{7}", re.IGNORECASE)
_EVIDENCE = re.compile(r"[A-Za-z]{2,3}|-|ECO:\d{7}")
_BETWEEN_TERMS = re.compile(r"[\s,;|]+")
_SECOND_COLUMN = re.compile(r"\n[^\t\n]*\t([^\t\n]*)")
_NO_TERM = {"", "-", "na", "n/a", "nan", "none", "null"}


def read_annotations(path: FilePath, *, all_evidence: bool = False, networks: Sequence[Network] = ()) -> Annotations:
    """Read GAF, GPAD, gene2go, IsoBase, eggNOG-mapper or InterProScan annotations. `NOT` and `ND` rows are dropped.

    Args:
        path: The file, plain or compressed.
        all_evidence: Let the terms that were inferred from sequence or interactions count for scores too. Predictions
            use them either way.
        networks: Skip the parts of gene2go that are about other species than these, which saves most of the time.

    Returns:
        Each protein's terms, its inferred terms, and what was dropped.

    >>> from pathlib import Path
    >>> _ = Path("yeast.annos").write_text("ACT1 5884\\n")
    >>> read_annotations("yeast.annos").terms
    {'ACT1': {'GO:0005884'}}
    """
    with open_table(path, comments="!#", header=False) as table:
        if table.head.lstrip().startswith(("format-version:", "[Term]")):
            raise table.error("an OBO file, not annotations; give it as --ontology")
        if table.head.startswith("##gff-version"):
            raise table.error("a GFF file, which is not read; give InterProScan's TSV, or eggNOG-mapper's annotations")
        if "!gaf-version" in table.head[:100].lower() or _mostly(table, _GAF):
            annotations = _read_gaf(table)
        elif pipeline := find_pipeline(table):
            annotations = _read_pipeline(table, pipeline, pipeline_rows(table, pipeline))
        elif table.seek_header(is_eggnog_header):
            annotations = _read_pipeline(table, "eggNOG-mapper", rearranged_rows(table))
        elif columns := _find_columns(table):
            annotations = _read_table(table, columns, networks)
        elif re.search(r"(?i)!\s*gpad?-version", table.head[:100]) or _mostly(table, _GPAD):
            annotations = _read_gpad(table)
        else:
            annotations = _read_lists(table)
        if not annotations.terms:
            raise table.error("no annotations; expected GAF, GPAD, gene2go, or a protein and its terms on each line")
    return annotations.with_inferred() if all_evidence else annotations


def _fits(cells: Row, columns: Layout) -> bool:
    term, evidence = columns["term"], columns.get("evidence", 0)
    if len(cells) <= max(term, evidence, columns["protein"], columns.get("aspect", 0)):
        return False
    return bool(_GO_ID.fullmatch(cells[term]) and ("evidence" not in columns or _EVIDENCE.fullmatch(cells[evidence])))


def _mostly(table: Table, columns: Layout) -> bool:
    rows = [cells for cells in table.sample if any("GO:" in cell.upper() for cell in cells)]
    return 2 * sum(_fits(cells, columns) for cells in rows) >= len(rows) > 0


def _checked(table: Table, rows: Iterator[tuple[int, Row]], columns: Layout) -> Iterator[Row]:
    """The rows below any title or header. A malformed one is an error."""
    started, is_official = False, columns in (_GAF, _GPAD, _GENE2GO)
    for line, cells in rows:
        if _fits(cells, columns):
            started = True
            yield cells
        elif (started and is_official) or any("GO:" in cell.upper() for cell in cells):
            expected = ", ".join(f"{what} in column {columns[role] + 1}" for role, what in _NEEDED if role in columns)
            found = examples(cells, max(columns.values()) + 1)
            raise table.error(f"expected {expected}; found ({found}); repair the row or download the file again", line)


class _Statements:
    """Sorts rows into terms that count, terms that are inferred, terms that are negated, and rows that say nothing."""

    def __init__(self) -> None:
        self.terms: dict[Hashable, set[str]] = defaultdict(set)
        self.inferred: dict[Hashable, set[str]] = defaultdict(set)
        self.negated: dict[Hashable, set[str]] = defaultdict(set)
        self.dropped: Counter[str] = Counter()
        self.standard = cache(standard_term)

    def add(self, protein: str, term: str, evidence: str, qualifier: str = "") -> None:
        own = self.terms[protein]
        if qualifier[:3].upper() == "NOT" or "|NOT" in qualifier.upper():
            own, reason = self.negated[protein], "negated (NOT)"
        elif reason := doubt_about(evidence) or "":
            own = set() if reason == NO_DATA else self.inferred[protein]
        own.add(self.standard(term))
        if reason:
            self.dropped[reason] += 1

    def annotations(self, table: Table, format: str, **details: Any) -> Annotations:
        for protein, own in self.inferred.items():
            own -= self.terms[protein]
        inferred = {protein: own for protein, own in self.inferred.items() if own}
        details |= {"path": table.name, "format": format, "dropped": self.dropped, "inferred": inferred}
        return Annotations(dict(self.terms), dict(self.negated), **details)


def _read_pipeline(table: Table, pipeline: str, rows: Iterator[tuple[str, list[str]]]) -> Annotations:
    found = _Statements()
    for protein, terms in rows:
        found.terms.setdefault(name := as_id(protein), set())
        for term in terms:
            found.add(name, term, "IEA")
    if not found.inferred:
        raise table.error(f"a table of {pipeline} without any GO term; {TO_GET_TERMS[pipeline]}")
    return found.annotations(table, pipeline)


def _read_gaf(table: Table) -> Annotations:
    found = _Statements()
    symbols: dict[Hashable, str] = {}
    synonyms: dict[Hashable, list[str]] = {}
    letters: dict[str, str] = {}
    for cells in _checked(table, table.rows(), _GAF):
        protein = as_id(cells[1])
        if protein not in symbols:
            symbols[protein] = cells[2]
            synonyms[protein] = [name for cell in cells[10:11] for name in cell.split("|") if name]
        found.add(protein, cells[4], cells[6], cells[3])
        letters[cells[4]] = cells[8]
    aspects = {standard_term(term): ASPECTS.get(letter.upper(), "") for term, letter in letters.items()}
    return found.annotations(table, "GAF", symbols=symbols, synonyms=synonyms, aspects=aspects)


def _read_gpad(table: Table) -> Annotations:
    found = _Statements()
    for cells in _checked(table, table.rows(), _GPAD):
        is_version_2 = cells[1] in ("", "NOT")
        protein, qualifier = (cells[0].partition(":")[2], cells[1]) if is_version_2 else cells[1:3]
        code = re.search(r"go_?[eE]vidence=(\w+)", cells[-1])
        found.add(as_id(protein), cells[3], code[1] if code else cells[5], qualifier)
    return found.annotations(table, "GPAD")


def _find_columns(table: Table) -> Layout | None:
    """The layout of a table with one term a row: by its header, or gene2go's if it has none."""
    for line in table.head.split("\n", MAX_TITLE_ROWS)[:MAX_TITLE_ROWS]:
        header = [column_name(cell) for cell in split(line.removeprefix(table.margin), table.separator)]
        columns = {role: header.index(n) for role, names in _COLUMN_NAMES.items() for n in names[::-1] if n in header}
        if {"protein", "term"} <= columns.keys() and len(header) > 2 and _mostly(table, columns):
            return columns
    return _GENE2GO if _mostly(table, _GENE2GO) else None


def _read_table(table: Table, columns: Layout, networks: Sequence[Network]) -> Annotations:
    found = _Statements()
    names: dict[str, str] = {}
    is_gene2go = columns == _GENE2GO
    # A column that the table lacks is read from the padding at the end of the row.
    pick, padding = itemgetter(*(columns.get(role, -1) for role in _COLUMN_NAMES)), [""] * (max(columns.values()) + 1)
    for cells in _checked(table, _relevant_rows(table, networks if is_gene2go else ()), columns):
        protein, term, evidence, qualifier, name = pick(cells + padding)
        found.add(as_id(protein), term, evidence, qualifier)
        names[term] = name
    return found.annotations(table, "gene2go" if is_gene2go else "table", term_names=names)


def _relevant_rows(table: Table, networks: Sequence[Network]) -> Iterator[tuple[int, Row]]:
    """Skip the blocks that name no protein of the networks. The first is kept, to have ids to show in an error."""
    can_skip = bool(networks) and table.separator == "\t"
    for position, (lines, data) in enumerate(table.pieces()):
        text = data.decode()
        genes = [gene.strip('" ') for gene in set(_SECOND_COLUMN.findall(f"\n{text}"))] if can_skip else []
        if not (position and genes) or any((network.locate(genes) >= 0).any() for network in networks):
            yield from table.rows_of(lines.start, text)


def _read_lists(table: Table) -> Annotations:
    """Terms are GO's or all of another vocabulary, so that a column of evidence codes is never taken for terms."""
    standard = cache(standard_term)

    def is_go(word: str) -> bool:
        return _GO_ID.fullmatch(standard(word)) is not None

    def parse(cells: Row) -> tuple[str, set[str]]:
        protein, *rest = cells[0].split() or [""]
        if table.separator in "\t " or not (rest and all(map(is_go, _BETWEEN_TERMS.split(" ".join(rest))))):
            protein, rest = cells[0], []
        words = set(_BETWEEN_TERMS.split(" ".join(rest + cells[1:])))
        return as_id(protein), {standard(word) for word in words if word.lower() not in _NO_TERM}

    sample = [own for _, own in map(parse, table.sample) if own]
    of_go = 2 * sum(any(map(is_go, own)) for own in sample) >= len(sample)
    terms: dict[Hashable, set[str]] = defaultdict(set)
    valid: set[str] = set()
    for line, cells in table.rows():
        protein, own = parse(cells)
        if of_go and (foreign := sorted(term for term in own - valid if not is_go(term))):
            if not valid and 2 * len(foreign) >= len(own) and not any(_GO_ID.search(cell) for cell in cells):
                continue  # a title or a header
            remedy = "keep only a protein and its GO terms on each line, or head the columns protein, term, evidence"
            raise table.error(f"expected GO terms after the protein, found {examples(foreign)}; {remedy}", line)
        valid |= own
        terms[protein] |= own
    return Annotations(dict(terms) if valid else {}, path=table.name, format="IsoBase")
