"""Tables of other ids for a network's proteins.

YAL001C       P34111                         two columns, in either order
4932.YAL001C  TFC3    SGD_NAME               STRING's aliases
4932.YAL001C  TFC3    1160    Subunit of...  STRING's info
P34111        GeneID  851262                 UniProt's idmapping.dat
P34111        TFC3_YEAST  851262  ...        UniProt's idmapping_selected.tab, and the tables of its website
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from data_loaders.columns import check_size
from data_loaders.files import FilePath
from data_loaders.tables import Table, open_table
from ppialign.identifiers import AMBIGUOUS, UNKNOWN, examples, resolve, taxon_of
from ppialign.network import Network

SAME_SPECIES = 0.3  # the share of proteins that a table must reach by their aliases; species share a tenth by chance

_SOURCE_RANKS = (
    (
        re.compile(r"pdb|_ec$|uniref|taxid|organism|description|product|_de_|paralog|protein_names|length|^gi$|crc"),
        None,
    ),
    (re.compile(r"synonym|alias|orfname"), 3),
    (re.compile(r"preferred_name|^uniprot_dr_geneid$|^geneid$|_ac$"), 0),
    (re.compile(r"gene_name$|gn_name$|primary|symbol$|^[a-z]+(?<!kegg)_name$"), 1),
)
_OTHER_RANK = 2
_ENTREZ_SOURCES = re.compile(r"geneid|gene_id|entrez|^from$|^to$")
_UNIPROT_TYPES = {"uniprotkb-id", "gene_name", "geneid", "refseq", "string", "ensembl", "gene_orderedlocusname"}
_SELECTED_COLUMNS = {1: "entry_name", 2: "geneid", 3: "refseq", 18: "ensembl", 19: "ensembl_trs", 20: "ensembl_pro"}
_WEBSITE_COLUMNS = re.compile(r"from|to|entry_name|gene_names\w*|geneid|refseq|string|ensembl\w*|sgd|flybase|wormbase")


@dataclass
class IdMap:
    """Each alias with the proteins that have the best claim to it."""

    path: str
    owners: dict[str, tuple[int, list[str]]] = field(default_factory=dict)  # alias -> (rank, proteins)
    labels: dict[str, str] = field(default_factory=dict)
    is_symmetric: bool = False  # two columns, of which either may hold the network's ids


def read_id_map(path: FilePath) -> IdMap:
    with open_table(path) as table:
        result = IdMap(table.name, is_symmetric=table.width == 2 and table.column("preferred_name") is None)
        for rows, (protein, alias, source) in enumerate(_claims(table, result)):
            rank = _rank(source, alias.isdigit())
            if rank is None or alias in ("", "-"):
                continue
            held = result.owners.get(alias)
            if held is None or rank < held[0]:
                result.owners[alias] = rank, [sys.intern(protein)]
            elif rank == held[0] and held[1][-1] != protein:
                held[1].append(sys.intern(protein))
            check_size(table, rows, len(result.owners) // 2)
        if not result.owners:
            raise table.error("no ids; give two ids a line, STRING's aliases or info, or a UniProt mapping")
        return result


def _claims(table: Table, result: IdMap) -> Iterator[tuple[str, str, str]]:
    """Each protein, another id of it, and where that id is from."""
    name, entry = table.column("preferred_name"), table.column("entry")
    by_type = table.width == 3 and any(row[1].lower() in _UNIPROT_TYPES for row in table.sample if len(row) > 1)
    by_source = table.width == 3 and (table.column("source") == 2 or bool(taxon_of(table.sample[0][0])))
    if entry is not None and table.header and not result.is_symmetric:
        columns = {k: column for k, column in enumerate(table.header) if _WEBSITE_COLUMNS.fullmatch(column)}
    else:
        columns = (
            _SELECTED_COLUMNS if table.width > 3 and re.fullmatch(r"\w+_\w+", "".join(table.sample[0][1:2])) else {}
        )
    if name is None and not (by_type or by_source or columns or table.width <= 2):
        remedy = "give two columns, STRING's aliases or info, or a UniProt mapping"
        raise table.error(f"cannot tell which of the {table.width} columns hold ids; {remedy}", table.first_line)
    needed = name + 1 if name is not None else 3 if by_type or by_source else (entry or 0) + 1
    for line, row in table.rows():
        if len(row) < needed or (result.is_symmetric and len(row) > 2):
            raise table.error(f"expected {table.width} columns, found {len(row)}; correct or remove the row", line)
        if name is not None:
            result.labels[row[0]] = min(row[name], result.labels.get(row[0], row[name]))
            yield row[0], row[name], "preferred_name"
        elif by_type:
            yield row[0], row[2], row[1]
        elif by_source:
            yield from ((row[0], row[1], source) for source in row[2].split())
        elif columns:
            for k, source in columns.items():
                yield from ((row[entry or 0], id_, source) for id_ in "".join(row[k : k + 1]).replace(";", " ").split())
        elif len(row) == 2 and row[0] not in ("", "-"):  # one cell is an id that has no other
            yield row[0], row[1], "from"


@cache
def _rank(source: str, is_number: bool) -> int | None:
    """Lower is better. None is for what is no protein's id, and for numbers that could pass for Entrez genes."""
    source = source.lower()
    if is_number and not _ENTREZ_SOURCES.search(source):
        return None
    return next((rank for pattern, rank in _SOURCE_RANKS if pattern.search(source)), _OTHER_RANK)


