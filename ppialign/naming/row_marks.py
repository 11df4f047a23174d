"""Columns that mark some rows as no interactions: labels, flags, and Pathway Commons' types of relation."""

from __future__ import annotations

from collections.abc import Sequence

NEGATIVE = "negative result"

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

_YES = {"1", "1.0", "+", "true", "yes", "pos", "positive"}
_NO = {"0", "0.0", "-1", "-1.0", "false", "no", "neg", "negative"}
_LABELS = {"label", "labels", "class", "y", "interacts", "interacting", "interaction", "is_interaction", "ppi"}
_LABELS |= {"positive", "is_positive", "truth", "ground_truth", "true_label"}
_FLAGS = {
    **dict.fromkeys(("negative", "is_negative"), NEGATIVE),
    **dict.fromkeys(("reverse", "decoy", "is_decoy"), "decoy"),  # MaxQuant's Reverse and Potential contaminant
    **dict.fromkeys(("potential_contaminant", "contaminant", "is_contaminant"), "contaminant"),
}


def row_marks(column: str, cells: Sequence[str]) -> dict[str, str]:
    """The words, in lower case, by which a column marks a row as no interaction, each with its cause.

    The column's name and its first filled `cells` tell whether it does so at all.
    """
    words = {cell.lower() for cell in cells}
    if column in _FLAGS and words <= _YES | _NO:
        return dict.fromkeys(_YES, _FLAGS[column])
    if words and column in _LABELS and words <= _YES | _NO:
        return dict.fromkeys(_NO, NEGATIVE)
    if words and words <= RELATIONS:
        return dict.fromkeys(OTHER, "not physical") | dict.fromkeys(WITH_CHEMICALS, "chemical")
    return {}
