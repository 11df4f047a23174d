from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppialign.solver.annealing import chains as annealing
from ppialign.solver.annealing.chains import Chain, Landscape, Schedule, anneal


def annealed(problem, pool, schedule, held=None, seed=0):
    held = np.zeros(problem.shape[0], bool) if held is None else held
    chain = Chain(Landscape(problem, held), np.arange(problem.shape[0]), np.random.default_rng(seed))
    anneal([chain], schedule, pool, lambda done, total: None)
    return chain


def value(problem, matrix, image, penalty):
    x = np.eye(problem.shape[1])[image].ravel()
    induced = problem.columns.matrix().toarray()[np.ix_(image, image)].sum() / 2
    return problem.affinity.toarray().ravel() @ x + x @ matrix @ x / 2 - penalty * induced


@given(st.integers(0, 10_000), st.sampled_from([0, 3]), st.integers(0, 4), st.sampled_from([0.0, 0.5]))
def test_cached_sums_equal_the_lawler_objective(random_problem, lawler, pool, seed, features, spare, scans):
    problem, held = random_problem(seed, 9, 9 + spare, features), np.arange(9) % 4 == 0
    chain = annealed(problem, pool, Schedule(3, 1, 5000, (0, 1), scans=scans), held)
    assert len(set(chain.image)) == 9
    assert (chain.image[held] == np.flatnonzero(held)).all()
    assert chain.value(0.3) == pytest.approx(value(problem, lawler(problem), chain.image, 0.3), abs=0.01)


@pytest.mark.parametrize("features", [0, 2])
@pytest.mark.parametrize("seed", range(4))
def test_annealing_finds_the_best_of_all_matchings(random_problem, lawler, pool, seed, features):
    problem = random_problem(seed, 5, 7, features)
    matrix = lawler(problem)
    best = max(value(problem, matrix, list(image), 0.25) for image in permutations(range(7), 5))
    chains = [annealed(problem, pool, Schedule(1, 0.02, 2e5, (0.25, 0.25)), seed=k) for k in range(4)]
    assert max(chain.value(0.25) for chain in chains) == pytest.approx(best, abs=0.01)


def test_a_frozen_chain_never_gets_worse(random_problem, pool):
    chain = annealed(random_problem(0, 40, 50, features=2), pool, Schedule(1e-9, 1e-9, 1e5, scans=0.5))
    assert np.diff(chain.history).min() > -1e-3
    assert chain.history[-1] > chain.history[0]


def test_a_folded_bit_table_gives_the_same_moves(random_problem, pool, monkeypatch):
    problem, schedule = random_problem(0, 80, 100, density=0.1), Schedule(1, 0.1, 1e5, (0, 1))
    exact = annealed(problem, pool, schedule).image
    monkeypatch.setattr(annealing, "BIT_TABLE_BYTES", 1)
    np.testing.assert_array_equal(annealed(problem, pool, schedule).image, exact)
