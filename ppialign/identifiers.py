"""The forms that one protein's id takes in different files."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice

UNKNOWN, AMBIGUOUS = -1, -2  # in place of the position of a node

_TAXON_PREFIX = re.compile(r"(\d+)\.(.*[^\d.].*)")  # 4932.YAL001C, but not the number 1.5
_FASTA_TAGS = {"sp", "tr", "gi", "ref", "gb", "emb", "dbj", "lcl"}
_DATABASE_PREFIX = re.compile(r"(?:uniprot(?:kb)?|refseq|ensembl|entrez gene/locuslink):(.+)", re.IGNORECASE)
_ACCESSION = r"[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2}"  # UniProt's own pattern
# Only for ids of known databases: F54D5.1 and F54D5.2 are different genes of the worm.
_VERSION_OR_ISOFORM = re.compile(rf"([ANWXY]P_\d+|ENS[A-Z]*\d{{11}})\.\d+|({_ACCESSION})-(?:\d+|PRO_\d+)")


def taxon_of(name: str) -> str | None:
    """The taxon of an id such as `4932.YAL001C`."""
    match = _TAXON_PREFIX.fullmatch(name)
    return match[1] if match else None


def short_forms(name: str) -> Iterator[str]:
    """The id without its taxon, database tags, version or isoform, the most specific form first."""
    if match := _TAXON_PREFIX.fullmatch(name) or _DATABASE_PREFIX.fullmatch(name):
        forms = [match.groups()[-1]]
    elif "|" in name and name.partition("|")[0] in _FASTA_TAGS:
        # A GI number is left out, because it could be taken for an Entrez gene.
        forms = [part for part in re.sub(r"^gi\|\d+", "", name).split("|") if part and part not in _FASTA_TAGS]
    elif match := _VERSION_OR_ISOFORM.fullmatch(name):
        forms = [match[1] or match[2]]
    elif name != name.strip():  # tables lose the spaces around a cell
        forms = [name.strip()]
    else:
        return
    for form in forms:
        yield form
        yield from short_forms(form)


def resolve(claims: Iterable[tuple[str, int, int]]) -> dict[str, int]:
    """Give each alias the node of its claim (alias, node, rank) of lowest rank, or AMBIGUOUS if those disagree."""
    best: dict[str, tuple[int, int]] = {}
    for alias, node, rank in claims:
        held = best.get(alias)
        if held is None or rank < held[0]:
            best[alias] = rank, node
        elif rank == held[0] and node != held[1]:
            best[alias] = rank, AMBIGUOUS
    return {alias: node for alias, (_, node) in best.items()}


def examples(ids: Iterable[Hashable], count: int = 3) -> str:
    """The first few ids, short and printable, for a one-line message."""
    shown = [text if len(text) <= 80 else f"{text[:77]}..." for text in map(str, islice(ids, count + 1))]
    shown[count:] = ["..."] * (len(shown) > count)
    return ", ".join(text if text.isprintable() else repr(text) for text in shown) or "none"
