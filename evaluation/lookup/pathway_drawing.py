"""A set of proteins in each species side by side, or as a grid of members by species. Lengths are in points."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from scipy.cluster.hierarchy import leaves_list, linkage

from evaluation.canvas import ACCENT, INK, LONGEST_LABEL, MUTED, RULE, SPECIES, ring_points, styled_axes, write_plot
from evaluation.lookup.pathway_text import STICKY, Row, marked, records, verdict_text
from evaluation.lookup.pathways import Pathway
from ppialign.inference.pathways import tables
from ppialign.model.levels import SURE
from ppialign.naming.readable import shortened, xml_safe
from ppialign.runtime.output import FilePath
from ppialign.runtime.types import Doubles

RING_MEMBERS, RING_SPECIES = 60, 4  # past either, only a grid stays readable
GRID_ROWS, GRID_MEMBERS = 60, 600  # in one block of a grid, and in all
LONGEST_TITLE = 30
TEXT_SIZE, LINE, GAP = 7.5, 11, 8
SMALLEST_RADIUS = 60
WIDEST_RADIUS = 100  # a taller ring is an ellipse, so that two fit across a page
BEND = 0.55  # of a line towards the centre, without which those between near members would lie on each other
SUGGESTED = "suggested"

_DOTS: dict[str, dict[str, Any]] = {
    tables.LISTED: {"marker": "o", "facecolors": INK, "edgecolors": INK},
    tables.CONSERVED: {"marker": "o", "facecolors": ACCENT, "edgecolors": ACCENT},
    tables.DUPLICATED: {"marker": "D", "facecolors": ACCENT, "edgecolors": ACCENT},
    tables.WITHOUT_DATA: {"marker": "o", "facecolors": "white", "edgecolors": ACCENT},
    tables.NO_COUNTERPART: {"marker": "x", "facecolors": MUTED},
    tables.NOT_COMPARED: {"marker": "_", "facecolors": RULE},
}
_CONSERVED, _OWN, _TRANSFERRED = "conserved interaction", "seen in this species only", "transferred by STRING"
_LINES: dict[str, dict[str, Any]] = {
    _CONSERVED: {"colors": INK, "linewidths": 0.8, "zorder": 2},
    _OWN: {"colors": SPECIES[1], "linewidths": 0.5, "alpha": 0.6, "zorder": 1},
    _TRANSFERRED: {"colors": MUTED, "linewidths": 0.6, "linestyles": ":", "zorder": 1},
}


def plot_pathway(pathway: Pathway, ax: Axes | None = None, *, suggested: bool = False, grid: bool = False) -> Axes:
    """Draw a set in each species side by side, with counterparts in the same place.

    Args:
        pathway: What `look_up_pathway` returned.
        ax: Where to draw, by default on a new figure. The axes fill their figure, which is resized to fit the labels.
        suggested: Draw the suggested members too.
        grid: Draw the table of members as a grid, as happens anyway past 60 members or four species.

    Returns:
        The axes.

    >>> import networkx as nx
    >>> from matplotlib.figure import Figure
    >>> from evaluation import look_up_pathway
    >>> from ppialign import align
    >>> run = align(nx.path_graph("ab"), nx.path_graph("xy"), [("a", "x", 300), ("b", "y", 300)])
    >>> ax = plot_pathway(look_up_pathway(run, ["a", "b"]), Figure().add_subplot())
    >>> {text.get_text() for text in ax.texts} >= {"a", "b", "x", "y", "conserved interaction"}
    True
    """
    sheet = _Sheet(styled_axes(ax), set(), [])
    members, interactions = records(pathway.found), records(pathway.interactions)
    is_grid = grid or len(members) > RING_MEMBERS or len(pathway.species) > RING_SPECIES
    if suggested:
        members += [{**row, "status": SUGGESTED} for row in records(pathway.suggested)]
        interactions += records(pathway.suggested_interactions)
    verdicts = {test["species"]: verdict_text(test) for test in records(pathway.tests)}
    verdicts = {pathway.species[0]: f"{len(pathway.found):,} listed", **verdicts}
    width, height = (
        _draw_grid(sheet, members, verdicts) if is_grid else _draw_rings(sheet, members, interactions, verdicts)
    )
    if any(member["binds_everything_in"] for member in members):
        sheet.notes.append(f"{STICKY} binds everything in some species")
    if any(member["status"] == SUGGESTED for member in members):
        sheet.notes.append("blue italics: suggested member")
    sheet.fit(*_draw_key(sheet, width, height + GAP))
    return sheet.ax


def write_pathway_figure(pathway: Pathway, path: FilePath, *, suggested: bool = False, grid: bool = False) -> None:
    """Write `plot_pathway` in the format that the file's name ends in."""
    write_plot(partial(plot_pathway, pathway, suggested=suggested, grid=grid), (1, 1), path)


