"""Give several networks their names, and tell them apart by their content."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any

import numpy as np

from ppialign.errors import InputError
from ppialign.model.network import Network, as_network
from ppialign.naming.species_names import species_names


def named_networks(networks: Mapping[Any, Any] | Sequence[Any]) -> dict[str, Network]:
    """Networks without a name take that of their species or their file, or else a number."""
    if isinstance(networks, Mapping):
        return {str(name): as_network(network) for name, network in networks.items()}
    if not isinstance(networks, Sequence) or isinstance(networks, str):
        raise InputError(
            f"expected a list of networks or a mapping from names to them, found {type(networks).__name__}"
        )
    given = [as_network(network) for network in networks]
    return dict(zip(species_names(given), given, strict=True))


def check_distinct(networks: Mapping[str, Network]) -> list[str]:
    """Refuse a network that is given twice, and return the names in an order that the content decides."""
    by_content: dict[bytes, str] = {}
    for name, network in networks.items():
        if (twin := by_content.setdefault(content_digest(network), name)) != name:
            first, second = (networks[own].origin.path or own for own in (twin, name))
            raise InputError(f"{first} and {second} are the same network; give each species once")
    return [by_content[digest] for digest in sorted(by_content)]


def content_digest(network: Network) -> bytes:
    ends = np.sort(network.name_ranks[network.edges], axis=1).astype(np.int64)
    edges = np.sort(ends[:, 0] * network.n_nodes + ends[:, 1]).astype("<i8").tobytes()
    return blake2b("\n".join(sorted(network.names)).encode(errors="surrogatepass") + edges).digest()
