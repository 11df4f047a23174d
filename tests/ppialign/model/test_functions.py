from itertools import pairwise

import pytest

from ppialign import InputError, Network
from ppialign.model.annotations import Annotations, Ontology
from ppialign.model.functions import join_annotations

YEAST, POMBE, FLY = (Network.from_edges(pairwise(ids)) for ids in ("abcde", "klmno", "vwxyz"))


def listed(functions, kind="stated"):
    """Each network's annotations as words such as `a1`, for protein a and GO:0000001."""
    return [
        sorted(
            f"{network.names[node]}{int(functions.terms[term][3:])}" for node, term in zip(*own.nonzero(), strict=True)
        )
        for network, own in zip(functions.networks, getattr(functions, kind), strict=True)
    ]


@pytest.mark.parametrize(
    ("annotations", "expected"),
    [
        ([{"x": [1]}, {"k": [2]}, {"a": [3]}], [["a3"], ["k2"], ["x1"]]),
        ([{"x": [1]}], [[], [], ["x1"]]),
        ({"x": [1]}, [[], [], ["x1"]]),
        ([None, {"k": [2]}, None], [[], ["k2"], []]),
        ([{"a": [1]}, {"a": [2], "b": [2]}, {"k": [3]}], [["a1", "a2", "b2"], ["k3"], []]),
        ([{"a": [1], "b": [1], "k": [2], "l": [2]}], [["a1", "b1"], ["k2", "l2"], []]),
    ],
)
def test_each_set_finds_its_species(annotations, expected):
    functions = join_annotations(annotations, None, YEAST, POMBE, FLY)
    assert listed(functions) == expected
    assert functions.annotated == tuple(species for species, own in enumerate(expected) if own)
    assert [own is not None for own in functions.inputs] == [bool(own) for own in expected]


def test_a_few_shared_symbols_do_not_make_a_rival():
    own = Annotations(dict.fromkeys("abcde", ("GO:0000001",)), symbols={"a": "k"})
    assert join_annotations([own], None, POMBE, YEAST).annotated == (1,)


def test_position_decides_between_networks_with_the_same_ids():
    assert listed(join_annotations([{"a": [1]}, {"a": [2]}], None, YEAST, YEAST)) == [["a1"], ["a2"]]
    assert listed(join_annotations([None, {"a": [2]}], None, YEAST, YEAST)) == [[], ["a2"]]
    with pytest.raises(InputError, match="fit networks 1 and 2; give annotations for each network"):
        join_annotations([{"a": [1]}], None, YEAST, YEAST)


def test_one_file_for_two_species_serves_the_poorly_annotated_one_too():
    both = Annotations(dict.fromkeys("abcdek", ("GO:0000001",)), path="both.tsv")
    assert listed(join_annotations([both, both], None, YEAST, POMBE))[1] == ["k1"]


def test_the_same_sets_reach_further_proteins():
    functions = join_annotations([{"a": [1], "f": [2]}], None, YEAST, POMBE)
    assert functions.over(YEAST, POMBE) is functions
    assert listed(functions.over(YEAST.with_proteins(["f"]), POMBE)) == [["a1", "f2"], []]


def test_a_negation_reaches_every_descendant_and_a_statement_every_ancestor():
    ontology = Ontology({f"GO:000000{k + 1}": [f"GO:000000{k}"] for k in (1, 2, 3)})
    own = Annotations({"a": {"GO:0000004"}, "b": set()}, negated={"b": {"GO:0000002"}})
    functions = join_annotations([own], ontology, YEAST)
    assert listed(functions, "implied") == [["a1", "a2", "a3", "a4"]]
    assert listed(functions, "excluded") == [["b2", "b3", "b4"]]


def test_no_set_at_all_is_an_error():
    with pytest.raises(InputError, match="at least one network"):
        join_annotations([None, None], None, YEAST, POMBE)


def test_ids_outweigh_the_symbols_that_a_relative_shares():
    own = Annotations(dict.fromkeys("abcde", ("GO:0000001",)), symbols=dict(zip("abcde", "klmno", strict=True)))
    assert join_annotations([own], None, POMBE, YEAST).annotated == (1,)
