"""The predictions that the report holds, cut to what a page can carry."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from evaluation.module_dots import first_proteins
from evaluation.views.packing import places_within
from evaluation.views.report_pairs import rounded_down
from ppialign.inference.predictions import predict_species
from ppialign.model.comparison import Comparison
from ppialign.model.functions import Functions
from ppialign.model.predictions import Predictions

MOST_ROWS = 20_000  # of interactions, and of terms, for all species together: about 0.4 MB each
TOP_ROWS = 1000  # for each species of an alignment, whose report is mainly about what is conserved
MOST_WORK = 3_000_000  # interactions read; predicting for one species reads those of all, at 10 to 20 s a million
MOST_SOURCES = 3  # of one row; more do not fit in a cell

Row = dict[str, Any]


@dataclass(frozen=True)
class PredictedTable:
    """One kind of prediction for all species, the best first, and how many rows it was cut from."""

    rows: list[Row]
    total: int

    @property
    def columns(self) -> dict[str, list[Any]]:
        """The rows by column, which compress better."""
        return {name: [row[name] for row in self.rows] for name in self.rows[0]}


def predict_for_page(comparison: Comparison, functions: Functions | None, seed: int) -> list[Predictions]:
    """The best rows for each species, or for the first ones if the networks are many and large."""
    edges = sum(network.n_edges for network in comparison.networks.values())
    targets = range(len(comparison))[: max(MOST_WORK // max(edges, 1), 1)]
    return [predict_species(comparison, target, functions, top=TOP_ROWS, seed=seed) for target in targets]


def predicted_tables(comparison: Comparison, predictions: Sequence[Predictions]) -> dict[str, PredictedTable]:
    """The tables of "interactions", "complexes" and "terms", without those that are empty."""
    readers, budget = [_Reader(comparison, own) for own in predictions], MOST_ROWS // max(len(predictions), 1)
    kinds: dict[str, Callable[[_Reader, int], PredictedTable]] = {
        "interactions": _Reader.interactions,
        "complexes": _Reader.complexes,
        "terms": _Reader.terms,
    }
    tables = {}
    for kind, read in kinds.items():
        parts = [read(reader, budget) for reader in readers]
        rows = [row for part in parts for row in part.rows]
        rows.sort(key=lambda row: row["module"] if kind == "complexes" else -row["probability"])
        if rows:
            tables[kind] = PredictedTable(rows, sum(part.total for part in parts))
    return tables


def best_rows(table: pd.DataFrame, protein_columns: list[str], budget: int) -> pd.DataFrame:
    """Half of the budget goes to the top of the table, and half to the best rows of each protein."""
    if len(table) <= budget:
        return table
    proteins = pd.factorize(table[protein_columns].to_numpy().ravel())[0]
    places = places_within(proteins, np.arange(len(proteins))).reshape(len(table), -1).min(axis=1)
    places[: budget // 2] = -1
    return table.iloc[np.sort(np.argsort(places, kind="stable")[:budget])]


class _Reader:
    """Turns one species' tables into rows whose proteins are the page's numbers."""

    def __init__(self, comparison: Comparison, predictions: Predictions) -> None:
        self.networks, self.predictions = comparison.networks, predictions
        self.starts = dict(zip(comparison.species, first_proteins(comparison).tolist(), strict=False))
        self.target = comparison.species[predictions.target]

    def interactions(self, budget: int) -> PredictedTable:
        table = self.predictions.interactions
        rows = [
            {
                "proteins": self._proteins(self.target, [row.protein_a, row.protein_b]),
                "probability": float(rounded_down(row.probability)),
                "evidence": row.evidence,
                **self._sources(row.source_species, row.source_a, row.source_b),
                "neighbours": self._proteins(self.target, row.neighbours),
                "neighbourCount": row.shared_neighbours,
            }
            for row in best_rows(table, ["protein_a", "protein_b"], budget).itertuples()
        ]
        return PredictedTable(rows, self._total("interactions", table))

    def complexes(self, budget: int) -> PredictedTable:
        """All of them: they have hardly more members than the species has proteins."""
        members: dict[int, list[Any]] = {}
        for row in self.predictions.complexes.itertuples():
            members.setdefault(row.module, []).append(row)
        rows = [
            {
                "proteins": self._proteins(self.target, [row.protein for row in own]),
                "probability": float(rounded_down(np.mean([row.probability for row in own]))),
                "probabilities": rounded_down([row.probability for row in own]).tolist(),
                "module": module,
                "name": own[0].module_name,
                "lacking": own[0].lacking,
            }
            for module, own in members.items()
        ]
        return PredictedTable(rows, len(rows))

    def terms(self, budget: int) -> PredictedTable:
        if (table := self.predictions.terms) is None:
            return PredictedTable([], 0)
        rows = [
            {
                "proteins": self._proteins(self.target, [row.protein]),
                "probability": float(rounded_down(row.probability)),
                "term": row.term,
                "termName": row.term_name,
                "aspect": row.aspect,
                "information": round(row.information, 1),
                "annotated": row.annotated,
                "evidence": row.evidence,
                **self._sources(row.source_species, row.source_proteins),
                "neighbours": self._proteins(self.target, row.neighbours),
                "neighbourCount": row.neighbours_with_term,
            }
            for row in best_rows(table, ["protein"], budget).itertuples()
        ]
        return PredictedTable(rows, self._total("terms", table))

    def _total(self, kind: str, table: pd.DataFrame) -> int:
        """The table may itself be the top of a longer one."""
        return int(self.predictions.expectation.get(kind, {}).get("rows", len(table)))

    def _proteins(self, species: str, ids: Iterable[str]) -> list[int]:
        return [self.starts[species] + self.networks[species].index(name) for name in ids]

    def _sources(self, species: Sequence[str], *ids: Sequence[str]) -> Row:
        sources = zip(species[:MOST_SOURCES], *ids, strict=False)
        return {"sources": [self._proteins(name, own) for name, *own in sources], "sourceCount": len(species)}
