"""Match any two undirected graphs, given as arrays, with attributes on their nodes and edges."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from ppialign.errors import InputError
from ppialign.model.stages import StageReport
from ppialign.runtime.blas import one_blas_thread
from ppialign.runtime.memory import require_memory
from ppialign.runtime.progress import Progress, silent
from ppialign.runtime.threads import workers
from ppialign.settings import DEFAULTS, Settings, check_choice
from ppialign.solver.conversion.graph_arrays import AttributedGraph, as_numbers, as_pair, check_widths
from ppialign.solver.kergm.kernels import CONSTANT, Attributes, EdgeKernel, gaussian, magnitude, typical_distance
from ppialign.solver.kergm.problem import Floats, Problem
from ppialign.solver.strategies.as_published import WEIGHT_KERNEL
from ppialign.solver.strategies.by_attributes import gaussian_kernels
from ppialign.solver.strategies.choice import solve
from ppialign.solver.strategies.run import Run, Solution, Task

SETTINGS = "preset", "effort", "refine", "seed", "threads"
KERNELS = "auto", "constant", "linear", "gaussian"
BYTES_PER_PAIR = 24  # the relaxation's matrices and the best soft matching so far
BYTES_PER_AFFINITY = 100  # dense affinities pass through several sparse copies


@dataclass(frozen=True, eq=False)
class GraphMatch:
    """What `match_graphs` returns.

    Args:
        matching: the node of the second graph for each node of the first, or -1.
        soft: the relaxation's last X, with a row for each node of the first graph.
        objective: the pairs' node affinities, plus the kernel once for each pair of matched edges.
        history: the relaxed objective after each Frank-Wolfe step that led to the matching.
        edge_kernel, bandwidth: the kernel that was used.
        stages: every relaxation and refinement that was tried.

    >>> match_graphs(np.ones((3, 3)), np.ones((4, 4))).objective
    3.0
    """

    matching: NDArray[np.intp]
    soft: Floats
    objective: float
    history: tuple[float, ...]
    edge_kernel: str
    bandwidth: float | None
    stages: tuple[StageReport, ...]


def match_graphs(
    adjacency1: Any,
    adjacency2: Any,
    *,
    edge_attributes: Sequence[ArrayLike] | None = None,
    node_attributes: Sequence[ArrayLike] | None = None,
    node_affinity: Any = None,
    node_weight: float = 1.0,
    edge_kernel: str | Callable[[NDArray[np.float64]], ArrayLike] = "auto",
    bandwidth: float | None = None,
    fourier_features: int | None = None,
    settings: Settings = DEFAULTS,
    progress: Progress = silent,
    **changes: Any,
) -> GraphMatch:
    """Pair every node of the smaller graph with its own node of the larger one.

    The matching maximises `Σ affinity(i, a) + Σ k(q_ij, q_ab)`, over its pairs and the edges that it brings together.

    Args:
        adjacency1, adjacency2: symmetric matrices, dense or sparse. Entries other than 0 are edges and their weights.
        edge_attributes: for each graph, an array of shape (n, n) or (n, n, d) with q, in place of the weights.
        node_attributes: for each graph, an array of shape (n,) or (n, d). They are compared by a Gaussian kernel, in
            which equal nodes are worth as much as a node's share of the edges.
        node_affinity: a matrix of shape (n1, n2) with affinities of your own, which add to those.
        node_weight: a factor on all node affinities.
        edge_kernel: "constant"; "linear", `<q, q'>`; "gaussian", `exp(−‖q − q'‖² / 2σ²)`; "auto", whichever gives the
            most significant matching; or a function ψ from rows q to rows of features, for `<ψ(q), ψ(q')>`.
        bandwidth: σ. By default it is chosen from the data.
        fourier_features: use this many random Fourier features for the Gaussian kernel, not Nyström features.
        settings, changes: `preset`, `effort`, `refine`, `seed` and `threads` of `Settings`. The preset "paper" has
            σ = 0.2 and 20 Fourier features unless told otherwise.
        progress: as for `align`.

    Returns:
        The matching, with its objective, the soft matching behind it and the kernel that was used.

    >>> lengths = np.array([[0, 3, 4], [3, 0, 5], [4, 5, 0]])
    >>> match_graphs(lengths, lengths[::-1, ::-1]).matching.tolist()
    [2, 1, 0]
    """
    _check_options(edge_kernel, bandwidth, fourier_features, node_weight)
    kept = {name: getattr(settings, name) for name in SETTINGS}
    settings = Settings(objective="ec", **kept).changed(changes, SETTINGS)
    rng = np.random.default_rng(settings.seed)
    has_affinity = node_attributes is not None or node_affinity is not None
    first, second = _read_graphs(adjacency1, adjacency2, edge_attributes, has_affinity, rng)
    affinity = None
    if has_affinity:
        affinity = node_weight * _affinity(first, second, node_attributes, node_affinity)[first.nodes][:, second.nodes]
    if swapped := first.graph.size > second.graph.size:
        first, second, affinity = second, first, None if affinity is None else affinity.T

    attributes = first.attributes, second.attributes
    if callable(edge_kernel):
        attributes, edge_kernel = _own_features(edge_kernel, attributes), "linear"
    problem = _problem(first, second, affinity, attributes, edge_kernel)
    kernels = _kernels(edge_kernel, bandwidth, fourier_features, settings.preset, attributes)
    if kernels == [CONSTANT] and affinity is None:
        kernels = []
    with workers(settings.threads) as pool:
        run = Run(settings, pool, rng, progress, keeps_soft=True)
        solution = solve(Task(problem, np.full(first.graph.size, -1), kernels, attributes), run)
    kernel, history = solution.kernel, tuple(solution.rounding.history)
    if edge_kernel == "auto" and kernel.name == "linear":  # then it competes with kernels whose typical edge is 1
        attributes = attributes[0] / magnitude(attributes[0]), attributes[1] / magnitude(attributes[1])
    objective = kernel.score(problem, attributes, solution.image)
    objective += 0 if affinity is None else affinity[np.arange(first.graph.size), solution.image].sum()
    matching, soft = _in_given_order(solution, first, second, swapped)
    return GraphMatch(matching, soft, float(objective), history, kernel.name, kernel.bandwidth, tuple(run.stages))


def _read_graphs(
    adjacency1: Any, adjacency2: Any, edge_attributes: Any, has_affinity: bool, rng: np.random.Generator
) -> tuple[AttributedGraph, AttributedGraph]:
    """Refuse graphs that do not fit each other, or the memory."""
    given = as_pair("edge_attributes", edge_attributes)
    first = AttributedGraph.read(adjacency1, given[0], 1, rng)
    second = AttributedGraph.read(adjacency2, given[1], 2, rng)
    check_widths("edge_attributes", first.attributes, second.attributes)
    require_memory(
        (BYTES_PER_PAIR + BYTES_PER_AFFINITY * has_affinity) * first.graph.size * second.graph.size,
        f"matching {first.graph.size:,} with {second.graph.size:,} nodes",
        "use align, with candidate pairs as the similarity",
    )
    return first, second


def _problem(
    first: AttributedGraph,
    second: AttributedGraph,
    affinity: NDArray[np.float64] | None,
    attributes: Attributes,
    edge_kernel: str,
) -> Problem:
    """The solver counts in typical edges, and needs affinities from 0. Every row is matched, so each may be shifted."""
    unit = magnitude(attributes[0]) * magnitude(attributes[1]) if edge_kernel == "linear" else 1.0
    shape = first.graph.size, second.graph.size
    gains = shape if affinity is None else (affinity - affinity.min(axis=1, keepdims=True)) / unit
    return Problem(first.graph, second.graph, sparse.csr_array(gains, dtype=np.float32))


def _in_given_order(
    solution: Solution, rows: AttributedGraph, columns: AttributedGraph, swapped: bool
) -> tuple[NDArray[np.intp], Floats]:
    """The matching and the soft matching, with the graphs and their nodes in the caller's order."""
    assert solution.rounding.soft is not None
    soft = solution.rounding.soft[np.ix_(np.argsort(rows.nodes), np.argsort(columns.nodes))]
    partners = columns.nodes[solution.image]
    nodes1, nodes2 = (partners, rows.nodes) if swapped else (rows.nodes, partners)
    matching = np.full(columns.graph.size if swapped else rows.graph.size, -1)
    matching[nodes1] = nodes2
    return matching, soft.T if swapped else soft


