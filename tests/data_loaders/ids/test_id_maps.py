import pickle

import pytest

from data_loaders import read_fasta, read_network
from ppialign import InputError

ALIASES = """#string_protein_id\talias\tsource
7.a\tACT1\tSGD_NAME
7.b\tACT1\tSGD_SYNONYM
7.a\tOLD\tSGD_SYNONYM
7.b\tOLD\tUniProt_GN_Synonyms
7.z\tZED\tUniProt_GN_Name
7.b\tZED\tKEGG_NAME_SYNONYM
7.a\t11\tUniProt_DR_GeneID
7.b\t11\tKEGG_GENEID
7.b\t22\tUniProt_DR_GeneID
7.b\t33\tEnsembl_HGNC_mgd_id
"""


def names(network, *ids):
    return [network.names[node] if node >= 0 else None for node in network.locate(ids)]


@pytest.mark.parametrize(
    "text", ["a P1 ; a P2 ; b P3 ; a P9 ; b P9", "From,To ; P1,a ; P2,a ; P3,b ; P9,a ; P9,b ; P8,"]
)
def test_two_columns_in_either_order(write, text):
    network = read_network(write("a b"), id_map=write(text, "map"))
    assert names(network, "P1", "sp|P2|X", "P3", "P9") == ["a", "a", "b", None]
    assert network.origin.details["id_maps"][0]["ambiguous_examples"] == ["P9"]


def test_string_aliases_are_ranked_by_source(write):
    network = read_network(write("7.a 7.b"), id_map=write(ALIASES, "map"))
    assert names(network, "ACT1", "OLD", "ZED", "11", "33") == ["7.a", None, None, "7.a", None]


def test_string_aliases_serve_a_network_of_entrez_genes(write):
    network = read_network(write("11 22"), id_map=write(ALIASES, "map"))
    assert names(network, "7.a", "b", "ACT1", "7.z") == ["11", "22", "11", None]


@pytest.mark.parametrize(
    "text",
    [
        "P00001\tGeneID\t11\nP00001\tGI\t22\nP00001\tRefSeq\tNP_1.2\nP00002\tGeneID\t22\nP00002\tNCBI_TaxID\t11\n",
        "P00001\tA_YEAST\t11\tNP_1.2; NP_7.1\t22\nP00002\tB_YEAST\t22\t\t11\n",
        "From\tEntry\tReviewed\tRefSeq\tLength\n11\tP00001\treviewed\tNP_1.2;\t22\n22\tP00002\treviewed\t\t11\n",
    ],
)
def test_uniprot_mappings(write, text):
    path = write(text, "map")
    assert names(read_network(write("11 22"), id_map=path), "P00001", "NP_1", "P00002") == ["11", "11", "22"]
    assert names(read_network(write("P00001 P00002"), id_map=path), "11", "22") == ["P00001", "P00002"]


def test_preferred_names_come_before_aliases(write):
    info = write("#string_protein_id\tpreferred_name\n7.b\tACT1\n", "info")
    assert names(read_network(write("7.a 7.b"), info=info, id_map=write(ALIASES, "map")), "ACT1") == ["7.b"]


def test_maps_chain_and_never_rename_a_node(write):
    network = read_network(write("a b"), id_map=[write("a P1 ; a b", "one"), write("P1 G1", "two")])
    assert names(network, "G1", "b") == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("q P1", r"names no protein.*\(q P1\).*\(a, b\)"),
        ("a P1 ; b P2 ; b P3 P4", "line 3: expected 2 columns"),
        ("a P1 x y", "cannot tell which"),
        ("", "no ids"),
    ],
)
def test_errors(write, text, message):
    with pytest.raises(InputError, match=message):
        read_network(write("a b"), id_map=write(text, "map"))


def test_real_ids_meet(data):
    aliases = data / "string/4932.protein.aliases.v12.0.txt.gz"
    network = read_network(data / "topology/SCerevisiae.el", id_map=aliases)
    assert names(network, "4932.YFL039C", "ACT1", "sp|P60010|ACT_YEAST") == ["850504"] * 3
    biogrid = read_network(data / "biogrid/indra_excerpt.tab3.txt", taxon=83333, interaction_type="all")
    assert len({*biogrid.locate(read_fasta(data / "fasta/UP000000625_83333.fasta.gz").ids)} - {-1}) == biogrid.n_nodes


