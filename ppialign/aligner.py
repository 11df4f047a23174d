"""Align two networks: from names to arrays, through the solver, and back."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ppialign.evidence.affinities import node_affinities
from ppialign.evidence.candidates import Candidates
from ppialign.evidence.confidence import pair_confidence, place_confidence
from ppialign.evidence.doubts import doubt_close_calls, doubt_rivalled_places
from ppialign.evidence.placement import Graphs, reliance_on_sequence
from ppialign.evidence.scales import first_search_bits
from ppialign.evidence.symmetry import shared_among_equals
from ppialign.model.alignment import Alignment
from ppialign.model.counterparts import Counterparts
from ppialign.model.hit_joining import join_hits
from ppialign.model.hits import NO_HITS, Hits, group_maxima
from ppialign.model.network import as_network
from ppialign.model.one_to_one import as_matching
from ppialign.runtime.progress import Progress, silent
from ppialign.runtime.threads import Workers, workers
from ppialign.runtime.types import Doubles
from ppialign.settings import DEFAULTS, SHARED_IDS, Settings, check_choice
from ppialign.solver.conversion.edge_kernels import with_edge_kernels
from ppialign.solver.conversion.results import describe_alignment, describe_counterparts
from ppialign.solver.conversion.shared_ids import ask_about_shared_ids, with_same_proteins
from ppialign.solver.conversion.solver_order import Side, SolverOrder
from ppialign.solver.kergm.problem import Problem
from ppialign.solver.strategies.choice import solve
from ppialign.solver.strategies.relax_and_round import with_anchors
from ppialign.solver.strategies.run import Run, Task


def align(
    network1: Any,
    network2: Any,
    similarity: Any = None,
    *,
    anchors: Any = None,
    shared_ids: str | None = None,
    score_type: str | None = None,
    settings: Settings = DEFAULTS,
    progress: Progress = silent,
    **changes: Any,
) -> Alignment:
    """Pair every protein of the smaller network with its own protein of the larger one, and say which pairs to trust.

    Args:
        network1, network2: each a `Network`, a data frame of edges, a NetworkX graph or an adjacency matrix.
        similarity: a `Similarity`; triples (protein, protein, score), or a data frame of them; a mapping from pairs to
            scores; or a matrix with a row for each node of the first network.
        anchors: pairs that are known, and stay fixed.
        shared_ids: "same" if an id that both networks have names one protein, which makes it an anchor; "unrelated" to
            ignore the ids. It must be given if most ids are shared, and there are no hits or anchors. A mere numbering,
            such as that of two matrices, is ignored by default.
        score_type: "bits", "evalue", "similarity" or "distance". By default it is what a `Similarity` or a data frame's
            header says, and otherwise a similarity on an unknown scale.
        settings: the options of the solver.
        progress: called with a task's name, the steps done and the steps in all.
        changes: any field of `Settings`, such as `effort="high"` or `seed=1`.

    Returns:
        The one-to-one pairs with their confidence. Its `counterparts` has every plausible pair, many-to-many.

    >>> from ppialign import Network
    >>> yeast = Network.from_edges([("RAS2", "CDC25"), ("RAS2", "CYR1")])
    >>> human = Network.from_edges([("HRAS", "SOS1"), ("HRAS", "RAF1")])
    >>> alignment = align(yeast, human, [("RAS2", "HRAS", 197), ("CDC25", "SOS1", 140)], score_type="bits")
    >>> alignment.confident(0.9).pairs
    [('RAS2', 'HRAS'), ('CDC25', 'SOS1')]
    """
    settings = settings.changed(changes)
    networks = as_network(network1), as_network(network2)
    rng = np.random.default_rng(settings.seed)
    order = SolverOrder(*networks, rng)
    hits = NO_HITS if similarity is None else join_hits(similarity, *networks, score_type)
    used = hits if settings.sequence_weight else NO_HITS
    known = as_matching(() if anchors is None else anchors, *networks)
    if shared_ids is not None:
        check_choice("shared_ids", shared_ids, SHARED_IDS)
    elif not len(hits) and not len(known):
        ask_about_shared_ids(*networks)
    fixed = order.image(with_same_proteins(known) if shared_ids == "same" else known)

    with workers(settings.threads) as pool:
        run = Run(settings, pool, rng, progress)
        graphs, direct = _graphs(order, pool)
        candidates = _weigh(used, order, direct, settings, pool)
        task = Task(Problem(*graphs, sparse.csr_array(order.shape, dtype=np.float32)), fixed)
        task = _with_hits(task, candidates.without(fixed), direct, run)
        solution = solve(with_edge_kernels(task, order, run), run)

        by_place = solution.frequencies
        if by_place.nnz:
            image, in_doubt = solution.image, solution.mode == "sequence"
            by_place = shared_among_equals(with_anchors(solution.problem, fixed), by_place, image, pool)
            if solution.mode == "correspondence" and not settings.compares_edges:
                by_place = doubt_close_calls(by_place, graphs, image, pool)
            by_place = place_confidence(candidates, by_place, graphs, direct, image, fixed, in_doubt, pool)
            by_place = doubt_rivalled_places(by_place, candidates, _outside_bits(used, order))
        confidence = pair_confidence(candidates.probabilities, by_place, fixed)
    return describe_alignment(order, hits, solution, fixed >= 0, confidence, tuple(run.stages))


def find_counterparts(
    network1: Any,
    network2: Any,
    similarity: Any,
    *,
    score_type: str | None = None,
    settings: Settings = DEFAULTS,
    **changes: Any,
) -> Counterparts:
    """Weigh each hit against its rivals and by its neighbours, as `align` does, without making an alignment.

    Args:
        network1, network2, similarity, score_type: as for `align`.
        settings, changes: only `sequence_weight` and `threads` count. At a weight of 1 the neighbours have no say.

    Returns:
        The plausible pairs among the hits, many-to-many, most confident first.

    >>> from ppialign import Network
    >>> yeast, human = Network.from_edges([("TOR1", "TOR2")]), Network.from_edges([("MTOR", "RPTOR")])
    >>> find_counterparts(yeast, human, [("TOR1", "MTOR", 1700), ("TOR2", "MTOR", 1750)]).pairs
    [('TOR2', 'MTOR'), ('TOR1', 'MTOR')]
    """
    settings = settings.changed(changes, ("sequence_weight", "threads"))
    networks = as_network(network1), as_network(network2)
    order, hits = SolverOrder(*networks, np.random.default_rng(0)), join_hits(similarity, *networks, score_type)
    with workers(settings.threads) as pool:
        candidates = _weigh(hits, order, _graphs(order, pool)[1], settings, pool)
    return describe_counterparts(order, hits, candidates.probabilities)


def _graphs(order: SolverOrder, pool: Workers) -> tuple[Graphs, Graphs]:
    """The rows and the columns with all their edges, and with those that have direct evidence."""
    rows, columns = pool.map(Side.graph, (order.rows, order.columns))
    return (rows, columns), (order.rows.direct_graph(rows), order.columns.direct_graph(columns))


def _weigh(hits: Hits, order: SolverOrder, direct: Graphs, settings: Settings, pool: Workers) -> Candidates:
    say = min(2 * (1 - settings.sequence_weight), 1)
    return order.candidates(hits.candidates()).with_neighbours(direct, pool, say)


def _outside_bits(hits: Hits, order: SolverOrder) -> tuple[Doubles, Doubles]:
    """The best score of each row, and of each column, with a protein outside the other network."""
    bits = first_search_bits(hits) * ~hits.inside
    ends = (hits.columns, hits.rows) if order.swapped else (hits.rows, hits.columns)
    return (
        group_maxima(ends[0], bits, order.shape[0])[order.rows.nodes],
        group_maxima(ends[1], bits, order.shape[1])[order.columns.nodes],
    )


def _with_hits(task: Task, candidates: Candidates, direct: Graphs, run: Run) -> Task:
    if not candidates.scores.nnz:
        return task
    reliance = reliance_on_sequence(direct, np.maximum(candidates.likely, task.anchors), run.workers)
    affinity = node_affinities(candidates, task.problem, reliance) * np.float32(run.settings.sequence_odds)
    return replace(task, problem=replace(task.problem, affinity=affinity), candidates=candidates, reliance=reliance)
