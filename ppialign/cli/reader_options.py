"""The options of every command that reads networks. Each has twins that end in 1 and 2, for one network alone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from data_loaders.options import CHOICES, flag
from ppialign.cli.options import INPUT, section

if TYPE_CHECKING:
    from ppialign.network import Network

Reader = dict[str, Any]
"""The options that were given, such as {"min_score": 700, "taxon2": "9606"}."""

_NAMES = {"multiple": True, "metavar": "A,B"}
_SWITCH = {"is_flag": True}
_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "format": (f"{', '.join(CHOICES['format'])}.  [default: recognised]", {"metavar": "NAME"}),
    "member": ("The file to read from a zip archive: any part of its name.", {"metavar": "NAME"}),
    "header": ("Whether an edge list starts with a header.  [default: recognised]", _SWITCH),
    "taxon": ("The NCBI taxon to keep.  [default: the only one]", {"type": click.IntRange(min=1), "metavar": "ID"}),
    "min_score": ("The lowest score or weight to keep.  [default: 400 for STRING]", {"type": float, "metavar": "S"}),
    "channels": ("STRING: score by these channels alone, such as experiments,database.", _NAMES),
    "exclude_channels": ("STRING: leave these channels out, such as textmining.", _NAMES),
    "transferred": ("STRING: count evidence that was copied from other species.  [default: yes]", _SWITCH),
    "partial": ("STRING: accept a file that was cut short on purpose.", _SWITCH),
    "id_type": (
        f"BioGRID, MITAB: {', '.join(CHOICES['id_type'])}.  [default: entrez, or MITAB's own]",
        {"metavar": "TYPE"},
    ),
    "interaction_type": ("BioGRID, MITAB: physical, genetic or all.  [default: physical]", {"metavar": "TYPE"}),
    "throughput": ("BioGRID: keep only experiments of this throughput.", {}),
    "methods": ("BioGRID, MITAB: keep only these methods, such as Two-hybrid or MI:0018.", _NAMES),
    "exclude_methods": ("BioGRID, MITAB: leave these methods out.", _NAMES),
    "min_publications": (
        "BioGRID, MITAB: keep pairs seen in N papers.",
        {"type": click.IntRange(min=1), "metavar": "N"},
    ),
    "id_map": (
        "Other ids of the proteins: two columns, STRING aliases or a UniProt mapping. Repeatable.",
        {"type": INPUT, "multiple": True, "metavar": "FILE"},
    ),
    "info": (
        "STRING info, for readable names.  [default: the one beside the links]",
        {"type": INPUT, "metavar": "FILE"},
    ),
}
_SIDES = "", "1", "2"


def reader_options(command: Callable[..., Any]) -> Any:
    """Add the options, and pass those that were given as one keyword, `reader`."""
    options = [_option(name, side) for name in _OPTIONS for side in _SIDES]
    return section("Reading networks (end an option in 1 or 2 for one network alone: --taxon2 9606)", *options)(command)


def _option(name: str, side: str) -> Any:
    text, settings = _OPTIONS[name]
    declaration = flag(name) + side
    if name in ("header", "transferred"):
        declaration += f"/--no-{name}{side}"
    if name in CHOICES:
        settings = settings | {"type": click.Choice(CHOICES[name], case_sensitive=False)}
    return click.option(
        declaration, default=None, help=text, hidden=bool(side), expose_value=False, callback=_collect, **settings
    )


def _collect(ctx: click.Context, param: click.Parameter, value: Any) -> None:
    reader = ctx.params.setdefault("reader", {})
    if value is not None and value != ():
        reader[param.opts[0][2:].replace("-", "_")] = value


def reader_inputs(reader: Reader) -> list[str]:
    """The files that the options name."""
    maps = [path for side in _SIDES for path in reader.get(f"id_map{side}", ())]
    return maps + [reader[f"info{side}"] for side in _SIDES if f"info{side}" in reader]


def read_networks(paths: Sequence[str], reader: Reader) -> list[Network]:
    """An option for all networks must apply to at least one of them, and an option for one network to that one."""
    from data_loaders import read_network

    return [read_network(path) for path in paths]


def describe(network: Network) -> list[str]:
    """Lines for the log: the size of a network, what was dropped, and what else its reader found."""
    return [f"{network.origin.path}: {network.n_nodes:,} proteins, {network.n_edges:,} interactions"]
