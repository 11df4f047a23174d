"""Groups across several networks.

group  network  protein  confidence    one member a row, as `align-many` writes them
a1  a7  b3  c9                         one group a line, as SMETANA, IsoRankN and NetCoffee write them

and every other layout that `read_truth` takes.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data_loaders.ids.numbering import Numbering
from data_loaders.text.columns import as_number
from data_loaders.text.tables import Table, open_table
from data_loaders.truth import truth_table
from ppialign.model.groups import Groups
from ppialign.model.membership import Members
from ppialign.model.named_networks import named_networks
from ppialign.model.truth import TruthTable
from ppialign.runtime.output import FilePath
from ppialign.tables import unguard


def read_groups(path: FilePath, networks: Mapping[Any, Any] | Sequence[Any]) -> Groups:
    """Read the groups that any tool wrote.

    Args:
        path: one group a line, the table of `align-many`, OrthoFinder's or Proteinortho's, or a protein and its group.
        networks: as for `align_many`.

    Returns:
        The groups that span two networks or more. Ids that are in no network are listed in `skipped`.

    >>> from pathlib import Path
    >>> from ppialign import Network
    >>> networks = {name: Network.from_edges([(name + "1", name + "2")]) for name in "abc"}
    >>> _ = Path("groups.txt").write_text("a1 b2 c1 c2\\na2 b1\\n")
    >>> read_groups("groups.txt", networks).lookup("b2")
    {'a': ['a1'], 'b': ['b2'], 'c': ['c1', 'c2']}
    """
    with open_table(path) as table:
        named = named_networks(networks)
        by_line = {line: [unguard(cell) for cell in cells] for line, cells in table.rows()}
        rows = list(by_line.values())
        header = table.header or [cell.lower() for row in rows[:1] for cell in row]
        if not {"group", "network", "protein"} <= set(header):
            return Members.find([truth_table(table, rows)], named, are_claims=True).as_groups()
    return _from_members(table, header, dict(list(by_line.items())[0 if table.header else 1 :]), named)


def _from_members(table: Table, header: list[str], rows: dict[int, list[str]], networks: Mapping[str, Any]) -> Groups:
    def column(name: str) -> list[str]:
        position = header.index(name) if name in header else len(header)
        return [row[position] if position < len(row) else "" for row in rows.values()]

    def numbered(name: str) -> tuple[tuple[str, ...], NDArray[np.intp]]:
        numbers = Numbering()
        found = np.array([numbers[cell] for cell in column(name)], np.intp)
        return tuple(numbers), found

    (labels, group), (species, network) = numbered("group"), numbered("network")
    listed = TruthTable([*column("protein")], group, network, by_column=True, path=table.name)
    members = Members.find([listed], networks, species, are_claims=True)
    confidence = None
    if any(cells := column("confidence")):
        values = np.array(list(map(as_number, cells)))
        if len(wrong := np.flatnonzero(~np.isfinite(values))):
            found = f"expected a number as the member's confidence, found {cells[wrong[0]]!r}"
            raise table.error(found, list(rows)[wrong[0]])
        confidence = values[members.cell]
    return members.as_groups(confidence, labels)