@dataclass(frozen=True)
class _Sheet:
    """Axes on which y runs down from the top. It remembers what the key must explain."""

    ax: Axes
    used: set[str]
    notes: list[str]

    def text(self, x: float, y: float, text: str, **style: Any) -> None:
        usual: dict[str, Any] = {"color": INK, "fontsize": TEXT_SIZE, "va": "center", "parse_math": False}
        self.ax.text(x, y, xml_safe(text), **usual | style)

    def label(self, x: float, y: float, text: str, member: Row, **style: Any) -> None:
        self.text(
            x, y, text, **style | ({"color": SPECIES[0], "style": "italic"} if member["status"] == SUGGESTED else {})
        )

    def dots(self, points: Any, states: Sequence[str]) -> None:
        self.used.update(states)
        for state in dict.fromkeys(states):
            x, y = np.array(points)[np.array(states) == state].T
            self.ax.scatter(x, y, 24, linewidths=0.9, zorder=3, **_DOTS[state])

    def lines(self, segments: Sequence[Any], kind: str) -> None:
        if segments:
            self.used.add(kind)
            self.ax.add_collection(LineCollection(segments, **_LINES[kind]))

    def fit(self, width: float, height: float) -> None:
        figure: Any = self.ax.figure
        figure.set_layout_engine("none")
        figure.set_size_inches((width + 2 * GAP) / 72, (height + 2 * GAP) / 72)
        self.ax.set(xlim=(-GAP, width + GAP), ylim=(height + GAP, -GAP), position=(0, 0, 1, 1))
        self.ax.set_axis_off()


def _draw_rings(
    sheet: _Sheet, members: list[Row], interactions: Sequence[Row], verdicts: dict[str, str]
) -> tuple[float, float]:
    members = _partners_together(members, interactions)
    place = {member["protein"]: k for k, member in enumerate(members)}
    radius = max(SMALLEST_RADIUS, LINE * math.ceil(len(members) / 2) / 2)
    half_width = min(radius, WIDEST_RADIUS)
    ring = ring_points(len(members)) * [half_width, -radius]
    labels = {name: [_label(member, name) for member in members] for name in verdicts}
    if any(label.endswith(")") for name in list(verdicts)[1:] for label in labels[name]):
        sheet.notes.append(f"in brackets: a confidence under {SURE}")
    if any(len(member.get(f"names_{name}", ())) > 1 for member in members for name in verdicts):
        sheet.notes.append("+n: further counterparts")
    titles = [_width(text, 9, "bold") for name, verdict in verdicts.items() for text in (_title(name), verdict)]
    width = max(2 * (half_width + 2 * GAP + max(_width(label) for own in labels.values() for label in own)), *titles)
    height, columns = 2 * radius + 4 * LINE, 3 if len(verdicts) == 3 else 2
    for k, (name, verdict) in enumerate(verdicts.items()):
        middle, top = (k % columns + 0.5) * width, k // columns * height
        sheet.text(middle, top + LINE / 2, _title(name), ha="center", fontsize=9, weight="bold")
        sheet.text(middle, top + 1.6 * LINE, verdict, ha="center", color=MUTED)
        centre = np.array([middle, top + 3 * LINE + radius])
        points = centre + ring
        for kind in _LINES:
            rows = (row for row in interactions if _kind(row, name) == kind)
            sheet.lines(
                [centre + _arc(ring[place[row["protein_a"]]], ring[place[row["protein_b"]]]) for row in rows], kind
            )
        sheet.dots(points, [member[f"status_{name}"] for member in members])
        for member, label, (x, y) in zip(members, labels[name], points, strict=True):
            is_right = x >= middle
            sheet.label(x + (GAP if is_right else -GAP), y, label, member, ha="left" if is_right else "right")
    return columns * width, math.ceil(len(verdicts) / columns) * height


def _arc(start: Doubles, end: Doubles) -> Doubles:
    """A Bézier curve between two points of a ring around the origin. Near points bend it little."""
    middle, along = (start + end) / 2, np.linspace(0, 1, 24)[:, None]
    nearness = min(math.dist(start, end) / max(math.hypot(*middle), 1), 1)
    return (1 - along) ** 2 * start + 2 * along * (1 - along) * (1 - BEND * nearness) * middle + along**2 * end


