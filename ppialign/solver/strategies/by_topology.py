"""The default strategy without similarity: look for a true correspondence, or else for the most conserved edges."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ppialign.model.levels import SURE
from ppialign.solver.annealing.chains import Landscape
from ppialign.solver.kergm.frank_wolfe import Relaxation, Stage
from ppialign.solver.kergm.paths import PROFILE_WEIGHTING, WEIGHTINGS, cooling_path, damp_hubs
from ppialign.solver.kergm.problem import Columns, Floats, Problem, as_matrix, matched_values
from ppialign.solver.strategies import refinement
from ppialign.solver.strategies.core import Core
from ppialign.solver.strategies.isomorphism import isomorphism
from ppialign.solver.strategies.profiles import profile_costs, profiles_are_telling
from ppialign.solver.strategies.relax_and_round import relax_and_round
from ppialign.solver.strategies.run import Rounding, Run, Solution, Task
from ppialign.solver.strategies.significance import (
    CORRESPONDENCE_PENALTY,
    NOT_REAL,
    REAL,
    S3_OF_COPIES,
    UNREFINED,
    is_real,
    leads,
)

CORRESPONDENCE_CHAINS = 4  # one chain cannot see another optimum
GROWN_AGREEMENT = 0.3  # of the pairs; two hot chains share more by chance than cool ones, as both pair the hubs
STEADY = 0.4  # mean frequency of its pairs; unrelated lattices also lead, but their pairs do not hold
DECISIVE_LEAD = 0.4  # a smaller lead may only be the head start that the relaxation has over a short probe
SHORT_PROBE, LONG_PROBE = 0.35, 2.5  # for close copies; and to let a random start catch up with a small lead
NEARLY_ALL = 0.995  # of the edges; no other start can then do better
RETRY_PAIRS = 5e6  # up to this size a relaxation takes about a second, so several are worth a try


class Attempt(NamedTuple):
    weighting: tuple[float, float]
    start: tuple[Floats, Floats] | None = None  # the costs of degree profiles, or None for a flat start
    with_hits: bool = False
    always: bool = False  # even after a correspondence is found, in which two large complexes may have changed places


def solve_by_topology(task: Task, run: Run) -> Solution:
    """Relax on all pairs, find out whether that met a true correspondence, and refine accordingly."""
    problem, anchors = _with_few_hits(task, run)
    core = Core.of(problem, anchors, run)
    rounding = _relax(task, core, anchors, Attempt(WEIGHTINGS[0]), run)
    if not run.settings.refine:
        return Solution("relaxation", UNREFINED, problem, rounding, rounding.image, rounding.largest)
    if (image := isomorphism(problem, anchors, rounding.image)) is not None:
        frequencies = as_matrix(image, problem.shape[1])
        return Solution("correspondence", "the networks are identical", problem, rounding, image, frequencies)

    landscape, penalty = Landscape(problem, anchors >= 0), run.penalty(high=CORRESPONDENCE_PENALTY)
    relaxed, blind = run.chains(landscape, [rounding.image, landscape.scramble(rounding.image, run.rng)])
    are_copies = relaxed.s3 >= S3_OF_COPIES
    length = SHORT_PROBE if are_copies else 1.0
    refinement.probe(run, [relaxed, blind], penalty, length)
    for attempt in _further_attempts(task, run) if relaxed.conserved < NEARLY_ALL * problem.rows.n_edges else ():
        if is_real(relaxed, blind) and not attempt.always:
            break
        other = run.chains(landscape, [_relax(task, core, anchors, attempt, run).image])
        relaxed = refinement.ranked([relaxed, *refinement.probe(run, other, penalty, length)], penalty)[0]
    start = refinement.ranked([relaxed, blind], penalty)[0].image

    def settle(image: Columns) -> Solution:
        settled = refinement.settle(run, landscape, image, CORRESPONDENCE_CHAINS, penalty)
        return Solution("correspondence", REAL, problem, rounding, *settled)

    if not are_copies and leads(relaxed, blind) and not leads(relaxed, blind, DECISIVE_LEAD):
        refinement.probe(run, [relaxed, blind], penalty, LONG_PROBE / min(run.effort, 1))
    if is_real(relaxed, blind):
        solution = settle(start)
        # In a sparse copy only proteins with several partners can be steady. But hubs are steady between any two
        # networks, so they count for more only beside a decisive lead.
        weights = problem.rows.degrees + 1 if leads(relaxed, blind, DECISIVE_LEAD) else None
        if np.average(matched_values(solution.frequencies, solution.image), weights=weights) >= STEADY:
            return solution
    first, second = refinement.ranked(refinement.search(run, landscape, start), penalty)
    # A correspondence may still grow out of a few right pairs, in one chain or in both.
    if is_real(first, second, GROWN_AGREEMENT):
        return settle(first.image)
    best = refinement.ranked([first, second, relaxed, blind], run.penalty())[0]
    # Any two searches pair hub with hub, so that is no evidence. Only a perfect fit says something about its pairs.
    frequencies = refinement.other_fits(run, best) if best.s3 == 1 else sparse.csr_array(problem.shape)
    return Solution("conservation", NOT_REAL, problem, rounding, best.image, frequencies)


def _with_few_hits(task: Task, run: Run) -> tuple[Problem, Columns]:
    """Sure hits become anchors. The others only break ties, because they may all be chance."""
    if task.candidates is None:
        return task.problem, task.anchors
    odds, hits = run.settings.sequence_odds, task.candidates
    sure = matched_values(hits.probabilities, hits.likely) * min(odds, 1) >= SURE
    anchors = np.where(sure, hits.likely, task.anchors)
    affinity = hits.without(anchors).probabilities * (refinement.AGREEMENT_WEIGHT * odds)
    return replace(task.problem, affinity=affinity.astype(np.float32)), anchors


def _further_attempts(task: Task, run: Run) -> Iterator[Attempt]:
    """The relaxations to try after the one from a flat start."""
    costs = profile_costs(task.problem)
    small = task.problem.shape[0] * task.problem.shape[1] <= RETRY_PAIRS * run.effort
    telling = profiles_are_telling(task.problem, costs)
    if telling or small:
        yield Attempt(PROFILE_WEIGHTING, costs, always=telling)
    if task.candidates is not None:
        yield Attempt(WEIGHTINGS[0], with_hits=True)
    if small:
        yield from map(Attempt, WEIGHTINGS[1:])


def _relax(task: Task, core: Core, anchors: Columns, attempt: Attempt, run: Run) -> Rounding:
    problem = task.problem
    if task.candidates is not None and not attempt.with_hits:  # while X is flat, even a chance hit outweighs the edges
        problem = replace(problem, affinity=sparse.csr_array(problem.shape, dtype=np.float32))

    def path(relaxation: Relaxation) -> Iterator[Stage]:
        if attempt.start:
            relaxation.start_from(attempt.start[0][core.rows], attempt.start[1][core.columns])
        return cooling_path(relaxation, np.flatnonzero(fixed < 0), run.patience)

    part, fixed = core.restrict(problem, anchors)
    return core.extend(relax_and_round(damp_hubs(part, attempt.weighting), fixed, path, run), problem.shape, run)
