"""What the report's scripts work on: the networks, the pairs, the groups, the modules and the predictions."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from evaluation import canvas, plots
from evaluation.module_dots import Dot, first_proteins, module_dots, numbered_proteins
from evaluation.scores.truth import TrueGroups
from evaluation.views.packing import as_steps, fair_share, pack_numbers, pack_texts, places_within
from evaluation.views.report_pairs import pair_columns, rounded_down
from evaluation.views.report_predictions import PredictedTable
from ppialign.inference.modules import Module
from ppialign.inference.pathways.views import SpeciesView
from ppialign.model.arrays import membership, row_sizes
from ppialign.model.comparison import Comparison
from ppialign.model.functions import Functions
from ppialign.model.groups import Groups
from ppialign.model.levels import LIKELY, PLAUSIBLE
from ppialign.model.network import Network
from ppialign.naming.aliases import as_aliases
from ppialign.naming.identifiers import ACCESSION

# For each species. With these, two of 20,000 proteins and 900,000 interactions make a report of under 8 MB.
MOST_CHARACTERS = 1_500_000  # of descriptions
MOST_TERMS = 200_000
MOST_ACCESSIONS = 40_000

_ACCESSION_LINE = re.compile(rf"^(?:{ACCESSION})$", re.MULTILINE)


def page_data(
    comparison: Comparison,
    modules: Sequence[Module],
    predicted: Mapping[str, PredictedTable],
    functions: Functions | None,
    truth: TrueGroups | None,
) -> dict[str, Any]:
    networks, starts = list(comparison.networks.values()), first_proteins(comparison)
    pairs, terms = pair_columns(comparison, truth), _terms(functions, starts[-1])
    firsts, seconds = pairs.pop("first"), pairs.pop("second")
    coded = {name: _coded(values) for name, values in pairs.items()}
    used, term_codes = np.unique(terms.indices, return_inverse=True)
    chosen = comparison.groups if comparison.alignment is None else comparison.alignment
    texts = {
        "species": [_species(comparison, position) for position in range(len(comparison))],
        "ids": [name for network in networks for name in network.names],
        "labels": [label for network in networks for label in network.labels or [""] * network.n_nodes],
        "accessions": [own for network in networks for own in _accessions(network)],
        "descriptions": [text for network in networks for text in _descriptions(network)],
        "terms": [_term_title(functions, k) for k in used.tolist()] if functions else [],
        "levels": {name: levels for name, (levels, _) in coded.items()},
        "groups": None if comparison.groups is None else _groups(comparison.groups, starts),
        "modules": list(map(_module, modules, module_dots(modules))),
        "predictions": {kind: table.columns for kind, table in predicted.items()},
        "listsPairs": lists_pairs(comparison),
        "hasAlignment": comparison.alignment is not None,
        "hasConfidence": chosen is None or chosen.confidence is not None,
        "scoreName": score_name(comparison),
    }
    numbers = {
        "edgeCounts": np.concatenate([np.bincount(own.edges[:, 0], minlength=own.n_nodes) for own in networks]),
        "edgeSteps": np.concatenate([as_steps(*own.edges.T) for own in networks]),
        "edgeCopied": np.concatenate([~own.is_direct for own in networks]),
        "pairCounts": np.bincount(firsts, minlength=starts[-1]),
        "pairSteps": as_steps(firsts, seconds),
        "termCounts": row_sizes(terms),
        "terms": term_codes,
        **{name: codes for name, (_, codes) in coded.items()},
    }
    return {
        "texts": pack_texts(texts),
        "numbers": {name: pack_numbers(values) for name, values in numbers.items()},
        "settings": {
            "PLAUSIBLE": PLAUSIBLE,
            "LIKELY": LIKELY,
            "DRAWN_DOTS": plots.DRAWN_DOTS,
            "COLOURS": canvas.MANY_SPECIES,
        },
    }


def lists_pairs(comparison: Comparison) -> bool:
    """Whether the main table has a row for each pair, and not one for each group or protein."""
    return len(comparison) == 2 and comparison.groups is None


def score_name(comparison: Comparison) -> str:
    return "Bit score" if all(hits.are_bits for hits in comparison.hits.values()) else "Hit score"


def _coded(values: NDArray[Any]) -> tuple[list[Any], NDArray[np.intp]]:
    """The distinct values, and the position of each value among them."""
    codes, levels = pd.factorize(values, sort=True)
    return levels.tolist(), codes


def _species(comparison: Comparison, position: int) -> dict[str, Any]:
    network = comparison[position]
    return {
        "title": comparison.species[position],
        "size": network.n_nodes,
        "interactions": network.n_edges,
        "hasLabels": bool(network.labels),
        "hidesTransfer": network.hides_transfer,
        "sticky": np.flatnonzero(SpeciesView(comparison, position, position).is_sticky).tolist(),
        "compared": [comparison.are_compared(position, other) for other in range(len(comparison))],
    }


def _descriptions(network: Network) -> list[str]:
    texts = network.descriptions or [""] * network.n_nodes
    length = fair_share(np.array([len(text) for text in texts], np.intp), MOST_CHARACTERS)
    return [text if len(text) <= length else f"{text[:length]}…" for text in texts]


def _accessions(network: Network) -> list[str]:
    """Of the aliases, which may be millions, UniProt's: a pull-down's list has those. Swiss-Prot's short ones first."""
    aliases = as_aliases(network.aliases)
    found = sorted({name for text in aliases.texts for name in _ACCESSION_LINE.findall(text)}, key=_reviewed_first)
    own: list[list[str]] = [[] for _ in range(network.n_nodes)]
    for name, node in zip(found, aliases.nodes_of(found).tolist(), strict=True):
        if node >= 0:
            own[node].append(name)
    most = fair_share(np.array(list(map(len, own)), np.intp), MOST_ACCESSIONS)
    return [" ".join(names[:most]) for names in own]


