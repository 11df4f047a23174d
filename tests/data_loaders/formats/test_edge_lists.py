import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_loaders import read_network, read_truth
from data_loaders.text import columns, tables
from ppialign import InputError
from ppialign.tables import write_table

CLEAN = {"YAL1 YBR2": 0.5, "YBR2 YCL3": 0.25, "YCL3 YDR4": 2.0}
SAVED = {
    "tabs": "YAL1\tYBR2\t0.5\nYBR2\tYCL3\t0.25\nYCL3\tYDR4\t2\n",
    "padded": "YAL1    YBR2  0.5\n  YBR2 YCL3 0.25 \nYCL3 YDR4 2",
    "tabs and spaces": "YAL1\tYBR2\t0.5\nYBR2 YCL3 0.25\nYCL3\tYDR4\t2\n",
    "tab before the weight only": "YAL1 YBR2\t0.5\nYBR2 YCL3\t0.25\nYCL3 YDR4\t2\n",
    "double tabs": "YAL1\t\tYBR2\t0.5\nYBR2\t\tYCL3\t0.25\nYCL3\t\tYDR4\t2\n",
    "windows": "\ufeffSource,Target,Weight\r\nYAL1,YBR2,0.5\r\nYBR2,YCL3,0.25\r\nYCL3,YDR4,2\r\n",
    "old mac": "YAL1,YBR2,0.5\rYBR2,YCL3,0.25\rYCL3,YDR4,2\r",
    "decimal commas": "YAL1;YBR2;0,5\nYBR2;YCL3;0,25\nYCL3;YDR4;2\n",
    "decimal commas and spaces": "YAL1 YBR2 0,5\nYBR2 YCL3 0,25\nYCL3 YDR4 2,0\n",
    "quoted decimal commas": 'YAL1,YBR2,"0,5"\nYBR2,YCL3,"0,25"\nYCL3,YDR4,2\n',
    "blank rows": "\n,,\nYAL1, YBR2, 0.5\n\nYBR2, YCL3, 0.25\n,,\nYCL3, YDR4, 2\n\n",
    "comments": "# made today\nYAL1 YBR2 0.5\n# more to come\nYBR2 YCL3 0.25\nYCL3 YDR4 2\n",
    "title": "Yeast network, 2024\n\nfrom\tto\tscore\nYAL1\tYBR2\t0.5\nYBR2\tYCL3\t0.25\nYCL3\tYDR4\t2\n",
    "title like a row": "My yeast network\nfrom to score\nYAL1 YBR2 0.5\nYBR2 YCL3 0.25\nYCL3 YDR4 2\n",
    "isobase": "INTERACTOR_A INTERACTOR_B CONF_VAL\nYAL1\tYBR2\t0.5\nYBR2\tYCL3\t0.25\nYCL3\tYDR4\t2\n",
    "unknown words": "Köder,Beute,Stärke\nYAL1,YBR2,0.5\nYBR2,YCL3,0.25\nYCL3,YDR4,2\n",
    "reordered": "id,weight,source,type,target\n1,0.5,YAL1,pp,YBR2\n2,0.25,YBR2,pp,YCL3\n3,2,YCL3,pp,YDR4\n",
    "pandas": ",0,1,2\n0,YAL1,YBR2,0.5\n1,YBR2,YCL3,0.25\n2,YCL3,YDR4,2\n",
    "pandas with names": ",a,b,weight\n0,YAL1,YBR2,0.5\n1,YBR2,YCL3,0.25\n2,YCL3,YDR4,2\n",
    "r": '"from" "to" "weight"\n"1" "YAL1" "YBR2" 0.5\n"2" "YBR2" "YCL3" 0.25\n"3" "YCL3" "YDR4" 2\n',
    "r unquoted": "from\tto\tweight\n1\tYAL1\tYBR2\t0.5\n2\tYBR2\tYCL3\t0.25\n3\tYCL3\tYDR4\t2\n",
    "networkx": "YAL1 YBR2 {'weight': 0.5}\nYBR2 YCL3 {'weight': 0.25, 'n': 1}\nYCL3 YDR4 {'weight': 2}\n",
    "empty margins": ",YAL1,YBR2,0.5,\n,YBR2,YCL3,0.25,\n,YCL3,YDR4,2,\n",
    "joined files": "from to score\nYAL1 YBR2 0.5\nfrom to score\nYBR2 YCL3 0.25\nYCL3 YDR4 2\n",
    "joined files with marks": "\ufeffYAL1 YBR2 0.5\n\ufeffYBR2 YCL3 0.25\nYCL3 YDR4 2\n",
    "line breaks in cells": 'from,to,score,note\nYAL1,YBR2,0.5,"see\nb,c,1"\nYBR2,YCL3,0.25,\nYCL3,YDR4,2,"x\n\ny"\n',
    "wrapped header": '"Bait\ngene","Prey\ngene","Total\nscore"\nYAL1,YBR2,0.5\nYBR2,YCL3,0.25\nYCL3,YDR4,2\n',
    "ditto marks": 'YAL1\tYBR2\t0.5\tY2H\nYBR2\tYCL3\t0.25\t"\nYCL3\tYDR4\t2\t"\n',
    "a sentence as comment": "# yeast network from our screen\nYAL1\tYBR2\t0.5\nYBR2\tYCL3\t0.25\nYCL3\tYDR4\t2\n",
    "commas in a comment": "# screen, spring, plate two, redone\nYAL1,YBR2,0.5\nYBR2,YCL3,0.25\nYCL3,YDR4,2\n",
    "decimal commas before text": "YAL1 YBR2 0,5 y2h\nYBR2 YCL3 2,5e-1 y2h\nYCL3 YDR4 2,0 y2h\n",
    "sentences": "YAL1;YBR2;5e-1;two hybrid assay\nYBR2;YCL3;0.25;a pull down\nYCL3;YDR4;2;a pull down\n",
    "stacked by pandas": "level_0,level_1,0\nYAL1,YBR2,0.5\nYBR2,YCL3,0.25\nYCL3,YDR4,2\n",
    "a stray quote": 'YAL1\tYBR2\t0.5\t"open\nYBR2\tYCL3\t0.25\tx\nYCL3\tYDR4\t2\ty\n',
    "title with a number": "Supplementary Table 3\nfrom\tto\tscore\nYAL1\tYBR2\t0.5\nYBR2\tYCL3\t0.25\nYCL3\tYDR4\t2\n",
    "title over unknown words": "My yeast network\nmol1 mol2 weight\nYAL1 YBR2 0.5\nYBR2 YCL3 0.25\nYCL3 YDR4 2\n",
    "pandas with one name": "0,1,weight\nYAL1,YBR2,0.5\nYBR2,YCL3,0.25\nYCL3,YDR4,2\n",
    "text before the weight": "YAL1 YBR2 pp 0.5\nYBR2 YCL3 pp 0.25\nYCL3 YDR4 pp 2\n",
}


