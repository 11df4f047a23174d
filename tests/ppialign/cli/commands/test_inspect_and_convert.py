"""inspect, convert and the reader options."""

import json
from pathlib import Path

import pytest

LINKS = "protein1 protein2 combined_score ; 7.a 7.b 500 ; 7.b 7.a 500 ; 7.b 7.c 900 ; 7.d 7.e 900 ; 7.a 7.e 200\n"


def table(path):
    return [line.split("\t") for line in Path(path).read_text().splitlines()]


@pytest.fixture(autouse=True)
def inputs(write):
    write(LINKS, "links")
    write("x y ; y z", "plain")
    write("x a 50 ; a x 70 ; c z 20.5 ; q z 99", "hits")


def test_inspect(cli):
    facts = json.loads(cli("inspect", "links", "--json", "-").stdout)
    assert [facts[key] for key in ("format", "nodes", "edges", "components")] == ["string", 5, 3, 2]
    assert facts["degree"] == {"min": 1, "median": 1, "mean": 1.2, "max": 2}
    assert facts["dropped"] == {"score below 400": 1}
    text = cli("inspect", "links").stdout
    assert all(part in text for part in ("7.a, 7.b", "score below 400", "cannot tell"))


def test_convert_writes_plain_tables_under_the_networks_ids(cli):
    assert cli("convert", "links", "plain", "--similarity", "hits", "-o", "out").exit_code == 0
    assert table("out/network2.tsv") == [["x", "y"], ["y", "z"]]
    assert table("out/similarity.tsv") == [["7.a", "x", "70"], ["7.c", "z", "20.5"]]
    assert cli("convert", "links", "--weights", "--min-score", 700).stdout == "7.b\t7.c\t0.9\n7.d\t7.e\t0.9\n"


def test_the_key_undoes_a_shuffle(cli):
    for folder, options in ("plain_out", ()), ("one", ("--shuffle", 0)), ("two", ("--shuffle", 0)):
        cli("convert", "links", "plain", "--similarity", "hits", "-o", folder, *options)
    key = {new: old for new, old, _ in table("one/key.tsv")[1:]}
    assert len(key) == 8 and not key.keys() & key.values()
    for name in "network1.tsv", "network2.tsv", "similarity.tsv":
        assert table(f"one/{name}") == table(f"two/{name}")
        restored = sorted(sorted(key.get(cell, cell) for cell in row) for row in table(f"one/{name}"))
        assert restored == sorted(map(sorted, table(f"plain_out/{name}")))


@pytest.mark.parametrize(
    ("options", "sizes"),
    [
        (("links", "links", "--min-score", 700, "--min-score2", 100), [2, 4]),
        (("links", "links", "--format1", "edges"), [4, 3]),
        (("links", "plain", "--min-score", 700, "--taxon", 7), [2, 2]),
        (("links", "plain", "--header2"), [3, 1]),
    ],
)
def test_options_for_both_networks_or_one(cli, options, sizes):
    assert cli("convert", *options, "-o", "out").exit_code == 0
    assert [len(table(f"out/network{k}.tsv")) for k in (1, 2)] == sizes


def test_a_shared_id_map_goes_to_the_network_that_it_names(cli, write):
    write("x P1", "map")
    write("a P1 50", "hits")
    assert cli("convert", "links", "plain", "--similarity", "hits", "--id-map", "map", "-o", "out").exit_code == 0
    assert table("out/similarity.tsv") == [["7.a", "x", "50"]]


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (("links", "plain", "--min-score2", 700), 1, "--min-score does not apply"),
        (("links", "plain", "--throughput", "low"), 1, "applies to neither network"),
        (("links", "plain", "--id-map1", "plain"), 1, "names no protein"),
        (("links", "plain", "--weights"), 1, "no weights"),
        (("links", "--min-score", -1), 2, "--min-score"),
        (("links", "--taxon2", 7), 2, "only one"),
        (("links", "--similarity", "hits"), 2, "two with --similarity"),
    ],
)
def test_refusals_leave_no_output(cli, options, code, message):
    result = cli("convert", *options, "-o", "out")
    assert (result.exit_code, message in result.stderr, Path("out").exists()) == (code, True, False)


def test_an_info_file_that_is_found_by_itself_is_never_overwritten(cli, write):
    info = write("#string_protein_id\tpreferred_name\n7.a\tACT1\n", "7.protein.info.v12.0.txt")
    result = cli("convert", write(LINKS, "7.protein.links.v12.0.txt"), "-o", info)
    assert (result.exit_code, "also an input" in result.stderr, "ACT1" in info.read_text()) == (2, True, True)


def test_a_search_without_hits_names_the_files(cli, write):
    write(">x ; MKVLAAGIVGLLLAQWERTYHKLMNPCDEF", "one.fa"), write(">a ; MWWWWWCCCCHHHHH", "two.fa")
    result = cli("align", "plain", "links", "--sequences", "one.fa", "two.fa", "--engine", "builtin")
    assert result.exit_code == 1 and "one.fa and two.fa: no hits" in result.stderr
