import pytest

from data_loaders import read_network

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
