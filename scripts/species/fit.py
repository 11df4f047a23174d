"""Fit the weights of the hit model, and score each pair of species with weights that were fitted without it.

    PPIALIGN_DATA=... python -m scripts.species.fit > weights.py && mv weights.py ppialign/evidence/

The figures go to standard error. Only one pair has proteomes. So its figures are for its scores alone, and what needs
more than scores is held out by halves of its second species.
"""

from __future__ import annotations

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ppialign.evidence.hit_model import Features, hit_features, log_odds, second_search_features, weighted
from ppialign.evidence.logistic import fit, probability
from ppialign.model.hits import Hits
from ppialign.runtime.types import Doubles
from scripts.species.cases import SETS, Case

RIDGE = 0.01  # keeps a weight at 0 if the pairs that are left lack its feature
WITH_PROTEOMES = "yeast-pombe"


class Examples(NamedTuple):
    """The hits inside the networks."""

    names: list[str]
    features: Doubles
    right: NDArray[np.bool_]
    half: NDArray[np.intp]  # 0 or 1, by the protein of the second species

    @classmethod
    def of(cls, case: Case, hits: Hits, features: Features) -> Examples:
        every = cls(list(features), np.array(list(features.values())), case.is_true(*hits.ends), hits.columns % 2)
        return every.select(hits.inside)

    def select(self, kept: NDArray[np.bool_]) -> Examples:
        return Examples(self.names, self.features[:, kept], self.right[kept], self.half[kept])


def forms(hits: Hits) -> dict[str, Hits]:
    """The ways in which users give the same hits, so that one set of weights serves them all."""
    hits = hits.select(hits.ordinary)
    bits = replace(hits, covered=np.full_like(hits.covered, np.nan), within=None)
    found = {"bits": bits, "unknown scale": replace(bits, score_type="similarity")}
    if not hits.inside.all():
        found["networks only"] = bits.select(hits.inside)
    if hits.within:
        found["whole search"] = hits
    return found


def weights_of(examples: list[Examples]) -> dict[str, float]:
    features, right = np.hstack([own.features for own in examples]), np.hstack([own.right for own in examples])
    return dict(zip(examples[0].names, fit(features, right.astype(np.float64), RIDGE).tolist(), strict=True))


def report(label: str, case: Case, hits: Hits, odds: Doubles) -> None:
    print(label, case.score(case.is_true(*hits.ends)[hits.inside], probability(odds)[hits.inside]), file=sys.stderr)


def print_weights(name: str, weights: dict[str, float]) -> None:
    lines = (f'    "{key}": {value:.3f},\n' for key, value in weights.items())
    print(f"\n{name} = {{\n{''.join(lines)}}}")


def main(cases: dict[str, Case]) -> None:
    given = {name: forms(case.hits.candidates()) for name, case in cases.items()}
    examples = {
        name: [Examples.of(case, hits, hit_features(hits)) for hits in given[name].values()]
        for name, case in cases.items()
    }
    others = {name: [own for other in cases if other != name for own in examples[other]] for name in cases}
    for name, case in cases.items():
        weights = weights_of(others[name])
        for form in "bits", "unknown scale":
            report(f"{name}, {form}:", case, given[name][form], log_odds(given[name][form], weights))

    case = cases[WITH_PROTEOMES]
    hits = case.hits.candidates()
    features = second_search_features(hits)
    second_search, held_out = Examples.of(case, hits.select(~hits.ordinary), features), np.empty(len(hits))
    for half in 0, 1:
        *first, second = (own.select(own.half != half) for own in (*examples[WITH_PROTEOMES], second_search))
        odds = log_odds(hits, weights_of(others[WITH_PROTEOMES] + first), weights_of([second]))
        held_out[hits.columns % 2 == half] = odds[hits.columns % 2 == half]
    report(f"{WITH_PROTEOMES}, both searches, by halves:", case, hits, held_out)

    print('"""The weights of `hit_model`, as `python -m scripts.species.fit` writes them."""')
    print_weights("HIT_WEIGHTS", weights_of([own for listed in examples.values() for own in listed]))
    print_weights("SECOND_SEARCH_WEIGHTS", weights := weights_of([second_search]))
    share = probability(weighted(features, weights)).mean()
    print(f"\nSECOND_SEARCH_SHARE = {share:.4f}  # of its hits are true")


if __name__ == "__main__":
    main({name: Case.read(Path(os.environ["PPIALIGN_DATA"]), name) for name in SETS})