def weights(network):
    pairs = (" ".join(network.names[k] for k in edge) for edge in network.edges)
    return dict(zip(pairs, network.edge_attributes["weight"], strict=True))


@pytest.mark.parametrize("form", SAVED)
def test_files_as_people_save_them(write, form):
    assert weights(read_network(write(SAVED[form]))) == CLEAN


def test_repeats_and_loops_are_dropped_and_counted(write):
    network = read_network(write("A B ; B A ; A B ; C C"))
    assert (network.nodes, network.n_edges) == (("A", "B"), 1)
    assert network.origin.dropped == {"repeated interaction": 2, "self-interaction": 1}


def test_names_stay_as_written(write):
    assert read_network(write("nan iav ; NA 007")).nodes == ("007", "NA", "iav", "nan")


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_names_with_spaces(write, separator):
    text = "heat shock 70|actin\nactin|tubulin alpha\n".replace("|", separator)
    assert read_network(write(text)).nodes == ("actin", "heat shock 70", "tubulin alpha")


def test_names_with_commas_and_bars(write, edges):
    assert edges(read_network(write("ARG5,6 ADE1 ; ADE1 sp|P1|X ; DUR1,2 ADE1"))) == {
        "ADE1 ARG5,6",
        "ADE1 sp|P1|X",
        "ADE1 DUR1,2",
    }


@pytest.mark.parametrize(
    "header",
    [
        "protein1\tprotein2",
        "INTERACTOR_A\tINTERACTOR_B",
        "Gene A\tGene B",
        "geneA\tgeneB",
        "Bait\tPrey",
        "#node1\tnode2",
        "V1\tV2",
        "0\t1",
        "FromNodeId\tToNodeId",
        "Official Symbol Interactor A\tOfficial Symbol Interactor B",
        "item_id_a\titem_id_b",
        "molecule_A\tmolecule_B",
        "p1_id\tp2_id",
    ],
)
def test_a_header_never_becomes_a_protein(write, header):
    assert read_network(write(f"{header}\nYAL1\tYBR2\n")).nodes == ("YAL1", "YBR2")


