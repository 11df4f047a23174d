from dataclasses import replace

import networkx as nx
import pandas as pd
import pytest

from data_loaders import read_groups
from evaluation import evaluate, write_graphml
from evaluation.groups.tables import interaction_columns
from ppialign import Network, align
from ppialign.model.counterparts import as_counterparts
from ppialign.model.network import Origin
from ppialign.model.one_to_one import as_matching
from ppialign.simulation import simulate
from ppialign.tables import split_list

FIRST = Network.from_edges([("a", "b"), ("b", "c"), ("c", "d")])
SECOND = Network.from_edges([("w", "x"), ("w", "y"), ("y", "z")])
WITH_FILLER = as_matching(zip("abcd", "wxyz", strict=True), FIRST, SECOND, confidence=[1, 0.9, 0.3, 0.01])


def table(result):
    return pd.DataFrame(interaction_columns(result))


def test_two_networks_compare_edge_by_edge_and_fillers_are_no_counterparts():
    rows = table(WITH_FILLER)[["name1", "name2", "in_network 1", "in_network 2"]].to_numpy().tolist()
    assert rows == [
        ["a/w", "b/x", "yes", "yes"],
        ["w", "y", "no", "yes"],
        ["b", "c", "yes", "no"],
        ["c", "d", "yes", ""],
        ["y", "z", "", "yes"],
    ]


def test_every_edge_of_two_species_is_listed_once():
    two = simulate(200, seed=2)
    found = table(align(two.network1, two.network2, two.similarity))
    for name, network in ("network 1", two.network1), ("network 2", two.network2):
        cells = zip(found[f"proteins1_{name}"], found[f"proteins2_{name}"], strict=True)
        listed = [sorted(edge) for a, b in cells for edge in zip(split_list(a), split_list(b), strict=True)]
        assert sorted(listed) == sorted(sorted(network.names[k] for k in edge) for edge in network.edges)


def test_paralogs_that_interact_have_a_row():
    rows = table(as_counterparts([("a", "w"), ("a", "x")], FIRST, SECOND))
    assert rows.loc[rows.group2 == "G1", ["group1", "name1", "name2"]].to_numpy().tolist() == [["G1", "w", "x"]]


def test_a_row_names_the_paralog_that_interacts():
    coli = Network.from_edges([("rpsC", "dnaK")])
    yeast = Network.from_edges([("RPS3", "SSA1"), ("ARG5,6", "SSA1")], nodes=["HSC1"])
    pairs = as_counterparts([("rpsC", "RPS3"), ("dnaK", "HSC1"), ("dnaK", "SSA1")], coli, yeast)
    rows = table(pairs)
    assert rows.loc[0, ["name1", "name2", "proteins1_network 2"]].tolist() == ["dnaK/SSA1", "rpsC/RPS3", "SSA1"]
    assert split_list(rows.loc[1, "proteins2_network 2"]) == ["ARG5,6"]


@pytest.mark.parametrize(("details", "state"), [({"transferred_share": None}, "unknown"), ({}, "yes")])
def test_a_file_that_hides_transferred_evidence_is_not_shown_as_direct(details, state):
    second = replace(SECOND, origin=Origin(details=details))
    assert table(as_matching({"a": "w", "b": "x"}, FIRST, second)).loc[0, "in_network 2"] == state


def test_graphml_conserves_what_the_score_counts(tmp_path):
    write_graphml(WITH_FILLER, tmp_path / "merged.graphml")
    graph = nx.read_graphml(tmp_path / "merged.graphml")
    kinds = sorted(kind for *_, kind in graph.edges(data="interaction"))
    assert (len(graph), kinds) == (5, ["conserved", "network1", "network1", "network2", "network2"])
    result = evaluate(FIRST, SECOND, WITH_FILLER)
    assert (result.conserved_interactions, result.conserved_edges) == (1, 2)


def test_graphml_of_many_to_many_pairs_merges_paralogs(tmp_path):
    write_graphml(as_counterparts([("a", "w"), ("b", "x"), ("b", "y")], FIRST, SECOND), tmp_path / "merged.graphml")
    graph = nx.read_graphml(tmp_path / "merged.graphml")
    assert (graph.nodes["n1"]["protein2"], graph.edges["n0", "n1"]["interaction"]) == ("x,y", "conserved")


def test_no_pairs_still_list_every_edge(tmp_path):
    nothing = as_matching({}, FIRST, SECOND)
    write_graphml(nothing, tmp_path / "merged.graphml")
    assert len(table(nothing)) == nx.read_graphml(tmp_path / "merged.graphml").number_of_edges() == 6


def test_the_same_pairs_as_groups_give_the_same_table(tmp_path):
    (tmp_path / "groups.txt").write_text("a w\nb x\nc y\n")
    groups = read_groups(tmp_path / "groups.txt", [FIRST, SECOND])
    assert table(groups).equals(table(as_matching(zip("abc", "wxy", strict=True), FIRST, SECOND)))
