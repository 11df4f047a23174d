"""All that a question about one protein may need of a run."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ppialign.model.hits import Hits, join_hits
from ppialign.model.network import Network
from ppialign.model.one_to_one import Matching
from ppialign.model.similarity import Similarity
from ppialign.naming.aliases import as_aliases
from ppialign.naming.identifiers import UNKNOWN, short_forms


class OtherIds(NamedTuple):
    """Line k of `text` names `nodes[k]`, which is UNKNOWN for a protein outside the network, or AMBIGUOUS.

    There may be millions, and a question asks for a few, so they are searched and never indexed.
    """

    text: str
    nodes: NDArray[np.int32]

    @classmethod
    def of(cls, network: Network, outside: Iterable[str]) -> OtherIds:
        aliases = as_aliases(network.aliases)
        others = "\n".join(form for name in outside for form in (name, *short_forms(name)))
        nodes = [aliases.nodes_of(text.split("\n")) for text in aliases.texts]
        nodes.append(np.full(others.count("\n") + 1, UNKNOWN))
        return cls("\n".join([*aliases.texts, others]), np.concatenate(nodes, dtype=np.int32))

    def find(self, names: Collection[str]) -> dict[str, set[int]]:
        """The nodes of those names that are here. Names are in lower case."""
        found: dict[str, set[int]] = {}
        for line, name in [(k, name) for k, name in enumerate(self.text.lower().split("\n")) if name in names]:
            found.setdefault(name, set()).add(int(self.nodes[line]))
        return found


class BestHit(NamedTuple):
    """A protein's best hit in the other species, which may be outside that species' network."""

    name: str
    score: float
    is_in_network: bool


@dataclass(frozen=True)
class Catalogue:
    """A run's pairs, with each species' other ids and each protein's best hit.

    Args:
        pairs: An `Alignment`, or the one-to-one pairs of a table.
        other_ids: For each network, its aliases and the proteins that are known to be outside it.
        best_hits: For each network, the best hit of each protein that has one, by its id.
        without_hits: The ids of sequences that have no hit. Their species is not known.
        are_bits: Whether the scores of the hits are bit scores.

    >>> from ppialign import Network, align
    >>> networks = Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")])
    >>> hits = Similarity.from_triples([("a", "x", 300), ("b", "z", 200)], "bits")
    >>> Catalogue.of(align(*networks, hits), hits).best_hits[0]["b"]
    BestHit(name='z', score=200.0, is_in_network=False)
    """

    pairs: Matching
    other_ids: Sequence[OtherIds]
    best_hits: Sequence[Mapping[str, BestHit]]
    without_hits: Sequence[str] = ()
    are_bits: bool = False

    @property
    def networks(self) -> tuple[Network, Network]:
        return self.pairs.network1, self.pairs.network2

    @classmethod
    def of(
        cls, pairs: Matching, similarity: Similarity | None = None, names: Sequence[Mapping[str, str]] = ({}, {})
    ) -> Catalogue:
        """Gather what is known about a run.

        Args:
            pairs: What `align` or `read_matching` returned.
            similarity: The hits, if there were any.
            names: For each species, the readable name of each id, also of the proteins outside its network.

        Returns:
            What `look_up` takes.

        >>> from ppialign import Network, align
        >>> Catalogue.of(align(Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")]))).best_hits
        [{}, {}]
        """
        networks = pairs.network1, pairs.network2
        if similarity is None:
            return cls(pairs, list(map(OtherIds.of, networks, names)), [{}, {}])
        hits = join_hits(similarity, *networks)
        other_ids, readable = [], []
        for network, ends, own in zip(networks, (hits.rows, hits.columns), names, strict=True):
            ids = [*network.names, *similarity.ids]  # as `Hits` numbers them
            outside = [ids[k] for k in np.unique(ends[ends >= network.n_nodes]).tolist()]
            other_ids.append(OtherIds.of(network, [*own, *outside]))
            short = {form: label for name, label in own.items() for form in (name, *short_forms(name))}
            labels = [*(network.labels or network.names), *map(short.get, similarity.ids)]
            readable.append([label or name for label, name in zip(labels, ids, strict=True)])
        best = [_best_hits(hits, side, networks[side], readable[1 - side]) for side in (0, 1)]
        unused = np.bincount(np.append(similarity.first, similarity.second), minlength=len(similarity.ids)) == 0
        without_hits = {similarity.ids[k] for k in np.flatnonzero(unused).tolist()}
        without_hits -= {*networks[0].names, *networks[1].names}
        return cls(pairs, other_ids, best, sorted(without_hits), hits.are_bits)


def _best_hits(hits: Hits, side: int, network: Network, names: Sequence[str]) -> dict[str, BestHit]:
    own, other = (hits.rows, hits.columns)[:: 1 - 2 * side]
    is_best = hits.ordinary & (hits.scores == hits.best_scores[side]) & (own < network.n_nodes)
    best = np.flatnonzero(is_best)[::-1]  # of equal hits the first stays, which is inside the network if any is
    return {
        network.names[node]: BestHit(names[hit], score, hit < hits.shape[1 - side])
        for node, hit, score in zip(own[best].tolist(), other[best].tolist(), hits.scores[best].tolist(), strict=True)
    }
