import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_loaders import read_annotations, read_ontology, read_truth
from ppialign import InputError, Network


def gaf(protein, term, evidence, qualifier="enables"):
    cells = "DB", protein, f"{protein}sym", qualifier, f"GO:{term:07}", "PMID:1", evidence, "", "F", "a name", "Y1|Y2"
    return "\t".join(cells) + "\tprotein\ttaxon:1\t20200101\tDB\t\t\n"


GAF = "!gaf-version: 2.2\n" + "".join(
    gaf(*row)
    for row in [
        ("P1", 1, "IDA"),
        ("P1", 2, "IEA"),
        ("P1", 3, "IPI"),
        ("P1", 4, "IMP", "NOT|enables"),
        ("P2", 3674, "ND"),
        ("P3", 5, "HDA", ""),
    ]
)
GENE2GO = (
    "#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\tPubMed\tCategory\n"
    "9606\t7\tGO:0000001\tIDA\tenables\tfirst term\t1|2\tFunction\n"
    "9606\t7\tGO:0000002\tIBA\t-\tsecond term\t-\tProcess\n"
    "9606\t8\tGO:0000003\tIDA\tNOT enables\tthird term\t-\tFunction\n"
)
OBO = """format-version: 1.2

[Term]
id: GO:0008150
name: biological_process
is_a: BFO:0000015 ! process

[Term]
id: GO:0000001
name: whole
is_a: GO:0008150 ! biological_process

[Term]
id: GO:0000002
name: part
alt_id: GO:0000020
relationship: part_of GO:0000001 {source="x"} ! whole
relationship: regulates GO:0000003 ! other

[Term]
id: GO:0000004
is_obsolete: true
replaced_by: GO:0000002

[Term]
id: GO:0000005
is_obsolete: true

[Typedef]
id: part_of
"""


@pytest.mark.parametrize(
    "text",
    [GAF, GAF.replace("\n", "\r\n"), GAF.replace("\t", ","), GAF.partition("\n")[2], "Exported terms\n" + GAF],
)
def test_gaf_drops_what_says_nothing_or_was_inferred(write, text):
    found = read_annotations(write(text, "a.gaf"))
    assert found.terms == {"P1": {"GO:0000001"}, "P2": set(), "P3": {"GO:0000005"}}
    assert (found.negated, found.symbols["P1"], found.synonyms["P1"]) == ({"P1": {"GO:0000004"}}, "P1sym", ["Y1", "Y2"])
    reasons = "inferred from sequence", "inferred from interactions", "negated (NOT)", "no data (ND)"
    assert found.dropped == dict.fromkeys(reasons, 1)


def test_all_evidence_keeps_inferred_terms_but_not_negated_ones(tmp_path):
    (tmp_path / "a.gaf.gz").write_bytes(gzip.compress(GAF.encode()))
    found = read_annotations(tmp_path / "a.gaf.gz", all_evidence=True)
    assert (found.terms["P1"], found.terms["P2"]) == ({"GO:0000001", "GO:0000002", "GO:0000003"}, set())


@pytest.mark.parametrize("text", [GENE2GO, GENE2GO[1:], GENE2GO.partition("\n")[2]])
def test_gene2go(write, text):
    found = read_annotations(write(text, "gene2go"))
    assert (found.format, found.terms) == ("gene2go", {"7": {"GO:0000001"}, "8": set()})
    assert found.term_names["GO:0000001"] == "first term"


def test_other_tables_are_read_by_their_header(write):
    rows = "Note,GO_ID,Qualifier,Gene,Evidence", "x,GO:0000001,,a,IDA", "x,GO:0000002,,a,IEA", "x,GO:0000003,NOT,a,IDA"
    assert read_annotations(write("\n".join([*rows, "x,,,b,"]), "a.csv")).terms == {"a": {"GO:0000001"}}


def test_gene2go_skips_other_species_without_losing_the_networks(write, monkeypatch):
    monkeypatch.setattr("data_loaders.text.tables.PIECE", 1 << 20)
    rows = "".join(f"1\t{gene}\tGO:0000001\tIDA\t-\t{'name ' * 40}\t-\tFunction\n" for gene in range(20_000))
    found = read_annotations(write(rows, "gene2go"), networks=[Network.from_edges([("19998", "19999")])])
    assert found.terms["19998"] == {"GO:0000001"}
    assert "10000" not in found.terms


