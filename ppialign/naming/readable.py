"""What proteins are called in tables, figures and the report."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ppialign.model.network import Network


_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def ids(network: Network, nodes: NDArray[np.intp]) -> NDArray[np.object_]:
    return np.array(network.names, np.object_)[nodes]


def labels(network: Network, nodes: NDArray[np.intp]) -> NDArray[np.object_]:
    """Each of the nodes' readable name, or "" where it has none."""
    return np.array(network.labels or [""] * network.n_nodes, np.object_)[nodes]


def readable(network: Network, nodes: NDArray[np.intp]) -> NDArray[np.object_]:
    """Each of the nodes' readable name, or its id where it has none."""
    own = network.labels or network.names
    return np.array([own[node] or network.names[node] for node in nodes.tolist()], np.object_)


def shortened(name: str, longest: int) -> str:
    """A long name loses its start, because ids differ at their end."""
    return name if len(name) <= longest else f"…{name[1 - longest :]}"


def xml_safe(text: str) -> str:
    """Replace the characters that XML cannot hold in any form."""
    return _NOT_XML.sub("\ufffd", text)
