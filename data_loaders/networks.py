"""Read a network in whatever format it has."""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Iterable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data_loaders import formats
from data_loaders.fetch.downloads import fetch_network
from data_loaders.fetch.organisms import parse_source, species_details
from data_loaders.fetch.sources import info_beside
from data_loaders.ids.aliases import apply_id_map, mismatch
from data_loaders.ids.id_maps import IdMap, read_id_map
from data_loaders.ids.taxa import member_of_taxon
from data_loaders.options import CHOICES, ReadOptions, flag
from data_loaders.provenance import provenance
from data_loaders.text.files import open_text
from data_loaders.text.tables import Table
from ppialign.errors import InputError
from ppialign.model.network import Network
from ppialign.model.screening import warn_of_damage
from ppialign.naming.non_proteins import ERROR_VALUE
from ppialign.runtime.output import FilePath

_COMMENTS = "#", "% "  # the second as in KONECT's and Network Repository's edge lists
_FOR_EVERY_FORMAT = {"format", "member", "id_map", "info"}
_LAYOUT = "member", "header", "taxon", "partial", "id_type", "isoforms", "interaction_type"  # options, but no cut-offs
# Files that are mistaken for networks, and would pass for edge lists.
_OTHER_FILES = {
    r"<(?:!doctype|html|\?xml)": "a web page or XML, not a network; if the download failed, fetch it again",
    r"#?(?:string_protein_id|protein_external_id)\s": "STRING's info or aliases; the network is in the links file",
    r'\{\s*"|\[\s*[\[{]': "JSON other than CX2, which is not read; export the network as CX2, GraphML or an edge list",
    r"\*(?:vertices|network)|%%matrixmarket": "Pajek or Matrix Market, which is not read; export an edge list",
    r"version https://git-lfs": "a Git LFS pointer, not the file itself; run `git lfs pull`",
}


def read_network(path: FilePath, *, if_applicable: Collection[str] = (), **options: Any) -> Network:
    """Read a network in any supported format, plain or compressed. docs/formats.md describes the formats.

    A FASTA file or a list of ids is a network without edges.

    Args:
        path: The file, "-" for standard input, or a species to download, such as "string:yeast" or "biogrid:9606".
        if_applicable: Options that may go unused. Any other that the file has no use for is an error.
        format: The format's name, such as "string" or "edges", if it is not recognised.
        member: Part of the name of the file in a zip archive, or of the sheet in a workbook.
        header: Whether an edge list starts with a header.
        columns: An edge list's two columns of ids and perhaps its weight, by name or by number from 1.
        taxon: The NCBI taxon to keep.
        min_score: The lowest score or weight to keep. For STRING it is 400 by default, and 0.7 means 700.
        channels, exclude_channels: STRING's evidence to score by, or to leave out.
        transferred: False leaves out the evidence that STRING copied from other species.
        partial: Accept a STRING file that was cut short on purpose.
        id_type: "entrez", "uniprot", "refseq", "ensembl", "symbol", "systematic" or "biogrid".
        isoforms: Keep UniProt's isoforms and chains apart from their protein.
        interaction_type: "physical" (the default), "genetic" or "all".
        methods, exclude_methods: Methods to keep or to leave out, by name or PSI-MI code, with those below them.
        min_publications: Keep the pairs that this many papers report.
        throughput: "low" or "high", for BioGRID.
        rna_assays: Keep BioGRID's rows in which a protein binds a transcript.
        id_map: One or several files of other ids for the proteins.
        info: A file of readable names: STRING's info, or any two columns.

    Returns:
        The network, with its nodes sorted by id. Its `origin` says how it was read and what was dropped.

    >>> _ = Path("edges.tsv").write_text("ACT1 binds COF1 0.9\\nCOF1 binds AIP1 0.4\\n")
    >>> read_network("edges.tsv", columns="1,3,4", min_score=0.5).nodes
    ('ACT1', 'COF1')
    """
    network = _read(path, ReadOptions(**options), if_applicable)
    warn_of_damage(str(network.origin.path), network.origin.dropped, network.origin.details)
    return network


