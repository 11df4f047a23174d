"""Where a network came from and what it lost on the way, in words for the log and the report."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ppialign.naming.plurals import counted


def source_text(details: Mapping[str, Any]) -> str:
    """The database, its release and the filters in effect, from the details of an origin. It may be empty.

    >>> source_text({"database": "STRING", "release": "12.0", "filters": ["a score of at least 400"]})
    'STRING 12.0 (a score of at least 400)'
    """
    database = " ".join(filter(None, (details.get("database"), details.get("release"))))
    filters = "; ".join(details.get("filters", ()))
    return f"{database} ({filters})" if database and filters else database or filters


def losses_text(dropped: Mapping[str, int], details: Mapping[str, Any]) -> list[str]:
    """The rows that were dropped, by cause, and the interactions and proteins that the filters cost.

    >>> losses_text({"score below 0.5": 4}, {"filtered_out": {"interactions": 3, "proteins": 1}})
    ['Rows dropped: score below 0.5 4', 'The filters leave out 3 interactions and 1 protein']
    """
    rows_each = details.get("rows_per_interaction", 1)  # STRING lists each in both directions
    counts = "; ".join(f"{cause} {-(-rows // rows_each):,}" for cause, rows in dropped.items())
    lines = [f"{'Rows' if rows_each == 1 else 'Interactions'} dropped: {counts}"] if counts else []
    if lost := details.get("filtered_out"):
        interactions, proteins = counted(lost["interactions"], "interaction"), counted(lost["proteins"], "protein")
        lines.append(f"The filters leave out {interactions} and {proteins}")
    return lines
