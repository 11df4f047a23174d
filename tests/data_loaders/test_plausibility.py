"""The rule for edge lists: a named column is believed, and a doubtful reading is asked about."""

from itertools import pairwise

import pandas as pd
import pytest

from data_loaders import held_in_input, read_network
from ppialign import InputError

KITE = [("AAK1", "BRD2", 0.9), ("BRD2", "CDK3", 0.8), ("AAK1", "CDK3", 0.7), ("CDK3", "DLG4", 0.6)]
EDGES = {f"{a} {b}" for a, b, _ in KITE}
GENE = {"AAK1": 11, "BRD2": 22, "CDK3": 33, "DLG4": 44}


def kite(row, header=""):
    rows = (
        row.format(a=a, b=b, w=w, i=GENE[a], j=GENE[b], k=k, n=int(1000 * w)) for k, (a, b, w) in enumerate(KITE, 1)
    )
    return "\n".join(filter(None, [header, *rows, ""])) + "\n"


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (kite("{a}\t{i}\t{b}\t{j}\t{w}"), "1,3,5"),
        (kite("{a}\tKINASE_BINDS\t{b}\t{n}"), "1,3,4"),
        (kite("{a} pp {b} {w}"), "1,3,4"),
        (kite("{a} 9606 {b} 9606 {w}"), "1,3,5"),
        (kite("{k} {a} {b} {w}"), "2,3,4"),
        (kite("{w} {a} {b}"), "2,3"),
        (kite("{a} {w} {b}"), "1,3"),
        (kite("{a},{i},{b},{w}", "gene,entrez,partner,score"), "1,3,4"),
        (kite("{a},{b},TRRUST", "TF,target,source"), "1,2"),
        (kite("{a} pp {b} BIND"), "1,3"),
        (kite("{i} pp {j} {n}"), "1,3,4"),
        (kite("{a},binds,{b},{w}", "0,1,2,3"), "1,3,4"),
        (kite("{a},binds,{b},{w}", "V1,V2,V3,V4"), "1,3,4"),
        (kite("{a},binds,{b},{w}", "Wer,Wie,Wen,Wert"), "1,3,4"),
    ],
)
def test_a_doubtful_choice_of_columns_is_asked_about(write, edges, text, columns):
    with pytest.raises(InputError, match=rf"line 1: cannot tell which columns .* starts \(.*--columns.* {columns}$"):
        read_network(write(text))
    network = read_network(write(text), columns=columns)
    assert (network.n_edges, "weight" in network.edge_attributes) == (4, len(columns) == 5)
    assert edges(network) == EDGES or network.nodes == ("11", "22", "33", "44")


@pytest.mark.parametrize("row", ["{a} {b} 9606 {w}", "{a} {b} 1234567{k} {w}"])
def test_taxa_and_papers_are_not_taken_for_the_weight(write, row):
    with pytest.raises(InputError, match=r"which column is the weight.* 1,2,4$"):
        read_network(write(kite(row)))
    assert "weight" not in read_network(write(kite("{a} {b} 1234567{k}", "from to PubMed"))).edge_attributes


def test_p_values_without_a_telling_name_are_a_weight_only_on_request(write):
    path = write("a b 0.0004 ; b c 0.00002 ; c d 0.04")
    with pytest.raises(InputError, match="name a weight with --columns"):
        read_network(path, min_score=0.01)
    assert read_network(path, min_score=0.01, columns="1,2,3").n_edges == 1


