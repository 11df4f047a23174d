"""SAINTexpress's list.txt: a row for each bait and prey, with the probability of an interaction, which is the weight.

    Bait  Prey    PreyGene  Spec   ...  AvgP  ...  SaintScore  ...  BFDR
    ABC1  P10001  DEF2      10|12       0.98       0.98             0.01

A bait has one name, usually its gene's. Proteins go by the kind of id that the baits have; the other is an alias.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from data_loaders.building import build_network
from data_loaders.ids.numbering import Ids
from data_loaders.options import ReadOptions
from data_loaders.text.columns import Columns
from data_loaders.text.tables import Table, as_id
from ppialign.model.network import Network
from ppialign.naming.identifiers import is_accession, resolve, short_forms
from ppialign.naming.non_proteins import cause_of, leading_protein

OPTIONS = {"min_score", "id_type"}

_COLUMNS = ("bait",), ("prey",), ("preygene", "preygene_x"), ("saintscore", "saintscore_x", "avgp", "avgp_x")


def recognise(table: Table) -> bool:
    return all(table.column(*names) is not None for names in _COLUMNS)


def read(table: Table, options: ReadOptions) -> Network:
    if not table.header or not recognise(table):
        raise table.error("the header lacks Bait, Prey, PreyGene or SaintScore; give SAINTexpress's list.txt")
    if options.id_type not in (None, "symbol", "uniprot"):
        raise table.error(f"this file has no {options.id_type} ids; choose --id-type symbol or uniprot")
    bait, prey, gene, score = (table.column(*names) or 0 for names in _COLUMNS)
    ids, ends, weights = Ids(), [np.empty((0, 2), np.int32)], [np.empty(0)]
    listed: set[tuple[str, str]] = set()
    required = max(bait, prey, gene, score) + 1
    for block in Columns(table, len(table.header), (bait, prey, gene), [score], required).blocks():
        ends.append(ids.pairs(block, (bait, prey)))
        weights.append(block.scores(score))
        block.refuse(weights[-1] > 1, f"a probability above 1 in column {score + 1}; correct or remove the row")
        listed.update(block.distinct((prey, gene)).values)
    pairs, written = np.concatenate(ends), ids.names
    # A contaminant keeps its id, which marks it, and so does a prey whose gene is missing or has become a date.
    usable = ((as_id(id_), as_id(name)) for id_, name in sorted(listed) if name)
    genes = {id_: leading_protein(name) for id_, name in usable if not (cause_of(id_) or cause_of(name))}
    baits = [written[k] for k in np.unique(pairs[:, 0]).tolist()]
    preys = _preys_of(baits, genes)
    by_id = sum(is_accession(name) or genes.get(name, name) != name for name in baits)
    by_gene = options.id_type == "symbol" if options.id_type else 2 * by_id <= len(baits)
    own_ids = [preys.get(name, name) for name in written]
    names = [genes.get(id_, id_) for id_ in own_ids] if by_gene else own_ids
    details = {"id_type": "symbol" if by_gene else "uniprot"}
    attributes = {"weight": np.concatenate(weights)}
    network = build_network(table, names, pairs, attributes, min_score=options.min_score, details=details)
    nodes = network.locate(leading_protein(name if by_gene else id_) for id_, name in genes.items()).tolist()
    found = [(node, leading_protein(id_), name) for (id_, name), node in zip(genes.items(), nodes, strict=True)]
    aliases = resolve((alias, node, 0) for node, *own in found if node >= 0 for alias in own)
    gene_of = {node: name for node, _, name in found}
    labels = None if by_gene else tuple(gene_of.get(node, "") for node in range(network.n_nodes))
    return replace(network, aliases=aliases, labels=labels)


def _preys_of(baits: list[str], genes: dict[str, str]) -> dict[str, str]:
    """The prey that each bait is, if it goes by the prey's gene, in any letter case, or by a short form of its id."""
    prey_of: dict[str, str] = {}
    for id_, gene in genes.items():
        for name in gene, *short_forms(id_), leading_protein(id_), gene.rpartition("_")[0]:
            prey_of.setdefault(name.lower(), id_)
    return {bait: prey_of[bait.lower()] for bait in baits if bait not in genes and bait.lower() in prey_of}
