from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from evaluation import conserved_modules, find_group_modules, find_modules
from ppialign import Network, as_comparison, compare
from ppialign.inference.grouping import pair_groups
from ppialign.inference.module_names import Namer
from ppialign.model.counterparts import as_counterparts
from ppialign.model.functions import join_annotations
from ppialign.model.membership import Members
from ppialign.model.one_to_one import as_matching
from ppialign.model.truth import as_truth
from ppialign.simulation import simulate
from ppialign.tables import split_list

CLIQUE = list(combinations(range(4), 2))


def species(letter, edges, size=4, **fields):
    network = Network.from_indices([f"{letter}{k}" for k in range(size)], edges, fields.pop("attributes", None))
    return replace(network, **fields)


def grouped(networks, rows=None):
    """By default the proteins of one number are a group."""
    rows = rows or list(zip(*(network.nodes for network in networks.values()), strict=True))
    return Members.find(as_truth(rows).tables, networks, are_claims=True).as_groups()


def members(modules):
    return [([nodes.tolist() for nodes in module.proteins], module.interactions) for module in modules]


def test_pairs_and_the_same_pairs_as_groups_have_the_same_modules():
    two = simulate(300, seed=1)
    pairs = as_matching(two.truth, two.network1, two.network2)
    found = members(find_modules(pairs))
    assert len(found) > 5 and found == members(find_modules(pair_groups(pairs, ("a", "b"))))


def test_the_complex_of_one_clade_holds_however_many_species_lack_it():
    networks = {s: species(s, CLIQUE if s in "ab" else []) for s in "abcdefgh"}
    (module,) = find_group_modules(grouped(networks))
    assert (module.species, module.interactions, module.groups.tolist()) == (("a", "b"), 6, [0, 1, 2, 3])


def test_one_species_alone_does_not_hold_a_loose_module_together():
    ring = [(k, (k + 1) % 6) for k in range(6)]
    networks = {"a": species("a", ring, 6), "b": species("b", ring[:2], 6), "c": species("c", [], 6)}
    assert [module.groups.tolist() for module in find_modules(grouped(networks))] == [[0, 1, 2]]


@pytest.mark.parametrize(("linked", "expected"), [(3, "ab"), (4, "abc")])
def test_a_further_species_needs_half_of_the_module(linked, expected):
    whole = list(combinations(range(8), 2))
    networks = {s: species(s, whole, 8) for s in "ab"} | {"c": species("c", list(combinations(range(linked), 2)), 8)}
    assert find_modules(grouped(networks))[0].species == tuple(expected)


@pytest.mark.parametrize("letters", ["ab", "abc"])
def test_transferred_edges_make_no_module(letters):
    copied = {s: species(s, CLIQUE, attributes={"direct": [s == "a"] * 6}) for s in letters}
    assert not find_modules(grouped(copied))
    assert not find_modules(as_matching({f"a{k}": f"b{k}" for k in range(4)}, copied["a"], copied["b"]))
    assert find_modules(grouped({s: species(s, CLIQUE) for s in letters}))


def test_a_member_that_only_fills_a_place_is_in_no_module():
    groups = grouped({s: species(s, CLIQUE) for s in "abc"})
    (module,) = find_modules(replace(groups, confidence=np.where(groups.network == 2, 0.01, 1)))
    assert (module.species, len(module.proteins[2])) == (("a", "b"), 0)


def test_among_many_species_one_shared_interaction_is_no_module():
    networks = {"a": species("a", CLIQUE), "b": species("b", CLIQUE[:1]), "c": species("c", [])}
    assert not find_modules(grouped(networks))


def test_more_species_without_groups_have_modules_too():
    networks = {s: species(s, CLIQUE) for s in "abc"}
    hits = {(s, t): [(f"{s}{k}", f"{t}{k}", 500) for k in range(4)] for s, t in combinations("abc", 2)}
    (module,) = find_modules(compare(networks, hits, score_type="bits"))
    assert (module.species, module.interactions) == (("a", "b", "c"), 6)


def test_groups_are_named_by_their_descriptions_or_the_terms_of_one_species():
    texts = ("Exocyst complex component 1", "Exocyst complex component 2", "Exocyst complex component 3", "")
    networks = {s: species(s, CLIQUE, descriptions=texts) for s in "abc"}
    assert find_modules(grouped(networks))[0].name == "Exocyst complex"
    bare = {s: species(s, CLIQUE) for s in "abc"}
    functions = join_annotations([{"b0": [145], "b1": [145]}], None, *bare.values())
    assert find_group_modules(grouped(bare), functions)[0].name == "GO:0000145"


def test_a_term_must_be_on_the_module_in_two_annotated_species():
    networks = [species(s, CLIQUE) for s in "ab"]
    functions = join_annotations([{"a0": [1, 2], "a1": [1, 2], "a2": [1]}, {"b0": [2], "b1": [2]}], None, *networks)
    assert Namer(networks, functions).name([np.arange(4)] * 2).term == "GO:0000002"


def test_the_paralogs_of_one_protein_do_not_name_a_module():
    first = species("a", CLIQUE, descriptions=("Enolase", "Enolase", "Gyrase", "Primase"))
    second = species("b", CLIQUE[3:], descriptions=("", "Enolase", "Helicase", "Ligase"))
    pairs = as_counterparts([("a0", "b1"), ("a1", "b1"), ("a2", "b2"), ("a3", "b3")], first, second)
    assert [module.name for module in find_modules(pairs)] == [""]


def test_further_subunits_do_not_name_a_module():
    texts = ("Enolase", "Gyrase", "50S ribosomal protein L1", "50S ribosomal protein L2")
    first, second = (species(s, CLIQUE, descriptions=texts) for s in "ab")
    (module,) = find_modules(as_matching({"a0": "b0", "a1": "b1"}, first, second))
    assert (len(module.proteins[0]), module.name) == (4, "")


def test_two_copies_of_a_complex_are_one_module():
    diamond = CLIQUE[1:]
    second = species("b", [*diamond, *((a + 4, b + 4) for a, b in diamond)], 8)
    pairs = as_counterparts([(f"a{k % 4}", f"b{k}") for k in range(8)], species("a", diamond), second)
    assert [len(module.core) for module in find_modules(pairs)] == [8]


def test_lists_of_ids_with_a_comma_line_up():
    first = Network.from_edges(combinations(["ARG2", "ARG5,6", "ARG7"], 2))
    pairs = as_matching(zip(first.nodes, ["b1", "b2", "b3"], strict=True), first, species("b", CLIQUE[3:]))
    (row,) = conserved_modules(as_comparison(pairs)).itertuples()
    assert list(zip(split_list(row.paired1), split_list(row.paired2), strict=True)) == pairs.pairs
