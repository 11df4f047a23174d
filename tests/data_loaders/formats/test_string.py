import gzip
from itertools import permutations

import pytest

from data_loaders import read_network
from ppialign import InputError

LINKS = "protein1 protein2 combined_score ; 7.a 7.b 699 ; 7.a 7.c 700 ; 7.a 7.d 701 ; 7.a 7.e 399\n"
FULL = """\
protein1 protein2 homology experiments experiments_transferred textmining textmining_transferred combined_score
7.a 7.b 0 400 0 0 0 400
7.a 7.c 0 0 800 0 0 800
7.a 7.d 0 300 0 600 0 708
7.a 7.e 0 500 0 0 500 739
"""


def scores(network):
    return {
        network.names[b][2:]: round(1000 * w)
        for (_, b), w in zip(network.edges, network.edge_attributes["weight"], strict=True)
    }


@pytest.mark.parametrize("cutoff", [700, 0.7])
def test_the_cutoff_is_inclusive_on_either_scale(write, cutoff):
    assert scores(read_network(write(LINKS), min_score=cutoff)) == {"c": 700, "d": 701}


@pytest.mark.parametrize(
    "text",
    [
        LINKS,
        LINKS.partition(" ; ")[2],
        LINKS.replace(" ; ", "\r\n").replace(" ", ","),
        LINKS.replace("protein1 protein2 combined_score", "Yeast links ; PROTEIN1 Protein2 Combined_Score"),
        LINKS.replace(" ; ", "\n")
        .replace(" 6", " 0,6")
        .replace(" 70", " 0,70")
        .replace(" 3", " 0,3")
        .replace(" ", ";"),
    ],
)
def test_the_default_cutoff_is_400_however_the_file_is_saved(write, text):
    network = read_network(write(text))
    assert scores(network) == {"b": 699, "c": 700, "d": 701}
    assert network.origin.dropped == {"score below 400": 1}
    assert network.origin.details["transferred_share"] is None


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"b": 400, "c": 800, "d": 708, "e": 739}),
        ({"transferred": False}, {"b": 400, "d": 708, "e": 500}),
        ({"channels": "experimental"}, {"b": 400, "c": 800, "e": 500}),
        ({"exclude_channels": ["Text mining"]}, {"b": 400, "c": 800, "e": 500}),
        ({"exclude_channels": "experiments_transferred"}, {"b": 400, "d": 708, "e": 739}),
        ({"channels": "textmining", "transferred": False, "min_score": 0}, {"d": 600}),
    ],
)
def test_scores_are_recombined(write, options, expected):
    assert scores(read_network(write(FULL), **options)) == expected


def test_the_share_that_rests_on_transferred_evidence(write):
    assert read_network(write(FULL)).origin.details["transferred_share"] == 0.25
    assert read_network(write(FULL), min_score=700).origin.details["transferred_share"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(("published", "expected"), [(710, 420), (895, 800)])
def test_homology_discounts_text_mining_only_in_old_versions(write, published, expected):
    path = write(FULL.splitlines()[0] + f"\n7.a 7.b 500 500 0 800 0 {published}\n")
    assert scores(read_network(path, channels="textmining")) == {"b": expected}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (LINKS, {"channels": "experiments"}, r"links\.detailed or links\.full"),
        (LINKS, {"exclude_channels": "textmining"}, r"links\.detailed or links\.full"),
        (LINKS, {"transferred": False}, r"download STRING's links\.full"),
        (FULL, {"channels": "fusion"}, "no channel fusion"),
        (FULL, {"channels": "magic"}, "choose from neighborhood"),
        (FULL, {"exclude_channels": "experiments,textmining"}, "every channel is left out"),
        (LINKS, {"min_score": 900}, "empty.*score below 900: 4"),
        (LINKS, {"taxon": 9606}, "no interactions within taxon 9606, only within: 7"),
        (LINKS + "8.a 8.b 900\n", {}, "several taxa: 7 .3 rows., 8"),
        (LINKS, {"throughput": "low"}, "--throughput does not apply"),
        (LINKS[:-2], {}, "line 5: the file is truncated"),
        (LINKS[:-6], {}, "line 5: .*truncated"),
        (LINKS + "7.a 7.f 1001\n", {}, "line 6: a score above 1000"),
    ],
)
def test_errors(write, text, options, message):
    with pytest.raises(InputError, match=message):
        read_network(write(text), **options)


def test_a_download_cut_at_the_end_of_a_line(write):
    rows = ["protein1 protein2 combined_score\n"] + [f"7.p{a} 7.p{b} 900\n" for a, b in permutations(range(70), 2)]
    assert read_network(write("".join(rows))).n_edges == 70 * 69 // 2
    with pytest.raises(InputError, match=r"truncated.*--partial"):
        read_network(write("".join(rows[:4000])))
    assert read_network(write("".join(rows[:4000])), partial=True).n_nodes == 70


