"""A command that starts from a run: the run's inputs where they are now, and what it found."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from string import digits
from typing import TYPE_CHECKING, Any

import click

from data_loaders.fetch.organisms import parse_source
from ppialign.cli import jobs
from ppialign.cli.hit_options import SEARCH_KEYWORDS
from ppialign.cli.inputs import Inputs
from ppialign.cli.messages import Messages
from ppialign.cli.options import INPUT, Options, is_given
from ppialign.cli.run_results import comparison_of
from ppialign.runs.run import Run

if TYPE_CHECKING:
    from ppialign.model.predictions import Predictions
    from ppialign.runs.archive import Archive

SPECIES = "networks", "species", "leave_out", "reader"
HITS = "similarity", "pairs", "score_type", "similarity_columns", "sequences", *SEARCH_KEYWORDS
ANNOTATIONS = "annotations", "ontology", "all_evidence"

_FILES = (
    "networks",
    "species",
    "id_map",
    "info",
    "similarity",
    "sequences",
    "anchors",
    "truth",
    "annotations",
    "ontology",
)
_RESULTS = "output", "counterparts", "json"
_VIEWS = "interactions", "modules", "missing", "terms", "gaf", "report", "graphml"

from_option = click.option(
    "--from",
    "run",
    type=INPUT,
    metavar="RUN.json",
    help="Take the networks, the filters, the hits and the result from this summary of a run.",
)


def files_of(run: Run, options: Options) -> list[str]:
    """The files that the run names, which no output may replace. A view may replace the run's view of that name."""
    views = [run.options[name] for name in _VIEWS if run.options.get(name) and not _renews(run, options, name)]
    typed = [*run.checksums, *_named_files(run.options), *map(run.options.get, _RESULTS), *views]
    places = [place for path in filter(None, typed) for place in run.places(path)]
    return [str(path) for path in (Path(run.path), *run.archive_places, *places) if path.is_file()]


def options_from(run: Run, options: Options, wanted: Collection[str]) -> dict[str, Any]:
    """A command's options, with the run's species, hits and `wanted` options. What is typed replaces the run's."""
    context = click.get_current_context()
    typed = {name for name in options if name != "reader" and is_given(context, name)}
    if "similarity" in typed:
        typed.update(HITS if len(run.summary["networks"]) == 2 else ())
    given = options.get("reader", {})
    reader = {
        name: value
        for name, value in run.options.get("reader", {}).items()
        if name not in given and name.rstrip(digits) not in given
    }
    if not run.has_archive:  # then it may have to be repeated
        wanted = [*wanted, "anchors"]
    taken = {name: run.options[name] for name in (*SPECIES, *HITS, *wanted) if name in run.options.keys() - typed}
    named = set(_named_files(run.options))
    for path in run.checksums:  # files that come unnamed, such as STRING's info, must be unchanged too
        if path not in named and run.places(path):
            run.input(path)
    return {**options, **_relocated(run, taken), "reader": _relocated(run, reader) | given}


def start(typed: Options, messages: Messages, wanted: Collection[str] = ()) -> tuple[dict[str, Any], Inputs, Run]:
    """The options and the inputs of a command with --from, and its run."""
    from data_loaders.runs import read_run

    run = read_run(typed["run"])
    options = options_from(run, typed, wanted)
    return options, inputs_from(run, options, messages), run


def inputs_from(run: Run, options: Options, messages: Messages) -> Inputs:
    """`options` are what `options_from` returns. A run that used no hits is not searched for any."""
    had_hits = run.command != "align" or bool(run.summary.get("similarity"))
    options = {**options, "cache": True}  # a run is started from many times
    inputs = Inputs.of(options, messages, search=had_hits, has_target=run.command == "transfer")
    if inputs.species:  # the table leads to the files beside it, which in a copy of the project are not the run's own
        for path in (path for row in inputs.rows for path in (row.network, *(hits for _, hits in row.hits))):
            run.check_copy(path)
    return inputs


def open_archive(run: Run, messages: Messages) -> Archive:
    """What the run found: from its archive, or else from its inputs."""
    from ppialign.runs.archive import Archive

    if run.archive:
        return run.archive
    messages.say(f"{run.path} has no archive beside it; reading the run's inputs again")
    is_transfer = run.command == "transfer"
    inputs = inputs_from(run, options_from(run, {}, ANNOTATIONS if is_transfer else ()), messages)
    comparison = comparison_of(run, inputs)
    if not is_transfer:
        return Archive(comparison)

    def predictions() -> Predictions:
        functions = jobs.functions_to_transfer(inputs, comparison, run.options)
        return jobs.predict_target(comparison, functions, run.options, messages)

    return Archive(comparison, predictions)


def _renews(run: Run, options: Options, view: str) -> bool:
    return bool(options.get(view)) and Path(options[view]).resolve() in map(Path.resolve, run.places(run.options[view]))


def _named_files(options: Options) -> Iterator[str]:
    for name, value in (options | options.get("reader", {})).items():
        if name.rstrip(digits) in _FILES and value:
            yield from [value] if isinstance(value, str) else value
    yield from (path for *_, path in options.get("pairs") or ())


def _relocated(run: Run, options: Mapping[str, Any]) -> dict[str, Any]:
    def place(typed: str) -> str:
        return typed if parse_source(typed) else run.input(typed)

    moved = dict(options)
    for name, value in options.items():
        if name.rstrip(digits) in _FILES and value:
            moved[name] = place(value) if isinstance(value, str) else list(map(place, value))
    if options.get("pairs"):  # two networks may be named by their paths
        paths = dict(zip(options["networks"], moved["networks"], strict=True))
        moved["pairs"] = [(paths.get(a, a), paths.get(b, b), place(path)) for a, b, path in options["pairs"]]
    return moved
