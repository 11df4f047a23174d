"""With hits: relax on the hits alone, then place the other rows around them."""

from __future__ import annotations

import time
from dataclasses import replace

import numpy as np
from scipy import sparse

from ppialign.evidence.affinities import sequence_matching, sure_affinities
from ppialign.evidence.candidates import Candidates
from ppialign.model.stages import StageReport
from ppialign.solver.annealing.chains import Landscape
from ppialign.solver.kergm.kernels import CONSTANT
from ppialign.solver.kergm.paths import damp_hubs, hit_path
from ppialign.solver.kergm.problem import matched_values
from ppialign.solver.kergm.rounding import complete
from ppialign.solver.strategies import refinement
from ppialign.solver.strategies.relax_and_round import relax_and_round
from ppialign.solver.strategies.run import Rounding, Run, Solution, Task
from ppialign.solver.strategies.significance import CORRESPONDENCE_PENALTY

# With no and with full reliance on sequence. The less affinity a hit has, the sooner annealing would trade it for a
# hub's chance edges. At full reliance, affinity keeps a sure protein among its counterparts and lets it choose one.
HELD_CERTAINTY = 0.6, 1.0
HIT_CHAINS, HIT_MOVES = 2, 0.55  # the hits pin most of the alignment
LEAST_COOL_WEIGHT = 0.25  # below this sequence weight, the user asks mostly for conserved edges, and those need heat


def solve_by_hits(task: Task, candidates: Candidates, run: Run, reason: str) -> Solution:
    """Let topology choose among the hits, hold the sure ones, and anneal the other rows."""
    kernel = task.kernels[0] if task.kernels else CONSTANT
    problem, odds = kernel.apply(task.problem, task.attributes, run.rng), run.settings.sequence_odds
    rounding = relax_and_round(damp_hubs(problem), task.anchors, lambda _: hit_path(run.patience), run, on_hits=True)
    image, frequencies = rounding.image, sparse.csr_array(problem.shape)
    if run.settings.refine:
        certainty = matched_values(candidates.probabilities, image) * matched_values(rounding.largest, image)
        held = (certainty * min(odds, 1) >= np.interp(task.reliance, (0, 1), HELD_CERTAINTY)) | (task.anchors >= 0)
        affinity = problem.affinity + sure_affinities(candidates, task.reliance) * np.float32(min(odds, 1) ** 2)
        landscape = Landscape(replace(problem, affinity=affinity), held)
        hot = float(np.interp(run.settings.sequence_weight, (0, LEAST_COOL_WEIGHT), (refinement.HOT, refinement.WARM)))
        if task.reliance < 1:
            penalty = run.penalty(CORRESPONDENCE_PENALTY + task.reliance)
            image, sampled = refinement.settle(run, landscape, image, HIT_CHAINS, penalty, hot, HIT_MOVES)
            frequencies = sparse.csr_array(sparse.diags_array(~held * 1.0) @ sampled)
        else:  # the rows without a hit only fill places, so there is nothing to learn from samples
            image = refinement.fill(run, landscape, image, HIT_CHAINS, hot)
    return Solution("sequence", reason, problem, rounding, image, frequencies, kernel)


def solve_by_sequence(task: Task, candidates: Candidates, run: Run, reason: str) -> Solution:
    """The matching with the highest total score."""
    started, shape = time.perf_counter(), task.problem.shape
    image = complete(np.maximum(sequence_matching(candidates.scores), task.anchors), shape[1], run.rng)
    run.stages.append(StageReport("assignment", time.perf_counter() - started))
    nothing = sparse.csr_array(shape)
    return Solution("sequence", reason, task.problem, Rounding(image, nothing), image, nothing)
