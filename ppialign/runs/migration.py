"""Bring the summaries of releases 0.1.0 and 0.2.0 to today's format. No other module knows that they differ.

Both wrote format 1, except that `align-many` stated none. Those of `align` in 0.2.0 held their archive themselves.
"""

from __future__ import annotations

import base64
import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ppialign import Groups, Matching
    from ppialign.model.hits import Hits
    from ppialign.model.network import Network
    from ppialign.runs.archive import Archive

FORMAT_VERSION = 2  # raise it when a key goes or changes its meaning, and migrate the last one here


def migrate(summary: Mapping[str, Any]) -> tuple[Mapping[str, Any], Callable[[], Archive] | None]:
    """The summary in today's format, and a way to the archive if it held one."""
    if summary.get("format_version", 1) >= FORMAT_VERSION:
        return summary, None
    options = dict(summary["options"])
    for name in "similarity", "sequences", "annotations":
        options[name] = [options[name]] if isinstance(options[name], str) else options[name] or []
    if "engine" in (search := summary.get("similarity") or {}):  # the engine had been chosen by what was installed
        options |= {"engine": search["engine"], "second_search": search.get("second_search", False)}
    options["shared_ids"] = "unrelated"
    renamed = {"coverage": "protein_coverage"} if summary["command"][1] == "align-many" else {}
    if "spe" in summary:  # against a truth of groups, proteins outside it were not judged
        renamed |= {"precision": "judged_precision", "f1": "judged_f1"}
    current = {renamed.get(key, key): value for key, value in summary.items()}
    current |= {"format_version": FORMAT_VERSION, "options": options, "archive": None}
    current["networks"] = [_described(network, number) for number, network in enumerate(summary["networks"], 1)]
    current["hits"] = [search] if search else [{"path": path} for path in options["similarity"]]
    return current, partial(_embedded_archive, summary["archive"]) if "archive" in summary else None


def fits_counts(summary: Mapping[str, Any], table: Matching | Groups) -> bool:
    """Whether this can be the table of a summary that has no checksum of it."""
    from ppialign.model.conservation import conserved_edges
    from ppialign.model.groups import Groups

    if isinstance(table, Groups):
        return (len(table), len(table.group)) == (summary["groups"], summary["proteins"])
    if len(table) != summary["written_pairs"]:
        return False
    is_cut = len(table) < summary["pairs"]
    return is_cut or conserved_edges(table).sum() == summary["after_refinement"]["conserved_edges"]


def _described(network: Mapping[str, Any], number: int) -> dict[str, Any]:
    """A network with its name, its database and its cut-off, as far as these can be told."""
    details = dict(network["details"])
    if database := {"string": "STRING", "biogrid": "BioGRID"}.get(network["format"]):
        details["database"] = database
    if details.get("min_score") is not None:
        details["filters"] = [f"a score of at least {details['min_score']:g}"]
    return {"name": details.get("species") or f"network {number}", **network, "details": details}


def _embedded_archive(lines: list[str]) -> Archive:
    import numpy as np

    from ppialign.model.comparison import Comparison
    from ppialign.model.counterparts import Counterparts
    from ppialign.runs import archive, packing

    arrays = packing.unpack(base64.b64decode("".join(lines)))
    facts = json.loads(packing.to_text(arrays["facts"]))
    best_hits, without_hits, are_bits = facts["hits"]
    aligned, networks = [], []
    for side, species in enumerate(facts["species"]):
        ids, labels, descriptions = facts["proteins"][side]
        network = archive.read_network(arrays, side, ids, labels, descriptions, {"details": {"species": species}})
        aligned.append(network)
        outside = [name for name, _, is_in_network in best_hits[1 - side].values() if not is_in_network]
        wide = replace(network, aliases={}).with_proteins(outside)
        networks.append(replace(wide, aliases=_with_unplaced(network.aliases, without_hits)))

    counterparts = Counterparts(aligned[0], aligned[1], **packing.under("counterparts", arrays))
    columns, conserved = packing.under("alignment", arrays), np.zeros(aligned[0].n_nodes, np.intp)
    conserved[counterparts.nodes1[counterparts.aligned]] = np.asarray(counterparts.conserved)[counterparts.aligned]
    columns |= {"matched": columns["conserved"], "conserved": conserved[columns["nodes1"]]}
    hits = _best_hits(networks, best_hits, "bits" if are_bits else "similarity")
    return archive.Archive(
        Comparison(
            dict(zip(facts["species"], networks, strict=True)),
            {(0, 1): replace(counterparts, network1=networks[0], network2=networks[1])},
            {(0, 1): hits} if hits else {},
            alignment=archive.read_alignment(counterparts, columns, facts),
        )
    )


def _with_unplaced(aliases: Any, ids: list[str]) -> Mapping[str, int]:
    """Sequences without a hit were stored without their species, so each species gets them as outside ids."""
    import numpy as np

    from ppialign.naming.identifiers import UNKNOWN, short_forms

    forms = [form for name in ids for form in (name, *short_forms(name))]
    nodes = np.append(aliases.nodes, np.full(len(forms), UNKNOWN, np.int32))
    return replace(aliases, text="\n".join([aliases.text, *forms]), nodes=nodes)


def _best_hits(networks: list[Network], best_hits: list[dict[str, Any]], score_type: str) -> Hits:
    """Each protein's best hit was stored by its readable name."""
    import numpy as np

    from ppialign.runs.archive import plain_hits

    by_id = [{name: node for node, name in enumerate(network.names)} for network in networks]
    by_label = [{label: node for node, label in enumerate(network.labels or ())} for network in networks]
    by_name = [ids | labels for ids, labels in zip(by_id, by_label, strict=True)]
    found: list[tuple[int | None, int | None, float]] = []
    found += [(by_id[0][own], by_name[1].get(hit), score) for own, (hit, score, _) in best_hits[0].items()]
    found += [(by_name[0].get(hit), by_id[1][own], score) for own, (hit, score, _) in best_hits[1].items()]
    rows, columns, scores = np.array([hit for hit in found if None not in hit], np.float64).reshape(-1, 3).T
    return plain_hits(networks[0], networks[1], rows, columns, scores, score_type)
