"""`ppialign inspect`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click
from cloup import option_group

from ppialign.cli.messages import printable
from ppialign.cli.options import INPUT, RecordedCommand, json_option
from ppialign.cli.outputs import check_outputs, write_json
from ppialign.cli.reader_options import Reader, findings, network_inputs, read_networks, reader_options
from ppialign.naming.provenance import source_text
from ppialign.runtime.output import is_standard_output

if TYPE_CHECKING:
    from ppialign.model.network import Network

SAMPLE_SIZE = 5


@click.command("inspect", cls=RecordedCommand, short_help="Show what a network file holds, and what is dropped.")
@click.argument("path", type=INPUT, metavar="NET")
@option_group("Output", json_option)
@reader_options
def command(path: str, json_path: str | None, reader: Reader) -> None:
    """Read a network as `align` would, and describe it.

    \b
      ppialign inspect 4932.protein.physical.links.full.v12.0.txt.gz --min-score 700
    """
    check_outputs([json_path], network_inputs([path], reader))
    (network,) = read_networks([path], reader)
    facts = _summarise(network)
    if json_path:
        write_json(json_path, facts)
    if not json_path or not is_standard_output(json_path):
        for title, text in _rows(network, facts):
            click.echo(f"{title:<12}{printable(text)}")


def _summarise(network: Network) -> dict[str, Any]:
    import numpy as np
    from scipy.sparse.csgraph import connected_components

    from ppialign.naming.aliases import as_aliases

    sizes = np.bincount(connected_components(network.adjacency, directed=False)[1])
    degrees = network.degrees
    spread = np.unique(np.linspace(0, network.n_nodes - 1, SAMPLE_SIZE).astype(int))
    hubs = np.argsort(-degrees, kind="stable")[:SAMPLE_SIZE]
    labels = network.labels or [""] * network.n_nodes
    aliases = as_aliases(network.aliases).nodes
    return {
        "path": network.origin.path,
        "format": network.origin.format,
        "nodes": network.n_nodes,
        "edges": network.n_edges,
        "components": len(sizes),
        "largest_component": sizes.max(),
        "isolated_nodes": (degrees == 0).sum(),
        "degree": {"min": degrees.min(), "median": np.median(degrees), "mean": degrees.mean(), "max": degrees.max()},
        "hubs": [{"id": network.names[k], "name": labels[k], "degree": degrees[k]} for k in hubs],
        "sample_ids": [network.names[k] for k in spread],
        "named_nodes": sum(map(bool, labels)),
        "aliases": (aliases >= 0).sum(),
        "edge_attributes": {name: {"min": v.min(), "max": v.max()} for name, v in network.edge_attributes.items()},
        "dropped": network.origin.dropped,
        "details": network.origin.details,
    }


def _rows(network: Network, facts: dict[str, Any]) -> list[tuple[str, str]]:
    details = facts["details"]
    settings = [f"{key.replace('_', ' ')} {details[key]}" for key in ("taxon", "id_type") if details.get(key)]
    hubs = (f"{hub['name'] or hub['id']} ({hub['degree']:,})" for hub in facts["hubs"])
    ranges = (f"{name} from {r['min']:g} to {r['max']:g}" for name, r in facts["edge_attributes"].items())
    other_ids = f"{facts['aliases']:,} aliases, {facts['named_nodes']:,} readable names"
    rows = [
        ("File", facts["path"]),
        ("Format", ", ".join(filter(None, [facts["format"], details.get("kind"), *settings]))),
        ("Source", source_text(details)),
        ("Header", ", ".join(details.get("columns", ()))),
        ("Nodes", f"{facts['nodes']:,}"),
        ("Edges", f"{facts['edges']:,}"),
        ("Components", f"{facts['components']:,}, the largest with {facts['largest_component']:,} nodes"),
        ("Degrees", "{min:,} to {max:,}, median {median:g}, mean {mean:.1f}".format(**facts["degree"])),
        ("Hubs", ", ".join(hubs)),
        ("Sample ids", ", ".join(facts["sample_ids"])),
        ("Other ids", other_ids if network.aliases else ""),
        ("Attributes", ", ".join(ranges)),
        *(("Note", line) for line in findings(network)),
    ]
    of_edges = () if network.n_edges else ("Components", "Degrees", "Hubs")
    return [(title, text) for title, text in rows if text and title not in of_edges]
