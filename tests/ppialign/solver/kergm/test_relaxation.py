import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import logsumexp, xlogy

from ppialign.runtime import fast_math
from ppialign.solver.kergm import frank_wolfe
from ppialign.solver.kergm.frank_wolfe import Relaxation, Stage
from ppialign.solver.kergm.product import make_product
from ppialign.solver.kergm.sinkhorn import Sinkhorn
from ppialign.solver.kergm.support import Support

CONVERGED = {"sinkhorn_rounds": 2000, "sinkhorn_tolerance": 2e-7}
seeds = st.integers(0, 10_000)


def complete_support(shape):
    return Support.candidates(sparse.csr_array(np.ones(shape)), partial=False)


def layers(problem):
    return [(a.toarray(), b.toarray()) for a, b in zip(problem.rows.layers, problem.columns.layers, strict=True)]


@given(seeds, st.sampled_from([0, 3]), st.sampled_from([0, 0.2, 0.5, 1]), st.integers(0, 2), st.booleans())
def test_objective_and_gradient_equal_those_of_the_explicit_matrix(
    random_problem, lawler, pool, seed, features, alpha, spare, dense
):
    problem = random_problem(seed, 5, 5 + spare, features)
    support = Support.all_pairs(problem.shape) if dense else complete_support(problem.shape)
    relaxation = Relaxation(problem, support, pool)
    relaxation.run(Stage(0.7, alpha, steps=3))
    x, k = relaxation.x.reshape(problem.shape).astype(float), 2 * problem.affinity.toarray()

    convex = -(k * x).sum() + sum(((a @ x - x @ b) ** 2).sum() for a, b in layers(problem)) / 2
    concave = -(k * x).sum() - sum(((a @ x + x @ b) ** 2).sum() for a, b in layers(problem)) / 2
    assert relaxation.objective == pytest.approx((1 - alpha) * convex + alpha * concave, abs=1e-3)

    squares = sum(a @ a @ x + x @ b @ b for a, b in layers(problem))
    gradient = -k.ravel() + (1 - 2 * alpha) * squares.ravel() - 2 * lawler(problem) @ x.ravel()
    np.testing.assert_allclose(relaxation.gradient, gradient, atol=1e-4)
    if alpha == 0.5:
        explicit = (k * x).sum() + x.ravel() @ lawler(problem) @ x.ravel()
        assert -relaxation.objective == pytest.approx(explicit, abs=1e-3)


@given(seeds, st.sampled_from([0, 2]), st.sampled_from([0, 0.3, 0.5, 1]), st.integers(0, 3))
def test_objective_never_rises_within_a_stage(random_problem, pool, seed, features, alpha, spare):
    problem = random_problem(seed, 7, 7 + spare, features)
    relaxation = Relaxation(problem, Support.all_pairs(problem.shape), pool)
    relaxation.run(Stage(1.5, alpha, steps=12, **CONVERGED))
    assert np.diff(relaxation.history).max(initial=0) < 1e-3
    x = relaxation.x.reshape(problem.shape)
    np.testing.assert_allclose(x.sum(axis=1), 1, atol=1e-5)
    assert x.sum(axis=0).max() < 1 + 1e-3
    assert relaxation.sums.x_log_x == pytest.approx(xlogy(x, x).sum(), abs=1e-3)


@given(seeds, st.sampled_from([0, 2]), st.sampled_from([0, 0.5, 0.9]), st.integers(0, 3))
def test_dense_and_complete_sparse_support_agree(random_problem, pool, seed, features, alpha, spare):
    problem = random_problem(seed, 6, 6 + spare, features)
    dense, listed = (Relaxation(problem, make(problem.shape), pool) for make in (Support.all_pairs, complete_support))
    for relaxation in dense, listed:
        relaxation.run(Stage(2.0, alpha, steps=3, **CONVERGED))
    np.testing.assert_allclose(dense.x, listed.x, atol=2e-3)


def test_steps_are_the_same_without_the_spare_gradient(random_problem, pool, monkeypatch):
    problem, results = random_problem(1, 8, 8), []
    for entries in 1000, 0:
        monkeypatch.setattr(frank_wolfe, "SPARE_ENTRIES", entries)
        relaxation = Relaxation(problem, Support.all_pairs(problem.shape), pool)
        relaxation.run(Stage(0.5, alpha=0, steps=6, **CONVERGED))  # convex, so the steps are short
        results.append(relaxation.x)
    np.testing.assert_allclose(*results, atol=1e-3)


@pytest.mark.parametrize("shape", [(1, 1), (16, 32), (37, 83), (300, 411)])
@pytest.mark.parametrize("share", [1, 0.2])
def test_product_equals_matrix_multiplication(random_problem, pool, shape, share):
    problem, rng = random_problem(0, *shape, features=2, density=0.03), np.random.default_rng(0)
    x = (rng.random(shape) * (rng.random(shape) < share)).astype(np.float32)
    support = Support.all_pairs(shape) if share == 1 else Support.candidates(sparse.csr_array(x))
    out = np.full(support.size, np.nan, np.float32)
    make_product(problem, 0.5, support)(x[x > 0], out, pool)
    np.testing.assert_allclose(out, (-2 * sum(a @ x @ b for a, b in layers(problem)))[x > 0], atol=1e-3)


@pytest.mark.parametrize("scale", [1, 30])
def test_sinkhorn_equals_the_log_domain_iteration(pool, scale):
    rng = np.random.default_rng(0)
    gains = rng.normal(size=(6, 6)) + scale * (rng.normal(size=6) + rng.normal(size=(6, 1))) * 10
    out = np.empty(36, np.float32)
    Sinkhorn(Support.all_pairs((6, 6)), pool)(-gains.astype(np.float32).ravel(), 1.0, out, 500, 1e-6)
    for _ in range(3000):
        gains -= logsumexp(gains, axis=0)
        gains -= logsumexp(gains, axis=1, keepdims=True)
    np.testing.assert_allclose(out.reshape(6, 6), np.exp(gains), atol=1e-3)


def test_partial_support_leaves_poor_and_empty_rows_unmatched(pool):
    support = Support.candidates(sparse.csr_array([[1, 0], [1, 0], [0, 0]]))
    out = np.empty(2, np.float32)
    sums = Sinkhorn(support, pool)(np.float32([-5000, -30]), 1.0, out, 10_000, 1e-3)
    np.testing.assert_allclose(out, [1, 0], atol=0.01)
    np.testing.assert_allclose(sums.slack, [0, 1, 1, 0, 1], atol=0.01)


def test_fast_functions_are_accurate():
    exponents, values = np.linspace(-80, 0, 500, dtype=np.float32), np.geomspace(1e-30, 9, 500, dtype=np.float32)
    np.testing.assert_allclose([fast_math.exp(e) for e in exponents], np.exp(exponents), rtol=2e-5)
    np.testing.assert_allclose([fast_math.log(v) for v in values], np.log(values), rtol=1e-6, atol=1e-6)
    assert np.isfinite(fast_math.log(np.float32(0)))
