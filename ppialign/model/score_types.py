"""What the scores of hits can be, and how a column's name tells."""

import re

# "structure" is Foldseek's bits, which are not on BLAST's scale. "orthologs" are known pairs, without scores.
SCORE_TYPES = "bits", "evalue", "similarity", "distance", "structure", "orthologs"

_COLUMN_NAMES = {
    "bits": r"bit_?scores?|bits",
    "evalue": r"e_?val(?:ue)?s?|expect(?:ed)?(?:_value)?",
    "distance": r"(?:.*_)?(?:dist(?:ance)?s?|dissimilarity|divergence|rmsd)",
    "similarity": r"(?:.*_)?(?:scores?|sim(?:ilarity)?|[pf]ident|identity|cosine)",
}


def score_type_of(column: str) -> str | None:
    """The type that a column's name states, or None."""
    name = re.sub(r"[^a-z0-9]+", "_", column.lower()).strip("_")
    return next((kind for kind, pattern in _COLUMN_NAMES.items() if re.fullmatch(pattern, name)), None)
