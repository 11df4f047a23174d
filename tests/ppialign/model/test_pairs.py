from dataclasses import replace

import networkx as nx

from data_loaders import read_matching
from ppialign import Network, align, write_alignment
from ppialign.tables import alignment_columns

FIRST = replace(Network.from_edges([("a", "b"), ("b", "c"), ("c", "d")]), labels=("<i>A", "B", "", "D"))
SECOND = replace(Network.from_edges([("w", "x"), ("x", "y"), ("w", "z")]), labels=("W", "X", "Y", "Z"))
HITS = [("a", "w", 300), ("b", "x", 300), ("c", "y", 300), ("d", "z", 300), ("b", "y", 200)]


def test_our_own_table_comes_back_with_all_its_columns(tmp_path):
    alignment = align(FIRST, SECOND, HITS)
    write_alignment(alignment, tmp_path / "pairs.tsv")
    assert alignment_columns(read_matching(tmp_path / "pairs.tsv", FIRST, SECOND)) == alignment_columns(alignment)
    assert alignment.lookup("B").to_frame().loc[0, ["runner_up", "runner_up_name"]].tolist() == ["y", "Y"]


def test_the_shared_network_has_the_conserved_edges():
    alignment = align(FIRST, SECOND, HITS)
    graph = alignment.to_networkx()
    assert nx.utils.edges_equal(graph.edges, [(("a", "w"), ("b", "x")), (("b", "x"), ("c", "y"))])
    assert graph.nodes["d", "z"]["name2"] == "Z"
    assert alignment.before_refinement.conserved_edges == 2


def test_names_stay_text_in_a_notebook():
    alignment = align(FIRST, SECOND, HITS)
    for page in alignment._repr_html_(), alignment.counterparts._repr_html_():
        assert "&lt;i&gt;A" in page and "<i>" not in page
