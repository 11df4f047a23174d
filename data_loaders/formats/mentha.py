"""mentha's downloads, of one organism or of all. The score is the weight.

Protein A;Gene A;Taxon A;Protein B;Gene B;Taxon B;Score;PMID
P10000;ABC1;9606;P10001;DEF2;9606;0.454;1 2
"""

from __future__ import annotations

from data_loaders.experiments import Assay, Layout, Texts, listed_ids, read_experiments
from data_loaders.options import ReadOptions
from data_loaders.text.tables import Table
from ppialign.model.network import Network
from ppialign.naming.identifiers import whole_number

OPTIONS = {"min_score", "taxon", "id_type", "isoforms", "min_publications"}

_HEADER = "protein_a", "gene_a", "protein_b", "gene_b", "taxon_a", "taxon_b", "score", "pmid"


def recognise(table: Table) -> bool:
    return None not in map(table.column, _HEADER)


def read(table: Table, options: ReadOptions) -> Network:
    if not recognise(table):
        raise table.error("the header lacks some of mentha's columns; give the file as it was downloaded")
    at = [table.column(name) or 0 for name in _HEADER]
    protein = listed_ids("uniprot", "symbol", separator=" ")
    return read_experiments(
        table, options, Layout(at[:2], at[2:4], protein, "uniprot", at[4:6], _assay, at[7], weight=at[6])
    )


def _assay(taxa: Texts) -> Assay:
    return Assay(whole_number(taxa[0]), whole_number(taxa[1]))
