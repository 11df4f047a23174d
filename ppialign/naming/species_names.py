"""What species are called in tables, figures and reports."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ppialign.errors import InputError

if TYPE_CHECKING:
    from ppialign.model.network import Network


def species_names(networks: Sequence[Network]) -> list[str]:
    """Each network's species, else its taxon, else its file's stem, as far as these tell the networks apart."""
    paths = [Path(network.origin.path or "") for network in networks]
    numbered = [f"network {number}" for number in range(1, len(networks) + 1)]
    stems = [
        re.sub(r"(?<=.)(\.[A-Za-z]\w*){1,2}$", "", path.name) if path.is_file() else number
        for path, number in zip(paths, numbered, strict=True)
    ]
    species = [_species(network) or stem for network, stem in zip(networks, stems, strict=True)]
    return next(names for names in (species, stems, numbered) if len(set(names)) == len(networks))


def species_position(wanted: str | int, species: Sequence[str], option: str = "--species") -> int:
    """The species that a person means by its name, in any letter case, or by its number from 1."""
    numbers = {str(position + 1): position for position in range(len(species))}
    positions = numbers | {name.casefold(): position for position, name in enumerate(species)}
    if (position := positions.get(str(wanted).casefold())) is None:
        raise InputError(f"{option}: expected {', '.join(species)} or a number up to {len(species)}, found {wanted!r}")
    return position


def _species(network: Network) -> str | None:
    taxon = network.origin.details.get("taxon")
    return network.origin.details.get("species") or (taxon and f"taxon {taxon}")
