"""Whether an id that both networks have names one protein.

Two databases or conditions need their ids used, and a benchmark needs them ignored. Only the caller knows which it is.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ppialign.errors import InputError
from ppialign.model.network import Network
from ppialign.model.one_to_one import Matching
from ppialign.naming.identifiers import examples

# Times the size of the network. A numbering keeps gaps where nodes were removed, but Entrez genes go far higher.
HIGHEST_SERIAL = 4

_NUMBER = re.compile(r"[0-9]+")


def same_proteins(network1: Network, network2: Network) -> Matching:
    """The nodes that one id names in both networks, in any form that either knows. Of two forms, the exact one wins."""
    forward, backward = network2.locate(network1.names), network1.locate(network2.names)
    found1, found2 = np.flatnonzero(forward >= 0), np.flatnonzero(backward >= 0)
    pairs = np.concatenate([np.column_stack([found1, forward[found1]]), np.column_stack([backward[found2], found2])])
    nodes1, nodes2 = np.unique(pairs, axis=0).T
    is_mutual = (forward[nodes1] == nodes2) & (backward[nodes2] == nodes1)
    is_alone = (np.bincount(nodes1)[nodes1] == 1) & (np.bincount(nodes2)[nodes2] == 1)
    kept = is_mutual | is_alone
    return Matching(network1, network2, nodes1[kept], nodes2[kept])


def with_same_proteins(anchors: Matching) -> Matching:
    """Add the shared ids to the anchors, which keep their own partners."""
    network1, network2 = anchors.network1, anchors.network2
    same = same_proteins(network1, network2)
    if not len(same):
        ids = f"({examples(network1.names)}) and ({examples(network2.names)})"
        raise InputError(f"the networks share no id: theirs look like {ids}; join the two kinds with --id-map")
    free = ~np.isin(same.nodes1, anchors.nodes1) & ~np.isin(same.nodes2, anchors.nodes2)
    nodes1, nodes2 = np.append(anchors.nodes1, same.nodes1[free]), np.append(anchors.nodes2, same.nodes2[free])
    return Matching(network1, network2, nodes1, nodes2)


def ask_about_shared_ids(network1: Network, network2: Network) -> None:
    """Raise the question if over half of the smaller network's ids are in the other, and are no mere numbering."""
    shared = sorted(network1.names[node] for node in same_proteins(network1, network2).nodes1.tolist())
    smaller, larger = sorted((network1.n_nodes, network2.n_nodes))
    if 2 * (len(shared) - _count_serial_numbers(shared, larger)) > smaller:
        raise InputError(
            f"the networks share {len(shared):,} ids ({examples(shared)}): are these the same proteins? "
            'Give --shared-ids same to pair them, or --shared-ids unrelated to ignore the ids (shared_ids="same" '
            'or "unrelated" in Python)'
        )


def _count_serial_numbers(ids: Iterable[str], size: int) -> int:
    """How many ids only count nodes, as `7`, `n7` and `(2, 7)` do: those of the commonest pattern, if they start low.

    Leading zeros mark accessions and locus tags, such as E. coli's `b0014`, which do name a protein.
    """
    by_pattern = defaultdict(list)
    for name in ids:
        if numbers := _NUMBER.findall(name):
            by_pattern[_NUMBER.sub("0", name)].append(numbers)
    commonest = max(by_pattern.values(), key=len, default=[])
    numbers = [number for own in commonest for number in own]
    is_padded = any(len(number) > 1 and number.startswith("0") for number in numbers)
    return 0 if is_padded or any(float(number) > HIGHEST_SERIAL * size for number in numbers) else len(commonest)
