import numpy as np
import pytest
from scipy import sparse

from ppialign.inference.products import first_shared_columns, largest_in_rows, largest_terms, product_entries


def random_matrix(seed, height, width):
    rng = np.random.default_rng(seed)
    return rng.random((height, width)) * (rng.random((height, width)) < 0.3) * (rng.random((height, 1)) < 0.9)


@pytest.mark.parametrize(("most", "least"), [(1, 0), (4, 0.5), (100, 0)])
def test_the_largest_entries_of_each_row(most, least):
    left, right = random_matrix(0, 30, 20), random_matrix(1, 20, 25)
    whole = left @ right
    kept = (np.argsort(np.argsort(-whole, axis=1), axis=1) < most) & (whole >= least)
    found = largest_in_rows(sparse.csr_array(left), sparse.csr_array(right), most, least)
    assert found.toarray() == pytest.approx(whole * kept, abs=1e-5)


def test_entries_and_largest_terms_of_chosen_pairs():
    outer, inner = random_matrix(2, 15, 12), random_matrix(3, 12, 12)
    a, b = np.triu_indices(15, 1)
    terms = np.einsum("kx,xy,ky->kxy", outer[a], inner, outer[b])
    sums = product_entries(sparse.csr_array(outer @ inner), sparse.csr_array(outer), a, b)
    assert sums == pytest.approx(terms.sum(axis=(1, 2)), abs=1e-5)
    x, y, values = largest_terms(sparse.csr_array(outer), sparse.csr_array(inner), a, b)
    assert values == pytest.approx(terms.max(axis=(1, 2)), abs=1e-6)
    assert values == pytest.approx(terms[np.arange(len(a)), x, y], abs=1e-6)


def test_the_first_shared_columns():
    matrix, (a, b) = random_matrix(4, 10, 30), np.triu_indices(10, 1)
    expected = [[*np.flatnonzero(matrix[i] * matrix[j]), -1, -1][:2] for i, j in zip(a, b, strict=True)]
    assert first_shared_columns(sparse.csr_array(matrix), a, b, 2).tolist() == expected
