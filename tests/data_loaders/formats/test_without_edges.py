import io

import pytest

from data_loaders import proteome_of, read_fasta, read_network
from ppialign import InputError

HEADERS = {
    "sp|P10000|ABC1_YEAST A pump OS=Some yeast OX=1 GN=ABC1 PE=1": ("ABC1", "A pump"),
    "ENSP1.1 pep chromosome:X:1:5:9:1 gene:ENSG1.2 gene_symbol:ABC1 description:a pump [Source:H]": ("ABC1", "a pump"),
    "ENSP1.1 pep chromosome:X:1:5:9:1 gene:ENSG1.2": ("", ""),
    "NP_1.1 small [2Fe-2S] protein [Some yeast]": ("", "small [2Fe-2S] protein"),
    "NP_1.1 actin [Some yeast]": ("", "actin"),
    "lcl|NC_1_prot_1 [gene=abcA] [locus_tag=b1] [protein=a pump] [gbkey=CDS]": ("abcA", "a pump"),
    'YAA001W ABC1 SGDID:S1, Chr I from 1-9, Verified ORF, "A pump; of zinc"': ("ABC1", "A pump; of zinc"),
    "SPAC1.01.1:pep abc1|a pump": ("abc1", "a pump"),
    "AT1G01010.1 | Symbols: ABC1, DEF2 | a pump | chr1:1-9 FORWARD": ("ABC1", "a pump"),
    'F1.1 wormpep=CE1 gene=WBGene1 locus=abc-1 product="a pump"': ("abc-1", "a pump"),
    "LOCUS_00010 hypothetical protein": ("", "hypothetical protein"),
    "g1.t1": ("", ""),
}


@pytest.mark.parametrize("header", HEADERS)
def test_a_fasta_header_names_and_describes_its_protein(write, header):
    network = read_network(write(f">{header}\nMKVLW\n".encode()))
    assert (network.origin.format, network.nodes, network.n_edges) == ("fasta", (header.split()[0],), 0)
    assert ((network.labels or [""])[0], (network.descriptions or [""])[0]) == HEADERS[header]


def test_a_piped_proteome_keeps_its_sequences_and_aliases(write, monkeypatch):
    text = b"; a remark\n>p2 gene:g2\nMKV\nLW\n\n>p1 gene:g1\nMAAW\n>p1 gene:g1\nMAW\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text)))
    network = read_network("-")
    assert (network.nodes, network.locate(["g2", "g1"]).tolist()) == (("p1", "p2"), [1, 0])
    assert proteome_of(network).sequences == read_fasta(write(text)).sequences
    assert proteome_of(read_network(write("a b"))) is None


@pytest.mark.parametrize(
    "text",
    [
        "ID1 ; ARG5,6 ; unc-54",
        "# mine\r\nunc-54\r\n\r\nID1\r\nARG5,6\r\nID1\r\n",
        '\ufeffGene stable ID,\nID1,\n"ARG5,6",\nunc-54,\n',
        '"x"\n"ID1"\n"ARG5,6"\n"unc-54"\n',
    ],
)
def test_a_list_of_ids(write, text):
    network = read_network(write(text))
    assert (network.origin.format, network.nodes, network.n_edges) == ("ids", ("ARG5,6", "ID1", "unc-54"), 0)


def test_the_first_of_a_series_is_no_header(write):
    assert read_network(write("gene1 ; gene2")).nodes == ("gene1", "gene2")


def test_the_bars_of_a_fasta_id_are_no_separator(write, edges):
    assert read_network(write("sp|P10000|A_YEAST ; sp|P10001|B_YEAST")).n_nodes == 2
    assert edges(read_network(write("a|b ; b|c"))) == {"a b", "b c"}


@pytest.mark.parametrize(
    "text",
    ["ab1-cd2 ; cd2-ef3 ; ab1-ef3", "ab1->cd2 ; cd2->ef3", "a_b ; b_c", "a ; b ; b ; c ; a ; c", '"a b" ; "b c"'],
)
def test_a_damaged_edge_list_is_no_list_of_ids(write, text):
    with pytest.raises(InputError, match=r"damaged edge list|expected 2 columns"):
        read_network(write(text))
    assert read_network(write(text), format="ids").n_edges == 0


def test_a_pair_far_down_a_list_is_refused(write):
    with pytest.raises(InputError, match="line 301: expected one id a line"):
        read_network(write("".join(f"p{k}\n" for k in range(300)) + "a\tb\n"))
