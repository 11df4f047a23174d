"""One network, a triangle with a tail, as each source writes it."""

import json
import zipfile
from datetime import date

import openpyxl
import pytest

from data_loaders import held_in_input, read_fasta, read_network
from data_loaders.text import files, workbooks
from ppialign import InputError

KITE = [(1, 2, 0.9), (2, 3, 0.8), (1, 3, 0.7), (3, 4, 0.6)]


def kite(row, header=""):
    return header + "\n" * bool(header) + "".join(row.format(a=a, b=b, w=w) + "\n" for a, b, w in KITE)


def mitab(a, b, *, other=("-", "-"), method='psi-mi:"MI:0018"(two hybrid)', papers="pubmed:1", **more):
    kind, taxa = more.get("kind", 'psi-mi:"MI:0915"(physical association)'), more.get("taxa", (9606, 9606))
    cells = [a, b, *other, "-", "-", method, "-", papers, *(f"taxid:{t}" for t in taxa), kind, "-", "-", "-"]
    return "\t".join([*cells, *more.get("rest", ())])


def cx2(**changes):
    declared = {"nodes": {"name": {"a": "n"}, "represents": {"a": "r"}}, "edges": {"Score": {"a": "s", "v": 0.6}}}
    nodes = [
        {"id": k, "v": {"n": f"SYM{k}", "r": f"uniprot:P0000{k}", "alias": [f"ncbigene:{k}", "hgnc:9"]}}
        for k in (1, 2, 3, 4)
    ]
    edges = [{"id": k, "s": a, "t": b, "v": {"s": w} if b < 4 else {}} for k, (a, b, w) in enumerate(KITE)]
    aspects = {"attributeDeclarations": [declared], "edges": edges[:2], "nodes": nodes, "status": [{"success": True}]}
    parts = [{name: elements} for name, elements in (aspects | changes).items()]
    return json.dumps([{"CXVersion": "2.0", "hasFragments": True}, *parts, {"edges": edges[2:]}])


