"""The JSON summary of a run."""

from __future__ import annotations

import json
import os

from data_loaders.text.files import open_text
from ppialign.errors import InputError
from ppialign.runs.run import ARCHIVE_SUFFIX, Run
from ppialign.runtime.output import FilePath

MAX_SUMMARY = 1 << 30  # characters; a summary that holds two networks at the limit of aliases needs about half
PIECE = 1 << 20  # characters at a time, since reading reserves all that it is asked for


def read_run(path: FilePath) -> Run:
    """Read the summary that `--json` wrote for `align`, `align-many` or `transfer`, in any release.

    Args:
        path: The file, or "-" for standard input.

    Returns:
        The run, which `look_up` takes. Its `archive.comparison` is what it found.

    >>> _ = open("scores.json", "w").write("{}")
    >>> read_run("scores.json")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ppialign.errors.InputError: scores.json: not the whole summary of a run; ...
    """
    if (name := os.fspath(path)).endswith(ARCHIVE_SUFFIX):
        raise InputError(f"{name} is the archive of a run; give its summary, {name.removesuffix(ARCHIVE_SUFFIX)}")
    with open_text(path) as file:
        name, pieces = file.name, [file.read(PIECE)]
        while pieces[0].lstrip().startswith("{") and pieces[-1] and len(pieces) * PIECE < MAX_SUMMARY:
            pieces.append(file.read(PIECE))
    try:
        summary = json.loads("".join(pieces))
    except (ValueError, RecursionError):
        summary = None
    return Run.of(summary, name)
