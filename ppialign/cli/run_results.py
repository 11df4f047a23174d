"""What a run found: from its archive, or else by repeating it, or else from its table."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ppialign.cli import jobs
from ppialign.cli.inputs import Inputs
from ppialign.cli.messages import Messages
from ppialign.errors import InputError
from ppialign.runs.migration import fits_counts
from ppialign.runs.run import Run

if TYPE_CHECKING:
    from ppialign import Comparison, Groups, Matching


def comparison_of(run: Run, inputs: Inputs) -> Comparison:
    """What the run found, over the networks and the hits as they are read now."""
    from ppialign import as_comparison
    from ppialign.runs.moving import moved

    sizes = [(network["nodes"], network["edges"]) for network in run.summary["networks"]]
    is_same = sizes == [(network.n_nodes, network.n_edges) for network in inputs.networks.values()]
    if not is_same:
        inputs.messages.warn(f"the networks as read now differ from those in {run.path}, and so will the results")
    if run.command == "transfer":  # its counterparts follow from the hits at once
        return jobs.compare_target(inputs, run.options)
    if run.archive:
        found = moved(run.archive.comparison, inputs.networks, is_same)
    else:
        found = _found_again(run, inputs, is_same)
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


def _found_again(run: Run, inputs: Inputs, is_same: bool) -> Matching | Groups:
    """Repeat the run. If that gives another table, as another version may, the run's own table is all that is left."""
    from data_loaders import read_groups, read_matching
    from ppialign.runs.summary import table_checksum

    table, is_pair = _unchanged_table(run), run.command == "align"
    if checksum := run.summary.get("table_sha256"):
        again = jobs.align_pair(inputs, run.options) if is_pair else jobs.align_groups(inputs, run.options)
        if table_checksum(again.confident(run.options["min_confidence"])) == checksum:
            return again
        if not table:
            inputs.messages.warn(f"aligning again gives another result than {run.path} records; using the new one")
            return again
    if not table:
        raise InputError(f"{run.path}: the run's table is gone, or went to a pipe; give it after the summary")
    networks = inputs.networks
    found = read_matching(table, *networks.values(), skip_unknown=True) if is_pair else read_groups(table, networks)
    if is_same and not (checksum or fits_counts(run.summary, found)):
        raise InputError(f"{table} has changed since the run in {run.path}; restore it, or align again")
    return found


def _unchanged_table(run: Run) -> str | None:
    tables, checksum = run.places(run.options.get("output") or "-"), run.summary.get("table_sha256")
    return next((str(table) for table in tables if checksum in (None, _text_checksum(table))), None)


def _text_checksum(table: Path) -> str | None:
    from data_loaders.text.files import checksums, open_text

    with suppress(InputError), checksums(), open_text(table) as file:
        return hashlib.sha256(file.buffer.read()).hexdigest()
    return None
