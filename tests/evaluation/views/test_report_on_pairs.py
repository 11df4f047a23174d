"""The report on an alignment of two species."""

import csv
from dataclasses import replace

import pytest

from data_loaders import read_network
from evaluation import evaluate, find_modules
from ppialign import align
from ppialign.model.annotations import Ontology
from ppialign.model.counterparts import as_counterparts
from ppialign.model.one_to_one import as_matching
from ppialign.tables import unguard

expect = pytest.importorskip("playwright.sync_api").expect
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def yeast_human(network_of):
    described = {"KOG1": "Regulatory scaffold of the complex", "DEPTOR": "DEP domain inhibitor"}
    yeast = network_of("yeast", "TOR1~LST8 TOR1-KOG1 LST8-KOG1 TOR1-TCO89 TOR1-FILL TOR10-FILL", "4932.y", described)
    human = network_of("human", "MTOR-MLST8-RPTOR MTOR-DEPTOR MTOR-ANY ATR-ANY", "9606.h", described)
    pairs = [("TOR1", "MTOR"), ("LST8", "MLST8"), ("KOG1", "RPTOR"), ("FILL", "ANY")]
    columns = {
        "evidence": ["sequence", "sequence", "topology", "none"],
        "runner_up": ["9606.hATR", "", "", ""],
        "runner_up_confidence": [0.25, 0, 0, 0],
    }
    named = [("4932.y" + a, "9606.h" + b) for a, b in pairs]
    matching = as_matching(named, yeast, human, confidence=[0.99, 0.95, 0.6, 0], columns=columns)
    hits = [(*named[0], 1700), (*named[1], 300), (named[0][0], "9606.hATR", 200), ("4932.yTOR10", named[0][1], 50)]
    terms, ontology = ({named[1][0]: [1]}, {named[1][1]: [1]}), Ontology({}, {"GO:0000001": "nutrient sensing"})
    return evaluate(yeast, human, matching, similarity=hits, annotations=terms, ontology=ontology)


@pytest.fixture(scope="module")
def bacteria(network_of):
    """ftsI has two counterparts, and that of leuA is in no interaction. Both leave a protein to fill a place."""
    first = network_of("bacillus", "ftsZ-ftsA-pbpB ftsZ-spoVD ftsZ-leuA")
    second = network_of("coli", "FtsZ-FtsA-FtsI FtsZ-Other FtsZ-Another Another-More")
    hits = [("ftsZ", "FtsZ", 400), ("ftsA", "FtsA", 300), ("pbpB", "FtsI", 352), ("spoVD", "FtsI", 350)]
    hits.append(("leuA", "LeuA", 500))
    found = align(first, second, hits, score_type="bits")
    return evaluate(first, second, found, similarity=found.hits)


def test_paging_sorting_and_filtering(browse, result):
    report, confidence = browse(result), result.matching.confidence
    first = report.names()
    report.part("next").click()
    assert first + report.names() == [" ".join(pair) for pair in result.matching.pairs[:40]]
    report.part("least").fill("0.9")
    report.page.click("#table th button")
    assert report.text("#count").endswith(f"of {(confidence >= 0.9).sum()}")
    assert [row["protein1"] for row in report.saved_rows()] == sorted(dict(result.matching.confident(0.9).pairs))


def test_search_covers_unpaired_proteins_descriptions_and_terms(browse, yeast_human):
    report = browse(yeast_human)
    assert report.names() == ["TOR1 MTOR", "LST8 MLST8", "KOG1 RPTOR", "FILL ANY"]
    assert report.search("tor1") == ["TOR1 MTOR", "TOR1 ATR", "TOR10"]
    assert report.search("dep domain") == ["DEPTOR"]
    assert report.search("complex scaffold") == ["KOG1 RPTOR"]
    assert report.search("nutrient") == report.search("GO:0000001") == ["LST8 MLST8"]


def test_a_list_matches_whole_names_and_gives_each_a_verdict(browse, yeast_human):
    report = browse(yeast_human)
    for separator in " ", ", ", ",", "\n", "\t":
        report.part("search").fill("")
        report.page.keyboard.insert_text(separator.join(["hRPTOR", "tor1", "TOR", "FILL", "Absent"]))
        assert report.names() == ["KOG1 RPTOR", "TOR1 MTOR", "TOR1 ATR", "FILL ANY"]
        assert report.text("#notice").startswith(
            "Found (2 of 5): hRPTOR, tor1. No counterpart found (1 of 5): FILL. Unknown (2 of 5): TOR, Absent."
        )


def test_an_empty_result_names_its_filter_and_one_control_clears_all(browse, yeast_human):
    report = browse(yeast_human)
    assert not report.search("absent") and report.text("#notice") == "Nothing matches the search."
    report.part("least").fill("0.9")
    assert not report.search("KOG1")
    assert "Without the filter “Confidence from 0.9” there would be 1 row." in report.text("#notice")
    report.part("evidence").select_option("none")
    report.part("clear").click()
    assert len(report.names()) == 4 and not report.text("#notice")
    assert [report.part(name).input_value() for name in ("search", "least", "evidence")] == [""] * 3


