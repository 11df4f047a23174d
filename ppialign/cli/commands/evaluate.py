"""`ppialign evaluate`"""

from __future__ import annotations

from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

import click
from cloup import option_group

from ppialign.cli.commands import evaluate_groups
from ppialign.cli.evaluation_options import Assessment, describe_inputs, evaluation_options
from ppialign.cli.from_run import FromRunCommand, current_run, read_hits, run_alignment
from ppialign.cli.hit_options import SCORE_OPTIONS, check_score_options, similarity_option
from ppialign.cli.messages import Messages
from ppialign.cli.options import (
    INPUT,
    OUTPUT,
    json_option,
    quiet_option,
    seed_option,
    threads_option,
)
from ppialign.cli.outputs import check_outputs
from ppialign.cli.reader_options import describe, network_inputs, read_networks, reader_options
from ppialign.cli.score_table import write_scores

if TYPE_CHECKING:
    import pandas as pd

    from evaluation import Scorer
    from ppialign.model.pairs import Pairs


class _PairsOrGroups(FromRunCommand):
    def make_context(self, info_name: str | None, args: list[str], *parent: Any, **extra: Any) -> Any:
        if any(word.partition("=")[0] in ("--groups", "--species") for word in args):
            return evaluate_groups.command.make_context(
                info_name, ["--help"] if "--help" in args else args, *parent, **extra
            )
        return super().make_context(info_name, args, *parent, **extra)


@click.command("evaluate", cls=_PairsOrGroups, short_help="Score alignments from any tool.")
@click.argument("networks", nargs=2, type=INPUT, metavar="NET1 NET2")
@click.argument("alignments", nargs=-1, required=True, type=INPUT, metavar="ALIGNMENT...")
@option_group("Hits", similarity_option, *SCORE_OPTIONS)
@evaluation_options
@option_group(
    "Output",
    click.option("-o", "--output", type=OUTPUT, metavar="FILE", help="Write the table here, not to standard output."),
    json_option,
    click.option("--differences", type=OUTPUT, metavar="FILE", help="List the pairs on which two alignments differ."),
)
@reader_options
@option_group("Running", seed_option, threads_option, quiet_option)
def command(
    networks: tuple[str, str],
    alignments: tuple[str, ...],
    similarity: str | None,
    score_type: str | None,
    similarity_columns: str | None,
    assessment: Assessment,
    output: str | None,
    json_path: str | None,
    differences: str | None,
    reader: dict[str, Any],
    seed: int,
    threads: int | None,
    messages: Messages,
) -> None:
    """Score alignments and many-to-many tables, beside sequence alone, reciprocal best hits and chance.

    \b
      ppialign evaluate --from run.json --truth orthologs.tsv
      ppialign evaluate yeast.tsv human.tsv alignment.tsv --truth orthologs.tsv
      ppialign evaluate yeast.tsv fly.tsv human.tsv --groups groups.tsv    (for its options, add --help)

    An alignment is two columns of proteins. Many-to-many pairs and groups are scored by precision and recall. The
    table has one row for each. The report and the figures compare all of them and show the first in detail; --graphml
    writes the first.
    """
    check_score_options(click.get_current_context())
    if differences and len(alignments) != 2:
        raise click.UsageError(f"--differences compares two alignments, found {len(alignments)}")
    outputs = [output, json_path, differences, *assessment.outputs]
    inputs = [*network_inputs(networks, reader), *alignments, similarity, *assessment.inputs]
    check_outputs(outputs, inputs, [assessment.figures])
    scorer = read_inputs(networks, reader, (similarity, score_type, similarity_columns), assessment, seed, messages)
    matchings = [read_alignment(path, scorer, messages) for path in alignments]

    method = _method_of_run(scorer) if assessment.null else {}
    first = assessment.evaluate(scorer, matchings[0], messages.progress, threads=threads, **method)
    results = [replace(first, name=alignments[0]), *map(scorer.evaluate, matchings[1:], alignments[1:])]
    if first.null:
        from evaluation.scores.rewiring import against

        results = [against(result, first.null.rewired) if "ec" in result else result for result in results]
    assessment.write(results)
    if differences:
        from evaluation import differing_pairs

        write_frame(differences, differing_pairs(*results))
    write_scores(results, output, json_path, outputs, messages)


def read_inputs(
    paths: tuple[str, str],
    reader: dict[str, Any],
    hits: tuple[str | None, str | None, str | None],
    assessment: Assessment,
    seed: int,
    messages: Messages,
) -> Scorer:
    """`hits` holds the values of --similarity, --score-type and --similarity-columns."""
    first, second = read_networks(paths, reader)
    messages.say(*describe(first), *describe(second))
    similarity = read_hits((first, second), *hits)
    scorer = assessment.scorer(first, second, similarity, seed)
    messages.say(*describe_inputs(scorer))
    return scorer


def read_alignment(path: str, scorer: Scorer, messages: Messages) -> Pairs:
    """Read one-to-one or many-to-many pairs, and warn if they seem to have been made from other networks."""
    from data_loaders.pairs import read_pairs
    from evaluation.scores.topology import misfits
    from ppialign import Matching
    from ppialign.naming.identifiers import examples

    pairs = run_alignment(path, *scorer.networks) or read_pairs(path, *scorer.networks)
    if pairs.skipped:
        shown = examples(f"{a} with {b}" for a, b in pairs.skipped)
        messages.warn(f"{path}: left out {len(pairs.skipped):,} pairs with a protein outside the networks: {shown}")
    if isinstance(pairs, Matching) and (count := misfits(pairs)):
        messages.warn(
            f"{path}: the conserved_interactions of {count:,} of its {len(pairs):,} pairs do not fit the networks as "
            "read, so the results will differ from the run's. It probably had other reader filters, such as "
            "--min-score; repeat them, or use --from RUN.json"
        )
    return pairs


def _method_of_run(scorer: Scorer) -> dict[str, Any]:
    """The settings and the anchors of the run of --from, with which the null model has to align."""
    from data_loaders import read_matching
    from ppialign import Settings

    if not (run := current_run()):
        return {}
    own = {field.name: run.options[field.name] for field in fields(Settings) if field.name in run.options}
    anchors = run.options.get("anchors")
    return {
        "settings": replace(Settings(**own), seed=scorer.seed),
        "anchors": anchors and read_matching(run.input(anchors), *scorer.networks),
    }


def write_frame(path: str, table: pd.DataFrame) -> None:
    from ppialign.tables import write_columns

    write_columns(path, {name: table[name].tolist() for name in table})
