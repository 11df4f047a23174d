import pytest

from data_loaders import read_network
from ppialign import InputError

RELATIONS = [
    "ABC1\tinteracts-with\tDEF2",
    "DEF2\tin-complex-with\tGHI3",
    "GHI3\tcontrols-expression-of\tJKL4",
    "ABC1\tneighbor-of\tDEF2",
    "caffeine\tchemical-affects\tABC1",
    "ABC1\tinteracts-with\tCHEBI:15422",
]
HEADER = (
    "PARTICIPANT_A\tINTERACTION_TYPE\tPARTICIPANT_B\tINTERACTION_DATA_SOURCE\tINTERACTION_PUBMED_ID\tMEDIATOR_IDS\n"
)
PARTICIPANTS = (
    "\nPARTICIPANT\tPARTICIPANT_TYPE\tPARTICIPANT_NAME\tUNIFICATION_XREF\tRELATIONSHIP_XREF\n"
    "ABC1\tRnaReference;ProteinReference\tABC1_HUMAN\tuniprot knowledgebase:P10000\thgnc symbol:ABC1\n"
    "heme\tSmallMoleculeReference\theme\tchebi:CHEBI:30413\n"
)


def extended(relations):
    return HEADER + "".join(f"{row}\tReactome\t1;2\tx\n" for row in relations) + PARTICIPANTS


@pytest.mark.parametrize("repeats", [1, 100])
@pytest.mark.parametrize("layout", ["\n".join, extended])
def test_only_physical_relations_of_proteins_are_interactions(write, edges, layout, repeats):
    path = write(layout(RELATIONS * repeats), "PathwayCommons12.All.hgnc.txt")
    network = read_network(path)
    assert edges(network) == {"ABC1 DEF2", "DEF2 GHI3"}
    assert (network.origin.dropped["chemical"], network.origin.dropped["not physical"]) == (2 * repeats, 2 * repeats)
    assert (network.origin.details["database"], network.origin.details["release"]) == ("Pathway Commons", "12")
    assert edges(read_network(path, interaction_type="all")) == {"ABC1 DEF2", "DEF2 GHI3", "GHI3 JKL4"}


def test_the_participants_give_aliases_and_types(write):
    network = read_network(write(extended([*RELATIONS, "ABC1\tin-complex-with\theme"])))
    assert network.nodes == ("ABC1", "DEF2", "GHI3")
    assert network.index("P10000") == 0


def test_a_broken_row_is_refused(write):
    with pytest.raises(InputError, match="line 3: expected a participant"):
        read_network(write(extended([RELATIONS[0], "ABC1\tDEF2"])))
