import pytest

from data_loaders import read_network, read_similarity
from ppialign import InputError, Network
from ppialign.model.hit_joining import join_hits

NETWORKS = Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")])
MIDDLE = "\t43.6\t463\t228\t7\t5\t443\t3\t456\t"
SAVED = {
    "triples": "a x 181 ; b y 30.5",
    "either direction": "x a 181 ; b y 30.5 ; q z 7",
    "best first": "a x 181 ; a x 116 ; b y 30.5",
    "best last": "a x 116 ; a x 181 ; b y 30.5 ; b x 0",
    "isobase": "a          x     181.000000\nb          y     30.500000\n",
    "bits under another name": "query subject evalue ; a x 181 ; b y 30.5",
    "spreadsheet": "\ufeffHits;;\r\nYeast;Fly;Bit score\r\na;x;181\r\nb;y;30,5\r\n",
    "blast": f"a\tx{MIDDLE}2e-67\t 181\nb\ty{MIDDLE}1.7\t30.5\n",
    "mmseqs": f"a\tx{MIDDLE}2.0E-67\t1.810E+02\t9\nb\ty{MIDDLE}1.700E+00\t30.5\t9\n",
    "outfmt 7": "# BLASTP\n# Fields: query id, bit score, score, subject acc.ver\na\t181\t9\tx\n# 1\nb\t30.5\t9\ty",
    "diamond header": "qseqid\tsseqid\tpident\tbitscore\tevalue\na\tx\t50\t181\t1e-50\nb\ty\t30\t30.5\t0.1\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_forms(write, form):
    assert join_hits(read_similarity(write(SAVED[form])), *NETWORKS).matrix.toarray().tolist() == [[181, 0], [0, 30.5]]


@pytest.mark.parametrize("text", ["a x 0.0 ; a y 1e-50 ; b y 1e-5", "id1 id2 E-value ; a x 0 ; a y 0.001 ; b y 0.5"])
def test_evalues_are_never_taken_for_scores(write, text):
    hits = read_similarity(write(text))
    scores = join_hits(hits, *NETWORKS).matrix
    assert (hits.score_type, hits.scores[0]) == ("evalue", 0)
    assert scores[0, 0] > scores[0, 1] > scores[1, 1] > 0


def test_small_scores_are_scores(write):
    assert list(read_similarity(write("a x 0.9 ; b y 0.02 ; a y 0")).scores) == [0.9, 0.02, 0]
    assert list(read_similarity(write("id1 id2 score ; a x 1e-5")).scores) == [1e-5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no hits"),
        ("a x 1e-5 ; b y 0.001", "cannot tell whether column 3 holds e-values or scores"),
        ("a x 0.0 ; b y 0.0 ; a y 0.01", "cannot tell whether column 3 holds e-values or scores"),
        ("a x 2e-9 ; b y 0.01 ; a y 0.5 ; b x 3", "cannot tell whether column 3 holds e-values or scores"),
        ("V1 V2 V3 ; a x 1e-5 ; b y 1e-8", "cannot tell whether column 3 holds e-values or scores"),
        ("id1 id2 score ; a x 1e-80", "the column score seems to hold e-values"),
        ("a x 5 ; b y nan", "line 2: expected a finite score"),
        ("id1 id2 bits ; a x 5 ; b y -3", "line 3: expected a finite score"),
        ("a x high ; b y 3", "line 1: expected a finite score.*'high'"),
        ("a x 5 ; b y ; b x 4", "line 2: expected 3 columns, found 2"),
        ("a 0.5 ; b 7", "line 1: expected 3 columns, found 2"),
        ("a x 1e-50 181", "line 1: cannot tell which of the 4 columns"),
        (f"a\tx{MIDDLE}181\t2e-67\n", "cannot tell which of the 12 columns"),
        (f"a\tx{MIDDLE}2e-67\t181\n" * 2 + "b\ty\t43", "line 3: expected 12 columns.*truncated"),
        (">a ; MKV", "--sequences"),
        ("a BL_ORD_ID:3 50", r"no hit joins.*\(a\) and \(BL_ORD_ID:3\).*\(a, b\) and \(x, y\).*--id-map"),
    ],
)
def test_errors(write, text, message):
    with pytest.raises(InputError, match=rf"input\.txt.*{message}"):
        join_hits(read_similarity(write(text)), *NETWORKS)


