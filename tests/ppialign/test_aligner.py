import random
import tracemalloc

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ppialign import InputError, Network, align
from ppialign.runtime import memory
from ppialign.simulation import simulate


def disguised(graph, drop=0.0, seed=0):
    """A copy that has lost a share of its edges, and whose node k is called "xk"."""
    rng = random.Random(seed)
    return Network.from_edges([(f"x{a}", f"x{b}") for a, b in graph.edges if rng.random() >= drop])


def right(alignment):
    return np.array([b == f"x{a}" for a, b in alignment.pairs])


def columns(alignment):
    runners_up = [alignment.network2.names[node] if node >= 0 else "" for node in alignment.runner_up]
    return alignment.pairs, alignment.confidence.tolist(), runners_up


@pytest.fixture(scope="module")
def species():
    return simulate(600, seed=3)


@pytest.mark.parametrize(
    "graph",
    [
        nx.gnm_random_graph(400, 2000, seed=1),
        nx.barabasi_albert_graph(400, 4, seed=1),
        nx.powerlaw_cluster_graph(400, 5, 0.5, seed=1),
    ],
    ids=["even", "hubs", "clustered"],
)
def test_a_noisy_copy_is_found_by_topology_alone(graph):
    alignment = align(graph, disguised(graph, drop=0.1))
    assert alignment.mode == "correspondence"
    assert right(alignment).mean() > 0.95
    assert right(alignment)[alignment.confidence >= 0.9].mean() > 0.99
    assert (alignment.confidence >= 0.9).mean() > 0.9


def test_a_large_copy_with_hubs_starts_from_degree_profiles():
    network, rng = simulate(3000, 30_000).network1, np.random.default_rng(0)
    copies = [Network.from_indices(network.nodes, network.edges[rng.random(network.n_edges) > 0.1]) for _ in range(2)]
    alignment = align(*copies, shared_ids="unrelated", effort="low")
    assert (alignment.nodes1 == alignment.nodes2).mean() > 0.97
    assert len(alignment.stages[0].objective) < 15  # a flat start takes about 20 steps, if it gets there


@pytest.mark.parametrize("edges", [900, 3000, 12_000])
def test_unrelated_networks_earn_no_confidence(edges):
    alignment = align(nx.gnm_random_graph(300, edges, seed=1), nx.gnm_random_graph(300, edges, seed=2), effort="low")
    assert alignment.mode == "conservation"
    assert (alignment.confidence >= 0.9).mean() < 0.02
    assert alignment.after_refinement.s3 > alignment.before_refinement.s3


@pytest.mark.parametrize("graph", [nx.cycle_graph(8), nx.petersen_graph(), nx.grid_2d_graph(6, 6), nx.cycle_graph(60)])
def test_symmetric_networks_are_solved_and_share_their_confidence(graph):
    alignment = align(graph, disguised(graph))
    assert alignment.after_refinement.ec == 1
    assert alignment.confidence.max() <= 0.25


def test_interchangeable_proteins_share_their_confidence():
    graph = nx.barabasi_albert_graph(60, 3, seed=0)
    graph.add_edges_from([(9, 60), (9, 61), (9, 62), (1, 63), (63, 64), (1, 65), (65, 66)])  # leaves, and two tails
    alignment = align(graph, disguised(graph))
    confidence = dict(zip((a for a, _ in alignment.pairs), alignment.confidence, strict=True))
    assert [confidence[node] for node in range(59, 67)] == pytest.approx([1, *[1 / 3] * 3, *[1 / 2] * 4], abs=0.03)


def test_confidence_counts_equally_good_places():
    alignment = align(nx.path_graph("abc"), nx.path_graph("vwxyz"))
    assert alignment.confidence[alignment.nodes1 == 1] == pytest.approx(1 / 3, abs=0.15)  # b fits on w, x or y
    assert alignment.confidence.max() < 0.5


