"""The report as a reader uses it, in Chromium."""

import csv
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from evaluation import evaluate, find_modules, write_report
from ppialign import Network
from ppialign.model.annotations import Ontology
from ppialign.model.network import Origin
from ppialign.model.one_to_one import as_matching
from ppialign.tables import unguard

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def browse(browser, tmp_path):
    """Open a result's report. A script's error, or a request for anything else, fails the test."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(tmp_path.as_uri()) or faults.append(request.url))

    def browse(result):
        write_report(result, tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.locator("#count")).not_to_be_empty()
        return page

    yield browse
    page.close()
    assert not faults


def species(name, prefix, edges, descriptions):
    network = Network.from_edges([(prefix + a, prefix + b) for a, b in edges])
    names = tuple(node.removeprefix(prefix) for node in network.names)
    texts = tuple(descriptions.get(name, "") for name in names)
    return replace(network, labels=names, descriptions=texts, origin=Origin(details={"species": name}))


@pytest.fixture(scope="module")
def yeast_human():
    first = [*combinations(["TOR1", "LST8", "KOG1"], 2), ("TOR1", "TCO89"), ("TOR1", "FILL"), ("TOR10", "FILL")]
    second = [*combinations(["MTOR", "MLST8", "RPTOR"], 2), ("MTOR", "DEPTOR"), ("MTOR", "ANY"), ("ATR", "ANY")]
    yeast = species("yeast", "4932.y", first, {"KOG1": "Regulatory scaffold of the complex"})
    yeast = replace(yeast, edge_attributes={"direct": np.arange(yeast.n_edges) > 0})
    human = species("human", "9606.h", second, {"DEPTOR": "DEP domain inhibitor"})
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


def rows(page):
    """The names in each row of the table."""
    script = "rows => rows.map(row => [...row.querySelectorAll('a[class^=species]')].map(a => a.textContent))"
    return [" ".join(names) for names in page.locator("#table tbody tr").evaluate_all(script)]


def found(page, text):
    page.fill("#search", text)
    return rows(page)


def download(page, button):
    with page.expect_download() as event:
        button.click()
    return event.value.path().read_text("utf-8")


def saved_drawing(page, holder):
    return list(ElementTree.fromstring(download(page, page.locator(holder).get_by_text("Download SVG"))).itertext())


def saved_rows(page):
    return list(csv.DictReader(download(page, page.locator("#download")).splitlines(), delimiter="\t"))


def test_paging_sorting_and_filtering(browse, result):
    page, confidence = browse(result), result.matching.confidence
    first = rows(page)
    page.click("#next")
    assert first + rows(page) == [" ".join(pair) for pair in result.matching.pairs[:40]]
    page.fill("#least", "0.9")
    page.click("#table th button")
    expected = sorted(a for a, _ in result.matching.confident(0.9).pairs)
    assert page.inner_text("#count").endswith(f"of {(confidence >= 0.9).sum()}")
    assert [row["protein1"] for row in saved_rows(page)] == expected


def test_search_covers_unpaired_proteins_descriptions_and_terms(browse, yeast_human):
    page = browse(yeast_human)
    assert rows(page) == ["TOR1 MTOR", "LST8 MLST8", "KOG1 RPTOR", "FILL ANY"]
    assert found(page, "tor1") == ["TOR1 MTOR", "TOR1 ATR", "TOR10"]
    assert found(page, "dep domain") == ["DEPTOR"]
    assert found(page, "complex scaffold") == ["KOG1 RPTOR"]
    assert found(page, "nutrient") == found(page, "GO:0000001") == ["LST8 MLST8"]


@pytest.mark.parametrize("separator", [" ", ", ", "\n", "\t"])
def test_a_list_matches_whole_names_and_says_which_it_lacks(browse, yeast_human, separator):
    page = browse(yeast_human)
    page.focus("#search")
    page.keyboard.insert_text(separator.join(["hRPTOR", "tor1", "TOR", "Absent"]))
    assert rows(page) == ["KOG1 RPTOR", "TOR1 MTOR", "TOR1 ATR"]
    assert page.inner_text("#notice") == "Not found in either network (2 of 4): TOR, Absent."


def test_an_empty_result_names_its_filter_and_one_control_clears_all(browse, yeast_human):
    page = browse(yeast_human)
    assert not found(page, "absent") and page.inner_text("#notice") == "Nothing matches the search."
    page.fill("#least", "0.9")
    assert not found(page, "KOG1")
    assert "Without the confidence filter (from 0.9) there would be 1 row." in page.inner_text("#notice")
    page.select_option("#evidence", "none")
    page.click("#clear")
    assert len(rows(page)) == 4 and not page.inner_text("#notice")
    assert [page.input_value(f"#{name}") for name in ("search", "least", "evidence", "module")] == [""] * 4


def test_a_pair_opens_to_its_rivals_interactions_and_drawing(browse, yeast_human):
    page = browse(yeast_human)
    page.click("#table tbody a")
    text = " ".join(page.inner_text("#details").split())
    for part in (
        "TOR1 ↔ ATR 0.25 200 alternative TOR10 ↔ MTOR – 50 hit only",
        "Conserved (2) KOG1 ↔ RPTORLST8 ↔ MLST8*",
        "fill a place (1) FILL ↔ ANY",
        "Only in yeast (1) TCO89",
        "Only in human (1) DEPTOR",
    ):
        assert part in text
    assert {"KOG1", "DEPTOR", "conserved", "only in yeast"} <= set(saved_drawing(page, "#details"))
    page.locator("#details li").get_by_text("DEPTOR").click()
    expect(page.locator("#details-title")).to_have_text("DEPTOR")
    page.go_back()
    expect(page.locator("#details-title")).to_have_text("TOR1 ↔ MTOR")


def test_any_module_can_be_drawn_and_listed(browse, result):
    page, modules = browse(result), find_modules(result.matching)
    page.select_option("#drawn", str(len(modules)))
    assert len(modules) > 6 and page.locator(".module").count() == 1
    assert {name for pair in modules[-1].core.pairs for name in pair} <= set(saved_drawing(page, ".module"))
    page.get_by_text("List pairs").click()
    assert sorted(rows(page)) == [" ".join(pair) for pair in modules[-1].core.pairs]
    assert "Confidence" in saved_drawing(page, "[data-name=confidence]")


def test_the_focus_follows_each_jump(browse, yeast_human):
    page = browse(yeast_human)
    for pressed, focused in [
        ("nav a[href='#scores']", "#scores"),
        ("#list1", "#pairs"),
        ("#row0-module", "#module1"),
        ("#row0-0", "#details-title"),
        ("#close", "#row0-0"),
        ("#clear", "#search"),
    ]:
        page.press(pressed, "Enter")
        expect(page.locator(focused)).to_be_focused()
        expect(page.locator(focused)).to_be_in_viewport()


def test_after_back_the_table_agrees_with_the_filters(browse, yeast_human, tmp_path):
    page = browse(yeast_human)
    before = found(page, "LST8")
    (tmp_path / "other.html").write_text("elsewhere")
    for leave in (
        lambda: page.click("#list1"),
        lambda: (page.click("nav a[href='#scores']"), found(page, "KOG1")),
        lambda: page.goto((tmp_path / "other.html").as_uri()),
    ):
        leave()
        page.go_back()
        expect(page.locator("#search")).to_have_value("LST8")
        assert (rows(page), page.input_value("#module")) == (before, "")


def copied(page):
    page.context.grant_permissions(["clipboard-read"])
    page.locator("#table tbody").select_text()
    page.keyboard.press("ControlOrMeta+c")
    return list(csv.reader(page.evaluate("navigator.clipboard.readText()").splitlines(), delimiter="\t"))


def test_copied_rows_are_a_line_each_with_names_and_ids_apart(browse, yeast_human):
    lines = copied(browse(yeast_human))
    assert len(lines) == 4 and lines[0][:6] == ["TOR1", "4932.yTOR1", "MTOR", "9606.hMTOR", "0.99", "sequence"]


def test_names_stay_text_in_the_page_and_its_exports(browse, hostile):
    names = list(hostile.network1.names)
    page = browse(evaluate(hostile.network1, hostile.network2, hostile))
    assert rows(page) == [f"{name} {name}" for name in names]
    for cells in [row["protein1"] for row in saved_rows(page)], [line[0] for line in copied(page)]:
        assert "'=A1" in cells and list(map(unguard, cells)) == names
    assert {*names[1:5], "\ufffd蛋白"} <= set(saved_drawing(page, ".module"))
    page.click("#table tbody a")
    assert page.text_content("#details-title") == f"{names[0]} ↔ {names[0]}"
    assert (page.title(), page.locator("script").count()) == ("network 1 and network 2: network alignment", 2)


def test_nothing_is_cut_off_on_a_phone(browse, yeast_human):
    page = browse(yeast_human)
    page.set_viewport_size({"width": 390, "height": 800})
    page.click("#table tbody a")
    overflows = "all => all.filter(own => own.scrollWidth > own.clientWidth).map(own => own.innerText)"
    assert page.locator("html, .scroll, dialog").evaluate_all(overflows) == []


def test_no_pairs_and_many_to_many_pairs(browse, networks):
    assert found(browse(evaluate(*networks, {})), "a") == ["a"]
    page = browse(evaluate(*networks, [("a", "w"), ("a", "x"), ("b", "y")]))
    page.click("#table tbody a")
    assert page.inner_text("#details-title") == "a ↔ x" and "a ↔ w" in page.inner_text("#details table")
