from dataclasses import replace

import numpy as np
import pytest

from ppialign import InputError, Network, Similarity
from ppialign.model.hit_joining import join_hits
from ppialign.model.hit_tables import join_tables


def network(letter):
    return Network.from_edges([(f"{letter}{k}", f"{letter}{k + 1}") for k in range(5)])


A, B, C = map(network, "abc")
BETWEEN = [(f"a{k}", f"b{k}", 200) for k in range(6)]
WITHIN_A = [("a1", "a0", 300), *((f"a{k}", f"a{k}", 500) for k in range(6))]


def table(triples, **fields):
    return replace(Similarity.from_triples(triples, "bits"), **fields)


def within_score(hits, side, first, second):
    own = hits.within[side]
    return own.at(own.scores, np.array([first]), np.array([second]))[0]


def test_coverage_follows_its_protein():
    rows = [("a0", "b0", 90), ("b1", "a1", 80), ("a0", "b0", 40)]
    hits = join_hits(table(rows, covered=np.array([[0.9, 0.5], [0.2, 0.7], [0.1, 0.1]])), A, B)
    assert hits.covered.tolist() == [[0.9, 0.5], [0.7, 0.2]]
    assert hits.mirrored().covered.tolist() == [[0.5, 0.9], [0.2, 0.7]]


@pytest.mark.parametrize(
    "similarity",
    [
        table(BETWEEN + WITHIN_A),
        [table(BETWEEN), table(WITHIN_A)],
        [table(BETWEEN[:3]), table(BETWEEN[3:], within=(table(WITHIN_A), table([])))],
        table([(b, a, bits) for a, b, bits in BETWEEN], within=(table([]), table(WITHIN_A))),
    ],
    ids=["among the rows", "a table of its own", "in one of two tables", "other species first"],
)
def test_hits_within_a_species_are_kept_apart(similarity):
    for hits in join_hits(similarity, A, B), join_tables({"a": A, "b": B}, similarity)[0, 1]:
        assert (len(hits), len(hits.within[1])) == (6, 0)
        assert within_score(hits, 0, 0, 1) == within_score(hits.mirrored(), 1, 0, 1) == 300


def test_hits_within_a_species_are_not_enough():
    with pytest.raises(InputError, match="no hit joins"):
        join_hits([table(WITHIN_A)], A, B)
    with pytest.raises(InputError, match="all within a"):
        join_tables({"a": A, "b": B}, [table(WITHIN_A)])


def test_in_a_search_of_all_against_all_only_its_id_tells_an_outsiders_species():
    outside = [("a0", "a9", 400), ("a1", "a8", 400), ("a8", "b1", 190), ("a2", "unclear", 400)]
    hits = join_hits(table(BETWEEN + WITHIN_A + outside), A, B)
    assert (hits.outsiders(0), hits.outsiders(1)) == (["a8"], [])
    wider = A.with_proteins(["a7", "a8"])
    assert within_score(hits.widened(wider, B), 0, *wider.locate(["a1", "a8"])) == 400


def test_in_a_table_of_three_species_an_outsider_is_of_one_at_most():
    rows = [(f"{x}{k}", f"{y}{k}", 200) for x, y in ("ab", "ac", "bc") for k in range(6)]
    rows += [("a0", "b9", 300), ("a1", "unclear", 300), ("a2", "third", 300), ("b2", "third", 300)]
    hits = join_tables({"a": A, "b": B, "c": C}, [table(rows)])
    assert {pair: own.outsiders(0) + own.outsiders(1) for pair, own in hits.items()} == {
        (0, 1): ["b9"],
        (0, 2): ["third"],
        (1, 2): ["third"],
    }


def test_a_large_group_of_orthologs_is_not_cut():
    first, second = (Network.from_edges([], [f"{letter}{k}" for k in range(70)]) for letter in "ab")
    assert len(join_hits([(a, b) for a in first.names for b in second.names], first, second).candidates()) == 4900


def test_every_table_of_a_list_counts():
    assert len(join_hits([BETWEEN[:2], BETWEEN[2:]], A, B)) == 6
    with pytest.raises(InputError, match="one kind of score"):
        join_hits([table(BETWEEN), [("a0", "b1")]], A, B)
