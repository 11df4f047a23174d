"""The two ways to refine: settle into a correspondence that is there, or search for the most conserved edges."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy import sparse

from ppialign.kergm.annealing import Chain, Landscape, Schedule
from ppialign.kergm.consensus import frequencies
from ppialign.kergm.problem import Columns
from ppialign.kergm.rounding import assign, complete
from ppialign.kergm.run import Run

MOVES_AT_1000_ROWS = 3e6
WARM = 0.8  # edges: loose pairs melt, a true correspondence does not
SAMPLING = 0.15  # the inverse of a conserved edge's log-likelihood ratio, about 7 in sparse networks
FROZEN = 0.02
SAMPLING_CHAINS = 4  # one chain cannot see another optimum
AGREEMENT_WEIGHT = 0.3  # edges for a pair that all samples have: it breaks ties but gives up no edge

HOT = 4.0  # large complexes find their place here
COLD = 0.08
SEARCH_MOVES = 6  # times the usual number
SEARCH_CHAINS = 2


def moves(run: Run, landscape: Landscape) -> float:
    """Moves for one chain. In a large network fewer are needed for each row, and each costs more."""
    size = (~landscape.held).sum() / 1000
    return MOVES_AT_1000_ROWS * run.effort * min(np.sqrt(size), 3 * size)


def settle(
    run: Run, landscape: Landscape, starts: list[Columns], penalty: tuple[float, float], hot: float = WARM
) -> tuple[Columns, sparse.csr_array]:
    """Sample equally good matchings, and return the one that agrees most with the others, and their frequencies."""
    problem, count = landscape.problem, moves(run, landscape)
    chains = run.chains(landscape, starts)
    run.anneal("refinement", chains, Schedule(hot, SAMPLING, count, penalty))
    run.anneal("sampling", chains, Schedule(SAMPLING, SAMPLING, count / 2, penalty), record=True)
    likelihood = frequencies([sample for chain in chains for sample in chain.samples], problem.shape)

    # The best assignment by frequency mixes chains and may lose edges, so it competes with the chains themselves.
    guided = Landscape(replace(problem, affinity=problem.affinity + AGREEMENT_WEIGHT * likelihood), landscape.held)
    best = max(chains, key=lambda chain: chain.value(chain.penalty(penalty)))
    finalists = run.chains(guided, [complete(assign(likelihood), problem.shape[1]), best.image])
    run.anneal("consensus", finalists, Schedule(SAMPLING, FROZEN, count / 3, penalty))
    return _best(finalists, penalty).image, likelihood


def search(run: Run, landscape: Landscape, rival: Chain) -> tuple[Columns, sparse.csr_array]:
    """Anneal independent chains from a high temperature. A pair counts as often as the *other* chains have it."""
    penalty, count, shape = run.penalty(), moves(run, landscape), landscape.problem.shape
    chains = run.chains(landscape, [landscape.scramble(rival.image, run.rng) for _ in range(SEARCH_CHAINS)])
    run.anneal("search", chains, Schedule(HOT, COLD, SEARCH_MOVES * count, penalty))
    chains.append(rival)
    run.anneal("quench", chains, Schedule(COLD, FROZEN, count / 10, penalty), record=True)
    best = _best(chains, penalty)
    return best.image, frequencies([sample for chain in chains if chain is not best for sample in chain.samples], shape)


def _best(chains: list[Chain], penalty: tuple[float, float]) -> Chain:
    common = max(chain.penalty(penalty) for chain in chains)
    return max(chains, key=lambda chain: chain.value(common))
