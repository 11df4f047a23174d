"""Whether the counterparts of sets of proteins interact more than chance."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import bdtr

from ppialign.inference.pathways.chance import Chance
from ppialign.inference.pathways.views import SpeciesView
from ppialign.model.arrays import membership
from ppialign.runtime.threads import workers
from ppialign.runtime.types import Doubles

if TYPE_CHECKING:
    from ppialign.inference.modules import Module

FEWEST_MEMBERS = 3  # two are one interaction, not a set
SIGNIFICANT = 0.05
COLUMNS = (
    *("set", "species", "p_value", "q_value", "verdict", "members", "with_counterpart", "with_data"),
    *("interacting_pairs", "expected_pairs", "own_interactions", "conserved_interactions"),
)

Nodes = NDArray[np.intp]


class SetTest:
    """The test in one other species. Paralogs with the same counterparts are one, so that an edge counts once."""

    def __init__(self, view: SpeciesView, seed: int = 0) -> None:
        self.view, self.seed = view, seed
        order = view.comparison[view.home].name_order
        studied = order[view.degrees[order] > 0]
        rows, first = view.likely[studied], dict[bytes, int]()
        keys = (rows.indices[start:end].tobytes() for start, end in pairwise(rows.indptr.tolist()))
        positions = np.array([first.setdefault(key, k) for k, key in enumerate(keys)], np.intp)
        distinct, units = np.unique(positions, return_inverse=True)
        self._unit = np.full(len(order), -1)
        self._unit[studied] = units
        self._chance = Chance(view.links(studied[distinct]))

    def of(self, nodes: Nodes) -> tuple[float, int, float]:
        """The p-value, or NaN if there is nothing to test, and the interacting pairs as observed and as expected."""
        units = np.setdiff1d(self._unit[nodes], [-1])
        is_testable = self.view.direct.n_edges and self.view.has_counterpart[nodes].sum() >= FEWEST_MEMBERS
        p_value = _rounded(self._chance.p_value(units, self.seed)) if is_testable else np.nan
        return p_value, self._chance.observed(units), round(self._chance.expected(units), 3)


def significance_table(
    views: Sequence[SpeciesView], sets: Sequence[tuple[str, Nodes]], seed: int = 0, threads: int | None = None
) -> pd.DataFrame:
    """A row for each set of distinct nodes in each other species. The q-values are over one species' rows."""
    home, *others = views
    tables = []
    for view in others:
        with workers(threads) as pool:
            results = pool.map(SetTest(view, seed).of, [nodes for _, nodes in sets])
        table = pd.DataFrame(results, columns=["p_value", "interacting_pairs", "expected_pairs"])
        counts, conserved_share = _counts(home, view, [nodes for _, nodes in sets])
        table = table.assign(set=[name for name, _ in sets], species=view.name, **counts)
        table["q_value"] = q_values(table["p_value"].to_numpy(np.float64))
        table["verdict"] = list(map(partial(_verdict, view, conserved_share), table.itertuples()))
        tables.append(table)
    return pd.concat(tables).sort_index(kind="stable")[list(COLUMNS)].reset_index(drop=True)


def module_significance(modules: Sequence[Module]) -> dict[str, list[float]]:
    """Each module's proteins in the first species that has it, tested in the second."""
    by_species: dict[tuple[int, ...], list[int]] = {}
    for row, module in enumerate(modules):
        by_species.setdefault(tuple(map(module.comparison.species.index, module.species[:2])), []).append(row)
    p_values = np.empty(len(modules))
    for (home, other), rows in by_species.items():
        test = SetTest(SpeciesView(modules[0].comparison, home, other))
        p_values[rows] = [test.of(modules[row].proteins[home])[0] for row in rows]
    return {"p_value": p_values.tolist(), "q_value": q_values(p_values).tolist()}


def q_values(p_values: Doubles) -> Doubles:
    """Benjamini and Hochberg's, over those that are not NaN. Importing SciPy's would take longer than the test."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    scaled = p_values[order] * len(order) / np.arange(1, len(order) + 1)
    found = np.full(len(p_values), np.nan)
    found[order] = list(map(_rounded, np.minimum.accumulate(scaled[::-1])[::-1]))
    return found


def _rounded(probability: float) -> float:
    return float(f"{probability:.2g}")  # further digits are the noise of the draws


def _counts(home: SpeciesView, view: SpeciesView, sets: Sequence[Nodes]) -> tuple[dict[str, Any], float]:
    """What each set has to be tested on, and the share of all own interactions that are conserved where they can be."""
    sizes, studied = [len(nodes) for nodes in sets], np.flatnonzero(view.degrees)
    shape = len(sets), home.network.n_nodes
    members = membership(np.arange(len(sets)).repeat(sizes), np.concatenate(sets), shape).astype(np.int32)
    counts = {"members": sizes, "with_counterpart": members @ view.has_counterpart}
    members, own = members[:, studied], home.direct.adjacency[studied][:, studied]
    conserved = own.multiply(view.links(studied))
    counts["with_data"] = members.sum(axis=1)
    for name, edges in ("own_interactions", own), ("conserved_interactions", conserved):
        counts[name] = (members @ edges).multiply(members).sum(axis=1).astype(np.intp) // 2
    return counts, conserved.nnz / max(own.nnz, 1)


def _verdict(view: SpeciesView, conserved_share: float, row: Any) -> str:
    if not view.is_compared:
        return "not compared"
    if row.members < FEWEST_MEMBERS:
        return "too small to test"
    if row.with_counterpart < FEWEST_MEMBERS:
        return "too few counterparts to test"
    if row.q_value <= SIGNIFICANT:
        return "conserved"
    if row.with_data < max(FEWEST_MEMBERS, row.with_counterpart / 2):
        return "too little interaction data"
    lacks_edges = bdtr(row.conserved_interactions, row.own_interactions, conserved_share) <= SIGNIFICANT
    return "rewired or untested" if lacks_edges and row.p_value > SIGNIFICANT else "no more than chance"
