"""What `align` says about a run: a few lines for the log, and the document that --json writes."""

from __future__ import annotations

import hashlib
import io
import platform
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from data_loaders.fetch.sources import info_beside
from ppialign import __version__
from ppialign.runtime.output import is_standard_output, is_stream

if TYPE_CHECKING:
    from evaluation import Evaluation
    from evaluation.lookup.catalogue import Catalogue
    from ppialign import Alignment, Matching, Similarity
    from ppialign.model.conservation import Conservation

Shares = list[dict[str, float]]

_READINGS = {
    "bits": "bit scores",
    "evalue": "e-values, and turned into approximate bit scores",
    "similarity": "similarities on an unknown scale; if they are bit scores, say --score-type bits",
    "distance": "distances, so that lower is better",
}
_LIBRARIES = "numpy", "scipy", "numba", "llvmlite", "pyarrow", "biopython", "pandas", "networkx", "matplotlib"


class Stopwatch:
    def __init__(self) -> None:
        self._last = time.perf_counter()
        self._seconds: dict[str, float] = {}

    def lap(self, name: str) -> None:
        """Add the time since the last lap to `name`."""
        start, self._last = self._last, time.perf_counter()
        self._seconds[name] = self._seconds.get(name, 0.0) + self._last - start

    def as_dict(self) -> dict[str, float]:
        laps = self._seconds | {"total": sum(self._seconds.values())}
        return {name: round(seconds, 3) for name, seconds in laps.items()}


def describe_hits(hits: Similarity | None, shares: Shares | None) -> list[str]:
    if hits is None or shares is None:
        return ["No similarity was given, so 0% of the proteins have a hit and topology alone decides"]
    lines = []
    if hits.path:
        lines.append(f"{hits.path}: read as {_READINGS[hits.score_type]}")
    if "engine" in hits.details:
        first, second = hits.details["sequence_share"]
        engine = f"{hits.details['engine']}{', from the cache' * hits.details.get('from_cache', False)}"
        lines.append(f"Search ({engine}): {first:.1%} of network 1 and {second:.1%} of network 2 have a sequence")
    first, second = (share["share_with_hit"] for share in shares)
    return [*lines, f"{hits.path or 'Hits'}: {first:.1%} of network 1 and {second:.1%} of network 2 have a hit"]


def describe_alignment(alignment: Alignment) -> list[str]:
    from ppialign.evidence.levels import SURE
    from ppialign.model.conservation import conserved_edges

    before, after = alignment.before_refinement, alignment.after_refinement
    kinds, counterparts = Counter(alignment.evidence.tolist()), alignment.counterparts
    fillers = [f"{count:,} only fill a place"] if (count := kinds.pop("none", 0)) else []
    evidence = ", ".join([*(f"{count:,} by {kind}" for kind, count in sorted(kinds.items())), *fillers])
    confident = int((alignment.confidence >= SURE).sum())
    supported = conserved_edges(alignment.select(alignment.evidence != "none")).sum()
    apart = f" ({supported:,} without the pairs that only fill a place)" * bool(supported < after.conserved_edges)
    on_direct_evidence = ""
    if any("direct" in network.edge_attributes for network in (alignment.network1, alignment.network2)):
        parts = replace(alignment, network1=alignment.network1.direct_part, network2=alignment.network2.direct_part)
        on_direct_evidence = f"; {conserved_edges(parts).sum():,} on direct evidence"
    return [
        f"Mode {alignment.mode}: {alignment.reason}",
        f"{len(alignment):,} pairs ({evidence}); {confident:,} have a confidence of {SURE} or more",
        "{:,} plausible counterparts; {:,} proteins of network 1 and {:,} of network 2 have none".format(
            len(counterparts), *counterparts.without_counterpart
        ),
        f"{after.conserved_edges:,} conserved interactions{apart}{on_direct_evidence}",
        f"EC {after.ec:.3f}, ICS {after.ics:.3f}, S3 {after.s3:.3f}"
        + (f" (before refinement: EC {before.ec:.3f}, S3 {before.s3:.3f})" if before != after else ""),
    ]


