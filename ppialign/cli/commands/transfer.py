"""`ppialign transfer`"""

from __future__ import annotations

from typing import Any

import click
from cloup import option_group

from ppialign.cli import jobs, log
from ppialign.cli.commands.similarity import SEARCH_OPTIONS
from ppialign.cli.hit_options import EVIDENCE_OPTIONS
from ppialign.cli.inputs import Inputs
from ppialign.cli.messages import Messages
from ppialign.cli.options import (
    INPUT,
    OUTPUT,
    RecordedCommand,
    json_option,
    output_option,
    quiet_option,
    seed_option,
    threads_option,
)
from ppialign.cli.reader_options import reader_options
from ppialign.cli.record import Record
from ppialign.cli.scoring_options import PREDICTING_OPTIONS, SPECIES_OPTIONS
from ppialign.cli.views import view_option
from ppialign.many.limits import MOST_NETWORKS


@click.command("transfer", cls=RecordedCommand, short_help="Give a species interactions, complexes and GO terms.")
@click.argument("networks", nargs=-1, type=INPUT, metavar="TARGET SOURCE...")
@option_group("Evidence", *SPECIES_OPTIONS, *EVIDENCE_OPTIONS)
@option_group(
    "Output",
    output_option,
    click.option("--modules", type=OUTPUT, metavar="FILE", help="Write the target's complexes, a member a row."),
    click.option("--terms", type=OUTPUT, metavar="FILE", help="Write the target's GO terms."),
    click.option("--gaf", type=OUTPUT, metavar="FILE", help="Write the likely terms as GAF, marked as inferred."),
    click.option("--unannotated", is_flag=True, help="Give terms only to proteins that have none yet."),
    click.option("--top", type=click.IntRange(min=1), metavar="N", help="Keep the best N of each table."),
    view_option("report"),
    json_option,
)
@option_group("Annotations (those of a named species are downloaded)", *PREDICTING_OPTIONS)
@option_group("Searching the sequences", *SEARCH_OPTIONS)
@reader_options
@option_group("Running", seed_option, threads_option, quiet_option)
def command(messages: Messages, **options: Any) -> None:
    """Predict the interactions, complexes and GO terms of a species from the species that have them.

    \b
      ppialign transfer mine.fa string:yeast string:human -o interactions.tsv --report report.html
      ppialign transfer mine.ids yeast.tsv --similarity hits.tsv --annotations sgd.gaf --terms terms.tsv

    TARGET is a FASTA file, a list of ids or a network. Each of the 1 to 19 sources is a network, and needs hits or
    known orthologs with the target, or sequences. The table has the interactions that the target lacks.
    """
    record, inputs = Record(), Inputs.of(options, messages, has_target=True)
    if not 2 <= len(inputs.rows) <= MOST_NETWORKS:
        raise click.UsageError(f"give a target and 1 to {MOST_NETWORKS - 1} sources, found {len(inputs.rows) - 1}")
    jobs.check_term_options(inputs, options)
    output = record.begin(inputs, options["terms"], options["gaf"])

    from ppialign.tables import write_frame

    record.lap("start")
    inputs.require_evidence("the target needs hits with its sources")
    record.lap("networks")
    comparison = jobs.compare_target(inputs, options)
    messages.say(*log.describe_hits(inputs))
    record.lap("similarity")
    functions = jobs.functions_to_transfer(inputs, comparison, options)
    found = jobs.predict_target(comparison, functions, options, messages)
    log.tell_expectation(inputs, found)
    record.lap("predictions")

    joined = {"annotations": functions.inputs if functions else []}
    record.note(inputs, {"expectation": found.expectation, "joined": joined})
    if options["modules"]:
        write_frame(options["modules"], found.complexes)
    if options["terms"] and found.terms is not None:
        write_frame(options["terms"], found.terms)
    if options["gaf"] and functions and found.terms is not None:
        from ppialign.inference.gaf import write_gaf

        taxon = comparison[0].origin.details.get("taxon")
        write_gaf(found.terms, comparison[0], options["gaf"], taxon, ontology=functions.ontology)
    if options["report"]:
        from evaluation import write_report
        from ppialign.runs.methods import methods_paragraph

        write_report(
            comparison,
            options["report"],
            predictions=[found],
            functions=functions,
            command=record.command_line,
            methods=methods_paragraph(record.summary),
        )
    record.store(comparison, found)
    messages.close()
    write_frame(output, found.interactions)
