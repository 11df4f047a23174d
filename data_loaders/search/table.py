"""The table that `ppialign similarity` writes."""

from __future__ import annotations

from typing import IO

from ppialign.model.similarity import Similarity
from ppialign.runtime.output import FilePath
from ppialign.tables import write_table


def write_similarity(similarity: Similarity, target: FilePath | IO[str]) -> None:
    """Write the result of a search as a table that `read_similarity` reads back without loss.

    Args:
        similarity: Hits with bit scores, as from `search_similarity`.
        target: A path or an open text file.

    Returns:
        Nothing. A path is written whole or not at all.

    >>> from pathlib import Path
    >>> write_similarity(Similarity.from_triples([("RAS2", "HRAS", 210.5)]), "hits.tsv")
    >>> [line.split("\\t") for line in Path("hits.tsv").read_text().splitlines()]
    [['protein1', 'protein2', 'bit_score', 'z_score'], ['RAS2', 'HRAS', '210.5', '']]
    """
    first, second = ([similarity.ids[n] for n in side.tolist()] for side in (similarity.first, similarity.second))
    z_scores = [None] * len(similarity) if similarity.z_scores is None else similarity.z_scores.tolist()
    rows = zip(first, second, similarity.scores.tolist(), z_scores, strict=True)
    write_table(target, ["protein1", "protein2", "bit_score", "z_score"], rows)
