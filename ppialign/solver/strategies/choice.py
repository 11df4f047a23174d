"""The one place that chooses how a task is solved."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy import sparse

from ppialign.evidence.confidence import ENOUGH_EXAMPLES
from ppialign.evidence.placement import settled_s3
from ppialign.runtime.memory import fits_in_memory, require_memory
from ppialign.solver.kergm.frank_wolfe import bytes_needed
from ppialign.solver.kergm.problem import Columns
from ppialign.solver.strategies.as_published import solve_as_published
from ppialign.solver.strategies.by_anchors import solve_by_anchors
from ppialign.solver.strategies.by_attributes import solve_by_attributes
from ppialign.solver.strategies.by_hits import solve_by_hits, solve_by_sequence
from ppialign.solver.strategies.by_topology import solve_by_topology
from ppialign.solver.strategies.core import Core
from ppialign.solver.strategies.run import Run, Solution, Task
from ppialign.solver.strategies.significance import S3_OF_COPIES

FEW_SEEDS = 0.1  # share of the rows with a likely counterpart; fewer cannot show how well the networks agree
# Between close copies, the relaxation on all pairs places more rows than annealing from the hits does.
FEW_SEEDS_IN_COPIES = 0.25


def solve(task: Task, run: Run) -> Solution:
    """Return the solution with its mode, and the reason for that mode."""
    if run.settings.preset == "paper":
        return solve_as_published(task, run, "the preset asks for KerGM as published")
    if (hits := task.candidates) is None:
        mostly_anchored = (task.anchors >= 0).sum() >= max(ENOUGH_EXAMPLES, len(task.anchors) / 2)
        if mostly_anchored and run.settings.refine and not task.kernels:
            return solve_by_anchors(task, run)
        return _solve_on_all_pairs(task, run, "no hits are used")
    if run.settings.sequence_weight == 1:
        return solve_by_sequence(task, hits, run, "a sequence weight of 1 leaves the networks out")
    seeds = np.maximum(hits.likely, task.anchors)
    share = (seeds >= 0).mean()
    cause = f"{share:.0%} of the smaller network has a likely counterpart by its hits"
    if share >= FEW_SEEDS and not (share < FEW_SEEDS_IN_COPIES and _are_close_copies(task, seeds)):
        solution = solve_by_hits(task, hits, run, cause)
        # A handful of hits cannot vouch for the other pairs, but a correspondence of the whole networks can.
        if share < 1 / 2 and (seeds >= 0).sum() < ENOUGH_EXAMPLES and _are_close_copies(task, solution.image):
            other = _solve_on_all_pairs(task, run, cause)
            return other if other.mode == "correspondence" else solution
        return solution
    if not fits_in_memory(_bytes_for_all_pairs(task, run)):
        return solve_by_hits(task, hits, run, f"only {cause}, but all pairs would not fit in memory")
    solution = _solve_on_all_pairs(task, run, f"only {cause}")
    if solution.mode == "correspondence" or not share:
        return solution
    if share >= FEW_SEEDS:
        return solve_by_hits(task, hits, run, cause)
    # Without a correspondence, other pairs stand out only because the same few hits held every chain.
    return replace(solution, frequencies=sparse.csr_array(task.problem.shape))


def _solve_on_all_pairs(task: Task, run: Run, cause: str) -> Solution:
    require_memory(
        _bytes_for_all_pairs(task, run),
        "aligning {:,} with {:,} proteins by topology alone".format(*task.problem.shape),
        "give similarity or sequences, or shrink the networks with a higher score cut-off",
    )
    solution = solve_by_attributes(task, run) if task.kernels else solve_by_topology(task, run)
    return replace(solution, reason=f"{cause}, and {solution.reason}")


def _are_close_copies(task: Task, pairs: Columns) -> bool:
    return settled_s3(task.problem.rows.matrix(), task.problem.columns.matrix(), pairs) >= S3_OF_COPIES


def _bytes_for_all_pairs(task: Task, run: Run) -> int:
    core = Core.whole(task.problem) if task.kernels else Core.of(task.problem, task.anchors, run)
    return bytes_needed(core.pairs)
