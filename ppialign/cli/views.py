"""The files that show a result, for any number of species."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click
from cloup import option_group

from ppialign.cli.options import OUTPUT, Options

if TYPE_CHECKING:
    from evaluation import Evaluation
    from ppialign import Comparison
    from ppialign.model.functions import Functions

FILES = {
    "interactions": ("FILE", "Write which species have each interaction."),
    "modules": ("FILE", "Write the modules that two species or more have."),
    "missing": ("FILE", "Write the interactions that one species lacks and most others have."),
    "report": ("FILE.html", "Write a report that opens offline."),
    "graphml": ("FILE", "Write the merged network for Cytoscape."),
}


def view_option(name: str) -> Any:
    if name == "figures":
        folder = click.Path(file_okay=False)
        return click.option("--figures", type=folder, metavar="DIR", help="Write each plot as PDF and SVG.")
    return click.option(f"--{name}", type=OUTPUT, metavar=FILES[name][0], help=FILES[name][1])


def view_options(*names: str) -> Any:
    return option_group("Views", *map(view_option, names))


def view_paths(options: Options) -> list[str | None]:
    """The files. `figures` is a folder."""
    return [options.get(name) for name in FILES]


def asks_for_scores(options: Options) -> bool:
    return any(options.get(name) for name in (*FILES, "figures", "truth", "annotations", "null"))


def write_views(results: Sequence[Evaluation], options: Options, command: str, summary: Mapping[str, Any]) -> None:
    """The report and the figures compare all results. They show the first in detail, as the other files do."""
    import evaluation
    from evaluation.groups import tables
    from ppialign.runs.methods import methods_paragraph
    from ppialign.tables import write_columns

    first, comparison = results[0], results[0].comparison
    if options.get("interactions"):
        write_columns(options["interactions"], tables.interaction_columns(comparison))
    if options.get("missing"):
        write_columns(options["missing"], tables.missing_columns(comparison))
    if options.get("modules"):
        write_modules(options["modules"], comparison, first.functions, options["seed"])
    if options.get("graphml"):
        evaluation.write_graphml(comparison, options["graphml"])
    if options.get("report"):
        evaluation.write_report(results, options["report"], command=command, methods=methods_paragraph(summary))
    if options.get("figures"):
        evaluation.write_figures(results, options["figures"])


def write_modules(
    path: str, comparison: Comparison, functions: Functions | None, seed: int, top: int | None = None
) -> int:
    """Write the table of modules, which lists an alignment's pair by pair, and return how many there are."""
    import evaluation
    from evaluation.groups.tables import module_columns
    from ppialign.tables import write_columns, write_frame

    if comparison.alignment is not None:
        write_frame(path, table := evaluation.conserved_modules(comparison, functions, top=top, seed=seed))
        return len(table)
    modules = evaluation.find_modules(comparison, seed, functions)[:top]
    write_columns(path, module_columns(comparison, modules))
    return len(modules)
