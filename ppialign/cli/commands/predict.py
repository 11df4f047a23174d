"""`ppialign predict`"""

from __future__ import annotations

from typing import Any

import click
from cloup import option_group

from ppialign.cli import from_run, run_results
from ppialign.cli.foreign_results import read_result
from ppialign.cli.hit_options import SCORE_OPTIONS, similarity_option
from ppialign.cli.inputs import Inputs
from ppialign.cli.log import describe_annotations
from ppialign.cli.messages import Messages
from ppialign.cli.options import INPUT, OUTPUT, Fraction, PairCommand, output_option, quiet_option
from ppialign.cli.outputs import check_outputs
from ppialign.cli.reader_options import reader_options
from ppialign.cli.scoring_options import PREDICTING_OPTIONS, uses_inferred
from ppialign.cli.views import write_modules
from ppialign.errors import InputError
from ppialign.naming.species_names import species_position
from ppialign.runtime.output import is_standard_output


@click.command("predict", cls=PairCommand, short_help="Predict interactions, GO terms and conserved modules.")
@click.argument("files", nargs=-1, type=INPUT, metavar="NET1 NET2 ALIGNMENT")
@from_run.from_option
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
    click.option(
        "--bench",
        metavar="SPECIES",
        help="List experiments for one species, by its name or number: no pair that its file holds at any score, "
        "and no complex filling the list.",
    ),
)
@option_group("Hits (to rank pairs that have no confidence)", similarity_option, *SCORE_OPTIONS)
@option_group("Annotations", *PREDICTING_OPTIONS)
@reader_options
@option_group("Running", quiet_option)
def command(files: tuple[str, ...], messages: Messages, **options: Any) -> None:
    """Rank the interactions that a species lacks and the others suggest, and write them as a table.

    \b
      ppialign predict --from run.json -o interactions.tsv
      ppialign predict yeast.tsv human.tsv alignment.tsv -o interactions.tsv \\
          --modules modules.tsv --annotations sgd.gaf human.gaf --terms terms.tsv

    ALIGNMENT may also be many-to-many, such as the table of `align --counterparts`.
    """
    output, terms, modules, top = (options[name] for name in ("output", "terms", "modules", "top"))
    run, protected = None, list[str]()
    if options["run"] and len(files) <= 1:
        wanted = [*from_run.ANNOTATIONS, "experimental_only"] if terms or modules else []
        options, inputs, run = from_run.start(options, messages, wanted)
        protected = from_run.files_of(run, options)
    elif len(files) == 3 and not options["run"]:
        inputs, files = Inputs.of(options | {"networks": files[:2]}, messages), files[2:]
    else:
        raise click.UsageError("give two networks and an alignment, or --from RUN.json and at most one alignment")
    if terms and not (inputs.annotation_paths or inputs.has_named_species):
        raise click.UsageError("--terms needs --annotations")
    if inputs.annotations and not (terms or modules):
        raise click.UsageError("--annotations is only used for --terms FILE and --modules FILE; add one of them")
    check_outputs([output, terms, modules], [*inputs.paths, *files, *protected])
    import evaluation
    from data_loaders import held_in_input
    from ppialign.cli.named_species import with_downloaded_terms
    from ppialign.tables import write_frame

    comparison = run_results.comparison_of(run, inputs) if run and not files else read_result(inputs, files[0])
    networks, functions = list(comparison.networks.values()), None
    if terms:
        functions = with_downloaded_terms(*inputs.terms(networks), networks, messages, True, uses_inferred(options))
        if not functions:
            raise click.UsageError("--terms needs --annotations")
    elif modules:
        functions = inputs.functions(networks, uses_inferred(options))
    messages.say(*describe_annotations(functions) if functions else ())
    if options["min_confidence"]:
        result = comparison.alignment if comparison.groups is None else comparison.groups
        if result is not None and result.confidence is None:
            raise InputError(f"{files[0]}: no confidence column, which --min-confidence needs; leave the option out")
        comparison = comparison.confident(options["min_confidence"])

    target = species_position(options["bench"], comparison.species, "--bench") if options["bench"] else None
    if target is None and inputs.has_target:  # a transfer's sources were never compared with each other
        target = 0
    interactions = evaluation.predict_interactions(
        comparison, top=top, in_input=held_in_input, target=target, bench=bool(options["bench"])
    )
    if held := interactions["in_input"].tolist().count(True):
        messages.say(f"{held:,} predicted interactions are in the input already, but did not pass its filters")
    tables = [("Interactions", output, interactions)]
    if terms:
        tables.append(("Terms", terms, evaluation.predict_terms(comparison, functions, top=top, target=target)))
    if modules:
        seed = run.options["seed"] if run else 0  # so that they are numbered as in the run's report
        messages.say(f"Modules: {write_modules(modules, comparison, functions, seed, top):,}")
    # Standard output comes last, so that `| head` does not cost the files.
    for title, path, table in sorted(tables, key=lambda item: is_standard_output(item[1])):
        write_frame(path, table)
        messages.say(f"{title}: {len(table):,}")
