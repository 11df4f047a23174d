"""`ppialign align`"""

from __future__ import annotations

from typing import Any

import click

from ppialign.cli.messages import Messages
from ppialign.cli.options import (
    INPUT,
    Fraction,
    SectionedCommand,
    output_option,
    quiet_option,
    section,
    seed_option,
    threads_option,
)
from ppialign.cli.outputs import check_outputs


@click.command("align", cls=SectionedCommand, short_help="Pair the proteins of two networks.")
@click.argument("networks", nargs=2, type=INPUT, metavar="NET1 NET2")
@section(
    "Evidence",
    click.option("--similarity", type=INPUT, metavar="FILE", help="Hits between the species."),
    click.option("--anchors", type=INPUT, metavar="FILE", help="Known pairs to keep, in two columns."),
)
@section(
    "Method",
    click.option("--sequence-weight", type=Fraction(), default=0.5, show_default=True),
    click.option("--objective", type=click.Choice(["s3", "ec"]), default="s3", show_default=True),
    click.option("--effort", type=click.Choice(["low", "normal", "high"]), default="normal", show_default=True),
    click.option("--refine/--no-refine", default=True),
)
@section("Output", output_option)
@section("Running", seed_option, threads_option, quiet_option)
def command(
    networks: tuple[str, str],
    similarity: str | None,
    anchors: str | None,
    output: str,
    messages: Messages,
    **method: Any,
) -> None:
    """Pair each protein of the smaller network with one of the larger."""
    check_outputs([output], [*networks, similarity, anchors])
    import data_loaders
    from ppialign import align, write_alignment

    first, second = map(data_loaders.read_network, networks)
    hits = data_loaders.read_similarity(similarity) if similarity else None
    known = data_loaders.read_matching(anchors, first, second) if anchors else None
    write_alignment(align(first, second, hits, anchors=known, progress=messages.progress, **method), output)
