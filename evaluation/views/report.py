"""One HTML file that opens offline."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
from markupsafe import Markup

from evaluation import plots
from evaluation.scores.metrics import METRICS
from evaluation.scores.result import Evaluation, as_results, compared
from evaluation.views.page import write_page
from evaluation.views.report_data import page_data
from ppialign.errors import InputError
from ppialign.evidence.levels import SURE
from ppialign.inference.modules import find_modules
from ppialign.model.comparison import Comparison
from ppialign.model.functions import Functions
from ppialign.model.predictions import Predictions
from ppialign.naming.species_names import species_names
from ppialign.runtime.output import FilePath


def write_report(
    results: Any,
    path: FilePath,
    *,
    command: str | None = None,
    predictions: Sequence[Predictions] | None = None,
    methods: str | None = None,
    functions: Functions | None = None,
) -> None:
    """Write the report: one HTML file that loads nothing else.

    Args:
        results: one evaluation, or several. Their scores are compared, and the first is shown in detail.
        path: the file.
        command: the command line to quote.
        predictions, methods, functions: not shown yet.

    >>> import networkx as nx
    >>> from evaluation import evaluate
    >>> write_report(evaluate(nx.path_graph("abc"), nx.path_graph("xyz"), zip("abc", "xyz")), "report.html")
    >>> open("report.html", encoding="utf-8").readline()
    '<!DOCTYPE html>\\n'
    """
    if isinstance(results, Comparison):
        raise InputError("the report needs an alignment or groups")
    results = as_results(results)
    result, confidence = results[0], results[0].matching.confidence
    networks, hits, modules = (
        result.reference.networks,
        result.reference.hits,
        find_modules(result.matching, 0, result.functions),
    )
    ends = result.matching.nodes1, result.matching.nodes2
    write_page(
        "report.html",
        path,
        result=result,
        several=len(results) > 1,
        networks=networks,
        titles=species_names(networks),
        joined=result.reference.inputs,
        threshold=SURE,
        confident=None if confidence is None else int(np.count_nonzero(confidence >= SURE)),
        series=[(label, plots.colour_of(label, k)) for k, (label, _) in enumerate(compared(results))],
        score_groups=_score_groups(results),
        plots={name: _inline(name, plot, size) for name, plot, size in plots.detail_plots(result)},
        module_count=len(modules),
        drawn_dots=plots.DRAWN_DOTS,
        score_name="Bit score" if not hits or hits.are_bits else "Hit score",
        unpaired=[network.n_nodes - len(np.unique(nodes)) for network, nodes in zip(networks, ends, strict=True)],
        data=page_data(result, modules),
        command=command,
    )


def _score_groups(results: Sequence[Evaluation]) -> list[tuple[str, list[Any]]]:
    """For each kind of score, each metric with the value and bar length of every series."""
    series, rows = compared(results), []
    for name in results[0].shown:
        values = [scores.get(name) for _, scores in series]
        longest = max(value or 0 for value in values) or 1
        rows.append((METRICS[name], [(value, round(100 * (value or 0) / longest, 1)) for value in values]))
    return [(kind, list(group)) for kind, group in groupby(rows, lambda row: row[0].kind)]


def _inline(name: str, plot: plots.Plot, size: tuple[float, float]) -> Markup:
    """A plot as SVG to stand in the page. Matplotlib has escaped its text."""
    svg = plots.render(plot, size, "svg")["svg"].decode()
    svg = re.sub(r"<(metadata|style)\b.*?</\1>|<g id=\"[^\"]*\"", lambda m: "" if m[1] else "<g", svg, flags=re.DOTALL)
    # Ids must be unique in the page.
    svg = re.sub(r'( id="|href="#|="url\(#)(?=[^<>]*>)', rf"\1{name}-", svg)
    return Markup(svg[svg.index("<svg") :])
