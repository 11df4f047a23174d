"""An alignment's EC and S3 beside those on rewired networks."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

from ppialign.model.arrays import Scores, ratio


@dataclass(frozen=True)
class NullModel:
    observed: dict[str, float]
    rewired: dict[str, list[float]]  # one value a run

    @property
    def means(self) -> Scores:
        return {name: fmean(values) for name, values in self.rewired.items()}

    def as_dict(self) -> dict[str, Any]:
        """`share` is the part of the real score that is found anyway, and `p` counts the runs that reach it."""
        return {"runs": len(self.rewired["ec"])} | {
            name: {
                "mean": fmean(values),
                "sd": stdev(values) if len(values) > 1 else None,
                "share": ratio(fmean(values), self.observed[name]),
                "p": (1 + sum(value >= self.observed[name] for value in values)) / (1 + len(values)),
                "values": values,
            }
            for name, values in self.rewired.items()
        }

    def verdict(self) -> str:
        facts = self.as_dict()
        ec, s3 = facts["ec"]["share"], facts["s3"]["share"]
        if ec is None:
            return "The alignment conserves no interaction, so there is nothing to explain by chance."
        runs = f"{facts['runs']} rewired {'pair' if facts['runs'] == 1 else 'pairs'} of networks"
        return f"On {runs} the aligner finds {ec:.0%} of this EC and {s3:.0%} of this S3 anyway."
