"""What every search needs of one proteome, worked out once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from data_loaders.search.composition import frequencies, mask_repeats
from data_loaders.search.scoring import encode
from ppialign.runtime.threads import Workers
from ppialign.runtime.types import Doubles


@dataclass(frozen=True, eq=False)
class Proteins:
    """Protein k has the letters `sequences[k]`, and `lengths[k]` of the masked `codes` from `starts[k]` on."""

    sequences: Sequence[str]
    codes: NDArray[np.uint8]
    starts: NDArray[np.intp]
    lengths: NDArray[np.intp]

    @classmethod
    def masked(cls, sequences: Sequence[str], pool: Workers) -> Proteins:
        lengths = np.array(list(map(len, sequences)))
        starts = np.cumsum(lengths) - lengths
        return cls(sequences, mask_repeats(encode("".join(sequences)), starts, lengths, pool), starts, lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, protein: int) -> NDArray[np.uint8]:
        return self.codes[self.starts[protein] : self.starts[protein] + self.lengths[protein]]

    @cached_property
    def shares(self) -> Doubles:
        """A row for each protein, with the share of each amino acid."""
        return frequencies(self.codes, self.starts, self.lengths)

    def select(self, kept: NDArray[np.intp]) -> Proteins:
        return Proteins([self.sequences[k] for k in kept.tolist()], self.codes, self.starts[kept], self.lengths[kept])
