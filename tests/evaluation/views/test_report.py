import re
from dataclasses import replace
from html import unescape

import networkx as nx
import numpy as np

from evaluation import evaluate, write_report
from evaluation.scores.rewiring import against
from ppialign import align
from ppialign.model.one_to_one import as_matching


def test_the_report_is_complete_self_contained_and_repeatable(result, tmp_path):
    result = against(result, {"ec": [0.1, 0.2], "s3": [0.05, 0.1]})
    for name in "one.html", "two.html":
        write_report(result, tmp_path / name, command="ppialign align '<a>' b")
    page = (tmp_path / "one.html").read_text("utf-8")
    assert page == (tmp_path / "two.html").read_text("utf-8")
    for text in (
        f"{result.s3:.3f}",
        "Sequence alone",
        "On 2 rewired pairs",
        "Compared with sequence alone",
        "&lt;a&gt;",
        "numpy 2.",
    ):
        assert text in page
    assert not re.findall(r'(?:src|href)="[^#]', page)
    page = page.partition("<script")[0]
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids)) and set(re.findall(r'(?:href="|url\()#([^")]+)', page)) <= set(ids)


def test_a_report_on_no_pairs(networks, tmp_path):
    write_report(evaluate(*networks, as_matching({}, *networks, confidence=[])), tmp_path / "report.html")
    assert "no module to draw" in (tmp_path / "report.html").read_text("utf-8")


def test_the_report_states_the_mode_the_fillers_and_what_was_left_out(tmp_path):
    first, second = nx.path_graph("abc"), nx.path_graph("wxyz")
    hits = [("a", "w", 300), ("b", "x", 300), ("c", "q", 300), ("p", "q", 100)]
    found = replace(align(first, second, hits), evidence=np.array(["sequence", "sequence", "none"]))
    write_report(evaluate(first, second, found, similarity=hits), tmp_path / "report.html")
    page = unescape((tmp_path / "report.html").read_text("utf-8"))
    for text in (
        f"<b>{found.mode}</b>: {found.reason}",
        "1 only fill a place",
        "1 name a protein",
        "1 more join no",
        "Hit score",
    ):
        assert text in page
