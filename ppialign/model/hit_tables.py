"""Which pair of networks each table of hits belongs to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations, compress, count, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ppialign.errors import InputError, Unjoined
from ppialign.model.hit_joining import join_hits
from ppialign.model.hits import Hits
from ppialign.model.network import Network
from ppialign.model.orthologs import Orthologs, for_pair
from ppialign.model.own_hits import only_species, with_own_hits
from ppialign.model.similarity import Similarity, as_similarity, is_list_of_tables, merged, selected, turned
from ppialign.naming.identifiers import UNKNOWN, examples
from ppialign.naming.species_order import FEW_SHARED_IDS, guess_species, has_same_species_rows

NamePair = tuple[str, str]

# Of the share of its proteins that the table names in the first two networks. A third species gets less than this by
# the gene symbols that it has in common with them.
FURTHER_SPECIES = 0.25
# Of a network, or of one side of the table. Two species share about a tenth of their gene symbols by chance.
LEAST_SHARE = 0.15


def join_tables(
    networks: Mapping[str, Network], similarity: Any, score_type: str | None = None
) -> dict[tuple[int, int], Hits]:
    """The hits of each two networks that have any, by their positions, the lower first.

    `similarity` is a table, a list of tables, or a mapping from two names to their table.
    """
    by_names, names = sort_tables(networks, listed_tables(similarity), score_type), list(networks)
    if alone := [name for name in names if not any(name in pair for pair in by_names)]:
        remedy = "give hits between it and another species, or sequences, or leave it out"
        raise InputError(f"no hits for {' or '.join(sorted(alone))}; {remedy}")
    hits = {}
    for (a, b), table in by_names.items():
        s, t, own = names.index(a), names.index(b), join_hits(table, networks[a], networks[b], score_type)
        hits[min(s, t), max(s, t)] = own if s < t else own.mirrored()
    return dict(sorted(hits.items()))


def listed_tables(similarity: Any) -> list[tuple[Any, Any]]:
    """Each table of what `join_tables` takes, after the names of its pair or None."""
    if isinstance(similarity, Mapping):
        return [(tuple(map(str, key)) if isinstance(key, tuple) else None, own) for key, own in similarity.items()]
    return [(None, own) for own in _listed(similarity)]


def _listed(similarity: Any) -> Iterable[Any]:
    if isinstance(similarity, Similarity | str) or hasattr(similarity, "itertuples"):
        return [similarity]
    tables = list(similarity or ())
    is_rows = tables and isinstance(tables[0], tuple | list) and not is_list_of_tables(tables)
    return [tables] if is_rows else tables


def sort_tables(
    networks: Mapping[str, Network],
    tables: Iterable[tuple[NamePair | None, Any]],
    score_type: str | None = None,
    pass_over: Callable[[Any, Unjoined], bool] = lambda table, error: False,
) -> dict[NamePair, Any]:
    """The hits of each pair of networks. `tables` come with the names of their pair, or with None to find it by ids.

    A table may cover several pairs, as a search of all against all does, and a pair may have several tables.
    A table within one species goes to each of its pairs.
    `pass_over` says whether to go on without a table that is for no two of the networks.
    """
    found: dict[frozenset[str], list[tuple[NamePair, Any]]] = defaultdict(list)
    within: dict[str, list[Similarity]] = defaultdict(list)
    owners = _Owners(networks)
    for position, (pair, table) in enumerate(tables, 1):
        try:
            if pair is None and isinstance(table, Orthologs):
                among = table.among(owners.networks)
                if not (parts := {(owners.names[s], owners.names[t]): own for (s, t), own in among.items()}):
                    raise Unjoined(table.mismatch())
            elif pair is None:
                hits = as_similarity(table, score_type)
                if (species := only_species(hits, owners.of(hits.ids))) is not None:
                    within[owners.names[species]].append(hits)
                    continue
                parts = _by_ids(hits, owners, hits.path or f"hit table {position}")
            elif len(pair) == len(set(pair) & networks.keys()) == 2:
                parts = {pair: for_pair(table, networks[pair[0]], networks[pair[1]])}
            else:
                raise InputError(f"hits for {' and '.join(pair)}: expected two of the networks {', '.join(networks)}")
        except Unjoined as error:
            if pass_over(table, error):
                continue
            raise
        for own, part in parts.items():
            found[frozenset(own)].append((own, part))
    if within and not found:
        lack = Unjoined(f"the hits are all within {' or '.join(within)}; give hits between the species too")
        if not pass_over(None, lack):
            raise lack
    by_names = dict(parts[0] if len(parts) == 1 else _merged(parts, score_type) for parts in found.values())
    for (a, b), table in by_names.items():
        if within[a] or within[b]:
            by_names[a, b] = with_own_hits(as_similarity(table, score_type), within[a], within[b])
    return by_names


class _Owners:
    """Which networks have each id. Tables repeat ids, and each is looked up once."""

    def __init__(self, networks: Mapping[str, Network]) -> None:
        self.names, self.networks = list(networks), list(networks.values())
        self._columns: dict[str, int] = {}
        self._has = np.zeros((len(networks), 0), np.bool_)

    def of(self, ids: Sequence[str]) -> NDArray[np.bool_]:
        """A row for each network, and a column for each id."""
        new = [name for name in dict.fromkeys(ids) if name not in self._columns]
        self._columns.update(zip(new, count(len(self._columns)), strict=False))
        self._has = np.hstack([self._has, [network.locate(new) != UNKNOWN for network in self.networks]])
        return self._has[:, np.fromiter(map(self._columns.__getitem__, ids), np.intp, len(ids))]


def _by_ids(hits: Similarity, owners: _Owners, source: str) -> dict[NamePair, Similarity]:
    has, names = owners.of(hits.ids), owners.names
    sizes, found = np.array([network.n_nodes for network in owners.networks]), has.sum(axis=1)
    present = np.flatnonzero(found >= LEAST_SHARE * np.minimum(sizes, len(hits.ids) / 2)).tolist()
    # Ids that the same networks have are of one kind. Counting by kinds spares a pass over the rows for each pair.
    kinds, kind = np.unique(has, axis=1, return_inverse=True)
    kind = kind.ravel()  # NumPy 2.0.0 gives it two dimensions
    cells, cell = np.unique(kind[hits.first] * kinds.shape[1] + kind[hits.second], return_inverse=True)
    first, second = (kinds[:, own] for own in np.divmod(cells, kinds.shape[1]))
    forward = (first * np.bincount(cell, minlength=len(cells))) @ second.T
    # Each pair in the order in which most rows name it, which then decides the rows that fit both ways.
    pairs = [(s, t) for s, t in permutations(present, 2) if (forward[s, t], t) > (forward[t, s], s) and forward[s, t]]
    rows = {(s, t): forward[s, t] + forward[t, s] for s, t in pairs}
    if not rows:
        fits = f"fit only {' and '.join(names[s] for s in present)}" if present else "fit no network"
        remedy = "use the networks' kind of id, join the two kinds with --id-map, or name its networks with --pair"
        raise Unjoined(f"{source} joins no pair of networks: its ids ({examples(hits.ids)}) {fits}; {remedy}")

    best = list(max(rows, key=rows.__getitem__))
    usual = (found[best] / sizes[best]).min()
    further = (has & ~has[best].any(axis=0)).sum(axis=1) / sizes >= FURTHER_SPECIES * usual
    covered = [*best, *np.flatnonzero(further).tolist()]
    for s, t in combinations(present, 2):
        shared = has[s] & has[t]
        if shared.sum() > FEW_SHARED_IDS * min(found[own] if own in covered else np.inf for own in (s, t)):
            cause = f"{names[s]} and {names[t]} share its ids ({examples(compress(hits.ids, shared))})"
            raise InputError(f"{source}: {cause}, so its networks are unclear; name them with --pair NET NET FILE")
    if not further.any():
        return {(names[best[0]], names[best[1]]): hits}
    # A protein outside the networks stays only in the tables of its own species, if that can be told.
    has, ends = has & np.isin(np.arange(len(names)), covered)[:, None], (hits.first, hits.second)
    has[covered] |= guess_species(hits.ids, has[covered], *ends, has_same_species_rows(has, *ends))
    parts = {}
    for s, t in filter(set(covered).issuperset, rows):
        own = has[s] | has[t]
        parts[names[s], names[t]] = selected(hits, np.flatnonzero(own[hits.first] & own[hits.second]))
    return parts


def _merged(parts: list[tuple[NamePair, Any]], score_type: str | None) -> tuple[NamePair, Similarity]:
    """The tables of one pair of networks, in the order of the first."""
    pair = parts[0][0]
    tables = ((own, as_similarity(table, score_type)) for own, table in parts)
    return pair, merged([table if own == pair else turned(table) for own, table in tables])