def test_any_words_above_numbers_are_a_header(write):
    assert read_network(write("eins zwei ; 1 2 ; 2 3 ; 3 4")).nodes == ("1", "2", "3", "4")


@pytest.mark.parametrize(
    "text",
    [
        "A B ; C D",
        "u v ; x y",
        "0 1 ; 2 3",
        "node1 node2 ; node3 node4",
        "protein1 protein2 ; protein2 protein3",
        "geneA geneB ; geneC geneD",
        "source target ; target sink",
        "HTA1 HTA2 ; RPL3 RPL4",
        "rpoA rpoB ; dnaK dnaJ",
        "SRC ORF1 ; EGFR KRAS",
        "SRC NET1 ; EGFR KRAS",
        "V1 V2 ; V3 V4",
        "a b pp ; c d pp",
        "a b 1 ; c d 2",
    ],
)
def test_a_real_first_row_is_kept(write, text):
    assert read_network(write(text)).n_edges == 2


@pytest.mark.parametrize(("rows", "size"), [("P1 P2", 1), ("P1 P2 ; Q1 Q2 ; Q2 Q3", 3)])
def test_the_row_below_a_plain_header_is_no_second_header(write, rows, size):
    assert read_network(write(f"source target ; {rows}")).n_edges == size


def test_ids_above_a_column_of_ids_and_numbers_are_no_header(write):
    table = write("HLA-A AKAP9 LSM8 ; SELL GRAP 27336 ; BRCC3 MAM3 34665 ; PBK ATG13 NIF3")
    assert len(read_truth(table).tables[0].ids) == 12


def test_a_far_row_shows_that_the_first_was_no_header(write):
    rows = ["ID1 ID2", *(f"P{k} P{k + 1}" for k in range(300)), "ID2 P1"]
    assert read_network(write("\n".join(rows))).n_edges == 302


def test_a_doubtful_first_row_is_asked_about(write):
    path = write("links rechts\n" + "".join(f"p{k} p{k + 1}\n" for k in range(12)))
    with pytest.raises(InputError, match=r"line 1: cannot tell .*links, rechts.*--no-header"):
        read_network(path)
    assert [read_network(path, header=header).n_edges for header in (True, False)] == [12, 13]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the network is empty"),
        ("protein1\tprotein2\n", "the network is empty"),
        ("a,b,score", "the network is empty"),
        ("a a ; b b", r"empty.*self-interaction: 2"),
        ("a b ; c ; d e", r"line 2: expected 2 columns, found 1 \(c\); correct"),
        ("a ; b c ; d e", "line 1: expected 2 columns, found 1"),
        ("a b ; b c ; c d e", "line 3: expected 2 columns, found 3"),
        ("a b 1 ; b c 1 ; c d", "line 3: expected 3 columns, found 2.*truncated"),
        ("from,to,weight ; a,b,0,5", "line 2: expected 3 columns, found 4"),
        ("Strong links\nab1\tab2\nab2\tab3\n", "line 1: cannot tell whether the first row"),
        ("from,to,weight ; ,,kg ; ,b,1 ; ,c,2", "line 2: column 1 is empty"),
        ("from,to,weight ; ,,3 ; a,b,1 ; b,c,2", "line 2: column 1 is empty"),
        ('from,to,note ; a,b,"x ; y" ; ,c,z', "line 4: column 1 is empty"),
        ("a,b ; ,c ; d,e", "line 2: column 1 is empty"),
        ("a b 1 ; b c nan ; c d 1", "line 2: expected a finite score.*'nan'"),
        ("a b NA ; b c 1 ; c d 1", "line 1: expected a finite score.*'NA'"),
        ("a b 1 ; b c -0.5", "line 2: expected a finite score of 0 or more"),
        ("a;b;1,234\nb;c;7", "line 1: the comma in '1,234' may mark decimals or thousands"),
        (",a,b,c ; a,0,1,0 ; b,1,0,1 ; c,0,1,0", "adjacency matrix"),
        ("0 1 0 1 ; 1 0 1 0 ; 0 1 0 0 ; 1 0 0 0", "adjacency matrix"),
        ("<!DOCTYPE html> ; <p>Not found</p>", "web page"),
        ("*Vertices 2 ; 1 a ; 2 b", "Pajek"),
        (f"a {'b' * 300}", "line 1: column 2 is longer than the limit"),
    ],
)
def test_bad_input_names_the_file_and_the_cause(write, text, message):
    with pytest.raises(InputError, match=rf"^\S*input\.txt.*{message}"):
        read_network(write(text))


