"""The table that `ppialign similarity` writes."""

from __future__ import annotations

from itertools import chain
from typing import IO, Any

import numpy as np

from ppialign.model.similarity import Similarity, covered_of
from ppialign.runtime.output import FilePath
from ppialign.tables import write_columns

_SCORE_COLUMNS = {"bits": "bit_score", "structure": "bit_score", "orthologs": "score"}


def write_similarity(similarity: Similarity, target: FilePath | IO[str]) -> None:
    """Write the result of a search as a table that `read_similarity` reads back without loss.

    Args:
        similarity: Hits with bit scores, as from `search_similarity`.
        target: A path or an open text file.

    Returns:
        Nothing. A path is written whole or not at all.

    >>> from pathlib import Path
    >>> write_similarity(Similarity.from_triples([("RAS2", "HRAS", 210.5)], "bits"), "hits.tsv")
    >>> [line.split("\\t")[:3] for line in Path("hits.tsv").read_text().splitlines()]
    [['protein1', 'protein2', 'bit_score'], ['RAS2', 'HRAS', '210.5']]
    """
    parts = [_columns(similarity, None)]
    parts += [_columns(own, species) for species, own in enumerate(similarity.within or (), 1) if len(own)]
    write_columns(target, {name: list(chain.from_iterable(part[name] for part in parts)) for name in parts[0]})


def _columns(hits: Similarity, within: int | None) -> dict[str, list[Any]]:
    ids = np.array(hits.ids, object)
    covered = covered_of(hits)
    z_scores = np.full(len(hits), np.nan) if hits.z_scores is None else hits.z_scores
    score = _SCORE_COLUMNS.get(hits.score_type, hits.score_type)
    numbers = {score: hits.scores, "z_score": z_scores, "coverage1": covered[:, 0], "coverage2": covered[:, 1]}
    return {
        "protein1": ids[hits.first].tolist(),
        "protein2": ids[hits.second].tolist(),
        **{name: np.where(np.isnan(values), np.array(None), values).tolist() for name, values in numbers.items()},
        "within": [within] * len(hits),
    }
