"""SAINTexpress's list.txt: a row for each bait and prey, with the probability of an interaction, which is the weight.

    Bait  Prey    PreyGene  Spec   ...  AvgP  ...  SaintScore  ...  BFDR
    ABC1  P10001  DEF2      10|12       0.98       0.98             0.01

SAINTq's list has Bait, Prey, #Rep, AvgP and BFDR, and no genes. A bait has one name, usually its gene's.
Proteins go by the kind of id that the baits have; the other is an alias.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from data_loaders.building import build_network
from data_loaders.ids.numbering import Ids
from data_loaders.options import ReadOptions
from data_loaders.text.columns import ColumnReader
from data_loaders.text.tables import Table, as_id
from ppialign.model.network import Network
from ppialign.naming.baits import Preys
from ppialign.naming.identifiers import resolve
from ppialign.naming.non_proteins import leading_protein

OPTIONS = {"min_score", "id_type"}

_COLUMNS = ("bait",), ("prey",), ("preygene", "preygene_x", "prey"), ("saintscore", "saintscore_x", "avgp", "avgp_x")


def recognise(table: Table) -> bool:
    is_whole = table.column("preygene", "preygene_x", "rep") is not None
    return is_whole and all(table.column(*names) is not None for names in _COLUMNS)


def read(table: Table, options: ReadOptions) -> Network:
    if not table.header or not recognise(table):
        raise table.error(
            "the header lacks Bait, Prey, PreyGene or SaintScore; give the list of SAINTexpress or SAINTq"
        )
    if options.id_type not in (None, "symbol", "uniprot"):
        raise table.error(f"this file has no {options.id_type} ids; choose --id-type symbol or uniprot")
    bait, prey, gene, score = (table.column(*names) or 0 for names in _COLUMNS)
    ids, ends, weights = Ids(), [np.empty((0, 2), np.int32)], [np.empty(0)]
    listed: set[tuple[str, str]] = set()
    required = max(bait, prey, gene, score) + 1
    for block in ColumnReader(table, len(table.header), (bait, prey, gene), [score], required).blocks():
        ends.append(ids.pairs(block, (bait, prey)))
        weights.append(block.scores(score))
        block.refuse(weights[-1] > 1, f"a probability above 1 in column {score + 1}; correct or remove the row")
        listed.update(block.distinct((prey, gene)).values)
    pairs, written = np.concatenate(ends), ids.names
    baits = [written[k] for k in np.unique(pairs[:, 0]).tolist()]
    wants_genes = options.id_type == "symbol" if options.id_type else None
    preys = Preys(baits, ((as_id(id_), as_id(name)) for id_, name in listed), wants_genes)
    names, genes, by_gene = list(map(preys.name, written)), preys.genes, preys.by_gene
    details = {} if gene == prey else {"id_type": "symbol" if by_gene else "uniprot"}
    attributes = {"weight": np.concatenate(weights)}
    network = build_network(table, names, pairs, attributes, min_score=options.min_score, details=details)
    if gene == prey:
        return network
    nodes = network.locate(leading_protein(name if by_gene else id_) for id_, name in genes.items()).tolist()
    found = [(node, leading_protein(id_), name) for (id_, name), node in zip(genes.items(), nodes, strict=True)]
    aliases = resolve((alias, node, 0) for node, *own in found if node >= 0 for alias in own)
    gene_of = {node: name for node, _, name in found}
    labels = None if by_gene else tuple(gene_of.get(node, "") for node in range(network.n_nodes))
    return replace(network, aliases=aliases, labels=labels)
