import math

import networkx as nx
import pytest

from data_loaders import read_groups
from evaluation import evaluate_groups, find_group_modules, predict_interactions, write_graphml, write_group_report
from evaluation.groups import tables
from ppialign import InputError, Network, write_groups

TRIANGLE = [(1, 2), (2, 3), (1, 3)]
EDGES = {"a": [*TRIANGLE, (3, 4)], "b": [*TRIANGLE, (4, 5)], "c": [(1, 2), (3, 5)]}
NETWORKS = {s: Network.from_edges([(f"{s}{i}", f"{s}{j}") for i, j in edges]) for s, edges in EDGES.items()}
GROUPS = "a1 b1 c1\na2 b2 c2\na3 b3 c3 c5\na4 b4\n"


@pytest.fixture
def read(tmp_path):
    def groups(text=GROUPS, networks=NETWORKS):
        (tmp_path / "groups.txt").write_text(text)
        return read_groups(tmp_path / "groups.txt", networks)

    return groups


def test_scores_worked_out_by_hand(read):
    truth = [["a1", "b1", "c1"], ["a2", "b2", "c2"], ["a3", "b3", "c3"], ["b5", "c5"], ["a4"]]
    terms = {"a": {"a1": [5], "a2": [6]}, "b": {"b1": [5, 7], "b2": [7], "b3": [8]}}
    assert evaluate_groups(read(), truth=truth, annotations=terms).scores == pytest.approx(
        {"correct_pairs": 9, "known_pairs": 10, "precision": 9 / 12, "recall": 9 / 10, "f1": 18 / 22}
        | {"judged_precision": 9 / 11, "judged_f1": 18 / 21, "coverage": 1, "spe": 2 / 3, "cn": 6}
        | {"mne": -(0.75 * math.log2(0.75) + 0.25 * math.log2(0.25)) / 3}
        | {
            "groups": 4,
            "proteins": 12,
            "protein_coverage": 12 / 13,
            "groups_in_2_species": 1,
            "proteins_in_2_species": 2,
        }
        | {"groups_in_3_species": 3, "proteins_in_3_species": 10, "conserved_interactions": 3}
        | {"ciq": (3 + 4 * 2 / 3) / 8, "annotated_groups": 2, "go_consistency": 0.5}
    )


def test_true_pairs_judge_only_their_species(read):
    scores = evaluate_groups(read(), truth=[("a1", "b1"), ("a2", "b3")])
    assert (scores["precision"], scores["recall"], "cn" in scores) == (0.25, 0.5, False)


@pytest.mark.parametrize(
    "text",
    [
        "OG1: c1 b1 a1\nOG2: a2 b2 c2\nOG3: a3 b3 c3 c5\nOG4: a4 b4\nOG5: b5\n",
        "Orthogroup\tc\tb\ta\nOG1\tc1\tb1\ta1\nOG2\tc2\tb2\ta2\nOG3\tc3, c5\tb3\ta3\nOG4\t\tb4\ta4\n",
        "".join(f"{name}\tF{k}\n" for k, line in enumerate(GROUPS.splitlines()) for name in line.split()),
    ],
)
def test_other_layouts(read, text):
    assert list(read(text)) == list(read())


def test_shared_ids_are_read_from_our_table_and_refused_in_free_lines(read, tmp_path):
    same = {s: Network.from_edges([(f"p{i}", f"p{j}") for i, j in edges]) for s, edges in EDGES.items()}
    groups = read("group\tnetwork\tprotein\tconfidence\nX\tb\tp2\t0.5\nX\ta\tp1\t1\nX\tc\tp3\t1\n", same)
    write_groups(groups, tmp_path / "again.tsv")
    again = read_groups(tmp_path / "again.tsv", same)
    assert (list(again), again.names, again.confidence.tolist()) == (
        [{"a": ["p1"], "b": ["p2"], "c": ["p3"]}],
        ("X",),
        [1, 0.5, 1],
    )
    with pytest.raises(InputError, match="is in a and b"):
        read("p1 p1 p2 p2\np3 p3\n", same)


@pytest.mark.parametrize(("text", "message"), [("a1 b1 c1\na1 b2\n", "in two groups"), ("x y z\n", "no group joins")])
def test_bad_groups(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_tables_modules_and_graphml(read, tmp_path):
    groups = read()
    links, missing = tables.interaction_columns(groups), tables.missing_columns(groups)
    assert (links["species_with"], links["in_c"]) == ([3, 2, 2, 1], ["yes", "no", "no", ""])
    assert (missing["network"], missing["proteins1"], missing["proteins2"]) == (["c"] * 2, ["c1", "c2"], ["c3,c5"] * 2)
    best = predict_interactions(groups, target=2, top=1).probability[0]
    assert best == missing["probability"][0] >= missing["probability"][1] > 0
    modules = tables.module_columns(groups, find_group_modules(groups))
    assert (modules["conserved_in"], modules["proteins_b"]) == (["a,b"], ["b1,b2,b3"])
    write_graphml(groups, tmp_path / "groups.graphml")
    graph = nx.read_graphml(tmp_path / "groups.graphml")
    assert (len(graph), graph.nodes["n2"]["proteins_c"], graph.edges["n0", "n2"]["present_in"]) == (4, "c3,c5", "a,b")


def test_copied_evidence_is_no_witness(read):
    copied = Network.from_indices(NETWORKS["b"].nodes, NETWORKS["b"].edges, {"direct": [0] * 4})
    groups = read(networks=NETWORKS | {"b": copied})
    assert tables.interaction_columns(groups)["in_b"] == ["transferred"] * 3 + ["no"]
    assert tables.missing_columns(groups)["network"] == []
    assert evaluate_groups(groups)["conserved_directly"] == 1
    assert find_group_modules(groups) == []


def test_a_species_name_stays_text_in_graphml(read, tmp_path):
    name = "</script><img src=x onerror=alert(1)>"
    groups = read(networks={name if s == "c" else s: network for s, network in NETWORKS.items()})
    write_graphml(groups, tmp_path / "groups.graphml")
    assert nx.read_graphml(tmp_path / "groups.graphml").nodes["n0"][f"proteins_{name}"] == "c1"


def test_the_column_of_another_species_is_passed_over(read):
    text = "Orthogroup\ta\tb\trat\tc\nOG1\ta1\tb1\tb2\tc1\nOG2\ta2\tb3\tr1\tc2\n"
    assert list(read(text)) == [{"a": ["a1"], "b": ["b1"], "c": ["c1"]}, {"a": ["a2"], "b": ["b3"], "c": ["c2"]}]


def test_no_groups_still_give_every_result(read, tmp_path):
    groups = read("group\tnetwork\tprotein\tconfidence\nX\ta\ta1\t0.5\nX\tb\tb1\t0.5\n").confident(1)
    scores = evaluate_groups(groups, truth=[("a1", "b1", "c1")], annotations={"a": {"a1": [5]}, "b": {"b1": [5]}})
    assert (scores["groups"], scores["precision"], scores["recall"], scores["go_consistency"]) == (0, None, 0, None)
    write_group_report(scores, tmp_path / "report.html")
    write_graphml(groups, tmp_path / "groups.graphml")
    assert len(nx.read_graphml(tmp_path / "groups.graphml")) == 0
