"""A FASTA file as a network without edges. Its headers give the ids, aliases, gene names and descriptions."""

from __future__ import annotations

import re

from data_loaders.fasta import parse_fasta
from data_loaders.options import ReadOptions
from data_loaders.proteomes import network_of
from data_loaders.text.tables import Table
from ppialign.model.network import Network

OPTIONS: set[str] = set()
ORDER = -1  # a header may hold any words

_START = re.compile(r"(?:\s*[#;].*\n)*+\s*>")


def recognise(table: Table) -> bool:
    return _START.match(table.head) is not None


def read(table: Table, options: ReadOptions) -> Network:
    return network_of(parse_fasta((line for _, line in table.lines()), table.name))
