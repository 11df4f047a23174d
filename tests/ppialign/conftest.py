import numpy as np
import pytest
from scipy import sparse

from ppialign.runtime.threads import workers
from ppialign.solver.kergm.problem import Graph, Problem


@pytest.fixture(scope="session")
def pool():
    with workers() as threads:
        yield threads


@pytest.fixture(scope="session")
def random_problem():
    """A problem with node affinities, and with `features` numbers on each edge unless that is 0."""

    def build(seed, n_rows, n_columns, features=0, density=0.4):
        rng = np.random.default_rng(seed)

        def graph(size):
            edges = np.argwhere(np.triu(rng.random((size, size)) < density, 1))
            return Graph.from_edges(size, edges, rng.normal(0.3, 0.5, (len(edges), features)) if features else None)

        affinity = rng.random((n_rows, n_columns)) * (rng.random((n_rows, n_columns)) < 0.3)
        return Problem(graph(n_rows), graph(n_columns), sparse.csr_array(affinity.astype(np.float32)))

    return build


@pytest.fixture(scope="session")
def lawler():
    """The explicit affinity matrix: the kernel between edges (i, j) and (a, b) stands at (i·n + a, j·n + b)."""

    def build(problem):
        (n_rows, n_columns), rows, columns = problem.shape, problem.rows, problem.columns
        matrix = np.zeros((n_rows, n_columns, n_rows, n_columns))
        for e, (i, j) in enumerate(zip(rows.tails, rows.neighbours, strict=True)):
            for f, (a, b) in enumerate(zip(columns.tails, columns.neighbours, strict=True)):
                matrix[i, a, j, b] = 1 if rows.features is None else rows.features[e] @ columns.features[f]
        return matrix.reshape(n_rows * n_columns, -1)

    return build
