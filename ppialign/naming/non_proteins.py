"""Ids that stand where a protein should, and are none. Each sign is narrow, so that no real gene has it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date, timedelta

from ppialign.naming.identifiers import ACCESSION, without_isoform

DATE, ERROR, NUMBER = "spreadsheet date", "spreadsheet error", "spreadsheet number"
DAMAGE = DATE, ERROR, NUMBER  # these stand for real proteins, which the user can get back
MISSING = "missing id"
ADDED_FOR_SEARCHES = "decoy", "contaminant"  # to a FASTA file, for mass spectrometry

# The error values of Excel and Google Sheets, and the commonest in other languages.
# The pattern also serves for bytes, so a sign that is not ASCII needs a group before its `?`.
ERROR_VALUE = (
    r"#(?:N/[ADB]|NV|Н/Д|(?:¡)?(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR|WERT|BEZUG|ZAHL|VALEUR|VALORE?|RIF|WAARDE)!"
    r"|(?:¿)?(?:NAME|NOM|NOMBRE|NOME|NAAM)\?)"
)
_ENGLISH_MONTH = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sept?|Oct|Nov|Dec"
# In other languages, only the months that genes are taken for.
_MONTH = (
    rf"(?i:{_ENGLISH_MONTH}|february|march|april|(?:septem|octo|novem|decem)ber|f[eé]vr?|mrz|mrt|mär|märz|mars|maa(?:lis)?"
    r"|a[bv]r|set|syys|wrz|eyl|okt|ott|out|paź|d[eéi][csz]|gru|фев|мар|апр|сен|окт|ноя|дек)\.?"
)
_TIME = r"(?:[ T](?:0?0:00(?::00(?:\.0+)?)?(?:Z| UTC|\+00:00)?|12:00(?::00)? AM))?"
_DAY_FIRST = rf"\d\d?(?:[-/ ]|\. ?){_MONTH}(?:[-/ ]\d{{2,4}})?"
# Sep-15 is a date, but sep-1, set-16 and SET-16 are of the worm, and Oct-4 is a protein.
_MONTH_FIRST = rf"{_MONTH}[-/. ](?:0\d|20\d\d)|(?:{_ENGLISH_MONTH})-\d\d|(?:Sept?|September|Mar|March) \d\d?"
_IN_DIGITS = r"(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?/\d\d?/\d{2,4}|\d\d?[-.]\d\d?[-.]20\d\d|0\d[-.][01]\d[-.]\d\d"
_EAST_ASIAN = r"(?:\d{4}[年년] ?)?\d\d?[月월] ?\d\d?[日일]"
_SEQUENCE_ID = rf"(?=sp\||tr\||{ACCESSION})"
_SIGNS = {
    DATE: rf"(?:{_DAY_FIRST}|{_MONTH_FIRST}|{_IN_DIGITS}|{_EAST_ASIAN}){_TIME}",
    ERROR: rf"{ERROR_VALUE}|Err:5\d\d",  # the second is LibreOffice's
    NUMBER: r"\d[.,]\d+E\+[1-9]\d",  # what becomes of RIKEN's 2310009E13
    MISSING: r"[-?.*]|--+|[Nn]/[Aa]|<NA>|NaN|NULL|null|None|(?i:unknown)",  # but nan and na are genes of the fly
    # Not REV_HV1H2, Rev_erb or reverse_transcriptase.
    "decoy": rf"(?:sp\||tr\|)?(?:REV__|rev_|XXX_|(?i:decoy)[_:]|(?i:rev|reversed?|decoy)[_:-]{_SEQUENCE_ID}).+"
    r"|(?i:reversed?)_.*\d.*",
    "contaminant": rf"(?:sp\|)?(?:CON__|Cont_|(?i:contam(?:inant)?)_|cRAP[-_\d]|CON_{_SEQUENCE_ID}).+",
    "complex": rf"(?i:complex[\w .]*|corum):.+|CPX-(?![12]$)\d+|SIGNOR-C\d+|(?:{ACCESSION})(?:_(?:{ACCESSION}))+",
    "chemical": r"(?i:chebi|chembl[\w .]*|pubchem[\w .]*|drugbank|cid|cpd|hmdb):.+|(?:CHEMBL|HMDB|CHEBI_)\d+"
    r"|CID[ms]?\d{8,}|DB\d{5}",
    "RNA": r"(?i:rnacentral|mirbase):.+|URS[\dA-F]{10}(?:_\d+)?|MIMAT\d+|(?:[a-z]{3}-(?:mi[rR]|let)|miR)-\d.*",
}
# The signs above that have no punctuation start so. Most ids have none either, and are spared the patterns.
_PLAIN_STARTS = "nan", "null", "none", "unknown", "crap", "chembl", "hmdb", "cid", "db", "urs", "mimat"
_CAUSES = list(_SIGNS)
_ANY_SIGN = re.compile("|".join(f"({pattern})" for pattern in _SIGNS.values()))
# What a file may give as the type of a node, in lower case.
MOLECULE_TYPES = {
    **dict.fromkeys(("small molecule", "small_molecule", "smallmolecule", "smallmoleculereference"), "chemical"),
    **dict.fromkeys(("chemical", "drug", "compound", "metabolite"), "chemical"),
    **dict.fromkeys(("complex", "protein complex", "protein_complex", "proteincomplex"), "complex"),
    **dict.fromkeys(("rna", "mirna", "ncrna", "lncrna", "rnareference"), "RNA"),
    **dict.fromkeys(("phenotype", "stimulus", "disease"), "no molecule"),
}

# Plants have genes such as PIP1;2 and NRT2;1a.
_MEMBER = re.compile(r"[A-Za-z][\w.-]{2,};(?:\d\d?[a-z]?|[A-Z])(?![^;])|[^;\s](?:[^;]*[^;\s])?")

_DAY_ZERO = date(1899, 12, 30)  # of a spreadsheet's dates
_GENE_DAYS = {2: 11, 3: 11, 4: 3, 9: 15, 10: 11, 11: 1, 12: 2}  # by month: FEB11, MARCH11, APR3, SEPT15, OCT11, ...


def cause_of(name: str) -> str | None:
    """Why an id is no protein, or None. A group is judged by its first member, and by any decoy or contaminant."""
    if name.isascii() and name.isalnum() and not name.lower().startswith(_PLAIN_STARTS):
        return None
    if ";" in name and (members := members_of(name)) != [name]:
        first, *others = [*map(cause_of, members)] or [MISSING]
        return first or next((cause for cause in others if cause in ADDED_FOR_SEARCHES), None)
    match = _ANY_SIGN.fullmatch(name)
    return _CAUSES[match.lastindex - 1] if match and match.lastindex else None


def cause_of_type(molecule: str) -> str | None:
    """The same for a node whose file states its type."""
    return MOLECULE_TYPES.get(molecule.lower())


def causes_among(names: Sequence[str]) -> dict[str, str]:
    """The ids of a network that are no proteins, each with its cause."""
    causes = {name: cause for name in names if (cause := cause_of(name))}
    numbers = list(filter(str.isdecimal, names))
    if 2 * len(numbers) < len(names) and all(map(_is_gene_as_day, numbers)):
        causes |= dict.fromkeys(numbers, DATE)
    return causes


def members_of(name: str) -> list[str]:
    """The ids of a group such as MaxQuant's `P10000-2;P10001`. Any other id is its own only member."""
    return _MEMBER.findall(name) if ";" in name else [name]


def leading_protein(name: str) -> str:
    """The protein that stands for a group."""
    if ";" not in name:
        return name
    return without_isoform(next(iter(members_of(name)), name))


def _is_gene_as_day(number: str) -> bool:
    """A date that has lost its format is a count of days, such as 45537 for SEPT2."""
    if len(number) != len("45537"):
        return False
    day = _DAY_ZERO + timedelta(int(number))
    return 1995 <= day.year < 2040 and day.day <= _GENE_DAYS.get(day.month, 0)
