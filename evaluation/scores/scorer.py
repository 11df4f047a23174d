"""Score pairs and groups against everything that is known about their networks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaluation.scores.reference import Reference
from evaluation.scores.result import Evaluation
from evaluation.scores.topology import max_ec, plausible_scores, smaller_side
from evaluation.scores.truth import TrueGroups
from ppialign.errors import InputError
from ppialign.evidence.affinities import sequence_matching
from ppialign.evidence.hit_model import log_odds
from ppialign.evidence.logistic import probability
from ppialign.inference.grouping import counterpart_groups
from ppialign.model.annotations import Ontology
from ppialign.model.arrays import Scores
from ppialign.model.comparison import Comparison, SpeciesPair
from ppialign.model.counterparts import Counterparts, as_counterparts
from ppialign.model.functions import join_annotations
from ppialign.model.groups import Groups
from ppialign.model.hit_joining import join_hits
from ppialign.model.hits import Hits
from ppialign.model.levels import LIKELY, PLAUSIBLE
from ppialign.model.named_networks import named_networks
from ppialign.model.network import Network
from ppialign.model.one_to_one import Matching, as_matching
from ppialign.model.pair_evidence import column, fillers, is_one_to_one
from ppialign.model.pairs import Pairs
from ppialign.model.similarity import Similarity

MAX_DRAWS = 10  # random matchings averaged for the baseline
DRAWN_EDGES = 500_000  # fewer draws on large networks, where one is already steady


class Scorer(Reference):
    """Joins truth, similarity and annotations to the networks once, for any number of results.

    Args:
        network1, network2, truth, similarity, annotations, ontology, seed: as for `evaluate`. `Scorer.of` takes any
            number of networks.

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
        self._join([network1, network2], truth, similarity, annotations, ontology, seed)

    @classmethod
    def of(
        cls,
        networks: Mapping[Any, Any] | Sequence[Any],
        *,
        truth: Any = None,
        similarity: Any = None,
        annotations: Any = None,
        ontology: Ontology | None = None,
        seed: int = 0,
    ) -> Scorer:
        """Make a scorer for two or more species.

        Args:
            networks: as for `align_many`.
            truth, annotations, ontology, seed: as for `evaluate`. Annotations may also be given by the species' names.
            similarity: as for `evaluate`, or a comparison's `hits`. Only the scores of two species use it.

        Returns:
            The scorer.

        >>> from ppialign import align_many
        >>> from ppialign.simulation import simulate_many
        >>> clade = simulate_many(3, 100)
        >>> Scorer.of(clade.networks, truth=clade.truth).evaluate(align_many(clade.networks, clade.similarity)).f1 > 0.8
        True
        """
        scorer = cls.__new__(cls)
        scorer._join(networks, truth, similarity, annotations, ontology, seed)
        return scorer

    def _join(
        self, networks: Any, truth: Any, similarity: Any, annotations: Any, ontology: Ontology | None, seed: int
    ) -> None:
        if ontology is not None and annotations is None:
            raise InputError("an ontology was given without annotations; add annotations, or leave it out")
        named = named_networks(networks)
        listed = tuple(named.values())
        if isinstance(annotations, Mapping) and annotations.keys() <= named.keys():
            annotations = [annotations.get(name) for name in named]
        if isinstance(similarity, Mapping) and all(isinstance(own, Hits) for own in similarity.values()):
            similarity = similarity.get((0, 1))
        super().__init__(
            tuple(named),
            listed,
            None if truth is None else TrueGroups.of(truth, named),
            None if similarity is None or len(listed) > 2 else join_hits(similarity, listed[0], listed[1]),
            None if annotations is None else join_annotations(annotations, ontology, *listed),
            seed,
            len(similarity) if isinstance(similarity, Similarity | list) else 0,
        )

    def evaluate(self, alignment: Any, name: str = "alignment") -> Evaluation:
        """Score one result.

        Args:
            alignment: pairs as for the function `evaluate`, groups, or a comparison. Of a comparison, the groups or the
                alignment are scored if it has them, and else its counterparts.
            name: what to call it beside others.

        Returns:
            Its scores and their baselines.

        >>> import networkx as nx
        >>> Scorer(nx.path_graph("ab"), nx.path_graph("xy")).evaluate({"a": "x", "b": "y"}, "mine").ec
        1.0
        """
        given = alignment if isinstance(alignment, Comparison) else None
        if given is not None:
            alignment = next((own for own in (given.groups, given.alignment) if own is not None), given)
        if isinstance(alignment, Groups):
            result = self._evaluate_groups(alignment, alignment.hits if given is None else given.hits, name)
        elif isinstance(alignment, Comparison):
            result = self._evaluate_counterparts(alignment, name)
        else:
            result = self._evaluate_pairs(self._as_pairs(alignment), name)
        known = {"known_pairs": self.truth.known_pairs} if self.truth else {}
        return replace(result, scores=result.scores | known, given=given)

    def plausible_conservation(self, alignment: Matching) -> tuple[Scores, Scores | None]:
        """The counts that leave out fillers, of `align`'s result and of sequence alone, without the other scores."""
        own = plausible_scores(alignment.select(~fillers(alignment)), self.direct_parts)
        return own, self._plausible_by_hits(self._sequence_baseline(len(alignment))) if self.hits else None

    def _evaluate_pairs(self, pairs: Pairs, name: str) -> Evaluation:
        scores: dict[str, Any] = self.scores(pairs)
        is_rated = pairs.confidence is not None or column(pairs, "evidence") is not None
        baselines = {"reciprocal_best": self._baseline_scores(self._reciprocal_best, is_rated)} if self.hits else {}
        if isinstance(pairs, Matching):
            scores |= self._limits | plausible_scores(pairs.select(~fillers(pairs)), self.direct_parts)
            if column(pairs, "evidence") is not None:
                scores["filler_pairs"] = len(pairs) - scores["plausible_pairs"]
                scores["conserved_without_fillers"] = scores["conserved_interactions"]
            if self.hits:
                baselines = {
                    "sequence": self._baseline_scores(self._sequence_baseline(len(pairs)), is_rated),
                    **baselines,
                }
            baselines["random"] = self._random_scores(len(pairs), is_rated)
        else:
            scores |= {"paired_proteins1": len(set(pairs.nodes1)), "paired_proteins2": len(set(pairs.nodes2))}
        return Evaluation(name, pairs, self, scores, baselines, self._by_confidence(pairs))

    def _evaluate_groups(self, groups: Groups, all_hits: Mapping[SpeciesPair, Hits], name: str) -> Evaluation:
        """The baseline is the groups that reciprocal best hits connect."""
        self._check_networks(groups.networks)
        networks, best = list(groups.networks.values()), {}
        for (s, t), hits in all_hits.items():
            own = hits.reciprocal_best & (hits.rows < networks[s].n_nodes) & (hits.columns < networks[t].n_nodes)
            best[s, t] = Counterparts(networks[s], networks[t], hits.rows[own], hits.columns[own], np.ones(own.sum()))
        baselines = {}
        if best:
            baselines["reciprocal_best"] = self.group_scores(counterpart_groups(Comparison(groups.networks, best)))
        return Evaluation(name, groups, self, self.group_scores(groups), baselines)

    def _evaluate_counterparts(self, comparison: Comparison, name: str) -> Evaluation:
        """Only proteins of the scorer's networks count."""
        self._check_networks(comparison.networks)
        by_species = {}
        for s, t in combinations(range(len(comparison)), 2):
            first, second, pairs = self.networks[s], self.networks[t], comparison.between(s, t)
            inside = pairs.select((pairs.nodes1 < first.n_nodes) & (pairs.nodes2 < second.n_nodes))
            by_species[s, t] = replace(inside, network1=first, network2=second)
        if len(comparison) == 2:
            return self._evaluate_pairs(by_species[0, 1], name)
        scores = {"pairs": sum(map(len, by_species.values())), **(self.truth.scores(by_species) if self.truth else {})}
        return Evaluation(name, comparison, self, scores)

    def _check_networks(self, networks: Mapping[str, Network]) -> None:
        starts = [given.names[: own.n_nodes] for given, own in zip(networks.values(), self.networks, strict=False)]
        if len(networks) != len(self.networks) or starts != [own.names for own in self.networks]:
            raise InputError("the result is over other networks than the scorer's, or in another order")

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
        return Matching(*self._two, nodes1[ranked], nodes2[ranked])

    @cached_property
    def _limits(self) -> dict[str, Any]:
        side = smaller_side(*self._two)
        known = {"true_pairs": self.truth.findable, "max_nc": self.truth.max_nc()} if self.truth else {}
        edges = self.networks[side].n_edges
        return {"smaller_network": side + 1, "smaller_edges": edges, "max_ec": max_ec(*self._two), **known}

    @cached_property
    def _reciprocal_best(self) -> Matching:
        hits = self._required_hits()
        best = hits.select(hits.reciprocal_best & hits.inside)
        rank = LIKELY + (1 - LIKELY) * best.scores / best.scores.max(initial=0)  # all are likely, the strongest first
        return Matching(*self._two, best.rows, best.columns, rank)

    @cached_property
    def _plausible_hits(self) -> Hits:
        """The pairs that are plausible by their hits alone."""
        candidates = self._required_hits().candidates()
        return candidates.select(probability(log_odds(candidates)) >= PLAUSIBLE)

    @property
    def _two(self) -> tuple[Network, Network]:
        if len(self.networks) != 2:
            raise InputError(f"pairs join two networks, but the scorer has {len(self.networks)}; give groups")
        return self.networks[0], self.networks[1]

    def _baseline_scores(self, baseline: Matching, is_rated: bool) -> Scores:
        """A baseline loses its fillers if the alignment does, which takes hits to tell them."""
        if not is_rated:
            return self.scores(baseline) | plausible_scores(baseline, self.direct_parts)
        if not self.hits:
            return self.scores(baseline)
        return self.scores(baseline) | self._plausible_by_hits(baseline)

    def _plausible_by_hits(self, baseline: Matching) -> Scores:
        hits = self._plausible_hits
        plausible = baseline.select(hits.at(hits.scores, baseline.nodes1, baseline.nodes2) > 0)
        return plausible_scores(plausible, self.direct_parts)

    def _required_hits(self) -> Hits:
        if not self.hits:
            raise InputError("a matching by sequence needs similarity")
        return self.hits

    def _as_pairs(self, alignment: Any) -> Pairs:
        """A `Matching` if the pairs are one-to-one."""
        if isinstance(alignment, Matching):
            first, second = self._two
            if (alignment.network1.nodes, alignment.network2.nodes) == (first.nodes, second.nodes):
                return replace(alignment, network1=first, network2=second)  # which keeps its evidence
            return as_matching(alignment, first, second)
        pairs = as_counterparts(alignment, *self._two)
        if pairs.skipped and not isinstance(alignment, Pairs):
            as_matching(pairs.skipped[:1], *self._two)  # says which protein is unknown
        if not is_one_to_one(pairs):
            return pairs
        return Matching(*self._two, pairs.nodes1, pairs.nodes2, pairs.confidence, skipped=pairs.skipped)

    def _sequence_baseline(self, size: int) -> Matching:
        """As many pairs as the alignment has, or means would not compare: the best hits, then pairs at random."""
        paired = self.sequence_only.nodes1, self.sequence_only.nodes2
        nodes1, nodes2 = (
            np.concatenate([own, order[~np.isin(order, own)]])[:size]
            for own, order in zip(paired, self.orders, strict=True)
        )
        return Matching(*self._two, nodes1, nodes2)

    def _random_scores(self, size: int, is_rated: bool) -> Scores:
        """The mean scores of random matchings with as many pairs as the alignment."""
        rng = np.random.default_rng([self.seed, 1])
        count = np.clip(DRAWN_EDGES // max(self.networks[0].n_edges, self.networks[1].n_edges, 1), 1, MAX_DRAWS)
        drawn = ([rng.permutation(order)[:size] for order in self.orders] for _ in range(count))
        draws = [self._baseline_scores(Matching(*self._two, nodes1, nodes2), is_rated) for nodes1, nodes2 in drawn]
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


def evaluate_groups(
    groups: Groups,
    *,
    truth: Any = None,
    annotations: Mapping[str, Any] | Sequence[Any] | None = None,
    ontology: Ontology | None = None,
) -> Evaluation:
    """Score groups by their coverage and conserved interactions, and by a truth and annotations if these are given.

    Args:
        groups: what `align_many` or `read_groups` returns.
        truth: true groups or pairs, as `read_truth` returns them or as lists of ids.
        annotations: what `read_annotations` returns, or terms by protein: for each network, or for some by name.
        ontology: lets a term count for its ancestors too.

    Returns:
        The scores.

    >>> from ppialign import align_many
    >>> from ppialign.simulation import simulate_many
    >>> clade = simulate_many(3, 100)
    >>> evaluate_groups(align_many(clade.networks, clade.similarity), truth=clade.truth)["f1"] > 0.8
    True
    """
    return Scorer.of(groups.networks, truth=truth, annotations=annotations, ontology=ontology).evaluate(
        groups, "groups"
    )