IREFINDEX = [*"-----", "MI:0326(protein)", "MI:0326(protein)", *"-" * 13, "false", *"-" * 18]
DIP_HEADER = "ID interactor A\tID interactor B" + "\tColumn" * 7 + "\tTaxid interactor A" + "\tColumn" * 6 + "\t"
DIP = kite(
    mitab(
        "DIP-{a}N|refseq:NP_{a}|uniprotkb:P0000{a}",
        "DIP-{b}N|uniprotkb:P0000{b}",
        method="MI:0018(two hybrid)|MI:0019(coimmunoprecipitation)",
        papers="pubmed:1|pubmed:DIP-1S|pubmed:2|pubmed:DIP-2S",
        kind="MI:0218(physical interaction)|MI:0218(physical interaction)",
        rest=["dip:0002(small scale)", "", "-"],
    ),
    DIP_HEADER,
).replace("|uniprotkb:P00004", "")
API = "stringId_A\tstringId_B\tpreferredName_A\tpreferredName_B\tncbiTaxonId\tscore\tnscore\tescore\ttscore"
# Each source's format, file, the id of protein 3, its other ids, and whether it has weights.
SOURCES = {
    "hippie": (
        "hippie",
        kite("S{a}_HUMAN\t{a}\tS{b}_HUMAN,T{b}_HUMAN\t{b}\t{w}\texperiments:in vivo;pmids:1,2"),
        "3",
        "S3_HUMAN T3_HUMAN",
        True,
    ),
    "bioplex": (
        "bioplex",
        kite(
            '{a}\t{b}\t"P0000{a}"\t"P0000{b}-2"\t"SYM{a}"\t"SYM{b}"\t1e-9\t0.1\t{w}',
            "GeneA\tGeneB\tUniprotA\tUniprotB\tSymbolA\tSymbolB\tpW\tpNI\tpInt",
        ),
        "3",
        "P00003 SYM3",
        True,
    ),
    "bioplex 2": (
        "bioplex",
        kite(
            "{a}\t{b}\tUNKNOWN\tP0000{b}\tSYM{a}\tSYM{b}\t0\t0\t{w}",
            "GeneA\tGeneB\tUniprotA\tUniprotB\tSymbolA\tSymbolB\tp(Wrong)\tp(No Interaction)\tp(Interaction)",
        ),
        "3",
        "P00003 SYM3",
        True,
    ),
    "bioplex directed": (
        "bioplex",
        kite("{a}\tSYM{a}\t{b}\tSYM{b}", "Bait GeneID\tBait Symbol\tPrey GeneID\tPrey Symbol"),
        "3",
        "SYM3",
        False,
    ),
    "huri": ("edges", kite("ENSG0000000000{a}\tENSG0000000000{b}"), "ENSG00000000003", "ENSG00000000003.7", False),
    "huri psi": (
        "mitab",
        kite(
            mitab(
                "uniprotkb:P0000{a}-1",
                "uniprotkb:P0000{b}",
                other=["ensembl:ENST0000000000{a}.1|ensembl:ENSG0000000000{a}.8", "-"],
                papers="unassigned1304",
                kind="psi-mi:MI:0915(physical association)",
            )
        ),
        "P00003",
        "ENSG00000000003",
        False,
    ),
    "hint": (
        "hint",
        kite(
            "P0000{a}\tP0000{b}-1\tSYM{a}\t\t1:0018:HT:binary|2:0096:LC:binary\t9606\tTrue\t",
            "Uniprot_A\tUniprot_B\tGene_A\tGene_B\tpmid:method:quality:type\ttaxid\thigh_quality\tPDB_IDs",
        ),
        "P00003",
        "SYM3",
        False,
    ),
    "older hint": (
        "hint",
        kite(
            "P0000{a}\tP0000{b}\tSYM{a}\tSYM{b}\tORF{a}\t\t\t\t1:0018:HT",
            "Uniprot_A\tUniprot_B\tGene_A\tGene_B\tORF_A\tORF_B\tAlias_A\tAlias_B\tpmid:method:quality",
        ),
        "P00003",
        "SYM3 ORF3",
        False,
    ),
    "mentha": (
        "mentha",
        kite(
            "P0000{a};SYM{a};9606;P0000{b};SYM{b};9606;{w};1 2 3 ",
            "Protein A;Gene A;Taxon A;Protein B;Gene B;Taxon B;Score;PMID",
        )
        + "P00001;SYM1;9606;Q00001;TAT;11676;0.5;1 \n",
        "P00003",
        "SYM3",
        True,
    ),
    "dip": ("mitab", DIP, "DIP-3N", "P00003 NP_3", False),
    "irefindex": (
        "mitab",
        kite(
            mitab(
                "uniprotkb:P0000{a}",
                "uniprotkb:P0000{b}",
                other=["entrezgene/locuslink:{a}|irogid:4", "-"],
                kind="-",
                rest=IREFINDEX,
            )
        )
        + mitab("complex:abc", "uniprotkb:P00001", rest=IREFINDEX)
        + "\n",
        "P00003",
        "3",
        False,
    ),
    "string api": (
        "string",
        kite("9606.E{a}\t9606.E{b}\tSYM{a}\tSYM{b}\t9606\t{w}\t0\t{w}\t0", API),
        "9606.E3",
        "SYM3 E3",
        True,
    ),
    "string upload": (
        "string",
        kite("STRG0A00XYZ.P0000{a} STRG0A00XYZ.P0000{b} {w}", "protein1 protein2 combined_score"),
        "STRG0A00XYZ.P00003",
        "P00003",
        True,
    ),
    "cytoscape": (
        "cytoscape",
        kite(
            '"binds","SYM{a} (binds) SYM{b}","false","binds","SYM{a} (binds) SYM{b}"',
            '"interaction","name","selected","shared interaction","shared name"',
        ),
        "SYM3",
        "",
        False,
    ),
    "cytoscape with scores": (
        "cytoscape",
        kite("7{a}{b},S (x){a} (pp) S (x){b},pp,{w}", "SUID,name,interaction,stringdb::score"),
        "S (x)3",
        "",
        True,
    ),
    "cx2": ("cx2", cx2(), "SYM3", "P00003 3", True),
}