def test_strings_api_without_a_header(write):
    network = read_network(write(kite("9606.E{i}\t9606.E{j}\t{a}\t{b}\t9606\t{w}" + "\t0" * 7)), min_score=700)
    assert (network.origin.format, network.n_edges, network.labels) == ("string", 3, ("AAK1", "BRD2", "CDK3"))


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("AAK1 inhibits BRD2 ; CDK3 inhibits DLG4 ; AAK1 inhibits EED5", "which columns"),
        ("actin grips myosin ; tubulin grips kinesin", "which columns"),
        ("11 inhibits 22 ; 33 activates 44", "which columns"),
        (kite("{a} inhibits {b}", "Regulator Effect Regulated"), "which columns"),
        ("from,to ; 11,NA ; 22,33 ; 33,NA", "NA is a missing id"),
        ("AAK1 0.5 ; BRD2 0.25", "look like scores"),
        ("AAK1 11 ; BRD2 22 ; CDK3 33", "one-to-one"),
        (" ; ".join(f"A{k} B{k}" for k in range(100)), "one-to-one"),
        (kite("{a}\t{b}", "Kinase\tSubstrate"), "header or an interaction"),
        ("TF GENE ; EGFR KRAS ; KRAS BRAF ; BRAF MYC", "header or an interaction"),
        ("X Y ; EGFR KRAS ; KRAS BRAF ; BRAF MYC", "header or an interaction"),
        (2 * kite("{a} {b}", "Kinase Substrate"), "header or an interaction"),
        (kite("{a}\t{b}", "TF\tTarget"), "header or an interaction"),
        (kite("{a},{b},Y2H", "ENZYME,SUBSTRATE,ASSAY"), "header or an interaction"),
        ("P1 P2 ; P04637 Q00987 ; Q00987 P38398 ; P38398 P04637", "header or an interaction"),
        ("g1 g2 ; b0784 b2192 ; b2192 b2895 ; b2895 b0784 ; b0784 b4393", "header or an interaction"),
        (
            "SRC effect DST ; " + " ; ".join(f"{a} grips {b}" for a, b in pairwise(["SRC", *GENE, "SRC"])),
            "which columns",
        ),
        ("SRC DST ; EGFR SRC ; SRC GRB2 ; GRB2 EGFR", "header or an interaction"),
        ("0,1 ; 1,7157 ; 7157,4193 ; 4193,672", "header or an interaction"),
        (kite("{a} {b} {w}", "Supplementary Table 3"), "header or an interaction"),
        (kite("{a}\t{b}", "Table S1"), "header or an interaction"),
        (kite("{a} {b}", "Yeast network\nX Y"), "header or an interaction"),
        (kite("{a},{b}", "from,to") + "Total,4", r"last row \(Total, 4\) is a total"),
        (kite("{i},{j},{w}") + "Summe,4,3.0", "is a total"),
        (kite("{a} {b}") + "(4 rows)", "is a total"),
        (kite("{i},{j}") + "44,1.01E+08", "look like scores"),
        (kite("{i},{j}") + "44,1E+08", "look like scores"),
        ("Regulator Effector ; Egfr Grb2 ; Grb2 Src ; Src Abl", "header or an interaction"),
    ],
)
def test_signs_of_a_wrong_reading(write, text, doubt):
    with pytest.raises(InputError, match=f"cannot tell .*{doubt}"):
        read_network(write(text))


@pytest.mark.parametrize(
    ("text", "size"),
    [
        (" ; ".join(f"hub leaf{k} pp" for k in range(30)), 30),
        (" ; ".join(f"a{k} b{k}" for k in range(30)), 30),
        (" ; ".join(f"{k} {k + 1} {k % 5 + 1}" for k in range(30)), 30),
        (" ; ".join(f"7157 {k} {k % 3 + 1}" for k in range(100, 130)), 30),
        (" ; ".join(f"n{k} n{k + 1}" for k in range(1, 60, 2)), 30),
        (" ; ".join(f"{k} {k + 1}" for k in range(0, 60, 2)), 30),
        ("from to ; TP53 MDM2 ; EGFR KRAS ; KRAS BRAF ; BRAF MYC", 4),
        ("a b ; b c ; NA 007", 3),
        ("x,y,z ; 1,2,1 ; 2,3,2 ; 3,4,3", 3),
        ("0 1 ; 1 2 ; 2 3 ; 3 1 ; 3 400", 5),
        ("ATM pp TP53 ; TP53 pp MDM2 ; ATM pp 7157", 3),
        ("TP53 7157 ; 7157 MDM2 ; MDM2 4193 ; MYC 4193", 4),
        ("gene_a gene_b ; " + " ; ".join(f"A{k} {k}" for k in range(200)), 200),
    ],
)
def test_unusual_networks_are_not_asked_about(write, text, size):
    assert read_network(write(text)).n_edges == size


@pytest.mark.parametrize(
    "text",
    [
        kite("{k},{a},{b}", ",source,target"),
        kite("{k},{a},{b}", ",Kinase,Substrate"),
        kite("{k},{a},{b}", "Unnamed: 0,source,target"),
        kite('"{k}","{a}","{b}"', '"","from","to"'),
        kite('"{k}" "{a}" "{b}"', '"V1" "V2"'),
        kite('"e{k}" "{a}" "{b}"', '"from" "to"'),
        kite('"{k}","{a}","{b}"', '"","V1","V2"'),
        kite('"{k}" "{a}" "{b}" {w}', '"kinase" "substrate" "strength"'),
        kite("{k},{k},{a},{b}", ",Unnamed: 0,Kinase,Substrate"),
        kite("{a}\tinteracts-with\t{b}\tBIND", "PARTICIPANT_A\tINTERACTION_TYPE\tPARTICIPANT_B\tDATA_SOURCE"),
        kite("{a},{b},{w},pull down", "Our screen,,,\n,,,\nGene A,Gene B,score,method"),
        kite("human\t{a}\thuman\t{b}", "species1\tgene1\tspecies2\tgene2"),
        kite("{a}\t{i}\t{b}\t{j}", "bait\tbait_entrez\tprey\tprey_entrez"),
    ],
)
def test_a_header_that_names_its_columns_is_believed(write, edges, text):
    assert edges(read_network(write(text))) == EDGES


