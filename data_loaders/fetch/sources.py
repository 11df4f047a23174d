"""Where downloads come from and what they are called. The command line reads this without loading an HTTP client."""

import os
import re
from pathlib import Path

from ppialign.errors import InputError

STRING = "https://stringdb-downloads.org"
BIOGRID = "https://downloads.thebiogrid.org"
GO = "https://current.geneontology.org"
GITHUB = "https://raw.githubusercontent.com"

STRING_RELEASE = "12.0"
# The first is the default: physical links, with the columns that tell transferred evidence apart.
STRING_KINDS = (
    "physical.links.full",
    "physical.links.detailed",
    "physical.links",
    "links.full",
    "links.detailed",
    "links",
)
STRING_ROLES = "links", "info", "aliases", "sequences"
BENCHMARK_SETS = "isobase", "mentha", "napabench", "topology", "yeast-noise"


def checked_release(release: str, database: str) -> str:
    if not re.fullmatch(r"[0-9]{1,4}(\.[0-9]+)+", release):
        example = STRING_RELEASE if database == "string" else "4.4.230"
        raise InputError(f"expected a release such as {example}, found {release!r}")
    return release


def info_beside(links: str | os.PathLike[str]) -> Path | None:
    """STRING's info file of the same species and version, if it was downloaded to the same folder."""
    path = Path(links)
    if not (match := re.fullmatch(r"(\w+)\.protein\.[a-zAB.]*links[a-zAB.]*\.(v\d+(?:\.\d+)?)\..+", path.name)):
        return None
    names = (f"{match[1]}.protein.info.{match[2]}.txt{suffix}" for suffix in (".gz", ""))
    return next(filter(Path.is_file, map(path.with_name, names)), None)
