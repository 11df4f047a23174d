"""Hits between two proteomes, by their ids, as a search or a table gives them."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ppialign.errors import InputError
from ppialign.model.score_types import score_type_of

LARGEST_EVALUE = 1000  # searches stop at 10 by default, and hardly anyone goes past this
TINY_EVALUE = 1e-15  # below any score that is not a rounding error
UNLIKELY_SCORE = 1e-6  # scores seldom span so many orders of magnitude
TELLING_SHARE = 0.05  # of the values; fewer may be outliers


@dataclass(frozen=True, eq=False, repr=False)
class Similarity:
    """Hit k joins `ids[first[k]]` and `ids[second[k]]`, which may be of either species.

    Args:
        ids, first, second: the proteins, and the positions of each hit's two among them.
        scores: as they were given.
        path, details: where the hits came from, and facts such as the format or the engine, as JSON values.
        oriented: whether `first` is known to be of the first species in every hit.
        score_type: "bits", "evalue", "similarity" (higher is better, on any scale), "distance", "structure" (Foldseek's
            bits) or "orthologs" (known counterparts, whose scores are ignored).
        z_scores: the standardised score of each hit of the second search, and NaN for the other hits.
        covered: for each hit, the share of its first and of its second protein that the alignment spans, or NaN.
        within: the hits between two proteins of the first species, and of the second, self hits too.
            Such hits may also be among the others, if the two species have different ids.

    >>> Similarity.from_triples([("RAS2", "HRAS", 197.0)], "bits")
    Similarity(1 hits)
    """

    ids: tuple[str, ...]
    first: NDArray[np.integer]
    second: NDArray[np.integer]
    scores: NDArray[np.float64]
    path: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    oriented: bool = False
    score_type: str = "similarity"
    z_scores: NDArray[np.float64] | None = None
    covered: NDArray[np.float64] | None = None
    within: tuple[Similarity, Similarity] | None = None

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        return f"Similarity({len(self)} hits)"

    @classmethod
    def from_triples(
        cls, triples: Iterable[tuple[Hashable, Hashable, float]], score_type: str | None = None
    ) -> Similarity:
        """Take (protein, protein, score) for each hit. Without a type, the scores are similarities on any scale."""
        index: dict[str, int] = {}
        ends: list[int] = []
        scores = []
        try:
            for a, b, score in triples:
                ends += index.setdefault(str(a), len(index)), index.setdefault(str(b), len(index))
                scores.append(float(score))
        except (TypeError, ValueError) as error:
            expected = "expected (protein, protein, score) for each hit"
            raise InputError(f"similarity, hit {len(scores) + 1}: {expected}: {error}") from None
        if score_type is None and are_evalues(np.array(scores), UNLIKELY_SCORE):
            remedy = 'say score_type="evalue" if they are, and score_type="similarity" if not'
            raise InputError(f"similarity: the scores look like e-values; {remedy}")
        first, second = np.array(ends, dtype=np.int32).reshape(-1, 2).T
        return cls(tuple(index), first, second, np.array(scores), score_type=score_type or "similarity")


def are_evalues(values: NDArray[np.float64], tiny: float = TINY_EVALUE) -> bool:
    """Whether numbers are e-values, for which lower is better, going by how many are `tiny`."""
    positive = values[values > 0]
    return bool(len(positive) and positive.max() <= LARGEST_EVALUE and (positive <= tiny).mean() >= TELLING_SHARE)


def as_similarity(hits: Any, score_type: str | None = None) -> Similarity:
    """Take a `Similarity`, triples, pairs of orthologs, a data frame of either, or a mapping from pairs to scores."""
    if isinstance(hits, Similarity):
        return replace(hits, score_type=score_type) if score_type else hits
    if isinstance(hits, str | os.PathLike):
        raise InputError("similarity: expected hits, found a path; read it with data_loaders.read_similarity")
    if isinstance(hits, Mapping):
        hits = ((*pair, score) if isinstance(pair, tuple) else (pair, score) for pair, score in hits.items())
    elif hasattr(hits, "itertuples"):
        score_type = score_type or score_type_of(str(hits.columns[-1]))
        hits = hits.itertuples(index=False)
    if isinstance(hits, Iterable) and score_type in (None, "orthologs"):
        hits = list(hits)
        if hits and all(isinstance(row, tuple | list) and len(row) == 2 for row in hits):
            return Similarity.from_triples(((a, b, 1) for a, b in hits), "orthologs")
    return Similarity.from_triples(hits, score_type)


def is_list_of_tables(hits: Any) -> bool:
    """Whether the items of a list are whole tables, and not the rows of one."""
    if not isinstance(hits, list | tuple) or not hits:
        return False
    if isinstance(hits[0], list | tuple):
        return not hits[0] or any(isinstance(cell, list | tuple) for cell in hits[0][-1:])
    return isinstance(hits[0], Similarity | Mapping) or hasattr(hits[0], "itertuples")


def z_scores_of(hits: Similarity) -> NDArray[np.float64]:
    return np.full(len(hits), np.nan) if hits.z_scores is None else hits.z_scores


def covered_of(hits: Similarity) -> NDArray[np.float64]:
    return np.full((len(hits), 2), np.nan) if hits.covered is None else hits.covered


def selected(hits: Similarity, kept: NDArray[np.integer]) -> Similarity:
    """Some of the hits, with only the ids that they name."""
    used, ends = np.unique(np.append(hits.first[kept], hits.second[kept]), return_inverse=True)
    first, second = ends.reshape(2, -1)
    return replace(
        hits,
        ids=tuple(hits.ids[k] for k in used.tolist()),
        first=first,
        second=second,
        scores=hits.scores[kept],
        z_scores=z_scores_of(hits)[kept],
        covered=covered_of(hits)[kept],
    )


def turned(hits: Similarity) -> Similarity:
    """The same hits with the two species exchanged."""
    within = hits.within and (hits.within[1], hits.within[0])
    return replace(hits, first=hits.second, second=hits.first, covered=covered_of(hits)[:, ::-1], within=within)


def merged(tables: Sequence[Similarity]) -> Similarity:
    """One table from several for one pair of species, such as the two directions of a search."""
    if len(tables) == 1:
        return tables[0]
    path = " and ".join(dict.fromkeys(table.path or "similarity" for table in tables))
    if len(kinds := {table.score_type for table in tables}) > 1:
        found = f"go together, but hold {' and '.join(sorted(kinds))}"
        raise InputError(f"{path} {found}; give one kind of score, or say which it is with --score-type")
    index: dict[str, int] = {}
    ends = []
    for table in tables:
        numbers = np.array([index.setdefault(name, len(index)) for name in table.ids], np.int32)
        ends.append(numbers[[table.first, table.second]])
    first, second = np.hstack(ends)
    within = None
    if apart := [table.within for table in tables if table.within]:
        within = merged([own[0] for own in apart]), merged([own[1] for own in apart])
    return Similarity(
        tuple(index),
        first,
        second,
        np.concatenate([table.scores for table in tables]),
        path,
        oriented=all(table.oriented for table in tables),
        score_type=kinds.pop(),
        z_scores=np.concatenate([z_scores_of(table) for table in tables]),
        covered=np.concatenate([covered_of(table) for table in tables]),
        within=within,
    )