@pytest.mark.parametrize("source", SOURCES)
def test_each_source_gives_the_kite(write, source):
    format, text, hub, aliases, weighted = SOURCES[source]
    network = read_network(write(text))
    assert (network.origin.format, network.degrees.tolist(), network.names[2]) == (format, [2, 2, 3, 1], hub)
    assert all(network.locate(aliases.split()) == 2)
    assert list(network.edge_attributes.get("weight", ())) == [0.9, 0.7, 0.8, 0.6] * weighted
    if weighted:
        strong = read_network(write(text), min_score=0.8)
        assert strong.n_edges == 2 and held_in_input(strong, [(strong.nodes[0], hub)]).all()


@pytest.mark.parametrize(("source", "papers"), [("dip", 2), ("hint", 2), ("mentha", 3), ("hippie", 2)])
def test_every_paper_of_a_row_counts(write, source, papers):
    path = write(SOURCES[source][1])
    assert read_network(path, min_publications=papers).n_edges == 4
    with pytest.raises(InputError, match=f"empty.*fewer than {papers + 1} publications: 4"):
        read_network(path, min_publications=papers + 1)


def test_huri_by_gene(write):
    text = kite(
        mitab(
            "-",
            "uniprotkb:P00009",
            other=[f"ensembl:ENSP0000000000{{{k}}}.1|ensembl:ENSG0000000000{{{k}}}.8" for k in "ab"],
        )
    )
    assert read_network(write(text), id_type="ensembl").names[2] == "ENSG00000000003"


def test_isoforms_and_chains_merge_unless_they_are_wanted(write):
    text = kite(mitab("uniprotkb:P0000{a}", "uniprotkb:P0000{b}-2")).replace("4-2", "4-PRO_0000000007")
    assert read_network(write(text)).nodes == ("P00001", "P00002", "P00003", "P00004")
    assert read_network(write(text), isoforms=True).n_nodes == 6


@pytest.mark.parametrize(
    ("options", "size"),
    [
        ({"methods": "MI:0018"}, 3),
        ({"methods": "Two-hybrid"}, 3),
        ({"methods": "MI:0397"}, 1),
        ({"exclude_methods": "mi:0018"}, 1),
    ],
)
def test_a_method_includes_those_below_it(write, options, size):
    methods = (
        "MI:0399(two hybrid fragment pooling approach)",
        'psi-mi:"MI:0397"(array)',
        "MI:1356",
        "MI:0096(pull down)",
    )
    rows = (
        mitab(f"uniprotkb:P0000{a}", f"uniprotkb:P0000{b}", method=m)
        for (a, b, _), m in zip(KITE, methods, strict=True)
    )
    assert read_network(write("\n".join(rows)), **options).n_edges == size


def test_a_row_without_a_type_is_judged_by_its_method(write):
    rows = [mitab("uniprotkb:P00001", f"uniprotkb:Q0{m}", method=f"MI:{m}", kind="-") for m in ("0492", "0441", "0416")]
    assert read_network(write("\n".join(rows))).nodes == ("P00001", "Q00492")


def test_a_protein_has_one_id_and_a_number_belongs_to_its_database(write, edges):
    rows = [
        mitab("geneid:1", "geneid:2", other=["uniprotkb:P00001", "-"]),
        mitab("geneid:2", "geneid:3"),
        mitab("uniprotkb:P00001", "biogrid:2"),
        mitab("biogrid:7", "geneid:3", other=["geneid:1", "-"]),
    ]
    assert edges(read_network(write("\n".join(rows)))) == {"1 2", "2 3", "1 biogrid:2", "1 3"}


def test_a_species_and_its_strain_are_one_network_but_two_strains_are_not(write):
    def read(*taxa, **options):
        rows = (
            mitab(f"uniprotkb:P0000{a}", f"uniprotkb:P0000{b}", taxa=t)
            for (a, b, _), t in zip(KITE, taxa, strict=False)
        )
        return read_network(write("\n".join(rows)), **options).n_edges

    for taxon in None, 4932, 559292:
        assert read((4932, 4932), (559292, 559292), (4932, 559292), taxon=taxon) == 3
    strains = (316407, 316407), (511145, 511145), (83333, 83333)
    assert read(*strains, taxon=511145) == 2
    with pytest.raises(InputError, match="several taxa"):
        read(*strains)


