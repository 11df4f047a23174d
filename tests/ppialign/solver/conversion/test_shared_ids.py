import networkx as nx
import pytest

from evaluation import evaluate, with_null
from ppialign import InputError, Network, align

GENES = ["ACT1", "COF1", "AIP1", "SRV2", "PFY1", "TPM1"]


def star(names):
    return Network.from_edges((names[0], name) for name in names[1:])


@pytest.mark.parametrize(
    "names",
    [GENES, [7157, 4193, 1026, 472], range(850_287, 850_300), ["b0001", "b0002", "b0003"], ["P12345", "P12346"]],
    ids=["symbols", "human Entrez", "consecutive Entrez", "locus tags", "accessions"],
)
def test_shared_ids_raise_the_question(names):
    with pytest.raises(InputError, match=f"share {len(names)} ids .*--shared-ids same.*shared_ids=") as error:
        align(star(names), star(names))
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    "network",
    [
        star(range(9)),
        star(range(1, 30, 3)),
        star(["hub", "n1", "n2", "n3"]),
        nx.grid_2d_graph(2, 3),
        nx.to_numpy_array(nx.path_graph(4)),
    ],
    ids=["from 0", "with gaps", "with a prefix", "coordinates", "matrix"],
)
def test_a_numbering_raises_no_question(network):
    assert "anchor" not in align(network, network).evidence


def test_hits_anchors_or_few_shared_ids_raise_no_question():
    assert len(align(star(GENES), star(GENES), [("ACT1", "ACT1", 700)])) == 6
    assert len(align(star(GENES), star(GENES), anchors={"ACT1": "ACT1"})) == 6
    assert len(align(star(GENES), star([*GENES[:3], "x", "y", "z"]))) == 6


def test_the_same_ids_are_anchors_and_unrelated_ones_are_ignored():
    first, second = star(GENES), star(GENES[::-1])
    same = align(first, second, shared_ids="same")
    assert same.mapping == {name: name for name in GENES} and set(same.evidence) == {"anchor"}
    unrelated = align(first, second, shared_ids="unrelated")
    assert unrelated.mapping["ACT1"] == "TPM1"
    assert with_null(evaluate(first, second, unrelated), 1).null.means["ec"] == 1


def test_given_anchors_come_before_shared_ids():
    found = align(star(GENES), star(GENES), anchors={"COF1": "AIP1"}, shared_ids="same")
    assert found.mapping == {name: name for name in GENES} | {"COF1": "AIP1", "AIP1": "COF1"}


def test_an_id_is_shared_in_any_of_its_forms_and_the_exact_one_wins():
    first, second = star(["4932.YFL039C", "P04637", "P04637-2"]), star(["YFL039C", "P04637", "x"])
    for found in align(first, second, shared_ids="same"), align(second, first, shared_ids="same"):
        anchors = found.select(found.evidence == "anchor").pairs
        assert sorted(map(sorted, anchors)) == [["4932.YFL039C", "YFL039C"], ["P04637", "P04637"]]


@pytest.mark.parametrize(("choice", "message"), [("same", "share no id"), ("yes", "one of same, unrelated")])
def test_refusals(choice, message):
    with pytest.raises(InputError, match=message):
        align(star("abc"), star("xyz"), shared_ids=choice)
