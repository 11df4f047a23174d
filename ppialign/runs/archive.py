"""The file beside a summary: the comparison and the predictions, for `show`, `pathway` and `--from`."""

from __future__ import annotations

import io
import json
from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np

from ppialign.model.alignment import Alignment
from ppialign.model.comparison import Comparison
from ppialign.model.conservation import Conservation
from ppialign.model.counterparts import Counterparts
from ppialign.model.groups import Groups
from ppialign.model.hits import Hits
from ppialign.model.network import Network, Origin
from ppialign.model.predictions import Predictions
from ppialign.naming.other_ids import OtherIds
from ppialign.runs import packing
from ppialign.runs.packing import Arrays, under

_TABLES = "interactions", "complexes", "terms"


@dataclass(frozen=True)
class Archive:
    """What a run found. Its networks have no weights, and of its hits only each protein's best are kept."""

    comparison: Comparison
    predictions: Callable[[], Predictions | None] = lambda: None  # a million rows are read only when asked for


def pack_archive(comparison: Comparison, predictions: Predictions | None = None) -> bytes:
    arrays: dict[str, Any] = {}
    facts: dict[str, Any] = {"species": {}, "pairs": list(comparison.counterparts), "score_types": {}}
    for k, (name, network) in enumerate(comparison.networks.items()):
        other_ids = OtherIds.of(network.aliases)
        arrays |= {f"edges{k}": packing.from_edges(network.edges), f"ids{k}": packing.from_text(other_ids.text)}
        arrays[f"nodes{k}"] = packing.from_numbers(other_ids.nodes)
        if "direct" in network.edge_attributes:
            arrays[f"attributes{k}.direct"] = network.is_direct
        facts["species"][name] = network.names, network.labels, network.descriptions, vars(network.origin)
    for (s, t), pairs in comparison.counterparts.items():
        arrays |= _arrays_of(pairs, f"counterparts{s}-{t}")
        if hits := comparison.hits_between(s, t):
            is_best = hits.ordinary & (hits.scores == np.minimum(*hits.best_scores))
            arrays |= {f"hits{s}-{t}.{name}": getattr(hits, name)[is_best] for name in ("rows", "columns", "scores")}
            facts["score_types"][f"{s}-{t}"] = hits.score_type
    if isinstance(alignment := comparison.alignment, Alignment):
        arrays |= _arrays_of(alignment, "alignment")
        facts["aligned"] = alignment.network1.n_nodes, alignment.network2.n_nodes
        facts["mode"] = alignment.mode, alignment.reason
        facts["conservation"] = astuple(alignment.before_refinement), astuple(alignment.after_refinement)
    if (groups := comparison.groups) is not None:
        arrays |= {f"groups.{name}": getattr(groups, name) for name in ("group", "network", "node", "confidence")}
        facts["aligned"] = [network.n_nodes for network in groups.networks.values()]
        facts["groups"] = {"level": groups.level, "labels": groups.labels}
    if predictions is not None:
        for name in _TABLES:
            if (table := getattr(predictions, name)) is not None:
                table.to_parquet(content := io.BytesIO(), index=False, compression=None)
                arrays[f"predictions.{name}"] = np.frombuffer(content.getbuffer(), np.uint8)
        facts["predictions"] = predictions.target, predictions.expectation, predictions.remarks
    return packing.pack(arrays | {"facts": packing.from_text(json.dumps(facts, default=_plain))})


def unpack_archive(packed: bytes) -> Archive:
    arrays = packing.unpack(packed)
    facts = json.loads(packing.to_text(arrays["facts"]))
    networks = [read_network(arrays, k, *texts) for k, texts in enumerate(facts["species"].values())]
    counterparts, hits = {}, {}
    for s, t in facts["pairs"]:
        counterparts[s, t] = Counterparts(networks[s], networks[t], **under(f"counterparts{s}-{t}", arrays))
        if best := under(f"hits{s}-{t}", arrays):
            hits[s, t] = plain_hits(networks[s], networks[t], **best, score_type=facts["score_types"][f"{s}-{t}"])
    comparison = Comparison(dict(zip(facts["species"], networks, strict=True)), counterparts, hits)
    return Archive(_with_result(comparison, arrays, facts), lambda: _read_predictions(arrays, facts))


def read_network(
    arrays: Arrays, k: int, ids: list[str], labels: list[str] | None, texts: list[str] | None, origin: Mapping[str, Any]
) -> Network:
    return Network(
        tuple(ids),
        packing.to_edges(arrays[f"edges{k}"]),
        under(f"attributes{k}", arrays),
        tuple(labels) if labels else None,
        Origin(**origin),
        OtherIds(packing.to_text(arrays[f"ids{k}"]), packing.to_numbers(arrays[f"nodes{k}"])),
        tuple(texts) if texts else None,
    )


def plain_hits(first: Network, second: Network, rows: Any, columns: Any, scores: Any, score_type: str) -> Hits:
    shape, z_scores = (first.n_nodes, second.n_nodes), np.full(len(scores), np.nan)
    ends = np.asarray(rows, np.intp), np.asarray(columns, np.intp)
    return Hits(shape, *ends, scores, z_scores, np.full((len(scores), 2), np.nan), score_type).distinct()


def read_alignment(counterparts: Counterparts, columns: Mapping[str, Any], facts: Mapping[str, Any]) -> Alignment:
    before, after = (Conservation(*counts) for counts in facts["conservation"])
    return Alignment(
        counterparts.network1,
        counterparts.network2,
        **columns,
        counterparts=counterparts,
        mode=facts["mode"][0],
        reason=facts["mode"][1],
        stages=(),
        before_refinement=before,
        after_refinement=after,
    )


def _with_result(comparison: Comparison, arrays: Arrays, facts: Mapping[str, Any]) -> Comparison:
    """Add the alignment or the groups, over the nodes that were aligned."""
    if "aligned" not in facts:
        return comparison
    networks = [_first_nodes(comparison[k], size) for k, size in enumerate(facts["aligned"])]
    inside = {}
    for (s, t), pairs in comparison.counterparts.items():
        kept = pairs.select((pairs.nodes1 < networks[s].n_nodes) & (pairs.nodes2 < networks[t].n_nodes))
        inside[s, t] = replace(kept, network1=networks[s], network2=networks[t])
    if "groups" not in facts:
        return replace(comparison, alignment=read_alignment(inside[0, 1], under("alignment", arrays), facts))
    named, labels = dict(zip(comparison.species, networks, strict=True)), facts["groups"]["labels"]
    groups = Groups(named, **under("groups", arrays), level=facts["groups"]["level"], labels=labels and tuple(labels))
    return replace(comparison, groups=replace(groups, counterparts=inside))


def _first_nodes(network: Network, count: int) -> Network:
    labels, texts = network.labels and network.labels[:count], network.descriptions and network.descriptions[:count]
    return replace(network, nodes=network.nodes[:count], labels=labels, descriptions=texts, aliases={})


def _read_predictions(arrays: Arrays, facts: Mapping[str, Any]) -> Predictions | None:
    if "predictions" not in facts:
        return None
    import pandas as pd

    target, expectation, remarks = facts["predictions"]
    tables = {
        name: pd.read_parquet(io.BytesIO(content.tobytes()), dtype_backend="pyarrow")
        for name, content in under("predictions", arrays).items()
    }
    return Predictions(target, **tables, expectation=expectation, remarks=tuple(remarks))


def _arrays_of(pairs: Counterparts | Alignment, prefix: str) -> dict[str, Any]:
    return {f"{prefix}.{name}": values for name, values in vars(pairs).items() if isinstance(values, np.ndarray)}


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
