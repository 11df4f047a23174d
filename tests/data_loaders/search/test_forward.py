from itertools import combinations, pairwise

import numpy as np
import pytest

from data_loaders.search import forward
from data_loaders.search.proteins import Proteins
from ppialign.runtime.threads import Workers


def unmasked(codes):
    return Proteins([""], np.array(codes, np.uint8), np.array([0]), np.array([len(codes)]))


def log_odds(a, b):
    return forward.log_odds(unmasked(a), unmasked(b), np.array([[0], [0]]), Workers())[0]


def test_equals_the_sum_over_every_alignment():
    a, b = [3, 17, 4, 20, 9], [17, 4, 8, 9]
    odds = forward._NO_GAP * forward._balanced_odds(unmasked(a).shares, unmasked(b).shares)[0]
    ends1, ends2 = (np.exp(-forward.UNALIGNED_NATS * np.arange(len(side)) / len(side)) for side in (a, b))
    total = 0
    for size in range(1, 5):
        for rows in combinations(range(5), size):
            for columns in combinations(range(4), size):
                weight = ends1[rows[0]] * ends2[columns[0]] * ends1[4 - rows[-1]] * ends2[3 - columns[-1]]
                for (i, j), (k, m) in pairwise(zip(rows, columns, strict=True)):
                    if gap := (k - i - 1) + (m - j - 1):
                        weight *= (k - i == 1 or m - j == 1) * forward.GAP_START * forward.GAP_GOES_ON ** (gap - 1)
                total += weight * np.prod([odds[a[i], b[j]] for i, j in zip(rows, columns, strict=True)])
    assert log_odds(a, b) == pytest.approx(np.log(total / ends1.sum() / ends2.sum()))


def test_a_shared_composition_is_no_evidence():
    acidic = np.random.default_rng(0).choice([3, 6, 11, 15, *range(20), *[3, 6] * 8], (2, 300))
    assert log_odds(*acidic) < 0


def test_long_identical_proteins_do_not_overflow():
    protein = np.random.default_rng(0).integers(0, 20, 1500)
    assert log_odds(protein, protein) == forward.MAX_NATS
