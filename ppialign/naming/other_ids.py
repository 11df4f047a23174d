"""A network's aliases in the form in which a run stores them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ppialign.naming.aliases import as_aliases
from ppialign.naming.identifiers import UNKNOWN


@dataclass(frozen=True, eq=False)
class OtherIds(Mapping[str, int]):
    """Line k of `text` names `nodes[k]`, which is UNKNOWN for a protein outside the network, or AMBIGUOUS.

    There may be millions, and a question asks for a few, so `find` searches them without an index.
    """

    text: str
    nodes: NDArray[np.int32]

    @classmethod
    def of(cls, aliases: Mapping[str, int]) -> OtherIds:
        if isinstance(aliases, OtherIds):
            return aliases
        known = as_aliases(aliases)
        texts = known.texts or ("",)
        return cls("\n".join(texts), np.concatenate([known.nodes_of(text.split("\n")) for text in texts]))

    def find(self, names: Collection[str]) -> dict[str, set[int]]:
        """The nodes of those names that are here. Names are in lower case."""
        found: dict[str, set[int]] = {}
        for line, name in [(k, name) for k, name in enumerate(self.text.lower().split("\n")) if name in names]:
            found.setdefault(name, set()).add(int(self.nodes[line]))
        return found

    def __getitem__(self, name: str) -> int:
        return self._index[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._index)

    def __len__(self) -> int:
        return len(self._index)

    @cached_property
    def _index(self) -> dict[str, int]:
        lines = zip(self.text.split("\n"), self.nodes.tolist(), strict=True)
        return {name: node for name, node in lines if node != UNKNOWN}
