"""A pull-down names its baits by gene and its preys by accession. Here they get one kind of id."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ppialign.naming.identifiers import is_accession, short_forms
from ppialign.naming.non_proteins import cause_of, leading_protein


class Preys:
    """From the baits, and each prey's id and gene. The baits choose the kind of id, unless `by_gene` does."""

    def __init__(self, baits: Sequence[str], listed: Iterable[tuple[str, str]], by_gene: bool | None = None) -> None:
        # A contaminant keeps its id, which marks it, and so does a prey whose gene is missing or has become a date.
        usable = ((id_, gene) for id_, gene in sorted(listed) if gene and not (cause_of(id_) or cause_of(gene)))
        self.genes = {id_: leading_protein(gene) for id_, gene in usable}
        self._of_bait = _preys_of(baits, self.genes)
        by_id = sum(is_accession(name) or self.genes.get(name, name) != name for name in baits)
        self.by_gene = 2 * by_id <= len(baits) if by_gene is None else by_gene

    def name(self, written: str) -> str:
        """What a bait or a prey is called in the network."""
        id_ = self._of_bait.get(written, written)
        return self.genes.get(id_, id_) if self.by_gene else id_


def _preys_of(baits: Sequence[str], genes: dict[str, str]) -> dict[str, str]:
    """The prey that each bait is, if it goes by the prey's gene, in any letter case, or by a short form of its id."""
    prey_of: dict[str, str] = {}
    for id_, gene in genes.items():
        for name in gene, *short_forms(id_), leading_protein(id_), gene.rpartition("|")[2].rpartition("_")[0]:
            prey_of.setdefault(name.lower(), id_)
    return {bait: prey_of[bait.lower()] for bait in baits if bait not in genes and bait.lower() in prey_of}
