"""Match two sets of 2-D landmarks by the distances between them. The second is turned, jittered and cluttered."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from scipy.spatial.distance import cdist

from ppialign import match_graphs
from scripts.paper.common import COLOURS, experiment, panels, save

JITTER = 0.005  # of the picture's width
ANGLE = 0.9


@experiment(__doc__)
def main(quick: bool, output: Path) -> None:
    rng, (count, clutter) = np.random.default_rng(0), (12, 3) if quick else (30, 10)
    first, order = rng.random((count, 2)) - 0.5, rng.permutation(count + clutter)
    rotation = np.array([[np.cos(ANGLE), np.sin(ANGLE)], [-np.sin(ANGLE), np.cos(ANGLE)]])
    second = np.vstack([rng.normal(first, JITTER), rng.random((clutter, 2)) - 0.5])[order] @ rotation + (1.5, 0)

    result = match_graphs(cdist(first, first), cdist(second, second))

    right, partners = order[result.matching] == np.arange(count), second[result.matching]
    table = pd.DataFrame(np.hstack([first, partners]), columns=["x1", "y1", "x2", "y2"]).assign(right=right)
    figure = panels(2)
    points, soft = figure.axes
    lines, colours = np.stack([first, partners], axis=1), np.where(right, COLOURS["default"], "#c0392b")
    points.add_collection(LineCollection(list(lines), colors=list(colours), linewidths=0.5))
    points.plot(*np.vstack([first, second[order < count]]).T, ".", color=COLOURS["paper"], label="landmark")
    points.plot(*second[order >= count].T, "x", markersize=4, color=COLOURS["FGM"], label="clutter")
    points.set(title=f"{right.sum()} of {count} right", aspect="equal", xticks=[], yticks=[])
    soft.imshow(result.soft[:, np.argsort(order)], cmap="Greys")
    soft.set(title="soft matching", xlabel="second set, in the true order", ylabel="first set")
    save(output, "landmarks", table, figure)


if __name__ == "__main__":
    main()
