import random

import numpy as np
import pytest

from evaluation import evaluate_groups
from ppialign import InputError, Network, Similarity, align, align_many, find_counterparts
from ppialign.simulation import simulate_many


@pytest.fixture(scope="module")
def clade():
    return simulate_many(4, 300, seed=1)


@pytest.fixture(scope="module")
def groups(clade):
    return align_many(clade.networks, clade.similarity)


def triples(hits):
    return [(hits.ids[a], hits.ids[b], score) for a, b, score in zip(hits.first, hits.second, hits.scores, strict=True)]


def members(groups):
    table = groups.table()
    return sorted(zip(table["group"], table["protein"], table["confidence"], strict=True))


def paths(*prefixes):
    return {prefix: Network.from_edges([(f"{prefix}{k}", f"{prefix}{k + 1}") for k in (1, 2)]) for prefix in prefixes}


def test_orthologs_are_found_and_the_sure_ones_are_better(clade, groups):
    scores, sure = (evaluate_groups(own, truth=clade.truth) for own in (groups, groups.confident(0.9)))
    assert scores["f1"] > 0.93
    assert sure["precision"] >= max(scores["precision"], 0.99)
    assert (groups.sizes > 1).any() and (groups.sizes == 0).any()


def test_neighbours_place_proteins_without_a_hit(clade, groups):
    with_hit = {name for hits in clade.similarity.values() for row in triples(hits) for name in row[:2]}
    by_sequence = align_many(clade.networks, clade.similarity, sequence_weight=1)
    assert with_hit >= set(by_sequence.table()["protein"])
    assert len(set(groups.table()["protein"]) - with_hit) > 50


def test_families_hold_the_paralogs_too(clade, groups):
    families = align_many(clade.networks, clade.similarity, level="families")
    assert len(families) < 0.8 * len(groups)
    assert evaluate_groups(families, truth=clade.truth)["recall"] > 0.8


def test_a_protein_joins_the_family_that_its_neighbours_fit():
    """x0 hits families 0 and 1 alike, and interacts as family 0 does."""
    size, rng = 40, np.random.default_rng(0)
    edges = rng.integers(size, size=(120, 2))
    networks = {s: Network.from_edges((f"{s}{a}", f"{s}{b}") for a, b in edges) for s in "abcx"}
    hits = [(f"{s}{k}", f"{t}{k}", 200) for s in "abcx" for t in "abcx" if s < t for k in range(size)]
    hits += [(f"{s}1", "x0", 200) for s in "abc"]
    found = align_many(networks, hits, level="families", score_type="bits")
    assert found.lookup("x0") == {s: [f"{s}0"] for s in "abcx"}


def test_a_third_species_settles_a_tie():
    networks = {s: Network.from_edges([], [f"{s}1", f"{s}2"]) for s in "abcd"}
    hits = [(f"{s}{k}", f"{t}{k}", 400) for s, t in ("ac", "ad", "bc", "bd", "cd") for k in (1, 2)]
    hits += [(f"a{i}", f"b{j}", 300) for i in (1, 2) for j in (1, 2)]
    assert sorted(align_many(networks, hits, score_type="bits"), key=str) == [
        {s: [f"{s}{k}"] for s in "abcd"} for k in (1, 2)
    ]


@pytest.mark.parametrize("level", ["orthologs", "families"])
def test_no_order_and_no_thread_count_matters(clade, level):
    rng = random.Random(0)

    def shuffled(rows):
        return rng.sample(rows, len(rows))

    networks = {
        name: Network.from_edges(shuffled(np.array(network.names)[network.edges[:, ::-1]].tolist()))
        for name, network in reversed(clade.networks.items())
    }
    tables = [triples(hits) for hits in clade.similarity.values()]
    first = align_many(clade.networks, tables, level=level, score_type="bits", threads=1)
    turned = [shuffled([(b, a, score) for a, b, score in table]) for table in tables]
    again = align_many(networks, shuffled(turned), level=level, score_type="bits", threads=2)
    assert members(first) == members(again)


