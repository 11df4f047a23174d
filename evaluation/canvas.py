"""What all figures share: colours, axes, keys, and rendering to the same bytes every time."""

from __future__ import annotations

import io
import threading
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from ppialign.naming.readable import xml_safe
from ppialign.runtime.output import FilePath, open_output

INK, MUTED, RULE, ACCENT = "#1d2b36", "#5c6b77", "#cfd7dd", "#12796b"
SPECIES = "#1f64ad", "#b8500f"  # blue and orange stay apart for colour-blind readers
MANY_SPECIES = (*SPECIES, "#7a5195", "#3f7d20", "#b03a68", "#0b7f91", "#7d6608", "#4d5b9e")  # then they repeat
LONGEST_LABEL = 20

_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "ppialign", "pdf.fonttype": 42, "savefig.dpi": 200}
_RENDERING = threading.Lock()

Plot = Callable[[Axes], object]


def render(plot: Plot, size: tuple[float, float], *kinds: str) -> dict[str, bytes]:
    """The plot in each file format, the same bytes every time, with text that stays editable."""
    undated: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
    files = {}
    # Matplotlib's settings are global, and a user's own could send names through TeX.
    with _RENDERING, style.context(["default", _STYLE]):
        figure = Figure(size, layout="constrained")
        plot(figure.add_subplot())
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # a viewer of the SVG brings its own fonts
            for kind in kinds:
                figure.savefig(content := io.BytesIO(), format=kind, metadata=undated.get(kind))
                files[kind] = content.getvalue()
    return files


def write_plot(plot: Plot, size: tuple[float, float], path: FilePath) -> None:
    """In the format that the file's name ends in."""
    kind = Path(path).suffix.lower()[1:]
    content = render(plot, size, kind)[kind]
    with open_output(path, binary=True) as file:
        file.write(content)


def ring_points(count: int) -> NDArray[np.float64]:
    """Points down the right of a circle and up its left, evenly spaced in height so that labels never overlap."""
    halves = (count + 1) // 2, count // 2
    heights = [(2 * np.arange(size) + 1) / size - 1 for size in halves]
    y = np.concatenate([-heights[0], heights[1]])
    return np.column_stack([np.repeat([1, -1], halves) * np.sqrt(1 - y**2), y])


def styled_axes(ax: Axes | None) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(RULE)
    ax.tick_params(color=RULE, labelcolor=MUTED, labelsize=8.5)
    for label in ax.xaxis.label, ax.yaxis.label:
        label.set(color=MUTED, fontsize=9)
    return ax


def add_key(ax: Axes, handles: Sequence[Any], labels: Sequence[str], title: str = "") -> None:
    columns = next((count for count in (4, 2) if sum(map(len, labels[:count])) < 45), 1)
    place: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0.2, "borderpad": 0.1}
    place |= {"handlelength": 1.2, "columnspacing": 1.2, "handletextpad": 0.5}
    legend = ax.legend(handles, map(xml_safe, labels), ncols=columns, frameon=False, fontsize=8.5, **place)
    legend.set_title(xml_safe(title))
    legend.get_title().set(fontsize=9, fontweight="bold")
    legend.set_alignment("left")
    for text in legend.get_title(), *legend.get_texts():
        text.set(color=INK, parse_math=False)
