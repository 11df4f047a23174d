"""Where anchors place most rows, as shared ids do, the others need no relaxation on all pairs to find their place."""

from __future__ import annotations

from scipy import sparse

from ppialign.evidence.placement import CONSERVATION_RANGE, settled_s3
from ppialign.solver.annealing.chains import Landscape
from ppialign.solver.kergm.rounding import complete
from ppialign.solver.strategies import refinement
from ppialign.solver.strategies.by_hits import HIT_CHAINS
from ppialign.solver.strategies.run import Rounding, Run, Solution, Task
from ppialign.solver.strategies.significance import CORRESPONDENCE_PENALTY


def solve_by_anchors(task: Task, run: Run) -> Solution:
    """Anneal the free rows from random places. The anchors show whether neighbours can vouch for them."""
    problem, nothing = task.problem, sparse.csr_array(task.problem.shape)
    landscape = Landscape(problem, task.anchors >= 0)
    start = Rounding(complete(task.anchors, problem.shape[1], run.rng), nothing)
    cause = f"anchors place {landscape.held.mean():.0%} of the smaller network"
    if settled_s3(problem.rows.matrix(), problem.columns.matrix(), task.anchors) <= CONSERVATION_RANGE[0]:
        image = refinement.fill(run, landscape, start.image, HIT_CHAINS, refinement.WARM)
        reason = f"{cause}, and conserve too few edges for neighbours to vouch for other pairs"
        return Solution("conservation", reason, problem, start, image, nothing)
    settled = refinement.settle(run, landscape, start.image, HIT_CHAINS, run.penalty(CORRESPONDENCE_PENALTY))
    return Solution("correspondence", f"{cause}, and their neighbours place the rest", problem, start, *settled)
