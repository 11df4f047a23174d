"""Score alignments against everything that is known about two networks."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluation.scores.reference import Reference
from evaluation.scores.result import Evaluation
from evaluation.scores.topology import max_ec, smaller_side
from evaluation.scores.truth import TrueGroups
from ppialign.errors import InputError
from ppialign.evidence.affinities import sequence_matching
from ppialign.evidence.levels import LIKELY
from ppialign.model.annotations import Ontology
from ppialign.model.arrays import Scores
from ppialign.model.conservation import conserved_edges
from ppialign.model.counterparts import as_counterparts
from ppialign.model.functions import join_annotations
from ppialign.model.hits import Hits, join_hits
from ppialign.model.network import as_network
from ppialign.model.one_to_one import Matching, as_matching
from ppialign.model.pair_evidence import column, fillers, is_one_to_one
from ppialign.model.pairs import Pairs
from ppialign.model.similarity import Similarity

MAX_DRAWS = 10  # random matchings averaged for the baseline
DRAWN_EDGES = 500_000  # fewer draws on large networks, where one is already steady


class Scorer(Reference):
    """Joins truth, similarity and annotations to two networks once, for any number of alignments.

    Args:
        network1, network2, truth, similarity, annotations, ontology, seed: as for `evaluate`.

    >>> import networkx as nx
    >>> scorer = Scorer(nx.path_graph("ab"), nx.path_graph("xy"), truth={"a": "x", "b": "y"})
    >>> [scorer.evaluate(pairs).nc for pairs in ({"a": "x"}, {"a": "y"})]
    [0.5, 0.0]
    """

    def __init__(
        self,
        network1: Any,
        network2: Any,
        *,
        truth: Any = None,
        similarity: Any = None,
        annotations: Any = None,
        ontology: Ontology | None = None,
        seed: int = 0,
    ) -> None:
        if ontology is not None and annotations is None:
            raise InputError("an ontology was given without annotations; add annotations for both networks")
        networks = as_network(network1), as_network(network2)
        super().__init__(
            networks,
            None if truth is None else TrueGroups.of(truth, *networks),
            None if similarity is None else join_hits(similarity, *networks),
            None if annotations is None else join_annotations(annotations, ontology, *networks),
            seed,
            len(similarity) if isinstance(similarity, Similarity | list) else 0,
        )

    def evaluate(self, alignment: Any, name: str = "alignment") -> Evaluation:
        """Score one alignment.

        Args:
            alignment: as for the function `evaluate`.
            name: what to call it beside others.

        Returns:
            Its scores and their baselines.

        >>> import networkx as nx
        >>> Scorer(nx.path_graph("ab"), nx.path_graph("xy")).evaluate({"a": "x", "b": "y"}, "mine").ec
        1.0
        """
        pairs = self._as_pairs(alignment)
        scores: dict[str, Any] = self.scores(pairs) | ({"known_pairs": self.truth.known_pairs} if self.truth else {})
        baselines = {"reciprocal_best": self._reciprocal_best_scores} if self.hits else {}
        if isinstance(pairs, Matching):
            scores |= self._limits | _filler_scores(pairs)
            sequence = {"sequence": self.scores(self._sequence_baseline(len(pairs)))} if self.hits else {}
            baselines = sequence | baselines | {"random": self._random_scores(len(pairs))}
        else:
            scores |= {"paired_proteins1": len(set(pairs.nodes1)), "paired_proteins2": len(set(pairs.nodes2))}
        return Evaluation(name, pairs, self, scores, baselines, self._by_confidence(pairs))

    @cached_property
    def orders(self) -> list[NDArray[np.intp]]:
        """Each network's nodes in a seeded order that owes nothing to the order of rows or to equal names."""
        rng = np.random.default_rng([self.seed, 0])
        return [rng.permutation(network.name_order) for network in self.networks]

    @cached_property
    def sequence_only(self) -> Matching:
        """The matching of hits with the highest total score, best pair first. Other proteins stay unpaired."""
        hits = self._required_hits()
        order1, order2 = self.orders
        partner = sequence_matching(hits.matrix[order1][:, order2].sorted_indices())
        nodes1, nodes2 = order1[partner >= 0], order2[partner[partner >= 0]]
        ranked = np.argsort(-hits.at(hits.scores, nodes1, nodes2), kind="stable")
        return Matching(*self.networks, nodes1[ranked], nodes2[ranked])

    @cached_property
    def _limits(self) -> dict[str, Any]:
        side = smaller_side(*self.networks)
        known = {"true_pairs": self.truth.findable, "max_nc": self.truth.max_nc()} if self.truth else {}
        edges = self.networks[side].n_edges
        return {"smaller_network": side + 1, "smaller_edges": edges, "max_ec": max_ec(*self.networks), **known}

    @cached_property
    def _reciprocal_best_scores(self) -> Scores:
        hits = self._required_hits()
        best = hits.select(hits.reciprocal_best & hits.inside)
        rank = LIKELY + (1 - LIKELY) * best.scores / best.scores.max(initial=0)  # all are likely, the strongest first
        return self.scores(Matching(*self.networks, best.rows, best.columns, rank))

    def _required_hits(self) -> Hits:
        if not self.hits:
            raise InputError("a matching by sequence needs similarity")
        return self.hits

    def _as_pairs(self, alignment: Any) -> Pairs:
        """A `Matching` if the pairs are one-to-one."""
        if isinstance(alignment, Matching):
            first, second = self.networks
            if (alignment.network1.nodes, alignment.network2.nodes) == (first.nodes, second.nodes):
                return replace(alignment, network1=first, network2=second)  # which keeps its evidence
            return as_matching(alignment, first, second)
        pairs = as_counterparts(alignment, *self.networks)
        if pairs.skipped and not isinstance(alignment, Pairs):
            as_matching(pairs.skipped[:1], *self.networks)  # says which protein is unknown
        if not is_one_to_one(pairs):
            return pairs
        return Matching(*self.networks, pairs.nodes1, pairs.nodes2, pairs.confidence, skipped=pairs.skipped)

    def _sequence_baseline(self, size: int) -> Matching:
        """As many pairs as the alignment has, or means would not compare: the best hits, then pairs at random."""
        paired = self.sequence_only.nodes1, self.sequence_only.nodes2
        nodes1, nodes2 = (
            np.concatenate([own, order[~np.isin(order, own)]])[:size]
            for own, order in zip(paired, self.orders, strict=True)
        )
        return Matching(*self.networks, nodes1, nodes2)

    def _random_scores(self, size: int) -> Scores:
        """The mean scores of random matchings with as many pairs as the alignment."""
        rng = np.random.default_rng([self.seed, 1])
        count = np.clip(DRAWN_EDGES // max(self.networks[0].n_edges, self.networks[1].n_edges, 1), 1, MAX_DRAWS)
        drawn = ([rng.permutation(order)[:size] for order in self.orders] for _ in range(count))
        draws = [self.scores(Matching(*self.networks, nodes1, nodes2)) for nodes1, nodes2 in drawn]
        defined = {name: [value for draw in draws if (value := draw[name]) is not None] for name in draws[0]}
        return {name: fmean(values) if values else None for name, values in defined.items()}

    def _by_confidence(self, pairs: Pairs) -> list[Scores]:
        if pairs.confidence is None or len(pairs) < 3:
            return []
        thirds, (rank1, rank2) = [], map(np.argsort, self.orders)
        for third in np.array_split(np.lexsort((rank2[pairs.nodes2], rank1[pairs.nodes1], pairs.confidence)), 3):
            scores = self.pair_scores(pairs.select(third))
            kept: Scores = {name: scores[name] for name in ("nc_precision", "functional_coherence") if name in scores}
            thirds.append({"pairs": len(third), "mean_confidence": float(pairs.confidence[third].mean()), **kept})
        return thirds


def _filler_scores(matching: Matching) -> Scores:
    if column(matching, "evidence") is None:
        return {}
    real = matching.select(~fillers(matching))
    return {"filler_pairs": len(matching) - len(real), "conserved_without_fillers": int(conserved_edges(real).sum())}


def evaluate(
    network1: Any,
    network2: Any,
    alignment: Any,
    *,
    truth: Any = None,
    similarity: Any = None,
    annotations: Any = None,
    ontology: Ontology | None = None,
    seed: int = 0,
) -> Evaluation:
    """Score an alignment, whole or partial, or a many-to-many table of counterparts, beside its baselines.

    Args:
        network1, network2: each whatever `align` takes.
        alignment: an `Alignment`, a `Matching`, `Counterparts`, a mapping or pairs.
        truth: a mapping, pairs, groups or what `read_truth` returns.
        similarity: hits, in any form that `align` takes.
        annotations: for each network, a mapping from proteins to terms or what `read_annotations` returns.
        ontology: what `read_ontology` returns. A protein then has the ancestors of its terms too.
        seed: of the random baseline.

    Returns:
        The scores. Many-to-many pairs get precision and recall, but no EC, S3 or node correctness.

    >>> import networkx as nx
    >>> yeast, human = nx.path_graph(["TOR1", "TOR2"]), nx.path_graph(["MTOR", "RPTOR"])
    >>> result = evaluate(yeast, human, [("TOR1", "MTOR"), ("TOR2", "MTOR")], truth={"TOR1": "MTOR"})
    >>> result.precision, result.recall
    (0.5, 1.0)
    """
    known = Scorer(
        network1, network2, truth=truth, similarity=similarity, annotations=annotations, ontology=ontology, seed=seed
    )
    return known.evaluate(alignment)
