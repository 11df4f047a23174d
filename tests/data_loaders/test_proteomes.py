from data_loaders import read_fasta, read_network, with_whole_proteome


def test_strings_info_lists_the_proteins_without_edges(write):
    rows = "4932.a\tSEC3\t9\tone\n4932.b\tSEC5\t9\ttwo\n4932.c\tEXO84\t9\tthree\n"
    write(f"#string_protein_id\tpreferred_name\tprotein_size\tannotation\n{rows}", "4932.protein.info.v12.0.txt")
    links = write("protein1 protein2 combined_score ; 4932.a 4932.b 900", "4932.protein.links.v12.0.txt")
    wide = with_whole_proteome(read_network(links))
    assert (wide.nodes, wide.n_edges) == (("4932.a", "4932.b", "4932.c"), 1)
    assert (wide.index("exo84"), wide.locate(["EXO84", "SEC5"]).tolist()) == (2, [2, 1])
    assert wide.descriptions == ("one", "two", "three")


def test_a_protein_that_the_network_has_under_its_gene_is_not_added_again(write):
    proteome = read_fasta(write(">p1 gene:g1 GN=SEC3\nMKV\n>p3 A subunit GN=EXO84\nMAW\n", "mine.fa"))
    wide = with_whole_proteome(read_network(write("g1 g2")), proteome)
    assert (wide.nodes, wide.labels) == (("g1", "g2", "p3"), ("SEC3", "", "EXO84"))
    assert wide.descriptions[2] == "A subunit"
