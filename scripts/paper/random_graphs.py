"""The paper's random graphs, and the methods that are compared on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec

import click
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment, quadratic_assignment

from ppialign import match_graphs

Matrix = NDArray[np.float64]
Partners = NDArray[np.intp]

AFFINITY_WIDTH = 0.15  # the paper gives its baselines the edge affinity exp(−d²/this)
PYGMTOOLS = "RRWM", "IPFP", "SM"


def random_pair(
    rng: np.random.Generator, inliers: int = 50, outliers: int = 0, noise: float = 0, density: float = 1
) -> tuple[Matrix, Matrix, Partners]:
    """Two weighted graphs, and the partners of the first one's inliers, which come first.

    A weight is the mean of two uniform numbers, and is kept if it is below `density`.
    """
    size = inliers + outliers
    first, second = (np.triu((rng.random((size, size)) + rng.random((size, size))) / 2, 1) for _ in range(2))
    first, second = first * (first < density), second * (second < density)
    second[:inliers, :inliers] = first[:inliers, :inliers]
    second = np.maximum(second + np.triu(rng.normal(0, noise, second.shape), 1), 0)
    order = rng.permutation(size)
    return first + first.T, (second + second.T)[np.ix_(order, order)], np.argsort(order)[:inliers]


def _kergm(first: Matrix, second: Matrix, seed: int, preset: str, bandwidth: float | None = None) -> Partners:
    return match_graphs(first, second, preset=preset, bandwidth=bandwidth, seed=seed).matching


def _faq(first: Matrix, second: Matrix, seed: int) -> Partners:
    return quadratic_assignment(first, second, method="faq", options={"maximize": True}).col_ind


def _pygmtools(first: Matrix, second: Matrix, seed: int, solver: str) -> Partners:
    """These solvers need all n⁴ affinities, with the first graph's node as the faster index."""
    import pygmtools

    one, other = first.astype(np.float32)[None, :, None, :], second.astype(np.float32)[:, None, :, None]
    affinities = np.square(one - other)
    np.exp(np.divide(affinities, -AFFINITY_WIDTH, out=affinities), out=affinities)
    affinities *= one > 0
    affinities *= other > 0
    with np.errstate(invalid="ignore"):  # IPFP divides 0 by 0 once it has converged
        soft = getattr(pygmtools, solver)(affinities.reshape(first.size, -1), len(first), len(second), backend="numpy")
    return linear_sum_assignment(soft, maximize=True)[1]


METHODS: dict[str, Callable[..., Partners]] = {
    "default": partial(_kergm, preset="default"),
    "paper": partial(_kergm, preset="paper"),
    "FAQ": _faq,
    **{name: partial(_pygmtools, solver=name.lower()) for name in PYGMTOOLS},
}


def available(methods: Sequence[str]) -> list[str]:
    """The methods asked for, or else all that are installed."""
    missing = () if find_spec("pygmtools") else PYGMTOOLS
    remedy = f"{', '.join(PYGMTOOLS)} need pygmtools: pip install -e '.[baselines]'"
    if set(methods) & set(missing):
        raise click.ClickException(remedy)
    if missing and not methods:
        click.echo(remedy, err=True)
    return list(methods) or [name for name in METHODS if name not in missing]
