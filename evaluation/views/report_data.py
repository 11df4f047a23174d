"""What the report's scripts work on: both networks, the pairs and the modules, packed to keep the file small."""

from __future__ import annotations

import base64
import json
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from evaluation.scores.result import Evaluation
from ppialign.evidence.neighbours import conserved_interactions
from ppialign.inference.modules import Module
from ppialign.model.arrays import membership, row_sizes
from ppialign.model.functions import Functions
from ppialign.model.hits import Hits
from ppialign.model.network import Network
from ppialign.model.pair_evidence import column, keys, with_alternatives
from ppialign.model.pairs import Pairs
from ppialign.naming.species_names import species_names

# For each network. With these, two of 20,000 proteins and 900,000 interactions make a report of under 8 MB.
MOST_CHARACTERS = 1_500_000  # of descriptions
MOST_TERMS = 200_000
RIVAL_HITS = 2  # each protein's best hits, which are shown however unlikely they are


def page_data(result: Evaluation, modules: Sequence[Module]) -> dict[str, Any]:
    reference, functions = result.reference, result.reference.functions
    terms = [_terms(functions, side) if functions else None for side in (0, 1)]
    used = np.unique(np.concatenate([own.indices for own in terms if own is not None] or [[]])).astype(np.intp)
    texts = {
        "titles": species_names(reference.networks),
        "networks": [_proteins(*side, used) for side in zip(reference.networks, terms, strict=True)],
        "terms": [f"{(term := functions.terms[k])} {functions.names.get(term, '')}" for k in used] if functions else [],
        "pairs": _pairs(result, modules),
        "ownPairs": len(result.matching),
        "hits": _rival_hits(reference.hits) if reference.hits else None,
        "modules": [
            {
                "name": module.name,
                "term": [module.term, module.term_name, 0],
                "dots": module.one_to_one(),
                "interactions": module.interactions,
                "confidence": module.confidence and round(module.confidence, 2),
            }
            for module in modules
        ],
    }
    edges = [_pack(_edge_bytes(network)) for network in reference.networks]
    return {"texts": _pack(json.dumps(texts, separators=(",", ":"), allow_nan=False).encode()), "edges": edges}


def _pack(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content, 5)).decode()


def _edge_bytes(network: Network) -> bytes:
    """Twice the step from one edge's second end to the next one's, plus 1 if the edge was copied from other species.

    The numbers are laid out byte by byte, so that the empty high bytes compress to nothing.
    """
    steps = np.diff(network.edges[:, 1], prepend=0) % network.n_nodes
    copied = ~network.is_direct
    return (2 * steps + copied).astype("<u4").view(np.uint8).reshape(-1, 4).T.tobytes()


def _proteins(network: Network, terms: sparse.csr_array | None, used: NDArray[np.intp]) -> dict[str, Any]:
    texts = network.descriptions or ()
    length = _fair_share(np.array([len(text) for text in texts], np.intp), MOST_CHARACTERS)
    return {
        "ids": network.names,
        "names": network.labels,
        "descriptions": [text if len(text) <= length else f"{text[:length]}…" for text in texts],
        "edgeCounts": np.bincount(network.edges[:, 0], minlength=network.n_nodes).tolist(),
        "termCounts": [] if terms is None else row_sizes(terms).tolist(),
        "terms": [] if terms is None else np.searchsorted(used, terms.indices).tolist(),
    }


def _terms(functions: Functions, side: int) -> sparse.csr_array:
    """Each protein's stated terms, or the most specific of them if there are too many."""
    stated = functions.stated[side].tocoo()
    kept = _first_of_each(stated.row, functions.uses[stated.col], _fair_share(np.bincount(stated.row), MOST_TERMS))
    return membership(stated.row[kept], stated.col[kept], stated.shape)


def _fair_share(sizes: NDArray[np.intp], budget: int) -> int:
    """The largest size to which all can be cut within the budget."""
    larger = len(sizes) - np.cumsum(np.bincount(sizes))
    return int(np.count_nonzero(np.cumsum(larger) <= budget))


def _first_of_each(groups: NDArray[np.integer], costs: NDArray[Any], count: int) -> NDArray[np.intp]:
    """The positions of the `count` lowest costs in each group."""
    order = np.lexsort((costs, groups))
    return order[np.arange(len(order)) - np.searchsorted(groups[order], groups[order]) < count]


def _rival_hits(hits: Hits) -> list[list[float]]:
    found = hits.matrix.tocoo()
    kept = np.union1d(*(_first_of_each(ends, -found.data, RIVAL_HITS) for ends in (found.row, found.col)))
    return [found.row[kept].tolist(), found.col[kept].tolist(), _short(found.data[kept])]


def _short(scores: NDArray[np.float64]) -> list[float]:
    return [float(f"{score:.4g}" if score < 1000 else round(score)) for score in scores.tolist()]


def _pairs(result: Evaluation, modules: Sequence[Module]) -> dict[str, list[Any] | None]:
    """The alignment's pairs and then its alternatives, by column, most confident first."""
    own, reference, every = result.matching, result.reference, with_alternatives(result.matching)
    first, second = reference.networks
    partners = membership(own.nodes1, own.nodes2, (first.n_nodes, second.n_nodes)).astype(np.float32)
    conserved = conserved_interactions(first.adjacency, second.adjacency, partners, every.nodes1, every.nodes2)
    confidence = np.array(every.confidence)
    confidence[: len(own)] = 0 if own.confidence is None else own.confidence
    evidence = column(own, "evidence")
    module_of = {key: rank for rank, module in enumerate(modules, 1) for key in keys(module.core).tolist()}
    columns = {
        "nodes1": every.nodes1,
        "nodes2": every.nodes2,
        # Rounded down, so that the table's filter agrees with the count of confident pairs.
        "confidence": None if own.confidence is None else np.floor(confidence * 1e4 + 1e-6) / 1e4,
        "evidence": None if evidence is None else np.append(evidence, [""] * (len(every) - len(own))),
        "score": np.array(_short(scores)) if (scores := _hit_scores(own, every, reference.hits)).any() else None,
        "conserved": conserved,
        "module": np.array([module_of.get(key, 0) for key in keys(every).tolist()]) if modules else None,
        "truth": reference.truth.verdicts(every) if reference.truth else None,
    }
    names = second.name_ranks[every.nodes2], first.name_ranks[every.nodes1]
    order = np.lexsort((*names, -conserved, -confidence, np.arange(len(every)) >= len(own)))
    return {name: None if values is None else values[order].tolist() for name, values in columns.items()}


def _hit_scores(own: Pairs, every: Pairs, hits: Hits | None) -> NDArray[np.float64]:
    scores = hits.at(hits.scores, every.nodes1, every.nodes2) if hits else np.zeros(len(every))
    if (stated := column(own, "bit_score")) is not None:
        scores[: len(own)] = np.nan_to_num(stated)
    return scores
