"""Whether a reply is the file that was asked for. It may end early unnoticed, or be an error page with status 200."""

from __future__ import annotations

import re
import zipfile
import zlib
from collections import Counter
from pathlib import Path
from typing import IO

from data_loaders.fetch.transfer import WrongReplyError
from data_loaders.ids.strains import matching_taxa
from data_loaders.text.files import MAX_BYTES, checksums, open_text
from ppialign.errors import InputError

OWN_ROWS = 0.9  # every row of an organism's file involves it, but a few may name another strain

_GZIP = b"\x1f\x8b"
_STRING_HEADERS = {"links": "protein1 .*\n", "info": ".*preferred_name.*\n", "aliases": ".*alias.*\n", "sequences": ">"}
_BIOGRID_HEADER = b"#BioGRID Interaction ID"


def _start_of_gzip(draft: Path) -> str:
    """The first of the text in a gzip file, which must be whole."""
    try:
        with draft.open("rb") as stored, checksums(), open_text(draft) as text:  # the draft is no input of a run
            is_whole, start = stored.read(len(_GZIP)) == _GZIP, text.read(1 << 20)
            while text.read(1 << 20):
                pass
    except InputError:
        is_whole = False
    if not is_whole:
        raise WrongReplyError("the reply is not a whole .gz file")
    return start


def check_gaf(draft: Path) -> None:
    if not re.match(r"!\s*gaf-version(?s:.*)\tGO:\d{7}\t", _start_of_gzip(draft)):
        raise WrongReplyError("the reply is not a GAF with annotations")


def check_ontology(draft: Path) -> None:
    """Plain text has no checksum, but the types of relation follow the last term."""
    text = draft.read_bytes()
    if not (text.startswith(b"format-version:") and b"\n[Typedef]" in text):
        raise WrongReplyError("the reply is not a whole ontology in OBO format")


def check_string(role: str, taxon: int, draft: Path) -> None:
    """Refuse all but a whole gzip file with the header of its kind, and then a protein of the taxon."""
    if not re.match(rf"{_STRING_HEADERS[role]}{taxon}\.", _start_of_gzip(draft)):
        raise WrongReplyError(f"the reply is not STRING's {role} file for taxon {taxon}")


def check_biogrid(draft: Path) -> None:
    """Refuse all but a zip archive of BioGRID's tables in which every file has its checksum."""
    try:
        with zipfile.ZipFile(draft) as archive:
            members = archive.infolist()
            starts = (archive.open(member).read(len(_BIOGRID_HEADER)) for member in members)
            is_biogrid = sum(member.file_size for member in members) <= MAX_BYTES and _BIOGRID_HEADER in starts
            is_whole = not (is_biogrid and archive.testzip())
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        is_whole = False
    if not is_whole:
        raise WrongReplyError("the reply is not a whole .zip file")
    if not is_biogrid:
        raise WrongReplyError("the reply is not BioGRID's archive of organisms")


def copy_organism(table: IO[str], target: IO[str], taxon: int) -> bool:
    """Copy a tab3 table, and say whether it is the taxon's own. Other organisms' files mention the taxon too."""
    rows: Counter[frozenset[str]] = Counter()
    target.write(table.readline())
    for line in table:
        target.write(line)
        rows[frozenset(line.split("\t", 17)[15:17])] += 1
    own = set(matching_taxa(taxon, {found for taxa in rows for found in taxa}))
    involved = sum(count for taxa, count in rows.items() if taxa & own)
    # A virus's file may involve its host in every row, but has no rows within the host.
    return involved >= OWN_ROWS * rows.total() and any(taxa and taxa <= own for taxa in rows)
