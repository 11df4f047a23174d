"""Ids that stand where a protein should, and are none. Each sign is narrow, so that no real gene has it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date, timedelta

from ppialign.naming.identifiers import ACCESSION, without_isoform

DATE, ERROR = "spreadsheet date", "spreadsheet error"
DAMAGE = DATE, ERROR  # these stand for real proteins, which the user can get back
ADDED_FOR_SEARCHES = "decoy", "contaminant"  # to a FASTA file, for mass spectrometry

# Excel's error values, and the commonest in other languages.
ERROR_VALUE = r"#(?:N/[ADB]|NV|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|WERT|BEZUG|VALEUR)!|(?:NAME|NOM)\?)"
_MONTH = r"(?i:jan|feb|mar|mrz|mär|mars|apr|may|jun|jul|aug|sept?|set|o[ck]t|out|nov|d[eé][cz]|dic)\.?"
_TIME = r"(?:[ T]0?0:00(?::00)?)?"
# The month comes first only with two digits: sep-1 is a gene of the worm, and Oct-4 a protein.
_DATE = (
    rf"\d\d?(?:[-/ ]|\. ?){_MONTH}(?:[-/ ]\d{{2,4}})?|{_MONTH}[- ](?:0\d|20\d\d)|(?=[A-Z]){_MONTH}[- ]\d\d"
    rf"|(?:(?:19|20)\d\d[-/]\d\d?[-/]\d\d?|\d\d?/\d\d?/\d{{2,4}}|\d\d?[-.]\d\d?[-.]20\d\d){_TIME}"
)
_SIGNS = {
    DATE: _DATE,
    ERROR: ERROR_VALUE,
    "missing id": r"[-?.*]|--+|[Nn]/[Aa]|<NA>|NaN|NULL|null|None|(?i:unknown)",  # but nan and na are genes of the fly
    "decoy": rf"(?:REV__|rev_|XXX_|(?i:decoy|reversed?)[_:-]|REV_(?=sp\||tr\||{ACCESSION})).+",  # not REV_HV1H2
    "contaminant": rf"(?:sp\|)?(?:CON__|Cont_|(?i:contam(?:inant)?)_|cRAP[-_\d]|CON_(?=sp\||{ACCESSION})).+",
    "complex": rf"(?i:complex[\w .]*|corum):.+|CPX-(?![12]$)\d+|SIGNOR-C\d+|(?:{ACCESSION})(?:_(?:{ACCESSION}))+",
    "chemical": r"(?i:chebi|chembl[\w .]*|pubchem[\w .]*|drugbank|cid):.+|(?:CHEMBL|HMDB)\d+|CID[ms]?\d{8,}|DB\d{5}",
    "RNA": r"(?i:rnacentral|mirbase):.+|URS[\dA-F]{10}(?:_\d+)?|MIMAT\d+|[a-z]{3}-(?:mi[rR]|let)-\d.*",
}
# The signs above that have no punctuation start so. Most ids have none either, and are spared the patterns.
_PLAIN_STARTS = "nan", "null", "none", "unknown", "crap", "chembl", "hmdb", "cid", "db", "urs", "mimat"
_CAUSES = list(_SIGNS)
_ANY_SIGN = re.compile("|".join(f"({pattern})" for pattern in _SIGNS.values()))
_MOLECULE_TYPES = {
    "chemical": r"small ?molecule(?:reference)?|chemical|drug|compound|metabolite",
    "complex": r"(?:protein ?)?complex",
    "RNA": r"(?:mi|nc|lnc)?rna(?:reference)?",
    "no molecule": r"phenotype|stimulus|disease",
}

_DAY_ZERO = date(1899, 12, 30)  # of a spreadsheet's dates
_GENE_DAYS = {2: 11, 3: 11, 4: 3, 9: 15, 10: 11, 11: 1, 12: 2}  # by month: FEB11, MARCH11, APR3, SEPT15, OCT11, ...


def cause_of(name: str) -> str | None:
    """Why an id is no protein, or None. A protein group is none if any of its members is none."""
    if name.isalnum() and not name.lower().startswith(_PLAIN_STARTS):
        return None
    if ";" in name:
        return next(filter(None, (cause_of(member.strip()) for member in name.split(";"))), None)
    match = _ANY_SIGN.fullmatch(name)
    return _CAUSES[match.lastindex - 1] if match and match.lastindex else None


def cause_of_type(molecule: str) -> str | None:
    """The same for a node whose file states its type."""
    types = _MOLECULE_TYPES.items()
    return next((cause for cause, pattern in types if re.fullmatch(pattern, molecule, re.IGNORECASE)), None)


def causes_among(names: Sequence[str]) -> dict[str, str]:
    """The ids of a network that are no proteins, each with its cause."""
    causes = {name: cause for name in names if (cause := cause_of(name))}
    numbers = list(filter(str.isdecimal, names))
    if 2 * len(numbers) < len(names) and all(map(_is_gene_as_day, numbers)):
        causes |= dict.fromkeys(numbers, DATE)
    return causes


def leading_protein(name: str) -> str:
    """The first of a group such as MaxQuant's `P10000-2;P10001`. Arabidopsis's `PIP1;2` is one gene."""
    if ";" not in name:
        return name
    first, *others = re.findall(r"[^;\s][^;]*", name) or [name]
    is_group = all(other[0].isdigit() == first[0].isdigit() and len(other) > 1 for other in others)
    return without_isoform(first.strip()) if is_group else name


def _is_gene_as_day(number: str) -> bool:
    """A date that has lost its format is a count of days, such as 45537 for SEPT2."""
    if len(number) != len("45537"):
        return False
    day = _DAY_ZERO + timedelta(int(number))
    return 1995 <= day.year < 2040 and day.day <= _GENE_DAYS.get(day.month, 0)
