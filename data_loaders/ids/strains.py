"""Which NCBI taxa are strains of one species. It imports nothing heavy."""

from collections.abc import Collection

# The databases file these organisms under the species or under a strain of it.
_STRAIN_OF = {
    "559292": "4932",  # Saccharomyces cerevisiae S288C
    "284812": "4896",  # Schizosaccharomyces pombe 972h-
    "83333": "562",  # Escherichia coli K-12
    "316407": "83333",  # W3110
    "511145": "83333",  # MG1655
    "224308": "1423",  # Bacillus subtilis 168
    "237561": "5476",  # Candida albicans SC5314
    "36329": "5833",  # Plasmodium falciparum 3D7
    "83332": "1773",  # Mycobacterium tuberculosis H37Rv
    "208964": "287",  # Pseudomonas aeruginosa PAO1
    "85962": "210",  # Helicobacter pylori 26695
    "192222": "197",  # Campylobacter jejuni NCTC 11168
    "243276": "160",  # Treponema pallidum Nichols
    "367110": "5141",  # Neurospora crassa OR74A
    "352472": "44689",  # Dictyostelium discoideum AX4
    "39947": "4530",  # Oryza sativa japonica
}


def _lineage(taxon: str) -> list[str]:
    return [taxon, *_lineage(_STRAIN_OF[taxon])] if taxon in _STRAIN_OF else [taxon]


def species_of(taxon: object) -> str:
    return _lineage(str(taxon))[-1]


def related(first: str, second: str) -> bool:
    """Whether two taxa are the same, or one is a strain of the other."""
    return first in _lineage(second) or second in _lineage(first)


def matching_taxa(wanted: int | str, present: Collection[str]) -> list[str]:
    """The taxon itself if it is present, and otherwise those of the same species."""
    if str(wanted) in present:
        return [str(wanted)]
    return sorted(taxon for taxon in present if species_of(taxon) == species_of(wanted))