@pytest.mark.parametrize("names", [None, ["from", "to", "weight"], ["Gene A", "Gene B", "score"]])
@pytest.mark.parametrize("width", [2, 3])
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_what_pandas_writes_by_default(tmp_path, edges, names, width, suffix):
    frame, path = pd.DataFrame(KITE, columns=names).iloc[:, :width], tmp_path / f"kite.{suffix}"
    (frame.to_csv if suffix == "csv" else frame.to_excel)(path)
    network = read_network(path)
    assert (edges(network), "weight" in network.edge_attributes) == (EDGES, width == 3)


def test_rs_row_numbers_before_gene_numbers(write):
    assert read_network(write(kite("{k}\t{i}\t{j}", "from\tto"))).nodes == ("11", "22", "33", "44")
    sorted_frame = '"from" "to" ; "3" 11 22 ; "1" 22 33 ; "2" 33 44'
    assert read_network(write(sorted_frame)).nodes == ("11", "22", "33", "44")
    assert read_network(write("from to ; 1 2 0.5 ; 2 3 0.25")).nodes == ("1", "2", "3")


def test_gene_numbers_that_r_wrote_with_an_exponent(write):
    network = read_network(write('"","from","to" ; "1",1e+05,7157 ; "2",100000,1.2e+07 ; "3",7157,12000000'))
    assert (network.nodes, network.n_edges) == (("100000", "12000000", "7157"), 3)


def test_row_numbers_in_the_last_column_are_no_weight(write):
    assert not read_network(write("target,source, ; b,a,0 ; c,b,1 ; d,c,2")).edge_attributes


@pytest.mark.parametrize("header", [None, True])
def test_a_title_above_a_header_of_unknown_words(write, header):
    with pytest.raises(InputError, match=r"line 2: cannot tell .*\(Kinase, Substrate\).*remove the rows above"):
        read_network(write(kite("{a}\t{b}", "Exported 2024-01-02\nKinase\tSubstrate")), header=header)


def test_a_total_below_typed_edges(write):
    with pytest.raises(InputError, match="last row seems to be a total"):
        read_network(write(kite("{a} pp {b}") + "Total 4 4", "kite.sif"))


def test_rows_above_a_total_are_not_taken_for_titles(write):
    path = write("NKX2-1;RELA\nMDM2;NKX2-1\nATM;RELA\nRELA;MDM2\nTotal;4\n")
    assert read_network(path, columns="1,2").n_edges == 5


def test_gene_numbers_that_a_data_frame_wrote_as_floats(write):
    network = read_network(write(kite("{i},{j}.0", "GeneA,GeneB") + "44,\n"))
    assert (network.nodes, network.n_edges, network.origin.dropped) == (("11", "22", "33", "44"), 4, {"no id": 1})
    assert list(network.locate(["22.0"])) == [1]


@pytest.mark.parametrize(
    "name", ["evalue", "E-value", "p_value", "pval", "P", "FDR", "padj", "distance", "adjPvalue", ""]
)
def test_a_column_in_which_lower_is_better_is_never_a_weight(write, name):
    path = write(f"from to {name} ; " * bool(name) + "a b 1e-30 ; b c 1e-9 ; c d 0.9")
    assert "weight" not in read_network(path).edge_attributes
    with pytest.raises(InputError, match="--min-score does not apply"):
        read_network(path, min_score=0.5)


@pytest.mark.parametrize(
    ("columns", "message"),
    [("1,9", "no column 9"), ("from,nowhere", "no column nowhere"), ("1,1", "two different"), ("1,2,p", "no weight")],
)
def test_bad_columns(write, columns, message):
    with pytest.raises(InputError, match=message):
        read_network(write("from to p ; a b 0.1"), columns=columns)


def test_ids_are_not_normalised_but_still_meet(write):
    network = read_network(write("e\u0301 b"))
    assert network.nodes == ("b", "e\u0301") and list(network.locate(["\u00e9"])) == [1]


def test_pairs_that_the_file_holds_below_the_cutoff(write):
    network = read_network(write(kite("{a} x {b} {w}")), columns=[1, 3, 4], min_score=0.75)
    assert held_in_input(network, [("CDK3", "AAK1"), ("AAK1", "DLG4"), ("AAK1", "?")]).tolist() == [True, False, False]
