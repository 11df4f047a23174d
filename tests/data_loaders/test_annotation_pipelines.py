import csv
import io

import pytest

from data_loaders import read_annotations
from ppialign import InputError, Network
from ppialign.model.functions import join_annotations

EGGNOG = (
    "## emapper-2.1.12\n"
    "#query\tseed_ortholog\tevalue\tscore\teggNOG_OGs\tmax_annot_lvl\tCOG_category\tDescription\tPreferred_name\tGOs\tEC\n"
    "g1\t9606.ENSP01\t3e-90\t310.0\tCOG5277@1|root\t33208|Metazoa\tZ\tsee GO:0000009\tACT\tGO:0005884,GO:0005524\t-\n"
    "g2\t7227.FBpp02\t0.0\t911.0\tCOG0001@1|root\t33208|Metazoa\tS\t-\t-\t-\t3.6.4.1\n"
    "## 2 queries scanned\n"
)
OLD_EGGNOG = (
    "#query_name\tseed_eggNOG_ortholog\tseed_ortholog_evalue\tseed_ortholog_score\tpredicted_gene_name\tGO_terms\tKEGG_KOs\n"
    "g1\t9606.ENSP01\t3e-90\t310.0\tACT\tGO:0005524,GO:0005884\tK05692\n"
    "g2\t7227.FBpp02\t0\t911.0\t\t\t\n"
)
INTERPROSCAN = (
    "g1\t9f\t375\tPfam\tPF00022\tActin\t4\t375\t2E-99\tT\t02-03-2025\tIPR004000\tActin\tGO:0005524(InterPro,PANTHER)\t-\n"
    "g1\t9f\t375\tPANTHER\tPTHR1\t\t1\t370\t0.0\tT\t02-03-2025\t-\t-\tGO:0005884(PANTHER)|GO:0005524\n"
    "g2\t7c\t90\tCoils\tCoil\tCoil\t5\t40\t-\tT\t02-03-2025\n"
)


def as_csv(text):
    file = io.StringIO()
    csv.writer(file).writerows(line.split("\t") for line in text.splitlines())
    return file.getvalue()


@pytest.mark.parametrize("saved", [str, as_csv, lambda text: text.replace("#query", "query"), "A title\n".__add__])
@pytest.mark.parametrize(
    ("text", "pipeline"),
    [
        (EGGNOG, "eggNOG-mapper"),
        (EGGNOG.split("\n", 2)[2], "eggNOG-mapper"),
        (OLD_EGGNOG, "eggNOG-mapper"),
        (INTERPROSCAN, "InterProScan"),
    ],
)
def test_terms_are_found_and_known_to_be_inferred(write, text, pipeline, saved):
    path = write(saved(text))
    found = read_annotations(path)
    assert (found.format, found.inferred) == (pipeline, {"g1": {"GO:0005524", "GO:0005884"}})
    assert found.terms == {"g1": set(), "g2": set()}
    assert read_annotations(path, all_evidence=True).terms == {"g1": {"GO:0005524", "GO:0005884"}, "g2": set()}


def test_they_feed_a_prediction_and_no_score(write):
    found, network = read_annotations(write(EGGNOG)), Network.from_edges([("g1", "g2")])
    functions = join_annotations(found, None, network, inferred=True)
    assert functions.stated[0].sum(axis=1).tolist() == [2, 0] and not functions.curated[0].any()
    assert functions.inputs[0]["dropped"] == {}
    with pytest.raises(InputError, match=r"2 inferred from sequence.*no independent truth"):
        join_annotations(found, None, network)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (INTERPROSCAN.splitlines()[2], "without any GO term; run it with --goterms"),
        ("g1\t9606.ENSP01\t3e-90\t310.0\n", "give its .emapper.annotations file"),
        (EGGNOG.partition("05524")[0], "line 3: expected a whole row of eggNOG-mapper"),
        (INTERPROSCAN + "g3\tGO:0000001\n", "line 4: expected a whole row of InterProScan"),
    ],
)
def test_a_table_without_terms_or_cut_short_is_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        read_annotations(write(text))


@pytest.mark.parametrize(
    "text",
    [
        "query\tGOs\ng1\tGO:0005884,GO:0005524\ng2\t-\n",
        ',GOs,Preferred_name,#query\n0,"GO:0005884,GO:0005524",ACT,g1\n1,-,-,g2\n',
    ],
)
def test_eggnogs_terms_stay_inferred_when_columns_are_cut_or_moved(write, text):
    found = read_annotations(write(text))
    assert (found.terms, found.inferred) == ({"g1": set(), "g2": set()}, {"g1": {"GO:0005884", "GO:0005524"}})


def test_a_cut_table_without_terms_is_refused(write):
    with pytest.raises(InputError, match="without any GO term"):
        read_annotations(write("query\tGOs\ng1\t-\n"))


def test_gff_points_to_the_table(write):
    with pytest.raises(InputError, match="give InterProScan's TSV"):
        read_annotations(write("##gff-version 3\ng1\t.\tpolypeptide\t1\t376\t.\t+\t.\tID=g1\n"))
