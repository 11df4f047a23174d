"""The genes that a command is asked about, and the figure that it draws of them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ppialign.cli.options import INPUT

if TYPE_CHECKING:
    from data_loaders.gene_lists import GeneList
    from ppialign import Comparison

FIGURE_KINDS = ".pdf", ".svg", ".png"

genes_option = click.option("--genes", type=INPUT, metavar="FILE", help="Read the names from this list or table.")


def check_figure(path: str | None) -> None:
    if path and Path(path).suffix.lower() not in FIGURE_KINDS:
        raise click.UsageError(f"the name of a figure must end in {', '.join(FIGURE_KINDS)}; found {path}")


def asked_genes(typed: Sequence[str], path: str | None, comparison: Comparison) -> GeneList:
    """The names that were typed, also with commas between them, and then those of the file."""
    from data_loaders.gene_lists import GeneList, read_genes
    from ppialign.naming.search import rejoined

    networks = list(comparison.networks.values())
    names = [name for row in rejoined(networks, [word.split(",") for word in typed]) for name in row if name.strip()]
    listed = read_genes(path, networks) if path else GeneList([], {})
    return GeneList(names + listed.names, {title: [""] * len(names) + cells for title, cells in listed.columns.items()})
