"""What a command notes about itself while it runs, and how it stores a run."""

from __future__ import annotations

import hashlib
import os
import shlex
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from ppialign.cli.inputs import Inputs
from ppialign.cli.options import is_given, typed_arguments
from ppialign.cli.outputs import check_outputs, write_json
from ppialign.cli.views import view_paths
from ppialign.runs.run import Run, archive_path
from ppialign.runtime.output import open_output

if TYPE_CHECKING:
    from ppialign import Comparison, Network
    from ppialign.model.predictions import Predictions


class Record:
    """The command line, the checksums of what is read, and the time that each part takes."""

    def __init__(self) -> None:
        self._context, self._last = click.get_current_context(), time.perf_counter()
        self._seconds: dict[str, float] = {}
        self._files: dict[str, tuple[str, int]] = {}
        self._networks: Mapping[str, Network] = {}
        self._results: Mapping[str, Any] = {}
        self._run: Run | None = None
        self.command = ["ppialign", str(self._context.command.name), *typed_arguments(self._context)]

    @property
    def command_line(self) -> str:
        return shlex.join(self.command)

    def begin(self, inputs: Inputs, *outputs: str | None) -> str:
        """Check the outputs of a command that makes a run, start noting what it reads, and say where its table goes."""
        options = self._context.params
        output, summary = options["output"], options["json_path"]
        if summary == "-" and not is_given(self._context, "output"):  # the summary was asked for in place of the table
            output = os.devnull
        written = [output, *outputs, summary, archive_path(summary), *view_paths(options)]
        check_outputs(written, inputs.paths, [options.get("figures")])
        if summary:
            from data_loaders.text.files import checksums

            self._files = self._context.with_resource(checksums())
        return output

    def lap(self, name: str) -> None:
        """Add the time since the last lap to `name`."""
        start, self._last = self._last, time.perf_counter()
        self._seconds[name] = self._seconds.get(name, 0.0) + self._last - start

    def note(self, inputs: Inputs, results: Mapping[str, Any], run: Run | None = None) -> None:
        """Take down what the summary says of the inputs and the results. `run` is where the results came from."""
        from ppialign.runs.summary import hit_keys

        self._networks, self._run = inputs.networks, run
        self._results = {**results, **hit_keys(inputs.tables, inputs.hits)}
        self.lap("evaluation")

    @property
    def summary(self) -> Mapping[str, Any]:
        """That of the run which made the results, as far as it has come."""
        from ppialign.runs.summary import summarise
        from ppialign.runtime.threads import allowed_threads

        if self._run:
            return self._run.summary
        options = dict(sorted(self._context.params.items()))
        options["json"], options["quiet"] = options.pop("json_path"), options.pop("messages").quiet
        options["threads"] = allowed_threads(options["threads"])
        return summarise(self._results, self._networks, self.command, options, self._files, self._seconds)

    def store(self, comparison: Comparison, predictions: Predictions | None = None) -> None:
        """Write the summary of --json, after the archive whose checksum it holds."""
        if not (path := self._context.params["json_path"]):
            return
        from ppialign.runs.archive import pack_archive

        archive = None
        if beside := archive_path(path):
            packed = pack_archive(comparison, predictions)
            with open_output(beside, binary=True) as file:
                file.write(packed)
            archive = {"path": beside, "sha256": hashlib.sha256(packed).hexdigest()}
        self.lap("views")
        write_json(path, {**self.summary, "archive": archive})
