from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy import sparse, stats

from ppialign.inference.pathways.chance import SMALLEST_P, Chance
from ppialign.inference.pathways.significance import q_values


def chance_of(graph):
    return Chance(sparse.csr_array(nx.to_scipy_sparse_array(graph, nodelist=sorted(graph), dtype=bool)))


def test_p_values_are_those_of_listing_every_set():
    graph = nx.random_regular_graph(4, 24, seed=1)
    sets = np.array(list(combinations(range(24), 5)))
    links = nx.to_numpy_array(graph, nodelist=range(24))[sets[:, :, None], sets[:, None, :]].sum(axis=(1, 2)) / 2
    chance = chance_of(graph)
    for count in np.unique(links):
        members = sets[links == count][0]
        assert chance.observed(members) == count
        assert chance.expected(members) == pytest.approx(links.mean())
        assert chance.p_value(members, 0) == pytest.approx((links >= count).mean(), rel=0.4)


def test_the_far_tail_is_reached():
    chance = chance_of(nx.caveman_graph(20, 5))
    exact = 20 * 5 / (100 * 99 * 98 * 97 / 24)  # four proteins of one cave
    assert exact / 1.5 < np.mean([chance.p_value(np.arange(4), seed) for seed in range(5)]) < exact * 1.5
    assert chance.p_value(np.arange(10), 0) == SMALLEST_P


def test_hubs_are_compared_with_hubs():
    graph = nx.expected_degree_graph(300 / np.arange(1, 2001) ** 0.5, seed=0, selfloops=False)
    chance, rng = chance_of(graph), np.random.default_rng(0)
    hubs = np.argsort([-graph.degree[node] for node in range(2000)])[:200]
    sets = [rng.choice(hubs, 20, replace=False) for _ in range(200)]
    assert np.mean([chance.observed(members) for members in sets]) > 5 * 190 * nx.density(graph)
    assert np.mean([chance.p_value(members, 0) <= 0.05 for members in sets]) < 0.09


def test_q_values_are_scipys_and_skip_what_was_not_tested():
    p_values = np.array([0.04, np.nan, 1e-6, 0.03, 1, 0.03])
    found, tested = q_values(p_values), ~np.isnan(p_values)
    assert np.isnan(found[1])
    assert found[tested] == pytest.approx(stats.false_discovery_control(p_values[tested]), rel=0.05)
