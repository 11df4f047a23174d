"""The options of every command that reads networks. Each has twins that end in 1 and 2, for one network alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from string import digits
from typing import TYPE_CHECKING, Any

import click
from cloup import option_group

from data_loaders.fetch.organisms import parse_source
from data_loaders.fetch.sources import info_beside
from data_loaders.options import CHOICES, flag
from ppialign.cli.messages import current_messages
from ppialign.cli.options import INPUT
from ppialign.errors import InputError
from ppialign.naming.identifiers import examples
from ppialign.naming.provenance import losses_text

if TYPE_CHECKING:
    from ppialign.model.network import Network

Reader = dict[str, Any]
"""The options that were given, such as {"min_score": 700, "taxon2": "9606"}."""

_NAMES = {"multiple": True, "metavar": "A,B"}
_SWITCH = {"is_flag": True}
_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "format": (f"{', '.join(CHOICES['format'])}.  [default: recognised]", {"metavar": "NAME"}),
    "member": (
        "The file to read from a zip archive, or the sheet of a workbook: any part of its name.",
        {"metavar": "NAME"},
    ),
    "header": ("Whether an edge list starts with a header.  [default: recognised]", _SWITCH),
    "columns": (
        "An edge list's two columns of ids and its weight, by name or number, such as 1,3,4.",
        {"metavar": "A,B,W"},
    ),
    "taxon": ("The NCBI taxon to keep.  [default: the only one]", {"type": click.IntRange(min=1), "metavar": "ID"}),
    "min_score": (
        "The lowest score or weight to keep.  [default: 400 for STRING]",
        {"type": click.FloatRange(min=0), "metavar": "S"},
    ),
    "channels": ("STRING: score by these channels alone, such as experiments,database.", _NAMES),
    "exclude_channels": ("STRING: leave these channels out, such as textmining.", _NAMES),
    "transferred": ("STRING: count evidence that was copied from other species.  [default: yes]", _SWITCH),
    "partial": ("STRING: accept a file that was cut short on purpose.", _SWITCH),
    "id_type": (
        f"BioGRID, MITAB: {', '.join(CHOICES['id_type'])}.  [default: entrez, or MITAB's own]",
        {"metavar": "TYPE"},
    ),
    "isoforms": ("MITAB: keep UniProt's isoforms and chains apart from their protein.", _SWITCH),
    "interaction_type": (
        "BioGRID, MITAB, Pathway Commons: physical, genetic or all.  [default: physical]",
        {"metavar": "TYPE"},
    ),
    "rna_assays": ("BioGRID: also keep rows in which a protein binds the RNA of a gene.", _SWITCH),
    "throughput": ("BioGRID: keep only experiments of this throughput.", {}),
    "methods": ("BioGRID, MITAB: keep only these methods, such as Two-hybrid or MI:0018.", _NAMES),
    "exclude_methods": ("BioGRID, MITAB: leave these methods out.", _NAMES),
    "min_publications": (
        "BioGRID, MITAB: keep pairs seen in N papers.",
        {"type": click.IntRange(min=1), "metavar": "N"},
    ),
    "id_map": (
        "Other ids of the proteins: two columns, STRING aliases, a UniProt mapping or FASTA. Repeatable.",
        {"type": INPUT, "multiple": True, "metavar": "FILE"},
    ),
    "info": (
        "Readable names: STRING info or two columns.  [default: the info beside the links]",
        {"type": INPUT, "metavar": "FILE"},
    ),
}
_SIDES = "", "1", "2"


def reader_options(command: Callable[..., Any]) -> Any:
    """Add the options, and pass those that were given as one keyword, `reader`."""
    options = [_option(name, side) for name in _OPTIONS for side in _SIDES]
    return option_group("Reading networks (end an option in 1 or 2 for one network alone: --taxon2 9606)", *options)(
        command
    )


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


def network_inputs(paths: Sequence[str], reader: Reader) -> list[str]:
    """Every file that reading these networks may open."""
    return [*paths, *_id_tables(reader), *(str(info) for info in map(info_beside, paths) if info)]


def _id_tables(reader: Reader) -> list[str]:
    maps = [path for name, paths in reader.items() if name.rstrip(digits) == "id_map" for path in paths]
    return maps + [path for name, path in reader.items() if name.rstrip(digits) == "info"]


def read_networks(paths: Sequence[str], reader: Reader) -> list[Network]:
    """An option for all networks must apply to at least one of them, and an option for one network to that one."""
    from data_loaders.ids.aliases import mismatch
    from data_loaders.ids.id_maps import read_id_map
    from data_loaders.networks import read_network

    id_maps = {path: read_id_map(path) for path in dict.fromkeys(_id_tables(reader))}  # a pipe is read once
    shared = {name: value for name, value in reader.items() if name in _OPTIONS}
    if len(paths) < 2 and (extra := [name for name in reader if name.endswith("2")]):
        raise click.UsageError(f"{flag(extra[0])} is for a second network, and there is only one")
    _fetch_networks(paths)
    networks = []
    for side, path in enumerate(paths, 1):
        own = {name: reader[f"{name}{side}"] for name in _OPTIONS if f"{name}{side}" in reader}
        options = shared | own
        options["id_map"] = [id_maps[path] for path in (*shared.get("id_map", ()), *own.get("id_map", ()))]
        options["info"] = id_maps.get(options.get("info", ""))
        # Tables of ids are checked below, where both networks are known.
        lenient = {"id_map", "info"} | (shared.keys() - own.keys() if len(paths) > 1 else set())
        networks.append(read_network(path, if_applicable=lenient, **options))
    for name, value in reader.items():
        addressed = networks if name in shared else [networks[int(name[len(name.rstrip(digits)) :]) - 1]]
        details = [network.origin.details for network in addressed]
        if all(name in facts.get("ignored_options", ()) for facts in details):
            none = "neither" if len(paths) < 3 else "no"
            formats = " and ".join(str(network.origin.format) for network in networks)
            raise InputError(f"{flag(name)} applies to {none} network, read as {formats}; leave the option out")
        applied = {report["path"] for facts in details for report in facts.get("id_maps", ())}
        for path in _id_tables({name: value}):
            if id_maps[path].path not in applied:
                raise InputError(mismatch(addressed[0], id_maps[path]))
    return networks


def _fetch_networks(paths: Sequence[str]) -> None:
    """Fill the cache while showing the progress. `read_network` would do it in silence."""
    for source in filter(None, map(parse_source, paths)):
        from data_loaders.fetch.downloads import fetch_network

        fetch_network(source, (messages := current_messages()).progress)
        messages.close()


def describe(network: Network) -> list[str]:
    """Lines for the log: the size of a network, what was dropped, and what else its reader found."""
    origin = network.origin
    title = f"{origin.path} ({origin.format})"
    if "source" in origin.details:
        title = "{source} ({species})".format_map(origin.details)
    return [
        f"{title}: {network.n_nodes:,} proteins, {network.n_edges:,} interactions",
        *(f"  {line}" for line in findings(network)),
    ]


def findings(network: Network) -> Iterator[str]:
    dropped, details = network.origin.dropped, network.origin.details
    yield from losses_text(dropped, details)
    if groups := details.get("protein_groups"):
        yield f"Protein groups that go by their first protein: {groups:,}"
    if network.origin.format == "saint" and "min_score" not in details:
        yield "SAINTexpress lists unlikely preys too; --min-score, such as 0.8, keeps the confident ones"
    if details.get("transferred_share") is not None:
        yield f"{details['transferred_share']:.0%} of the interactions rest on evidence transferred from other species"
    elif "transferred_share" in details:
        yield "This kind of STRING file cannot tell which evidence is transferred from other species; links.full can"
    for report in details.get("id_maps", ()):
        if "source" in details and Path(report["path"]).parent == Path(str(network.origin.path)).parent:
            continue  # it came with the species, from the cache
        ambiguous = f"; {report['ambiguous']:,} ambiguous ids left out ({examples(report['ambiguous_examples'])})"
        yield f"{report['path']} names {report['proteins']:,} proteins{ambiguous if report['ambiguous'] else ''}"
    if absent := details.get("absent_methods"):
        yield f"No row has the method {examples(absent)}"
    if ignored := details.get("ignored_options"):
        yield f"No use here for {', '.join(map(flag, ignored))}"
