"""How good the predicted interactions should be."""

from __future__ import annotations

from typing import Any

import numpy as np

from ppialign.inference.interactions.candidates import Candidates, Ranking
from ppialign.inference.interactions.interologs import interologs
from ppialign.inference.products import entries
from ppialign.model.levels import LIKELY

TOP = 100  # about as many as anyone will look at
COMPARED_ROWS = 1000  # the head of each method's list


def expectation(candidates: Candidates) -> dict[str, Any]:
    """The counts as JSON values. `recovered` is there if the target has edges to check the sources against."""
    scores, comparison = candidates.new.scores, candidates.comparison
    likely = (comparison.between(candidates.target, own.species).confident(LIKELY).nodes1 for own in candidates.sources)
    found: dict[str, Any] = {
        "proteins": candidates.network.n_nodes,
        "with_counterpart": len(np.unique(np.concatenate([np.empty(0, np.intp), *likely]))),
        "without_hits": sorted(
            name
            for species, name in enumerate(comparison.species)
            if species != candidates.target and not comparison.are_compared(candidates.target, species)
        ),
        "rows": len(scores),
        "likely": int((scores >= LIKELY).sum()),
        "top": len(scores[:TOP]),
        "expected_right": round(float(scores[:TOP].sum()), 1),
    }
    return found | ({"recovered": _recovered(candidates)} if candidates.own.edges.nnz else {})


def _recovered(candidates: Candidates) -> dict[str, Any]:
    """How many of the target's own edges each method finds without them, in lists of the same length."""
    own = candidates.own
    methods: dict[str, Ranking | None] = {
        "sources_alone": candidates.lent,
        "interologs": interologs(candidates, reciprocal=True),
        "best_hits": interologs(candidates, reciprocal=False),
    }
    are_edges = {}
    for name, pairs in methods.items():
        if pairs is not None:
            pairs = pairs.select((own.degrees[pairs.a] > 0) & (own.degrees[pairs.b] > 0))  # the others cannot be judged
            are_edges[name] = entries(own.edges, pairs.a, pairs.b) > 0
    rows = min(COMPARED_ROWS, len(are_edges["sources_alone"]))
    found = {
        name: {"in_top": int(right[:rows].sum()), "in_all": int(right.sum()), "rows": len(right)}
        for name, right in are_edges.items()
    }
    return {"edges": own.edges.nnz // 2, "top": rows, **found}


def verdict(name: str, expected: dict[str, Any]) -> str:
    """Whether anything is likely, and how much of it should be right."""
    if not expected["likely"]:
        reach = f"{expected['with_counterpart']:,} of its {expected['proteins']:,} proteins have a likely counterpart"
        return f"No interaction of {name} is likely: {reach}"
    top = f"about {expected['expected_right']:.0f} of the top {expected['top']} should be right"
    return f"{expected['likely']:,} of {expected['rows']:,} predicted interactions of {name} are likely, and {top}"


def remarks(name: str, expected: dict[str, Any]) -> list[str]:
    """An `expectation` in sentences."""
    said = [verdict(name, expected)]
    if (recovered := expected.get("recovered")) and recovered["top"]:
        ours = recovered["sources_alone"]
        line = f"The sources alone recover {ours['in_all']:,} of the {recovered['edges']:,} interactions of {name}"
        line += f", {ours['in_top']:,} of them in their top {recovered['top']:,}"
        for key, title in ("interologs", "plain interologs"), ("best_hits", "best hits"):
            if key in recovered:
                line += f"; {title} {recovered[key]['in_all']:,} and {recovered[key]['in_top']:,}"
        said.append(line)
    if expected["without_hits"] and expected["with_counterpart"]:
        said.append(f"Nothing comes from {' or '.join(expected['without_hits'])}, for lack of hits with {name}")
    return said
