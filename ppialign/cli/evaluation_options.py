"""The options that score an alignment and show it, shared by `align`, `evaluate`, `predict` and `demo`."""

from __future__ import annotations

import functools
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import click
from cloup import option_group

from ppialign.cli.options import INPUT, OUTPUT
from ppialign.runtime.progress import Progress, silent

if TYPE_CHECKING:
    from evaluation import Evaluation, Scorer
    from ppialign import Network
    from ppialign.model.pairs import Pairs


@dataclass(frozen=True)
class Scoring:
    """What pairs and groups alike are scored against."""

    truth: Sequence[str] = ()
    annotations: Sequence[str] | None = None
    ontology: str | None = None
    all_evidence: bool = False

    @property
    def requested(self) -> bool:
        return any(vars(self).values())

    def read(self, networks: Sequence[Network], annotations: Sequence[str]) -> tuple[Any, list[Any], Any]:
        """The truth, the annotations in each of these files, and the ontology."""
        import data_loaders

        @functools.cache  # one gene2go file serves all networks
        def terms(path: str) -> Any:
            return data_loaders.read_annotations(path, all_evidence=self.all_evidence, networks=networks)

        return (
            data_loaders.read_truth(*self.truth) if self.truth else None,
            list(map(terms, annotations)),
            data_loaders.read_ontology(self.ontology) if self.ontology else None,
        )


@dataclass(frozen=True)
class Assessment(Scoring):
    """What the user asked to have scored and shown."""

    null: int | None = None
    report: str | None = None
    graphml: str | None = None
    figures: str | None = None

    def __post_init__(self) -> None:
        if not self.annotations and (self.ontology or self.all_evidence):
            raise click.UsageError(f"{'--ontology' if self.ontology else '--all-evidence'} needs --annotations A B")

    @property
    def inputs(self) -> list[str]:
        return [*self.truth, *dict.fromkeys(self.annotations or ()), *filter(None, [self.ontology])]

    @property
    def outputs(self) -> list[str]:
        """The files. `figures` is a folder."""
        return [path for path in (self.report, self.graphml) if path]

    def scorer(
        self, network1: Network, network2: Network, similarity: Any = None, seed: int = 0, given_hits: int = 0
    ) -> Scorer:
        """Read the truth and the annotations and join them to the networks, so that a mistake shows before the work.

        `given_hits` counts the rows of a similarity that is joined already.
        """
        from evaluation import Scorer

        truth, annotations, ontology = self.read((network1, network2), self.annotations or ())
        scorer = Scorer(
            network1,
            network2,
            truth=truth,
            similarity=similarity,
            annotations=annotations or None,
            ontology=ontology,
            seed=seed,
        )
        scorer.given_hits = scorer.given_hits or given_hits
        return scorer

    def evaluate(self, scorer: Scorer, alignment: Pairs, progress: Progress = silent, **method: Any) -> Evaluation:
        """Score the alignment. `method` holds the settings and anchors with which --null aligns again."""
        from evaluation import with_null

        result = scorer.evaluate(alignment)
        return with_null(result, self.null, progress=progress, **method) if self.null else result

    def write(self, results: Sequence[Evaluation]) -> None:
        """Write the report, the GraphML and the figures. They compare all results and show the first in detail."""
        import evaluation

        if self.graphml:
            evaluation.write_graphml(results[0].matching, self.graphml)
        if self.report:
            context = click.get_current_context()
            command = shlex.join(["ppialign", str(context.info_name), *context.meta["arguments"]])
            evaluation.write_report(results, self.report, command=command)
        if self.figures:
            evaluation.write_figures(results, self.figures)


def describe_inputs(scorer: Scorer) -> list[str]:
    """Log lines on how much of the truth and the annotations met the networks."""
    inputs, lines = scorer.inputs, []
    if truth := inputs.get("truth"):
        left = f"; left out {truth['unused']:,} that lack a protein in one of the networks" if truth["unused"] else ""
        lines.append(f"Truth: using {truth['used']:,} pairs or groups{left}")
    for facts, network in zip(inputs.get("annotations", ()), scorer.networks, strict=False):
        dropped = ", ".join(f"{count:,} {reason}" for reason, count in facts["dropped"].items())
        lines.append(
            f"{facts['path']}: terms for {facts['annotated_proteins']:,} of {network.n_nodes:,} proteins"
            + (f"; dropped {dropped}" if dropped else "")
            + (f"; {count:,} terms are not in the ontology" if (count := facts["terms_outside_ontology"]) else "")
        )
    return lines


TERM_OPTIONS = (
    click.option("--ontology", type=INPUT, metavar="FILE.obo", help="Count a term's ancestors too, and name terms."),
    click.option("--all-evidence", is_flag=True, help="Keep terms inferred from sequence or from interactions."),
)
_ANNOTATIONS = (
    click.option(
        "--annotations", nargs=2, type=INPUT, metavar="A B", help="GAF, gene2go or IsoBase terms for each network."
    ),
    *TERM_OPTIONS,
)
TRUTH = click.option(
    "--truth", multiple=True, type=INPUT, metavar="FILE", help="Known pairs or ortholog groups, to check the pairs."
)
_NULL = click.option(
    "--null",
    type=click.IntRange(1, 10_000),
    metavar="N",
    help="Align N rewired copies, to show how much of EC and S3 is found anyway.",
)
_VIEWS = (
    click.option("--report", type=OUTPUT, metavar="FILE.html", help="Write a report that opens offline."),
    click.option("--graphml", type=OUTPUT, metavar="FILE", help="Write the merged network for Cytoscape."),
    click.option("--figures", type=click.Path(file_okay=False), metavar="DIR", help="Write each plot as PDF and SVG."),
)


def gathered(command: Callable[..., Any], kind: Any = Assessment) -> Callable[..., Any]:
    """Hand the command one keyword, `assessment`, in place of these options."""

    @functools.wraps(command)
    def run(**options: Any) -> Any:
        own = {field.name: options.pop(field.name) for field in fields(kind) if field.name in options}
        return command(assessment=kind(**own), **options)

    return run


def evaluation_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return option_group("Scoring", TRUTH, *_ANNOTATIONS, _NULL)(option_group("Views", *_VIEWS)(gathered(command)))


def annotation_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return option_group("Annotations", *_ANNOTATIONS)(gathered(command))
