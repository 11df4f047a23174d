"""The one rule for which rows are interactions, in a file of any format or in a data frame."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ppialign.naming.identifiers import examples
from ppialign.naming.non_proteins import DAMAGE, causes_among, leading_protein
from ppialign.naming.row_marks import row_marks

SHOWN_ROWS = 5


class Screened(NamedTuple):
    """What `screen` found. `details` are facts for the network's origin."""

    names: list[str]  # a protein group goes by its leading protein
    is_protein: NDArray[np.bool_]  # for each name
    kept: NDArray[np.bool_]  # for each row
    dropped: Counter[str]
    details: dict[str, Any]


def screen(
    names: Sequence[str],
    ends: NDArray[np.int32],
    weights: NDArray[Any] | None = None,
    marked: Mapping[str, NDArray[np.bool_]] | None = None,
    stated: Mapping[str, str] | None = None,
) -> Screened:
    """Find the rows that join something other than two proteins, are `marked` with a cause, or have a weight of 0.

    `stated` gives the causes that the file itself names for some ids, such as a node's type.
    """
    causes = causes_among(names) | dict(stated or {})
    kept, is_protein = np.ones(len(ends), bool), np.ones(len(names), bool)
    dropped: Counter[str] = Counter()
    damaged = {}
    for cause in sorted({*causes.values()}, key=lambda cause: (cause not in DAMAGE, cause)):
        has_cause = np.array([causes.get(name) == cause for name in names])
        rows = np.flatnonzero(kept & has_cause[ends].any(axis=1))
        kept[rows], dropped[cause] = False, len(rows)
        is_protein &= ~has_cause
        if cause in DAMAGE and len(rows):
            written = {" ".join(names[k] for k in row) for row in ends[rows].tolist()}
            damaged[cause] = examples(sorted(written), SHOWN_ROWS)
    zeros = {} if weights is None else {"score of 0": weights == 0}
    for cause, faulty in {**(marked or {}), **zeros}.items():
        dropped[cause] += int((kept & faulty).sum())
        kept &= ~faulty
    leading = [name if name in causes else leading_protein(name) for name in names]
    groups = sum(map(str.__ne__, leading, names))
    details = {key: value for key, value in {"damaged": damaged, "protein_groups": groups}.items() if value}
    return Screened(leading, is_protein, kept, dropped, details)


class Marks:
    """Collects the cause for which each row's own columns call it no interaction, one block of rows after another."""

    def __init__(self, samples: Mapping[int, tuple[str, Sequence[str]]], proteins: tuple[int, int]) -> None:
        """`samples` has the name and the first filled cells of each column beside the `proteins`."""
        marks = {
            k: row_marks(name, cells, is_alone=len(samples) == 1, is_between=min(proteins) < k < max(proteins))
            for k, (name, cells) in samples.items()
        }
        self.columns = {k: words for k, words in marks.items() if words}
        self._rows: dict[str, list[NDArray[np.bool_]]] = {c: [] for own in self.columns.values() for c in own.values()}

    def add(self, cells: Mapping[int, tuple[NDArray[np.integer], Sequence[str]]]) -> None:
        """Each column has a code for each row, and the cell that each code stands for."""
        for cause, blocks in self._rows.items():
            marked = (
                np.array([words.get(cell.lower()) == cause for cell in cells[k][1]], bool)[cells[k][0]]
                for k, words in self.columns.items()
            )
            blocks.append(np.any(list(marked), axis=0))

    def rows(self) -> dict[str, NDArray[np.bool_]]:
        return {cause: np.concatenate(blocks) for cause, blocks in sorted(self._rows.items()) if blocks}


def warn_of_damage(source: str, dropped: Mapping[str, int], details: Mapping[str, Any]) -> None:
    for cause, rows in details.get("damaged", {}).items():
        found = f"rows with a {cause} in place of a protein are left out: {dropped[cause]:,} ({rows})"
        logging.getLogger("ppialign").warning("%s: %s; restore the ids, and keep their cells as text", source, found)
