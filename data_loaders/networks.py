"""Read a network in whatever format it has."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from data_loaders.files import FilePath, open_text
from data_loaders.formats import edges
from data_loaders.options import ReadOptions
from data_loaders.tables import Table
from ppialign.network import Network

# Tried in this order. Any table is an edge list.
FORMATS = {"edges": edges}


def read_network(path: FilePath, *, if_applicable: Collection[str] = (), **options: Any) -> Network:
    chosen = ReadOptions(**options)
    with open_text(path, chosen.member) as text:
        table = Table(text, header=chosen.header)
        network = edges.read(table, chosen)
    return replace(network, origin=replace(network.origin, format="edges"))
