"""`ppialign predict`"""

from __future__ import annotations

from typing import Any

import click
from cloup import option_group

from ppialign.cli.commands.evaluate import read_alignment, read_inputs, write_frame
from ppialign.cli.evaluation_options import Assessment, annotation_options
from ppialign.cli.from_run import FromRunCommand
from ppialign.cli.hit_options import SCORE_OPTIONS, check_score_options, similarity_option
from ppialign.cli.messages import Messages
from ppialign.cli.options import INPUT, OUTPUT, Fraction, output_option, quiet_option
from ppialign.cli.outputs import check_outputs
from ppialign.cli.reader_options import network_inputs, reader_options
from ppialign.errors import InputError
from ppialign.runtime.output import is_standard_output


@click.command("predict", cls=FromRunCommand, short_help="Predict interactions, GO terms and conserved modules.")
@click.argument("networks", nargs=2, type=INPUT, metavar="NET1 NET2")
@click.argument("alignment", type=INPUT)
@option_group(
    "Output",
    output_option,
    click.option("--terms", type=OUTPUT, metavar="FILE", help="Write the GO terms to transfer; needs --annotations."),
    click.option("--modules", type=OUTPUT, metavar="FILE", help="Write the conserved modules."),
)
@option_group(
    "Ranking",
    click.option("--min-confidence", type=Fraction(), metavar="C", help="Use only the pairs that reach C."),
    click.option("--top", type=click.IntRange(min=1), metavar="N", help="Keep the best N rows of each table."),
)
@option_group("Hits (to rank pairs that have no confidence)", similarity_option, *SCORE_OPTIONS)
@annotation_options
@reader_options
@option_group("Running", quiet_option)
def command(
    networks: tuple[str, str],
    alignment: str,
    output: str,
    terms: str | None,
    modules: str | None,
    similarity: str | None,
    score_type: str | None,
    similarity_columns: str | None,
    min_confidence: float | None,
    top: int | None,
    assessment: Assessment,
    reader: dict[str, Any],
    messages: Messages,
) -> None:
    """Rank the interactions that one species has and the other lacks, and write them as a table.

    \b
      ppialign predict --from run.json -o interactions.tsv
      ppialign predict yeast.tsv human.tsv alignment.tsv -o interactions.tsv \\
          --modules modules.tsv --annotations sgd.gaf human.gaf --terms terms.tsv

    ALIGNMENT may also be many-to-many, such as the table of `align --counterparts`.
    """
    check_score_options(click.get_current_context())
    if terms and not assessment.annotations:
        raise click.UsageError("--terms needs --annotations A B")
    if assessment.annotations and not (terms or modules):
        raise click.UsageError("--annotations is only used for --terms FILE and --modules FILE; add one of them")
    inputs = [*network_inputs(networks, reader), alignment, similarity, *assessment.inputs]
    check_outputs([output, terms, modules], inputs)
    import evaluation
    from data_loaders import held_in_input
    from ppialign.model.pair_evidence import with_alternatives

    scorer = read_inputs(networks, reader, (similarity, score_type, similarity_columns), assessment, 0, messages)
    matching = counterparts = read_alignment(alignment, scorer, messages)
    if min_confidence:
        if matching.confidence is None:
            raise InputError(f"{alignment}: no confidence column, which --min-confidence needs; leave the option out")
        counterparts = with_alternatives(matching).confident(min_confidence)
        matching = matching.confident(min_confidence)
    hits = scorer.hits
    interactions = evaluation.predict_interactions(matching, hits, top=top, in_input=held_in_input)
    if held := interactions["in_input"].tolist().count(True):
        messages.say(f"{held:,} predicted interactions are in the input already, but did not pass its filters")
    tables = [("Interactions", output, interactions)]
    if terms:
        tables.append(("Terms", terms, evaluation.predict_terms(matching, scorer.functions, None, hits, top=top)))
    if modules:
        tables.append(("Modules", modules, evaluation.conserved_modules(counterparts, scorer.functions, top=top)))
    # Standard output comes last, so that `| head` does not cost the files.
    for title, path, table in sorted(tables, key=lambda item: is_standard_output(item[1])):
        write_frame(path, table)
        messages.say(f"{title}: {len(table):,}")