def test_either_order_gives_the_same_pairs_in_the_callers_columns():
    short, long = nx.path_graph("abc"), nx.path_graph("vwxyz")
    forward, backward = align(short, long), align(long, short)
    assert sorted(forward.mapping) == list("abc")
    assert {b: a for a, b in backward.pairs} == forward.mapping
    assert forward.after_refinement.s3 == 1


def test_anchors_and_hits_decide_between_equal_matchings():
    hits = [("a", "z", 80), ("b", "y", 80)]
    alignment = align(nx.cycle_graph("abc"), nx.cycle_graph("xyz"), hits, anchors={"c": "x"})
    assert alignment.mapping == {"a": "z", "b": "y", "c": "x"}
    assert (alignment.pairs[0], alignment.confidence[0]) == (("c", "x"), 1)
    assert alignment.evidence.tolist() == ["anchor", "sequence", "sequence"]
    assert alignment.bit_score.tolist() == [0, 80, 80]
    assert alignment.conserved.tolist() == [2, 2, 2]


def test_the_runner_up_is_the_other_hit_in_either_order():
    first, second = nx.path_graph("ab"), nx.path_graph("xyz")
    hits = [("a", "x", 500), ("b", "y", 500), ("a", "z", 100)]
    forward = align(first, second, hits)
    assert forward.network2.nodes[forward.runner_up[forward.pairs.index(("a", "x"))]] == "z"
    backward = align(second, first, [*hits[:2], ("b", "x", 100)])
    assert backward.network2.nodes[backward.runner_up[backward.pairs.index(("x", "a"))]] == "b"


@pytest.mark.parametrize("scores", [(5000, 30), (1e300, 1e-300), (0.9, 0.002)])
def test_extreme_scores_and_an_isolated_node(scores):
    first = Network.from_edges([("a", "b")], nodes=["lone"])
    alignment = align(first, nx.path_graph("xyz"), [("a", "x", scores[0]), ("b", "y", scores[1])])
    assert alignment.mapping == {"a": "x", "b": "y", "lone": "z"}
    assert np.isfinite(alignment.confidence).all()


@settings(max_examples=60)
@given(st.data())
def test_any_small_input_gives_a_valid_alignment(data):
    pair = st.tuples(st.integers(0, 7), st.integers(0, 7))
    first, second = (
        Network.from_edges([(0, 1), *data.draw(st.lists(pair, max_size=12))], range(8 - k)) for k in (0, 1)
    )
    hits = {key: data.draw(st.floats(1, 5000)) for key in data.draw(st.lists(pair, max_size=6))}
    hits = [(a, b, score) for (a, b), score in hits.items() if b < 7]
    anchors = data.draw(st.sampled_from([{}, {0: 3}, {k: 6 - k for k in range(7)}]))
    weight, refine = data.draw(st.sampled_from([0, 0.01, 0.5, 0.999, 1])), data.draw(st.booleans())
    alignment = align(first, second, hits or None, anchors=anchors, sequence_weight=weight, refine=refine, effort="low")
    assert len(set(alignment.nodes1)) == len(set(alignment.nodes2)) == len(alignment) == second.n_nodes
    assert anchors.items() <= alignment.mapping.items()
    assert ((alignment.confidence >= 0) & (alignment.confidence <= 1)).all()
    assert (np.diff(alignment.confidence) <= 0).all()
    assert alignment.matched.sum() == 2 * alignment.after_refinement.conserved_edges


@pytest.mark.parametrize("with_hits", [True, False])
def test_threads_and_row_order_do_not_change_the_result(species, with_hits):
    def reordered(network):
        edges = [(network.names[b], network.names[a]) for a, b in network.edges]
        return Network.from_edges(random.Random(0).sample(edges, len(edges)), network.names[::-1])

    hits, networks = species.similarity if with_hits else None, (species.network1, species.network2)
    expected = columns(align(*networks, hits, effort="low", threads=1))
    assert columns(align(*map(reordered, networks), hits, effort="low", threads=2)) == expected
    assert columns(align(*networks, hits, effort="low", seed=1)) != expected