def _partners_together(members: list[Row], interactions: Sequence[Row]) -> list[Row]:
    """Members with the same partners stand side by side, which keeps the lines short and shows subcomplexes."""
    members = sorted(members, key=lambda member: member["protein"])
    place, ties = {member["protein"]: k for k, member in enumerate(members)}, np.eye(len(members))
    for row in interactions:
        ties[place[row["protein_a"]], place[row["protein_b"]]] = row["species_with"]
    if len(members) < 3:
        return members
    return [members[k] for k in leaves_list(linkage(ties + ties.T, "average", "cosine", optimal_ordering=True))]


def _kind(interaction: Row, species: str) -> str | None:
    if interaction[f"in_{species}"] == tables.SEEN:
        return _CONSERVED if interaction["status"] == tables.CONSERVED else _OWN
    return _TRANSFERRED if interaction[f"in_{species}"] == tables.TRANSFERRED else None


def _label(member: Row, species: str) -> str:
    """Its best counterpart and how many more there are, or at home its own name."""
    if f"names_{species}" not in member:
        return shortened(marked(member), LONGEST_LABEL)
    if not (names := member[f"names_{species}"]):
        return ""
    confidence = round(member[f"confidence_{species}"][0], 2)
    label = shortened(marked({**member, "name": names[0]}), LONGEST_LABEL)
    label += f" +{len(names) - 1}" if len(names) > 1 else ""
    return label if confidence >= SURE else f"{label} ({confidence:.2f})"


def _draw_grid(sheet: _Sheet, members: list[Row], verdicts: dict[str, str]) -> tuple[float, float]:
    if len(members) > GRID_MEMBERS:
        sheet.notes.append(f"the first {GRID_MEMBERS} of {len(members):,} members")
        members = members[:GRID_MEMBERS]
    home, step = next(iter(verdicts)), 1.3 * LINE
    titles = [f"{_title(name)}: {verdict}" for name, verdict in verdicts.items()]
    top, left = max(map(_width, titles)) + GAP, max(_width(_label(member, home)) for member in members) + GAP
    block = left + step * len(titles) + 2 * GAP
    blocks = math.ceil(len(members) / GRID_ROWS)
    rows = math.ceil(len(members) / blocks)
    for k in range(blocks):
        own, xs = members[k * rows : (k + 1) * rows], k * block + left + step * (np.arange(len(titles)) + 0.5)
        ys = top + LINE * (np.arange(len(own)) + 0.5)
        for x, title in zip(xs, titles, strict=True):
            sheet.text(x, top - GAP / 2, title, rotation=90, ha="center", va="bottom")
        for y, member in zip(ys, own, strict=True):
            sheet.label(k * block + left - GAP / 2, y, _label(member, home), member, ha="right")
        sheet.ax.hlines(ys, xs[0], xs[-1], RULE, linewidths=0.4)
        sheet.dots([(x, y) for y in ys for x in xs], [member[f"status_{name}"] for member in own for name in verdicts])
    return blocks * block, top + rows * LINE


def _draw_key(sheet: _Sheet, width: float, top: float) -> tuple[float, float]:
    """Below the drawing, in as many lines as it takes. Returns the size of both together."""
    entries = [kind for kind in (*_DOTS, *_LINES) if kind in sheet.used] + sheet.notes
    width = max(width, 3 * GAP + max(map(_width, entries)))
    x, y = 0.0, top + LINE / 2
    for entry in entries:
        if x and x + 2.5 * GAP + _width(entry) > width:
            x, y = 0.0, y + 1.2 * LINE
        if entry in _DOTS:
            sheet.dots([(x + 1.3 * GAP, y)], [entry])
        elif entry in _LINES:
            sheet.lines([[(x, y), (x + 2 * GAP, y)]], entry)
        sheet.text(x + 2.5 * GAP, y, entry, color=MUTED)
        x += 4 * GAP + _width(entry)
    return width, y + LINE / 2


def _title(species: str) -> str:
    return shortened(species, LONGEST_TITLE)


@cache
def _width(text: str, size: float = TEXT_SIZE, weight: str = "normal") -> float:
    font = FontProperties(size=size, weight=weight)
    with warnings.catch_warnings(action="ignore"):  # of a letter that the font lacks
        width, _, _ = text_to_path.get_text_width_height_descent(xml_safe(text), font, ismath=False)
    return 1.05 * width  # a viewer's font may be a little wider
