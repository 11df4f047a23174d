"""What the interaction databases share: a row has several ids for each protein, and says how the pair was found."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from data_loaders.building import build_network
from data_loaders.ids.numbering import Numbering, check_size
from data_loaders.ids.strains import related
from data_loaders.ids.taxa import choose_taxa
from data_loaders.methods import broader_methods
from data_loaders.options import ReadOptions
from data_loaders.text.columns import ColumnReader
from data_loaders.text.tables import Table
from ppialign.model.network import Network
from ppialign.naming.identifiers import MAX_ID, examples, resolve, whole_number, without_isoform

Texts = tuple[str, ...]
FILTERS = {"taxon", "id_type", "interaction_type", "methods", "exclude_methods", "min_publications"}

_NO_ID = {"", "-", "unknown", "na", "null"}
_BY_CHOICE = {"not physical", "not genetic", "other method", "not low throughput", "not high throughput"}


class Assay(NamedTuple):
    """What a row says apart from its proteins and its papers. A file has few distinct ones."""

    taxon1: str = ""
    taxon2: str = ""
    type: str = "physical"  # or "genetic" or "other"
    methods: tuple[Texts, ...] = ()  # the code and name of each
    throughput: str = ""
    fault: str = ""  # why the row is no interaction of two proteins


class Protein(NamedTuple):
    ids: list[tuple[str, str]]  # each with its kind, such as ("entrez", "7157"); the first of a kind counts
    own: int = 0  # how many of them, from the start, the row gives as its identifier
    cause: str = ""  # why it is no protein, and has no ids


@dataclass(frozen=True)
class Layout:
    """The columns that describe each part of a row, and how to read their cells."""

    first: Sequence[int]
    second: Sequence[int]
    protein: Callable[[Texts], Protein]
    id_type: str | None  # the default, or None for the kind that most rows give as their identifier
    conditions: Sequence[int] = ()
    assay: Callable[[Texts], Assay] = lambda _: Assay()
    references: int | None = None
    papers: Callable[[str], Iterable[str]] = str.split
    weight: int | None = None  # a score from 0 to 1


def listed_ids(*kinds: str, separator: str = "|") -> Callable[[Texts], Protein]:
    """Read a protein from one cell for each kind of id."""

    def parse(cells: Texts) -> Protein:
        listed = ((kind, sorted(cell.split(separator))) for kind, cell in zip(kinds, cells, strict=True))
        return Protein([(kind, whole_number(id_)) for kind, ids in listed for id_ in ids if id_.lower() not in _NO_ID])

    return parse


def read_experiments(table: Table, options: ReadOptions, layout: Layout) -> Network:
    """Number the distinct proteins, assays and references, so that each is parsed once and filters work on arrays."""
    cited, scored = ([] if k is None else [k] for k in (layout.references, layout.weight))
    parts = layout.first, layout.second, layout.conditions, cited
    texts = [k for part in parts for k in part]
    width = max(len(table.header or ()), table.width, max(texts + scored) + 1)
    proteins, conditions, references = Numbering(), Numbering(), Numbering()
    codes, weights = [np.empty((4, 0), np.int32)], [np.empty(0)]
    reader = ColumnReader(table, width, texts, scored, required=max(texts + scored) + 1, may_be_wider=True)
    for block in reader.blocks():
        numberings = zip((proteins, proteins, conditions, references), parts, strict=True)
        codes.append(np.stack([numbering.of(block.distinct(part)) for numbering, part in numberings]))
        for k in scored:
            weights.append(block.scores(k))
            block.refuse(weights[-1] > 1, f"a score above 1 in column {k + 1}; correct or remove the row")
        check_size(table, sum(part.shape[1] for part in codes), len(proteins))
    rows = np.hstack(codes)
    uses = np.bincount(rows[2]).tolist()
    reasons, details = _filter(table, options, list(map(layout.assay, conditions)), uses)
    dropped: Counter[str] = Counter()
    for reason, n in zip(reasons, uses, strict=True):
        dropped[reason] += n * bool(reason)
    kept = np.flatnonzero(np.array([not reason for reason in reasons], bool)[rows[2]])
    filtered = rows[:2, np.array([reason in _BY_CHOICE for reason in reasons], bool)[rows[2]]]

    cells, seen = list(proteins), np.flatnonzero(np.bincount(rows[:2, kept].ravel()))
    parsed = [layout.protein(cells[k]) for k in seen.tolist()]
    ids, id_type = _node_ids(table, parsed, options.id_type or layout.id_type, bool(options.isoforms))
    others = np.setdiff1d(np.flatnonzero(np.bincount(filtered.ravel())), seen)
    other_ids = _ids_of_type([layout.protein(cells[k]) for k in others.tolist()], id_type, bool(options.isoforms))
    names = sorted({*ids, *other_ids, ""})
    position, node_of = dict(zip(names, count())), np.zeros(len(cells), np.int32)
    node_of[np.concatenate([seen, others])] = [position[name] for name in (*ids, *other_ids)]
    ends, filtered = node_of[rows[:2, kept]].T, node_of[filtered].T
    named = (ends > 0).all(axis=1)
    causes = {k: protein.cause for k, protein in zip(seen.tolist(), parsed, strict=True) if protein.cause}
    no_id = f"no {options.id_type or layout.id_type or 'protein'} id"
    dropped.update(causes.get(a) or causes.get(b, no_id) for a, b in rows[:2, kept[~named]].T.tolist())
    ends, kept = ends[named], kept[named]

    attributes: dict[str, NDArray[Any]] = {"weight": np.concatenate(weights)[kept]} if scored else {}
    unwanted = {}
    if cited:
        papers = [{*layout.papers(cell)} or {cell} for (cell,) in references]
        pairs = ends.min(1).astype(np.int64) * len(names) + ends.max(1)
        attributes["publications"] = _count_papers(pairs, rows[3, kept], papers)
        if least := options.min_publications:
            unwanted[f"fewer than {least} publications"] = attributes["publications"] < least
    details["id_type"] = id_type
    network = build_network(
        table,
        names,
        ends,
        attributes,
        min_score=options.min_score,
        dropped=dropped,
        details=details,
        unwanted=unwanted,
        filtered=filtered[(filtered > 0).all(axis=1)],
    )
    return _with_other_ids(network, zip(ids, parsed, strict=True))


def _ids_of_type(proteins: list[Protein], id_type: str, isoforms: bool) -> list[str]:
    ids = [next((id_ for kind, id_ in protein.ids if kind == id_type), "") for protein in proteins]
    return ids if isoforms else list(map(without_isoform, ids))


def _node_ids(table: Table, proteins: list[Protein], wanted: str | None, isoforms: bool) -> tuple[list[str], str]:
    """Each protein's id of one kind, or "", and that kind."""
    usual = Counter(kind for protein in proteins for kind in {kind for kind, _ in protein.ids[: protein.own]})
    id_type = wanted or min(usual, key=lambda kind: (-usual[kind], kind != "uniprot", kind), default="")
    ids = _ids_of_type(proteins, id_type, isoforms)
    if wanted and proteins and not any(ids):
        kinds = sorted({kind for protein in proteins for kind, _ in protein.ids})
        raise table.error(f"this file has no {wanted} ids, only {examples(kinds, 12)}; choose another --id-type")
    if max(map(len, ids), default=0) > MAX_ID:
        raise table.error(f"an id is longer than the limit of {MAX_ID} characters; check the format")
    if not wanted and not all(ids):
        # Another row may give the id that this one lacks. If none does, a bare number must not pass for that kind.
        known = defaultdict(set)
        for name, protein in zip(ids, proteins, strict=True):
            for other in protein.ids if name else ():
                known[other].add(name)
        for k, protein in enumerate(proteins):
            if not ids[k] and protein.own:
                (kind, own), found = protein.ids[0], known[protein.ids[0]]
                ids[k] = min(found) if len(found) == 1 else f"{kind}:{own}" if own.isdigit() else own
    return ids if isoforms else list(map(without_isoform, ids)), id_type


