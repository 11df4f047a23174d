"""The report on groups: one HTML file that opens offline."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee

from evaluation.groups import tables
from evaluation.modules import find_group_modules
from evaluation.plots import ring_points
from evaluation.scores.metrics import METRICS
from evaluation.scores.result import Evaluation
from evaluation.views.page import write_page
from ppialign.inference.grouping import group_titles
from ppialign.inference.modules import Module
from ppialign.model.groups import Groups
from ppialign.naming.readable import shortened
from ppialign.runtime.output import FilePath

DRAWN_MODULES = 4  # of those that all species have, and as many of the others
DRAWN_GROUPS = 16  # more names than this do not fit around a small panel
LONGEST_LABEL = 11
LISTED_ROWS = 5000  # of interactions, which may number a million; the tables have them all


def write_group_report(
    results: Evaluation | Sequence[Evaluation],
    path: FilePath,
    *,
    modules: Sequence[Module] | None = None,
    command: str | None = None,
) -> None:
    """Write the report on groups.

    Args:
        results: what `evaluate_groups` returns. Of several, the scores are compared and the first is shown in detail.
        path: the HTML file.
        modules: those of the first, if they have been found already.
        command: shown at the end, as what made the groups.

    >>> from evaluation import evaluate_groups
    >>> from ppialign import align_many
    >>> from ppialign.simulation import simulate_many
    >>> clade = simulate_many(3, 100)
    >>> write_group_report(evaluate_groups(align_many(clade.networks, clade.similarity)), "report.html")
    """
    results = [results] if isinstance(results, Evaluation) else results
    groups, everyone = results[0].groups, len(results[0].groups.networks)
    modules = find_group_modules(groups, results[0].functions) if modules is None else modules
    ranked, listed, missing = list(enumerate(modules, 1)), groups.listed(), tables.missing_columns(groups)
    of_all, of_some = ([item for item in ranked if (len(item[1].species) == everyone) == own] for own in (True, False))
    of_some.sort(key=lambda item: -item[1].interactions)
    metrics = [(name, metric) for name, metric in METRICS.items() if name in results[0].shown]
    write_page(
        "groups.html",
        path,
        results=results,
        groups=groups,
        metrics=[(kind, list(own)) for kind, own in groupby(metrics, lambda item: item[1].kind)],
        by_spread=np.bincount(groups.spread, minlength=everyone + 1).tolist(),
        grouped=groups.sizes.sum(axis=0).tolist(),
        module_counts=(len(of_all), len(of_some)),
        drawings=[
            (rank, module, _panels(groups, module, listed))
            for rank, module in of_all[:DRAWN_MODULES] + of_some[:DRAWN_MODULES]
        ],
        drawn_groups=DRAWN_GROUPS,
        missing_count=len(missing["network"]),
        listed_rows=LISTED_ROWS,
        tables=_tables(groups, modules, listed, missing),
        command=command,
    )


def _panels(groups: Groups, module: Module, listed: dict[str, list[str]]) -> list[dict[str, Any]]:
    """A drawing for each species, in all of which a group has the same place."""
    links = groups.interactions
    inside = np.flatnonzero(np.isin(links.ends, module.groups).all(axis=1))
    ends, weights = np.searchsorted(module.groups, links.ends[inside]), links.present[inside].sum(axis=1)
    half = sparse.csr_array((weights, tuple(ends.T)), shape=(len(module.groups),) * 2)
    kept = np.argsort(-(half + half.T).sum(axis=1), kind="stable")[:DRAWN_GROUPS]
    kept = kept[reverse_cuthill_mckee(sparse.csr_array(half + half.T)[kept][:, kept])]  # keeps lines short
    points = dict(zip(kept.tolist(), (ring_points(len(kept)) * (52, -92)).round(1).tolist(), strict=True))
    drawn = np.isin(ends, kept).all(axis=1)
    inside, ends, weights = inside[drawn], ends[drawn].tolist(), weights[drawn]

    panels = []
    for position, (species, cells) in enumerate(listed.items()):
        kinds = np.where(links.direct[inside, position], np.where(weights > 1, "shared", "own"), "copied")
        kinds = np.where(links.present[inside, position], kinds, "")
        lines = [(*points[a], *points[b], kind) for (a, b), kind in zip(ends, kinds.tolist(), strict=True) if kind]
        dots = [(*point, _label(cells[module.groups[k]]), cells[module.groups[k]]) for k, point in points.items()]
        panels.append({"species": species, "lines": lines, "dots": dots})
    return panels


def _label(members: str) -> str:
    first, *others = members.split(",")
    name = shortened(first, LONGEST_LABEL)
    return f"{name} +{len(others)}" if others else name


def _tables(
    groups: Groups, modules: Sequence[Module], listed: dict[str, list[str]], missing: tables.Columns
) -> dict[str, dict[str, Any]]:
    """Each searchable table, as columns after their titles. `ids` are searched but not shown."""
    in_module = np.full(len(groups), "", np.object_)
    for rank, module in enumerate(modules, 1):
        in_module[module.groups] = f"M{rank}"
    confidence = []
    if groups.confidence is not None:  # rounded down, as in the report on pairs, so that only certainty reads 1.00
        confidence = [("Confidence", [f"{value:.2f}" for value in np.floor(groups.mean_confidence * 100 + 1e-9) / 100])]
    ids = [cells for name, cells in groups.listed(readable=False).items() if groups.networks[name].labels]
    links, titles = tables.interaction_columns(groups, LISTED_ROWS), group_titles(groups)
    lacking = {"Lacking in": "network", "Protein": "names1", "Partner": "names2", "Present in": "present_in"}
    lacking |= {"Its degree": "degree1", "Partner's degree": "degree2"}
    return {
        "groups": {
            "columns": [("Group", groups.names), *listed.items(), *confidence, ("Module", in_module.tolist())],
            "ids": ids,
        },
        "modules": {
            "columns": [
                ("Module", [f"M{rank}" for rank in range(1, len(modules) + 1)]),
                ("Name", [module.name for module in modules]),
                ("Groups", [",".join(titles[module.groups]) for module in modules]),
                ("Conserved in", [",".join(module.species) for module in modules]),
            ]
        },
        "interactions": {
            "columns": [
                ("Group", links["name1"]),
                ("Partner", links["name2"]),
                *((name, links[f"in_{name}"]) for name in groups.networks),
            ]
        },
        "missing": {"columns": [(title, missing[name][:LISTED_ROWS]) for title, name in lacking.items()]},
    }
