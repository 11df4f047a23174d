"""The hits that a command finds itself."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import data_loaders
from data_loaders import Proteome
from data_loaders.fetch.organisms import parse_source
from data_loaders.fetch.transfer import DownloadError
from ppialign import Network, Similarity
from ppialign.cli.messages import Messages
from ppialign.errors import InputError


def search_pairs(
    networks: Mapping[str, Network],
    proteomes: Mapping[str, Proteome],
    pairs: Sequence[tuple[str, str]],
    messages: Messages,
    **search: Any,
) -> dict[tuple[str, str], Similarity]:
    """Search those of the pairs whose species both have sequences: given ones, or those of a named species."""
    found = {}
    for a, b in pairs:
        if a in proteomes and b in proteomes:
            sides = networks[a], networks[b]
            hits = data_loaders.search_similarity(
                proteomes[a], proteomes[b], networks=sides, progress=messages.progress, **search
            )
            if len(hits):
                found[a, b] = hits
        elif all(parse_source(networks[own].origin.details.get("source", "")) for own in (a, b)):
            try:
                found[a, b] = data_loaders.species_similarity(
                    networks[a], networks[b], progress=messages.progress, **search
                )
            except DownloadError as error:
                remedy = "give --similarity or --sequences; to go on without hits, give `align` --sequence-weight 0"
                raise InputError(f"STRING's sequences did not come ({error}); {remedy}") from None
    return found
