"""Accuracy on random graphs with 50 inliers, against outliers, noise and density."""

from __future__ import annotations

from itertools import product
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd
from tqdm import tqdm

from scripts.paper.common import curves, experiment, methods_option, panels, published, save
from scripts.paper.random_graphs import METHODS, PYGMTOOLS, available, random_pair

SWEEPS: dict[str, tuple[list[float], dict[str, float]]] = {  # the values, and the other settings
    "outliers": (list(range(0, 55, 5)), {}),
    "noise": ([step / 50 for step in range(11)], {}),
    "density": ([step / 10 for step in range(3, 11)], {"outliers": 5, "noise": 0.1}),
}


def measure(method: str, sweep: str, value: float, inliers: int, repeats: int) -> dict[str, Any]:
    """Every method meets the same graphs."""
    settings: dict[str, Any] = {sweep: value, **SWEEPS[sweep][1]}
    accuracies = pd.Series(0.0, range(repeats))
    for seed in range(repeats):
        rng = np.random.default_rng([list(SWEEPS).index(sweep), round(100 * value), seed])
        first, second, truth = random_pair(rng, inliers, **settings)
        accuracies[seed] = np.mean(METHODS[method](first, second, seed)[:inliers] == truth)
    scores = {"accuracy": accuracies.mean(), "standard_error": accuracies.sem(), "repeats": repeats}
    return {"sweep": sweep, "value": value, "method": method, **scores}


@experiment(__doc__)
@methods_option(METHODS)
@click.option("--repeats", type=click.IntRange(min=1), default=100)
@click.option("--slow-repeats", type=click.IntRange(min=1), default=10, help="At most, for RRWM, IPFP and SM.")
def main(methods: tuple[str, ...], repeats: int, slow_repeats: int, quick: bool, output: Path) -> None:
    inliers, repeats = (15, 1) if quick else (50, repeats)
    points = [(sweep, value) for sweep, (values, _) in SWEEPS.items() for value in values[: 2 if quick else None]]
    rows = [
        measure(method, sweep, value, inliers, min(repeats, slow_repeats) if method in PYGMTOOLS else repeats)
        for method, (sweep, value) in tqdm(list(product(available(methods), points)), disable=None)
    ]
    rows += [{"sweep": sweep, **row} for sweep in SWEEPS for row in published(sweep, "value", "accuracy")]
    report(pd.DataFrame(rows), output)


def report(table: pd.DataFrame, output: Path) -> None:
    figure = panels(len(SWEEPS))
    for ax, sweep in zip(figure.axes, SWEEPS, strict=True):
        curves(ax, table[table.sweep == sweep], "value", "accuracy")
        ax.set(xlabel=sweep, ylim=(0, 1.03))
    figure.axes[0].set_ylabel("share of inliers matched right")
    save(output, "synthetic", table, figure)


if __name__ == "__main__":
    main()
