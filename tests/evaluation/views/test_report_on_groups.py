"""The report on more than two species, and a pasted list."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from evaluation import Scorer, evaluate, evaluate_groups, find_modules, write_group_report, write_report
from ppialign import align_many, as_comparison
from ppialign.inference.pathways.tables import interaction_table, member_table
from ppialign.inference.pathways.views import SpeciesView
from ppialign.model.groups import Groups
from ppialign.simulation import simulate_many
from ppialign.tables import split_list

expect = pytest.importorskip("playwright.sync_api").expect
SVG = "{http://www.w3.org/2000/svg}"

# Each family's members by species. The last of a species is the least similar, and Ffh is in no interaction.
FAMILIES = [
    (["rpsC"], ["RpsC"], ["RPS3"]),
    (["dnaK"], ["DnaK"], ["SSC1", "SSA1"]),
    (["argB"], ["ArgB"], ["ARG5,6"]),
    (["rplB"], ["RplB"], ["RPL2"]),
    (["ffh"], ["Ffh"], []),
]


@pytest.fixture(scope="module")
def three(network_of):
    networks = {
        "B. subtilis": network_of("B. subtilis", "rpsC-dnaK-argB rplB-rpsC rplB-argB rplB~dnaK ffh-rplB"),
        "E. coli": network_of("E. coli", "RpsC-DnaK-RplB ArgB-RplB ArgB-DnaK"),
        "yeast": network_of("yeast", "RPS3-SSA1-ARG5,6-RPL2 SSC1-RPL2 ACT1-RPL2", transferred_share=None),
    }
    hits = {
        (first, second): [
            (a, b, 400 - 4 * (k + j))
            for family in FAMILIES
            for k, a in enumerate(family[one])
            for j, b in enumerate(family[other])
        ]
        for (one, first), (other, second) in combinations(enumerate(networks), 2)
    }
    return evaluate_groups(align_many(networks, hits, score_type="bits"))


@pytest.fixture(scope="module")
def clade():
    clade = simulate_many(5, 150)
    return evaluate_groups(align_many(clade.networks, clade.similarity), truth=clade.truth)


def test_both_writers_give_one_page_that_says_what_it_holds(three, tmp_path):
    write_report(three, tmp_path / "one.html")
    write_group_report(three, tmp_path / "two.html")
    page = (tmp_path / "one.html").read_text("utf-8")
    assert page == (tmp_path / "two.html").read_text("utf-8") and "holds every interaction of the networks" in page


def test_groups_can_be_filtered_sorted_downloaded_and_restored(browse, clade):
    report, groups = browse(clade), clade.groups
    assert report.text("#interactions-count").endswith(f"of {clade.conserved_interactions:,}")
    assert f"against {clade.baselines['reciprocal_best']['conserved_interactions']:,} for" in report.text("#summary")
    report.part("spread").fill("5")
    report.page.locator("#table th").get_by_text("species2").click()
    rows, before = report.saved_rows(), report.names()
    assert len(rows) == groups.sizes[groups.spread == 5].sum()
    firsts = [names.partition(" b")[2][:3] for names in before]
    assert firsts == sorted(firsts) and len(set(firsts)) == 20
    report.page.click("#row0-0")
    assert "Counterparts Species" in report.text("#details")
    report.page.go_back()
    report.page.reload()
    expect(report.part("spread")).to_have_value("5")
    assert report.names() == before


def test_every_module_can_be_drawn_side_by_side(browse, clade):
    modules, report = find_modules(clade.comparison), browse(clade)
    drawing = report.open(f"module={len(modules)}").saved_drawing("#details")
    assert len(modules) > 8 and set(modules[-1].species) <= set(drawing.itertext())
    places = [
        [(dot.get("cx"), dot.get("cy")) for dot in panel.iter(f"{SVG}circle")] for panel in drawing.iter(f"{SVG}g")
    ]
    assert len(places) > 1 and all(own == places[0] for own in places)
    assert len(report.open("").saved_rows("modules")) == sum(len(own) for module in modules for own in module.proteins)


def test_a_protein_in_no_group_is_told_from_a_misspelling(browse, three):
    report = browse(three)
    assert report.search("ACT1") == ["ACT1"] and report.text("#notice") == "In no group: ACT1."
    assert not report.search("ACT2") and report.text("#notice") == "Nothing matches the search."
    assert report.search("ARG5,6,ACT1, ACT2 ssa1") == ["argB ArgB ARG5,6", "ACT1", "dnaK DnaK SSC1 SSA1"]
    assert report.text("#notice").startswith(
        "Found (2 of 4): ARG5,6, ssa1. In no group (1 of 4): ACT1. Unknown (1 of 4): ACT2."
    )


def test_any_member_finds_its_interactions_and_modules(browse, three):
    report = browse(three)
    assert len(report.search("SSA1", "interactions")) == 3
    assert len(report.search("SSA1", "modules")) == 1


def test_no_interaction_is_beyond_a_cut(browse, network_of):
    words = "-".join(f"p{k}" for k in range(110)) + " last-p0"
    networks = {name: network_of(name, words) for name in "abc"}
    nodes = np.tile(np.arange(111), 3)
    report = browse(evaluate_groups(Groups.spanning(networks, nodes, np.repeat(range(3), 111), nodes)), predictions=())
    assert report.text("#interactions-count") == "Interactions 1 to 20 of 5,996"
    assert report.search("last", "interactions") == ["p0 last p0 last p0 last"]


def test_an_interaction_names_the_proteins_that_have_it_and_their_evidence(browse, three):
    report = browse(three)
    report.search("SSC1", "interactions")
    cells = {frozenset(row[3].strip("*").split(" – ")): row[3:] for row in report.cells("interactions")}
    assert set(cells[frozenset(["rpsC", "dnaK"])][2].removesuffix(" ?").split(" – ")) == {"RPS3", "SSA1"}
    assert cells[frozenset(["rplB", "dnaK"])][0].endswith("*")
    rows = report.saved_rows("interactions")
    assert {row["in_yeast"] for row in rows} == {"unknown"}
    assert sorted(row["in_B. subtilis"] for row in rows) == ["transferred", "yes", "yes"]
    assert "ARG5,6" in [name for row in rows for side in "12" for name in split_list(row[f"proteins{side}_yeast"])]
    assert "from other species is unknown" in report.text("#input")


def test_the_interactions_that_one_species_lacks(browse, three):
    report = browse(three)
    report.part("lacking", "interactions").select_option("E. coli")
    (row,) = report.cells("interactions")
    assert (set(row[3].split(" – ")), row[4][:8]) == ({"rpsC", "argB"}, "not seen")


def test_a_list_gives_its_members_in_each_species(browse, three):
    report = browse(three)
    report.part("list-names").fill("rpsC dnaK\nffh, argB ACT1 nothing RPSC")
    rows = report.saved_rows("members")
    assert [(row["query"], row["status_E. coli"], row["status_yeast"]) for row in rows[:4]] == [
        ("rpsC", "conserved", "conserved"),
        ("dnaK", "conserved", "duplicated"),
        ("ffh", "present without interaction data", "no counterpart found"),
        ("argB", "conserved", "conserved"),
    ]
    assert [row["verdict"] for row in rows[3:]] == ["found", "of yeast", "unknown", "rpsC again"]
    assert [split_list(row["proteins_yeast"]) for row in rows[1:4:2]] == [["SSC1", "SSA1"], ["ARG5,6"]]
    assert report.cells("members")[1][4].startswith("SSC1 0.") and "lost" not in report.text("#list")


def test_a_list_gives_its_interactions_and_a_drawing_and_survives_a_reload(browse, three):
    report = browse(three)
    report.search("rpsC argB ffh rplB")
    report.page.get_by_text("Compare this list").click()
    report.page.reload()
    report.wait()
    states = {
        (row["name1"], row["name2"]): [row[f"in_{name}"] for name in three.comparison.species]
        for row in report.saved_rows("links")
    }
    assert states == {
        ("rpsC", "rplB"): ["yes", "yes", "unknown"],
        ("argB", "rplB"): ["yes", "yes", "unknown"],
        ("rpsC", "argB"): ["yes", "not seen", "unknown"],
        ("ffh", "rplB"): ["yes", "no interaction data", "no counterpart found"],
    }
    panels = list(report.saved_drawing("#list").iter(f"{SVG}g"))
    heights = [{text.text: text.get("y") for text in panel.iter(f"{SVG}text")} for panel in panels]
    assert heights[0]["argB"] == heights[1]["ArgB"] == heights[2]["ARG5,6"]
    edges = [sum(line.get("stroke-dasharray") is None for line in panel.iter(f"{SVG}line")) for panel in panels]
    assert edges == [4, 2, 3]


def test_a_list_finds_its_species_and_keeps_its_own_columns(browse, three):
    report = browse(three)
    report.part("list-names").fill("Ffh\t0.98\tbait one\nDnaK\t0.5\t")
    assert "proteins of E. coli" in report.text("#list-summary")
    rows = [(row["query"], row["verdict"], row["notes"]) for row in report.saved_rows("members")]
    assert rows == [("Ffh", "known but in no interaction", "0.98,bait one"), ("DnaK", "found", "0.5,")]
    report.part("list-species").select_option("B. subtilis")
    assert [row["proteins_B. subtilis"] for row in report.saved_rows("members")] == ["ffh", "dnaK"]


def test_a_list_agrees_with_the_pathway_command(browse, clade):
    comparison, nodes = clade.comparison, np.arange(0, 120, 2)
    views = [SpeciesView(comparison, 0, species) for species in range(len(comparison))]
    report = browse(clade, predictions=()).open("list=" + "+".join(comparison[0].names[node] for node in nodes))
    statuses = [f"status_{name}" for name in comparison.species[1:]]
    saved = [[row[column] for column in statuses] for row in report.saved_rows("members")]
    assert saved == member_table(views, nodes)[statuses].to_numpy().tolist()

    def by_pair(rows, first, second):
        return {
            frozenset([row[first], row[second]]): [row[f"in_{name}"] for name in comparison.species] for row in rows
        }

    expected = by_pair(interaction_table(views, nodes).to_dict("records"), "name_a", "name_b")
    assert len(expected) > 20 and by_pair(report.saved_rows("links"), "name1", "name2") == expected


def test_a_member_that_binds_everything_is_marked(browse, network_of):
    first = network_of("one", " ".join(["a-b", *(f"hub-p{k}" for k in range(40))]))
    second = network_of("two", "A-B A-HUB")
    report = browse(evaluate(first, second, {"a": "A", "b": "B", "hub": "HUB"})).open("list=A+HUB")
    assert [row["binds_everything_in"] for row in report.saved_rows("members")] == ["", "one"]
    assert report.cells("members")[1][2] == "hub conserved binds everything"


def test_species_that_were_not_compared_are_not_said_to_lack_a_protein(browse, three):
    whole = three.comparison
    comparison = replace(whole, counterparts={(0, 1): whole.between(0, 1)}, hits={}, groups=None)
    report = browse(comparison, predictions=()).open("list=dnaK+rpsC")
    assert [row["status_yeast"] for row in report.saved_rows("members")] == ["not compared"] * 2
    assert [row["in_yeast"] for row in report.saved_rows("links")] == ["not compared"]
    assert "It was not compared with yeast." in report.open("protein=1:dnaK").text("#details")


def test_counterparts_without_groups_can_be_scored_and_shown(browse, three):
    comparison = replace(three.comparison, groups=None)
    report = browse(Scorer.of(three.groups.networks).evaluate(comparison))
    assert "dnaK DnaK SSC1 SSA1" in report.names()


def test_a_species_name_stays_text_and_only_certainty_reads_as_one(browse, network_of):
    name = "</script><img src=x onerror=alert(1)>"
    networks = {own: network_of(own, "a-b-c") for own in ("one", "two", name)}
    nodes = np.tile(np.arange(3), 3)
    groups = Groups.spanning(networks, nodes, np.repeat(range(3), 3), nodes, np.full(9, 0.999))
    report = browse(evaluate_groups(groups))
    assert report.cells()[0][:6] == ["G1", "a", "a", "a", "0.99", "1"]
    assert name in report.text("h1") and name in report.saved_drawing(".module").itertext()
    assert report.page.locator("img").count() == 0
    assert browse(as_comparison(groups.confident(1)), predictions=()).text("#count") == "No rows"
