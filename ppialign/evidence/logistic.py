"""Logistic regression, for the few weights that the evidence model has."""

from __future__ import annotations

import numpy as np

from ppialign.runtime.types import Doubles

MOST_STEPS, TOLERANCE = 30, 1e-4


def probability(log_odds: Doubles) -> Doubles:
    return 1 / (1 + np.exp(-np.clip(log_odds, -40, 40)))


def fit(features: Doubles, labels: Doubles, ridge: Doubles | float) -> Doubles:
    """The weight of each row of `features`, by Newton's method. Labels may lie between 0 and 1.

    `ridge` is the precision of a Gaussian prior around 0, for each weight or for all.
    """
    weights = np.zeros(len(features))
    prior = np.diag(weights + ridge)
    for _ in range(MOST_STEPS):
        predicted = probability(np.einsum("k,kn->n", weights, features))
        curvature = np.einsum("kn,ln->kl", features * (predicted * (1 - predicted)), features) + prior
        step = np.linalg.solve(curvature, np.einsum("kn,n->k", features, labels - predicted) - prior @ weights)
        weights += step
        if np.abs(step).max() < TOLERANCE:
            break
    return weights


def likelihood_ratio_weights(features: Doubles, labels: Doubles) -> tuple[Doubles, float]:
    """Weights and an offset that turn features into a log likelihood ratio for the label.

    A feature can only count in favour. With few examples the weights stay near 0, and the ratio near 1.
    """
    weights, used = np.zeros(len(features)), np.ones(len(features), np.bool_)
    while used.any() and 0 < labels.sum() < len(labels):
        design = np.vstack([features[used], np.ones(len(labels))])
        *found, intercept = fit(design, labels, np.append(np.ones(used.sum()), 1e-6))
        if min(found) > 0:
            weights[used] = found
            return weights, float(intercept - np.log(labels.sum() / (1 - labels).sum()))
        used[np.flatnonzero(used)[np.argmin(found)]] = False
    return weights, 0.0
