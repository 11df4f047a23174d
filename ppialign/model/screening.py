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

NEGATIVE = "negative result"
SHOWN_ROWS = 5

_YES, _NO = {"1", "1.0", "true", "yes", "pos", "positive"}, {"0", "0.0", "-1", "-1.0", "false", "no", "neg", "negative"}
_LABEL_COLUMNS = {"label", "labels", "class", "y", "interacts", "interacting", "interaction", "is_interaction", "ppi"}
_LABEL_COLUMNS |= {"positive", "is_positive", "truth", "ground_truth", "true_label"}
_REVERSED_COLUMNS = {"negative", "is_negative", "decoy", "is_decoy"}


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
    negative: NDArray[np.bool_] | None = None,
    stated: Mapping[str, str] | None = None,
) -> Screened:
    """Find the rows that join something other than two proteins, are labelled `negative`, or have a weight of 0.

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
    for cause, faulty in (NEGATIVE, negative), ("score of 0", None if weights is None else weights == 0):
        if faulty is not None:
            dropped[cause] = int((kept & faulty).sum())
            kept &= ~faulty
    leading = [name if name in causes else leading_protein(name) for name in names]
    groups = sum(map(str.__ne__, leading, names))
    details = {key: value for key, value in {"damaged": damaged, "protein_groups": groups}.items() if value}
    return Screened(leading, is_protein, kept, dropped, details)


def negative_words(column: str, cells: Sequence[str]) -> set[str]:
    """The words, in lower case, that mark a row as no interaction, if a column's name and cells make it a label."""
    if not cells or not {cell.lower() for cell in cells} <= _YES | _NO:
        return set()
    return _YES if column in _REVERSED_COLUMNS else _NO if column in _LABEL_COLUMNS else set()


def warn_of_damage(source: str, dropped: Mapping[str, int], details: Mapping[str, Any]) -> None:
    for cause, rows in details.get("damaged", {}).items():
        found = f"rows with a {cause} in place of a protein are left out: {dropped[cause]:,} ({rows})"
        logging.getLogger("ppialign").warning("%s: %s; restore the ids, and keep their cells as text", source, found)