def apply_id_map(network: Network, id_map: IdMap) -> Network | None:
    """The network with the table's ids as aliases, or None if the table names none of its proteins."""
    proteins = sorted({protein for _, owners in id_map.owners.values() for protein in owners})
    node_of = {p: node for p, node in zip(proteins, network.locate(proteins).tolist(), strict=True) if node != UNKNOWN}
    claims = []
    if id_map.is_symmetric or len(set(node_of.values())) < network.n_nodes / 2:
        # The network may go by the aliases, as a network of Entrez genes does with STRING's table.
        located = zip(id_map.owners.values(), network.locate(id_map.owners).tolist(), strict=True)
        reverse = [(p, node, rank) for (rank, owners), node in located if node != UNKNOWN for p in owners]
        reached = len({node for _, node, _ in reverse})
        enough = id_map.is_symmetric or reached >= SAME_SPECIES * min(network.n_nodes, len(proteins))
        if enough and reached > len(set(node_of.values())):
            node_of, claims = resolve(reverse) | node_of, reverse
    if not node_of:
        return None
    if not (claims and id_map.is_symmetric):
        forward = ((alias, p) for alias, (_, owners) in id_map.owners.items() for p in owners if p in node_of)
        claims = claims + [(alias, node_of[p], 0) for alias, p in forward]
    own = set(network.names)
    found = {alias: node for alias, node in resolve(claims).items() if alias not in own}
    ambiguous = sorted(
        alias for alias, node in found.items() if node == AMBIGUOUS and network.aliases.get(alias, -1) < 0
    )
    aliases = {
        **network.aliases,
        **{a: n for a, n in found.items() if n != AMBIGUOUS},
        **dict.fromkeys(ambiguous, AMBIGUOUS),
    }

    labels = list(network.labels or [""] * network.n_nodes)
    for protein, label in sorted(id_map.labels.items(), reverse=True):
        if node_of.get(protein, UNKNOWN) >= 0:
            labels[node_of[protein]] = label
    report = {
        "path": id_map.path,
        "proteins": int(np.count_nonzero(np.unique(list(node_of.values())) >= 0)),
        "ambiguous": len(ambiguous),
        "ambiguous_examples": ambiguous[:5],
    }
    details = {**network.origin.details, "id_maps": [*network.origin.details.get("id_maps", ()), report]}
    origin = replace(network.origin, details=details)
    return replace(network, aliases=aliases, labels=tuple(labels) if any(labels) else None, origin=origin)


def mismatch(network: Network, id_map: IdMap) -> str:
    found = examples(f"{owners[0]} {alias}" for alias, (_, owners) in id_map.owners.items())
    expected = f"{network.origin.path} has ({examples(network.names)})"
    return f"{id_map.path}: names no protein of the network: it has ({found}), {expected}; give this species' table"


def info_beside(links: FilePath) -> Path | None:
    """STRING's info file of the same species and version, if it was downloaded to the same folder."""
    path = Path(links)
    if not (match := re.fullmatch(r"(\d+)\.protein\.[a-z.]*links[a-z.]*\.(v[\d.]+)\.txt(?:\.\w+)?", path.name)):
        return None
    names = (f"{match[1]}.protein.info.{match[2]}.txt{suffix}" for suffix in (".gz", ""))
    return next(filter(Path.is_file, map(path.with_name, names)), None)
