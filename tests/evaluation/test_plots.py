from dataclasses import replace
from xml.etree import ElementTree

import networkx as nx
import pytest
from matplotlib.figure import Figure

from evaluation import evaluate, evaluate_groups, find_modules, plots, write_figures
from ppialign import InputError, align_many
from ppialign.model.network import Origin, as_network
from ppialign.simulation import simulate_many

PAIRS = {"a": "w", "b": "x", "c": "y", "d": "z"}


def axes():
    return Figure().add_subplot()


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
