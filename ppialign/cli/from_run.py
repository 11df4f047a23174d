"""A command that starts from a run: the run's inputs where they are now, and what it found."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from data_loaders.fetch.organisms import parse_source
from ppialign.cli import jobs
from ppialign.cli.hit_options import SEARCH_KEYWORDS
from ppialign.cli.inputs import Inputs
from ppialign.cli.messages import Messages
from ppialign.cli.options import INPUT, Options, is_given
from ppialign.errors import InputError
from ppialign.runs.run import Run

if TYPE_CHECKING:
    from ppialign import Alignment, Comparison, Groups, Matching, Network
    from ppialign.model.predictions import Predictions
    from ppialign.runs.archive import Archive

SPECIES = "networks", "species", "leave_out", "reader"
HITS = "similarity", "pairs", "score_type", "similarity_columns", "sequences", *SEARCH_KEYWORDS
ANNOTATIONS = "annotations", "ontology", "all_evidence"

_FILES = ("networks", "species", "id_map", "info", "similarity", "sequences", "anchors", "truth", *ANNOTATIONS[:2])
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
    views = [run.options.get(name) for name in _VIEWS if not options.get(name)]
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
        if name not in given and name.rstrip("12") not in given
    }
    if not (run.own_archive or run.archive_places):  # then it may have to be repeated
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
    return Inputs.of(options, messages, search=had_hits, has_target=run.command == "transfer")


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


def comparison_of(run: Run, inputs: Inputs) -> Comparison:
    """What the run found, over the networks and the hits as they are read now."""
    from ppialign import as_comparison

    sizes = [(network["nodes"], network["edges"]) for network in run.summary["networks"]]
    is_same = sizes == [(network.n_nodes, network.n_edges) for network in inputs.networks.values()]
    if not is_same:
        inputs.messages.warn(f"the networks as read now differ from those in {run.path}, and so will the results")
    if run.command == "transfer":  # its counterparts follow from the hits at once
        return jobs.compare_target(inputs, run.options)
    found = _moved(run.archive.comparison, inputs, is_same) if run.archive else _found_again(run, inputs, is_same)
    return as_comparison(found, inputs.hits, proteomes=inputs.whole_networks)


def result_name(run: Run, messages: Messages) -> str:
    """What the run's result is called beside others: its table if that is unchanged and whole, or else the summary."""
    if run.command == "transfer":
        return run.path
    table, places = _unchanged_table(run), run.places(run.options.get("output") or "-")
    if places and not table:
        messages.warn(f"{places[0]} has changed since the run; using what {run.path} records")
    return table if table and not run.options.get("min_confidence") else run.path


def can_be_found(run: Run) -> bool:
    """Whether the run's result is stored, or can be made again and checked."""
    return bool(run.summary.get("table_sha256") or run.command == "transfer" or _unchanged_table(run))


def _named_files(options: Options) -> Iterator[str]:
    for name, value in (options | options.get("reader", {})).items():
        if name.rstrip("12") in _FILES and value:
            yield from [value] if isinstance(value, str) else value
    yield from (path for *_, path in options.get("pairs") or ())


def _relocated(run: Run, options: Mapping[str, Any]) -> dict[str, Any]:
    def place(typed: str) -> str:
        return typed if parse_source(typed) else run.input(typed)

    moved = dict(options)
    for name, value in options.items():
        if name.rstrip("12") in _FILES and value:
            moved[name] = place(value) if isinstance(value, str) else list(map(place, value))
    if options.get("pairs"):  # two networks may be named by their paths
        paths = dict(zip(options["networks"], moved["networks"], strict=True))
        moved["pairs"] = [(paths.get(a, a), paths.get(b, b), place(path)) for a, b, path in options["pairs"]]
    return moved


def _moved(stored: Comparison, inputs: Inputs, is_same: bool) -> Matching | Groups:
    """The stored result over the networks as read now. It keeps its counterparts if these are the same."""
    from ppialign.model.one_to_one import as_matching

    networks = list(inputs.networks.values())
    is_same &= all(stored[k].names[: own.n_nodes] == own.names for k, own in enumerate(networks))
    if stored.groups is not None:
        return _moved_groups(stored.groups, inputs.networks, is_same)
    alignment: Any = stored.alignment
    if not is_same:
        return as_matching(alignment, *networks, skip_unknown=True)
    sides = {"network1": networks[0], "network2": networks[1]}
    return replace(alignment, counterparts=replace(alignment.counterparts, **sides), **sides)


def _moved_groups(groups: Groups, named: Mapping[str, Network], is_same: bool) -> Groups:
    import numpy as np

    from ppialign import Groups

    networks = list(named.values())
    if is_same:
        pairs = groups.counterparts.items()
        moved = {(s, t): replace(own, network1=networks[s], network2=networks[t]) for (s, t), own in pairs}
        return replace(groups, networks=named, counterparts=moved)
    nodes = np.empty_like(groups.node)
    for k, (before, now) in enumerate(zip(groups.networks.values(), networks, strict=True)):
        nodes[groups.network == k] = now.locate(before.names)[groups.node[groups.network == k]]
    kept = nodes >= 0
    confidence = np.asarray(groups.confidence)[kept]
    return Groups.spanning(named, groups.group[kept], groups.network[kept], nodes[kept], confidence, groups.names)


def _found_again(run: Run, inputs: Inputs, is_same: bool) -> Matching | Groups:
    """Repeat the run. If that gives another table, as another version may, the run's own table is all that is left."""
    from ppialign.runs.summary import table_checksum

    table, checksum = _unchanged_table(run), run.summary.get("table_sha256")
    if checksum:
        job = jobs.align_pair if run.command == "align" else jobs.align_groups
        found: Alignment | Groups = job(inputs, run.options)
        if table_checksum(found.confident(run.options["min_confidence"])) == checksum:
            return found
        if not table:
            inputs.messages.warn(f"aligning again gives another result than {run.path} records; using the new one")
            return found
    if not table:
        raise InputError(f"{run.path}: the run's table is gone, or went to a pipe; give it after the summary")
    return _checked_table(run, table, inputs, is_same)


def _unchanged_table(run: Run) -> str | None:
    tables, checksum = run.places(run.options.get("output") or "-"), run.summary.get("table_sha256")
    return next((str(table) for table in tables if checksum in (None, _text_checksum(table))), None)


def _text_checksum(table: Path) -> str | None:
    from data_loaders.text.files import checksums, open_text

    with suppress(InputError), checksums(), open_text(table) as file:
        return hashlib.sha256(file.buffer.read()).hexdigest()
    return None


def _checked_table(run: Run, path: str, inputs: Inputs, is_same: bool) -> Matching | Groups:
    """Without a checksum of the table, its counts have to tell whether it has changed."""
    from data_loaders import read_groups, read_matching
    from ppialign.model.conservation import conserved_edges

    summary = run.summary
    if run.command == "align":
        found: Any = read_matching(path, *inputs.networks.values(), skip_unknown=True)
        fits = len(found) == summary["written_pairs"]
        if summary["written_pairs"] == summary["pairs"]:
            fits &= conserved_edges(found).sum() == summary["after_refinement"]["conserved_edges"]
    else:
        found = read_groups(path, inputs.networks)
        fits = (len(found), len(found.group)) == (summary["groups"], summary["proteins"])
    if is_same and not fits:
        raise InputError(f"{path} has changed since the run in {run.path}; restore it, or align again")
    return found
