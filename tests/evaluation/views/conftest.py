"""The report as a reader uses it, in Chromium."""

import csv
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from evaluation import write_report
from ppialign import Network
from ppialign.model.network import Origin


class Reader:
    """A page, and what a reader does with its tables. `table` is a table's name, or "" for the main one."""

    def __init__(self, page):
        self.page = page

    def part(self, name, table=""):
        return self.page.locator(f"#{table}-{name}" if table else f"#{name}")

    def text(self, selector):
        return " ".join(self.page.inner_text(selector).split())

    def names(self, table=""):
        """The proteins of each row."""
        script = "rows => rows.map(row => [...row.querySelectorAll('a.protein')].map(a => a.textContent).join(' '))"
        return self.part("table", table).locator("tbody tr").evaluate_all(script)

    def cells(self, table=""):
        script = "rows => rows.map(row => [...row.cells].map(cell => cell.innerText))"
        rows = self.part("table", table).locator("tbody tr").evaluate_all(script)
        return [[" ".join(cell.split()) for cell in row] for row in rows]

    def search(self, text, table=""):
        self.part("search", table).fill(text)
        return self.names(table)

    def download(self, button):
        with self.page.expect_download() as event:
            button.click()
        return event.value.path().read_text("utf-8")

    def saved_rows(self, table=""):
        return list(csv.DictReader(self.download(self.part("download", table)).splitlines(), delimiter="\t"))

    def saved_drawing(self, holder):
        return ElementTree.fromstring(self.download(self.page.locator(holder).get_by_text("Download SVG").first))

    def open(self, address):
        self.page.goto("about:blank")
        self.page.goto(f"{self.url}#{address}")
        self.wait()
        return self

    def wait(self):
        self.page.wait_for_selector("#count:not(:empty)", state="attached")


@pytest.fixture
def browse(browser, tmp_path):
    """Open a result's report. A script's error, or a request for anything else, fails the test."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(tmp_path.as_uri()) or faults.append(request.url))

    def browse(result, **options):
        write_report(result, tmp_path / "report.html", **options)
        reader = Reader(page)
        reader.url = (tmp_path / "report.html").as_uri()
        return reader.open("")

    yield browse
    page.close()
    assert not faults


@pytest.fixture(scope="session")
def network_of():
    """A species' network from words. "a-b" is an edge, "a-b-c" a clique, and "a~b" an edge on transferred evidence."""

    def network_of(species, words, prefix="", descriptions=None, **details):
        edges = [(*edge, "~" not in own) for own in words.split() for edge in combinations(_names(own), 2)]
        network = Network.from_edges([(prefix + a, prefix + b, direct) for a, b, direct in edges])
        labels = tuple(node.removeprefix(prefix) for node in network.names)
        return replace(
            network,
            edge_attributes={"direct": np.array(network.edge_attributes["weight"])} if "~" in words else {},
            labels=labels if prefix else None,
            descriptions=descriptions and tuple(descriptions.get(name, "") for name in labels),
            origin=Origin(details={"species": species, **details}),
        )

    return network_of


def _names(word):
    return word.replace("~", "-").split("-")
