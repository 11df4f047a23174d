"""What BioGRID and MITAB share: a row is one experiment, and a network is the experiments that pass the filters."""

from __future__ import annotations

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from data_loaders.building import Edges, build_network
from data_loaders.headers import Row
from data_loaders.options import ReadOptions
from data_loaders.tables import Table
from data_loaders.taxa import choose_taxon
from ppialign.identifiers import examples, resolve
from ppialign.network import Network

OPTIONS = {"taxon", "id_type", "interaction_type", "methods", "exclude_methods", "min_publications"}


class Assay(NamedTuple):
    """What a row says apart from its proteins and its paper. A file has few distinct ones."""

    taxon1: str  # "" if unknown
    taxon2: str
    type: str  # "physical", "genetic" or "other"
    methods: tuple[str, ...]  # each name and code of the method
    throughput: str = ""
    fault: str = ""  # why the row is no interaction of two proteins


class Protein(NamedTuple):
    id: str  # of the chosen type, "" if it has none
    label: str
    aliases: Sequence[tuple[str, int]]  # each with its rank, the lowest first


def read_experiments(
    table: Table,
    options: ReadOptions,
    rows: Iterable[tuple[Sequence[str], Sequence[str], Hashable, str]],
    parse_protein: Callable[[Row], Protein],
    parse_assay: Callable[[Any], Assay],
) -> Network:
    """A row is the cells of one protein, of the other and of the assay, and its paper. Equal cells are parsed once."""
    edges, codes = Edges(table), array("i")
    assay_index: dict[Hashable, int] = defaultdict(count().__next__)
    paper_index: dict[str, int] = defaultdict(count().__next__)
    for first, second, assay, paper in rows:
        edges.add("\n".join(first), "\n".join(second))  # one string is found faster than a tuple of them
        codes.append(assay_index[assay])
        codes.append(paper_index[paper])
    ends = np.array(edges.ends, np.int32).reshape(-1, 2)
    assay_of, paper_of = np.array(codes, np.int32).reshape(-1, 2).T
    assays = dict(enumerate(map(parse_assay, assay_index)))
    uses = np.bincount(assay_of).tolist()

    within: Counter[str] = Counter()
    for k, assay in assays.items():
        if not _unusable(assay, options):
            within[assay.taxon1] += uses[k]
    taxon = choose_taxon(table, within, options.taxon)
    methods, excluded = set(map(_key, options.methods)), set(map(_key, options.exclude_methods))
    absent = _absent_methods(table, [*options.methods, *options.exclude_methods], assays.values())
    reasons = [_unusable(a, options) or _unwanted(a, options, taxon, methods, excluded) for a in assays.values()]
    dropped: Counter[str] = Counter()
    for reason, n in zip(reasons, uses, strict=True):
        dropped[reason] += n * bool(reason)
    keep = np.array([not reason for reason in reasons], bool)[assay_of]

    cells, seen = list(edges.index), np.flatnonzero(np.bincount(ends[keep].ravel()))
    proteins = [parse_protein(cells[k].split("\n")) for k in seen.tolist()]
    names = sorted({protein.id for protein in proteins} | {""})
    position = dict(zip(names, count()))
    ends = np.array([position[protein.id] for protein in proteins], np.int64)[np.searchsorted(seen, ends[keep])]
    named = (ends > 0).all(axis=1)
    dropped[f"no {options.id_type or 'protein'} id"] = int((~named).sum())
    ends, paper_of = np.sort(ends[named], axis=1), paper_of[keep][named]

    _, pair_of = np.unique(ends[:, 0] * len(names) + ends[:, 1], return_inverse=True)
    reports = np.unique(pair_of * len(paper_index) + paper_of, return_index=True)[1]
    papers = np.bincount(pair_of[reports])[pair_of]
    enough = papers >= (options.min_publications or 1)
    dropped[f"fewer than {options.min_publications} publications"] = int((~enough).sum())
    details: dict[str, Any] = {
        "taxon": taxon,
        "id_type": options.id_type,
        "interaction_type": options.interaction_type or "physical",
    }
    details |= {"absent_methods": absent} if absent else {}
    network = build_network(
        table, names, ends[enough], {"publications": papers[enough]}, dropped=dropped, details=details
    )

    position = dict(zip(network.names, count()))
    proteins = [protein for protein in proteins if protein.id in position]
    labels = {protein.id: protein.label for protein in sorted(proteins, reverse=True) if protein.label}
    aliases = resolve((alias, position[p.id], rank) for p in proteins for alias, rank in p.aliases)
    return replace(network, labels=tuple(labels.get(name, "") for name in network.names), aliases=aliases)


def full_rows(table: Table, needed: int) -> Iterator[Row]:
    """Rows may leave out their last cells past `needed`, but not where the file stops in the middle of a line."""
    line, row = 0, None
    for line, row in table.rows():  # noqa: B007
        if len(row) < needed:
            break
        yield row
    width = max(len(table.header or ()) or table.width, needed)
    if row and len(row) < (needed if table.ends_in_newline else width):
        remedy = "if the file is truncated download it again, or else remove the row"
        raise table.error(f"expected {width} columns, found {len(row)}; {remedy}", line)


def _unusable(assay: Assay, options: ReadOptions) -> str:
    wanted = options.interaction_type or "physical"
    if assay.fault:
        return assay.fault
    if assay.taxon1 != assay.taxon2:
        return "between species"
    return f"not {wanted}" if wanted not in (assay.type, "all") else ""


def _unwanted(assay: Assay, options: ReadOptions, taxon: str | None, methods: set[str], excluded: set[str]) -> str:
    keys = set(map(_key, assay.methods))
    if assay.taxon1 != taxon:
        return "other species"
    if keys & excluded or (methods and not keys & methods):
        return "other method"
    if options.throughput and options.throughput not in assay.throughput.lower():
        return f"not {options.throughput} throughput"
    return ""


def _absent_methods(table: Table, names: Sequence[str], assays: Iterable[Assay]) -> list[str]:
    """A misspelt method must not pass for a filter that happens to remove nothing."""
    present = sorted({method for assay in assays for method in assay.methods})
    absent = [name for name in names if _key(name) not in map(_key, present)]
    if names and absent == names:
        raise table.error(f"no row has the method {examples(names)}; choose from {examples(present, 40)}")
    return absent


def _key(method: str) -> str:
    """BioGRID's Two-hybrid is MITAB's two hybrid."""
    return re.sub(r"[\W_]+", "", method.lower())
