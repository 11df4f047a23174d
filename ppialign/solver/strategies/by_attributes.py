"""The default way for graphs whose edges carry attributes: try kernels in turn and keep the most significant matching.

No one bandwidth suits all data. A narrow kernel tells exact copies of edges from outliers, and a wide one sums weak
evidence under noise. Scores under different kernels compare by how unlikely chance makes them.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ppialign.solver.annealing.chains import Chain, Landscape, Schedule
from ppialign.solver.annealing.consensus import frequencies
from ppialign.solver.annealing.swaps import MOVE_COST
from ppialign.solver.kergm.frank_wolfe import Relaxation, Stage
from ppialign.solver.kergm.kernels import Attributes, EdgeKernel, typical_distance
from ppialign.solver.kergm.paths import cooling_path, damp_hubs
from ppialign.solver.kergm.problem import Columns, Problem
from ppialign.solver.kergm.rounding import assign
from ppialign.solver.strategies import refinement
from ppialign.solver.strategies.by_topology import solve_by_topology
from ppialign.solver.strategies.chance import Chance
from ppialign.solver.strategies.relax_and_round import relax_and_round
from ppialign.solver.strategies.run import Rounding, Run, Solution, Task
from ppialign.solver.strategies.significance import NOT_REAL, REAL, UNREFINED, is_real

# In a sparse graph, where the edges are says more than what they carry, and one conserved edge is rare by chance.
SPARSE = 0.2  # share of all pairs
BANDWIDTHS = 1.0, 0.4, 0.16  # times the typical distance; a narrower kernel would need more than the most features
EXACT_FIT = 1 - 1e-6  # of the highest score that the features allow
CONFIRMING_SHARE = 0.4  # of the pairs, shared by two attempts; the rest may be outliers

# Temperatures, in standard deviations of what a row gains on a random column.
CONVEX_TEMPERATURES = 0.01, 0.06  # the convex term keeps X soft, and a warmer path only blurs it
POLISHING = 0.4, 0.002  # from where chance pairs begin to melt, to where near twins are told apart
SAMPLING = 0.6  # chance pairs melt, and true ones hold

CONVEX_STAGES, CONVEX_STEPS = 20, 5  # X must keep up with α, which one step a stage does not allow
CONVEX_ROWS = 300  # at most, at normal effort; few larger problems are hard for one path and easy for the other
MOVES_PER_PAIR, LEAST_MOVES = 4, 5000  # every pair is tried a few times, and a tiny problem is searched through
MOST_WORK = 1e6  # in one annealing: under a second


@dataclass(frozen=True)
class Attempt:
    kernel: EdgeKernel
    problem: Problem  # with the kernel's features
    rounding: Rounding
    chain: Chain
    surprise: float
    exact: bool


def gaussian_kernels(attributes: Attributes, fourier_features: int | None = None) -> list[EdgeKernel]:
    distance = typical_distance(attributes)
    return [EdgeKernel("gaussian", share * distance, fourier_features) for share in BANDWIDTHS]


def solve_by_attributes(task: Task, run: Run) -> Solution:
    best = _best_attempt(task, run)
    problem, image = best.problem, best.chain.image
    if not run.settings.refine:
        return Solution("relaxation", UNREFINED, problem, best.rounding, image, best.rounding.largest, best.kernel)
    if not (problem.rows.n_edges and problem.columns.n_edges) and task.anchors.max() < 0:  # a linear assignment
        image = assign(sparse.csr_array(problem.affinity.toarray() / max(problem.affinity.max(), 1e-30) + 1))
    elif problem.density < SPARSE and not best.exact:
        annealed = solve_by_topology(Task(problem, task.anchors), run)
        chains = run.chains(best.chain.landscape, [annealed.image, image])
        if refinement.ranked(chains, run.penalty())[0] is chains[0]:
            return replace(annealed, rounding=best.rounding, kernel=best.kernel)
    sampled, real = sample(problem, image, task.anchors, run)
    mode, reason = ("correspondence", REAL) if real else ("conservation", NOT_REAL)
    return Solution(mode, reason, problem, best.rounding, image, sampled, best.kernel)


def sample(problem: Problem, image: Columns, anchors: Columns, run: Run) -> tuple[sparse.csr_array, bool]:
    """How often each pair holds at a temperature that melts chance pairs, and whether the matching is real."""
    if run.keeps_soft:  # the caller takes X and has no use for a confidence
        return sparse.csr_array(problem.shape), True
    chance, (chain,) = Chance(problem), run.chains(Landscape(problem, anchors >= 0), [image])
    if chain.value() < EXACT_FIT * chance.ceiling and not is_real(chain, _blind_rival(chain, chance, run)):
        return sparse.csr_array(problem.shape), False
    temperature = refinement.SAMPLING if problem.density < SPARSE else SAMPLING * chance.row_spread
    run.anneal("sampling", [chain], Schedule(temperature, temperature, _moves(problem, run)), record=True)
    return frequencies(chain.samples, problem.shape), True


def _best_attempt(task: Task, run: Run) -> Attempt:
    """Stop at a matching that is exact, or real and found twice. The slower, convex path comes last."""
    plans, size = [(kernel, False) for kernel in task.kernels], task.problem.shape[1]
    if size <= (CONVEX_ROWS / 3 if task.problem.density < SPARSE else CONVEX_ROWS * run.patience):
        plans += [(kernel, True) for kernel in task.kernels]
    best, images, free = None, [], task.anchors < 0
    for kernel, convex in plans:
        attempt = _attempt(kernel, kernel.apply(task.problem, task.attributes, run.rng), convex, task.anchors, run)
        if attempt.exact:
            return attempt
        images.append(attempt.chain.image[free])
        best = attempt if best is None or attempt.surprise > best.surprise else best
        finds = sum((image == best.chain.image[free]).sum() >= CONFIRMING_SHARE * len(image) for image in images)
        improving = best is attempt and len(images) < len(task.kernels)  # so a narrower kernel may do better still
        if finds > 1 and not improving and is_real(best.chain, _blind_rival(best.chain, Chance(best.problem), run)):
            break
    assert best is not None
    return best


def _attempt(kernel: EdgeKernel, problem: Problem, convex: bool, anchors: Columns, run: Run) -> Attempt:
    chance, held = Chance(problem), anchors >= 0

    def path(relaxation: Relaxation) -> Iterable[Stage]:
        if convex:
            return _convex_path(chance.row_spread, run)
        return cooling_path(relaxation, np.flatnonzero(~held), run.patience)

    relaxed = damp_hubs(problem) if problem.density < SPARSE else problem
    rounding = relax_and_round(relaxed, anchors, path, run, padded=convex)
    chain, polished = run.chains(Landscape(problem, held), [rounding.image] * 2)
    perfect = EXACT_FIT * chance.ceiling
    if run.settings.refine and chain.value() < perfect:
        run.anneal("refinement", [polished], _polishing(problem, chance, run))
        chain = refinement.ranked([chain, polished], run.penalty())[0]
    surprise = chance.surprise(chain.image, chain.value())
    return Attempt(kernel, problem, rounding, chain, surprise, chain.value() >= perfect)


def _blind_rival(chain: Chain, chance: Chance, run: Run) -> Chain:
    """What annealing makes of a random matching."""
    rivals = run.chains(chain.landscape, [chain.landscape.scramble(chain.image, run.rng)])
    run.anneal("probe", rivals, _polishing(chain.landscape.problem, chance, run))
    return rivals[0]


def _polishing(problem: Problem, chance: Chance, run: Run) -> Schedule:
    hot, cold = (temperature * chance.row_spread for temperature in POLISHING)
    return Schedule(hot, cold, _moves(problem, run), run.penalty())


def _convex_path(spread: float, run: Run) -> list[Stage]:
    """The paper's path as far as α = ½, at a far lower entropy."""
    count = int(CONVEX_STAGES * run.patience)
    stages = zip(np.geomspace(*CONVEX_TEMPERATURES, count) * spread, np.linspace(0, 0.5, count), strict=True)
    return [Stage(2 * float(temperature), float(alpha), CONVEX_STEPS) for temperature, alpha in stages]


def _moves(problem: Problem, run: Run) -> float:
    n_rows, n_columns = problem.shape
    cost = 1 + 2 * problem.rows.degrees.mean() / MOVE_COST
    return run.effort * min(max(MOVES_PER_PAIR * n_rows * n_columns, LEAST_MOVES) * cost, MOST_WORK)
