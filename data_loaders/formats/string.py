"""STRING: the links files of every kind, the website's export and the tables of its API.

    protein1 protein2 experiments experiments_transferred textmining combined_score
    4932.Q0045 4932.Q0120 526 109 0 560

Downloads score from 0 to 1000, and the website and the API from 0 to 1. The weight of an edge is always from 0 to 1.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data_loaders.building import build_network
from data_loaders.ids.numbering import Ids
from data_loaders.ids.taxa import choose_taxa
from data_loaders.options import ReadOptions
from data_loaders.text.columns import Block, ColumnReader, as_number
from data_loaders.text.headers import cells
from data_loaders.text.tables import Table
from ppialign.model.network import Network
from ppialign.naming.column_names import column_name
from ppialign.naming.identifiers import examples, resolve, taxon_of

OPTIONS = {"min_score", "channels", "exclude_channels", "transferred", "taxon", "partial"}
DEFAULT_CUTOFF = 400  # STRING's "medium confidence"
PRIOR = 0.041  # STRING's chance that a random pair interacts
ROUNDING = 10  # of 1000: rounding never lifts a recombined score further above the published one
MANY_EDGES = 1000  # a file that lists this many in both directions is a download, not an excerpt

CHANNELS = "neighborhood", "fusion", "cooccurrence", "coexpression", "experiments", "database", "textmining"
_SPELLINGS = {
    "neighborhood_on_chromosome": "neighborhood",
    "neighbourhood": "neighborhood",
    "gene_fusion": "fusion",
    "cooccurence": "cooccurrence",
    "co_occurrence": "cooccurrence",
    "phylogenetic_cooccurrence": "cooccurrence",
    "co_expression": "coexpression",
    "experimental": "experiments",
    "experimentally_determined_interaction": "experiments",
    "databases": "database",
    "database_annotated": "database",
    "automated_textmining": "textmining",
    "text_mining": "textmining",
    **dict(zip(("nscore", "fscore", "pscore", "ascore", "escore", "dscore", "tscore"), CHANNELS, strict=True)),  # API
}
_API_HEADER = "stringid_a", "stringid_b", "preferredname_a", "preferredname_b", "ncbitaxonid", "score", *CHANNELS
_DISCOUNTED = "cooccurrence", "textmining"  # by homology, up to v11
_TRANSFERRED = "_transferred"


def recognise(table: Table) -> bool:
    if table.header:
        is_named = (
            table.columns(("protein1", "node1"), ("protein2", "node2")) and table.column("combined_score") is not None
        )
        return bool(is_named or table.columns(["stringid_a"], ["score"]))
    # What `grep` or `awk` leaves of a download.
    is_excerpt = table.width in (3, 6, 10, 16) and all(
        len(row) > 2 and taxon_of(row[0]) and taxon_of(row[1]) and re.fullmatch(r"[1-9]\d\d", row[-1])
        for row in table.sample[:-1] or table.sample
    )
    return is_excerpt or _is_bare_api_table(table)


def _is_bare_api_table(table: Table) -> bool:
    """The API's `tsv-no-header`: two ids, two names, the taxon, and eight scores from 0 to 1."""
    rows = [row for row in table.sample if len(row) == table.width == len(_API_HEADER) and not table.header]
    return bool(rows) and all(as_number(row[4]) > 1 and all(0 <= as_number(c) <= 1 for c in row[5:]) for row in rows)


