"""What is known about pairs, whether they come from `align`, from its table or from another tool."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ppialign.errors import InputError
from ppialign.model.alignment import Alignment
from ppialign.model.counterparts import Counterparts
from ppialign.model.levels import PLAUSIBLE
from ppialign.model.one_to_one import Matching
from ppialign.model.pairs import Pairs, distinct_rows
from ppialign.model.shares import at_most_one_each

LARGEST_FAMILY = 16  # counterparts of one protein; a larger family says little about any member, at a great cost

AnyPairs = TypeVar("AnyPairs", bound=Pairs)


def column(pairs: Pairs, name: str) -> NDArray[Any] | None:
    """An array of an `Alignment`, or the column of that name in the table that the pairs were read from."""
    return getattr(pairs, name, pairs.columns.get(name) if isinstance(pairs, Matching) else None)


def fillers(pairs: Pairs) -> NDArray[np.bool_]:
    """Which pairs only fill a place. They were put where they conserve most, so their interactions mean nothing."""
    evidence, is_implausible = column(pairs, "evidence"), _confidence(pairs) < PLAUSIBLE
    return is_implausible if evidence is None else is_implausible | (evidence == "none")


def keys(pairs: Pairs) -> NDArray[np.intp]:
    """A number for each pair that no other pair between these networks has."""
    return pairs.nodes1.astype(np.intp) * pairs.network2.n_nodes + pairs.nodes2


def is_one_to_one(pairs: Pairs) -> bool:
    return all(np.bincount(nodes).max(initial=0) <= 1 for nodes in (pairs.nodes1, pairs.nodes2))


def _checked(pairs: AnyPairs) -> AnyPairs:
    if not isinstance(pairs, Pairs):
        expected = "expected an Alignment, a Matching or Counterparts"
        raise InputError(f"{expected}, found {type(pairs).__name__}; use ppialign.model.one_to_one.as_matching")
    return pairs


def with_alternatives(pairs: Pairs) -> Counterparts:
    """The pairs in their order, and then an alignment's other counterparts or a table's plausible runners-up.

    `aligned` marks the former, and a pair that only fills a place has a confidence of 0.
    """
    others = pairs.counterparts if isinstance(pairs, Alignment) else _runners_up(_checked(pairs))
    nodes1, nodes2 = np.append(pairs.nodes1, others.nodes1), np.append(pairs.nodes2, others.nodes2)
    own = np.where(fillers(pairs), 0.0, _confidence(pairs))
    confidence = np.append(own, _confidence(others))
    every = Counterparts(
        pairs.network1, pairs.network2, nodes1, nodes2, confidence, aligned=np.arange(len(nodes1)) < len(pairs)
    )
    return every.select(distinct_rows(keys(every), np.arange(len(every)), None))


def _confidence(pairs: Pairs) -> NDArray[np.float64]:
    return np.ones(len(pairs)) if pairs.confidence is None else pairs.confidence


def _runners_up(pairs: Pairs) -> Pairs:
    names, confidence = column(pairs, "runner_up"), column(pairs, "runner_up_confidence")
    if names is None or confidence is None:
        return pairs.select(np.arange(0))
    rivals = Pairs(pairs.network1, pairs.network2, pairs.nodes1, pairs.network2.locate(names), confidence)
    return rivals.select((rivals.nodes2 >= 0) & (confidence >= PLAUSIBLE))


def shares(pairs: Pairs) -> NDArray[np.float64]:
    """Each pair's confidence, scaled down so that a protein with several counterparts still counts once."""
    return at_most_one_each(pairs.nodes1, pairs.nodes2, _confidence(pairs))


def supported(pairs: AnyPairs) -> AnyPairs:
    """The pairs that can carry a prediction or a module, in order of name."""
    confidence = _confidence(_checked(pairs))
    kept = pairs.select(~fillers(pairs) & (shares(pairs) >= np.maximum(confidence / LARGEST_FAMILY, PLAUSIBLE)))
    return kept.select(np.lexsort((kept.network2.name_ranks[kept.nodes2], kept.network1.name_ranks[kept.nodes1])))
