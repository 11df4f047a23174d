"""Annotations joined to networks: which protein has which term."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ppialign.errors import InputError
from ppialign.model.annotated_species import Located, locate_entries, sort_by_species
from ppialign.model.annotations import Annotations, Ontology, as_annotations
from ppialign.model.arrays import membership, row_sizes
from ppialign.model.network import Network
from ppialign.naming.identifiers import examples

SPECIFIC_TERM = 100  # a term on more proteins than this, in two networks together, says little about a pair

Matrices = tuple[sparse.csr_array, ...]  # nodes by terms, one for each network


@dataclass(frozen=True, eq=False, repr=False)
class Functions:
    """The annotations of any number of networks over one list of terms. A network without any has empty matrices."""

    networks: tuple[Network, ...]
    sets: tuple[tuple[Annotations, ...], ...]  # those of each network
    ontology: Ontology | None
    terms: tuple[str, ...]
    names: Mapping[str, str]
    aspects: Mapping[str, str]
    ancestry: sparse.csr_array  # a row for each term, with itself and its ancestors
    stated: Matrices
    implied: Matrices  # the stated terms and their ancestors
    excluded: Matrices  # negated terms and their descendants
    curated: tuple[NDArray[np.bool_], ...]  # whether a protein has a term that is not inferred
    inputs: tuple[dict[str, Any] | None, ...]  # what was read and dropped, for each network that has annotations

    @cached_property
    def annotated(self) -> tuple[int, ...]:
        """The positions of the networks that have annotations."""
        return tuple(species for species, own in enumerate(self.sets) if own)

    @cached_property
    def uses(self) -> NDArray[np.intp]:
        """How many proteins have each term."""
        return np.bincount(np.concatenate([side.indices for side in self.implied]), minlength=len(self.terms))

    def over(self, *networks: Network) -> Functions:
        """The same annotations on other networks of the same species, such as those with further proteins."""
        return self if networks == self.networks else join_by_species(self.sets, self.ontology, networks)


def join_annotations(
    annotations: Any, ontology: Ontology | None, *networks: Network, inferred: bool = False
) -> Functions:
    """Find annotations among the networks' proteins. `Functions` that are joined already pass through.

    Args:
        annotations: One set or a list of sets, each of which finds its species by its ids. A species may have none or
            several. Where ids fit several networks, give an entry for each network in order, which may be None.
        ontology: Adds each term's ancestors.
        networks: One for each species.
        inferred: Also count the terms that were inferred, as a prediction may and a score should not.

    Returns:
        The terms of each network's proteins.

    >>> yeast, pombe = Network.from_edges([("ACT1", "COF1")]), Network.from_edges([("act1", "adf1")])
    >>> join_annotations([{"act1": [5884]}], None, yeast, pombe).annotated
    (1,)
    """
    if isinstance(annotations, Functions):
        return annotations
    listed = annotations if isinstance(annotations, Sequence) and not isinstance(annotations, str) else [annotations]
    sets = [None if own is None else as_annotations(own) for own in listed]
    if not any(sets):
        raise InputError("annotations: expected a set of annotations for at least one network")
    if inferred:
        sets = [own and own.with_inferred() for own in sets]
    return _joined(sort_by_species(sets, networks), ontology, networks)


def join_by_species(
    sets: Sequence[Sequence[Annotations]], ontology: Ontology | None, networks: Sequence[Network]
) -> Functions:
    """As `join_annotations`, where it is known which sets belong to each network."""
    located = [[locate_entries(part, network) for part in own] for own, network in zip(sets, networks, strict=True)]
    return _joined(located, ontology, tuple(networks))


def _joined(located: list[list[Located]], ontology: Ontology | None, networks: tuple[Network, ...]) -> Functions:
    tree = ontology or Ontology({})
    sets = tuple(tuple(part.annotations for part in own) for own in located)
    rows = [
        [(node, part.annotations.terms[name]) for part in own for name, node in part.nodes.items()] for own in located
    ]
    written = [Counter(term for _, terms in own for term in terms) for own in rows]
    _check_vocabulary(sets, written, tree)
    current = {tree.current.get(term, term) for own in written for term in own}
    terms, ancestry = _with_ancestors({term for term in current if term}, tree)
    column = {term: position for position, term in enumerate(terms)}
    column |= {old: column[new] for old, new in tree.current.items() if new and new in column}

    stated, excluded, inputs = [], [], []
    for species, (own, network) in enumerate(zip(located, networks, strict=True)):
        stated.append(_matrix(rows[species], column, network.n_nodes))
        negated = [(node, part.annotations.negated.get(name, ())) for part in own for name, node in part.nodes.items()]
        excluded.append(_matrix(negated, column, network.n_nodes) @ ancestry.T)
        inputs.append(_describe(own, stated[-1], written[species], ontology) if own else None)
    names = {term: name for own in sets for part in own for term, name in part.term_names.items()} | dict(tree.names)
    aspects = {term: aspect for own in sets for part in own for term, aspect in part.aspects.items()}
    return Functions(
        networks=networks,
        sets=sets,
        ontology=ontology,
        terms=tuple(terms),
        names=names,
        aspects=aspects | dict(tree.aspects),
        ancestry=ancestry,
        stated=tuple(stated),
        implied=tuple(side @ ancestry for side in stated),
        excluded=tuple(excluded),
        curated=tuple(map(_curated, located, stated)),
        inputs=tuple(inputs),
    )


def _curated(located: list[Located], stated: sparse.csr_array) -> NDArray[np.bool_]:
    found = np.zeros(stated.shape[0], np.bool_)
    for part in located:
        terms, inferred = part.annotations.terms, part.annotations.inferred
        found[[node for name, node in part.nodes.items() if set(terms[name]).difference(inferred.get(name, ()))]] = True
    return found & (row_sizes(stated) > 0)


def _check_vocabulary(sets: Sequence[Sequence[Annotations]], written: list[Counter[str]], tree: Ontology) -> None:
    """Terms that are not GO's and that no two species share are more likely the ids of another kind of file."""
    species = Counter(term for own in written for term in own)
    used = [own for own in written if own]
    if len(used) < 2 or any(n > 1 or term.startswith("GO:") or term in tree.parents for term, n in species.items()):
        return
    first = next(own[0] for own in sets if own)
    raise InputError(
        f"{first.path or 'annotations'}: no GO term, and no term in common with another network; found "
        f"({examples(sorted(used[0]))}) and ({examples(sorted(used[1]))}); give GAF, gene2go or IsoBase annotations"
    )


