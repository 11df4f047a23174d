import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from ppialign.solver.kergm.problem import matched_values
from ppialign.solver.kergm.rounding import KEPT_ENTRIES, assign, complete, largest_entries
from ppialign.solver.kergm.support import Support


@settings(max_examples=150)
@given(st.integers(0, 10_000), st.integers(1, 40), st.integers(1, 40), st.floats(0, 1), st.booleans())
def test_assignment_is_optimal(seed, n_rows, n_columns, density, ties):
    rng = np.random.default_rng(seed)
    gains = rng.integers(1, 4, (n_rows, n_columns)) if ties else rng.random((n_rows, n_columns))
    gains = gains * (rng.random(gains.shape) < density)
    image = assign(sparse.csr_array(gains))
    used = image[image >= 0]
    assert len(set(used)) == len(used)
    assert gains[image >= 0, used].all()
    best = gains[linear_sum_assignment(gains, maximize=True)].sum()
    assert matched_values(sparse.csr_array(gains), image).sum() == pytest.approx(best, abs=1e-4)


def test_unmatched_rows_get_free_columns():
    filled = np.array([complete(np.array([-1, 0, -1, 2]), 5, np.random.default_rng(seed)) for seed in range(30)])
    assert (filled[:, 1::2] == [0, 2]).all()
    assert {tuple(row) for row in filled[:, ::2].tolist()} == {(1, 3), (3, 1), (1, 4), (4, 1), (3, 4), (4, 3)}


def test_largest_entries_of_each_row_are_kept(pool):
    x = np.random.default_rng(0).random((30, 50), np.float32)
    kept = largest_entries(Support.all_pairs(x.shape), x.ravel(), pool).toarray()
    np.testing.assert_array_equal(kept, x * (x >= np.sort(x)[:, [-KEPT_ENTRIES]]))


def test_a_flat_matrix_still_rounds_to_a_full_matching(pool):
    kept = largest_entries(Support.all_pairs((100, 100)), np.full(10_000, 0.01, np.float32), pool)
    assert sorted(assign(kept)) == list(range(100))