def test_equal_names_do_not_leak():
    star = nx.star_graph(200)
    assert sum(a == b for a, b in align(star, star, effort="low").pairs) < 10


def test_topology_finds_more_orthologs_than_sequence_alone(species):
    results = [align(species.network1, species.network2, species.similarity, sequence_weight=w) for w in (1, 0.5)]
    alone, default = (len(species.truth.items() & result.mapping.items()) for result in results)
    assert default > 1.1 * alone
    assert default > 0.93 * len(species.truth)


def test_sequence_weight_trades_hits_for_edges():
    poor = simulate(400, rewired=0.7, seed=1)
    results = [align(poor.network1, poor.network2, poor.similarity, sequence_weight=w) for w in (0, 0.05, 0.5, 1)]
    assert (np.diff([result.bit_score.sum() for result in results]) > 0).all()
    assert results[1].after_refinement.s3 > results[2].after_refinement.s3 > results[3].after_refinement.s3


def test_a_few_hits_do_not_hide_a_correspondence():
    graph = nx.gnm_random_graph(300, 1500, seed=0)
    assert right(align(graph, disguised(graph, drop=0.05), [(0, "x0", 200)])).mean() > 0.95


def test_each_objective_wins_on_its_own_score():
    networks = nx.gnm_random_graph(150, 450, seed=0), nx.barabasi_albert_graph(500, 8, seed=0)
    s3, ec = (align(*networks, objective=name, effort="low").after_refinement for name in ("s3", "ec"))
    assert s3.s3 > ec.s3
    assert ec.ec > s3.ec


def test_stages_are_reported_and_refinement_can_be_switched_off(species):
    inputs = species.network1, species.network2, species.similarity
    refined, plain = align(*inputs), align(*inputs, refine=False)
    assert [stage.name for stage in refined.stages] == ["relaxation", "refinement", "sampling", "consensus"]
    assert [stage.name for stage in plain.stages] == ["relaxation"]
    assert plain.after_refinement == plain.before_refinement == refined.before_refinement
    assert refined.after_refinement.s3 > refined.before_refinement.s3


def test_with_similarity_no_matrix_of_all_pairs_is_allocated():
    large = simulate(12_000, 30_000, hits=30_000)
    tracemalloc.start()
    align(large.network1, large.network2, large.similarity, effort="low")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12_000**2


def test_a_job_that_cannot_fit_is_refused_with_the_estimate(monkeypatch):
    assert 1e8 < memory.memory_limit() < 1e14
    monkeypatch.setattr(memory, "memory_limit", lambda: 2e9)
    with pytest.raises(InputError, match=r"needs about 5\.2 GB of memory and 2\.0 GB is available; give similarity"):
        align(nx.path_graph(20_000), nx.path_graph(20_000))


@pytest.mark.parametrize(
    "option", [{"effort": "max"}, {"objective": "nc"}, {"sequence_weight": float("nan")}, {"seed": -1}, {"threads": 0}]
)
def test_bad_options_are_named(option):
    with pytest.raises(InputError, match=next(iter(option))):
        align(nx.path_graph(3), nx.path_graph(3), **option)


def test_pairs_that_only_fill_a_place_conserve_nothing():
    first = Network.from_edges([("a", "b"), ("a", "c"), ("a", "d"), ("a", "e")])
    second = Network.from_edges([("v", "w"), ("v", "x"), ("v", "y"), ("v", "z")])
    hits = [("a", "v", 500), ("b", "w", 400), ("c", "x", 20), ("c", "outside", 900)]
    table = align(first, second, hits, score_type="bits", sequence_weight=1).to_frame().set_index("protein1")
    assert table.evidence[["a", "b", "c", "d"]].tolist() == ["sequence", "sequence", "none", "none"]
    assert table.conserved_interactions[["a", "b", "c", "d"]].tolist() == [1, 1, 0, 0]
    assert table.matched_edges[["a", "b", "c", "d"]].tolist() == [4, 1, 1, 1]
