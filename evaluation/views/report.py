"""One HTML file that opens offline, for two or more species."""

from __future__ import annotations

import platform
import re
from collections.abc import Sequence
from importlib.metadata import version
from itertools import combinations, groupby
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

import ppialign
from evaluation import canvas, plots
from evaluation.scores.metrics import METRICS, show
from evaluation.scores.result import Evaluation, as_results, compared
from evaluation.views.report_data import lists_pairs, page_data, score_name
from evaluation.views.report_predictions import predict_for_page, predicted_tables
from ppialign.inference.modules import Module, find_modules
from ppialign.model.comparison import Comparison
from ppialign.model.functions import Functions
from ppialign.model.levels import LIKELY, SURE
from ppialign.model.predictions import Predictions
from ppialign.naming.provenance import losses_text, source_text
from ppialign.runtime.output import FilePath, open_output

_LIBRARIES = "numpy", "scipy", "numba", "matplotlib"


def write_report(
    results: Evaluation | Sequence[Evaluation] | Comparison,
    path: FilePath,
    *,
    command: str | None = None,
    predictions: Sequence[Predictions] | None = None,
    methods: str | None = None,
    functions: Functions | None = None,
    modules: Sequence[Module] | None = None,
) -> None:
    """Write the report: one HTML file that loads nothing else, and that holds the networks.

    Args:
        results: the evaluation of pairs or of groups. Of several, the scores are compared and the first is shown in
            detail. A comparison has no scores, and its page opens with the predictions.
        path: the file.
        command: the command line to quote.
        predictions: what `transfer` returned, for each species to show. By default the best for each are worked out.
        methods: a paragraph on how the result was made.
        functions: the annotations, if the results lack them.
        modules: those of the first result, if they have been found already.

    >>> import networkx as nx
    >>> from evaluation import evaluate
    >>> write_report(evaluate(nx.path_graph("abc"), nx.path_graph("xyz"), zip("abc", "xyz")), "report.html")
    >>> open("report.html", encoding="utf-8").readline()
    '<!DOCTYPE html>\\n'
    """
    evaluations = [] if isinstance(results, Comparison) else as_results(results)
    result = evaluations[0] if evaluations else None
    comparison = results if isinstance(results, Comparison) else evaluations[0].comparison
    if functions is None and result is not None:
        functions = result.functions
    functions = functions and functions.over(*comparison.networks.values())
    seed = 0 if result is None else result.reference.seed
    if modules is None:
        modules = [] if result is None else find_modules(comparison, seed, functions)
    if predictions is None:
        predictions = predict_for_page(comparison, functions, seed)
    predicted = predicted_tables(comparison, predictions)
    truth = result.reference.truth if result is not None else None
    _write_page(
        path,
        comparison=comparison,
        lists_pairs=lists_pairs(comparison),
        score_name=score_name(comparison),
        species_pairs=_species_pairs(comparison),
        functions=functions,
        module_count=len(modules),
        predictions=predictions,
        predicted=predicted,
        result=result,
        **(_assessment(evaluations) if evaluations else {}),
        data=page_data(comparison, modules, predicted, functions, truth),
        methods=methods,
        command=command,
    )


write_group_report = write_report


def _assessment(results: Sequence[Evaluation]) -> dict[str, Any]:
    """What only a page with scores has."""
    confidence = plots.confidence_of(results[0])
    return {
        "several": len(results) > 1,
        "rated": 0 if confidence is None else len(confidence),
        "confident": None if confidence is None else int(np.count_nonzero(confidence >= SURE)),
        "series": [(label, plots.colour_of(label, k)) for k, (label, _) in enumerate(compared(results))],
        "score_groups": _score_groups(results),
        "plots": {name: _inline(name, plot, size) for name, plot, size in plots.detail_plots(results[0])},
    }


def _score_groups(results: Sequence[Evaluation]) -> list[tuple[str, list[Any]]]:
    """For each kind of score, each metric with the value and bar length of every series."""
    series, rows = compared(results), []
    for name in results[0].shown:
        values = [scores.get(name) for _, scores in series]
        longest = max(value or 0 for value in values) or 1
        rows.append((METRICS[name], [(value, round(100 * (value or 0) / longest, 1)) for value in values]))
    return [(kind, list(group)) for kind, group in groupby(rows, lambda row: row[0].kind)]


def _species_pairs(comparison: Comparison) -> list[dict[str, Any]]:
    """What each two species that were compared have between them."""
    rows = []
    for one, other in combinations(range(len(comparison)), 2):
        if comparison.are_compared(one, other):
            hits, pairs = comparison.hits_between(one, other), comparison.between(one, other)
            counts = {"hits": None if hits is None else len(hits), "plausible": len(pairs)}
            rows.append({"species": (one, other), **counts, "likely": len(pairs.confident(LIKELY))})
    return rows


def _inline(name: str, plot: canvas.Plot, size: tuple[float, float]) -> Markup:
    """A plot as SVG to stand in the page. Matplotlib has escaped its text."""
    svg = canvas.render(plot, size, "svg")["svg"].decode()
    svg = re.sub(r"<(metadata|style)\b.*?</\1>|<g id=\"[^\"]*\"", lambda m: "" if m[1] else "<g", svg, flags=re.DOTALL)
    # Ids must be unique in the page.
    svg = re.sub(r'( id="|href="#|="url\(#)(?=[^<>]*>)', rf"\1{name}-", svg)
    return Markup(svg[svg.index("<svg") :])


def _write_page(path: FilePath, **values: Any) -> None:
    environment = Environment(
        loader=PackageLoader("evaluation.views"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters |= {"show": show, "percent": lambda share: f"{share:.0%}"}
    environment.globals |= {"LIKELY": LIKELY, "SURE": SURE, "colours": canvas.MANY_SPECIES}
    environment.globals |= {"losses_text": losses_text, "source_text": source_text}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    versions = {"ppialign": ppialign.__version__, "Python": platform.python_version()}
    versions |= {library: version(library) for library in _LIBRARIES}
    page = environment.get_template("report.html").render(**values, versions=versions)
    with open_output(path) as file:
        file.write(page.encode(errors="replace").decode())  # a path on the command line need not be UTF-8
