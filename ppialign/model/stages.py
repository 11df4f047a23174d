"""The record that a solver keeps of its work."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StageReport:
    """One part of a run. `objective` has a value for each step: F in a relaxation, and edges in the rest."""

    name: str
    seconds: float
    objective: tuple[float, ...] = ()
