import io

import pandas as pd
import pytest

from data_loaders import read_network
from ppialign import InputError
from ppialign.model.network import as_network

ROWS = [("ABC1", "DEF2"), ("DEF2", "GHI3"), ("ABC1", "GHI3"), ("GHI3", "JKL4")]
KITE = {" ".join(row) for row in ROWS}
NO_PROTEINS = {
    "spreadsheet date": ["2-Sep", "01-Mar", "Sep-15", "02. Okt", "2024-09-02 00:00:00", "9/2/2024", "45537"],
    "spreadsheet number": ["2.31E+13"],
    "spreadsheet error": ["#N/A", "#REF!", "#NAME?", "#¡REF!", "#Н/Д", "Err:502"],
    "missing id": ["-", "N/A", "NULL", "None", "NaN", "UNKNOWN"],
    "decoy": ["REV__Q12345", "rev_sp|Q12345|A_HUMAN", "DECOY_Q12345"],
    "contaminant": ["CON__P02533", "P02533;CON__P02533", "Cont_P02533"],
    "complex": ["COMPLEX:P10000_P10001", "CPX-123", "P10000_P10001"],
    "chemical": ["CHEBI:15377", "chebi:15377", "CIDm00002244", "CHEMBL25", "DB00945"],
    "RNA": ["URS00000B15DA_9606", "hsa-miR-21-5p"],
}
PROTEINS = "sep-1 oct-1 Oct-4 SEPT2 MARCH1 DEC1 nan NA REV1 REV_HV1H2 CON7 cpx-1 CID1 PIP1;2 ARG5,6 14-3-3 7157 18w"


def as_edges(rows):
    return "from\tto\n" + "".join(f"{a}\t{b}\n" for a, b in rows)


def as_sif(rows):
    return "".join(f"{a}\tpp\t{b}\n" for a, b in rows)


def as_graphml(rows):
    import networkx as nx

    return "\n".join(nx.generate_graphml(nx.Graph(rows)))


@pytest.mark.parametrize("layout", [as_edges, as_sif, as_graphml, None])
@pytest.mark.parametrize("cause", NO_PROTEINS)
def test_rows_with_no_protein_are_dropped_and_counted(write, edges, layout, cause):
    rows = ROWS + [row for name in NO_PROTEINS[cause] for row in [(name, "ABC1"), ("JKL4", name)]]
    network = read_network(write(layout(rows))) if layout else as_network(pd.DataFrame(rows, columns=["from", "to"]))
    assert (edges(network), network.n_nodes) == (KITE, 4)
    assert network.origin.dropped == {cause: 2 * len(NO_PROTEINS[cause])}


def test_genes_that_look_like_these_stay(write):
    network = read_network(write(as_edges(("ABC1", name) for name in PROTEINS.split())))
    assert set(network.nodes) == {"ABC1", *PROTEINS.split()}


@pytest.mark.parametrize(
    "date",
    [
        "1-mrt",
        "02.сен",
        "9月2日",
        "2 September 2024",
        "Sep 2",
        "02.09.24",
        "9/2/2024 12:00:00 AM",
        "2024-09-02T00:00:00Z",
    ],
)
def test_dates_of_other_locales_and_programs(write, date):
    assert read_network(write(as_edges([*ROWS, (date, "ABC1")]))).origin.dropped == {"spreadsheet date": 1}


def test_names_that_start_like_a_date_or_a_decoy_stay(write):
    names = {"SET-16", "Set-25", "OCT-11", "dec-1", "Oct-TyrR", "l(2)gl", "reverse_transcriptase", "NRT2;1a", "a|b"}
    assert set(read_network(write(as_edges(("ABC1", name) for name in names))).nodes) == {"ABC1", *names}


@pytest.mark.parametrize(
    ("group", "protein"),
    [("ABC1_HUMAN;1433B_HUMAN", "ABC1_HUMAN"), ("PIP1;2;PIP1;3", "PIP1;2"), ("DEF2;None", "DEF2"), ("7157;2", "7157")],
)
def test_the_first_member_decides_for_a_group(write, group, protein):
    assert set(read_network(write(as_edges([("GHI3", "JKL4"), ("GHI3", group)]))).nodes) == {"GHI3", "JKL4", protein}


def test_a_list_of_ids_may_have_semicolons(write):
    assert read_network(write("AT1 ; AT2 ; PIP1;2 ; P10000;P10001 ; AT3")).nodes == (
        "AT1",
        "AT2",
        "AT3",
        "P10000",
        "PIP1;2",
    )


def test_a_protein_group_goes_by_its_first_protein(write, edges):
    rows = [("P10000", "P10001-2;P10001"), ("P10001;P99999", "P10002")]
    for network in read_network(write(as_edges(rows))), as_network(pd.DataFrame(rows)):
        assert edges(network) == {"P10000 P10001", "P10001 P10002"}


