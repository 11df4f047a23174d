"""Fit the weights of the two models of interactions.

PPIALIGN_DATA=... python -m scripts.transfer.fit > weights.py && mv weights.py ppialign/inference/interactions/
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

from ppialign.evidence.logistic import fit, probability
from ppialign.inference.interactions.features import Examples, Weights, from_own_network, from_sources
from ppialign.inference.products import entries
from ppialign.runtime.types import Doubles
from scripts.transfer.cases import SETUPS, Case

RIDGE = 1.0
ROWS = 100_000  # drawn from each target, so that all count alike
HEAD_FIRST = 0.05  # a pair is drawn in proportion to its closeness plus this, because the head of the list matters most
CROWD_DISCOUNT = 0.2  # and less often in a crowd, or the ribosome's ten thousand pairs would decide the fit
HEAD = 20_000  # of a target with a network, these best-supported pairs make half of what is drawn


def fit_weights(cases: Sequence[Case]) -> Weights:
    by_sources = _source_weights([case for case in cases if case.setup.is_bare])
    return Weights(by_sources, _network_weights([case for case in cases if not case.setup.is_bare], by_sources))


def _source_weights(cases: Sequence[Case]) -> dict[str, float]:
    """A target without curated complexes lacks many true pairs, so it has a constant of its own, which is dropped.

    A source with transferred evidence decides only the weight of that feature.
    """
    blocks, labels = [], []
    for case in cases:
        examples = from_sources(case.candidates.sources, len(case.judged))
        features = examples.features
        odds = (features["closeness"] ** 2 + HEAD_FIRST) * np.exp(-CROWD_DISCOUNT * np.sqrt(features["crowding"]))
        rows = _draw(odds * _judged(case, examples), ROWS if case.complexes else ROWS // 2)
        blocks.append([*(values[rows] for values in features.values()), np.full(len(rows), not case.complexes)])
        labels.append(case.are_right(examples.a[rows], examples.b[rows]))
    design, right, mixed = np.hstack(blocks), np.concatenate(labels) * 1.0, list(features).index("perhaps_transferred")
    is_mixed = design[mixed] > 0
    weights = fit(design[:, ~is_mixed], right[~is_mixed], RIDGE)
    if is_mixed.any():
        log_odds = weights @ design[:, is_mixed]
        weights[mixed] = brentq(lambda shift: (probability(log_odds + shift) - right[is_mixed]).sum(), -10, 10)
    return dict(zip(features, weights[:-1].round(3).tolist(), strict=True))


def _network_weights(cases: Sequence[Case], by_sources: dict[str, float]) -> dict[str, float]:
    """Later releases decide the ranking. Species gain edges at different rates, so each has a constant of its own.

    Five years confirm few of the true pairs. The level and the slope are therefore fitted on the widest truth.
    """
    blocks, added, known, is_curated = [], [], [], []
    for case in cases:
        candidates = replace(case.candidates, weights=Weights(by_sources, {}))
        examples = from_own_network(candidates.own, candidates.lent.matrix(len(case.judged)))
        features = {name: values for name, values in examples.features.items() if name != "constant"}
        support = np.where(_judged(case, examples), features["sources"] + features["shared_neighbours"], -np.inf)
        head = support >= np.sort(support)[-HEAD:][0]
        rows = _draw(np.isfinite(support) * np.where(head, 1 / HEAD, 1 / np.isfinite(support).sum()), ROWS)
        blocks.append([*(own[rows] for own in features.values()), *(np.full(ROWS, case is own) for own in cases)])
        added.append(case.are_right(examples.a[rows], examples.b[rows]))
        known.append(entries(case.wider_truth, examples.a[rows], examples.b[rows]))
        is_curated.append(np.full(ROWS, bool(case.complexes)))
    design, curated = np.hstack(blocks), np.concatenate(is_curated)
    ranking = fit(design, np.concatenate(added).astype(np.float64), RIDGE)[: len(features)]
    scores = ranking @ design[: len(features), curated]
    constant, slope = fit(np.vstack([np.ones(len(scores)), scores]), np.concatenate(known)[curated], RIDGE)
    return dict(zip(["constant", *features], np.append(constant, slope * ranking).round(3).tolist(), strict=True))


def _judged(case: Case, examples: Examples) -> NDArray[np.bool_]:
    return case.judged[examples.a] & case.judged[examples.b]


def _draw(odds: Doubles, count: int) -> NDArray[np.intp]:
    return np.random.default_rng(0).choice(len(odds), count, p=odds / odds.sum())


def as_source(weights: Weights) -> str:
    text = '"""The weights of `features`, as `python -m scripts.transfer.fit` writes them."""\n'
    for name, own in ("SOURCE_WEIGHTS", weights.sources), ("NETWORK_WEIGHTS", weights.network):
        lines = "".join(f'    "{feature}": {value},\n' for feature, value in own.items())
        text += f"\n{name} = {{\n{lines}}}\n"
    return text


if __name__ == "__main__":
    data = Path(os.environ["PPIALIGN_DATA"])
    print(as_source(fit_weights([Case.read(data, setup) for setup in SETUPS.values()])), end="")
