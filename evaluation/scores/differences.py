"""The pairs on which two alignments differ."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from evaluation.scores.result import Evaluation
from ppialign.errors import InputError
from ppialign.model.pair_evidence import column, keys
from ppialign.naming.readable import ids, labels
from ppialign.tables import join_list


def differing_pairs(first: Evaluation, second: Evaluation) -> pd.DataFrame:
    """List the pairs that only one of two alignments has, most confident first.

    Args:
        first, second: the evaluations of two alignments, or many-to-many tables, of the same networks.

    Returns:
        One row a pair. `only_in` names its alignment, and `other_partner` is what the other pairs `protein1` with.

    >>> import networkx as nx
    >>> from evaluation import Scorer
    >>> scorer = Scorer(nx.path_graph("ab"), nx.path_graph("xyz"))
    >>> ours, theirs = scorer.evaluate({"a": "x", "b": "y"}, "ours"), scorer.evaluate({"a": "z", "b": "y"}, "theirs")
    >>> differing_pairs(ours, theirs)[["protein1", "protein2", "only_in", "other_partner"]]
      protein1 protein2 only_in other_partner
    0        a        x    ours             z
    1        a        z  theirs             x
    """
    if any(a.names != b.names for a, b in zip(first.reference.networks, second.reference.networks, strict=True)):
        raise InputError("the two alignments are of different networks; evaluate both with one Scorer")
    table = pd.concat([_only_in(first, second), _only_in(second, first)])
    return table.sort_values(["confidence", "protein1", "protein2"], ascending=[False, True, True], ignore_index=True)


def _only_in(result: Evaluation, other: Evaluation) -> pd.DataFrame:
    own, truth = result.matching.select(~np.isin(keys(result.matching), keys(other.matching))), result.reference.truth
    partners = defaultdict(list)
    for node, partner in zip(other.matching.nodes1.tolist(), other.matching.nodes2.tolist(), strict=True):
        partners[node].append(partner)

    def instead(texts: Any) -> list[str]:
        return [join_list(texts[k] for k in partners[node]) if texts else "" for node in own.nodes1.tolist()]

    evidence = column(own, "evidence")
    columns = {
        "protein1": ids(own.network1, own.nodes1),
        "protein2": ids(own.network2, own.nodes2),
        "only_in": result.name,
        "confidence": np.nan if own.confidence is None else own.confidence,
        "evidence": "" if evidence is None else evidence,
        "other_partner": instead(own.network2.names),
        "truth": truth.verdicts(own) if truth else "",
        "name1": labels(own.network1, own.nodes1),
        "name2": labels(own.network2, own.nodes2),
        "other_partner_name": instead(own.network2.labels),
    }
    return pd.DataFrame(columns)