def _count_papers(pairs: NDArray[np.int64], cited: NDArray[np.int32], papers: list[set[str]]) -> NDArray[np.intp]:
    """For each row, the distinct papers of all rows of its pair. Row r cites `papers[cited[r]]`."""
    numbering = Numbering()
    flat, sizes = [numbering[paper] for own in papers for paper in own], [0, *map(len, papers)]
    distinct, pair_of = np.unique(pairs, return_inverse=True)
    cites = sparse.csr_array((np.ones(len(pairs), bool), (pair_of, cited)), shape=(len(distinct), len(papers)))
    lists = sparse.csr_array((np.ones(len(flat), bool), flat, np.cumsum(sizes)), shape=(len(papers), len(numbering)))
    return np.diff((cites @ lists).indptr)[pair_of]


def _with_other_ids(network: Network, proteins: Iterable[tuple[str, Protein]]) -> Network:
    """Numbers of other databases are left out, because they would pass for Entrez genes."""
    position = dict(zip(network.names, count()))
    ids = [(position[name], kind, id_) for name, protein in proteins if name in position for kind, id_ in protein.ids]
    aliases = resolve((id_, node, kind == "symbol") for node, kind, id_ in ids if kind == "entrez" or not id_.isdigit())
    labels = [""] * network.n_nodes
    readable = ((kind != "symbol", id_, node) for node, kind, id_ in ids if kind in ("symbol", "entry name"))
    for _, label, node in sorted(readable, reverse=True):
        labels[node] = label
    return replace(network, labels=tuple(labels) if any(labels) else None, aliases=aliases)


