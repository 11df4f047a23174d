"""The work of the commands that make a run. A run whose archive is gone is repeated through the same functions."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import ppialign
from data_loaders.options import flag
from ppialign.cli.inputs import Inputs
from ppialign.cli.log import describe_annotations
from ppialign.cli.messages import Messages
from ppialign.cli.method_options import settings_of
from ppialign.cli.options import Options
from ppialign.cli.scoring_options import uses_inferred

if TYPE_CHECKING:
    from ppialign import Alignment, Comparison, Groups
    from ppialign.model.functions import Functions
    from ppialign.model.predictions import Predictions


def align_pair(inputs: Inputs, options: Options) -> Alignment:
    first, second = inputs.networks.values()
    return ppialign.align(
        first,
        second,
        inputs.hits.get((0, 1)),
        anchors=inputs.known_pairs,
        shared_ids=shared_ids(options),
        settings=settings_of(options),
        progress=inputs.messages.progress,
    )


def shared_ids(options: Options) -> str | None:
    """Whoever gives a truth is testing the aligner, which must then not see the names."""
    return options.get("shared_ids") or ("unrelated" if options.get("truth") else None)


def align_groups(inputs: Inputs, options: Options) -> Groups:
    groups = ppialign.align_many(
        inputs.networks,
        inputs.hits_by_name,
        level=options["level"],
        settings=settings_of(options),
        progress=inputs.messages.progress,
    )
    return groups.confident(options["min_confidence"]) if options["min_confidence"] else groups


def compare_target(inputs: Inputs, options: Options) -> Comparison:
    from ppialign import transferring

    target, *sources = inputs.networks
    given = inputs.hit_inputs
    searched = inputs.with_sequences if target in inputs.with_sequences else ()
    alone = [name for name in sources if name not in given.species and name not in searched]
    if alone and not given.unjoined:  # a table without hits may be theirs
        remedy = "give --similarity with its hits or known orthologs, or --sequences"
        raise click.UsageError(f"nothing joins {target} with {' or '.join(alone)}; {remedy}")
    return transferring.compare_target(
        inputs.networks,
        inputs.hits_by_name,
        proteomes=inputs.whole_networks,
        settings=settings_of(options),
        progress=inputs.messages.progress,
    )


def check_term_options(inputs: Inputs, options: Options) -> None:
    """Catch the options that would be ignored."""
    uses_inferred(options)
    unused = (
        ["unannotated"] if inputs.annotation_paths else ["unannotated", "experimental_only", "all_evidence", "ontology"]
    )
    for name in unused:
        if options[name] and not _shows_terms(options):
            raise click.UsageError(f"{flag(name)} is about terms; ask for them with --terms, --gaf, --report or --json")


def functions_to_transfer(inputs: Inputs, comparison: Comparison, options: Options) -> Functions | None:
    """The annotations that were given, and those of the named species that then have none, if an output shows terms."""
    from ppialign.cli.named_species import with_downloaded_terms

    is_needed = bool(options["terms"] or options["gaf"])
    if not (_shows_terms(options) or inputs.annotation_paths):  # these also name the complexes
        return None
    networks = list(comparison.networks.values())
    functions = with_downloaded_terms(
        *inputs.terms(networks), networks, inputs.messages, is_needed, uses_inferred(options)
    )
    if is_needed and not (functions and set(functions.annotated) - {0}):
        raise click.UsageError("terms need --annotations for a source, or a source such as string:yeast")
    inputs.messages.say(*describe_annotations(functions) if functions else ())
    return functions


def predict_target(
    comparison: Comparison, functions: Functions | None, options: Options, messages: Messages
) -> Predictions:
    from ppialign.inference.predictions import PARTS, predict_species

    return predict_species(
        comparison,
        0,
        functions,
        top=options["top"],
        parts=[part for part in PARTS if _shows_terms(options) or part != "terms"],
        unannotated_only=options["unannotated"],
        seed=options["seed"],
        threads=options["threads"],
        progress=messages.progress,
    )


def _shows_terms(options: Options) -> bool:
    """A command's `json_path` is `json` in its summary."""
    return any(options.get(name) for name in ("terms", "gaf", "report", "json_path", "json"))
