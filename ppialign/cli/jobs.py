"""The work of the commands that make a run. A run whose archive is gone is repeated through the same functions."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import ppialign
from ppialign.cli.inputs import Inputs
from ppialign.cli.log import describe_annotations
from ppialign.cli.messages import Messages
from ppialign.cli.method_options import settings_of
from ppialign.cli.options import Options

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


def functions_to_transfer(inputs: Inputs, comparison: Comparison, options: Options) -> Functions | None:
    """The annotations that were given, and those of the named species that then have none, if an output shows terms."""
    from ppialign.cli.named_species import with_downloaded_terms
    from ppialign.cli.scoring_options import uses_inferred

    is_needed = bool(options["terms"] or options.get("gaf"))
    if not (is_needed or inputs.annotation_paths or options.get("report") or _is_stored(options)):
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

    shows_terms = options["terms"] or options["gaf"] or options["report"] or _is_stored(options)
    return predict_species(
        comparison,
        0,
        functions,
        top=options["top"],
        parts=[part for part in PARTS if shows_terms or part != "terms"],
        unannotated_only=options["unannotated"],
        seed=options["seed"],
        threads=options["threads"],
        progress=messages.progress,
    )


def _is_stored(options: Options) -> bool:
    return bool(options.get("json_path") or options.get("json"))  # as a command and as a summary call it
