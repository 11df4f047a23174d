"""HIPPIE's own table, without a header: each protein's UniProt entry names and Entrez gene, a score, and the evidence.

ABC1_HUMAN  101  DEF2_HUMAN  202  0.76  experiments:Two-hybrid;pmids:1,2;sources:HPRD
"""

from __future__ import annotations

import re

from data_loaders.experiments import Assay, Layout, listed_ids, read_experiments
from data_loaders.options import ReadOptions
from data_loaders.text.headers import is_number
from data_loaders.text.tables import Table
from ppialign.model.network import Network

OPTIONS = {"min_score", "taxon", "min_publications"}
HUMAN = "9606"

_EVIDENCE = re.compile(r"(?:experiments|pmids|sources|species):")


def recognise(table: Table) -> bool:
    rows = [row for row in table.sample if len(row) > 5 and is_number(row[4]) and _EVIDENCE.match(row[5])]
    return 2 * len(rows) >= len(table.sample) > 0


def read(table: Table, options: ReadOptions) -> Network:
    protein = listed_ids("entry name", "entrez", separator=",")
    evidence = 5 if options.min_publications else None  # nearly every cell differs, so it is slow to read
    layout = Layout((0, 1), (2, 3), protein, "entrez", (), lambda _: Assay(HUMAN, HUMAN), evidence, _papers, weight=4)
    return read_experiments(table, options, layout)


def _papers(evidence: str) -> list[str]:
    return re.findall(r"\d+", evidence.partition("pmids:")[2].partition(";")[0])
