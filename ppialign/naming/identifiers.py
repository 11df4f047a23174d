"""The forms that one protein's id takes in different files."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from decimal import Decimal
from itertools import islice

UNKNOWN, AMBIGUOUS = -1, -2  # in place of the position of a node
MAX_ID = 256  # characters; the longest real ids, GENCODE's, have about 150

_TAXON_PREFIX = re.compile(r"(\d+|STRG\w{7})\.(.*[^\d.].*)")  # 4932.YAL001C, but not the number 1.5
_FASTA_TAGS = {"sp", "tr", "gi", "ref", "gb", "emb", "dbj", "lcl"}
_DATABASE_PREFIX = re.compile(
    r"(?:uniprot(?:kb)?|refseq|ensembl|entrez ?gene/locuslink|ncbigene|geneid|hgnc\.symbol):(.+)", re.IGNORECASE
)
ACCESSION = r"[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2}"  # UniProt's own pattern
_ISOFORM = re.compile(rf"({ACCESSION})-(?:\d+|PRO_\d+)")
# Only for RefSeq, Ensembl, TAIR and PomBase: F54D5.1 and F54D5.2 are different genes of the worm.
_VERSION = re.compile(r"([ANWXY]P_\d+|ENS[A-Z]*\d{11}|AT[1-5CM]G\d{5}|SP[A-Z\d]+\.\d+c?)\.\d+|(.+):pep")
# Foldseek names a structure by its file, perhaps with a model and a chain. Later versions leave the extension out.
_ALPHAFOLD = re.compile(r"AF-(\S+)-F\d+(?:-model_v\d+(?:[._ ].*)?)?")
_COLABFOLD = re.compile(r"(.+?)_(?:un)?relaxed_rank_\d.*")
_STRUCTURE_FILE = re.compile(
    r"(.+?)(?:_(?:un)?relaxed_.*|_model(?:_\d+)?)?\.(?:pdb|(?:mm|b)?cif|ent)(?:\.gz)?(?:_MODEL_\d+)?(?:_[A-Za-z\d]{1,4})?"
)
_WHOLE_FLOAT = re.compile(r"(?:0|[1-9]\d{0,30})\.0|[1-9](?:\.\d{1,3})?e\+0[5-9]")


def taxon_of(name: str) -> str | None:
    """The taxon of an id such as `4932.YAL001C`, or the code of a proteome that was uploaded to STRING."""
    match = _TAXON_PREFIX.fullmatch(name)
    return match[1] if match else None


def is_accession(name: str) -> bool:
    return re.fullmatch(ACCESSION, without_isoform(name)) is not None


def without_isoform(name: str) -> str:
    """`P04637-2` and `P04637-PRO_0000185703` as `P04637`."""
    match = _ISOFORM.fullmatch(name)
    return match[1] if match else name


def protein_of_structure(name: str) -> str | None:
    """`AF-P04637-F1-model_v4.cif.gz` and `P04637.pdb_A` as `P04637`, or None for an id that is no structure's file."""
    match = len(name) <= MAX_ID and (
        _ALPHAFOLD.fullmatch(name) or _COLABFOLD.fullmatch(name) or _STRUCTURE_FILE.fullmatch(name)
    )
    return match[1] if match else None


def whole_number(name: str) -> str:
    """`7157.0` as `7157`, as pandas writes gene numbers if their column has a gap, and R's `1e+05` as `100000`."""
    return str(int(Decimal(name))) if name[:1].isdigit() and _WHOLE_FLOAT.fullmatch(name) else name


def is_plain(name: str) -> bool:
    """Whether an id is too simple to have a short form. Most are, and this test is quick."""
    return name.isascii() and (name.isidentifier() or name.isalnum())


def short_forms(name: str) -> Iterator[str]:
    """The id without its taxon, database tags, version or isoform, the most specific form first."""
    if is_plain(name) or len(name) > MAX_ID:
        return
    if match := _TAXON_PREFIX.fullmatch(name) or _DATABASE_PREFIX.fullmatch(name):
        forms = [match.groups()[-1]]
    elif "|" in name and (name.partition("|")[0] in _FASTA_TAGS or name.startswith("ENS")):
        # Numbers, such as a GI or GENCODE's length, are left out, because they could be taken for Entrez genes.
        forms = [part for part in name.split("|") if part.strip("-") and part not in _FASTA_TAGS and not part.isdigit()]
    elif match := _VERSION.fullmatch(name):
        forms = [match[1] or match[2]]
    elif protein := protein_of_structure(name):
        forms = [protein]
    else:  # tables lose the spaces around a cell, and macOS writes an accent apart from its letter
        plain = without_isoform(whole_number(unicodedata.normalize("NFC", name.strip())))
        forms = [plain] if plain != name else []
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
    if len(shown) > count:
        shown[count] = "..."
    return ", ".join(text if text.isprintable() else repr(text) for text in shown) or "none"
