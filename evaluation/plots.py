"""The plots. Each draws on the Axes that it is given, or on a new one, and returns it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee

from evaluation.canvas import (
    ACCENT,
    INK,
    LONGEST_LABEL,
    MANY_SPECIES,
    MUTED,
    RULE,
    SPECIES,
    Plot,
    add_key,
    render,
    ring_points,
    styled_axes,
)
from evaluation.module_dots import Dot, first_proteins, module_dots, numbered_proteins
from evaluation.scores.metrics import METRICS, show
from evaluation.scores.result import Evaluation, as_results, compared
from ppialign.errors import InputError
from ppialign.inference.module_names import Namer
from ppialign.inference.modules import Module, find_modules
from ppialign.model.arrays import membership, row_sizes
from ppialign.model.comparison import Comparison
from ppialign.model.levels import SURE
from ppialign.model.pair_evidence import column
from ppialign.model.pairs import Pairs
from ppialign.naming.readable import readable, shortened, xml_safe
from ppialign.runtime.output import FilePath, open_output

__all__ = ["plot_confidence", "plot_module", "plot_null", "plot_scores", "plot_trust", "write_figures"]

SERIES = ACCENT, "#7a5195", "#c9557f", "#3d8fc4", "#8a6d3b", "#5a9e3f"
BASELINE_COLOURS = {"Sequence alone": "#d9a441", "Reciprocal best hits": "#a67c52", "Random": "#a9b4bd"}
EVIDENCE_COLOURS = {"anchor": "#7a5195", "sequence": ACCENT, "topology": "#9fcfc6", "none": RULE}
DRAWN_MODULES = 6
DRAWN_DOTS = 24  # more names than this do not fit around one module

Sized = tuple[str, Plot, tuple[float, float]]  # a name, a plot, and its size in inches


def colour_of(series: str, position: int) -> str:
    return BASELINE_COLOURS.get(series, SERIES[position % len(SERIES)])


def confidence_of(result: Evaluation) -> NDArray[np.float64] | None:
    """Of each pair, or of each member of a group."""
    return None if isinstance(result.scored, Comparison) else result.scored.confidence


def plot_scores(results: Evaluation | Sequence[Evaluation], ax: Axes | None = None) -> Axes:
    """Draw each score beside its baselines. The bars of one score share a scale.

    Args:
        results: one evaluation, or several to compare.
        ax: the Axes to draw on, by default a new one.

    Returns:
        The Axes.

    >>> import networkx as nx
    >>> from matplotlib.figure import Figure
    >>> from evaluation import evaluate
    >>> result = evaluate(nx.path_graph("ab"), nx.path_graph("xy"), zip("ab", "xy"))
    >>> plot_scores(result, Figure().add_subplot()).get_yticklabels()[0].get_text()
    'Conserved interactions'
    """
    ax, results = styled_axes(ax), as_results(results)
    series, names = compared(results), results[0].shown
    values = np.array([[scores.get(name) or 0 for name in names] for _, scores in series], np.float64)
    lengths, height = values / np.maximum(values.max(axis=0), 1e-12), 0.8 / len(series)
    handles = []
    for position, (label, scores) in enumerate(series):
        places = np.arange(len(names)) + (position - (len(series) - 1) / 2) * height
        handles.append(ax.barh(places, lengths[position], 0.9 * height, color=colour_of(label, position)))
        ax.bar_label(handles[-1], [show(scores.get(name)) for name in names], padding=3, fontsize=8, color=INK)
    ax.set_yticks(range(len(names)), [METRICS[name].label for name in names])
    ax.set(xticks=[], xlim=(0, 1.15), ylim=(len(names) - 0.5, -0.5))
    ax.spines["bottom"].set_visible(False)
    ax.tick_params(length=0, labelcolor=INK)
    add_key(ax, handles, [label for label, _ in series], _title(results[0]))
    return ax


def plot_confidence(result: Evaluation, ax: Axes | None = None) -> Axes:
    """Draw the distribution of confidence, split by each pair's evidence where that is known.

    Args:
        result: the evaluation of pairs or groups that have a confidence.
        ax: the Axes to draw on, by default a new one.

    Returns:
        The Axes.

    >>> import networkx as nx
    >>> from matplotlib.figure import Figure
    >>> from evaluation import evaluate
    >>> from ppialign import align
    >>> paths = nx.path_graph("abc"), nx.path_graph("xyz")
    >>> plot_confidence(evaluate(*paths, align(*paths)), Figure().add_subplot()).get_xlabel()
    'Confidence'
    """
    if (confidence := confidence_of(result)) is None:
        raise InputError("this result has no confidence to plot")
    evidence = column(result.scored, "evidence") if isinstance(result.scored, Pairs) else None
    counted = "Pairs" if result.groups is None else "Members"
    ax, bottom = styled_axes(ax), np.zeros(20)
    bins = np.minimum((confidence * 20 + 1e-9).astype(np.intp), 19)
    kinds = {kind: bins[evidence == kind] for kind in EVIDENCE_COLOURS} if evidence is not None else {"": bins}
    handles = {}
    for kind, own in kinds.items():
        if len(own):
            counts, colour = np.bincount(own, minlength=20), EVIDENCE_COLOURS.get(kind, ACCENT)
            handles[kind] = ax.bar((np.arange(20) + 0.5) / 20, counts, 0.045, bottom, color=colour)
            bottom = bottom + counts
    ax.axvline(SURE, color=MUTED, linewidth=0.8, linestyle=(0, (3, 3)))
    ax.set(xlim=(0, 1), ylim=(0, 1.05 * max(bottom.max(), 1)), xlabel="Confidence", ylabel=counted)
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    labels = {"anchor": "Anchor", "sequence": "Sequence", "topology": "Topology", "none": "No evidence"}
    add_key(ax, list(handles.values()), [labels.get(kind, counted) for kind in handles], _title(result))
    return ax


def plot_trust(result: Evaluation, ax: Axes | None = None) -> Axes:
    """Draw whether more confident pairs are better: precision and functional coherence in each third of the pairs.

    Args:
        result: the evaluation, with truth or annotations, of pairs that have a confidence.
        ax: the Axes to draw on, by default a new one.

    Returns:
        The Axes.

    >>> import networkx as nx
    >>> from matplotlib.figure import Figure
    >>> from evaluation import evaluate
    >>> from ppialign import align
    >>> paths = nx.path_graph("abc"), nx.path_graph("xyz")
    >>> len(plot_trust(evaluate(*paths, align(*paths), truth={"b": "y"}), Figure().add_subplot()).patches)
    3
    """
    if not (names := _trust_scores(result)):
        raise InputError("this plot needs an alignment with a confidence, and truth or annotations")
    ax, width, handles = styled_axes(ax), 0.7 / len(names), []
    for position, name in enumerate(names):
        values = [third[name] for third in result.by_confidence]
        places = np.arange(3) + (position - (len(names) - 1) / 2) * width
        handles.append(ax.bar(places, [value or 0 for value in values], 0.92 * width, color=SERIES[position]))
        ax.bar_label(handles[-1], list(map(show, values)), padding=2, fontsize=8, color=INK)
    titles = "Lowest third", "Middle third", "Highest third"
    means = [third["mean_confidence"] for third in result.by_confidence]
    ax.set_xticks(range(3), [f"{title}\nconfidence {mean:.2f}" for title, mean in zip(titles, means, strict=True)])
    ax.margins(y=0.12)
    ax.set_ylim(bottom=0)
    labels = {"nc_precision": "Share that is right", "functional_coherence": "Functional coherence"}
    add_key(ax, handles, [labels[name] for name in names], _title(result))
    return ax


def plot_null(result: Evaluation, ax: Axes | None = None) -> Axes:
    """Draw EC and S3 on the real networks, and on each pair of rewired ones.

    Args:
        result: what `with_null` returns.
        ax: the Axes to draw on, by default a new one.

    Returns:
        The Axes.

    >>> import networkx as nx
    >>> from matplotlib.figure import Figure
    >>> from evaluation import evaluate, with_null
    >>> result = with_null(evaluate(nx.path_graph("abcd"), nx.path_graph("wxyz"), zip("abcd", "wxyz")), 1)
    >>> [label.get_text() for label in plot_null(result, Figure().add_subplot()).get_yticklabels()]
    ['EC', 'S3']
    """
    if result.null is None:
        raise InputError("this plot needs a null model; add one with evaluation.with_null")
    ax, null = styled_axes(ax), result.null
    places, handles = np.arange(2), []
    for offset, scores, colour in (-0.19, null.observed, ACCENT), (0.19, null.means, BASELINE_COLOURS["Random"]):
        handles.append(ax.barh(places + offset, [value or 0 for value in scores.values()], 0.34, color=colour))
    for place, (name, values) in enumerate(null.rewired.items()):
        ax.plot(values, np.full(len(values), place + 0.19), "|", color=INK, markersize=8, markeredgewidth=0.8)
        for offset, end, value in (-0.19, result[name], result[name]), (0.19, max(values), null.means[name]):
            ax.annotate(show(value), (end, place + offset), (5, 0), textcoords="offset points", va="center", size=8)
    ax.set_yticks(places, [name.upper() for name in null.rewired])
    ax.margins(x=0.12)
    ax.set(xlim=(0, None), ylim=(1.55, -0.55))
    add_key(ax, handles, ["Real networks", "Rewired (mean, and each run)"], _title(result))
    return ax


def plot_module(result: Evaluation, module: Module, ax: Axes | None = None, *, legend: bool = True) -> Axes:
    """Draw a module. A dot holds counterparts, and has the names of its first two species.

    Of a large one it draws the best-connected part, and says so.

    Args:
        result: the evaluation of the pairs or groups.
        module: one of `find_modules`.
        ax: the Axes to draw on, by default a new one.
        legend: whether to add the key.

    Returns:
        The Axes.

    >>> import networkx as nx
    >>> from matplotlib.figure import Figure
    >>> from evaluation import evaluate
    >>> result = evaluate(nx.cycle_graph("abc"), nx.cycle_graph("xyz"), zip("abc", "xyz"))
    >>> ax = plot_module(result, find_modules(result.matching)[0], Figure().add_subplot())
    >>> sorted(text.get_text() for text in ax.texts)
    ['a', 'b', 'c', 'x', 'y', 'z']
    """
    ax, comparison = styled_axes(ax), module.comparison
    networks, (dots,) = list(comparison.networks.values()), module_dots([module])
    members = _members_by_species(dots, comparison)
    links = np.array([(own @ net.adjacency @ own.T).toarray() > 0 for own, net in zip(members, networks, strict=True)])
    links &= ~np.eye(len(dots), dtype=np.bool_)
    spread = links.sum(axis=0)
    kept = np.lexsort((-(spread > 0).sum(axis=1), -(spread > 1).sum(axis=1)))[:DRAWN_DOTS]
    kept = kept[reverse_cuthill_mckee(sparse.csr_array(spread[np.ix_(kept, kept)]), True)]  # keeps lines short
    points = ring_points(len(kept))

    strokes = {"Conserved": (spread > 1, INK, 0.9)}
    if len(comparison) == 2:
        for name, own, colour in zip(comparison.species, links, SPECIES, strict=True):
            strokes[f"Only in {name}"] = own & (spread == 1), colour, 0.5
    else:
        strokes["In one species"] = spread == 1, BASELINE_COLOURS["Sequence alone"], 0.5
    # Or a dense module would be a black disc.
    fade = np.clip(60 / (np.count_nonzero(spread[np.ix_(kept, kept)]) or 1), 0.22, 0.7)
    for drawn, colour, width in reversed(strokes.values()):
        lines = list(points[np.argwhere(np.triu(drawn[np.ix_(kept, kept)]))])
        ax.add_collection(LineCollection(lines, colors=colour, linewidths=width, alpha=fade if colour == INK else 0.6))
    for k, point in zip(kept.tolist(), points, strict=True):
        names = {own: readable(networks[own], members[own][[k]].indices) for own in _labelled_species(members, k)}
        _draw_dot(ax, point, names, dots[k].confidence)
    ax.set(xlim=(-2.2, 2.2), ylim=(-1.1, 1.1))
    ax.set_axis_off()

    proteins = set(numbered_proteins(module))
    if (count := sum(len(proteins.intersection(dots[k].proteins)) for k in kept)) < len(proteins):
        note = f"Only {count} of its {len(proteins)} proteins are drawn"
        ax.text(0, -1.12, note, ha="center", va="top", size=8, color=MUTED)
    if legend:
        handles = [Line2D([], [], color=colour, linewidth=1.5 * width) for _, colour, width in strokes.values()]
        handles.append(Line2D([], [], color=ACCENT, marker="o", linestyle=""))
        labels = [*strokes, "Counterparts, paler if less sure"]
        if len(comparison) > 2:  # the lines do not tell whose names have which colour
            named = sorted({own for k in kept for own in _labelled_species(members, k)})
            handles += [Line2D([], [], color=_colour(own), marker="s", linestyle="") for own in named]
            labels += [comparison.species[own] for own in named]
        title = module.name or Namer(networks, result.functions).name(module.proteins).name
        add_key(ax, handles, labels, title)
    return ax


def _members_by_species(dots: Sequence[Dot], comparison: Comparison) -> list[sparse.csr_array]:
    """For each species, a matrix of dots by nodes."""
    starts, proteins = first_proteins(comparison), np.concatenate([dot.proteins for dot in dots])
    rows = np.repeat(np.arange(len(dots)), [len(dot.proteins) for dot in dots])
    members = membership(rows, proteins, (len(dots), starts[-1])).astype(np.float32)
    return [members[:, start:end] for start, end in pairwise(starts)]


def _labelled_species(members: Sequence[sparse.csr_array], dot: int) -> list[int]:
    """Beside a dot there is room for two names."""
    return [species for species, own in enumerate(members) if row_sizes(own)[dot]][:2]


def _colour(species: int) -> str:
    return MANY_SPECIES[species % len(MANY_SPECIES)]


def _draw_dot(ax: Axes, point: NDArray[np.float64], names: dict[int, NDArray[np.object_]], confidence: float) -> None:
    labels = [(own, _colour(species)) for species, own in names.items()]
    fill = 1 - confidence * (1 - np.array(to_rgb(ACCENT)))
    rim = ACCENT if len(labels) > 1 else labels[0][1]
    ax.scatter(point[0], point[1], 70, [fill], edgecolors=rim, linewidths=1, zorder=3)
    for (own, colour), lift in zip(labels, (4.2, -4.2) if len(labels) > 1 else (0,), strict=True):
        text = xml_safe(shortened(own[0], LONGEST_LABEL)) + (f" +{len(own) - 1}" if len(own) > 1 else "")
        offset, side = ((9, lift), "left") if point[0] > 0 else ((-9, lift), "right")
        label = ax.annotate(text, tuple(point), offset, textcoords="offset points", ha=side, va="center", color=colour)
        label.set(fontsize=7.5, parse_math=False, in_layout=False)


def write_figures(results: Evaluation | Sequence[Evaluation], folder: FilePath) -> list[Path]:
    """Write every plot that the results allow, as PDF and SVG.

    Args:
        results: one evaluation, or several. Their scores are compared, and the first is shown in detail.
        folder: it is made if need be.

    Returns:
        The paths of the files.

    >>> import networkx as nx
    >>> from evaluation import evaluate
    >>> result = evaluate(nx.path_graph("ab"), nx.path_graph("xy"), zip("ab", "xy"))
    >>> [path.name for path in write_figures(result, "figures")]
    ['scores.pdf', 'scores.svg']
    """
    results, written = as_results(results), []
    rows = len(results[0].shown) * (len(compared(results)) + 1)
    plots: list[Sized] = [("scores", partial(plot_scores, results), (6.5, 1 + 0.15 * rows))]
    plots += detail_plots(results[0])
    modules = find_modules(results[0].comparison, results[0].reference.seed, results[0].functions)[:DRAWN_MODULES]
    for rank, module in enumerate(modules, 1):
        plots.append((f"module{rank}", partial(plot_module, results[0], module), (5.2, 4)))
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, plot, size in plots:
        for kind, content in render(plot, size, "pdf", "svg").items():
            written.append(Path(folder, f"{name}.{kind}"))
            with open_output(written[-1], binary=True) as file:
                file.write(content)
    return written


def detail_plots(result: Evaluation) -> Iterator[Sized]:
    """Each plot of confidence and chance that the result allows."""
    if confidence_of(result) is not None:
        yield "confidence", partial(plot_confidence, result), (4.4, 2.9)
    if _trust_scores(result):
        yield "trust", partial(plot_trust, result), (4.4, 2.9)
    if result.null:
        yield "null", partial(plot_null, result), (4.4, 2.0)


def _trust_scores(result: Evaluation) -> list[str]:
    names = "nc_precision", "functional_coherence"
    return [name for name in names if any(third.get(name) is not None for third in result.by_confidence)]


def _title(result: Evaluation) -> str:
    species = result.reference.species
    return " and ".join(species) if len(species) == 2 else f"{len(species)} species"