def _check_options(edge_kernel: Any, bandwidth: Any, fourier_features: Any, node_weight: Any) -> None:
    if not callable(edge_kernel):
        check_choice("edge_kernel", edge_kernel, KERNELS)
    if bandwidth is not None and not (isinstance(bandwidth, Real) and 0 < float(bandwidth) < np.inf):
        raise InputError(f"bandwidth must be a finite number above 0, found {bandwidth!r}")
    if fourier_features is not None and not (isinstance(fourier_features, Integral) and int(fourier_features) > 0):
        raise InputError(f"fourier_features must be a whole number from 1, found {fourier_features!r}")
    if (bandwidth or fourier_features) and edge_kernel not in ("auto", "gaussian"):
        raise InputError("bandwidth and fourier_features belong to the Gaussian kernel; leave them out or choose it")
    if not (isinstance(node_weight, Real) and 0 <= float(node_weight) < np.inf):
        raise InputError(f"node_weight must be a finite number from 0, found {node_weight!r}")


def _affinity(first: AttributedGraph, second: AttributedGraph, attributes: Any, own: Any) -> NDArray[np.float64]:
    """In the caller's order of nodes."""
    shape = first.graph.size, second.graph.size
    affinity = np.zeros(shape) if own is None else as_numbers("node_affinity", own, shape)
    if attributes is None:
        return affinity
    rows1, rows2 = (
        as_numbers(f"node_attributes[{side}]", given, (shape[side],), vectors=True)
        for side, given in enumerate(as_pair("node_attributes", attributes))
    )
    check_widths("node_attributes", rows1, rows2)
    centre, distance = np.median(rows1, axis=0), typical_distance((rows1, rows2))
    share = max(min(first.graph.n_edges, second.graph.n_edges) / min(shape), 1)
    with one_blas_thread():
        return affinity + share * gaussian((rows1 - centre) / distance, (rows2 - centre) / distance)


def _own_features(psi: Callable[[NDArray[np.float64]], ArrayLike], attributes: Attributes) -> Attributes:
    name = "the result of edge_kernel"
    first, second = (as_numbers(name, psi(rows), (len(rows),), vectors=True) for rows in attributes)
    check_widths(name, first, second)
    return first, second


def _kernels(
    name: str, bandwidth: float | None, fourier_features: int | None, preset: str, attributes: Attributes
) -> list[EdgeKernel]:
    """The kernels to try."""
    if name in ("constant", "linear"):
        return [EdgeKernel(name)]
    if preset == "paper":
        bandwidth = bandwidth or WEIGHT_KERNEL.bandwidth
        fourier_features = fourier_features or WEIGHT_KERNEL.fourier_features
    if bandwidth:
        return [EdgeKernel("gaussian", float(bandwidth), fourier_features)]
    if name == "gaussian" or fourier_features:
        return gaussian_kernels(attributes, fourier_features)
    if all((rows == rows[:1]).all() for rows in attributes):
        return [EdgeKernel("constant")]
    return [EdgeKernel("linear"), *gaussian_kernels(attributes)]