def test_a_pair_opens_to_its_rivals_interactions_and_drawing(browse, yeast_human):
    report = browse(yeast_human)
    report.page.click("#table tbody a")
    for part in (
        "TOR1 ↔ ATR 0.25 200 0 alternative TOR10 ↔ MTOR – 50 0 hit only",
        "Conserved (2) KOG1 ↔ RPTORLST8 ↔ MLST8*",
        "Only in yeast (2) TCO89FILL",
        "Only in human (2) DEPTORANY",
    ):
        assert part in report.text("#details")
    assert {"KOG1", "DEPTOR", "conserved", "only in yeast"} <= set(report.saved_drawing("#details").itertext())
    report.page.locator("#details li").get_by_text("DEPTOR").click()
    expect(report.part("details-title")).to_have_text("DEPTOR")
    report.page.go_back()
    expect(report.part("details-title")).to_have_text("TOR1 ↔ MTOR")


def test_a_counterpart_outside_the_network_comes_before_the_filler(browse, bacteria):
    report = browse(bacteria)
    counterpart, filler = report.search("leuA")
    assert counterpart == "leuA LeuA" and filler.startswith("leuA ")
    assert [row["evidence"] for row in report.saved_rows()] == ["outside", "none"]
    report.page.click("#row1-0")
    assert "Rivals Pair" in report.text("#details") and "leuA ↔ LeuA 0.9" in report.text("#details")
    assert "LeuA is in no interaction of coli" in report.open("protein=1:leuA&with=2:LeuA").text("#details")


def test_a_counterpart_that_another_protein_took_comes_before_the_filler(browse, bacteria):
    report = browse(bacteria)
    counterpart, filler = report.search("spoVD")
    assert counterpart == "spoVD FtsI" and filler.startswith("spoVD ")


def test_a_pair_has_one_number_of_conserved_interactions(browse, bacteria):
    report, alignment = browse(bacteria), bacteria.matching
    saved = {(row["protein1"], row["protein2"]): int(row["conserved_interactions"]) for row in report.saved_rows()}
    assert saved == dict(zip(alignment.pairs, alignment.conserved.tolist(), strict=True))
    assert sorted(saved.values()) == [0, 0, 2, 2, 3]  # ftsZ's are ftsA, pbpB and spoVD, and a filler has none
    assert report.text("#interactions-count") == "Interactions 1 to 3 of 3"
    assert "3 conserved interactions sequence alone: 3" in report.text(".cards")
    assert "Conserved (3)" in report.open("protein=1:ftsZ&with=2:FtsZ").text("#details")


def test_all_of_a_hubs_partners_are_in_view_with_the_strongest_first(browse, network_of):
    words = " ".join(["hub-z1-z2-z3", "hub~a0", *(f"hub-b{k}" for k in range(120))])
    first, second = network_of("one", words), network_of("two", words)
    report = browse(evaluate(first, second, {name: name for name in first.names})).open("protein=1:hub&with=2:hub")
    listed = report.page.locator("#details li > a:first-child").all_inner_texts()
    assert (len(listed), listed[:3], listed[-1]) == (124, ["z1", "z2", "z3"], "a0")
    assert report.page.locator("#details ul").evaluate("list => list.scrollHeight <= list.clientHeight")
    assert {"z1", "z2", "z3"} <= set(report.saved_drawing("#details").itertext())


def test_likely_counterparts_are_one_dot_whose_interactions_are_conserved(browse, network_of):
    first, second = network_of("one", "a-b-c-d"), network_of("two", "A-B-C-D1 A-B-C-D2")
    named = [("a", "A"), ("b", "B"), ("c", "C"), ("d", "D1"), ("d", "D2")]
    report = browse(evaluate(first, second, as_counterparts(named, first, second, confidence=[1, 1, 1, 0.9, 0.8])))
    drawing = report.saved_drawing(".module")
    assert "D1 +1" in drawing.itertext()
    lines = [line.get("stroke") for line in drawing.iter(f"{SVG}line") if line.get("opacity")]
    assert lines == ["#1d2b36"] * 6


def test_any_module_can_be_found_drawn_and_listed(browse, result):
    report, modules = browse(result), find_modules(result.comparison)
    last = modules[-1]
    report.search(" ".join(last.core.pairs[-1]), "modules")
    assert len(modules) > 6 and str(len(modules)) in [row[0] for row in report.cells("modules")]
    report.open(f"module={len(modules)}")
    assert {name for pair in last.core.pairs for name in pair} <= set(report.saved_drawing("#details").itertext())
    report.page.locator("#details").get_by_text("List pairs").click()
    assert {" ".join(pair) for pair in last.core.pairs} <= set(report.names()) and len(report.names()) < 20
    assert "Confidence" in report.saved_drawing("[data-name=confidence]").itertext()


def test_the_focus_follows_each_jump(browse, result):
    page = browse(result).page
    for pressed, focused in [
        ("nav a:text('Scores')", "#scores"),
        ("#list1", "#proteins"),
        ("#row0-0", "#details-title"),
        ("#close", "#row0-0"),
        ("#clear", "#search"),
    ]:
        page.press(pressed, "Enter")
        expect(page.locator(focused)).to_be_focused()
        expect(page.locator(focused)).to_be_in_viewport()