def _reviewed_first(accession: str) -> tuple[bool, bool, str]:
    """The oldest accessions, which most reviewed entries have, start with P, and then with O or Q."""
    return accession[0] not in "OPQ", accession[0] != "P", accession


def _terms(functions: Functions | None, proteins: int) -> sparse.csr_array:
    """Each protein's stated terms, or the most specific of them if there are too many."""
    if functions is None:
        return sparse.csr_array((proteins, 0))
    parts = []
    for stated in map(sparse.coo_array, functions.stated):
        kept = places_within(stated.row, functions.uses[stated.col]) < fair_share(np.bincount(stated.row), MOST_TERMS)
        parts.append(membership(stated.row[kept], stated.col[kept], stated.shape))
    return sparse.vstack(parts, format="csr")


def _term_title(functions: Functions, position: int) -> str:
    term = functions.terms[position]
    return f"{term} {functions.names.get(term, '')}".strip()


def _groups(groups: Groups, starts: NDArray[np.intp]) -> list[dict[str, Any]]:
    bounds = np.cumsum(groups.sizes.sum(axis=1))
    members = np.split(starts[groups.network] + groups.node, bounds)
    rows = [{"name": name, "proteins": own.tolist()} for name, own in zip(groups.names, members, strict=False)]
    if groups.confidence is not None:
        means, confidences = rounded_down(groups.mean_confidence).tolist(), np.split(groups.confidence.round(4), bounds)
        for row, mean, own in zip(rows, means, confidences, strict=False):
            row |= {"confidence": mean, "confidences": own.tolist()}
    return rows


def _module(module: Module, dots: list[Dot]) -> dict[str, Any]:
    return {
        "name": module.name,
        "term": f"{module.term} {module.term_name}".strip(),
        "proteins": numbered_proteins(module),
        "dots": [{"proteins": dot.proteins, "confidence": round(dot.confidence, 2)} for dot in dots],
        "conservedIn": module.species,
        "interactions": module.interactions,
        "confidence": module.confidence and round(module.confidence, 4),
    }