def _filter(
    table: Table, options: ReadOptions, assays: list[Assay], uses: list[int]
) -> tuple[list[str], dict[str, Any]]:
    """Why each assay's rows are dropped, or "", and the facts to report."""
    wanted, within = options.interaction_type or "physical", Counter[str]()

    def unusable(assay: Assay) -> str:
        if assay.fault or not related(assay.taxon1, assay.taxon2):
            return assay.fault or "between species"
        return f"not {wanted}" if wanted not in (assay.type, "all") else ""

    for assay, rows in zip(assays, uses, strict=True):
        for taxon in () if unusable(assay) else {assay.taxon1, assay.taxon2}:
            within[taxon] += rows
    taxa = choose_taxa(table, within, options.taxon)
    included, excluded = set(map(_key, options.methods)), set(map(_key, options.exclude_methods))
    methods = {names for assay in assays for names in assay.methods}
    keys = {names: {_key(term) for name in names for term in (name, *broader_methods(name))} for names in methods}
    passing = {names for names in methods if not keys[names] & excluded and (keys[names] & included or not included)}
    # A misspelt method must not pass for a filter that happens to remove nothing.
    asked = [*options.methods, *options.exclude_methods]
    absent = [name for name in asked if not any(_key(name) in own for own in keys.values())]
    if asked and absent == asked:
        present = sorted({name for names in methods for name in names})
        raise table.error(f"no row has the method {examples(asked)}; choose from {examples(present, 40)}")

    def unwanted(assay: Assay) -> str:
        if not {assay.taxon1, assay.taxon2} <= {*taxa}:
            return "other species"
        if passing.isdisjoint(assay.methods) and (included or assay.methods):
            return "other method"
        is_other = options.throughput and options.throughput not in assay.throughput.lower()
        return f"not {options.throughput} throughput" if is_other else ""

    details: dict[str, Any] = {"taxon": (taxa[0] or None) if taxa else None, "interaction_type": wanted}
    return [unusable(assay) or unwanted(assay) for assay in assays], details | (
        {"absent_methods": absent} if absent else {}
    )


def _key(method: str) -> str:
    """BioGRID's Two-hybrid is MITAB's two hybrid."""
    return re.sub(r"[\W_]+", "", method.lower())
