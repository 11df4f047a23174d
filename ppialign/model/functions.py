"""Annotations joined to networks: which protein has which term."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.errors import InputError
from ppialign.model.annotations import Annotations, Ontology, as_annotations
from ppialign.model.arrays import membership, row_sizes
from ppialign.model.network import Network
from ppialign.naming.identifiers import examples

SPECIFIC_TERM = 100  # a term on more proteins than this, in both networks together, says little about a pair

Matrices = tuple[sparse.csr_array, ...]  # nodes by terms, one for each network


@dataclass(frozen=True, eq=False)
class Functions:
    """The annotations of both networks over one list of terms."""

    terms: tuple[str, ...]
    names: Mapping[str, str]
    stated: Matrices
    implied: Matrices  # the stated terms and their ancestors
    excluded: Matrices  # negated terms and their descendants
    inputs: tuple[dict[str, Any], ...]  # what was read and dropped, for each network

    @cached_property
    def uses(self) -> NDArray[np.intp]:
        """How many proteins have each term."""
        return np.bincount(np.concatenate([side.indices for side in self.implied]), minlength=len(self.terms))


def join_annotations(annotations: Any, ontology: Ontology | None, *networks: Network) -> Functions:
    """Find each network's annotations among its proteins. `Functions` that are joined already pass through."""
    if isinstance(annotations, Functions):
        return annotations
    if not isinstance(annotations, Sequence) or isinstance(annotations, str) or len(annotations) != len(networks):
        raise InputError("annotations: expected two sets of annotations, one for each network")
    sets = [as_annotations(side) for side in annotations]
    nodes = [_locate(own, network) for own, network in zip(sets, networks, strict=True)]
    _check_sides(sets, networks, nodes)

    tree = ontology or Ontology({})
    written = [
        {term for protein in found for term in own.terms[protein]} for own, found in zip(sets, nodes, strict=True)
    ]
    if not (written[0] & written[1] or any(t.startswith("GO:") or t in tree.parents for t in set.union(*written))):
        raise InputError(
            f"{sets[0].path or 'annotations'}: no GO term, and no term in common with the other network; found "
            f"({examples(sorted(written[0]))}) and ({examples(sorted(written[1]))}); give GAF, gene2go or IsoBase "
            "annotations"
        )
    current = {tree.current.get(term, term) for term in set.union(*written)}
    lineages = {term: tree.lineage(term) for term in current if term and term not in tree.roots}
    terms = sorted(set().union(*lineages.values()))
    index = {term: position for position, term in enumerate(terms)}
    own_lineage = {index[term]: lineage for term, lineage in lineages.items()}
    ancestry = _matrix(list(own_lineage.items()), index, len(terms))
    column = index | {old: index[new] for old, new in tree.current.items() if new and new in index}

    stated, excluded, inputs = [], [], []
    for own, network, found, used in zip(sets, networks, nodes, written, strict=True):
        stated.append(_matrix([(node, own.terms[name]) for name, node in found.items()], column, network.n_nodes))
        negated = [(found[name], denied) for name, denied in own.negated.items() if name in found]
        excluded.append(_matrix(negated, column, network.n_nodes) @ ancestry.T)
        inputs.append(_describe(own, found, stated[-1], used, ontology))
    names = {term: name for own in sets for term, name in own.term_names.items()} | dict(tree.names)
    implied = tuple(side @ ancestry for side in stated)
    return Functions(tuple(terms), names, tuple(stated), implied, tuple(excluded), tuple(inputs))


def _matrix(rows: list[tuple[int, Collection[str]]], column: Mapping[str, int], height: int) -> sparse.csr_array:
    """Put each row's terms in their columns. Terms that have no column are left out."""
    row = np.repeat(np.array([row for row, _ in rows], np.intp), [len(terms) for _, terms in rows])
    columns = np.array([column.get(term, -1) for _, terms in rows for term in terms], np.intp)
    return membership(row[columns >= 0], columns[columns >= 0], (height, max(column.values(), default=-1) + 1))


def _locate(annotations: Annotations, network: Network) -> dict[Hashable, int]:
    """Find each protein by id, else by symbol, else by a synonym that leaves no doubt."""
    proteins = list(annotations.terms)
    found = {name: node for name, node in zip(proteins, network.locate(proteins).tolist(), strict=True) if node >= 0}

    def unclaimed(aliases: list[tuple[Hashable, str]]) -> set[tuple[Hashable, int]]:
        taken, nodes = {-1, *found.values()}, network.locate([alias for _, alias in aliases]).tolist()
        return {(name, node) for (name, _), node in zip(aliases, nodes, strict=True) if node not in taken}

    found |= unclaimed([(name, symbol) for name, symbol in annotations.symbols.items() if name not in found])
    claims = unclaimed([(name, s) for name, own in annotations.synonyms.items() if name not in found for s in own])
    # Entries with one symbol are forms of one gene, so they are no rivals.
    genes = Counter(node for node, _ in {(node, annotations.symbols.get(name, name)) for name, node in claims})
    choices = Counter(name for name, _ in claims)
    return found | {name: node for name, node in claims if genes[node] == choices[name] == 1}


def _check_sides(sets: list[Annotations], networks: Sequence[Network], nodes: list[dict[Hashable, int]]) -> None:
    for side, (own, network, found) in enumerate(zip(sets, networks, nodes, strict=True)):
        where = own.path or f"annotations {side + 1}"
        if len(networks) == 2 and 2 * len(found) < min(network.n_nodes, len(own.terms)):
            crossed = _locate(own, networks[1 - side]), _locate(sets[1 - side], network)
            if len(crossed[0]) > len(found) and len(crossed[1]) > len(nodes[1 - side]):
                raise InputError(
                    f"{where}: ids such as ({examples(crossed[0])}) fit network {2 - side}, while network {side + 1} "
                    f"has ({examples(network.names)}); give the annotations in the order of the networks"
                )
        if not found:
            raise InputError(
                f"{where}: no id names a protein of network {side + 1}; found ({examples(own.terms)}), while the "
                f"network has ({examples(network.names)}); use annotations with the network's ids, or add --id-map"
            )


def _describe(
    own: Annotations, found: dict[Hashable, int], stated: sparse.csr_array, used: set[str], ontology: Ontology | None
) -> dict[str, Any]:
    """What one network's annotations amount to. Nothing at all is an error, not a score of zero."""
    tree = ontology or Ontology({})
    if not stated.nnz:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in own.dropped.items()) or "root or obsolete terms"
        raise InputError(
            f"{own.path or 'annotations'}: no term is left for the network's proteins, such as {examples(found)} "
            f"(dropped: {reasons}); use fuller annotations, or keep inferred terms with --all-evidence"
        )
    counts = Counter(tree.current.get(term, term) for name in found for term in own.terms[name])
    dropped = {
        **own.dropped,
        "root term": sum(counts[root] for root in tree.roots),
        "obsolete term": counts[None],
        "protein outside the network": own.dropped.get("protein outside the network", 0) + len(own.terms) - len(found),
    }
    return {
        "path": own.path,
        "format": own.format,
        "annotated_proteins": int(np.count_nonzero(row_sizes(stated))),
        "terms_outside_ontology": len(used - {*tree.parents, *tree.current, *tree.roots}) if ontology else None,
        "dropped": {reason: count for reason, count in dropped.items() if count},
    }
