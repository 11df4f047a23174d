"""What the name of a column says, in a file or in a data frame. Names are compared as `column_name` writes them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations, takewhile

MAX_WIDTH = 200  # columns in a table of edges or hits; iRefIndex, the widest format, has 54
ROW_NUMBER, PROTEIN, LOWER_IS_BETTER, SCORE = "row number", "protein", "lower is better", "score"

_SIDES = "source|target|src|tgt|dst|dest|destination|from|to|bait|prey|head|tail|query|subject|left|right|first|second"
_SPECIES = "species|network|net|graph"
_ROLES = {
    ROW_NUMBER: r"^(?:|index|unnamed_0(?:_\d)?)$",  # of pandas and R, also in a table that was read and written again
    PROTEIN: rf"^(?:(?:{_SIDES}|{_SPECIES}|protein|prot|gene|node|vertex|interactor|partner|hit|orf|symbol"
    "|[qs](?:seqid|acc|accver)|entrez|ensembl|refseq|locus|accession|ortholog|start|end|seq|sequence|alias|entry|ids?"
    "|names?|primary|official|systematic|string|column|col|item|preferred|identifier|yeast|human|fly|mouse|worm"
    "|participant|uniprot(?:kb)?)_?(?:[012abxy]_?)?){1,5}$",
    LOWER_IS_BETTER: r"(?:^|_)(?:(?:adj)?[epq]_?val(?:ue)?s?|[pq]$|p_?adj(?:ust(?:ed)?)?|adj_?p|pep|expect|cost|rank)"
    r"(?:_|$)|[pq]val|fdr|bonferroni|dist(?:_|$)|distance|dissimilarity|divergence|rmsd|mismatch",
    SCORE: r"weight|score|conf|bits|similarity|prob|identity|pident|^(?:sim|value|w|avgp)$",
}
# Facts about an interaction that say nothing of its strength, so that 0 or "no" there does not deny it.
_NO_MEASURE = re.compile(
    r"(?:^|_)(?:ids?|year|date|species|organism|sign|direct(?:ed|ion)|split|train|test|cluster|module|novel|new|known)"
    r"(?:_|$)|pmid|pubmed|tax(?:id|on)|entrez|^in_|^(?:is_)?(?:cv_)?(?:fold|effect|mor|direct|regulation|stimulation"
    r"|activation|inhibition|reciprocal|conserved|genetic)$"
)
# The defaults of R and pandas, the u v of graph libraries, molecule_a molecule_b and p1_id p2_id
_TWINS = re.compile(r"([vxpn]|var)1 (?:\1)2|level_0 level_1|u v|([a-z_]{4,})_[1a] \2_[2b]|\w+_id\w* \w+_id\w*")
_GENE_SYMBOLS = re.compile(r"(?=.*\d)([A-Z]{2,4})\d? (?!\1\d)[A-Z]{2,4}\d?")  # SRC and NET1 are genes


def column_name(cell: str) -> str:
    """`#Entrez Gene` as `entrez_gene`."""
    return re.sub(r"[\W_]+", "_", cell[:200].lower()).strip("_")


def role(name: str) -> str | None:
    """What a column of this name holds, if it is a usual one."""
    return next((role for role, pattern in _ROLES.items() if re.search(pattern, name)), None)


def names_pair(cells: Sequence[str]) -> bool:
    """Whether two cells, as they are written, are usual names for the two columns of proteins."""
    names = list(map(column_name, cells))
    is_usual = [*map(role, names)] == [PROTEIN, PROTEIN] and not _GENE_SYMBOLS.fullmatch(" ".join(cells))
    return is_usual or _TWINS.fullmatch(" ".join(names)) is not None


def names_ids(cell: str) -> bool:
    """Whether a cell, as it is written, is a usual name for a column of ids, and no gene such as ID1 or SRC."""
    name = column_name(cell)
    is_usual = role(name) == PROTEIN or re.fullmatch(r"(?:[a-z]+_)+(?:ids?|names?|symbols?)|(?:gene|protein)s|x", name)
    return bool(is_usual) and not re.fullmatch(r"(?i:[a-z]{1,3}\d|src|dst)|X", cell)


def sides(header: Sequence[str], column: int) -> list[int]:
    """This column and those that differ from it by the side alone, as `gene_a` and `gene_b` or `bait` and `prey`."""
    stems = {k: re.sub(rf"\d|[ab]$|{_SIDES}", "", name) for k, name in enumerate(header[:MAX_WIDTH]) if name}
    return [k for k, stem in stems.items() if stem == stems.get(column)]


def protein_columns(header: Sequence[str] | None) -> tuple[int, int]:
    """The two columns that a header names as proteins, or else the first two past any row numbers."""
    header = (header or ())[:MAX_WIDTH]
    named = {k: sides(header, k) for k, name in enumerate(header) if role(name) == PROTEIN}
    if len(named) < 2:
        first = len(list(takewhile(lambda name: role(name) == ROW_NUMBER, header[:-2])))
        return (0, 1) if first + 1 in score_columns(header) else (first, first + 1)

    def doubts(pair: tuple[int, int]) -> tuple[bool, ...]:
        of_the_row = any(header[k] in ("id", "name") for k in pair)
        return of_the_row, pair[1] not in named[pair[0]], bool(re.match(_SPECIES, header[pair[0]]))

    first, second = min(combinations(named, 2), key=doubts)
    return (second, first) if header[first].replace("2", "1") == header[second] != header[first] else (first, second)


def score_columns(header: Sequence[str] | None) -> list[int]:
    """The columns that are named like a score, the plainest name first."""
    scores = {k: name for k, name in enumerate(header or ()) if role(name) == SCORE}
    return sorted(scores, key=lambda k: (scores[k] not in ("weight", "combined_score", "score"), scores[k] == "avgp"))


def may_be_weight(name: str) -> bool:
    """Whether a higher value in a column of this name may speak for an interaction."""
    return role(name) != LOWER_IS_BETTER and not _NO_MEASURE.search(name)


def weight_column(header: Sequence[str], others: list[int], numeric: list[int], unsigned: list[int]) -> list[int]:
    """The column of weights, if any: one named like a score, or the only one beside the proteins.

    That one must be `unsigned`, without gaps or negative numbers, because it may be a correlation.
    """
    measures = (k for k in unsigned if may_be_weight(header[k]))
    return [k for k in score_columns(header) if k in numeric][:1] or [k for k in measures if others == [k]]
