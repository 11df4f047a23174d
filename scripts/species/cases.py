"""Pairs of species with a curated truth, from the folder that PPIALIGN_DATA names.

`species/SET/` holds `A.net.gz` and `B.net.gz`, the true pairs in `A-B.truth.gz`, and either bit scores in
`A-B.hits.gz` or the proteomes `A.fa.gz` and `B.fa.gz`.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from data_loaders import read_fasta, read_network, read_similarity, search_similarity
from ppialign import Network
from ppialign.model.hit_joining import join_hits
from ppialign.model.hits import Hits
from ppialign.model.levels import LIKELY, SURE

SETS = {"yeast-pombe": "fungi", "yeast-human": "intact", "fly-human": "intact", "yeast-fly": "biogrid"}


@dataclass(frozen=True)
class Case:
    networks: tuple[Network, Network]
    hits: Hits
    truth: Hits  # the true pairs

    @classmethod
    def read(cls, data: Path, name: str) -> Case:
        folder, species = data / "species" / SETS[name], name.split("-")
        first, second = (read_network(folder / f"{own}.net.gz") for own in species)
        if (table := folder / f"{name}.hits.gz").exists():
            similarity = replace(read_similarity(table), oriented=True)
        else:
            similarity = search_similarity(*(read_fasta(folder / f"{own}.fa.gz") for own in species), engine="builtin")
        pairs = np.loadtxt(folder / f"{name}.truth.gz", str).tolist()
        truth = join_hits([(a, b, 1) for a, b in pairs], first, second)
        return cls((first, second), join_hits(similarity, first, second, "bits"), truth.select(truth.inside))

    def is_true(self, nodes1: NDArray[np.intp], nodes2: NDArray[np.intp]) -> NDArray[np.bool_]:
        return self.truth.at(self.truth.inside, nodes1, nodes2)

    def score(self, right: NDArray[np.bool_], confidence: NDArray[np.float64]) -> dict[str, float]:
        """Of a ranking by confidence, with ties in random order."""
        order = np.lexsort((np.random.default_rng(0).random(len(right)), -confidence))
        right, confidence = right[order], confidence[order]
        found = np.cumsum(right)
        precision = found / np.arange(1, len(right) + 1)
        likely, sure = confidence >= LIKELY, confidence >= SURE
        errors = np.bincount(np.minimum(confidence * 10, 9).astype(int), confidence - right)[1:]
        return {
            "average_precision": round(float(precision[right].sum() / len(self.truth)), 3),
            "f1": round(float(2 * right[likely].sum() / (likely.sum() + len(self.truth))), 3),
            "right_at_90": int(found[precision >= 0.9].max(initial=0)),
            "sure_pairs": int(sure.sum()),
            "sure_right": round(float(right[sure].sum() / max(sure.sum(), 1)), 3),
            "calibration_error": round(float(np.abs(errors).sum() / max((confidence >= 0.1).sum(), 1)), 3),
        }
