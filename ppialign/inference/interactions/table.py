"""The table of predicted interactions, in which each row says why."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ppialign.inference.interactions.candidates import Candidates, Ranking, Support
from ppialign.inference.interactions.sources import Source
from ppialign.inference.products import Positions, first_shared_columns
from ppialign.naming.readable import ids, labels

NAMED_NEIGHBOURS = 3  # those with the fewest partners, which say most

Texts = NDArray[np.object_]


def interaction_table(
    candidates: Candidates, pairs: Ranking, support: Support, module: NDArray[np.intp]
) -> pd.DataFrame:
    """A row for each of these pairs. `module` has the number of each protein's complex, or 0."""
    network = candidates.network
    a, b = network.name_order[pairs.a], network.name_order[pairs.b]
    species, first, second = source_lists(candidates.sources, support.strength, support.first, support.second)
    columns = {
        "protein_a": ids(network, a),
        "protein_b": ids(network, b),
        "probability": pairs.scores,
        "name_a": labels(network, a),
        "name_b": labels(network, b),
        "evidence": _evidence(support),
        "source_species": species,
        "source_a": first,
        "source_b": second,
        "shared_neighbours": candidates.shared_neighbours(pairs),
        "neighbours": _named_neighbours(candidates, pairs),
        "module": np.where(module[pairs.a] == module[pairs.b], module[pairs.a], 0),
    }
    return as_frame(columns)


def as_frame(columns: dict[str, NDArray[Any]]) -> pd.DataFrame:
    """pandas would otherwise look at each cell of text, to give its column a type."""
    return pd.DataFrame({name: pd.Series(values, dtype=values.dtype) for name, values in columns.items()})


def _evidence(support: Support) -> Texts:
    """The kind of each row's strongest reason."""
    are_paralogs = support.strongest(support.first == support.second)
    cases = [~support.strength.any(axis=1), support.strongest(support.interacts), are_paralogs]
    return np.array(["neighbours", "interolog", "paralogs", "complex"], np.object_)[np.select(cases, [0, 1, 2], 3)]


def source_lists(sources: Sequence[Source], strength: NDArray[np.floating], *proteins: Positions) -> list[Texts]:
    """For each row, the tuple of the sources with any strength, strongest first, and then their proteins.

    Each array has a column for each source.
    """
    order, counts = np.argsort(-strength, axis=1, kind="stable"), np.count_nonzero(strength, axis=1)
    names = np.concatenate([np.empty(0, np.object_), *(ids(own.network, own.network.name_order) for own in sources)])
    starts = np.cumsum([0, *(own.network.n_nodes for own in sources)])[order]
    species = _tuples(np.array([own.name for own in sources], np.object_), order, counts)
    return [species, *(_tuples(names, starts + np.take_along_axis(own, order, axis=1), counts) for own in proteins)]


def _named_neighbours(candidates: Candidates, pairs: Ranking) -> Texts:
    own, network = candidates.own, candidates.network
    by_degree = np.argsort(own.degrees, kind="stable")
    shared = first_shared_columns(own.adjacency[:, by_degree], pairs.a, pairs.b, NAMED_NEIGHBOURS)
    return _tuples(ids(network, network.name_order[by_degree]), shared, (shared >= 0).sum(axis=1))


def _tuples(names: Texts, chosen: NDArray[np.integer], counts: NDArray[np.intp]) -> Texts:
    """For each row of `chosen`, the names of its first `counts` entries."""
    cells = np.empty(len(counts), np.object_)
    cells.fill(())
    for count in range(1, counts.max(initial=0) + 1):
        rows = np.flatnonzero(counts == count)
        cells[rows] = np.fromiter(zip(*names[chosen[rows, :count].T].tolist(), strict=True), np.object_, len(rows))
    return cells
