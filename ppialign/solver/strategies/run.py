"""What all strategies share: the task, the run with its record of stages, and the result."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from ppialign.evidence.candidates import Candidates
from ppialign.model.stages import StageReport
from ppialign.runtime.progress import Progress, silent
from ppialign.runtime.threads import Workers
from ppialign.settings import EFFORTS, Settings
from ppialign.solver.annealing.chains import Chain, Landscape, Schedule, anneal
from ppialign.solver.kergm.kernels import CONSTANT, Attributes, EdgeKernel
from ppialign.solver.kergm.problem import Columns, Floats, Problem


@dataclass(frozen=True)
class Task:
    """A problem, and all else that is known about it."""

    problem: Problem  # with the constant kernel
    anchors: Columns
    kernels: Sequence[EdgeKernel] = ()  # to try in place of the constant one
    attributes: Attributes = (np.empty((0, 1)), np.empty((0, 1)))  # what they compare
    candidates: Candidates | None = None  # the hits behind the affinities
    reliance: float = 0.0  # on them, from 0 to 1


@dataclass(frozen=True)
class Rounding:
    """A relaxation's result."""

    image: Columns
    largest: sparse.csr_array  # the largest entries of X
    history: Sequence[float] = ()
    soft: Floats | None = None  # all of X, if the run keeps it


@dataclass(frozen=True)
class Solution:
    mode: str
    reason: str  # why this mode, as a clause
    problem: Problem  # with the features of the kernel that was used
    rounding: Rounding
    image: Columns
    frequencies: sparse.csr_array  # how often each pair holds among equally good matchings; empty if not sampled
    kernel: EdgeKernel = CONSTANT


@dataclass
class Run:
    settings: Settings
    workers: Workers
    rng: np.random.Generator
    progress: Progress = silent
    keeps_soft: bool = False
    stages: list[StageReport] = field(default_factory=list)

    @property
    def effort(self) -> float:
        """The factor on the number of moves."""
        return EFFORTS[self.settings.effort]

    @property
    def patience(self) -> float:
        """The factor on the number of stages. They gain less from effort than moves do."""
        return self.effort ** (1 / 3)

    def chains(self, landscape: Landscape, starts: Sequence[Columns]) -> list[Chain]:
        seeded = zip(starts, self.rng.spawn(len(starts)), strict=True)
        return self.workers.map(lambda start: Chain(landscape, *start), seeded)

    def anneal(self, name: str, chains: Sequence[Chain], schedule: Schedule, record: bool = False) -> None:
        started, earlier = time.perf_counter(), len(chains[0].history)
        anneal(
            chains, schedule, self.workers, lambda done, total: self.progress(name.capitalize(), done, total), record
        )
        levels = len(chains[0].history) - earlier
        best = np.max([chain.history[-levels:] for chain in chains], axis=0)
        self.stages.append(StageReport(name, time.perf_counter() - started, tuple(best.tolist())))

    def penalty(self, high: float = 1.0) -> tuple[float, float]:
        return 0.0, high if self.settings.objective == "s3" else 0.0
