"""Choose one species from a file that may hold several."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from itertools import combinations, starmap

from data_loaders.ids.strains import matching_taxa, related
from data_loaders.text.tables import Table
from ppialign.errors import InputError
from ppialign.naming.identifiers import examples
from ppialign.runtime.output import FilePath


def choose_taxa(table: Table, rows: Mapping[str, int], wanted: int | str | None) -> list[str]:
    """One organism, under its species and its strain, the most frequent first. `rows` counts each taxon's rows.

    Two strains are never merged, because they have different ids for the same gene.
    """
    by_size = sorted(rows, key=lambda taxon: (-rows[taxon], taxon))
    chosen = list(rows) if wanted is None else matching_taxa(wanted, rows)
    with_strains = chosen if wanted is None else [t for t in rows if any(related(t, other) for other in chosen)]
    for taxa in with_strains, chosen:
        if (taxa or not rows) and all(starmap(related, combinations(taxa, 2))):
            return [taxon for taxon in by_size if taxon in taxa]
    counts = examples((f"{taxon} ({rows[taxon]:,} rows)" for taxon in by_size), 20)
    found = "interactions within several taxa" if chosen else f"no interactions within taxon {wanted}, only within"
    raise table.error(f"{found}: {counts}; choose one with --taxon")


def member_of_taxon(path: FilePath, taxon: int | str, starts: dict[str, str]) -> str:
    """In BioGRID's archive, every row of an organism's file involves it, though often with another species."""
    members: dict[str, list[tuple[float, int, str]]] = {}
    for member, start in starts.items():
        rows = [line.split("\t") for line in start.splitlines()[1:]]
        cells = [row[9:11] if "taxid:" in row[9] else row[15:17] for row in rows[:-1] or rows if len(row) > 14]
        pairs = [frozenset(re.findall(r"\d+", " ".join(pair))) for pair in cells]
        for found, count in Counter(found for pair in pairs for found in pair).items():
            # A virus's file may involve its host in every row too, but has no rows within the host.
            within = pairs.count(frozenset({found}))
            members.setdefault(found, []).append((count / len(pairs), within, member))
    candidates = matching_taxa(taxon, members)
    if len(candidates) != 1:
        found = f"several strains ({', '.join(candidates)})" if candidates else "no file"
        raise InputError(f"{path}: the archive has {found} for taxon {taxon}; name the file with --member")
    return max(members[candidates[0]])[2]