def test_one_taxon_of_several(write):
    network = read_network(write(LINKS + "8.a 8.b 900 ; 7.a 8.b 900\n"), taxon=8)
    assert (network.nodes, network.origin.dropped["other species"]) == (("8.a", "8.b"), 4)


def test_the_website_export_goes_by_stable_ids(write):
    header = "#node1\tnode2\tnode1_string_id\tnode2_string_id\tgene_fusion\tautomated_textmining\tcombined_score\n"
    path = write(header + "TP53\tMDM2\t7.a\t7.b\t0\t0.9\t0.900\nTP53\tATM\t7.a\t7.c\t0.5\t0\t0.5\n")
    network = read_network(path)
    assert (scores(network), network.labels) == ({"b": 900, "c": 500}, ("TP53", "MDM2", "ATM"))
    assert list(network.locate(["MDM2", "c"])) == [1, 2]
    assert scores(read_network(path, exclude_channels="textmining")) == {"c": 500}


def test_info_beside_the_links_gives_names(write):
    links = write(LINKS, "7.protein.physical.links.v12.0.txt")
    write("#string_protein_id\tpreferred_name\n7.a\tOLD\n", "7.protein.info.v11.5.txt")
    assert read_network(links).labels is None
    info = b'string_protein_id\tpreferred_name\tprotein_size\tannotation\n7.a\tACT1\t375\tActin; a, "b\n'
    write(gzip.compress(info), "7.protein.info.v12.0.txt.gz")
    assert read_network(links).labels == ("ACT1", "", "", "")
    assert read_network(links, info=links.with_name("7.protein.info.v11.5.txt")).labels[0] == "OLD"


@pytest.mark.parametrize(
    ("name", "options", "size"),
    [
        ("4932.protein.physical.links.v12.0.txt.gz", {}, (4825, 70201)),
        ("4932.protein.physical.links.v12.0.txt.gz", {"min_score": 700}, (3384, 43030)),
        ("511145.protein.physical.links.full.v12.0.txt.gz", {}, (2210, 29591)),
        ("511145.protein.physical.links.full.v12.0.txt.gz", {"min_score": 700}, (1511, 6746)),
        ("224308.protein.physical.links.full.v12.0.txt.gz", {"transferred": False}, (1101, 3398)),
        ("excerpts/9606.protein.links.detailed.v12.0.txt.gz", {}, (586, 608)),
        ("web_export/string_interactions_2019.tsv", {}, (21, 156)),
        ("web_export/string_interactions_2023.tsv", {}, (101, 3561)),
    ],
)
def test_real_downloads(data, name, options, size):
    network = read_network(data / "string" / name, **options)
    assert (network.n_nodes, network.n_edges) == size


def test_fractions_below_a_run_of_perfect_scores(write):
    rows = "".join(f"a b{k} 1.000\n" for k in range(300))
    assert read_network(write(f"protein1 protein2 combined_score\n{rows}a c 0.5\na d 0.3\n")).n_edges == 301


def test_a_cutoff_of_one_is_on_the_scale_of_the_file(write):
    assert read_network(write("node1 node2 combined_score ; a b 1.0 ; a c 0.9"), min_score=1).n_edges == 1
    with pytest.raises(InputError, match="may mean the top score or 1 of 1000"):
        read_network(write(LINKS), min_score=1)


def test_each_edge_says_whether_it_holds_without_transferred_evidence(write):
    assert list(read_network(write(FULL)).edge_attributes["direct"]) == [1, 0, 1, 1]
    assert "direct" not in read_network(write(LINKS)).edge_attributes


def test_the_second_direction_of_an_edge_is_no_dropped_row(write):
    text = "protein1 protein2 combined_score ; 7.a 7.b 500 ; 7.b 7.a 500"
    assert read_network(write(text)).origin.dropped == {}
    assert read_network(write(text + " ; 7.a 7.b 500")).origin.dropped == {"repeated interaction": 1}


def test_leaving_out_a_channel_never_raises_a_score(write):
    """Without a column for homology, the published score shows how far it discounted text mining."""
    path = write("protein1 protein2 fusion experimental textmining combined_score\n7.a 7.b 0 500 800 710\n")
    assert scores(read_network(path, exclude_channels="fusion")) == {"b": 710}
    assert scores(read_network(path, exclude_channels="textmining")) == {"b": 500}
    assert scores(read_network(path, channels="textmining"))["b"] == pytest.approx(444, abs=2)


def test_the_direct_weight_has_no_transferred_evidence(write):
    header = "protein1 protein2 experiments experiments_transferred combined_score"
    network = read_network(write(f"{header} ; 1.a 1.b 500 0 500 ; 1.a 1.c 300 800 854 ; 1.b 1.c 0 700 700"))
    assert network.edge_attributes["direct_weight"].tolist() == [0.5, 0.3, 0]