def read(table: Table, options: ReadOptions) -> Network:
    if _is_bare_api_table(table):
        table.header = list(_API_HEADER)
    scoring = _Scoring(table, options)
    shown = table.columns(("node1", "protein1", "preferredname_a"), ("node2", "protein2", "preferredname_b"))
    stable = (
        (f"node{k}_string_id", f"node{k}_external_id", f"stringid_{side}") for k, side in zip("12", "ab", strict=True)
    )
    proteins = table.columns(*stable) or shown or (0, 1)
    shown = shown or proteins
    ids = Ids()
    labels: dict[str, str] = {}
    ends, weights, direct = [np.empty((0, 2), np.int32)], [np.empty(0, np.int16)], [np.empty(0, np.int16)]
    rows, listed = 0, set[str]()
    number_type = "int16" if scoring.scale == 1 else "float64"
    reader = ColumnReader(table, scoring.width, {*proteins, *shown}, scoring.needed, number_type=number_type)
    for block in reader.blocks():
        rows += len(block)
        listed.update(*(block.texts[k].values for k in proteins))
        block, weight, own_weight = scoring.apply(block)
        ends.append(ids.pairs(block, proteins))
        weights.append(weight)
        direct.append(own_weight)
        for columns in zip(proteins, shown, strict=True) if proteins != shown else ():
            labels.update(block.distinct(columns).values)
    pairs, names = np.concatenate(ends), ids.names
    del ends
    attributes: dict[str, NDArray[Any]] = {"weight": np.concatenate(weights)}
    attributes |= {"direct_weight": np.concatenate(direct)} if scoring.has_transferred else {}
    too_weak = f"score below {scoring.cutoff:g}"
    dropped = {too_weak: rows - len(pairs)}

    details: dict[str, Any] = {"min_score": scoring.cutoff}
    if names and all(map(taxon_of, names)):
        details["taxon"], keep = _one_species(table, names, pairs, options.taxon)
        if keep is not None:
            dropped["other species"] = int((~keep).sum())
            pairs, attributes = pairs[keep], {name: values[keep] for name, values in attributes.items()}
    # The cut-off has been applied, and is passed on only if it is 0, which keeps every row.
    least = None if scoring.cutoff else 0
    network = build_network(table, names, pairs, attributes, min_score=least, dropped=dropped, details=details)
    if not options.partial and scoring.kind.startswith("links"):
        _check_complete(table, network, names, pairs)
    attributes = {name: scores / 1000 for name, scores in network.edge_attributes.items()}
    if scoring.has_transferred:
        attributes["direct"] = (network.edge_attributes["direct_weight"] >= max(scoring.cutoff, 1)).astype(np.float64)
    details = {
        **network.origin.details,
        "kind": scoring.kind,
        "channels": list(scoring.used) if scoring.recombine else None,
    }
    details["transferred_share"] = 1 - float(attributes["direct"].mean()) if scoring.has_transferred else None
    rows_each = 2 if network.origin.dropped.get("repeated interaction", 0) >= network.n_edges else 1
    details |= {"rows_per_interaction": 2} if rows_each == 2 else {}
    if weak := dropped[too_weak]:
        lost = {name for name in listed - {*network.names} if details.get("taxon") in (None, taxon_of(name))}
        details["filtered_out"] = {"interactions": -(-weak // rows_each), "proteins": len(lost)}
    # An edge's second direction is part of the format, and no dropped row.
    dropped = dict(Counter(network.origin.dropped) - Counter({"repeated interaction": network.n_edges}))
    network = replace(
        network, edge_attributes=attributes, origin=replace(network.origin, dropped=dropped, details=details)
    )
    if not labels:
        return network
    named = tuple(labels.get(name, "") for name in network.names)
    return replace(network, labels=named, aliases=resolve((name, node, 0) for node, name in enumerate(named) if name))


def _one_species(
    table: Table, names: list[str], pairs: NDArray[np.int32], wanted: int | str | None
) -> tuple[str | None, NDArray[np.bool_] | None]:
    """The taxon, and the rows within it unless the file has no other."""
    taxa, codes = np.unique([str(taxon_of(name)) for name in names], return_inverse=True)
    if len(taxa) == 1:
        return choose_taxa(table, {str(taxa[0]): len(pairs)}, wanted)[0], None
    first, second = codes[pairs].T
    within = np.bincount(first[first == second], minlength=len(taxa))
    # The ids of a species and of its strain differ by their prefix, so only one is kept.
    taxon = next(
        iter(choose_taxa(table, {str(t): int(n) for t, n in zip(taxa, within, strict=True) if n}, wanted)), None
    )
    return taxon, (first == second) & (taxa == taxon)[first]


class _Scoring:
    """Scores rows, from 0 to 1000, by the evidence that the options leave."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table = table
        header = [_SPELLINGS.get(name, name) for name in table.header or ()]
        self.columns = {name: k for k, name in enumerate(header) if name.removesuffix(_TRANSFERRED) in CHANNELS}
        self.homology = table.column("homology")
        self.width, combined = max(len(header) or table.width, 3), table.column("combined_score", "score")
        self.combined = self.width - 1 if combined is None else combined
        self.has_transferred = any(name.endswith(_TRANSFERRED) for name in self.columns)
        kind = "links.full" if self.has_transferred else "links.detailed" if self.columns else "links"
        self.kind = (
            "website export" if "node1" in header else "API table" if table.column("stringid_a") is not None else kind
        )
        self.scale = 1000 if any(0 < as_number(cell) <= 1 for cell in cells(table.sample, self.combined)) else 1
        wanted = DEFAULT_CUTOFF if options.min_score is None else options.min_score
        if wanted == 1 and self.scale == 1:
            raise table.error("--min-score 1 may mean the top score or 1 of 1000; give 999, or 0 to keep every row")
        self.cutoff = round(wanted * 1000, 6) if wanted <= 1 else wanted
        self.used = self._choose(options)
        self.recombine = len(self.used) < len(self.columns)
        self.needed = {self.combined}
        if self.recombine or self.has_transferred:
            self.needed |= {*self.columns.values(), *([] if self.homology is None else [self.homology])}

    def apply(self, block: Block) -> tuple[Block, NDArray[np.int16], NDArray[np.int16]]:
        """The rows that reach the cut-off, their scores, and their scores without transferred evidence."""
        score = self._column(block, self.combined)
        if (
            not self.table.ends_in_newline
            and self.scale == 1
            and len(score) > 1
            and score[-1] < 100 <= score[:-1].min()
        ):
            raise self.table.error("the file is truncated in its last score; download it again", int(block.lines[-1]))
        keep = score >= self.cutoff
        block, score = block.where(keep), score[keep]
        own = [name for name in self.used if not name.endswith(_TRANSFERRED)]
        if self.recombine:
            kept = self._by_channels(block, self.used)
            keep = kept >= max(self.cutoff, 1)
            block, score = block.where(keep), kept[keep]
        direct = np.ones(len(block), bool)
        for name in {*self.used} - {*own}:
            direct &= self._column(block, self.columns[name]) <= 1000 * PRIOR
        own_score = score = score.astype(np.int16)
        if not direct.all():
            own_score = score.copy()
            own_score[~direct] = self._by_channels(block.where(~direct), own)
        return block, score, own_score

    def _column(self, block: Block, column: int) -> NDArray[Any]:
        values = block.scores(column) if self.scale == 1 else np.round(block.scores(column) * 1000)
        block.refuse(
            values > 1000, f"a score above {1000 // self.scale} in column {column + 1}; correct or remove the row"
        )
        return values

    def _by_channels(self, block: Block, channels: list[str]) -> NDArray[np.float64]:
        """The score of some channels alone. It is never above the published one, and is that if the others are 0."""
        published = self._column(block, self.combined)
        scores = {name: self._column(block, k) for name, k in self.columns.items()}
        # For each channel with evidence, 1 − s′ with s′ = max(s − p, 0) / (1 − p).
        against = {name: np.minimum((1000 - s) / (1000 * (1 - PRIOR)), 1) for name, s in scores.items() if s.any()}
        self._discount(block, against, published)
        changed = np.any(
            [np.zeros(len(block), bool), *(scores[name] > 0 for name in against.keys() - {*channels})], axis=0
        )
        score = _combine([values for name, values in against.items() if name in channels], len(block))
        return np.where(changed, np.minimum(score, published), published)

    def _discount(self, block: Block, against: dict[str, NDArray[np.float64]], published: NDArray[Any]) -> None:
        """Up to v11, homology discounts two channels. No file gives its version, but each published score does."""
        names = [name for name in against if name.startswith(_DISCOUNTED)]
        excess = _combine([*against.values()], len(block)) - published if names else np.zeros(0)
        rows = np.flatnonzero(excess > 1)
        if not len(rows):
            return

        def discounted(homology: NDArray[np.float64]) -> dict[str, NDArray[np.float64]]:
            return {n: 1 - (1 - v[rows]) * (1 - homology) if n in names else v[rows] for n, v in against.items()}

        def error(homology: NDArray[np.float64]) -> NDArray[np.float64]:
            return _combine([*discounted(homology).values()], len(rows)) - published[rows]

        if self.homology is not None:
            homology = self._column(block, self.homology)[rows] / 1000
        else:  # links.detailed has no such column, so bisection finds the value that explains the score
            homology = np.zeros(len(rows))
            for step in 0.5 ** np.arange(1, 11):
                homology += step * (error(homology + step) >= 0) * (excess[rows] > ROUNDING)
        for name, values in discounted(homology * (abs(error(homology)) + 1 < excess[rows])).items():
            against[name][rows] = values

    def _choose(self, options: ReadOptions) -> list[str]:
        chosen, excluded = self._expand(options.channels), self._expand(options.exclude_channels)
        if options.transferred is False:
            excluded |= self._expand(("transferred",))
        for name in options.channels:
            if not self._expand((name,)):
                remedy = "physical links have experiments, database and textmining; protein.links.full has all"
                raise self.table.error(f"no channel {name} in this file: {remedy}")
        used = [name for name in self.columns if name in (chosen or self.columns) and name not in excluded]
        if self.columns and not used:
            raise self.table.error(f"every channel is left out; keep one of {examples(self.columns, 20)}")
        return used

    def _expand(self, channels: Sequence[str]) -> set[str]:
        """The columns of some channels. A channel includes its transferred part."""
        found = set()
        for channel in map(column_name, channels):
            base = channel.removesuffix(_TRANSFERRED)
            name = _SPELLINGS.get(base, base) + channel[len(base) :]
            if name.removesuffix(_TRANSFERRED) not in (*CHANNELS, "transferred"):
                raise self.table.error(f"STRING has no channel {channel!r}; choose from {', '.join(CHANNELS)}")
            if not self.columns or (name.endswith("transferred") and not self.has_transferred):
                kinds = "links.full" if name.endswith("transferred") else "links.detailed or links.full"
                raise self.table.error(
                    f"this file has no {name} scores; download STRING's {kinds} file, with its header"
                )
            found |= {c for c in self.columns if c in (name, name + _TRANSFERRED) or c.endswith(f"_{name}")}
        return found


def _combine(chances_against: list[NDArray[np.float64]], rows: int) -> NDArray[np.float64]:
    """t + p(1 − t) with t = 1 − Π(1 − s′), rounded down to thousandths. It is 0 without any evidence."""
    product = np.ones(rows)
    for values in chances_against:
        product *= values
    return np.floor(1000 - 1000 * (1 - PRIOR) * product + 1e-6) * (product < 1)


def _check_complete(table: Table, network: Network, names: list[str], pairs: NDArray[np.int32]) -> None:
    """A download lists each edge under both proteins. Cut at the end of a line, it lacks the last proteins' lists."""
    listed, partner = (np.bincount(column, minlength=len(names)) for column in pairs.T)
    lacking = partner > listed
    twice = len(pairs) - network.n_edges
    mirrored = abs(partner[listed > 0].sum() - 2 * twice) <= partner.max()  # all edges among the listed proteins
    if twice >= MANY_EDGES and mirrored and lacking.any() and (lacking & (listed > 0)).sum() <= 1:
        found = f"the file is truncated: the rows of {examples(names[k] for k in np.flatnonzero(lacking))} are missing"
        raise table.error(f"{found}; download it again, or pass --partial if you cut it yourself")
