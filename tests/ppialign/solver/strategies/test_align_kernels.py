import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from ppialign import InputError, Network, align
from ppialign.tables import write_table
from scripts.paper.random_graphs import random_pair


def lattice_edges(prefix):
    """Every node of this graph looks alike, so only the weights tell them apart."""
    edges = list(nx.circulant_graph(60, [1, 2]).edges)
    weights = np.random.default_rng(0).uniform(0.1, 1, len(edges)).round(3)
    return [(f"{prefix}{a}", f"{prefix}{b}", weight) for (a, b), weight in zip(edges, weights, strict=True)]


def correct(alignment):
    return np.mean([a[1:] == b[1:] for a, b in alignment.pairs])


@pytest.mark.parametrize("kernel", ["linear", "gaussian"])
def test_weights_choose_among_equal_hits(kernel):
    first, second = (Network.from_edges(lattice_edges(prefix)) for prefix in "ab")
    hits = [(f"a{node}", f"b{(node + shift) % 60}", 100) for node in range(60) for shift in (0, 15, 30, 45)]
    assert [correct(align(first, second, hits, edge_kernel=kernel, seed=seed)) for seed in range(2)] == [1, 1]


def test_weights_count_on_the_command_line(cli):
    for prefix in "ab":
        write_table(f"{prefix}.tsv", ["protein1", "protein2", "weight"], lattice_edges(prefix))
    cli("align", "a.tsv", "b.tsv", "--edge-kernel", "gaussian", "-o", "pairs.tsv")
    rows = [line.split("\t") for line in Path("pairs.tsv").read_text().splitlines()[1:]]
    assert [row[1][1:] for row in rows] == [row[0][1:] for row in rows] != []
    summary = json.loads(cli("align", "a.tsv", "b.tsv", "--preset", "paper", "--json", "-").stdout)
    assert summary["mode"] == "paper"
    assert summary["before_refinement"] == summary["after_refinement"]


@pytest.mark.parametrize("options", [{"edge_kernel": "gaussian"}, {"preset": "paper", "edge_attribute": "weight"}])
def test_dense_networks_are_trusted_only_if_they_correspond(options):
    first, second, truth = random_pair(np.random.default_rng(0), 40, noise=0.05)
    related = align(first, second, **options)
    assert related.mapping == dict(enumerate(truth))
    assert related.confidence.mean() > 0.9
    unrelated = align(first, random_pair(np.random.default_rng(1), 40)[0], **options)
    assert unrelated.confidence.mean() < 0.2


@pytest.mark.parametrize("options", [{"preset": "paper"}, {"edge_kernel": "gaussian", "edge_attribute": "heat"}])
def test_heat_matches_a_copy_whatever_the_order_of_rows(options):
    edges = list(nx.gnm_random_graph(60, 240, seed=0).edges)
    first, second = (Network.from_edges([(f"{p}{a}", f"{p}{b}") for a, b in edges]) for p in "ab")
    found = align(first, second, **options)
    assert correct(found) == 1
    again = align(Network.from_edges([(f"a{b}", f"a{a}") for a, b in edges[::-1]]), second, **options)
    assert (again.pairs, again.confidence.tolist()) == (found.pairs, found.confidence.tolist())


def test_the_paper_preset_uses_hits_and_anchors_between_unequal_sizes():
    small, large = nx.path_graph("abc"), nx.cycle_graph("uvwxyz")
    found = align(small, large, {("a", "z"): 200, ("b", "y"): 200}, anchors={"c": "v"}, preset="paper")
    assert found.mapping == {"a": "z", "b": "y", "c": "v"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"edge_kernel": "linear"}, "no attribute 'weight'; choose from heat"),
        ({"edge_attribute": "heat"}, "constant edge kernel ignores"),
        ({"edge_kernel": "cubic"}, "edge_kernel must be one of"),
        ({"preset": "published"}, "preset must be one of"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        align(nx.path_graph(3), nx.path_graph(4), **options)
