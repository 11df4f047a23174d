from dataclasses import replace
from itertools import combinations_with_replacement, product

import numpy as np
import pytest

from ppialign import Network, Similarity, align, find_counterparts

BACKGROUND = [(f"a{k}", f"b{k}", 300 + k, 1, 1) for k in range(30)]


def confidences(rows, within1=None, within2=None, background=BACKGROUND):
    """Rows may end in the two shares covered. Without edges the hits alone count, and `OUT` is in no network."""
    rows = [(*row, np.nan, np.nan)[:5] for row in [*background, *rows]]
    hits = replace(Similarity.from_triples([row[:3] for row in rows], "bits"), oriented=True)
    hits = replace(hits, covered=np.array([row[3:] for row in rows], float))
    if within1 is not None:
        own = [[(row[side], row[side], 900) for row in background] for side in (0, 1)]
        within = (Similarity.from_triples(triples, "bits") for triples in (own[0] + within1, own[1] + (within2 or [])))
        hits = replace(hits, within=tuple(within))
    names = ([row[side] for row in rows if "OUT" not in row[side]] for side in (0, 1))
    found = find_counterparts(*(Network.from_edges([], dict.fromkeys(own)) for own in names), hits)
    return dict.fromkeys((row[:2] for row in rows), 0) | dict(zip(found.pairs, found.confidence, strict=True))


def test_isoforms_are_no_rivals():
    isoforms = [("x", f"OUT{k}", 70 - 2 * k) for k in range(5)]
    alone = confidences([("x", "y", 70)], [])["x", "y"]
    assert confidences([("x", "y", 70), *isoforms], [])["x", "y"] < alone - 0.1
    assert (
        confidences([("x", "y", 70), *isoforms], [], [("y", name, 800) for _, name, _ in isoforms])["x", "y"] == alone
    )


def test_an_isoform_is_known_between_species_that_are_closer_than_it_is():
    rows = [("long", "LONG", 995), ("short", "SHORT", 795), ("long", "SHORT", 780), ("short", "LONG", 780)]
    within = [("long", "long", 1000), ("short", "short", 800), ("long", "short", 785)]
    assert confidences(rows, within, [(a.upper(), b.upper(), bits) for a, b, bits in within])["long", "SHORT"] > 0.9


def test_a_plain_table_shows_that_a_proteome_has_isoforms():
    def rows(count):
        return [(f"a{k}", f"OUT{k}.{n}", 70 - n) for k in range(count) for n in range(4)]

    background = [(f"a{k}", f"b{k}", 70) for k in range(30)]
    one, every = (confidences(rows(count), background=background)["a0", "b0"] for count in (1, 30))
    assert one < 0.85 < 0.95 < every


def test_one_shared_domain_makes_no_counterpart():
    found = confidences([("x", "y", 110, 0.09, 0.09), ("short", "long", 110, 0.95, 0.3)])
    assert found["x", "y"] < 0.1 < 0.9 < found["short", "long"]


def test_a_conserved_domain_is_enough_where_orthologs_seldom_align_whole():
    distant = [(*row[:3], 0.5, 0.5) for row in BACKGROUND]
    rows = [("x", "y", 200, 0.25, 0.25)]
    assert confidences(rows)["x", "y"] < 0.5 < confidences(rows, background=distant)["x", "y"]


def test_each_part_of_a_fusion_is_a_counterpart():
    parts = [("large", "fused", 700, 1, 0.55), ("middle", "fused", 300, 1, 0.25), ("small", "fused", 200, 1, 0.2)]
    assert min(confidences(parts)[row[:2]] for row in parts) > 0.9
    assert confidences([("large", "fused", 700, 1, 0.95), parts[2]])["small", "fused"] < 0.3


def test_old_paralogs_keep_their_own_partners():
    rows = [("gyrA", "GyrA", 709), ("parC", "GyrA", 520), ("gyrA", "ParC", 400), ("parC", "ParC", 340)]
    old = confidences(rows, [("gyrA", "parC", 563)], [("GyrA", "ParC", 356)])
    recent = confidences(rows, [("gyrA", "parC", 1100)], [("GyrA", "ParC", 356)])
    assert old["parC", "ParC"] > old["parC", "GyrA"]
    assert recent["parC", "GyrA"] > max(recent["parC", "ParC"], old["parC", "GyrA"])


