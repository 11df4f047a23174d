"""Join the scores of all pairs into summary.tsv, and draw them in summary.svg: summary.py SPECIES RESULTS [LEFT OUT]"""

from __future__ import annotations

import csv
import sys
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from species import pairs_of, read_rows

from ppialign.runtime.output import open_output
from ppialign.tables import write_table

Row = dict[str, str | float]

DRAWN = {"s3": "S3", "functional_coherence": "Functional coherence", "nc": "Node correctness"}
MAX_SPECIES_WITH_NUMBERS = 15  # beyond this the cells are too small for them


def collect(species: str, results: Path, left_out: list[str]) -> list[Row]:
    """One row for each pair and aligner."""
    rows = []
    for folder, pair in pairs_of([row for row in read_rows(species) if row.name not in left_out]).items():
        with (results / folder / "scores.tsv").open(encoding="utf-8", newline="") as file:
            for scores in csv.DictReader(file, delimiter="\t"):
                aligner = Path(scores.pop("alignment")).parent.name
                row: Row = {"species1": pair.first.name, "species2": pair.second.name, "aligner": aligner}
                rows.append(row | {name: float(value) for name, value in scores.items() if value})
    return rows


def heat_maps(rows: list[Row]) -> Figure:
    """A row of panels for each score and a column for each aligner. The panels of a row share their colours."""
    names = list(dict.fromkeys(str(row[side]) for row in rows for side in ("species1", "species2")))
    aligners = list(dict.fromkeys(row["aligner"] for row in rows))
    scores = [score for score in DRAWN if any(score in row for row in rows)]
    side = 2.2 + 0.4 * min(len(names), 2 * MAX_SPECIES_WITH_NUMBERS)
    figure = Figure((side * len(aligners) + 2, side * len(scores)), layout="constrained")
    panels = figure.subplots(len(scores), len(aligners), squeeze=False, sharex=True, sharey=True)
    for score, strip in zip(scores, panels, strict=True):
        values = np.full((len(aligners), len(names), len(names)), np.nan)
        for row in rows:
            i, j = names.index(str(row["species1"])), names.index(str(row["species2"]))
            values[aligners.index(row["aligner"]), [i, j], [j, i]] = row.get(score, np.nan)
        for aligner, axes, matrix in zip(aligners, strip, values, strict=True):
            _draw(axes, matrix, names, np.nanmax(values) or 1)
            axes.set_title(str(aligner))
        figure.colorbar(strip[0].images[0], ax=strip, label=DRAWN[score], shrink=0.8)
    return figure


def _draw(axes: Axes, matrix: np.ndarray, names: list[str], highest: float) -> None:
    axes.imshow(matrix, vmin=0, vmax=highest, cmap="Blues", interpolation="none")
    axes.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), names)
    if len(names) <= MAX_SPECIES_WITH_NUMBERS:
        for i, j in np.argwhere(~np.isnan(matrix)):
            ink = "white" if matrix[i, j] > highest / 2 else "black"
            axes.text(j, i, f"{matrix[i, j]:.2f}", ha="center", va="center", color=ink)


def main(species: str, results: Path, left_out: list[str]) -> None:
    rows = collect(species, results, left_out)
    columns = list(dict.fromkeys(name for row in rows for name in row))
    write_table(results / "summary.tsv", columns, ([row.get(name) for name in columns] for row in rows))
    # Names are never formulas, and stay text that a browser draws in any script. A fixed salt gives the same bytes.
    style: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "ppialign"}
    with rc_context(style), open_output(results / "summary.svg", binary=True) as file:
        heat_maps(rows).savefig(file, format="svg", metadata={"Date": None})


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
