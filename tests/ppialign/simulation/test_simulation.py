import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_loaders import read_network, read_similarity
from ppialign import InputError
from ppialign.model.conservation import conservation
from ppialign.model.hit_joining import join_hits
from ppialign.model.one_to_one import as_matching
from ppialign.simulation import simulate, simulate_many


def true_matching(species):
    return as_matching(species.truth, species.network1, species.network2)


@given(st.integers(50, 200), st.integers(2, 6), st.floats(0, 0.5), st.floats(0, 1), st.integers(0, 99))
def test_sizes_are_as_asked(proteins, density, duplicated, rewired, seed):
    species = simulate(proteins, density * proteins, duplicated=duplicated, rewired=rewired, seed=seed)
    for network in species.network1, species.network2:
        assert (network.n_nodes, network.n_edges) == (proteins, density * proteins)
        assert network.degrees.min() >= 1
    assert join_hits(species.similarity, species.network1, species.network2).matrix.nnz == 5 * proteins
    assert len(true_matching(species)) == round(proteins * (1 - duplicated))


def test_without_divergence_the_truth_conserves_everything():
    assert conservation(true_matching(simulate(300, duplicated=0, rewired=0))).ec > 0.97  # but for lonely proteins


def test_the_default_is_a_fair_problem():
    species = simulate(hub_degree=200)
    truth = true_matching(species)
    scores = join_hits(species.similarity, species.network1, species.network2).matrix
    assert 0.5 < conservation(truth).ec < 0.65
    assert 0.75 < (scores.argmax(axis=1)[truth.nodes1] == truth.nodes2).mean() < 0.88
    assert 0.07 < (scores.sum(axis=1) == 0).mean() < 0.13
    assert 150 < species.network1.degrees.max() < 280
    assert np.median(species.network1.degrees) < 0.8 * species.network1.degrees.mean()


def test_names_leak_nothing():
    species = simulate()
    truth = true_matching(species)
    assert abs(np.corrcoef(truth.nodes1, truth.nodes2)[0, 1]) < 0.08
    assert abs(np.corrcoef(np.arange(2000), species.network1.degrees)[0, 1]) < 0.08


def test_files_depend_on_the_seed_alone_and_read_back(tmp_path):
    first, again, other = (simulate(80, seed=seed).write(tmp_path / str(k)) for k, seed in enumerate([1, 1, 2]))
    assert all(a.read_bytes() == b.read_bytes() != c.read_bytes() for a, b, c in zip(first, again, other, strict=True))
    networks = read_network(first[0]), read_network(first[1])
    assert [(network.n_nodes, network.n_edges) for network in networks] == [(80, 400)] * 2
    assert join_hits(read_similarity(first[2]), *networks).matrix.nnz == 400


@pytest.mark.parametrize("options", [{"proteins": 3}, {"interactions": 10**9}, {"rewired": float("nan")}])
def test_impossible_requests_are_refused(options):
    with pytest.raises(InputError, match=f"{next(iter(options))} must be from"):
        simulate(**options)


def test_close_relatives_share_more():
    clade = simulate_many((("mouse", "rat"), "fly"), 500, rewired=0.4)
    assert {(network.n_nodes, network.n_edges) for network in clade.networks.values()} == {(500, 2500)}
    assert sorted(name for group in clade.truth for name in group) == sorted(
        name for network in clade.networks.values() for name in network.names
    )

    def conserved(a, b):
        first, second = clade.originals[a], clade.originals[b]
        pairs = [(first[gene], second[gene]) for gene in first.keys() & second.keys()]
        return conservation(as_matching(pairs, clade.networks[a], clade.networks[b])).ec

    assert conserved("mouse", "rat") > 1.3 * conserved("mouse", "fly")
    assert len(clade.originals["fly"]) < len(clade.truth)
