"""The options of `read_network`. The command line imports this module, so it stays light."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from data_loaders import formats
from ppialign.errors import InputError

if TYPE_CHECKING:
    from data_loaders.ids.id_maps import IdMap
    from ppialign.runtime.output import FilePath

CHOICES = {
    "format": (*formats.NAMES, "isobase"),
    "id_type": ("entrez", "uniprot", "refseq", "ensembl", "symbol", "systematic", "biogrid"),
    "interaction_type": ("physical", "genetic", "all"),
    "throughput": ("low", "high"),
}


@dataclass(frozen=True)
class ReadOptions:
    """None or an empty sequence leaves the choice to the format. `read_network` describes each option."""

    format: str | None = None
    member: str | None = None
    header: bool | None = None
    columns: Sequence[str | int] = ()
    taxon: int | str | None = None
    min_score: float | None = None
    channels: Sequence[str] = ()
    exclude_channels: Sequence[str] = ()
    transferred: bool | None = None
    partial: bool | None = None
    id_type: str | None = None
    isoforms: bool | None = None
    interaction_type: str | None = None
    rna_assays: bool | None = None
    throughput: str | None = None
    methods: Sequence[str] = ()
    exclude_methods: Sequence[str] = ()
    min_publications: int | None = None
    id_map: Sequence[FilePath | IdMap] = ()
    info: FilePath | IdMap | None = None

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise InputError(f"{name} must be one of {', '.join(choices)}; found {getattr(self, name)!r}")
        if self.min_score is not None and not 0 <= self.min_score < float("inf"):
            raise InputError(f"the minimum score must be a number of 0 or more, found {self.min_score}")
        for name in "columns", "channels", "exclude_channels", "methods", "exclude_methods":
            value = getattr(self, name) or ()
            parts = ",".join([value] if isinstance(value, str) else map(str, value)).split(",")
            object.__setattr__(self, name, tuple(filter(None, map(str.strip, parts))))
        if isinstance(self.id_map, str | os.PathLike) or not isinstance(self.id_map, Sequence):
            object.__setattr__(self, "id_map", (self.id_map,) if self.id_map else ())

    def given(self) -> list[str]:
        return [name for name, value in vars(self).items() if value is not None and value != () and value != []]


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")