@pytest.mark.parametrize(
    ("header", "yes", "no"),
    [
        ("", "1", "0"),
        ("", "True", "False"),
        ("protein1,protein2,score\n", "0.5", "0.0"),
        ("protein1,protein2,label\n", "1", "-1"),
        ("protein1,protein2,score,class\n", "0.5,positive", "0.9,negative"),
        ("protein1,protein2,negative\n", "false", "true"),
        ("", "T", "F"),
        ("protein1,protein2,label\n", "+1", "-1"),
        ("protein1,protein2,label\n", "+", "-"),
        ("protein1,protein2,validated\n", "Y", "N"),
        ("protein1,protein2,gold\n", "1", "-1"),
        ("protein1,protein2,fold,y_true\n", "0,1", "1,0"),
        ("protein1,protein2,score,isInteracting\n", "0.5,True", "0.9,False"),
        ("protein1,protein2,score,kind\n", "0.5,interacting", "0.9,non-interacting"),
        ("source,target,is_directed,type\n", "0,post_translational", "1,transcriptional"),
        ("source,target,entity_type_source,entity_type_target\n", "protein,protein", "small_molecule,protein"),
        ("bait,prey,Potential contaminant\n", "", "+"),
        ("source,target,type\n", "in-complex-with", "controls-expression-of"),
    ],
)
def test_a_score_or_a_mark_denies_an_interaction(write, edges, header, yes, no):
    text = header + "".join(f"{a},{b},{yes}\n" for a, b in ROWS) + f"JKL4,ABC1,{no}\nMNO5,ABC1,{no}\n"
    for network in [read_network(write(text)), *([as_network(pd.read_csv(io.StringIO(text)))] if header else [])]:
        assert (edges(network), network.n_nodes, sum(network.origin.dropped.values())) == (KITE, 4, 2)


@pytest.mark.parametrize(
    ("header", "row", "values"),
    [
        ("source,target,directed", "{},{},{}", ("1", "0")),
        ("source,target,is_novel", "{},{},{}", ("True", "False")),
        ("source,target,sign", "{},{},{}", ("positive", "negative")),
        ("source,target,interaction", "{},{},{}", ("binding", "-")),
        ("source,target,type", "{},{},{}", ("binary", "complex")),
        ("source,interaction,target", "{0},{2},{1}", ("1", "-1")),
    ],
)
def test_other_facts_about_an_interaction_do_not_deny_it(write, edges, header, row, values):
    text = "\n".join([header, *(row.format(*pair, value) for pair, value in zip(ROWS, values * 2, strict=True))])
    assert edges(read_network(write(text))) == edges(as_network(pd.read_csv(io.StringIO(text)))) == KITE


def test_yes_and_no_of_an_unknown_meaning_are_a_question(write):
    with pytest.raises(InputError, match="`essential` says no in some rows; name it `label`"):
        read_network(write("protein1,protein2,essential\nABC1,DEF2,yes\nDEF2,GHI3,no\n"))


def test_minus_one_without_a_header_is_a_question(write):
    with pytest.raises(InputError, match=r"line 3: .* a negative example or an inhibition"):
        read_network(write("ABC1 DEF2 1 ; DEF2 GHI3 1 ; GHI3 ABC1 -1"))


def test_a_graph_from_python_is_taken_as_it_is():
    import networkx as nx

    graph = nx.Graph([("None", "2-Sep", {"weight": 0}), ("None", "nan", {"weight": 1})])
    assert as_network(graph).n_edges == 2
    with pytest.raises(InputError, match=r"every row was dropped \(missing id: 1, spreadsheet date: 1"):
        as_network(nx.to_pandas_edgelist(graph))


def test_a_minimum_score_of_0_keeps_the_zeros(write):
    assert read_network(write("a b 1 ; b c 0"), min_score=0).n_edges == 2


def test_damage_is_a_warning_even_in_a_quiet_run(write, cli):
    path = write(as_edges([*ROWS, ("2-Sep", "ABC1"), ("REV__P1", "ABC1")]))
    said = cli("convert", path, "--quiet").stderr
    assert said.startswith("Warning: ")
    assert "spreadsheet date in place of a protein are left out: 1 (2-Sep ABC1)" in said
    assert "decoy" not in said


def test_a_nodes_type_says_that_it_is_no_protein(write, edges):
    nodes = "".join(f'node [ id {k} label "{name}" type "{kind}" ]' for k, (name, kind) in enumerate(NODES))
    network = read_network(write(f"graph [ {nodes} edge [ source 0 target 1 ] edge [ source 0 target 2 ] ]"))
    assert (network.nodes, network.origin.dropped) == (("ABC1", "DEF2"), {"chemical": 1})


NODES = [("ABC1", "protein"), ("DEF2", "protein"), ("ATP", "smallmolecule")]


@pytest.mark.parametrize("repeats", [1, 20])
@pytest.mark.parametrize(
    "second", ["gene\ttype\nABC1\tkinase\nDEF2\tpump\n", "gene\talias\tlength\n" + "A1\tB\t7\n" * 9]
)
def test_a_second_table_is_never_read_in_silence(write, repeats, second):
    with pytest.raises(InputError, match=r"second table|expected \d columns"):
        read_network(write(f"{as_edges(ROWS * repeats)}\n{second}"))


def test_a_list_of_ids_and_a_proteome_are_screened_too(write):
    listed = read_network(write("ABC1 ; 2-Sep ; #N/A ; DEF2"))
    assert (listed.nodes, listed.origin.dropped) == (("ABC1", "DEF2"), {"spreadsheet date": 1, "spreadsheet error": 1})
    proteome = read_network(write(">x\nSequence unavailable\n>P10000\nMKVLW\n>REV__P10000\nWLVKM\n"))
    assert (proteome.nodes, proteome.origin.dropped) == (("P10000",), {"no sequence": 1, "decoy": 1})
