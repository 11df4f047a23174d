import io

import pandas as pd
import pytest

from data_loaders import read_network
from ppialign.model.network import as_network

ROWS = [
    ("{abc}", "P10001", "DEF2", 1),
    ("{abc}", "P10002", "GHI3", 0.6),
    ("{abc}", "P10008", "KRT99", 0),
    ("{abc}", "CON__P02533", "KRT14", 1),
    ("{ghi}", "P10000", "ABC1", 0.9),
]


def saint(abc, ghi):
    rows = "".join(f"{bait}\t{prey}\t{gene}\t3|4\t{p}\t{p}\t0.01\t\n" for bait, prey, gene, p in ROWS)
    return "Bait\tPrey\tPreyGene\tSpec\tAvgP\tSaintScore\tBFDR\tboosted_by\n" + rows.format(abc=abc, ghi=ghi)


@pytest.mark.parametrize(
    ("baits", "options", "nodes"),
    [
        (("ABC1", "Ghi3"), {}, ("ABC1", "DEF2", "GHI3")),
        (("ABC1", "GHI3"), {"id_type": "uniprot"}, ("P10000", "P10001", "P10002")),
        (("P10000", "P10002"), {}, ("P10000", "P10001", "P10002")),
    ],
)
def test_a_bait_is_also_a_prey(write, baits, options, nodes):
    network = read_network(write(saint(*baits)), **options)
    assert (network.nodes, network.edges.tolist()) == (nodes, [[0, 1], [0, 2]])
    assert network.edge_attributes["weight"].tolist() == [1, 0.9]
    assert network.locate(["P10001", "DEF2"]).tolist() == [1, 1]
    assert network.origin.dropped == {"contaminant": 1, "repeated interaction": 1, "score of 0": 1}


def test_a_bait_that_is_no_prey_keeps_its_name(write):
    assert "MNO5" in read_network(write(saint("ABC1", "MNO5")), id_type="uniprot").nodes


def test_a_data_frame_gives_the_same_network(write, edges):
    text = saint("ABC1", "GHI3")
    assert edges(as_network(pd.read_csv(io.StringIO(text), sep="\t"))) == edges(read_network(write(text)))


def test_saintq_has_no_genes(write, edges):
    rows = [
        ("ABC1", "DEF2_HUMAN", 0.9),
        ("DEF2", "ABC1_HUMAN", 0.5),
        ("DEF2", "GHI3_HUMAN", 0.4),
        ("ABC1", "K1_HUMAN", 0),
    ]
    text = "Bait\tPrey\t#Rep\tAvgP\tBFDR\n" + "".join(f"{bait}\t{prey}\t3\t{p}\t0.01\n" for bait, prey, p in rows)
    network = read_network(write(text))
    assert edges(network) == {"ABC1_HUMAN DEF2_HUMAN", "DEF2_HUMAN GHI3_HUMAN"}
    assert network.edge_attributes["weight"].tolist() == [0.9, 0.4]
