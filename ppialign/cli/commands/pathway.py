"""`ppialign pathway`"""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

import click
from cloup import option_group

from ppialign.cli import from_run
from ppialign.cli.genes import asked_genes, check_figure, genes_option
from ppialign.cli.inputs import Inputs
from ppialign.cli.log import describe_annotations
from ppialign.cli.messages import Messages, printable
from ppialign.cli.options import (
    INPUT,
    OUTPUT,
    Options,
    RecordedCommand,
    is_given,
    json_option,
    quiet_option,
    seed_option,
    threads_option,
)
from ppialign.cli.outputs import check_outputs, write_json
from ppialign.cli.scoring_options import ANNOTATION_OPTIONS
from ppialign.naming.identifiers import examples
from ppialign.runtime.output import is_standard_output

if TYPE_CHECKING:
    from ppialign import Comparison
    from ppialign.model.functions import Functions
    from ppialign.runs.archive import Archive
    from ppialign.runs.run import Run

_OUTPUTS = "output", "interactions", "suggested", "figure", "json_path"


@click.command("pathway", cls=RecordedCommand, short_help="Ask whether a pathway, complex or pull-down is conserved.")
@click.argument("path", type=INPUT, metavar="RUN.json")
@click.argument("typed", nargs=-1, metavar="GENE...")
@option_group(
    "One set",
    genes_option,
    click.option("--interactions", type=OUTPUT, metavar="FILE", help="Write which species have each interaction."),
    click.option("--suggested", type=OUTPUT, metavar="FILE", help="Write the proteins that it should perhaps include."),
    click.option("--figure", type=OUTPUT, metavar="FILE", help="Draw it in each species, as .pdf, .svg or .png."),
    click.option("--draw-suggested", is_flag=True, help="Draw the suggested proteins too."),
    click.option("--grid", is_flag=True, help="Draw a grid of members by species, as for a large set."),
)
@option_group(
    "Many sets",
    click.option("--sets", type=INPUT, metavar="FILE.gmt", help="Test each set of this file."),
    click.option("--go-terms", is_flag=True, help="Test each GO term of the run's annotations, or of --annotations."),
    click.option("--run-modules", is_flag=True, help="Test each module of the run."),
    *ANNOTATION_OPTIONS,
)
@option_group(
    "Either",
    click.option("--species", metavar="NAME", help="Whose genes they are, by name or number.  [default: the best fit]"),
    click.option("-o", "--output", type=OUTPUT, metavar="FILE", help="Write the table of members, or that of sets."),
    json_option,
    seed_option,
    threads_option,
    quiet_option,
)
def command(path: str, messages: Messages, **options: Any) -> None:
    """Show a set's members and interactions in each species, and test whether it is conserved.

    \b
      ppialign pathway run.json SEC3 SEC5 SEC6 SEC8 EXO70 EXO84 --figure exocyst.pdf
      ppialign pathway run.json --genes preys.tsv -o members.tsv
      ppialign pathway run.json --sets ReactomePathways.gmt -o pathways.tsv

    RUN.json is the summary of align, align-many or transfer. The genes are of one species.
    """
    is_one_set = bool(options["typed"] or options["genes"])
    options["go_terms"] = options["go_terms"] or bool(options["annotations"])
    _check_options(options, is_one_set)
    from data_loaders.runs import read_run

    run = read_run(path)
    read = [path, options["genes"], options["sets"], *options["annotations"], options["ontology"]]
    check_outputs([options[name] for name in _OUTPUTS], [*read, *from_run.files_of(run, {})])
    archive = from_run.open_archive(run, messages)
    if is_one_set:
        _answer(archive, options, messages)
    else:
        _test_sets(run, archive, options, messages)


def _check_options(options: Options, is_one_set: bool) -> None:
    if [is_one_set, bool(options["sets"]), options["go_terms"], options["run_modules"]].count(True) != 1:
        raise click.UsageError(
            "give one of these: genes after RUN.json or in --genes FILE, --sets, --go-terms, --run-modules"
        )
    needs = dict.fromkeys(("interactions", "suggested", "figure"), (is_one_set, "one set of genes"))
    needs |= dict.fromkeys(("draw_suggested", "grid"), (bool(options["figure"]), "--figure"))
    needs |= dict.fromkeys(("ontology", "all_evidence"), (options["go_terms"], "--go-terms or --annotations"))
    for name, (is_met, need) in needs.items():
        if options[name] and not is_met:
            raise click.UsageError(f"--{name.replace('_', '-')} needs {need}")
    check_figure(options["figure"])


