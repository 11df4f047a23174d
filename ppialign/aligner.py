"""Align two networks."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from ppialign.alignment import Alignment
from ppialign.conservation import conservation, conserved_edges
from ppialign.kergm.annealing import Chain
from ppialign.kergm.frank_wolfe import Relaxation, Stage
from ppialign.kergm.problem import Graph, Problem
from ppialign.kergm.rounding import assign, complete, largest_entries
from ppialign.kergm.support import Support
from ppialign.matching import Matching, as_matching
from ppialign.network import as_network
from ppialign.progress import Progress, silent
from ppialign.similarity import score_matrix
from ppialign.threads import workers


def align(
    network1: Any,
    network2: Any,
    similarity: Any = None,
    *,
    anchors: Any = None,
    sequence_weight: float = 0.5,
    objective: str = "s3",
    effort: str = "normal",
    refine: bool = True,
    preset: str = "default",
    edge_kernel: str = "constant",
    edge_attribute: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = silent,
) -> Alignment:
    network1, network2 = as_network(network1), as_network(network2)
    shape = network1.n_nodes, network2.n_nodes
    scores = sparse.csr_array(shape) if similarity is None else score_matrix(similarity, network1, network2)
    fixed = as_matching(() if anchors is None else anchors, network1, network2)
    affinity = scores * (5 / max(scores.max(), 1e-9))
    affinity += sparse.csr_array((np.full(len(fixed), 1000.0), (fixed.nodes1, fixed.nodes2)), shape=shape)
    step = -1 if shape[0] > shape[1] else 1
    graphs = [Graph.from_edges(network.n_nodes, network.edges) for network in (network1, network2)][::step]
    problem = Problem(*graphs, sparse.csr_array(affinity.T) if step < 0 else affinity)
    support = Support.all_pairs(problem.shape) if similarity is None else Support.candidates(problem.affinity)
    with workers(threads) as pool:
        relaxation = Relaxation(problem, support, pool)
        for beta in np.geomspace(0.3, 5, 40):
            relaxation.run(Stage(2 / beta, sinkhorn_rounds=10))
        start = complete(assign(largest_entries(support, relaxation.x, pool)), problem.shape[1])
    rows = np.arange(len(start))
    chain = Chain(problem, start, np.zeros(len(start), bool), np.random.default_rng(seed))
    samples = []
    for temperature in [*np.geomspace(0.6, 0.15, 40), *[0.15] * 20] if refine else [0]:
        chain.sweep(temperature)
        samples.append(chain.image)
    confidence = (np.array(samples[-20:]) == chain.image).mean(0)
    order = np.argsort(-confidence, kind="stable")
    final = Matching(network1, network2, *(rows[order], chain.image[order])[::step])
    bits = scores[final.nodes1, final.nodes2]
    return Alignment(
        network1,
        network2,
        final.nodes1,
        final.nodes2,
        confidence=confidence[order],
        evidence=np.where(np.isin(final.nodes1, fixed.nodes1), "anchor", np.where(bits > 0, "sequence", "topology")),
        bit_score=bits,
        conserved=np.bincount(network1.edges[conserved_edges(final)].ravel(), minlength=shape[0])[final.nodes1],
        runner_up=np.full(len(final), -1),
        mode="correspondence" if similarity is None else "sequence",
        stages=(),
        before_refinement=conservation(Matching(network1, network2, *(rows, start)[::step])),
        after_refinement=conservation(final),
    )
