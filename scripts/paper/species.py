"""Align IsoBase's and NAPAbench's species over a range of sequence weights. At weight 1, sequence alone decides."""

from __future__ import annotations

from pathlib import Path

import click
import pandas as pd
from tqdm import tqdm

from data_loaders import read_annotations, read_network, read_similarity
from evaluation import Scorer
from ppialign import align
from scripts.paper.common import benchmark, curves, data_option, experiment, methods_option, panels, save

CASES = "isobase-yeast-human", "isobase-yeast-fly", "napabench-cg", "napabench-dmc", "napabench-dmr"
WEIGHTS = 0.0, 0.1, 0.25, 0.5, 0.75, 0.9, 1.0


@experiment(__doc__)
@data_option
@methods_option(["default", "paper"])
@click.option("--case", "cases", type=click.Choice(CASES), multiple=True, help="Repeat it for several.")
def main(data: Path, methods: tuple[str, ...], cases: tuple[str, ...], quick: bool, output: Path) -> None:
    cases, rows = cases or (CASES[2:3] if quick else CASES), []
    problems = {case: benchmark(case, data) for case in cases}
    for case, problem in tqdm(problems.items(), disable=None):
        assert problem.similarity and problem.annotations
        (first, second), hits = map(read_network, problem.networks), read_similarity(problem.similarity)
        terms = None if problem.truth else [read_annotations(path) for path in problem.annotations]
        scorer = Scorer(first, second, similarity=hits, truth=problem.truth, annotations=terms)
        for method in methods or ["default"]:
            for weight in (0.5, 1.0) if quick else WEIGHTS:
                scores = scorer.scores(align(first, second, hits, sequence_weight=weight, preset=method))
                kept = {name: scores.get(name) for name in ("ec", "s3", "nc", "functional_pairs")}
                rows.append({"case": case, "method": method, "sequence_weight": weight, **kept})
    table, figure = pd.DataFrame(rows), panels(len(problems), 2)
    for column, (case, problem) in enumerate(problems.items()):
        biology = ("nc", "node correctness") if problem.truth else ("functional_pairs", "functional pairs")
        for ax, (score, label) in zip(figure.axes[column :: len(problems)], [biology, ("s3", "S3")], strict=True):
            curves(ax, table[table.case == case], "sequence_weight", score)
            ax.set(title=case, xlabel="sequence weight", ylabel=label, ylim=(0, None))
    save(output, "species", table, figure)


if __name__ == "__main__":
    main()
