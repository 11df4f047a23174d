"""Fit the weights of the hit model, and score each pair of species with weights that were fitted without it.

    PPIALIGN_DATA=... python -m scripts.species.fit > ppialign/evidence/weights.py

The figures go to standard error. Only one pair has proteomes, so the second search is held out by halves of it.
"""

from __future__ import annotations

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ppialign.evidence.hit_model import Features, hit_features, second_search_features
from ppialign.evidence.logistic import fit, probability
from ppialign.model.hits import Hits
from ppialign.runtime.types import Doubles
from scripts.species.cases import SETS, Case

RIDGE = 0.01


class Examples(NamedTuple):
    names: list[str]
    features: Doubles
    right: np.ndarray

    @classmethod
    def of(cls, case: Case, hits: Hits, features: Features) -> Examples:
        right = case.is_true(hits.rows, hits.columns)
        return cls(list(features), np.array(list(features.values()))[:, hits.inside], right[hits.inside])

    def select(self, kept: np.ndarray) -> Examples:
        return Examples(self.names, self.features[:, kept], self.right[kept])


def weights_of(examples: list[Examples]) -> Doubles:
    return fit(np.hstack([own.features for own in examples]), np.hstack([own.right for own in examples]) * 1.0, RIDGE)


def print_weights(name: str, examples: list[Examples]) -> None:
    lines = (f'    "{key}": {value:.3f},\n' for key, value in zip(examples[0].names, weights_of(examples), strict=True))
    print(f"\n{name} = {{\n{''.join(lines)}}}")


def main() -> None:
    cases = {name: Case.read(Path(os.environ["PPIALIGN_DATA"]), name) for name in SETS}
    # Each pair is seen twice, so that one set of weights serves bits and scores on an unknown scale.
    first_search = {}
    for name, case in cases.items():
        hits = case.hits.candidates()
        for scale in "bits", "similarity":
            features = hit_features(replace(hits, score_type=scale))
            first_search[name, scale] = Examples.of(case, hits.select(hits.ordinary), features)
    for (name, scale), own in first_search.items():
        weights = weights_of([other for key, other in first_search.items() if key[0] != name])
        print(name, scale, cases[name].score(own.right, probability(weights @ own.features)), file=sys.stderr)

    case = cases["yeast-pombe"]
    hits = case.hits.select(~case.hits.ordinary)
    second_search = Examples.of(case, hits, second_search_features(case.hits))
    odd, held_out = hits.columns[hits.inside] % 2 == 1, np.empty(len(second_search.right))
    for half in odd, ~odd:
        held_out[half] = probability(weights_of([second_search.select(~half)]) @ second_search.features[:, half])
    likely = second_search.right[held_out >= 0.5]
    print(f"second search: {likely.sum()} of the {len(likely)} pairs at 0.5 or more are right", file=sys.stderr)

    print('"""The weights of `hit_model`, as `python -m scripts.species.fit` writes them."""')
    print_weights("HIT_WEIGHTS", list(first_search.values()))
    print_weights("SECOND_SEARCH_WEIGHTS", [second_search])
    listed = np.array(list(second_search_features(case.hits).values()))
    share = probability(weights_of([second_search]) @ listed).mean()
    print(f"\nSECOND_SEARCH_SHARE = {share:.4f}  # of its hits are true")


if __name__ == "__main__":
    main()