def _with_ancestors(stated: set[str], tree: Ontology) -> tuple[list[str], sparse.csr_array]:
    """The terms and their ancestors in order, without the roots, and the lineage of each as a row of a matrix."""
    terms = sorted(tree.lineage(*stated))
    column = {term: position for position, term in enumerate(terms)}
    steps = _matrix([(column[term], (term, *tree.parents.get(term, ()))) for term in terms], column, len(terms))
    ancestry = steps
    while (further := ancestry @ steps).nnz > ancestry.nnz:
        ancestry = further
    return terms, ancestry


def _matrix(rows: list[tuple[int, Collection[str]]], column: Mapping[str, int], height: int) -> sparse.csr_array:
    """Put each row's terms in their columns. Terms that have no column are left out."""
    row = np.repeat(np.array([row for row, _ in rows], np.intp), [len(terms) for _, terms in rows])
    columns = np.array([column.get(term, -1) for _, terms in rows for term in terms], np.intp)
    return membership(row[columns >= 0], columns[columns >= 0], (height, max(column.values(), default=-1) + 1))


def _describe(
    located: list[Located], stated: sparse.csr_array, written: Counter[str], ontology: Ontology | None
) -> dict[str, Any]:
    """What one network's annotations amount to. Nothing at all is an error, not a score of zero."""
    tree, sets = ontology or Ontology({}), [part.annotations for part in located]
    path = ", ".join(sorted(own.path for own in sets if own.path)) or None
    dropped = sum((Counter(own.dropped) for own in sets), Counter[str]())
    if not stated.nnz:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items()) or "root or obsolete terms"
        raise InputError(
            f"{path or 'annotations'}: no term is left for the network's proteins, such as "
            f"{examples(located[0].nodes)} (dropped: {reasons}); inferred terms are no independent truth, so use "
            "experimental annotations, or keep them with --all-evidence"
        )
    successors = [(tree.current.get(term, term), count) for term, count in written.items()]
    dropped["root term"] += sum(count for term, count in successors if term in tree.roots)
    dropped["obsolete term"] += sum(count for term, count in successors if term is None)
    dropped["protein outside the network"] += sum(len(part.annotations.terms) - len(part.nodes) for part in located)
    unknown = written.keys() - {*tree.parents, *tree.current, *tree.roots}
    return {
        "path": path,
        "format": ", ".join(sorted({own.format for own in sets if own.format})) or None,
        "annotated_proteins": int(np.count_nonzero(row_sizes(stated))),
        "terms_outside_ontology": len(unknown) if ontology else None,
        "dropped": {reason: count for reason, count in dropped.items() if count},
    }
