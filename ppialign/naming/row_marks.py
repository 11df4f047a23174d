"""Columns that mark some rows as no interactions: labels, flags, and types of relation or molecule."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ppialign.errors import InputError
from ppialign.naming.column_names import may_be_weight
from ppialign.naming.non_proteins import MOLECULE_TYPES

NEGATIVE, NOT_PHYSICAL = "negative result", "not physical"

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

_OMNIPATH_TYPES = {
    **dict.fromkeys(("transcriptional", "mirna_transcriptional"), NOT_PHYSICAL),
    **dict.fromkeys(("post_transcriptional", "lncrna_post_transcriptional"), "RNA"),
    "small_molecule_protein": "chemical",
}
_TYPE_OF_SIDE = re.compile(
    r"(?:entity_|node_|molecule_)?type_?(?:[ab12]|source|target)|(?:source|target|head|tail|[xy])_(?:entity_)?type"
)

# These words speak for themselves, in a column of any name.
_INTERACTING = {"interacting", "interaction", "interact", "interacts", "binding", "binder"}
_NOT_INTERACTING = {f"{no}{gap}{word}" for no in ("non", "not", "no") for gap in ("", *"-_ ") for word in _INTERACTING}
_ONE, _ZERO, _MINUS_ONE = ({f"{number}{end}" for end in ("", ".0", ".00", ",0")} for number in (1, 0, -1))
_YES = _ONE | _INTERACTING | {"+1", "+", "true", "t", "yes", "y", "pos", "positive", "wahr", "vrai", "verdadero"}
_NO = _ZERO | _MINUS_ONE | _NOT_INTERACTING | {"false", "f", "no", "n", "neg", "negative", "falsch", "faux", "falso"}
_LABEL = re.compile(
    r"(?:is|has|does)?(?:_?(?:labels?|class|y|target|outcome|output|response|result|status|ground|truth|true|actual|gold"
    r"|standard|validated|verified|confirmed|observed|detected"
    r"|binary|ppi|edge|link|positive|interact(?:s|ing|ion)?|bind(?:s|ing)?)){1,3}"
)
_FLAGS = {
    **dict.fromkeys(("negative", "is_negative"), NEGATIVE),
    **dict.fromkeys(("reverse", "decoy", "is_decoy"), "decoy"),  # MaxQuant's Reverse and Potential contaminant
    **dict.fromkeys(("potential_contaminant", "contaminant", "is_contaminant"), "contaminant"),
}


def row_marks(column: str, cells: Sequence[str], *, is_alone: bool = False, is_between: bool = False) -> dict[str, str]:
    """The words, in lower case, by which a column marks a row as no interaction, each with its cause.

    The column's name and its first filled `cells` tell whether it does so at all. So does its place: it `is_alone`
    beside the proteins, or it `is_between` them.
    """
    words = {cell.lower() for cell in cells}
    if column in _FLAGS and words <= _YES | _NO | {"-"}:
        return dict.fromkeys(_YES, _FLAGS[column])
    if _TYPE_OF_SIDE.fullmatch(column):
        return MOLECULE_TYPES
    if not words:
        return {}
    if words <= RELATIONS:
        return dict.fromkeys(OTHER, NOT_PHYSICAL) | dict.fromkeys(WITH_CHEMICALS, "chemical")
    if words <= {"post_translational", *_OMNIPATH_TYPES}:
        return _OMNIPATH_TYPES
    denials = _NO | {"-"} if "+" in words else _NO  # by itself, a dash is a gap
    if words <= _YES | denials and _is_label(column, words, is_alone):
        # In `source interaction target`, -1 is an inhibition.
        return dict.fromkeys(denials - _MINUS_ONE if is_between else denials, NEGATIVE)
    return dict.fromkeys(_NOT_INTERACTING, NEGATIVE) if words & (_INTERACTING | _NOT_INTERACTING) else {}


def _is_label(column: str, words: set[str], is_alone: bool) -> bool:
    """A lone column of 1 and 0 stays a weight, as other numbers may follow. Without a name, -1 may be a sign."""
    if _LABEL.fullmatch(column):
        return True
    numbers = _ONE | _ZERO if column else _ONE | _ZERO | _MINUS_ONE | {"+1", "+", "-"}
    if not is_alone or not may_be_weight(column) or words <= numbers:
        return False
    if column and words & _NO and not words & {"positive", "negative", "pos", "neg", *_NOT_INTERACTING}:
        remedy = "name it `label` if those rows are no interactions, and remove it if they are"
        raise InputError(f"the column `{column}` says {min(words & _NO)} in some rows; {remedy}")
    return True
