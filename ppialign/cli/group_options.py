"""The options that score groups and show them, shared by `align-many` and `evaluate --groups`."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click
from cloup import option_group

from ppialign.cli.evaluation_options import TERM_OPTIONS, TRUTH, Scoring, gathered
from ppialign.cli.many_inputs import Inputs
from ppialign.cli.options import INPUT, OUTPUT

if TYPE_CHECKING:
    from evaluation import Evaluation, Scorer
    from ppialign import Network


@dataclass(frozen=True)
class GroupAssessment(Scoring):
    """What the user asked to have scored and shown."""

    interactions: str | None = None
    modules: str | None = None
    missing: str | None = None
    report: str | None = None
    graphml: str | None = None

    @property
    def inputs(self) -> list[str | None]:
        return [*self.truth, self.ontology]

    @property
    def outputs(self) -> list[str | None]:
        return [self.interactions, self.modules, self.missing, self.report, self.graphml]

    def scorer(self, networks: Mapping[str, Network], inputs: Inputs) -> Scorer:
        """Read the truth and the annotations and join them to the networks, so that a mistake shows before the work."""
        from evaluation import Scorer

        paths = {name: row.annotations for name, row in zip(networks, inputs.rows, strict=True) if row.annotations}
        if len(paths) < 2 and (self.ontology or self.all_evidence):
            raise click.UsageError(f"{'--ontology' if self.ontology else '--all-evidence'} needs --annotations")
        truth, terms, ontology = self.read([*networks.values()], [*paths.values()] if len(paths) > 1 else ())
        annotations = dict(zip(paths, terms, strict=True)) if terms else None
        return Scorer.of(networks, truth=truth, annotations=annotations, ontology=ontology)

    def write(self, results: Sequence[Evaluation], seed: int) -> None:
        """The report compares all results. It shows the first in detail, as the other files do."""
        import evaluation
        from evaluation.groups import tables
        from ppialign.tables import write_columns

        groups = results[0].groups
        modules = (
            evaluation.find_group_modules(groups, results[0].functions, seed) if self.modules or self.report else []
        )
        if self.interactions:
            write_columns(self.interactions, tables.interaction_columns(groups))
        if self.missing:
            write_columns(self.missing, tables.missing_columns(groups))
        if self.modules:
            write_columns(self.modules, tables.module_columns(groups, modules))
        if self.graphml:
            evaluation.write_graphml(groups, self.graphml)
        if self.report:
            context = click.get_current_context()
            command = shlex.join(["ppialign", str(context.info_name), *context.meta["arguments"]])
            evaluation.write_group_report(results, self.report, modules=modules, command=command)


_ANNOTATIONS = click.option(
    "--annotations",
    multiple=True,
    type=INPUT,
    metavar="FILE...",
    help="GAF, gene2go or IsoBase terms for each network.",
)
_VIEWS = (
    click.option("--interactions", type=OUTPUT, metavar="FILE", help="Write which species have each interaction."),
    click.option("--modules", type=OUTPUT, metavar="FILE", help="Write the modules that all or some species have."),
    click.option("--missing", type=OUTPUT, metavar="FILE", help="Write the interactions that one species lacks."),
    click.option("--report", type=OUTPUT, metavar="FILE.html", help="Write a report that opens offline."),
    click.option("--graphml", type=OUTPUT, metavar="FILE", help="Write the network of the groups for Cytoscape."),
)


def group_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options, and hand the command one keyword, `assessment`, in their place."""
    with_views = option_group("Results", *_VIEWS)(gathered(command, GroupAssessment))
    return option_group("Scoring", TRUTH, _ANNOTATIONS, *TERM_OPTIONS)(with_views)