def test_grouped_thousands(write):
    assert weights(read_network(write("a\tb\t1,234\nb\tc\t5.5"))) == {"a b": 1234, "b c": 5.5}
    assert weights(read_network(write("a\tb\t1\xa0234,0\nb\tc\t5,5"))) == {"a b": 1234, "b c": 5.5}
    assert weights(read_network(write("a\tb\t1.234\nb\tc\t5,5"))) == {"a b": 1234, "b c": 5.5}


def test_named_columns_become_attributes(write):
    network = read_network(write("from,to,year,score,note,r ; a,b,2001,0.5,x,1 ; b,a,1999,0.75,,2 ; b,c,2003,0.1,y,"))
    assert {name: list(values) for name, values in network.edge_attributes.items()} == {
        "year": [2001, 2003],
        "score": [0.75, 0.1],
        "weight": [0.75, 0.1],
    }


def test_min_score_filters_weights(write, edges):
    network = read_network(write("a b 0.5 ; b c 0.4 ; c d 0.6"), min_score=0.5)
    assert (edges(network), network.origin.dropped) == ({"a b", "c d"}, {"score below 0.5": 1})
    with pytest.raises(InputError, match="--min-score does not apply"):
        read_network(write("a b"), min_score=0.5)


def test_line_numbers_and_ids_hold_across_blocks(write, monkeypatch, edges):
    monkeypatch.setattr(tables, "PIECE", 64)
    monkeypatch.setattr(columns, "BLOCK_PIECES", 3)
    rows = [f"{'p' * (k % 30 + 1)}{k % 7} q{k % 11}" for k in range(300)]
    assert edges(read_network(write("\n".join(rows)))) == set(rows)
    with pytest.raises(InputError, match="line 302: expected 2"):
        read_network(write("\n".join(["from to", *rows, "alone", "a b"])))


def test_a_cell_with_line_breaks_is_not_cut_between_pieces(write, monkeypatch):
    monkeypatch.setattr(tables, "PIECE", 200)
    rows = "".join(f'p{k},p{k + 1},"see\n\nx{k},y,z"\n' for k in range(300))
    assert read_network(write(f"from,to,note\n{rows}")).nodes == tuple(sorted(f"p{k}" for k in range(301)))


IDS = st.text("abcXYZ019_.-|:'é", min_size=1, max_size=12).map("id".__add__)
ROWS = st.lists(st.tuples(IDS, IDS, st.integers(0, 99999).map(lambda k: k / 8)), min_size=2, max_size=30)


@given(ROWS, st.sampled_from("\t,; "), st.booleans(), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), st.randoms())
def test_neither_form_nor_order_changes_the_network(tmp_path_factory, rows, separator, header, quoting, random):
    rows = [*rows, ("one1", "two2", 1.0)]
    expected = {}
    for a, b, weight in sorted(rows, key=lambda row: row[2]):
        expected |= {" ".join(sorted((a, b))): weight} if a != b and weight else {}
    random.shuffle(rows)
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("source", "target", "weight")] * header + rows)
    path = tmp_path_factory.getbasetemp() / "network.txt"
    path.write_bytes(text.getvalue().encode())
    network = read_network(path)
    assert weights(network) == expected
    assert list(network.nodes) == sorted(network.nodes)


def test_our_own_tables_read_back(tmp_path, edges):
    rows = [("=A1", "'=A1"), ("#x", "-y"), ('"q"', "@b"), ("'abc", "a b"), ("#", "+1")]
    write_table(tmp_path / "net.tsv", None, rows)
    assert edges(read_network(tmp_path / "net.tsv")) == {" ".join(sorted(row)) for row in rows}


@pytest.mark.parametrize("top", ["u v", "i j", "A B", "% konect", "% sym unweighted ; % 2 3"])
def test_numbered_nodes_below_letters_or_remarks(write, edges, top):
    assert edges(read_network(write(f"{top} ; 1 2 ; 2 3"))) == {"1 2", "2 3"}


def test_letters_above_systematic_names_are_asked_about(write):
    with pytest.raises(InputError, match="--header or --no-header"):
        read_network(write("A B\n" + "".join(f"YAL{k}C YBR{k}W\n" for k in range(12))))
