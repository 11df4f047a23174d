"""Number the ids of a file, within the limits on ids and rows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data_loaders.text.columns import Block, Cells
from data_loaders.text.tables import Table, as_id
from ppialign.naming.identifiers import MAX_ID

MAX_ROWS = 50_000_000  # rows that are kept; human STRING has 14 million before any cut-off
MAX_IDS = 2_000_000  # a hundred proteomes


class Numbering(defaultdict[Any, int]):
    """Numbers distinct values from 0, across blocks."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def of(self, cells: Cells) -> NDArray[np.int32]:
        """The number of each row's value."""
        used, numbers = np.zeros(len(cells.values), bool), np.zeros(len(cells.values), np.int32)
        used[cells.codes] = True
        numbers[used] = list(map(self.__getitem__, compress(cells.values, used.tolist())))
        return numbers.take(cells.codes)


class Ids:
    """Numbers the ids of a file, and keeps count of ids and rows against the limits."""

    def __init__(self) -> None:
        self._numbering, self._rows = Numbering(), 0

    def pairs(self, block: Block, columns: Sequence[int]) -> NDArray[np.int32]:
        """The numbers of the two ids of each row."""
        for k in columns:
            codes, values = block.texts[k]
            if "" in values or max(map(len, values), default=0) > MAX_ID:
                lengths = np.array([len(value) for value in values])[codes]
                block.refuse(lengths == 0, f"column {k + 1} is empty; fill it in or remove the row")
                block.refuse(lengths > MAX_ID, f"column {k + 1} is longer than the limit of {MAX_ID} characters")
        ends = np.column_stack([self._numbering.of(block.texts[k]) for k in columns])
        self._rows += len(block)
        check_size(block.table, self._rows, len(self._numbering))
        return ends

    @property
    def names(self) -> list[str]:
        """The id of each number. `7157` and `7157.0` have two numbers and one id."""
        return list(map(as_id, self._numbering))


def check_size(table: Table, rows: int, ids: int) -> None:
    if rows > MAX_ROWS or ids > MAX_IDS:
        limit = f"{MAX_ROWS:,} rows" if rows > MAX_ROWS else f"{MAX_IDS:,} distinct ids"
        raise table.error(f"more than the limit of {limit}; keep only the species and the rows that you need")
