import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_loaders import read_network, read_truth
from evaluation import evaluate
from ppialign import InputError, Network
from ppialign.model.counterparts import as_counterparts

PAIRS = {"a": "w", "b": "x", "c": "y", "d": "z"}


def test_pairs_outside_the_networks_are_reported_and_left_out(networks):
    result = evaluate(*networks, PAIRS, truth=[("a", "w"), ("b", "y"), ("q", "v")])
    assert (result.nc, result.true_pairs) == (1 / 2, 2)
    assert result.as_dict()["joined"]["truth"] == {"used": 2, "unused": 1}


def test_precision_and_recall_of_a_partial_alignment(networks):
    result = evaluate(*networks, {"a": "w", "b": "x", "c": "v"}, truth=PAIRS)
    assert (result.correct_pairs, result.nc_precision, result.nc_recall) == (2, 2 / 3, 2 / 4)


def test_precision_counts_only_pairs_that_can_be_checked(networks):
    assert evaluate(*networks, PAIRS, truth={"a": "w", "b": "y"}).nc_precision == 1 / 3  # nothing is known of d or z


def test_precision_and_recall_of_many_to_many_pairs(networks):
    pairs, truth = [("a", "w"), ("b", "v"), ("a", "x"), ("c", "z")], [{"a", "b", "w", "x"}, {"c", "z"}]
    hits = [("a", "w", 90), ("a", "x", 80), ("d", "y", 70)]
    ranked = as_counterparts(pairs, *networks, confidence=[0.9, 0.6, 0.6, 0.1])
    result = evaluate(*networks, ranked, truth=truth, similarity=hits)
    assert (result.known_pairs, result.precision, result.recall, result.f1) == (5, 3 / 4, 3 / 5, 6 / 9)
    assert (result.likely_precision, result.likely_recall) == (2 / 3, 2 / 5)
    assert result.average_precision == pytest.approx((1 + 2 / 3 + 3 / 4) / 5)
    best = result.baselines["reciprocal_best"]
    assert (best["precision"], best["recall"], best["average_precision"]) == (1 / 2, 1 / 5, 1 / 5)
    assert "average_precision" not in evaluate(*networks, pairs, truth=truth)


def test_many_to_many_pairs_are_not_transitive(networks):
    assert evaluate(*networks, PAIRS, truth=[("a", "x"), ("b", "x"), ("b", "w")]).correct_pairs == 1


@pytest.mark.parametrize(
    "truth",
    [
        {"a": ["w", "x"], "b": {"w", "x"}, "c": "z"},
        [{"a", "b", "w", "x"}, {"c", "z"}],
        [("x", "a", "w", "b"), ("z", "c")],
    ],
)
def test_groups_in_python(networks, truth):
    assert evaluate(*networks, PAIRS, truth=truth).nc == 2 / 3


@pytest.mark.parametrize(
    "text",
    [
        "a w\na x\nb w\nb x\nc z\n",
        "\ufeffprotein1,protein2\r\na,w\r\nb,x\r\n\r\nc,z\r\n",
        "w\ta\nx\tb\nz\tc\n",
        "a\tw\nx\tb\nc\tz\n",
        "a w 0.9\nb x 0.8\nc z 1\n",
        "a b w x\nc z\nd\n",
        "a,b,w,x\nc,z,,\n",
        "a,b\tw,x\nc\tz\n",
        "OG0000000: a b w x\nOG0000001: c z\nOG0000002: d\n",
        "OG0\ta b w x\nOG1\tc z\n",
        "Orthogroup\tfly\tone\ttwo\nOG0\tf1\ta, b\tw, x\nOG1\t\tc\tz\nOG2\tf2, f3\td\t\n",
        "HOG\tOG\tGene Tree Parent Clade\ttwo\tone\nN0.HOG0\tOG0\tn0\tw, x\ta, b\nN0.HOG1\tOG0\t-\tz\tc\n",
        "Orthogroup\tSpecies\tone\tOrthologs\nOG0\ttwo\ta, b\tw, x\nOG0\tfly\ta\tf1\nOG1\ttwo\tc\tz\n",
        "a FO1\nb FO1\nc FO2\nd FO3\nw FO1\nx FO1\nz FO2\n",
        "G1 a\nG1 b\nG1 w\nG1 x\nG2 c\nG2 z\n",
    ],
)
def test_every_layout_gives_the_same_score(networks, write, text):
    result = evaluate(*networks, PAIRS, truth=read_truth(write(text, "truth.txt")))
    assert (result.correct_pairs, result.true_pairs) == (2, 3)