def _read(path: FilePath, chosen: ReadOptions, if_applicable: Collection[str]) -> Network:
    if named := parse_source(path):
        path, aliases = fetch_network(named)
        chosen = replace(chosen, id_map=(*aliases, *chosen.id_map), taxon=chosen.taxon or named.taxon)
    by_taxon = partial(member_of_taxon, path, chosen.taxon) if chosen.taxon else None
    with open_text(path, chosen.member or by_taxon) as text:
        table = Table(text, _COMMENTS, header=chosen.header, not_comment=ERROR_VALUE)
        name = chosen.format or (
            "edges" if chosen.columns and "columns" not in if_applicable else _recognise(table, chosen)
        )
        ignored = [option for option in chosen.given() if option not in _module(name).OPTIONS | _FOR_EVERY_FORMAT]
        network: Network = _module(name).read(table, chosen)
    if chosen.min_score is not None and "weight" not in network.edge_attributes and "min_score" not in ignored:
        ignored.append("min_score")
    if refused := [flag(option) for option in ignored if option not in if_applicable]:
        remedy = "leave the option out"
        if (name, refused[0]) == ("edges", "--min-score"):
            remedy += ", or name a weight with --columns"
        raise table.error(f"{refused[0]} does not apply to this file, which is read as {name}; {remedy}")

    info = chosen.info or (info_beside(path) if name == "string" else None)
    for option, source in [("info", info), *(("id_map", source) for source in chosen.id_map)]:
        if source is None:
            continue
        id_map = source if isinstance(source, IdMap) else read_id_map(source)
        mapped = apply_id_map(network, id_map, as_names=option == "info")
        if not mapped and option not in if_applicable and option in chosen.given():
            raise InputError(mismatch(network, id_map))
        network = mapped or network
    applied = {
        "chosen_columns" if option == "columns" else option: getattr(chosen, option)  # "columns" is the header
        for option in chosen.given()
        if option not in (*ignored, "id_map", "info")
    }
    details = applied | dict(network.origin.details) | ({"ignored_options": ignored} if ignored else {})
    details |= species_details(named, details.get("taxon")) | provenance(table.name, name, details)
    return replace(network, origin=replace(network.origin, format=name, details=details))


def held_in_input(network: Network, pairs: Iterable[tuple[Hashable, Hashable]]) -> NDArray[np.bool_] | None:
    """Which pairs of proteins the network's file holds, at any score and by any evidence. The file is read again.

    Args:
        network: What `read_network` returned.
        pairs: Pairs of the network's own ids.

    Returns:
        Whether the file joins each pair, or None if the network came from a pipe or from no file.

    >>> _ = Path("edges.tsv").write_text("a b 0.9\\nb c 0.9\\nc d 0.9\\na c 0.1\\n")
    >>> held_in_input(read_network("edges.tsv", min_score=0.5), [("a", "c"), ("a", "d")]).tolist()
    [True, False]
    """
    origin, whole = network.origin, network
    if not origin.path or not origin.format or not Path(origin.path).is_file():
        return None
    if origin.dropped.keys() - {"self-interaction", "repeated interaction"}:
        options = {name: origin.details[name] for name in _LAYOUT if name in origin.details}
        options |= {"columns": origin.details.get("chosen_columns", ()), "min_score": 0}
        if options.get("id_type") not in CHOICES["id_type"]:  # such as DIP's own, which is then chosen again
            options["id_type"] = None
        whole = _read(origin.path, ReadOptions(format=origin.format, **options), options)
    first, second = whole.locate(name for pair in pairs for name in pair).reshape(-1, 2).T
    keys = np.minimum(first, second) * whole.n_nodes + np.maximum(first, second)
    return np.isin(keys, whole.edges[:, 0].astype(np.int64) * whole.n_nodes + whole.edges[:, 1])


def _module(name: str) -> ModuleType:
    return import_module(f"{formats.__name__}.{'edges' if name == 'isobase' else name}")


def _recognise(table: Table, options: ReadOptions) -> str:
    ordered = sorted(formats.NAMES, key=lambda name: getattr(_module(name), "ORDER", 0))
    name = next(name for name in ordered if _module(name).recognise(table))
    for start, found in _OTHER_FILES.items() if name in ("edges", "sif", "ids") else ():
        if re.match(start, table.head[:10_000].lstrip(), re.IGNORECASE):
            raise table.error(found)
    return "edges" if name == "sif" and options.columns else name
