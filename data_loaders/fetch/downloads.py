"""Fetch STRING, BioGRID, GO and the benchmark sets into a data folder. A file that is there already is kept."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable
from functools import partial
from importlib import resources
from pathlib import Path
from urllib.parse import quote

from platformdirs import user_cache_path

from data_loaders.fetch.checks import check_biogrid, check_gaf, check_ontology, check_string, copy_organism
from data_loaders.fetch.organisms import Source, in_string, organism_code, taxon_number
from data_loaders.fetch.sources import (
    BENCHMARK_SETS,
    BIOGRID,
    GITHUB,
    GO,
    STRING,
    STRING_KINDS,
    STRING_RELEASE,
    STRING_ROLES,
    checked_release,
)
from data_loaders.fetch.transfer import download
from data_loaders.ids.taxa import member_of_taxon
from data_loaders.text.files import checksums, open_text
from ppialign.errors import InputError
from ppialign.runtime.output import FilePath, open_output
from ppialign.runtime.progress import Progress, silent


def fetch_string(
    taxon: int | str,
    folder: FilePath | None = None,
    *,
    kind: str = STRING_KINDS[0],
    release: str = STRING_RELEASE,
    roles: Iterable[str] = STRING_ROLES,
    mirror: str | None = None,
    refresh: bool = False,
    progress: Progress = silent,
) -> dict[str, Path]:
    """Download a species' files from STRING, unless they are there already.

    Args:
        taxon: An NCBI taxon id, or the name of a model organism.
        folder: The data folder. The default is in the user's cache.
        kind, release: Which links file, and the version of STRING.
        roles: Which of "links", "info", "aliases" and "sequences" to fetch.
        mirror: A server with the same paths, to use in place of STRING's.
        refresh: Download again what is there already.
        progress: Called with the name of a step, the bytes done and the bytes in all.

    Returns:
        The path of each file, by its role.

    >>> Path("data/string").mkdir(parents=True)
    >>> Path("data/string/4932.protein.info.v12.0.txt.gz").touch()  # as if it had been fetched before
    >>> fetch_string("yeast", "data", roles=["info"])["info"].name
    '4932.protein.info.v12.0.txt.gz'
    """
    if kind not in STRING_KINDS:
        raise InputError(f"the kind must be one of {', '.join(STRING_KINDS)}, found {kind!r}")
    if unknown := {*(roles := list(roles))}.difference(STRING_ROLES):
        raise InputError(f"the roles must be among {', '.join(STRING_ROLES)}, found {min(unknown)!r}")
    paths, number = {}, taxon_number(taxon, "string", checked_release(release, "string"))
    for role in roles:
        series = f"protein.{kind if role == 'links' else role}.v{release}"
        name = f"{number}.{series}.{'fa' if role == 'sequences' else 'txt'}.gz"
        url, target = _address(mirror or STRING, "download", series, name), data_folder(folder) / "string" / name
        check = partial(check_string, role, number)
        paths[role] = download(url, target, check=check, refresh=refresh, progress=progress)
    return paths


def fetch_biogrid(
    taxon: int | str,
    folder: FilePath | None = None,
    *,
    release: str | None = None,
    mirror: str | None = None,
    refresh: bool = False,
    progress: Progress = silent,
) -> Path:
    """Unpack a species' tab3 file from BioGRID's archive of all organisms, which is downloaded once.

    Args:
        taxon, folder, mirror, refresh, progress: As for `fetch_string`.
        release: A version such as "4.4.230". The default is the latest.

    Returns:
        The path of the file.

    >>> Path("data/biogrid").mkdir(parents=True)
    >>> Path("data/biogrid/9606.BIOGRID-ORGANISM-LATEST.tab3.txt.gz").touch()  # as if it had been fetched before
    >>> fetch_biogrid("human", "data").name
    '9606.BIOGRID-ORGANISM-LATEST.tab3.txt.gz'
    """
    shelf = f"Release-Archive/BIOGRID-{checked_release(release, 'biogrid')}" if release else "Latest-Release"
    name, number = f"BIOGRID-ORGANISM-{release or 'LATEST'}.tab3", taxon_number(taxon, "biogrid")
    url = _address(mirror or BIOGRID, "Download/BioGRID", shelf, f"{name}.zip")
    archive = data_folder(folder) / "biogrid" / f"{name}.zip"
    target = archive.with_name(f"{number}.{name}.txt.gz")
    is_stale = not target.is_file() or (archive.is_file() and target.stat().st_mtime_ns < archive.stat().st_mtime_ns)
    if refresh or is_stale:
        download(url, archive, check=check_biogrid, refresh=refresh, progress=progress)
        progress(f"Unpacking {target.name}", 0, 0)
        _unpack(archive, number, target)
    return target


def _unpack(archive: Path, taxon: int, target: Path) -> None:
    absent = InputError(f"{archive}: the archive has no file for taxon {taxon}; check it, or give a strain's taxon")

    def choose(starts: dict[str, str]) -> str:
        try:
            return member_of_taxon(archive, taxon, starts)
        except InputError:
            raise absent from None

    # The archive is no input of a run, so its checksum is collected apart.
    with open_output(target) as file, checksums(), open_text(archive, choose) as member:
        if not copy_organism(member, file, taxon):
            raise absent


def fetch_go(
    species: int | str,
    folder: FilePath | None = None,
    *,
    mirror: str | None = None,
    refresh: bool = False,
    progress: Progress = silent,
) -> dict[str, Path]:
    """Download a species' annotations and the ontology from the GO Consortium, unless they are there already.

    Args:
        species: A model organism by name or taxon, or any species of the Consortium by UniProt's code, such as "ORYSJ".
        folder, mirror, refresh, progress: As for `fetch_string`.

    Returns:
        The paths of "annotations", a GAF by UniProt accessions, and of "ontology", which is go-basic.obo.

    >>> Path("data/go").mkdir(parents=True)
    >>> for name in "YEAST-uniprot.gaf.gz", "go-basic.obo":  # as if they had been fetched before
    ...     Path("data/go", name).touch()
    >>> fetch_go("yeast", "data")["annotations"].name
    'YEAST-uniprot.gaf.gz'
    """
    files = {
        "annotations": ("annotations/gaf", f"{organism_code(species)}-uniprot.gaf.gz", check_gaf),
        "ontology": ("ontology", "go-basic.obo", check_ontology),
    }
    paths = {}
    for role, (shelf, name, check) in files.items():
        url, target = _address(mirror or GO, shelf, name), data_folder(folder) / "go" / name
        paths[role] = download(url, target, check=check, refresh=refresh, progress=progress)
    return paths


def fetch_benchmarks(
    sets: Iterable[str] = (), folder: FilePath | None = None, *, mirror: str | None = None, progress: Progress = silent
) -> Path:
    """Download benchmark sets. Every file is checked by its SHA-256, also if it is there already.

    Args:
        sets: Their names, such as "isobase". The default is all of them.
        folder, mirror, progress: As for `fetch_string`.

    Returns:
        The data folder, which has a folder for each set.

    >>> fetch_benchmarks(["yeast"], "data")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ppialign.errors.InputError: there is no benchmark set 'yeast'; choose from isobase, ...
    """
    wanted = set([sets] if isinstance(sets, str) else sets or BENCHMARK_SETS)
    if unknown := wanted.difference(BENCHMARK_SETS):
        raise InputError(f"there is no benchmark set {min(unknown)!r}; choose from {', '.join(BENCHMARK_SETS)}")
    for name, (path, sha256) in benchmark_files().items():
        if name.partition("/")[0] in wanted:
            download(_address(mirror or GITHUB, path), data_folder(folder) / name, sha256=sha256, progress=progress)
    return data_folder(folder)


def fetch_network(source: Source, progress: Progress = silent) -> tuple[Path, list[Path]]:
    """The cached file of a network, and its tables of other ids."""
    if source.database == "biogrid":
        return fetch_biogrid(source.taxon, release=source.release, progress=progress), []
    files = _from_string(source, ("links", "info", "aliases"), progress)
    return files["links"], [files["aliases"]]


def fetch_sequences(source: Source, progress: Progress = silent) -> Path:
    """The cached proteome of a species. It is STRING's, because BioGRID has none."""
    return _from_string(in_string(source), ["sequences"], progress)["sequences"]


def _from_string(source: Source, roles: Iterable[str], progress: Progress) -> dict[str, Path]:
    return fetch_string(source.taxon, release=source.release or STRING_RELEASE, roles=roles, progress=progress)


def benchmark_files() -> dict[str, tuple[str, str]]:
    """For each file's place in the data folder: its path on GitHub and its SHA-256."""
    table = tomllib.loads(resources.files("data_loaders.fetch").joinpath("benchmarks.toml").read_text("utf-8"))
    return {
        name: (f"{source['repository']}/{source['commit']}/{file['path']}", file["sha256"])
        for source in table["source"]
        for name, file in source["files"].items()
    }


def data_folder(folder: FilePath | None = None) -> Path:
    """The given folder, or the one in the user's cache."""
    return user_cache_path("ppialign") / "data" if folder is None else Path(folder)


def _address(server: str, *parts: str) -> str:
    if not re.match(r"https?://[^/\s]", server):
        raise InputError("a mirror's address must start with https:// or http:// and a host")
    return "/".join([server.rstrip("/"), *map(quote, parts)])