@pytest.mark.parametrize(
    "texts",
    [
        ["".join(f"{k} {(k + 1) % 20}\n" for k in range(20))],
        ["".join(f"{k} {(k + 1) % 20} 1\n" for k in range(20))],
        ["".join(f"{k} {(k + 1) % 20} {'note' if k % 2 else ''}\n" for k in range(20))],
        ["protein1 protein2 score\n" + "".join(f"{k} {(k + 1) % 20} {k}\n" for k in range(20))],
        ["Orthogroup\tA\tB\n" + "".join(f"OG{k}\t{k}\t{(k + 1) % 20}\n" for k in range(20))],
        ["".join(f"{k} FO{k}\n" for k in range(20)), "".join(f"{(k + 1) % 20} FO{k}\n" for k in range(20))],
    ],
)
def test_columns_or_files_decide_when_both_networks_use_the_same_ids(write, texts):
    ring, truth = nx.cycle_graph(20), read_truth(*(write(text, f"{k}.txt") for k, text in enumerate(texts)))
    scores = [evaluate(ring, ring, {k: (k + shift) % 20 for k in ring}, truth=truth).nc for shift in (1, 0, -1)]
    assert scores == [1, 0, 0]


def test_an_id_with_a_space_is_not_a_list(write):
    first, second = Network.from_edges([("cyclin A", "cyclin")]), Network.from_edges([("x", "y")])
    assert evaluate(first, second, {"cyclin": "x"}, truth=read_truth(write("cyclin A\tx\n", "t.tsv"))).nc == 0


@pytest.mark.parametrize("text", ["p1 q1\np2 q2\n", "a FO1\nb FO1\n", "a b\nc d\n"])
def test_truth_that_joins_nothing_is_an_error_with_sample_ids(networks, write, text):
    with pytest.raises(InputError, match=rf"truth.txt: no pair or group joins.*{text.split()[0]}.*a, b, c.*w, x, y"):
        evaluate(*networks, PAIRS, truth=read_truth(write(text, "truth.txt")))


def test_wrong_ids_in_one_column_never_make_each_protein_its_own_truth():
    ring = nx.cycle_graph(5)
    with pytest.raises(InputError, match="no pair or group joins"):
        evaluate(ring, ring, {0: 0}, truth=[(k, f"other{k}") for k in ring])


def test_an_empty_file_and_a_path_in_place_of_pairs(networks, write):
    with pytest.raises(InputError, match=r"empty\.tsv: no pairs"):
        read_truth(write("# nothing\n", "empty.tsv"))
    with pytest.raises(InputError, match="read_truth"):
        evaluate(*networks, PAIRS, truth="truth.tsv")


@given(st.sets(st.tuples(st.sampled_from("abcde"), st.sampled_from("uvwxyz")), min_size=1), st.permutations("uvwxyz"))
def test_nc_and_its_ceiling_agree_with_a_plain_count(truth, partners):
    pairs, known = dict(zip("abcde", partners, strict=False)), {a for a, _ in truth}
    result = evaluate(nx.path_graph("abcde"), nx.path_graph("uvwxyz"), pairs, truth=sorted(truth))
    assert result.nc == len(truth & set(pairs.items())) / len(known)
    assert result.max_nc == len(nx.max_weight_matching(nx.Graph(truth))) / len(known)


def test_napabench_groups_give_the_known_ceiling(data):
    folder = data / "napabench" / "CG"
    networks = read_network(folder / "A.net"), read_network(folder / "B.net")
    result = evaluate(*networks, {}, truth=read_truth(folder / "A.fo", folder / "B.fo"))
    assert round(result.max_nc * result.true_pairs) == 2358


@pytest.mark.parametrize(
    ("text", "true_pairs"), [("SRC Src\nABL1 Abl1\n", 2), ("SRC Src\n", 1), ("source target\nABL1 Abl1\n", 1)]
)
def test_the_networks_tell_a_first_pair_from_a_header(tmp_path, text, true_pairs):
    (tmp_path / "truth").write_text(text)
    networks = Network.from_edges([("SRC", "ABL1")]), Network.from_edges([("Src", "Abl1")])
    result = evaluate(*networks, {"SRC": "Src", "ABL1": "Abl1"}, truth=read_truth(tmp_path / "truth")).as_dict()
    assert (result["true_pairs"], result["joined"]["truth"]["unused"]) == (true_pairs, 0)
