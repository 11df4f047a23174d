"""Pathway Commons' types of relation, of which only two are physical interactions between proteins."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np

from data_loaders.building import Edges, build_network
from data_loaders.options import ReadOptions
from data_loaders.text.tables import Table, as_id
from ppialign.model.network import Network

PHYSICAL = {"interacts-with", "in-complex-with"}
OTHER = {
    "controls-state-change-of",
    "controls-phosphorylation-of",
    "controls-transport-of",
    "controls-expression-of",
    "controls-degradation-of",
    "catalysis-precedes",
    "neighbor-of",
}
WITH_CHEMICALS = {
    "consumption-controlled-by",
    "controls-production-of",
    "controls-transport-of-chemical",
    "chemical-affects",
    "reacts-with",
    "used-to-produce",
}
RELATIONS = PHYSICAL | OTHER | WITH_CHEMICALS


class Relations(Edges):
    """Collects typed edges. A type that is not Pathway Commons' counts as physical."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        super().__init__(table)
        self._options, self._wanted = options, options.interaction_type or "physical"
        self._types: Counter[str] = Counter()
        self._is_unwanted = array("b")

    def relate(self, first: str, relation: str, second: str) -> None:
        self._types[relation] += 1
        if relation not in WITH_CHEMICALS:  # a third of the rows, whose chemical need not look like one
            self.add(first, second)
            self._is_unwanted.append(self._wanted not in ("all", "other" if relation in OTHER else "physical"))

    def build(self, declared: Collection[int] = (), stated: Mapping[str, str] | None = None) -> Network:
        is_typed = self._options.interaction_type or self._types.keys() & RELATIONS
        return build_network(
            self.table,
            list(map(as_id, self.index)),
            self.ends,
            declared=declared,
            stated=stated,
            unwanted={f"not {self._wanted}": np.array(self._is_unwanted, bool)},
            dropped={"chemical": sum(self._types[relation] for relation in WITH_CHEMICALS)},
            details={"interaction_type": self._wanted} if is_typed else {},
        )