@pytest.mark.parametrize(
    "text",
    [
        "Entry\tGeneID\nP00001\t11;12;\nP00002\t22;\nP00003\t\n",
        "Entry\tRefSeq\nP00001\tNP_1.1;ACT1;\nP00002\tNP_2.1;\n",
        "Entry\tGene Names\nP00001\tACT1 YFL039C\nP00002\tTFC3\n",
    ],
)
def test_two_columns_from_uniprots_website_list_several_ids_in_a_cell(write, text):
    network = read_network(write("P00001 P00002"), id_map=write(text, "map"))
    assert set(names(network, "12", "ACT1")) == {"P00001", None}


@pytest.mark.parametrize(
    "text",
    [
        "Gene stable ID\tNCBI gene ID\nG1\t11.0\nG2\t22.0\nG3\t\n",
        "symbol\tentrez\tRemarks\nG1\t11\tchecked twice\nG2\t22\t\n",
        "Gene name,Gene description,Protein stable ID,NCBI gene (formerly Entrezgene) ID\nG1,x y,E1,11\nG2,z,E2,22\n",
        ">G1 [GeneID=11]\nMKV\n>G2 [GeneID=22]\nMAA\n",
    ],
)
def test_other_tables_and_fasta_headers(write, text):
    path = write(text, "map")
    assert names(read_network(write("11 22"), id_map=path), "G1", "G2", "checked") == ["11", "22", None]
    assert names(read_network(write("G1 G2"), id_map=path), "11", "22.0") == ["G1", "G2"]


@pytest.mark.parametrize("text", ["a ACT1 ; b COF1", "Name,Id ; ACT1,a ; COF1,b"])
def test_any_two_columns_supply_names(write, text):
    assert read_network(write("a b"), info=write(text, "names")).labels == ("ACT1", "COF1")


def test_the_limit_on_aliases_is_named(write, monkeypatch):
    monkeypatch.setattr("data_loaders.ids.id_maps.MAX_ALIASES", 3)
    with pytest.raises(InputError, match="limit of 3 aliases"):
        read_network(write("7.a 7.b"), id_map=write(ALIASES, "map"))


def test_aliases_are_a_mapping_that_survives_pickling(write):
    network = read_network(write("7.a 7.b"), id_map=write(ALIASES, "map"))
    assert (
        dict(network.aliases) == pickle.loads(pickle.dumps(network)).aliases == {"ACT1": 0, "OLD": -2, "11": 0, "22": 1}
    )


def test_a_protein_outside_the_network_takes_no_alias_away(write):
    network = read_network(write("a b"), id_map=[write("a P1", "one"), write("b P2 ; z P1", "two")])
    assert names(network, "P1", "P2") == ["a", "b"]


@pytest.mark.parametrize(
    "table",
    [
        "Gene name\tNCBI gene ID\nTP53\t11\nA1BG\t\nA2M\t\nNAT1\t\n",
        "# gene symbol to Entrez id\nTP53\t11\nMDM2\t22\n",
        '"symbol" "entrez"\n"TP53" "TP53" "11"\n"MDM2" "MDM2" "22"\n',
    ],
)
def test_maps_as_people_save_them(write, table):
    assert list(read_network(write("11 22"), id_map=write(table, "ids.tsv")).locate(["TP53"])) == [0]


@pytest.mark.parametrize(
    "remarks", [("", "\tcheck this", ""), ("\treviewed",) * 3, ("\tby hand", "\tnot sure", "\tok")]
)
def test_remarks_beside_two_columns_without_a_header(write, remarks):
    table = "".join(f"{k}\tP{k}{remark}\n" for k, remark in zip((11, 22, 33), remarks, strict=True))
    network = read_network(write("11 22 ; 22 33"), id_map=write(table, "ids.tsv"))
    assert list(network.locate(["P11", "P22", "P33"])) == [0, 1, 2]


@pytest.mark.parametrize(
    "table",
    [
        "entrez,uniprot,symbol ; 11,A1,TP53 ; 22,A2,MDM2",
        "symbol,entrez,uniprot ; TP53,11,A1 ; MDM2,22,A2",
        "Entry\tGene Names\tGeneID ; A1\tTP53 P53\t11; ; A2\tMDM2\t22;",
    ],
)
def test_of_several_ids_the_symbol_is_the_readable_name(write, table):
    assert read_network(write("11 22"), info=write(table, "names.txt")).labels == ("TP53", "MDM2")
