"""Time `pathway` on a human-sized run, and test curated complexes beside random sets. Exits 1 if a target is missed.

python -m scripts.benchmark.pathway speed        20,000 proteins and 500,000 edges in each of two simulated species
python -m scripts.benchmark.pathway complexes    yeast's, in pombe and in human; needs PPIALIGN_DATA
"""

from __future__ import annotations

import argparse
import gzip
import os
import sys
import tempfile
from pathlib import Path

import numpy as np

from evaluation import conserved_sets
from ppialign import Network, align, as_comparison
from ppialign.inference.pathways.views import views_from
from ppialign.simulation import simulate
from ppialign.tables import write_table
from scripts.benchmark.timing import time_command
from scripts.species.cases import Case

PROTEINS, INTERACTIONS, SETS = 20_000, 500_000, 2000
MEDIAN_SET, LARGEST_SET = 25, 2000  # sizes spread as in a collection of pathways
FOUND = {"yeast-pombe": 0.7, "yeast-human": 0.9}  # the least share of complexes with p <= LEVEL
LEVEL, MOST_FALSE = 0.01, 0.02
RANDOM_COPIES = 20  # of each complex's size
HUBS = 0.1  # the share of proteins with the most partners


def connected_sets(network: Network, rng: np.random.Generator) -> list[list[str]]:
    """Each is a random walk, so nearly all are significant, which is the slow case."""
    starts, partners = network.adjacency.indptr, network.adjacency.indices
    sets = []
    for size in rng.lognormal(np.log(MEDIAN_SET), 1.2, SETS).clip(4, LARGEST_SET):
        node, members = rng.choice(partners), dict[int, None]()
        for step in rng.random(int(size)):
            node = partners[starts[node] + int(step * network.degrees[node])]
            members[node] = None
        sets.append([network.names[node] for node in members])
    return sets


def speed() -> bool:
    species = simulate(PROTEINS, INTERACTIONS)
    sets = connected_sets(species.network1, np.random.default_rng(0))
    with tempfile.TemporaryDirectory() as folder:
        first, second, hits, *_ = species.write(folder)
        run, gmt, table = (Path(folder, name) for name in ("run.json", "sets.gmt", "out.tsv"))
        write_table(gmt, None, ([f"set{k}", "", *genes] for k, genes in enumerate(sets)))
        time_command(
            "align", first, second, "--similarity", hits, "--json", run, "-o", Path(folder, "alignment.tsv"), "-q"
        )
        one = ["pathway", run, *max(sets, key=len)[:40], "-o", table]
        time_command(*one)  # compiles
        limits = {"one set": (one, 2), f"{SETS:,} sets": (["pathway", run, "--sets", gmt, "-o", table], 20)}
        are_met = []
        for title, (arguments, limit) in limits.items():
            seconds, cpu, peak = time_command(*arguments)
            print(f"{title}: {seconds:.1f} s (target {limit} s), {cpu:.1f} CPU s, {peak / 1e9:.2f} GB")
            are_met.append(seconds <= limit)
    return all(are_met)


def complexes(data: Path, name: str) -> bool:
    case, rng = Case.read(data, name), np.random.default_rng(0)
    comparison = as_comparison(align(*case.networks, case.hits))
    home, other = views_from(comparison, 0)
    with gzip.open(data / "species/fungi/yeast.complexes.gz", "rt") as file:
        located = [nodes[nodes >= 0] for nodes in (home.network.locate(line.split()) for line in file)]

    def share(title: str, sets: list[np.ndarray]) -> float:
        named = {str(k): [home.network.names[node] for node in nodes] for k, nodes in enumerate(sets)}
        found = float((conserved_sets(comparison, named, species=1)["p_value"] <= LEVEL).mean())
        print(f"{name}, {title}: {found:.1%} of {len(sets):,} reach p <= {LEVEL}")
        return found

    studied = [nodes for nodes in located if other.has_data[nodes].sum() >= 4]
    is_met = share("complexes with four counterparts in the network", studied) >= FOUND[name]
    share(
        "complexes with four counterparts anywhere", [own for own in located if other.has_counterpart[own].sum() >= 4]
    )
    every, sizes = np.flatnonzero(other.has_data), [other.has_data[nodes].sum() for nodes in studied] * RANDOM_COPIES
    pools = {"random sets": every}
    for view in home, other:
        degrees = view.degrees[every]
        pools[f"random sets of hubs in {view.name}"] = every[degrees >= np.quantile(degrees, 1 - HUBS)]
    for title, pool in pools.items():
        is_met &= share(title, [rng.choice(pool, size, replace=False) for size in sizes]) <= MOST_FALSE
    return is_met


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=["speed", "complexes"])
    if parser.parse_args(arguments).part == "speed":
        are_met = [speed()]
    elif data := os.environ.get("PPIALIGN_DATA"):
        are_met = [complexes(Path(data), name) for name in FOUND]
    else:
        parser.error("set PPIALIGN_DATA to the folder of real data")
    sys.exit(0 if all(are_met) else 1)


if __name__ == "__main__":
    main()
