"""BioGRID and MITAB."""

import zipfile

import pytest

from data_loaders import read_network
from ppialign import InputError
from ppialign.model.hit_joining import join_hits


def both(name):
    return [f"{name} Interactor A", f"{name} Interactor B"]


TAB3 = ["#BioGRID Interaction ID"]
TAB3 += [
    c for name in ("Entrez Gene", "BioGRID ID", "Systematic Name", "Official Symbol", "Synonyms") for c in both(name)
]
TAB3 += ["Experimental System", "Experimental System Type", "Author", "Publication Source", *both("Organism ID")]
TAB3 += ["Throughput", "Score", "Modification", "Qualifications", "Tags", "Source Database"]
TAB3 += [f"{db} Accessions Interactor {side}" for side in "AB" for db in ("SWISS-PROT", "TREMBL", "REFSEQ")]
TAB3 += [f"Ontology Term {k}" for k in range(6)] + both("Organism Name")


def row(a, b, method="Two-hybrid", kind="physical", paper=1, taxa=(9606, 9606), throughput="Low Throughput"):
    """Gene 9 has no Swiss-Prot entry and no systematic name."""
    cells = [
        1,
        a,
        b,
        f"10{a}",
        f"10{b}",
        *("-" if k == 9 else f"Dmel_CG{k}" for k in (a, b)),
        f"G{a}",
        f"G{b}",
        "-",
        "-",
    ]
    cells += [method, kind, "Doe J", f"PUBMED:{paper}", *taxa, throughput, "-", "-", '"an open quote', "-", "BIOGRID"]
    for k in a, b:
        cells += ["-" if k == 9 else f"P0000{k}", f"Q0000{k}", f"NP_{k}|NP_{k}{k}"]
    return "\t".join(map(str, cells + ["-"] * 8))


def tab3(*rows):
    return "\n".join(["\t".join(TAB3), *rows, ""])


MIXED = tab3(
    row(1, 2),
    row(2, 1, "Affinity Capture-MS", paper=2, throughput="High Throughput"),
    row(2, 3, throughput="High Throughput|Low Throughput"),
    row(2, 3),
    row(3, 9, "PCA", throughput="High Throughput"),
    row(1, 4, "Affinity Capture-RNA"),
    row(1, 5, "Protein-RNA"),
    row(1, 6, "Negative Genetic", "genetic"),
    row(1, 7, taxa=(9606, 10090)),
)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"1 2", "2 3", "3 9"}),
        ({"throughput": "low"}, {"1 2", "2 3"}),
        ({"methods": ["two hybrid"]}, {"1 2", "2 3"}),
        ({"exclude_methods": "Two-hybrid,PCA"}, {"1 2"}),
        ({"min_publications": 2}, {"1 2"}),
        ({"interaction_type": "genetic"}, {"1 6"}),
        ({"rna_assays": True}, {"1 2", "2 3", "3 9", "1 4", "1 5"}),
        ({"id_type": "symbol"}, {"G1 G2", "G2 G3", "G3 G9"}),
        ({"id_type": "uniprot"}, {"P00001 P00002", "P00002 P00003", "P00003 Q00009"}),
    ],
)
def test_biogrid_filters(write, edges, options, expected):
    assert edges(read_network(write(MIXED), **options)) == expected


def test_every_row_is_accounted_for(write):
    dropped = read_network(write(MIXED)).origin.dropped
    assert dropped == {"RNA assay": 2, "between species": 1, "not physical": 1, "repeated interaction": 2}


def test_without_the_header_and_in_capitals(write, edges):
    for text in MIXED.partition("\n")[2], MIXED.upper(), "BioGRID, release 4\n\n" + MIXED.replace("\n", "\r\n"):
        assert edges(read_network(write(text))) == {"1 2", "2 3", "3 9"}


def test_numbers_that_went_through_a_data_frame(write):
    assert read_network(write(tab3(row("1.0", "2.0", taxa=("9606.0", 9606))))).nodes == ("1", "2")
    with pytest.raises(InputError, match=r"found 3\.32E\+02"):
        read_network(write(tab3(row("3.32E+02", 2))))


def test_a_missing_id_is_no_protein(write):
    network = read_network(write(MIXED), id_type="systematic")
    assert network.nodes == ("Dmel_CG1", "Dmel_CG2", "Dmel_CG3")
    assert network.origin.dropped["no systematic id"] == 1


def test_other_ids_join_and_a_gene_takes_its_best_hit(write):
    network = read_network(write(MIXED))
    assert network.labels == ("G1", "G2", "G3", "G9")
    ids = ["sp|P00001|A_HUMAN", "tr|Q00009|B_HUMAN", "NP_22.3", "CG3", "G2", "P00003-2", "101", "-"]
    assert list(network.locate(ids)) == [0, 3, 1, 2, 1, 2, -1, -1]
    other = read_network(write("x y"))
    assert join_hits([("NP_1", "x", 50), ("x", "Q00001", 90), ("P00001", "x", 70)], network, other).matrix[0, 0] == 90


def test_taxa(write, edges):
    assert edges(read_network(write(tab3(row(1, 2), row(1, 3, taxa=(9606, 10090)))))) == {"1 2"}
    path = write(tab3(row(1, 2), row(2, 3), row(4, 5, taxa=(559292, 559292))))
    assert edges(read_network(path, taxon=4932)) == {"4 5"}
    for taxon in None, 7227:
        with pytest.raises(InputError, match=r"9606 \(2 rows\), 559292 \(1 rows\); choose one with --taxon"):
            read_network(path, taxon=taxon)