def test_intacts_archive(tmp_path):
    row = mitab("uniprotkb:P0000{a}", "uniprotkb:P0000{b}")
    with zipfile.ZipFile(path := tmp_path / "intact.zip", "w") as archive:
        archive.writestr("intact.txt", kite(row.replace("9606", "7227").replace(":P", ":Q")) * 300 + kite(row))
        archive.writestr("intact_negative.txt", row.format(a=1, b=4) + "\n")
    assert read_network(path, taxon=9606).degrees.tolist() == [2, 2, 3, 1]


@pytest.mark.parametrize(
    ("links", "info"),
    [
        ("STRG0A00XYZ.protein.links.v12.0.txt", "STRG0A00XYZ.protein.info.v12.0.txt"),
        ("STRG0A00XYZ.protein.physical.links.full.v12.0.onlyAB.txt", "STRG0A00XYZ.protein.info.v12.0.txt"),
    ],
)
def test_an_uploaded_proteome_finds_its_info_and_its_sequences(write, links, info):
    write(
        "#string_protein_id\tpreferred_name\tprotein_size\tannotation\nSTRG0A00XYZ.P00001\tabcA\t9\tA kinase.\n", info
    )
    network = read_network(write(SOURCES["string upload"][1], links))
    assert (network.labels[:2], network.descriptions[:2]) == (("abcA", ""), ("A kinase.", ""))
    assert read_fasta(write(">P00002\nMKV\n")).named_for(network).ids == ("STRG0A00XYZ.P00002",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (cx2()[:-9], "truncated JSON"),
        (cx2(status=[{"success": False}]), "export failed"),
        (cx2(edges=[{"s": 1, "t": 7}]), "undeclared node 7"),
        (cx2(edges=[{"s": 1}]), "edges with s and t"),
        ('[{"CXVersion": "2.0"},' + "[" * 100_000, "edges with s and t"),
        ('[{"numberVerification": []}]', "JSON other than CX2"),
        (SOURCES["cytoscape"][1] + '"binds","Edge 7","false","binds","Edge 7"\n', "line 6: expected a name such as"),
    ],
    ids=range(7),
)
def test_errors(write, text, message):
    with pytest.raises(InputError, match=message):
        read_network(write(text))


def test_json_may_be_one_long_line_up_to_its_own_limit(write, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE", 100)
    assert read_network(write(cx2())).n_edges == 4
    monkeypatch.setattr(files, "MAX_JSON", 100)
    with pytest.raises(InputError, match="JSON above the limit"):
        read_network(write(cx2()))


@pytest.fixture
def workbook():
    book = openpyxl.Workbook()
    book.active.title = "Empty"
    sheet = book.create_sheet("Table S1")
    for row in [["Supplementary table"], [], [None, "Bait", "Prey", "Score"], *([None, *edge] for edge in KITE)]:
        sheet.append(row)
    return book


def test_a_workbook(tmp_path, workbook):
    workbook.save(path := tmp_path / "book")
    network = read_network(path)
    assert (network.nodes, network.edge_attributes["weight"].max()) == (("1", "2", "3", "4"), 0.9)
    workbook.create_sheet("Table S2").append(["x", "y"])
    workbook.save(path)
    assert read_network(path, member="s2").nodes == ("x", "y")
    with pytest.raises(InputError, match=r"2 sheets with cells \(Table S1, Table S2\).*--member"):
        read_network(path)


def test_date_and_error_cells_are_no_proteins(tmp_path, workbook):
    workbook["Table S1"].append([None, date(2024, 9, 2), 1, 0.5])
    workbook.save(path := tmp_path / "book.xlsx")
    assert read_network(path).origin.dropped == {"spreadsheet date": 1}
    workbook["Table S1"].append([None, 1, "#N/A", 0.5])
    workbook.save(path)
    assert read_network(path).origin.dropped == {"spreadsheet date": 1, "spreadsheet error": 1}


def test_a_far_cell_is_refused_before_the_sheet_is_loaded(tmp_path, workbook):
    workbook["Table S1"]["XFD1000000"] = 1
    workbook.save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match=f"limit of {workbooks.MAX_CELLS:,} cells"):
        read_network(tmp_path / "book.xlsx")
