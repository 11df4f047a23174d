import pytest

from ppialign import InputError, Network, align, align_many, as_comparison, compare
from ppialign.runs.archive import pack_archive, unpack_archive

YEAST = Network.from_edges([("SEC3", "EXO84"), ("SEC3", "SEC8")])
POMBE = Network.from_edges([("sec3", "sec8"), ("sec8", "other"), ("other", "last")])
HITS = [("SEC3", "sec3", 300), ("SEC8", "sec8", 400), ("EXO84", "exo8", 250)]
NETWORKS = {"yeast": YEAST, "pombe": POMBE}


@pytest.fixture(params=["align", "align_many", "compare"])
def comparison(request):
    if request.param == "align":
        return as_comparison(align(YEAST, POMBE, HITS, score_type="bits"))
    return as_comparison(
        {"align_many": align_many, "compare": compare}[request.param](NETWORKS, HITS, score_type="bits")
    )


def test_a_protein_without_an_edge_has_its_counterpart(comparison):
    (found,) = comparison.lookup("EXO84").values()
    assert found["exo8"] > 0.9
    assert list(comparison.lookup("exo8").values()) == [{"EXO84": found["exo8"]}]


def test_the_alignment_stays_over_the_networks_proteins():
    found = as_comparison(align(YEAST, POMBE, HITS, score_type="bits"))
    assert ("exo8" in found[1], "exo8" in found.alignment.network2) == (True, False)


def test_the_archive_gives_back_the_comparison(comparison):
    again = unpack_archive(pack_archive(comparison)).comparison
    assert again.species == comparison.species
    assert all(again[k].to_frame().equals(comparison[k].to_frame()) for k in (0, 1))
    assert again.between(0, 1).table() == comparison.between(0, 1).table()
    for name in "alignment", "groups":
        stored, made = getattr(again, name), getattr(comparison, name)
        assert (stored and stored.table()) == (made and made.table())


def test_a_name_of_several_species_needs_its_species():
    found = compare({"one": YEAST, "two": YEAST.with_proteins(["x"])}, {("one", "two"): [("SEC3", "SEC8", 300)]})
    with pytest.raises(InputError, match="is in one and two"):
        found.lookup("SEC3")
    assert list(found.lookup("SEC3", "one")["two"]) == ["SEC8"]
