import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_loaders import read_counterparts, read_matching
from ppialign import InputError, Network
from ppialign.tables import write_table


def networks(*names):
    return [Network.from_edges([], nodes) for nodes in names or ("abc", "xyz")]


@pytest.mark.parametrize(
    "text",
    [
        "a x ; b y",
        "x a ; y b",
        "a x ; y b ; a x",
        "protein1\tprotein2\na\tx\nb\ty\n",
        "Hefe,Fliege ; a,x ; b,y",
        "sp1 sp2 ; a x ; b y",
        "A B ; a x ; b y",
        "Known orthologs ; yeast\tfly\na\tx\nb\ty",
        "a x 0.5 ; b y 7",
        "a x ; b y ; c - ; NA z",
        "a\tx\t1\nb\ty\t1\nc\t\t0\n\tz\t0\n",
    ],
)
def test_forms(write, text):
    assert read_matching(write(text), *networks()).pairs == [("a", "x"), ("b", "y")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no pairs"),
        ("a x ; b y ; a z", "line 3: a is paired with z, but with x at line 1; .*one-to-one"),
        ("a x ; b x", "line 2: x is paired with b, but with a at line 1; .*many-to-many"),
        ("a b x y ; c z", "line 1: a group of 4 proteins.*many-to-many"),
        ("a\tx,y\nb\tz", "line 1: a group of proteins in one cell.*many-to-many"),
        ("a x ; b q", "line 2: q is in neither network"),
        ("q w ; b y", "line 1: q is in neither network"),
        ("a x ; b c", "line 2: c is not in the second network"),
        ("a x ; b ; c z", "line 2: expected two ids"),
        ("p1 q1 ; p2 q2", r"no pair joins.*\(p1, p2\) and \(q1, q2\).*\(a, b, c\)"),
        ("protein1 protein2 confidence ; a x 1 ; b y 0.5 ; c z x", "line 4: expected a confidence"),
        ("protein1 protein2 confidence ; a x nan", "line 2: expected a confidence"),
    ],
)
def test_errors(write, text, message):
    with pytest.raises(InputError, match=rf"input\.txt.*{message}"):
        read_matching(write(text), *networks())


def test_unknown_proteins_can_be_set_aside(write):
    matching = read_matching(write("a x ; b y ; q w ; c"), *networks(), skip_unknown=True)
    assert (len(matching), matching.skipped) == (2, (("q", "w"),))


def test_the_networks_tell_a_first_pair_from_a_header(write):
    matching = read_matching(write("bait prey ; a x"), *networks(["bait", "a"], ["prey", "x"]))
    assert matching.pairs == [("bait", "prey"), ("a", "x")]


def test_a_header_gives_the_order_of_the_networks(write):
    assert read_matching(write("protein2 protein1 ; a b"), *networks("ab", "ab")).pairs == [("b", "a")]


def test_a_table_without_rows_is_an_empty_alignment_but_no_anchors(write):
    path = write("protein1\tprotein2\tconfidence\n")
    assert len(read_matching(path, *networks(), skip_unknown=True)) == 0
    with pytest.raises(InputError, match="no pairs"):
        read_matching(path, *networks())


ODD = [
    "=A1",
    "'=A1",
    "#x",
    "# x",
    "#",
    "-",
    "NA",
    "nan",
    "007",
    "a b",
    '"q"',
    "a,b",
    "protein1",
    "protein2",
    "<b>",
    "0",
]
ODD += [" a", "a\tb", "'"]


@given(st.permutations(ODD), st.permutations(ODD), st.integers(1, len(ODD)))
def test_our_own_table_reads_back(tmp_path_factory, first, second, size):
    path = tmp_path_factory.getbasetemp() / "alignment.tsv"
    pairs = list(zip(first, second, strict=True))[:size]
    header = "protein1", "protein2", "confidence", "evidence", "runner_up", "name1", "name2"
    write_table(path, header, [(a, b, k / 32, "topology", second[0], "", "") for k, (a, b) in enumerate(pairs)])
    matching = read_matching(path, *networks(ODD, ODD))
    assert (matching.pairs, list(matching.confidence)) == (pairs, [k / 32 for k in range(size)])


def test_our_own_columns_are_kept(write):
    header = "protein1\tprotein2\tevidence\tbit_score\tconserved_interactions\trunner_up\n"
    columns = read_matching(write(header + "a\tx\tsequence\t50.5\t2\ty\nb\ty\tnone\t0\t0\t\n"), *networks()).columns
    assert {name: values.tolist() for name, values in columns.items()} == {
        "evidence": ["sequence", "none"],
        "runner_up": ["y", ""],
        "bit_score": [50.5, 0],
        "conserved_interactions": [2, 0],
    }


@pytest.mark.parametrize(
    ("cells", "expected"), [("99 5", [0.99, 0.05]), ("40% 5%", [0.4, 0.05]), ("4 2", None), ("900 5", None)]
)
def test_a_confidence_above_one_is_a_percentage_or_no_probability(write, cells, expected):
    found = read_matching(write("protein1 protein2 confidence ; a x {} ; b y {}".format(*cells.split())), *networks())
    assert (found.confidence if expected is None else found.confidence.tolist()) == expected


@pytest.mark.parametrize(
    ("text", "confidence"),
    [
        ("protein1\tprotein2\tconfidence\tname1\na\tx\t0.9\tb\na\ty\t0.5\t\nc\tz\t1\t\n", [0.9, 0.5, 1]),
        ("a x ; y a ; c z", None),
        ("a x 0.9 ; a y 0.5 ; c z 1", [0.9, 0.5, 1]),
        ("a x 900 ; a y 50 ; c z 10", None),
        ("a\tx,y\t0.9\nc\tz\t1\n", [0.9, 0.9, 1]),
        ("a\tx, y\nc\tz\n", None),
        ("a x y ; b ; c z", None),
        ("a x y ; b ; # yeast human pairs ; c z", None),
        ("OG1: a x y ; OG2: c z", None),
        ("Orthogroup\tone\ttwo\nOG1\ta\tx, y\nOG2\tc\tz\nOG3\tb\t\n", None),
        ("# Species\tGenes\tAlg.-Conn.\tone.faa\ttwo.faa\n2\t3\t0.5\ta\tx,y\n2\t2\t1\tc\tz\n1\t1\t1\tb\t*\n", None),
    ],
)
def test_counterparts(write, text, confidence):
    found = read_counterparts(write(text), *networks())
    assert found.pairs == [("a", "x"), ("a", "y"), ("c", "z")]
    assert (found.confidence if confidence is None else found.confidence.tolist()) == confidence