def test_one_table_for_all_and_two_for_a_pair_give_the_same(clade, groups):
    rows = [row for hits in clade.similarity.values() for row in triples(hits)]
    halves = [Similarity.from_triples(rows[k::2], "bits") for k in (0, 1)]
    for tables in rows, halves:
        assert members(align_many(clade.networks, tables, score_type="bits")) == members(groups)


def test_a_missing_table_is_bridged_and_reported(clade):
    star = {pair: hits for pair, hits in clade.similarity.items() if "species1" in pair}
    found = align_many(clade.networks, star)
    assert [pair.hits is None for pair in found.pairs] == [False] * 3 + [True] * 3
    assert evaluate_groups(found, truth=clade.truth)["f1"] > 0.88


def test_shared_ids_need_the_names_of_the_pair():
    edges = [("p", "q"), ("q", "r"), ("r", "p"), ("r", "s")]
    networks = {name: Network.from_edges(edges[:size]) for name, size in (("rat", 2), ("mouse", 3), ("vole", 4))}
    hits = [("p", "q", 500), ("q", "r", 500)]
    with pytest.raises(InputError, match="share its ids"):
        align_many(networks, [hits, hits])
    found = align_many(networks, {("rat", "mouse"): hits, ("mouse", "vole"): hits}, score_type="bits")
    assert found.lookup("p", "rat") == {"rat": ["p"], "mouse": ["q"], "vole": ["r"]}
    with pytest.raises(InputError, match="say which network"):
        found.lookup("p")


AB, BC = [("a1", "b1", 300)], [("b1", "c1", 300)]


@pytest.mark.parametrize(
    ("networks", "hits", "message"),
    [
        (paths("a"), [AB], "expected 2 to 20 networks, found 1"),
        (paths(*"abcdefghijklmnopqrstu"), [AB], "found 21"),
        ({**paths(*"ab"), "c": paths("a")["a"]}, [AB], "a and c are the same network"),
        (paths(*"abc"), [AB], "no hits for c"),
        (paths(*"abc"), None, "no hits for a or b or c"),
        (paths(*"abc"), [AB, BC, [("a1", "z1", 300)]], "hit table 3 joins no pair of networks: .* fit only a"),
        (paths(*"abc"), {("a", "z"): AB}, "expected two of the networks"),
        (paths(*"abc"), [BC, *(Similarity.from_triples(AB, kind) for kind in ("bits", "distance"))], "one kind"),
    ],
)
def test_refusals(networks, hits, message):
    with pytest.raises(InputError, match=message):
        align_many(networks, hits)


def test_views_of_the_result():
    networks = paths("a", "b", "<c>")
    hits = [[(f"{s}{k}", f"{t}{k}", 300) for k in (1, 2)] for s, t in (("a", "b"), ("b", "<c>"))]
    found = align_many(networks, hits, score_type="bits")
    assert list(found.to_networkx().edges(data="networks")) == [("G1", "G2", ["a", "b", "<c>"])]
    assert found.to_frame().groupby("group").size().tolist() == [3, 3]
    assert found.lookup("a3") == {}
    assert "&lt;c&gt;1" in found._repr_html_()
    assert len(found.confident(1)) == len(found.confident(1).interactions.ends) == 0


@pytest.mark.parametrize("level", ["orthologs", "families"])
@pytest.mark.parametrize("bare", ["a", "ab"])
def test_two_networks_suffice_and_need_no_edges(level, bare):
    networks = paths(*"ab") | {s: Network.from_edges([], [f"{s}{k}" for k in (1, 2, 3)]) for s in bare}
    hits = [(f"a{k}", f"b{k}", 300) for k in (1, 2)]
    assert list(align_many(networks, hits, level=level, score_type="bits")) == [
        {"a": [f"a{k}"], "b": [f"b{k}"]} for k in (1, 2)
    ]
    for method in align, find_counterparts:
        found = method(*networks.values(), hits, score_type="bits")
        assert sorted(found.confident(0.9).pairs) == [("a1", "b1"), ("a2", "b2")]
