"""Time against size, on a random graph at density 0.5 and its shuffled copy."""

from __future__ import annotations

import time
from pathlib import Path

import click
import numpy as np
import pandas as pd
from tqdm import tqdm

from scripts.paper.common import curves, experiment, methods_option, panels, published, save
from scripts.paper.random_graphs import METHODS, PYGMTOOLS, available, random_pair

SIZES = 50, 100, 200, 500, 1000, 2000
PYGMTOOLS_NODES = 100  # at 200, their affinity matrix takes 6.4 GB
PAPER_BANDWIDTH = 0.1  # the authors time γ = 10


@experiment(__doc__)
@methods_option(METHODS)
@click.option("--paper-nodes", default=1000, help="At most, for the paper preset, which takes minutes at 2,000.")
def main(methods: tuple[str, ...], paper_nodes: int, quick: bool, output: Path) -> None:
    rows = []
    for method in tqdm(available(methods), disable=None):
        options = {"bandwidth": PAPER_BANDWIDTH} if method == "paper" else {}
        METHODS[method](*random_pair(np.random.default_rng(0), 20, noise=0.1)[:2], 0)  # loading code is not timed
        for size in (15, 30) if quick else SIZES:
            if (method in PYGMTOOLS and size > PYGMTOOLS_NODES) or (method == "paper" and size > paper_nodes):
                break
            first, second, truth = random_pair(np.random.default_rng(size), size, density=0.5)
            wall, cpu = time.perf_counter(), time.process_time()
            found = METHODS[method](first, second, 0, **options)
            times = {"seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}
            rows.append({"method": method, "nodes": size, **times, "accuracy": np.mean(found == truth)})
    table, figure = pd.DataFrame(rows + published("nodes", "nodes", "cpu_seconds")), panels(1)
    curves(figure.axes[0], table, "nodes", "cpu_seconds")
    figure.axes[0].set(xscale="log", yscale="log", xlabel="nodes", ylabel="CPU seconds")
    save(output, "scaling", table, figure)


if __name__ == "__main__":
    main()
