"""Edges that have a type, as in SIF. Only two of Pathway Commons' types are physical interactions."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Mapping

import numpy as np

from data_loaders.building import Edges, build_network
from data_loaders.ids.numbering import Numbering
from data_loaders.options import ReadOptions
from data_loaders.text.tables import Table, as_id
from ppialign.model.network import Network
from ppialign.naming.row_marks import OTHER, RELATIONS, WITH_CHEMICALS


class Relations(Edges):
    """Collects typed edges. A type that is not Pathway Commons' counts as physical."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        super().__init__(table)
        self._wanted = options.interaction_type
        self._numbering, self._types = Numbering(), array("i")

    def relate(self, first: str, relation: str, second: str) -> None:
        self.add(first, second)
        self._types.append(self._numbering[relation])

    def build(self, declared: Collection[int] = (), stated: Mapping[str, str] | None = None) -> Network:
        wanted, types = self._wanted or "physical", np.array(self._types, np.int32)
        # The chemical of such a relation need not look like one.
        has_chemical = np.array([relation in WITH_CHEMICALS for relation in self._numbering], bool)[types]
        kinds = ["other" if relation in OTHER else "physical" for relation in self._numbering]
        is_unwanted = np.array([wanted not in ("all", kind) for kind in kinds], bool)[types]
        is_typed = self._wanted or self._numbering.keys() & RELATIONS
        return build_network(
            self.table,
            list(map(as_id, self.index)),
            np.reshape(self.ends, (-1, 2))[~has_chemical],
            declared=declared,
            stated=stated,
            unwanted={f"not {wanted}": is_unwanted[~has_chemical]},
            dropped={"chemical": int(has_chemical.sum())},
            details={"interaction_type": wanted} if is_typed else {},
        )