def _answer(archive: Archive, options: Options, messages: Messages) -> None:
    from evaluation import look_up_pathway
    from evaluation.lookup.pathway_text import pathway_lines
    from ppialign.tables import write_frame

    names, columns = asked_genes(options["typed"], options["genes"], archive.comparison)
    pathway = look_up_pathway(archive, names, species=options["species"], columns=columns, seed=options["seed"])
    messages.close()
    if options["figure"]:
        from evaluation.lookup.pathway_drawing import write_pathway_figure

        write_pathway_figure(pathway, options["figure"], suggested=options["draw_suggested"], grid=options["grid"])
    tables = {"output": pathway.members, "interactions": pathway.interactions, "suggested": pathway.suggested}
    for name, table in tables.items():
        if options[name]:
            write_frame(options[name], table)
    if options["json_path"]:
        parts = {
            name: getattr(pathway, name).to_dict("records")
            for name in ("members", "interactions", "tests", "suggested")
        }
        write_json(options["json_path"], {"species": pathway.species, **parts, "remarks": pathway.remarks})
    if not _prints_a_file(options):
        click.echo("\n".join(map(printable, pathway_lines(pathway))))
    elif left_out := pathway.members.query("status not in ('found', 'repeated')")["query"].tolist():
        messages.warn(f"no protein of {pathway.species[0]} is found for {examples(left_out, 10)}")


def _test_sets(run: Run, archive: Archive, options: Options, messages: Messages) -> None:
    from data_loaders import read_gene_sets
    from evaluation import conserved_sets
    from ppialign.tables import write_frame

    takes_runs_seed = options["run_modules"] and not is_given(click.get_current_context(), "seed")
    table = conserved_sets(
        archive,
        read_gene_sets(options["sets"]) if options["sets"] else None,
        annotations=_functions(run, archive.comparison, options, messages) if options["go_terms"] else None,
        modules=options["run_modules"],
        species=options["species"],
        seed=run.options.get("seed", 0) if takes_runs_seed else options["seed"],
        threads=options["threads"],
    )
    for species, verdicts in table.groupby("species", sort=False)["verdict"]:
        counts = ", ".join(f"{count:,} {verdict}" for verdict, count in Counter(verdicts).most_common())
        messages.say(f"In {species}: {counts}")
    if options["json_path"]:
        write_json(options["json_path"], table.to_dict("records"))
    if options["output"] or not _prints_a_file(options):
        write_frame(options["output"] or "-", table)


def _functions(run: Run, comparison: Comparison, options: Options, messages: Messages) -> Functions:
    """The annotations that were typed, or else the run's, or else those of its named species."""
    from ppialign.cli.named_species import with_downloaded_terms

    networks = list(comparison.networks.values())
    typed = {name: options[name] for name in from_run.ANNOTATIONS}
    if options["annotations"]:  # then the run's networks need not be where they were
        if not typed["ontology"] and run.options.get("ontology"):
            typed["ontology"] = run.input(run.options["ontology"])
        inputs = Inputs(rows=[], reader={}, messages=messages, search=None, has_target=False, **typed)
    else:
        inputs = from_run.inputs_from(run, from_run.options_from(run, typed, from_run.ANNOTATIONS), messages)
    if inputs.annotation_paths:
        functions = inputs.functions(networks, inferred=False)
    else:
        functions = with_downloaded_terms(*inputs.terms(networks), networks, messages, is_needed=True, inferred=False)
    if not functions:
        raise click.UsageError(f"{run.path} was made without GO terms; give them with --annotations")
    messages.say(*describe_annotations(functions))
    return functions


def _prints_a_file(options: Options) -> bool:
    return any(options[name] and is_standard_output(options[name]) for name in _OUTPUTS)
