"""HINT: one row a pair, with each piece of evidence as paper, PSI-MI method, quality and, in later releases, type.

Uniprot_A  Uniprot_B  Gene_A  Gene_B  pmid:method:quality:type            taxid
P10000     P10001     ABC1    DEF2    1:0018:HT:binary|2:0096:LC:binary   9606

Earlier releases have `ORF_A` and `ORF_B`, and no taxon.
"""

from __future__ import annotations

import re

from data_loaders.experiments import Layout, listed_ids, read_experiments
from data_loaders.options import ReadOptions
from data_loaders.text.tables import Table
from ppialign.model.network import Network

OPTIONS = {"id_type", "isoforms", "min_publications"}

_IDS = {"uniprot": "uniprot", "symbol": "gene", "systematic": "orf"}
_EVIDENCE = "pmid_method_quality", "pmid_method_quality_type"


def recognise(table: Table) -> bool:
    return table.column(*_EVIDENCE) is not None and table.column("uniprot_a") is not None


def read(table: Table, options: ReadOptions) -> Network:
    columns = {kind: pair for kind, name in _IDS.items() if (pair := table.columns([f"{name}_a"], [f"{name}_b"]))}
    if "uniprot" not in columns:
        raise table.error("the header lacks HINT's Uniprot_A and Uniprot_B; give the file as it was downloaded")
    first, second = zip(*columns.values(), strict=True)
    layout = Layout(first, second, listed_ids(*columns), "uniprot", references=table.column(*_EVIDENCE), papers=_papers)
    return read_experiments(table, options, layout)


def _papers(evidence: str) -> list[str]:
    return [paper for item in evidence.split("|") for paper in re.split("[;,]", item.partition(":")[0])]
