"""The report, the plots and the GraphML."""

import re
from dataclasses import replace
from html import unescape
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure

from evaluation import evaluate, evaluate_groups, find_modules, plots, write_figures, write_graphml, write_report
from evaluation.scores.rewiring import against
from ppialign import InputError, align, align_many
from ppialign.model.network import Origin, as_network
from ppialign.model.one_to_one import as_matching
from ppialign.simulation import simulate_many

PAIRS = {"a": "w", "b": "x", "c": "y", "d": "z"}


def axes():
    return Figure().add_subplot()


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


def test_plots_draw_on_the_axes_that_they_are_given(result):
    ax = axes()
    assert plots.plot_confidence(result, ax) is ax
    assert sum(bar.get_height() for bar in ax.patches) == result.pairs
    assert f"{result.ec:.3f}" in [text.get_text() for text in plots.plot_scores(result, axes()).texts]
    assert [bar.get_height() for bar in plots.plot_trust(result, axes()).patches[:3]] == [1, 1, 1]
    module = find_modules(result.matching)[0]
    drawn = {text.get_text() for text in plots.plot_module(result, module, axes()).texts}
    sides = zip(result.reference.networks, module.proteins, strict=True)
    assert drawn == {network.names[node] for network, nodes in sides for node in nodes}


def test_groups_have_figures_too(tmp_path):
    clade = simulate_many(3, 100)
    result = evaluate_groups(align_many(clade.networks, clade.similarity))
    assert {"scores", "confidence", "module1"} <= {path.stem for path in write_figures(result, tmp_path)}
    module = find_modules(result.comparison)[0]
    ax = plots.plot_module(result, module, axes())
    drawn = {text.get_text().partition(" +")[0] for text in ax.texts}
    assert drawn & {result.comparison[0].names[node] for node in module.proteins[0]}
    assert {"In one species", "species1"} <= {text.get_text() for text in ax.get_legend().get_texts()}


def test_figures_name_the_species_and_say_what_they_leave_out():
    first, second = (
        replace(as_network(nx.complete_graph(25)), origin=Origin(details=details))
        for details in ({"species": "budding yeast", "taxon": "4932"}, {"taxon": "9606"})
    )
    result = evaluate(first, second, {k: k for k in range(25)})
    assert plots.plot_scores(result, axes()).get_legend().get_title().get_text() == "budding yeast and taxon 9606"
    ax = plots.plot_module(result, find_modules(result.matching)[0], axes())
    assert "Only in taxon 9606" in [text.get_text() for text in ax.get_legend().get_texts()]
    assert ax.texts[-1].get_text() == "Only 48 of its 50 proteins are drawn"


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


@pytest.mark.parametrize("plot", [plots.plot_confidence, plots.plot_trust, plots.plot_null])
def test_a_plot_says_what_it_lacks(networks, plot):
    with pytest.raises(InputError, match=r"confidence|null model"):
        plot(evaluate(*networks, PAIRS), axes())


def test_figures_are_valid_files_in_which_names_stay_text(hostile, tmp_path):
    written = write_figures(evaluate(hostile.network1, hostile.network2, hostile), tmp_path / "new")
    names = "scores", "confidence", "module1"
    assert [path.name for path in written] == [f"{name}.{kind}" for name in names for kind in ("pdf", "svg")]
    assert all(path.read_bytes().startswith(b"%PDF") for path in written[::2])
    assert set(hostile.network1.names[1:5]) <= set(ElementTree.parse(written[-1]).getroot().itertext())


def test_graphml_merges_the_networks(networks, tmp_path):
    write_graphml(as_matching({"a": "w", "b": "x", "c": "y"}, *networks, confidence=[1, 0.5, 1]), tmp_path / "g.xml")
    graph = nx.read_graphml(tmp_path / "g.xml")
    graph = nx.relabel_nodes(graph, dict(graph.nodes(data="name")))
    assert (graph.nodes["b / x"]["confidence"], graph.nodes["b / x"]["present_in"]) == (0.5, "both")
    assert graph.nodes["v"] == {"name": "v", "protein2": "v", "name2": "v", "present_in": "network2"}
    kinds = [kind for *_, kind in graph.edges(data="interaction")]
    assert (len(graph), sorted(kinds)) == (6, ["conserved"] * 2 + ["network1"] * 2 + ["network2"] * 4)
    assert graph.edges["a / w", "c / y"]["interaction"] == "network1"


def test_names_stay_text_in_graphml(hostile, tmp_path):
    write_graphml(hostile, tmp_path / "g.graphml")
    names = [name for _, name in nx.read_graphml(tmp_path / "g.graphml").nodes(data="protein1")]
    assert names == [name.replace("\x1b", "\ufffd") for name in hostile.network1.names]
