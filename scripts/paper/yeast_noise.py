"""Align a yeast network with versions that have 0 to 25% more edges, by topology alone.

The method "paper, clean copy" follows the authors' released script, which puts a shuffled copy of the clean network in
the place of each noisy one.
"""

from __future__ import annotations

from itertools import product
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import quadratic_assignment
from tqdm import tqdm

from data_loaders import read_network
from evaluation import evaluate
from ppialign import Network, align
from ppialign.evidence.symmetry import classes
from ppialign.solver.kergm.problem import Graph
from scripts.paper.common import benchmark, curves, data_option, experiment, methods_option, panels, published, save

LEVELS = 0, 5, 10, 15, 20, 25
CLEAN_COPY = "paper, clean copy"
METHODS = "default", "paper", CLEAN_COPY, "FAQ"
SCORES = {"nc": "node correctness", "ec": "EC", "s3": "S3"}
QUICK_PROTEINS = 80


def measure(method: str, clean: Network, other: Network, seed: int) -> dict[str, float]:
    """The second network's proteins are renamed and shuffled, so that only its edges can give the answer."""
    places = np.random.default_rng(seed).permutation(other.n_nodes)
    hidden = Network.from_indices([f"p{place}" for place in range(other.n_nodes)], places[other.edges])
    truth = {name: f"p{place}" for name, place in zip(other.names, places, strict=True)}
    found: Any
    if method == "FAQ":
        matrices = clean.adjacency.toarray(), hidden.adjacency.toarray()
        partners = quadratic_assignment(*matrices, method="faq", options={"maximize": True}).col_ind
        found = {name: hidden.names[partner] for name, partner in zip(clean.names, partners, strict=True)}
    else:
        found = align(clean, hidden, shared_ids="unrelated", preset=method.partition(",")[0], seed=seed)
    result = evaluate(clean, hidden, found, truth=truth)
    return {score: result[score] for score in SCORES}


def ceiling(network: Network) -> float:
    """Classes of colour refinement for each protein: the expected NC of an exact match, if they are its symmetries."""
    graph = Graph.from_edges(network.n_nodes, network.edges)
    return len(set(classes(graph, sparse.csr_array((graph.size, 1))))) / graph.size


def part(network: Network, names: tuple[str, ...]) -> Network:
    pairs = ((network.names[a], network.names[b]) for a, b in network.edges)
    return Network.from_edges([pair for pair in pairs if set(pair) <= set(names)], names)


@experiment(__doc__)
@data_option
@methods_option(METHODS)
@click.option("--repeats", type=click.IntRange(min=1), default=1)
def main(data: Path, methods: tuple[str, ...], repeats: int, quick: bool, output: Path) -> None:
    levels = LEVELS[:2] if quick else LEVELS
    files = [benchmark(f"yeast-{level:02}", data).networks for level in levels[1:]]
    networks = [read_network(path) for path in (files[0][0], *(noisy for _, noisy in files))]
    if quick:
        networks = [part(network, networks[0].names[:QUICK_PROTEINS]) for network in networks]
    rows, clean = [], networks[0]
    runs = product(methods or METHODS, zip(levels, networks, strict=True), range(repeats))
    for method, (level, noisy), repeat in tqdm(list(runs), disable=None):
        scores = measure(method, clean, clean if method == CLEAN_COPY else noisy, seed=100 * repeat + level)
        rows.append({"method": method, "noise": level, **scores})
    table = pd.DataFrame(rows + published("yeast", "noise", "nc"))
    table, figure = table.groupby(["method", "noise"], sort=False, as_index=False).mean(), panels(len(SCORES))
    for ax, (score, label) in zip(figure.axes, SCORES.items(), strict=True):
        curves(ax, table, "noise", score)
        ax.set(xlabel="added edges (%)", ylabel=label, ylim=(0, 1.03))
    limit = ceiling(clean)
    figure.axes[0].axhline(limit, color="#a9b4bd", linestyle=":", label=f"limit from symmetry ({limit:.3f})")
    save(output, "yeast-noise", table, figure)


if __name__ == "__main__":
    main()
