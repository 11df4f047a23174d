"""The database, the release and the filters of a network, for the methods of a paper."""

from __future__ import annotations

import re
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

_BY_FORMAT = {
    "string": "STRING",
    "biogrid": "BioGRID",
    "bioplex": "BioPlex",
    "hint": "HINT",
    "hippie": "HIPPIE",
    "mentha": "mentha",
    "pathway_commons": "Pathway Commons",
    "saint": "SAINTexpress",
}
# Only the names of the downloads tell the release, and whose a MITAB or SIF file is.
_FILE_NAMES = {
    "STRING": r"\.protein\..*links.*?\.v(\d+(?:\.\d+)?)\.",
    "BioGRID": r"BIOGRID-.*?(?:(\d\.\d\.\d+)|LATEST)\.(?:tab|mitab)",
    "BioPlex": r"^BioPlex_(?:(\d\.\d)|.*)",
    "HIPPIE": r"^hippie_(?:v(\d[._]\d)|current)",
    "IntAct": r"^intact()[.-]",
    "Pathway Commons": r"^PathwayCommons\.?(\d+)",
}
_FILTERS = {
    "min_score": "a score of at least {}",
    "channels": "scored by {} alone",
    "methods": "found by {}",
    "exclude_methods": "not found by {} alone",
    "throughput": "{} throughput",
    "min_publications": "reported in at least {} papers",
    "rna_assays": "with RNA assays",
}


def provenance(path: str, format_name: str, details: Mapping[str, Any]) -> dict[str, Any]:
    """The `database`, `release` and `filters`, as far as they are known."""
    database, release = _BY_FORMAT.get(format_name), None
    for name, pattern in _FILE_NAMES.items():
        is_possible = name == database or format_name in ("mitab", "sif")
        if is_possible and (match := re.search(pattern, Path(path).name, re.IGNORECASE)):
            database, release = name, match[1] or _latest_biogrid(Path(path))
    facts = {"database": database, "release": release, "filters": list(_filters(Path(path).name, details))}
    return {key: value for key, value in facts.items() if value}


def _filters(file_name: str, details: Mapping[str, Any]) -> Iterator[str]:
    if "links" in details.get("kind", "") and ".protein." in file_name:
        yield "physical links" if ".physical." in file_name else "physical and functional links"
    if kind := details.get("interaction_type"):
        yield f"{kind} interactions"
    for option, phrase in _FILTERS.items():
        if value := details.get(option):
            listed = isinstance(value, list | tuple)
            yield phrase.format(", ".join(value) if listed else f"{value:g}" if isinstance(value, float) else value)
    if details.get("transferred") is False:
        yield "without evidence transferred from other species"


def _latest_biogrid(path: Path) -> str | None:
    """The files in BioGRID's archive carry the number that its own name lacks. `fetch` unpacks them beside it."""
    archive = path.with_name(re.sub(r"^\d+\.(.*)\.txt\.gz$", r"\1.zip", path.name))
    if not (archive.is_file() and zipfile.is_zipfile(archive)) or archive.stat().st_mtime > path.stat().st_mtime:
        return None
    with zipfile.ZipFile(archive) as files:
        match = re.search(r"-(\d\.\d\.\d+)\.(?:tab|mitab)", " ".join(files.namelist()))
    return match[1] if match else None
