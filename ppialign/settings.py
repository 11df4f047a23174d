"""How to solve: the options that `align`, `align_many` and `match_graphs` share."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from numbers import Integral
from typing import Any

from ppialign.errors import InputError

EFFORTS = {"low": 0.25, "normal": 1.0, "high": 8.0}  # factors on the number of moves
CHOICES = {
    "objective": ("s3", "ec"),
    "effort": tuple(EFFORTS),
    "preset": ("default", "paper"),
    "edge_kernel": ("constant", "linear", "gaussian"),
}
SHARED_IDS = "same", "unrelated"  # what an id that both networks have may mean
LARGEST_ODDS = 100.0  # of sequence against topology; float32 would lose the edges beyond


@dataclass(frozen=True)
class Settings:
    """The options of the solver. A function that takes `settings` also takes each of them as a keyword.

    Args:
        sequence_weight: from 0, topology alone, to 1, sequence alone. Its odds multiply the node affinities.
        objective: "s3" counts edges that only the larger network has against a matching; "ec" does not.
        effort: "low", "normal" or "high".
        refine: whether annealed swaps improve the rounded matching.
        preset: "paper" is KerGM as published: a Gaussian kernel, on heat unless told otherwise, and no refinement.
        edge_kernel: what a conserved edge is worth: "constant", "linear" or "gaussian" in the two edges' attributes.
        edge_attribute: a key of `Network.edge_attributes`, by default "weight", or "heat" for heat diffusion.
        seed: the same input and seed give the same result, whatever the order of rows or the number of threads.
        threads: at most this many; by default, one for each core that the process may use.

    >>> Settings(effort="high", seed=7).objective
    's3'
    """

    sequence_weight: float = 0.5
    objective: str = "s3"
    effort: str = "normal"
    refine: bool = True
    preset: str = "default"
    edge_kernel: str = "constant"
    edge_attribute: str | None = None
    seed: int = 0
    threads: int | None = None

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            check_choice(name, getattr(self, name), choices)
        if not 0 <= self.sequence_weight <= 1:
            raise InputError(f"sequence_weight must be from 0 to 1, found {self.sequence_weight}")
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise InputError(f"seed must be a whole number from 0, found {self.seed!r}")
        if self.edge_attribute and not self.compares_edges:
            attribute = repr(self.edge_attribute)
            raise InputError(f"the constant edge kernel ignores the attribute {attribute}; choose linear or gaussian")
        if self.sequence_weight == 1 and self.compares_edges:
            remedy = "lower the weight, or leave out the preset and the edge kernel"
            raise InputError(f"a sequence weight of 1 ignores the edges, so no kernel can compare them; {remedy}")

    @property
    def compares_edges(self) -> bool:
        """Whether the worth of a conserved edge depends on its attributes."""
        return self.preset == "paper" or self.edge_kernel != "constant"

    @property
    def sequence_odds(self) -> float:
        return min(self.sequence_weight / max(1 - self.sequence_weight, 1e-9), LARGEST_ODDS)

    def changed(self, changes: Mapping[str, Any], allowed: Collection[str] | None = None) -> Settings:
        """These settings with some keywords of a call applied. One that is not allowed is a `TypeError`."""
        allowed = [field.name for field in fields(self)] if allowed is None else allowed
        if unknown := [name for name in changes if name not in allowed]:
            raise TypeError(f"unexpected keyword argument {unknown[0]!r}; the settings are {', '.join(allowed)}")
        return replace(self, **changes)


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}; found {value!r}")


DEFAULTS = Settings()
