import networkx as nx

from evaluation import write_graphml
from ppialign.model.one_to_one import as_matching


def test_graphml_merges_the_networks(networks, tmp_path):
    write_graphml(as_matching({"a": "w", "b": "x", "c": "y"}, *networks, confidence=[1, 0.5, 1]), tmp_path / "g.xml")
    graph = nx.read_graphml(tmp_path / "g.xml")
    graph = nx.relabel_nodes(graph, dict(graph.nodes(data="name")))
    assert (graph.nodes["b / x"]["confidence"], graph.nodes["b / x"]["present_in"]) == (0.5, "both")
    assert graph.nodes["v"] == {"name": "v", "protein2": "v", "name2": "v", "present_in": "network2"}
    kinds = [kind for *_, kind in graph.edges(data="interaction")]
    assert (len(graph), sorted(kinds)) == (6, ["conserved"] * 2 + ["network1"] * 2 + ["network2"] * 4)
    assert graph.edges["a / w", "c / y"]["interaction"] == "network1"


def test_names_stay_text_in_graphml(hostile, tmp_path):
    write_graphml(hostile, tmp_path / "g.graphml")
    names = [name for _, name in nx.read_graphml(tmp_path / "g.graphml").nodes(data="protein1")]
    assert names == [name.replace("\x1b", "\ufffd") for name in hostile.network1.names]
