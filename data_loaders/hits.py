"""Tables of sequence hits.

    a  x  181                                             triples, and IsoBase's .sim and .evals
    a  x  43.6  463  228  7  5  443  3  456  2e-124  366  BLAST -outfmt 6 and 7, DIAMOND, MMseqs2, Foldseek

Any other choice of columns needs a header, BLAST's `# Fields:` line, or the `-outfmt` string that made the file.
"""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from data_loaders.coverage import Coverage
from data_loaders.ids.numbering import Ids, Numbering
from data_loaders.orthologs import read_orthologs
from data_loaders.plausibility import may_be_pvalues
from data_loaders.text.columns import ColumnReader
from data_loaders.text.headers import is_number
from data_loaders.text.tables import Table, open_table
from ppialign.errors import InputError, Unjoined
from ppialign.model.hit_scores import converted
from ppialign.model.score_types import SCORE_TYPES, score_type_of
from ppialign.model.similarity import LARGEST_EVALUE, TINY_EVALUE, Similarity, are_evalues, selected
from ppialign.naming.column_names import LOWER_IS_BETTER, column_name, protein_columns, role, score_columns
from ppialign.naming.identifiers import examples, protein_of_structure
from ppialign.runtime.output import FilePath

STANDARD = "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore"
BLAST_WIDTH = 12
FOLDSEEK_SERVER = "query target pident alnlen mismatch gapopen qstart qend tstart tend prob evalue bits qlen tlen"

_NO_HITS = "no hits; give rows of two ids and a score, or of two orthologs, or leave the table out"
_QUERY = "query_id", "qseqid", "query", "query_acc_ver", "qaccver", "query_acc", "qacc"
_SUBJECT = "subject_id", "subject", "sseqid", "target", "subject_acc_ver", "saccver", "subject_acc", "sacc"


def read_similarity(path: FilePath, score_type: str | None = None, columns: str | None = None) -> Similarity:
    """Read hits or known orthologs between two or more species, in either direction.

    Args:
        path: Three columns, a table of BLAST, DIAMOND, MMseqs2 or Foldseek, or a table with a header. Or orthologs: two
            columns, or a table of BioMart, the Alliance, OrthoFinder or Proteinortho.
        score_type: "bits", "evalue", "similarity", "distance", "structure" or "orthologs". By default the format or the
            header says which, and scores of which neither says anything are similarities on an unknown scale.
        columns: The columns of a table without a header, as BLAST's `-outfmt` or MMseqs2's `--format-output` has them.

    Returns:
        The hits with their scores as given, the type of those, and how much of each protein they span.

    >>> from pathlib import Path
    >>> _ = Path("hits.tsv").write_text("RAS2\\tHRAS\\t1e-62\\t197\\n")
    >>> hits = read_similarity("hits.tsv", columns="6 qseqid sseqid evalue bitscore")
    >>> hits.score_type, hits.scores.tolist()
    ('bits', [197.0])
    """
    if score_type not in (None, *SCORE_TYPES):
        raise InputError(f"the score type must be one of {', '.join(SCORE_TYPES)}; found {score_type!r}")
    with open_table(path) as table:
        if table.head.lstrip().startswith(">"):
            raise table.error("sequences, not hits; give FASTA files to --sequences or to `ppialign similarity`")
        if not table.sample:
            raise Unjoined(f"{table.name}: {_NO_HITS}")
        are_structures = any(protein_of_structure(cell) for row in table.sample for cell in row[:2])
        table.header = _header(table, columns, are_structures)
        known = read_orthologs(table, score_type == "orthologs") if score_type in (None, "orthologs") else None
        if known is not None:
            return known
        proteins = table.columns(_QUERY, _SUBJECT) or protein_columns(table.header)
        column, name = _score_column(table, proteins, score_type)
        stated = score_type or score_type_of(name)
        z_score, within = (table.column(own) if stated == "bits" else None for own in ("z_score", "within"))
        texts, coverage = [k for k in (z_score, within) if k is not None], Coverage(table)
        width = max(len(table.header or ()) or table.width, 3)
        of_foldseek = stated == "structure" or (are_structures and stated == "bits")
        # Cosines and correlations may be negative, and so may Foldseek's bits, after its correction for composition.
        signed = stated in (None, "similarity") or of_foldseek
        ids, ends, blocks = Ids(), [], []
        numbers, required = {column, *coverage.columns}, max(*proteins, column) + 1
        reader = ColumnReader(table, width, [*proteins, *texts], numbers, required, counts=coverage.counts)
        for block in reader.blocks():
            ends.append(ids.pairs(block, proteins))
            blocks.append([block.scores(column, signed=signed), *map(block.numbers, [*texts, *coverage.columns])])
        if not blocks:
            raise Unjoined(f"{table.name}: {_NO_HITS}")
        scores, *others = map(np.concatenate, zip(*blocks, strict=True))
        scores = np.maximum(scores, 0) if of_foldseek else scores
        if not score_type:
            score_type = _score_type(table, column, name, scores)
            if are_structures and score_type in ("bits", "evalue"):
                scores, score_type = np.maximum(converted(scores, score_type), 0), "structure"
    details = {"format": "blast" if width > 3 and z_score is None else "triples", "rows": len(scores)}
    details["values"] = "e-values" if score_type == "evalue" else "scores"
    pairs, values = np.concatenate(ends), dict(zip([*texts, *coverage.columns], others, strict=True))
    hits = Similarity(
        tuple(ids.names),
        pairs[:, 0],
        pairs[:, 1],
        scores,
        table.name,
        details,
        score_type=score_type,
        z_scores=None if z_score is None else values[z_score],
        covered=coverage.shares(pairs, values),
    )
    hits = _without_file_names(hits) if are_structures else hits
    return hits if within is None else _with_own_hits_apart(hits, values[within])


