"""Edge kernels as features: `k(q, q') = <ψ(q), ψ(q')>`, exactly or nearly."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ppialign.runtime.blas import one_blas_thread
from ppialign.runtime.memory import require_memory
from ppialign.solver.kergm.problem import Columns, Floats, Problem

Rows = NDArray[np.float64]
Attributes = tuple[Rows, Rows]  # a row q for each entry of a problem's two graphs
FeatureMap = Callable[[Rows], Rows]

SAMPLE = 2048  # entries of each graph that bandwidths and principal axes are estimated from
LANDMARKS = 128
MOST_FEATURES = 32  # time and memory grow in proportion
NYSTROM_LOSS = 0.01  # share of the kernel's trace that may be dropped; a scalar then needs 3 to 15 features
ROUNDING_LOSS = 1e-7  # what float32 loses anyway
BYTES_PER_FEATURE = 20  # on one entry: the feature, and the copies that paths and products make
CHUNK = 8192  # entries mapped at once


@dataclass(frozen=True)
class EdgeKernel:
    """Constant, linear, or Gaussian: `exp(−‖q − q'‖² / 2σ²)`, where the bandwidth σ is the paper's 1/γ."""

    name: str
    bandwidth: float | None = None
    fourier_features: int | None = None  # as many random Fourier features, in place of Nyström's

    def apply(self, problem: Problem, attributes: Attributes, rng: np.random.Generator) -> Problem:
        """Put ψ on the edges, scaled so that the kernel of a typical edge with itself is 1."""
        if self.name == "constant" or not all(map(len, attributes)):
            return problem
        if self.name == "linear":
            first, second = ((rows / magnitude(rows)).astype(np.float32) for rows in attributes)
        else:
            with one_blas_thread():
                first, second = self._gaussian(attributes, rng)
        return replace(
            problem, rows=replace(problem.rows, features=first), columns=replace(problem.columns, features=second)
        )

    def score(self, problem: Problem, attributes: Attributes, image: Columns) -> float:
        """The sum of the exact kernel over the edges that a matching brings together."""
        rows, columns = problem.rows, problem.columns
        keys = columns.tails * columns.size + columns.neighbours
        wanted = image[rows.tails] * columns.size + image[rows.neighbours]
        _, own, other = np.intersect1d(wanted, keys, assume_unique=True, return_indices=True)
        if self.name == "constant" or not len(own):
            return len(own) / 2
        first, second = attributes[0][own], attributes[1][other]
        if self.name == "linear":
            return float((first * second).sum()) / 2
        distances = (first - second) / (self.bandwidth or typical_distance(attributes))
        return float(np.exp(np.square(distances).sum(axis=1) / -2).sum()) / 2

    def _gaussian(self, attributes: Attributes, rng: np.random.Generator) -> list[Floats]:
        sample, bandwidth = _sample(attributes), self.bandwidth or typical_distance(attributes)
        centre = np.median(sample, axis=0)
        sample = (sample - centre) / bandwidth
        psi = _fourier(sample, self.fourier_features, rng) if self.fourier_features else _nystrom(sample, rng)
        width, entries = psi(sample[:1]).shape[1], sum(map(len, attributes))
        purpose = f"a Gaussian kernel with {width} features on {entries // 2:,} edges"
        require_memory(BYTES_PER_FEATURE * width * entries, purpose, "use the linear kernel, or fewer edges")
        mapped = []
        for rows in attributes:
            chunks = np.split(rows, range(CHUNK, len(rows), CHUNK))
            mapped.append(np.concatenate([psi((chunk - centre) / bandwidth) for chunk in chunks], dtype=np.float32))
        return mapped


CONSTANT = EdgeKernel("constant")


def entry_rows(size: int, edges: NDArray[np.integer], values: Rows) -> Rows:
    """From a row for each edge to a row for each entry of its `Graph`, without rounding to float32."""
    a, b = edges.T.astype(np.int64)
    return values[np.argsort(np.concatenate([a * size + b, b * size + a])) % max(len(edges), 1)]


def magnitude(rows: Rows) -> float:
    """The root mean square of ‖q‖, or 1 if there is none."""
    largest = float(np.abs(rows).max(initial=0))
    return largest * float(np.sqrt(np.square(rows / largest).sum() / len(rows))) if largest else 1.0


def typical_distance(attributes: Attributes) -> float:
    """The median distance between unequal attributes, or 1 if all are equal."""
    sample = _sample([rows for rows in attributes if len(rows)] or attributes[:1])
    differences = sample - sample[np.random.default_rng(0).permutation(len(sample))]
    scale = magnitude(differences)
    distances = np.linalg.norm(differences / scale, axis=1)
    distances = distances[distances > 1e-4]  # computed attributes differ in their last digits where they are equal
    return scale * float(np.median(distances)) if len(distances) else 1.0


def gaussian(first: Rows, second: Rows) -> Rows:
    """The kernel between all rows of two arrays, at a bandwidth of 1."""
    squares = np.square(first).sum(axis=1)[:, None] + np.square(second).sum(axis=1) - 2 * first @ second.T
    return np.exp(np.clip(squares, 0, 1000) / -2)


def _sample(attributes: Sequence[Rows]) -> Rows:
    rng = np.random.default_rng(0)
    return np.vstack([rows if len(rows) <= SAMPLE else rows[rng.choice(len(rows), SAMPLE)] for rows in attributes])


def _fourier(sample: Rows, count: int, rng: np.random.Generator) -> FeatureMap:
    """`ψ(q) = √(2/D) cos(Wq + b)`. Few attributes span fewer than D axes, and the empty ones are left out."""
    frequencies, phases = rng.standard_normal((sample.shape[1], count)), rng.uniform(0, 2 * np.pi, count)

    def psi(rows: Rows) -> Rows:
        return np.sqrt(2 / count) * np.cos(rows @ frequencies + phases)

    if sample.shape[1] > 1:
        return psi
    span = psi(np.linspace(1.5 * sample.min() - 1, 1.5 * sample.max() + 1, SAMPLE)[:, None])
    axes = _principal_axes(span.T @ span, ROUNDING_LOSS, count)[1]
    return lambda rows: psi(rows) @ axes


def _nystrom(sample: Rows, rng: np.random.Generator) -> FeatureMap:
    """The leading eigenfunctions of the kernel on some landmarks, scaled so that k(q, q) is exactly 1."""
    landmarks = rng.permutation(sample)[:LANDMARKS]
    values, axes = _principal_axes(gaussian(landmarks, landmarks), NYSTROM_LOSS, MOST_FEATURES)
    axes = axes / np.sqrt(values)

    def psi(rows: Rows) -> Rows:
        features = gaussian(rows, landmarks) @ axes
        return features / np.maximum(np.linalg.norm(features, axis=1, keepdims=True), 1e-100)

    return psi


def _principal_axes(matrix: Rows, loss: float, most: int) -> tuple[Rows, Rows]:
    """The largest eigenvalues, and their vectors, that make up all but `loss` of the trace."""
    values, vectors = np.linalg.eigh(matrix)
    count = min(np.count_nonzero(np.cumsum(values) > loss * values.sum()), most)
    return values[::-1][:count], vectors[:, ::-1][:, :count]
