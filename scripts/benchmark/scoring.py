"""Disguise a problem for the aligners, and score what they answer."""

from __future__ import annotations

import csv
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data_loaders import read_annotations, read_matching, read_network, read_similarity
from evaluation import Scorer
from ppialign import InputError
from ppialign.model.arrays import in_common, ratio, row_sizes
from ppialign.model.levels import SURE
from ppialign.model.one_to_one import Matching
from ppialign.tables import unguard

from .aligners import PPIALIGN
from .cases import Problem

CALIBRATION_BINS = 10  # of equal width, as the expected calibration error is usually given
THIRDS = "coherence_low", "coherence_middle", "coherence_high"


class Judge:
    """Writes the aligners' input in `folder`, and keeps the key to its names."""

    def __init__(self, problem: Problem, folder: Path, seed: int) -> None:
        self.problem, self.folder = problem, folder
        networks = [read_network(path) for path in problem.networks]
        self.scorer = Scorer(
            *networks,
            truth=problem.truth,
            similarity=problem.similarity and read_similarity(problem.similarity),
            annotations=problem.annotations and [read_annotations(path) for path in problem.annotations],
            seed=seed,
        )
        hits = [f"--similarity={problem.similarity}"] if problem.similarity else []
        convert = [PPIALIGN, "convert", *map(str, problem.networks), *hits, f"--shuffle={seed}", f"--output={folder}"]
        if (done := subprocess.run([*convert, "--quiet"], capture_output=True, text=True)).returncode:
            raise InputError(done.stderr.strip())
        (folder / "similarity.tsv").touch()
        with (folder / "key.tsv").open(encoding="utf-8", newline="") as file:
            key = {(side, unguard(old)): new for new, old, side in csv.reader(file, delimiter="\t")}
        self.disguised = [
            replace(network, nodes=tuple(key[side, name] for name in network.names), aliases={})
            for side, network in zip("12", networks, strict=True)
        ]

    def score(self, path: Path) -> dict[str, Any]:
        """The scores of an alignment under the new names, and the worth of its confidence column if it has one."""
        found = read_matching(path, *self.disguised)
        matching = Matching(
            self.scorer.networks[0], self.scorer.networks[1], found.nodes1, found.nodes2, found.confidence
        )
        result = self.scorer.evaluate(matching)
        scores = dict(result)
        if matching.confidence is not None and len(matching):
            scores |= calibration(matching.confidence, *self._verdicts(matching))
            coherence = (third.get("functional_coherence") for third in result.by_confidence)
            scores |= zip(THIRDS, coherence, strict=False)
        return scores

    def _verdicts(self, matching: Matching) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which pairs are right, and which can be checked."""
        if self.problem.terms_are_groups and self.scorer.functions:
            groups = self.scorer.functions.stated
            both = (row_sizes(groups[0])[matching.nodes1] > 0) & (row_sizes(groups[1])[matching.nodes2] > 0)
            return row_sizes(in_common(groups, matching)) > 0, both
        verdicts = self.scorer.truth.verdicts(matching) if self.scorer.truth else np.full(len(matching), "")
        return verdicts == "right", verdicts != ""


def calibration(
    confidence: NDArray[np.float64], right: NDArray[np.bool_], checked: NDArray[np.bool_]
) -> dict[str, float | None]:
    """The share of all pairs that are confident, and how well confidence foretells which checked pairs are right."""
    confident = confidence >= SURE
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(np.intp)
    excess = np.bincount(bins[checked], (confidence - right)[checked])
    return {
        "confident": float(confident.mean()),
        "confident_right": ratio(int((confident & right).sum()), int((confident & checked).sum())),
        "calibration_error": ratio(float(np.abs(excess).sum()), int(checked.sum())),
    }