@pytest.mark.parametrize("with_own_hits", [True, False])
def test_a_small_lead_counts_between_close_species(with_own_hits):
    members = range(40)
    rows = [(f"x{i}", f"y{j}", 700 if i == j else 670 - (i * j) % 7) for i, j in product(members, members)]
    within = [
        [(f"{x}{i}", f"{x}{j}", 710 if i == j else 668) for i, j in combinations_with_replacement(members, 2)]
        for x in "xy"
    ]
    found = confidences(rows, *(within if with_own_hits else ()))
    assert min(found[f"x{k}", f"y{k}"] for k in members) > 0.9
    assert max(found[a, b] for a, b, bits in rows if bits < 700) < 0.05


def test_one_short_member_does_not_join_up_a_family():
    members = range(20)
    rows = [(f"x{i}", f"y{j}", (700 if i == j else 670 - j) - 40 * (i * j == 0)) for i, j in product(members, members)]
    within = [
        [
            (f"{x}{i}", f"{x}{j}", (710 if i == j else 680 - j) - 40 * (i == 0))
            for i, j in combinations_with_replacement(members, 2)
        ]
        for x in "xy"
    ]
    found = confidences(rows, *within)
    assert sum(found[a, b] > 0.5 for a, b, _ in rows if a[1:] != b[1:]) <= 2


def test_a_hit_that_chance_gives_is_unlikely():
    found = confidences([("x", "y", 33), ("u", "v", 55), *((f"a{k}", "OUT", 40) for k in range(9))])
    assert found["x", "y"] < 0.2 < 0.8 < found["u", "v"]


def test_a_table_of_the_networks_alone_may_hide_rivals():
    outsiders = [(f"a{k}", f"OUT{k}", 60) for k in range(5)]
    assert confidences([("x", "y", 60)])["x", "y"] < confidences([("x", "y", 60), *outsiders])["x", "y"]


def test_the_order_of_the_species_has_no_effect():
    rows = [("p", "P", 700, 1, 0.6), ("q", "P", 300, 1, 0.3), ("r", "P", 600, 0.9, 0.5), ("r", "R", 400, 0.5, 0.9)]
    within = [("p", "r", 650), ("p", "p", 900)], [("P", "R", 800), ("P", "P", 1500)]
    turned, background = ([(b, a, bits, y, x) for a, b, bits, x, y in own] for own in (rows, BACKGROUND))
    found = confidences(turned, *within[::-1], background=background)
    assert {(b, a): value for (a, b), value in found.items()} == confidences(rows, *within)


def test_counterparts_say_how_much_their_hit_covers():
    hits = replace(Similarity.from_triples([("x", "a", 300)], "bits"), covered=np.array([[0.5, 1]]))
    found = find_counterparts(Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")]), hits)
    assert found.covered.tolist() == [[1, 0.5]]


def test_known_orthologs_are_all_likely_and_the_networks_choose():
    first = Network.from_edges([("a1", "b"), ("a2", "c"), ("b", "c"), ("c", "d")])
    second = Network.from_edges([("A1", "B"), ("A2", "C"), ("B", "C"), ("C", "D")])
    pairs = [*product(("a1", "a2"), ("A1", "A2")), ("b", "B"), ("c", "C"), ("d", "D")]
    alignment = align(first, second, pairs)
    assert set(alignment.counterparts.confident(0.5).pairs) == set(pairs)
    assert all(a.upper() == b for a, b in alignment.pairs)


def test_structural_scores_are_not_on_the_scale_of_bits():
    networks = Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")])
    low, high = (
        find_counterparts(*networks, [("a", "x", 30 * scale), ("b", "y", 20 * scale)], score_type="structure")
        for scale in (1, 16)
    )
    assert len(low) == 2 and low.confidence.tolist() == high.confidence.tolist()
