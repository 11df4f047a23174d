"""What the other species suggest for one species."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """The tables that `ppialign transfer` writes, best rows first. Proteins stand in them by their ids.

    Args:
        target: the position of the species in its comparison.
        interactions: starts with `protein_a`, `protein_b` and `probability`.
        complexes: starts with `module` and `protein`, and has a row for each member.
        terms: starts with `protein`, `term` and `probability`. It is None without annotations.
        expectation: how good they should be, as JSON values.
        remarks: the same in sentences, for the log and the report.
    """

    target: int
    interactions: pd.DataFrame
    complexes: pd.DataFrame
    terms: pd.DataFrame | None = None
    expectation: Mapping[str, Any] = field(default_factory=dict)
    remarks: tuple[str, ...] = ()