def test_the_organism_archive_by_taxon_or_member(tmp_path, edges):
    host = row(1, 7, taxa=(9606, 37296))
    members = {
        "Homo_sapiens": tab3(row(1, 2), host, row(2, 3)),
        "Human_Herpesvirus_8": tab3(*[host] * 9, row(7, 8, taxa=(37296, 37296))),
        "Human_papillomavirus_9": tab3(*[row(1, 6, taxa=(9606, 10621))] * 9),
        "Saccharomyces_cerevisiae_S288c": tab3(row(4, 5, taxa=(559292, 559292))),
    }
    with zipfile.ZipFile(path := tmp_path / "all.zip", "w") as archive:
        for name, text in members.items():
            archive.writestr(f"BIOGRID-ORGANISM-{name}-4.4.1.tab3.txt", text)
    found = [edges(read_network(path, taxon=taxon)) for taxon in (9606, 37296, 4932)]
    assert found == [{"1 2", "2 3"}, {"7 8"}, {"4 5"}]
    assert edges(read_network(path, member="cerevisiae")) == {"4 5"}
    with pytest.raises(InputError, match="no file for taxon 7227"):
        read_network(path, taxon=7227)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (MIXED[:-40], {}, "line 10: expected 37 columns.*truncated"),
        (tab3(), {}, "empty"),
        (tab3(row(1, 7, taxa=(9606, 10090))), {}, "empty.*between species: 1"),
        (MIXED, {"exclude_methods": "Twohybird"}, "no row has the method Twohybird; choose from Affinity"),
        ("\n".join("\t".join(r.split("\t")[:24]) for r in MIXED.split("\n")), {"id_type": "uniprot"}, "tab3"),
    ],
    ids=["truncated", "no rows", "no species", "method", "tab2"],
)
def test_biogrid_errors(write, text, options, message):
    with pytest.raises(InputError, match=message):
        read_network(write(text), **options)


def mitab(b, kind="MI:0915", width=42, taxon=9606, molecule="MI:0326", negative="false", method="MI:0018"):
    cells = ["uniprotkb:P00001", b, "intact:EBI-1|entrez gene/locuslink:11", "-", "uniprotkb:ONE(gene name)", "-"]
    cells += [
        f'psi-mi:"{method}"(a method)',
        '"Doe J (2001)"',
        "imex:IM-1|pubmed:7",
        "taxid:9606(human)|taxid:9606(Man)",
    ]
    cells += [f"taxid:{taxon}", f'psi-mi:"{kind}"(a type)', *"--------", 'psi-mi:"MI:0326"(protein)']
    cells += [f'psi-mi:"{molecule}"(a molecule)', *"-" * 13, negative, *"-" * 10]
    return "\t".join(cells[:width]) + "\n"


@pytest.mark.parametrize("width", [15, 36, 42, 46])
@pytest.mark.parametrize("header", ["", "#ID(s) interactor A\tID(s) interactor B"])
def test_mitab_keeps_physical_pairs_of_proteins(write, width, header):
    rows = [
        mitab("uniprotkb:P00002", width=width),
        mitab("uniprotkb:P00003-2", "MI:0217", width, method="MI:0424"),
        mitab("uniprotkb:P00004", "MI:0403", width),
        mitab('chebi:"CHEBI:15422"', width=width),
        mitab("uniprotkb:P00005", width=width, taxon=10090),
    ]
    if width > 15:
        rows += (
            mitab("ensembl:ENSG1", width=width, molecule="MI:0250"),
            mitab("uniprotkb:P6", width=width, negative="true"),
        )
    path = write((header + "\tColumn" * (width - 2) + "\n") * bool(header) + "".join(rows))
    network = read_network(path)
    assert (network.nodes, network.labels) == (("P00001", "P00002", "P00003"), ("ONE", "", ""))
    assert list(network.locate(["11", "EBI-1", "uniprotkb:P00002", "sp|P00003|X_HUMAN"])) == [0, 0, 1, 2]
    assert read_network(path, methods="MI:0018").nodes == ("P00001", "P00002")


def test_a_truncated_mitab_file(write):
    with pytest.raises(InputError, match=r"line 3: expected 42 columns.*truncated"):
        read_network(write(2 * mitab("uniprotkb:P00002") + mitab("uniprotkb:P00003", width=30).rstrip()))


@pytest.mark.parametrize(
    ("name", "options", "size"),
    [
        ("biogrid/BIOGRID-GENE-114646-4.1.190.tab3.txt", {}, (209, 208)),
        ("biogrid/BIOGRID-ORGANISM-Human_Herpesvirus_8-3.5.165.tab2.txt", {"rna_assays": True}, (6, 3)),
        ("biogrid/BIOGRID-ORGANISM-Human_Herpesvirus_8-3.5.165.tab2.txt", {}, (4, 2)),  # one pair is Protein-RNA
        ("biogrid/biogrid_ecoli_single_id.mitab", {"id_type": "symbol", "taxon": 83333}, (61, 59)),
        ("intact/19696444_27.txt", {}, (4, 3)),
    ],
)
def test_real_downloads(data, name, options, size):
    network = read_network(data / name, **options)
    assert (network.n_nodes, network.n_edges) == size
