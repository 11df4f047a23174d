"""Time `align-many` on simulated species, and score its groups.

python -m scripts.benchmark.many_species                 ten species of 15,000 proteins and 200,000 edges
python -m scripts.benchmark.many_species --species 5 -- --level families
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from data_loaders import read_groups
from evaluation import evaluate_groups
from ppialign.simulation import simulate_many
from scripts.benchmark.timing import time_command


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--species", type=int, default=10)
    parser.add_argument("--proteins", type=int, default=15_000)
    parser.add_argument("--interactions", type=int, default=200_000)
    parser.add_argument("--hits", type=int, help="for each pair; by default five a protein")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("options", nargs="*", help="of align-many, after --")
    given = parser.parse_args(arguments)

    clade = simulate_many(given.species, given.proteins, given.interactions, hits=given.hits, seed=given.seed)
    with tempfile.TemporaryDirectory() as folder:
        table, groups = str(clade.write(folder)[0]), str(Path(folder, "groups.tsv"))
        seconds, cpu, peak = time_command("align-many", "--species", table, "-o", groups, "--quiet", *given.options)
        scores = evaluate_groups(read_groups(groups, clade.networks), truth=clade.truth)
    print(f"{given.species} species: {seconds:.1f} s, {cpu:.1f} CPU s, {peak / 1e9:.2f} GB\n{scores.summary()}")


if __name__ == "__main__":
    main()
