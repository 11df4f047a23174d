"""BioPlex: Entrez genes, UniProt accessions, symbols, and the probability of an interaction, which is the weight.

GeneA  GeneB  UniprotA  UniprotB  SymbolA  SymbolB  pW     pNI   pInt
101    202    P10000    P10001-2  ABC1     DEF2     1e-09  0.01  0.99

Earlier releases write `p(Interaction)`. The directed tables have `Bait GeneID` and `Prey GeneID`.
"""

from __future__ import annotations

from data_loaders.experiments import Assay, Layout, listed_ids, read_experiments
from data_loaders.options import ReadOptions
from data_loaders.text.tables import Table
from ppialign.model.network import Network

OPTIONS = {"min_score", "taxon", "id_type", "isoforms"}
HUMAN = "9606"

_IDS = {
    "entrez": (("genea", "bait_geneid"), ("geneb", "prey_geneid")),
    "uniprot": (("uniprota", "bait_uniprot"), ("uniprotb", "prey_uniprot")),
    "symbol": (("symbola", "bait_symbol"), ("symbolb", "prey_symbol")),
}
_PROBABILITY = "pint", "p_interaction"


def recognise(table: Table) -> bool:
    is_marked = table.column(*_PROBABILITY, "bait_geneid") is not None
    return is_marked and table.columns(*_IDS["entrez"]) is not None


def read(table: Table, options: ReadOptions) -> Network:
    columns = {kind: pair for kind, names in _IDS.items() if (pair := table.columns(*names))}
    if "entrez" not in columns:
        raise table.error("the header lacks BioPlex's GeneA and GeneB; give the file as it was downloaded")
    first, second = zip(*columns.values(), strict=True)
    weight = table.column(*_PROBABILITY)
    layout = Layout(first, second, listed_ids(*columns), "entrez", (), lambda _: Assay(HUMAN, HUMAN), weight=weight)
    return read_experiments(table, options, layout)
