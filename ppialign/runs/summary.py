"""The keys of a run's JSON summary. It holds figures and settings, and no interaction, sequence or table of names."""

from __future__ import annotations

import hashlib
import io
import platform
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from ppialign import __version__
from ppialign.model.alignment import Alignment
from ppialign.model.conservation import Conservation
from ppialign.model.groups import Groups
from ppialign.model.hits import Hits
from ppialign.model.network import Network
from ppialign.model.similarity import Similarity
from ppialign.runs.migration import FORMAT_VERSION
from ppialign.tables import write_columns

_LIBRARIES = "numpy", "scipy", "numba", "llvmlite", "pyarrow", "biopython", "pandas", "networkx", "matplotlib"


def summarise(
    results: Mapping[str, Any],
    networks: Mapping[str, Network],
    command: Sequence[str],
    options: Mapping[str, Any],
    files: Mapping[str, tuple[str, int]],
    seconds: Mapping[str, float],
) -> dict[str, Any]:
    """The results of one command, and the keys that every run has."""
    timings = {**seconds, "total": sum(seconds.values())}
    return {
        "format_version": FORMAT_VERSION,
        **results,
        "networks": [
            {"name": name, "nodes": network.n_nodes, "edges": network.n_edges, **vars(network.origin)}
            for name, network in networks.items()
        ],
        "command": list(command),
        "options": options,
        "directory": Path.cwd(),
        "seed": options["seed"],
        "inputs": [{"path": path, "sha256": digest, "bytes": size} for path, (digest, size) in files.items()],
        "versions": _versions(),
        "timings": {name: round(own, 3) for name, own in timings.items()},
    }


def alignment_keys(alignment: Alignment, written: Alignment) -> dict[str, Any]:
    return {
        "written_pairs": len(written),
        "table_sha256": table_checksum(written),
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
    }


def group_keys(groups: Groups) -> dict[str, Any]:
    return {"level": groups.level, "table_sha256": table_checksum(groups), "pairs": list(map(asdict, groups.pairs))}


def hit_keys(tables: Mapping[tuple[str, str], Similarity], hits: Mapping[tuple[int, int], Hits]) -> dict[str, Any]:
    """`hits` describes each table. Between two species, `similarity` is the one table with its coverage."""
    described = [
        {"networks": list(names), "path": table.path, **table.details, "score_type": table.score_type}
        for names, table in tables.items()
    ]
    is_single = list(hits) == [(0, 1)]
    return {"hits": described, "similarity": described[0] | {"coverage": hits[0, 1].coverage()} if is_single else None}


def table_checksum(result: Alignment | Groups) -> str:
    write_columns(text := io.StringIO(), result.table())
    return hashlib.sha256(text.getvalue().encode()).hexdigest()


def _scores(counts: Conservation) -> dict[str, float]:
    return {"ec": counts.ec, "ics": counts.ics, "s3": counts.s3, "conserved_edges": counts.conserved_edges}


def _versions() -> dict[str, str]:
    versions = {"ppialign": __version__, "python": platform.python_version()}
    for name in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions | {"platform": f"{platform.system()} {platform.machine()}"}