def document(
    context: click.Context,
    alignment: Alignment,
    kept: Alignment,
    result: Evaluation,
    hits: Similarity | None,
    shares: Shares | None,
    files: dict[str, tuple[str, int]],
    clock: Stopwatch,
) -> dict[str, Any]:
    """docs/outputs.md describes each key."""
    from data_loaders.runs import FORMAT_VERSION
    from evaluation.lookup.packing import pack
    from ppialign import write_alignment

    networks, options = (alignment.network1, alignment.network2), _options(context)
    write_alignment(kept, table := io.StringIO())
    is_shown = is_standard_output(options["json"]) and sys.stdout.isatty()  # the archive would fill the screen
    archive = {} if is_shown else {"archive": pack(catalogue(alignment, hits, options["reader"]))}
    clock.lap("views")
    return {
        "format_version": FORMAT_VERSION,
        **result.as_dict(),
        "written_pairs": len(kept),
        "table_sha256": hashlib.sha256(table.getvalue().encode()).hexdigest(),
        "mode": alignment.mode,
        "mode_reason": alignment.reason,
        "evidence": dict(sorted(Counter(alignment.evidence.tolist()).items())),
        "counterparts": {
            "pairs": len(alignment.counterparts),
            "proteins_without": list(alignment.counterparts.without_counterpart),
        },
        "before_refinement": _scores(alignment.before_refinement),
        "after_refinement": _scores(alignment.after_refinement),
        "stages": [asdict(stage) for stage in alignment.stages],
        "networks": [{"nodes": net.n_nodes, "edges": net.n_edges, **vars(net.origin)} for net in networks],
        "similarity": None
        if hits is None
        else {"path": hits.path, **hits.details, "score_type": hits.score_type, "coverage": shares},
        **provenance(context, files, clock),
        **archive,
    }


def provenance(context: click.Context, files: dict[str, tuple[str, int]], clock: Stopwatch) -> dict[str, Any]:
    """How a run was made."""
    return {
        "command": ["ppialign", context.command.name, *context.meta["arguments"]],
        "options": _options(context),
        "directory": Path.cwd(),
        "seed": context.params["seed"],
        "inputs": [{"path": path, "sha256": digest, "bytes": size} for path, (digest, size) in files.items()],
        "versions": _versions(),
        "timings": clock.as_dict(),
    }


def catalogue(pairs: Matching, hits: Similarity | None, reader: dict[str, Any]) -> Catalogue:
    """What `show` needs. STRING's info is read again, because it also names the proteins outside a network."""
    from data_loaders.ids.id_maps import read_id_map
    from evaluation.lookup.catalogue import Catalogue

    names = []
    for side, origin in enumerate((pairs.network1.origin, pairs.network2.origin), 1):
        info = str(reader.get(f"info{side}") or reader.get("info") or info_beside(str(origin.path)))
        was_used = any(report["path"] == info for report in origin.details.get("id_maps", ()))
        names.append(read_id_map(info).labels if was_used and not is_stream(info) else {})
    return Catalogue.of(pairs, hits, names)


def _scores(counts: Conservation) -> dict[str, float]:
    return {"ec": counts.ec, "ics": counts.ics, "s3": counts.s3, "conserved_edges": counts.conserved_edges}


def _options(context: click.Context) -> dict[str, Any]:
    from ppialign.runtime.threads import allowed_threads

    options = dict(sorted(context.params.items()))
    options["json"], options["quiet"] = options.pop("json_path"), options.pop("messages").quiet
    return options | {"threads": allowed_threads(options["threads"])}


def _versions() -> dict[str, str]:
    from importlib.metadata import PackageNotFoundError, version

    versions = {"ppialign": __version__, "python": platform.python_version()}
    for name in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions | {"platform": f"{platform.system()} {platform.machine()}"}