def test_after_back_the_table_agrees_with_the_filters(browse, yeast_human, tmp_path):
    report = browse(yeast_human)
    page, before = report.page, report.search("LST8")
    (tmp_path / "other.html").write_text("elsewhere")
    for leave in (
        lambda: page.click("#row0-0"),
        lambda: (page.click("nav a:text('Scores')"), report.search("KOG1")),
        lambda: page.goto((tmp_path / "other.html").as_uri()),
    ):
        leave()
        page.go_back()
        expect(report.part("search")).to_have_value("LST8")
        expect(report.part("details")).to_be_hidden()
        assert report.names() == before


def test_a_pair_a_protein_and_a_module_have_an_address_that_survives_a_reload(browse, result):
    report, (first, second) = browse(result), result.matching.pairs[0]
    for link, title in [
        ("#modules-row0-0", "Module 1"),
        ("#row0-0", f"{first} ↔ {second}"),
        ("#interactions-row0-0", ""),
    ]:
        report.open("")
        title = title or report.page.inner_text(link)
        address = report.page.get_attribute(link, "href")
        report.page.click(link)
        report.page.reload()
        expect(report.part("details-title")).to_contain_text(title)
        assert report.open(address[1:]).text("#details-title").startswith(title)
    assert report.open(f"protein={second.upper()}").text("#details-title") == second
    assert report.open("protein=nothing&page=99&sort=x").text("#details-title") == "This report has no protein nothing"


def copied(page):
    page.context.grant_permissions(["clipboard-read"])
    page.locator("#table tbody").select_text()
    page.keyboard.press("ControlOrMeta+c")
    return list(csv.reader(page.evaluate("navigator.clipboard.readText()").splitlines(), delimiter="\t"))


def test_copied_rows_are_a_line_each_with_names_and_ids_apart(browse, yeast_human):
    lines = copied(browse(yeast_human).page)
    assert len(lines) == 4 and lines[0][:6] == ["TOR1", "4932.yTOR1", "MTOR", "9606.hMTOR", "0.99", "sequence"]


def test_names_stay_text_in_the_page_and_its_exports(browse, hostile):
    names = list(hostile.network1.names)
    report = browse(evaluate(hostile.network1, hostile.network2, hostile), methods=names[0], command=names[0])
    page = report.page
    assert report.names() == [f"{name} {name}" for name in names]
    for cells in [row["protein1"] for row in report.saved_rows()], [line[0] for line in copied(page)]:
        assert "'=A1" in cells and list(map(unguard, cells)) == names
    assert {*names[1:5], "\ufffd蛋白"} <= set(report.saved_drawing(".module").itertext())
    assert page.inner_text("#methods") == names[0]
    for row in 0, 3:
        page.click(f"#row{row}-0")
        page.reload()
        report.wait()
        assert page.text_content("#details-title") == f"{names[row]} ↔ {names[row]}"
        page.click("#close")
    assert (page.title(), page.locator("script").count()) == ("network 1 and network 2: network alignment", 2)


def test_uniprot_accessions_find_their_proteins(browse, network_of):
    first, second = network_of("one", "a-b"), network_of("two", "x-y")
    first = replace(first, aliases={"P12345": 0, "A0A024R161": 1, "other": 1})
    report = browse(evaluate(first, second, {"a": "x", "b": "y"}))
    assert report.search("A0A024R161 p12345") == ["b y", "a x"]


def test_what_a_filter_left_out_is_counted_in_interactions_and_proteins(browse, tmp_path):
    scores = {("a", "b"): 900, ("b", "c"): 900, ("a", "c"): 200, ("c", "d"): 200}
    rows = sorted(f"1.{a} 1.{b} {score}\n" for ends, score in scores.items() for a, b in (ends, ends[::-1]))
    (tmp_path / "links.txt").write_text("protein1 protein2 combined_score\n" + "".join(rows))
    network = read_network(tmp_path / "links.txt")
    text = browse(evaluate(network, network, {"1.a": "1.a"})).text("#input")
    assert "Interactions dropped: score below 400 2 The filters leave out 2 interactions and 1 protein" in text


def test_nothing_is_cut_off_on_a_phone(browse, yeast_human):
    page = browse(yeast_human).page
    page.set_viewport_size({"width": 390, "height": 800})
    page.click("#table tbody a")
    overflows = "all => all.filter(own => own.scrollWidth > own.clientWidth).map(own => own.innerText)"
    assert page.locator("html, .scroll, dialog").evaluate_all(overflows) == []


def test_no_pairs_and_many_to_many_pairs(browse, networks):
    assert browse(evaluate(*networks, {})).search("a") == ["a"]
    report = browse(evaluate(*networks, [("a", "w"), ("a", "x"), ("b", "y")]))
    report.page.click("#table tbody a")
    assert report.text("#details-title") == "a ↔ x" and "a ↔ w" in report.text("#details table")