@pytest.mark.parametrize(
    "text",
    [
        "a 16021 5\nb 7\n",
        "a\t0016021\t0000005\nb\t0000007\nc\n",
        "a GO0016021 GO0000005 GO0000005\nb GO0000007\n",
        "protein\tterm\na\tGO:0016021\na\tGO:0000005\nb\tGO:0000007\nc\tNA\n",
        "a\tGO:0016021; GO:0000005\nb\tGO:0000007\n",
        "a GO:0016021|GO:0000005\nb GO:0000007\n",
        "a GO:0016021,GO:0000005\nb GO:0000007\n",
        "\ufeffa;16021;5\r\nb;7;\r\n",
    ],
)
def test_lists_of_terms(write, text):
    terms = read_annotations(write(text, "a.annos")).terms
    assert {protein: own for protein, own in terms.items() if own} == {
        "a": {"GO:0016021", "GO:0000005"},
        "b": {"GO:0000007"},
    }


def test_other_vocabularies_stay_as_they_are(write):
    assert read_annotations(write("a1\tFO1\na2\tFO2\n", "a.fo")).terms == {"a1": {"FO1"}, "a2": {"FO2"}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GAF + "DB\tP4\tsym\tenables\tGO:00", "line 8: expected a GO id in column 5"),
        (GENE2GO + "9606\t9\tnucleus\tIDA\n", "line 5: .*GO id in column 3"),
        ("a\tGO:0000001\tIEA\nb\tGO:0000002\tIDA\n", "line 1: expected GO terms after the protein, found IEA"),
        ("a 1 2 x\nb 3 4\n", "line 1: .*found x"),
        ("a 1 2\nb 3 4.5\n", "line 2: .*found 4.5"),
        ("!gaf-version: 2.2\n", "no annotations"),
        ("a\nb\n", "no annotations"),
        (OBO, "--ontology"),
    ],
)
def test_bad_annotations_name_the_line_and_the_cause(write, text, message):
    with pytest.raises(InputError, match=message):
        read_annotations(write(text, "bad.txt"))


@pytest.mark.parametrize("text", [OBO, OBO.replace("\n\n", "\n"), OBO.replace("\n", " \r\n\r\n")])
def test_ontology(write, text):
    ontology = read_ontology(write(text, "go.obo"))
    assert ontology.lineage("GO:0000002") == {"GO:0000002", "GO:0000001"}
    assert ontology.current == {"GO:0000020": "GO:0000002", "GO:0000004": "GO:0000002", "GO:0000005": None}
    assert ontology.names["GO:0000002"] == "part"


def test_another_ontology_has_its_own_root_and_may_have_a_cycle(write):
    stanzas = "".join(f"[Term]\nid: X:{a}\nis_a: X:{b}\nis_a: X:0\n\n" for a, b in ("12", "21"))
    assert read_ontology(write(stanzas, "x.obo")).lineage("X:1") == {"X:1", "X:2"}


@pytest.mark.parametrize(
    ("text", "message"),
    [(GAF, r"no \[Term\]"), ("[Term]\nname: x\n", "line 1: .* without an id"), ("[Term]\nid: A\nis_a:\n", "line 3")],
)
def test_bad_ontologies(write, text, message):
    with pytest.raises(InputError, match=message):
        read_ontology(write(text, "bad.obo"))


@given(
    st.sampled_from([GAF, GENE2GO, OBO]),
    st.integers(0, 400),
    st.integers(0, 40),
    st.text('\t\n :!{}[],"0aé', max_size=4),
)
def test_damage_is_read_or_refused_in_one_line(tmp_path_factory, text, start, length, filler):
    path = tmp_path_factory.getbasetemp() / "damaged.txt"
    path.write_bytes((text[:start] + filler + text[start + length :]).encode())
    for read in read_annotations, read_ontology, read_truth:
        try:
            read(path)
        except InputError as error:
            assert str(error).startswith(str(path)) and "\n" not in str(error)


def test_real_files(data):
    yeast = read_annotations(data / "go" / "goa_yeast.gaf")
    assert yeast.dropped == {"no data (ND)": 370, "inferred from sequence": 142, "inferred from interactions": 10}
    assert read_annotations(data / "isobase" / "scere.annos").terms["sc2808"] >= {"GO:0070178", "GO:0008721"}
    lineage = read_ontology(data / "go" / "go-nucleus.obo").lineage("GO:0005634")
    assert "GO:0043231" in lineage and all(term.startswith("GO:") and term != "GO:0005575" for term in lineage)
