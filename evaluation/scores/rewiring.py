"""How much conservation the optimiser finds in networks that have the same degrees and nothing else in common."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import ppialign
from evaluation.scores.null_model import NullModel
from evaluation.scores.result import Evaluation
from ppialign.errors import InputError
from ppialign.model.conservation import conservation
from ppialign.model.network import Network
from ppialign.model.one_to_one import Matching
from ppialign.runtime.progress import Progress, silent
from ppialign.settings import Settings

ROUNDS = 10  # swaps offered to each edge; the overlap with a real interactome levels off after half as many


def with_null(
    result: Evaluation,
    runs: int,
    aligner: Callable[[Network, Network], Matching] | None = None,
    *,
    settings: Settings | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Evaluation:
    """Rewire both networks and align them again, to see how much of EC and S3 is found anyway.

    Args:
        result: the evaluation of a one-to-one alignment.
        runs: how many pairs of rewired networks to align.
        aligner: whatever made the alignment. By default it is `align`, with the hits that `result` was given.
        settings: those of the run that made the alignment. By default only the seed is set, to that of `result`.
        progress: called with a task's name, the steps done and the steps in all.
        options: further keywords of `align`, such as `anchors`.

    Returns:
        The result with its `null` filled in.

    >>> import networkx as nx
    >>> from evaluation import evaluate
    >>> club = nx.karate_club_graph()
    >>> with_null(evaluate(club, club, {node: node for node in club}), 1).null.means["s3"] < 1
    True
    """
    if runs < 1:
        raise InputError(f"the null model needs at least 1 run, found {runs}")
    if not isinstance(result.matching, Matching):
        raise InputError(f"{result.name}: many-to-many pairs have no EC and S3 to compare; leave the null model out")
    reference, found = result.reference, []
    settings = settings or Settings(seed=reference.seed)
    options["shared_ids"] = options.get("shared_ids") or "unrelated"  # rewired networks keep their ids
    aligner = aligner or partial(ppialign.align, similarity=reference.hits, settings=settings, **options)
    for run in range(runs):
        progress("Aligning rewired networks", run, runs)
        rng = np.random.default_rng([settings.seed, 2, run])
        found.append(conservation(aligner(*(rewire(network, rng) for network in reference.networks))))
    progress("Aligning rewired networks", runs, runs)
    rewired = {"ec": [counts.ec for counts in found], "s3": [counts.s3 for counts in found]}
    return against(result, rewired)


def against(result: Evaluation, rewired: dict[str, list[float]]) -> Evaluation:
    """Hold a result against the scores on rewired networks, which any alignment of the same networks can share."""
    return replace(result, null=NullModel({name: result[name] for name in rewired}, rewired))


def rewire(network: Network, seed: int | np.random.Generator = 0) -> Network:
    """Swap the ends of random pairs of edges. Every node keeps its degree, and every edge its attributes.

    Args:
        network: the network to rewire.
        seed: a number or a NumPy generator.

    Returns:
        A network with the same nodes.

    >>> rewire(Network.from_edges([("a", "b"), ("c", "d"), ("d", "e")])).degrees.tolist()
    [1, 1, 1, 2, 1]
    """
    rng, size, order = np.random.default_rng(seed), network.n_nodes, network.name_order
    a, b = np.argsort(order)[network.edges].T
    keys = np.minimum(a, b) * size + np.maximum(a, b)
    source = np.argsort(keys)
    keys, half = keys[source], len(keys) // 2
    for _ in range(ROUNDS if half else 0):
        chosen = rng.permutation(len(keys))[: 2 * half]
        low, high = np.divmod(keys[chosen], size)
        turned = rng.random(2 * half) < 0.5
        a, b = np.where(turned, high, low), np.roll(np.where(turned, low, high), half)
        offers = np.minimum(a, b) * size + np.maximum(a, b)
        # An offer is refused if it is a loop, exists already or is offered twice. Its twin then falls with it.
        everything = np.concatenate([offers, keys])
        ranked = np.argsort(everything)
        repeats = np.flatnonzero(np.diff(everything[ranked]) == 0)
        clashes = np.zeros(len(everything), np.bool_)
        clashes[ranked[repeats]] = clashes[ranked[repeats + 1]] = True
        refused = clashes[: 2 * half] | (a == b)
        accepted = ~(refused | np.roll(refused, half))
        keys[chosen[accepted]] = offers[accepted]
    attributes = {name: values[source] for name, values in network.edge_attributes.items()}
    rewired = Network.from_indices(network.nodes, order[np.column_stack(np.divmod(keys, size))], attributes)
    return replace(network, edges=rewired.edges, edge_attributes=rewired.edge_attributes)