def test_real_tables(data):
    sizes = {"tab_2226_tblastn_001.txt": 12, "tab_2226_tblastn_011.txt": 12, "orthofinder_Blast0_1.txt": 1292}
    assert {name: len(read_similarity(data / "blast" / name)) for name in sizes} == sizes
    names = (f"string/{taxon}.protein.physical.links.full.v12.0.txt.gz" for taxon in (511145, 224308))
    hits = read_similarity(data / "blast/bsub_ecoli.diamond.tsv.gz")
    assert all(
        share["with_hit"] > 800 for share in join_hits(hits, *(read_network(data / name) for name in names)).coverage()
    )


def test_weak_evalues_are_refused_in_python_too():
    with pytest.raises(InputError, match="look like e-values"):
        join_hits([("a", "x", 1e-9), ("b", "y", 1e-3)], *NETWORKS)


@pytest.mark.parametrize(
    ("text", "name", "options", "expected"),
    [
        ("a x 181 ; b y 30", "hits", {}, ("similarity", 181)),
        ("a x 181 ; b y 30", "A-B.evals", {}, ("bits", 181)),
        ("a x 181 ; b y 30", "hits", {"score_type": "distance"}, ("distance", 181)),
        ("a x 1e-5 ; b y 0.001", "hits", {"score_type": "evalue"}, ("evalue", 1e-5)),
        ("a x -0.25 ; b y 0.9", "hits", {}, ("similarity", -0.25)),
        ("query subject evalue ; a x 181", "hits", {}, ("bits", 181)),
        ("query subject pident ; a x 95", "hits", {}, ("similarity", 95)),
        (SAVED["blast"], "hits", {}, ("bits", 181)),
        (SAVED["blast"], "hits", {"score_type": "evalue"}, ("evalue", 2e-67)),
        (SAVED["mmseqs"], "hits", {"columns": "6 std qlen"}, ("bits", 181)),
        ("a x 95 20 1e-3 38", "hits", {"columns": "6 qseqid sseqid pident length evalue bitscore"}, ("bits", 38)),
        ("a x 95 1e-3", "hits", {"columns": '-outfmt "6 qacc sacc pident evalue"'}, ("evalue", 1e-3)),
        ("38 a x", "hits", {"columns": "bits,query,target"}, ("bits", 38)),
    ],
)
def test_scores_stay_as_given_and_have_a_type(write, text, name, options, expected):
    hits = read_similarity(write(text, name), **options)
    assert (hits.score_type, hits.scores[0], hits.ids[hits.first[0]], hits.z_scores) == (*expected, "a", None)


def test_columns_must_fit_the_rows(write):
    with pytest.raises(InputError, match=r"3 columns are named.*the rows have 4"):
        read_similarity(write("a x 95 38"), columns="6 qseqid sseqid bitscore")


def test_the_smallest_distance_is_the_best_hit(write):
    hits = read_similarity(write("query subject distance ; a x 0.0 ; a y 0.9 ; b y 0.1 ; b x 0.8"))
    assert join_hits(hits, *NETWORKS).matrix.toarray().argmax(axis=1).tolist() == [0, 1]


def test_the_z_scores_of_a_second_search(write):
    hits = read_similarity(write("protein1\tprotein2\tbit_score\tz_score\na\tx\t181\t\nb\ty\t21\t4.5\n"))
    assert (hits.score_type, hits.scores.tolist(), str(hits.z_scores.tolist())) == ("bits", [181, 21], "[nan, 4.5]")


@pytest.mark.parametrize("name", ["p.value", "FDR", "rank", "cosineDist"])
def test_a_column_in_which_lower_is_better_is_not_taken_for_scores(write, name):
    path = write(f"query target {name} ; a x 0.01 ; b y 0.9")
    with pytest.raises(InputError, match=r"lower seems to be better.*--score-type"):
        read_similarity(path)
    assert read_similarity(path, "distance").score_type == "distance"
