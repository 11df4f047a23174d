"""The first half of every strategy: follow a path of the relaxation, and round its end to a matching."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from scipy import sparse

from ppialign.model.stages import StageReport
from ppialign.solver.kergm.frank_wolfe import Relaxation, Stage
from ppialign.solver.kergm.problem import Columns, Problem, as_matrix
from ppialign.solver.kergm.rounding import assign, complete
from ppialign.solver.kergm.support import Support
from ppialign.solver.strategies.run import Rounding, Run

ANCHOR_AFFINITY = 200.0  # edges, on top of twice the degree: decisive even at the highest entropy
ANCHOR_GAIN = 3  # no entry of X is above 1 and an anchor displaces at most two, so this always wins the rounding


def relax_and_round(
    problem: Problem,
    anchors: Columns,
    path: Callable[[Relaxation], Iterable[Stage]],
    run: Run,
    *,
    on_hits: bool = False,
    padded: bool = False,
    round_all: bool = False,
) -> Rounding:
    """X covers all pairs, or with `on_hits` those that have an affinity. A path that leaves α = ½ needs `padded`.

    `round_all` rounds on all of X and not on each row's largest entries.
    """
    started, (n_rows, n_columns) = time.perf_counter(), problem.shape
    problem = with_anchors(problem, anchors)
    problem = problem.padded() if padded else problem
    support = Support.candidates(problem.affinity) if on_hits else Support.all_pairs(problem.shape)
    relaxation = Relaxation(problem, support, run.workers)
    stages = path(relaxation)
    for done, stage in enumerate(stages, 1):
        relaxation.run(stage)
        run.progress("Relaxation", done, len(stages) if isinstance(stages, Sequence) else 0)
    history, soft = tuple(relaxation.history), None if on_hits else relaxation.x.reshape(-1, n_columns)[:n_rows]
    largest = None if round_all else relaxation.largest_entries()[:n_rows]
    del relaxation, stages  # frees all its matrices but X
    largest = sparse.csr_array(soft) if largest is None else largest
    image = complete(
        assign(sparse.csr_array(largest + ANCHOR_GAIN * as_matrix(anchors, n_columns))), n_columns, run.rng
    )
    run.stages.append(StageReport("relaxation", time.perf_counter() - started, history))
    return Rounding(image, largest, history, soft if run.keeps_soft else None)


def with_anchors(problem: Problem, anchors: Columns) -> Problem:
    if anchors.max() < 0:
        return problem
    weights = sparse.diags_array(ANCHOR_AFFINITY + 2.0 * problem.rows.degrees)
    affinity = sparse.csr_array(problem.affinity + weights @ as_matrix(anchors, problem.shape[1]))
    return replace(problem, affinity=affinity.sorted_indices())
