"""Hide a tenth of one IsoBase network's interactions, and see how many of the top predictions bring them back.

    python scripts/hidden_edges.py --data DIR

The alignment's predictions stand beside those of a sequence-only matching, in which bit scores stand in for confidence.
"""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from statistics import fmean

import click
import numpy as np

from data_loaders import read_network, read_similarity
from evaluation import Scorer, predict_interactions
from ppialign import Network, Similarity, align
from ppialign.tables import write_table

HIDDEN_SHARE = 0.1
TOPS = 10, 30, 100, 300, 1000
FILES = {"yeast": "scere.net", "human": "hsapi.net", "fly": "dmela.net"}
HITS = {"human": "hssc.sim", "fly": "dm-sc.evals"}


def recovered(source: Network, target: Network, similarity: Similarity, seed: int) -> dict[str, list[bool]]:
    """For each method, whether each of its predictions in the thinned target is a hidden interaction."""
    is_hidden = np.random.default_rng(seed).permutation(target.n_edges) < HIDDEN_SHARE * target.n_edges
    hidden = {frozenset((target.names[a], target.names[b])) for a, b in target.edges[is_hidden]}
    thinned = replace(target, edges=target.edges[~is_hidden], edge_attributes={})
    matchings = {
        "alignment": align(source, thinned, similarity, seed=seed),
        "sequence_only": Scorer(source, thinned, similarity=similarity, seed=seed).sequence_only,
    }
    tables = {name: predict_interactions(own, similarity).query("network == 2") for name, own in matchings.items()}
    return {
        name: [frozenset(pair) in hidden for pair in zip(table.protein_a, table.protein_b, strict=True)]
        for name, table in tables.items()
    }


@click.command(help=__doc__)
@click.option(
    "--data",
    envvar="PPIALIGN_DATA",
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder that holds isobase/.  [default: $PPIALIGN_DATA]",
)
@click.option("--species", type=click.Choice(list(HITS)), default="human", help="What yeast is aligned with.")
@click.option("--hide-in-yeast", is_flag=True, help="Hide yeast's interactions, not the other species'.")
@click.option("--repeats", type=click.IntRange(min=1), default=5, show_default=True)
@click.option("-o", "--output", default="-", metavar="FILE")
def main(data: Path, species: str, hide_in_yeast: bool, repeats: int, output: str) -> None:
    source, target = (read_network(data / "isobase" / FILES[name]) for name in ("yeast", species))
    if hide_in_yeast:
        source, target = target, source
    similarity = read_similarity(data / "isobase" / HITS[species])
    runs = [recovered(source, target, similarity, seed) for seed in range(repeats)]
    rows = [(top, *(round(fmean(sum(run[name][:top]) / top for run in runs), 4) for name in runs[0])) for top in TOPS]
    write_table(output, ["top", *runs[0]], rows)


if __name__ == "__main__":
    main()
