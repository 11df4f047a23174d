"""The ways to refine: settle into a correspondence, fill the places around hits, or search for conserved edges."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from ppialign.runtime.row_products import row_products
from ppialign.solver.annealing.chains import Chain, Landscape, Schedule
from ppialign.solver.annealing.consensus import frequencies
from ppialign.solver.kergm.problem import Columns, Floats
from ppialign.solver.kergm.rounding import assign, complete
from ppialign.solver.strategies.run import Run

BASE_MOVES = 2.5e6  # for 1,000 rows of degree 16; about a twentieth of a second
SMALL_POWER = 1.5  # of a size under 1: there are fewer rows, and each has fewer places to try
LEAST_SIZE = 0.02  # smaller problems get as many moves, which cost less than the calls around them
MOST_GAIN = 4.5  # in size from the held rows, so that a handful of free ones takes no time
WARM = 0.7  # edges: loose pairs melt, a true correspondence does not
SAMPLING = 0.15  # the inverse of a conserved edge's log-likelihood ratio, about 7 in sparse networks
DENSEST = 0.95  # the probability of an edge inside a complex; at 1 its edges would say nothing
FROZEN = 0.02  # no move loses even a fraction of an edge
SMALL_SIZE, MOST_CHAINS = 0.2, 48  # together, such chains take some milliseconds
AGREEMENT_WEIGHT = 0.3  # edges for a pair that all samples have: it breaks ties but gives up no edge

FILL_SHARE = 1.2  # of the moves; more would raise S3 by a few thousandths, with pairs that mean nothing

HOT = 4.0  # large complexes find their place here
HEAT_PER_EDGE = 0.1  # of the largest hub; without large hubs, more heat only wastes moves on a melt
TEPID = 0.6  # hubs have settled, and it is the turn of the other rows
COLD = 0.07  # almost no move loses an edge
SEARCH_MOVES = 6.4e7  # for the same size as BASE_MOVES; S3 rises only slowly beyond
HUB_TRIES = 4  # at normal effort; where the hubs land is luck, so the best of several is better than one long try
HUB_SHARE, FINISH_SHARE = 0.27, 0.45  # of the moves; four tries take about as long as two finishes
SCANS = 0.4  # share of the work; more gains nothing, and none loses 0.01 of S3
SETTLE_SCANS = 0.2  # few rows are far from their place by then


def moves(run: Run, landscape: Landscape, power: float = 0.5) -> float:
    """Moves for one chain. In a large network fewer are needed for each row."""
    return BASE_MOVES * run.effort * _size_factor(landscape, power)


def chain_count(landscape: Landscape, usual: int, length: float = 1.0) -> int:
    """On a small problem, more chains cost next to nothing and see more of the equally good matchings."""
    return int(np.clip(SMALL_SIZE * length**2 / max(_size(landscape), 1e-9), usual, MOST_CHAINS))


def probe(run: Run, chains: list[Chain], penalty: tuple[float, float], length: float = 1.0) -> list[Chain]:
    """A short, cool refinement, which shows what each start is worth."""
    run.anneal("probe", chains, Schedule(WARM, COLD, length * moves(run, chains[0].landscape), penalty, scans=SCANS))
    return chains


def settle(
    run: Run,
    landscape: Landscape,
    start: Columns,
    usual_chains: int,
    penalty: tuple[float, float],
    hot: float = WARM,
    length: float = 1.0,
) -> tuple[Columns, sparse.csr_array]:
    """Sample equally good matchings, and return the one that agrees most with the others, and their frequencies."""
    problem, count = landscape.problem, length * moves(run, landscape)
    chains = run.chains(landscape, [start] * chain_count(landscape, usual_chains, length))
    run.anneal("refinement", chains, Schedule(hot, SAMPLING, count, penalty, scans=SETTLE_SCANS))
    best = ranked(chains, penalty)[0]
    leader = best.image
    run.anneal("sampling", chains, Schedule(SAMPLING, SAMPLING, count / 2, penalty, heat=_heat(best)), record=True)
    likelihood = frequencies([sample for chain in chains for sample in chain.samples], problem.shape)

    # The best assignment by frequency mixes chains and may lose edges, so it competes with the chains themselves.
    guided = landscape.favouring(AGREEMENT_WEIGHT * likelihood)
    finalists = run.chains(guided, [complete(assign(likelihood), problem.shape[1], run.rng), leader])
    run.anneal("consensus", finalists, Schedule(SAMPLING, FROZEN, count / 3, penalty))
    return ranked(finalists, penalty)[0].image, likelihood


def fill(run: Run, landscape: Landscape, start: Columns, count: int, hot: float) -> Columns:
    """Conserve as many edges as the held rows allow."""
    chains, penalty = run.chains(landscape, [start] * count), run.penalty()
    run.anneal(
        "refinement", chains, Schedule(hot, COLD, FILL_SHARE * moves(run, landscape, 0.3), penalty, scans=SETTLE_SCANS)
    )
    return ranked(chains, penalty)[0].image


def search(run: Run, landscape: Landscape, start: Columns) -> list[Chain]:
    """Anneal from a high temperature, hubs first, and return two chains.

    Where the large complexes land is luck that neither heat nor slow cooling undoes. So all tries at that but one begin
    at random, and effort buys more of them.
    """
    penalty, count = run.penalty(), SEARCH_MOVES * _size_factor(landscape, 0.1)
    tries = range(max(round(HUB_TRIES * run.effort), 2))
    chains = run.chains(landscape, [landscape.scramble(start, run.rng) if k else start for k in tries])
    hub_moves = HUB_SHARE * count * min(2 * run.effort, 1)
    melting = float(np.clip(HEAT_PER_EDGE * landscape.problem.rows.degrees.max(), TEPID, HOT))
    run.anneal("hub search", chains, Schedule(melting, TEPID, hub_moves, penalty, degree_bias=0.8, scans=SCANS))
    chains = ranked(chains, penalty)[:2]
    hot, finish_moves = TEPID * max(run.patience, 1), FINISH_SHARE * count * run.effort * run.patience
    run.anneal("search", chains, Schedule(hot, COLD, finish_moves, penalty, degree_bias=0.2, scans=SCANS))
    return chains


def other_fits(run: Run, best: Chain) -> sparse.csr_array:
    """How often each pair holds in chains that begin at random, where the smaller network may fit in many places."""
    landscape, penalty = best.landscape, run.penalty()
    chains = run.chains(landscape, [landscape.scramble(best.image, run.rng) for _ in range(chain_count(landscape, 4))])
    probe(run, chains, penalty)
    run.anneal("sampling", chains, Schedule(COLD, COLD, moves(run, landscape) / 5, penalty), record=True)
    return frequencies([sample for chain in chains for sample in chain.samples], landscape.problem.shape)


def ranked(chains: list[Chain], penalty: tuple[float, float]) -> list[Chain]:
    """Best first, under one penalty for all."""
    common = max(chain.penalty(penalty) for chain in chains)
    return sorted(chains, key=lambda chain: -chain.value(common))


def _heat(chain: Chain) -> Floats | None:
    """For each row, what its edges are worth against those of a sparse network, as a factor on the temperature.

    Let an edge exist with probability q, and let the two networks lose it with e₁ and e₂. Seeing it in both, and not in
    each at a different place, then has the likelihood ratio `1 + (1−q) / (q·e₁·e₂)`. Inside a complex q is near 1.
    """
    graph, held = chain.landscape.problem.rows, chain.landscape.held
    losses = [1 - chain.conserved / max(edges, 1) for edges in (graph.n_edges, chain.induced)]
    if min(losses) <= 0:
        return None
    tails, heads = (ends[~held[graph.tails]] for ends in (graph.tails, graph.neighbours))
    possible = np.minimum(graph.degrees[tails], graph.degrees[heads]) - 0.5
    closed = np.bincount(tails, row_products(graph.matrix(), tails, heads) / possible, graph.size)
    q = DENSEST * np.clip(closed / np.maximum(graph.degrees, 1) / max(1 - losses[1], 1e-6), 1e-6, 1)
    nats = np.log1p((1 - q) / (q * losses[0] * losses[1]))
    return np.append(np.clip(1 / (nats * SAMPLING), 1, WARM / SAMPLING), 1).astype(np.float32)


def _size(landscape: Landscape) -> float:
    """1 for 1,000 movable rows of degree 16. A few in a large network count for more: they have many places to try."""
    work = (landscape.problem.rows.degrees + 16) / 32_000
    movable = float(work[~landscape.held].sum())
    return max(movable, min(MOST_GAIN * movable, float(work.sum()), 1))


def _size_factor(landscape: Landscape, power: float) -> float:
    """It grows with this power of a size above 1."""
    size = max(_size(landscape), LEAST_SIZE)
    return size ** (power if size > 1 else SMALL_POWER)
