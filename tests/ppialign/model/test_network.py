from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ppialign import InputError, Network
from ppialign.model.network import as_network

NETWORK = replace(
    Network.from_edges([("7.a", "7.b", 0.5), ("7.b", "7.<c>", 2.0)], ["7.a", "7.b", "7.<c>", "7.d"]),
    labels=("ACT1", "Twin", "", "Twin"),
    aliases={"P00001": 1},
)


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame([("a", "b", 0.5), ("b", "c", 2)]),
        pd.DataFrame({"Score": [0.5, 2], "type": "pp", "Source": ["a", "b"], "Target": ["b", "c"], "p": [1, np.nan]}),
        pd.DataFrame({"Unnamed: 0": [0, 1], "u": ["a", "b"], "v": ["b", "c"], "strength": [0.5, 2]}),
        pd.DataFrame([[0, 0.5, 0], [0.5, 0, 2], [0, 2, 0]], [*"abc"], [*"abc"]),
    ],
)
def test_a_data_frame_is_a_network(frame):
    network = as_network(frame)
    assert (network.nodes, network.edge_attributes["weight"].tolist()) == (("a", "b", "c"), [0.5, 2])


def test_floats_are_gene_numbers_and_an_evalue_is_no_weight():
    network = as_network(pd.DataFrame({"gene1": [1, 2], "gene2": [2.0, 3.0], "evalue": [1e-9, 1]}))
    assert (network.names, list(network.edge_attributes)) == (("1", "2", "3"), ["evalue"])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("a", "binds", "b")], "cannot tell which"),
        ([("a", 11, "b", 22)], "cannot tell which"),
        ([("a",)], "cannot tell which"),
        ([("a", None)], "row 0 lacks a protein"),
        ([(0.5, 1, 2)], "scores among the proteins"),
    ],
)
def test_a_doubtful_frame_is_refused(rows, message):
    with pytest.raises(InputError, match=message):
        as_network(pd.DataFrame(rows))


def test_frames_and_graphs_convert_back():
    frame, graph = NETWORK.to_frame(), NETWORK.to_networkx()
    assert frame.iloc[0].tolist() == ["7.a", "7.b", 0.5, "ACT1", "Twin"]
    assert (graph.nodes["7.a"], len(graph)) == ({"name": "ACT1"}, 4)
    for network in as_network(frame), as_network(graph):
        assert (network.nodes[:3], network.edge_attributes["weight"].tolist()) == (NETWORK.nodes[:3], [0.5, 2])


def test_lookup_by_id_alias_or_name():
    assert [NETWORK.index(name) for name in ("7.b", "b", "sp|P00001|X", "ACT1", "act1")] == [1, 1, 1, 0, 0]
    assert NETWORK.neighbours("ACT1") == ["7.b"] and "ACT2" not in NETWORK
    for name, message in ("Twin", "several proteins"), ("ACT2", "not in the network"):
        with pytest.raises(InputError, match=message):
            NETWORK.index(name)


def test_the_notebook_display_keeps_text_as_text():
    page = NETWORK._repr_html_()
    assert (
        "4 proteins and 2 interactions" in page and "ACT1 (1)" in page and "7.&lt;c&gt;" in page and "<c>" not in page
    )
