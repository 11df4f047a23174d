"""Choose one species from a file that may hold several."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from data_loaders.tables import Table
from ppialign.identifiers import examples

# The databases file these organisms under the species or under different strains of it.
_SAME_ORGANISM = (
    {"4932", "559292"},  # Saccharomyces cerevisiae
    {"4896", "284812"},  # Schizosaccharomyces pombe
    {"562", "83333", "316407", "511145"},  # Escherichia coli K-12
    {"1423", "224308"},  # Bacillus subtilis
    {"5476", "237561"},  # Candida albicans
    {"5833", "36329"},  # Plasmodium falciparum
)


def matching_taxa(wanted: int | str, present: Collection[str]) -> list[str]:
    """The taxon itself if it is present, and otherwise those of the same organism."""
    if str(wanted) in present:
        return [str(wanted)]
    return sorted(taxon for group in _SAME_ORGANISM if str(wanted) in group for taxon in group if taxon in present)


def choose_taxon(table: Table, rows: Mapping[str, int], wanted: int | str | None) -> str | None:
    """`rows` counts the usable rows within each taxon. Gives None only if there is none at all."""
    candidates = list(rows) if wanted is None else matching_taxa(wanted, rows)
    if len(candidates) == 1 or not rows:
        return next(iter(candidates), None)
    counts = examples((f"{taxon} ({rows[taxon]:,} rows)" for taxon in sorted(rows, key=lambda t: (-rows[t], t))), 20)
    found = "interactions within several taxa" if candidates else f"no interactions within taxon {wanted}, only within"
    raise table.error(f"{found}: {counts}; choose one with --taxon")