def _with_own_hits_apart(hits: Similarity, species: NDArray[np.float64]) -> Similarity:
    """`species` is 1 or 2 for a row within that species, and NaN for a row between the two."""
    if not np.isin(species, (1, 2)).any():
        return hits
    between, first, second = (
        selected(hits, np.flatnonzero(own)) for own in (np.isnan(species), species == 1, species == 2)
    )
    return replace(between, within=(first, second))


def _without_file_names(hits: Similarity) -> Similarity:
    """The fragments, chains and file formats of one protein's structure become that protein."""
    numbering = Numbering()
    numbers = np.array([numbering[protein_of_structure(name) or name] for name in hits.ids], np.int32)
    return replace(hits, ids=tuple(numbering), first=numbers[hits.first], second=numbers[hits.second])


def _header(table: Table, columns: str | None, are_structures: bool) -> list[str] | None:
    """The names of the columns: the user's, the file's, or BLAST's standard ones if the rows fit them."""
    if columns:
        words = re.sub(r"^\s*(?:--?outfmt)?[\s\"'=]*(?:\d+\b)?|delim=\S+|[\"']", " ", columns).replace(",", " ")
        names = list(map(column_name, re.sub(r"\bstd\b", STANDARD, words).split() or STANDARD.split()))
        if len(names) != table.width and len(names) != max(map(len, table.sample)):
            found = f"{len(names)} columns are named ({examples(names, 20)}), but the rows have {table.width}"
            raise table.error(f"{found}; give the -outfmt string that made the file", table.first_line)
        return names
    if fields := re.search(r"^# Fields: (.*)", table.head, re.MULTILINE) if "# Fields" in table.head else None:
        return [column_name(name) for name in fields[1].split(",")]
    is_wide = not table.header and table.width >= BLAST_WIDTH
    served = FOLDSEEK_SERVER.split()
    if are_structures and is_wide and table.width > len(served) and all(map(_is_served, table.sample)):
        return served + [""] * (table.width - len(served))
    if is_wide and all(_is_standard(row) for row in table.sample if len(row) >= BLAST_WIDTH):
        return STANDARD.split() + [""] * (table.width - BLAST_WIDTH)
    return table.header


def _is_standard(row: list[str]) -> bool:
    """Seven counts and then an e-value, which is never a large whole number."""
    counts = all(is_number(cell) and "e" not in cell.lower() for cell in row[3:10])
    return counts and not re.fullmatch(r"[1-9]\d{2,}", row[10]) and not re.search(r"\de-\d\d", row[11].lower())


def _is_served(row: list[str]) -> bool:
    """Foldseek's server puts a probability before the e-value, and the aligned residues after the lengths."""
    return bool(re.fullmatch(r"[01](?:\.\d+)? \S+ -?\d+ \d+ \d+ [A-Za-z-]+", " ".join(row[10:16])))


def _score_column(table: Table, proteins: tuple[int, int], score_type: str | None) -> tuple[int, str]:
    """The column of the wanted type, or else the most telling one, and its name."""
    header = table.header or []
    types = {k: kind for k, name in enumerate(header) if k not in proteins and (kind := score_type_of(name))}
    order = sorted(
        types, key=lambda k: (types[k] != score_type, types[k] != "bits", header[k] != "score", types[k] != "evalue")
    )
    others = [k for k in range(max(table.width, len(header), 3)) if k not in proteins and header[k : k + 1] != [""]]
    if named := order or score_columns(header) or (others if len(others) == 1 else []):
        return named[0], "".join(header[named[0] : named[0] + 1])
    remedy = "give BLAST's -outfmt string as --similarity-columns, such as '6 qseqid sseqid evalue bitscore'"
    raise table.error(f"cannot tell which of the {table.width} columns holds the score; {remedy}", table.first_line)


def _score_type(table: Table, column: int, name: str, values: NDArray[np.float64]) -> str:
    """What the column's name says, unless the values contradict it. E-values are never taken for scores."""
    stated = score_type_of(name)
    can_be_evalues = values.min() >= 0 and values.max() <= LARGEST_EVALUE
    if stated == "evalue" or (not name and re.search(r"\.evals(?:\.\w{2,3})?$", table.name)):
        # IsoBase calls its bit scores so.
        return "evalue" if can_be_evalues and (are_evalues(values) or np.median(values) <= 10) else "bits"
    if not stated and role(name) == LOWER_IS_BETTER:
        raise table.error(f"lower seems to be better in the column {name}; pass --score-type evalue or distance")
    if stated == "distance" or not can_be_evalues:
        return stated or "similarity"
    if are_evalues(values):
        if not name:
            return "evalue"
        remedy = f"if they are, pass --score-type evalue; if not, remove the scores below {TINY_EVALUE}"
        raise table.error(f"the column {name} seems to hold e-values; {remedy}")
    if not stated and not score_columns([name]) and values.max() <= 10 and may_be_pvalues(values):
        remedy = "pass --score-type evalue or --score-type similarity"
        raise table.error(f"cannot tell whether column {column + 1} holds e-values or scores; {remedy}")
    return stated or "similarity"
