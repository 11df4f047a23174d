"""Refuse outputs that cannot be written before the work starts, and write JSON."""

from __future__ import annotations

import json
import math
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click

from ppialign.runtime.output import FilePath, is_standard_output, is_stream, open_output

_FIGURES = ".pdf", ".svg"


def check_outputs(
    outputs: Iterable[FilePath | None],
    inputs: Iterable[FilePath | None] = (),
    folders: Iterable[FilePath | None] = (),
) -> None:
    """Refuse an output that is an input, is named twice or cannot be written. None stands for an option not given.

    `folders` are output folders, which need not exist yet. Nothing is created.
    """
    sources = ["/dev/stdin" if path == "-" else os.fspath(path) for path in inputs if path is not None]
    if sources.count("/dev/stdin") > 1:
        raise click.UsageError("only one input can be standard input; give the others as files")
    read = {_identity(path) for path in sources if Path(path).is_file()}
    new_folders = [Path(os.path.realpath(folder)) for folder in folders if folder is not None]
    for folder in new_folders:
        with _refusing(folder):
            _check_folder(next(path for path in (folder, *folder.parents) if path.exists()), folder)
    written: set[object] = set()
    for path in outputs:
        if path is None or os.fspath(path) == os.devnull:
            continue
        with _refusing(path):
            if not is_stream(path):
                _check_file(path, new_folders)
            identity = _identity(path)
        if identity in read:
            raise click.UsageError(f"{path} is also an input, or a file of the run; choose another path for the output")
        if identity in written:
            place = "standard output" if is_standard_output(path) else path
            raise click.UsageError(f"two outputs would go to {place}; give each a file of its own")
        written.add(identity)


@contextmanager
def _refusing(output: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise click.UsageError(f"cannot write {output}: {error.strerror}; choose another path") from None


def _identity(path: FilePath) -> object:
    """The same for every name of one file, through links too."""
    file = Path("/dev/stdout" if is_standard_output(path) else path)
    if file.is_file():
        return file.stat().st_dev, file.stat().st_ino
    return file if is_stream(path) else file.resolve()


def _check_file(path: FilePath, new_folders: list[Path]) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        Path(path).stat()  # fails on a loop of links
    target = Path(path).resolve()
    if target.is_dir() or target in new_folders or os.fspath(path).endswith(os.sep):
        raise click.UsageError(f"cannot write {path}: it is a folder; give a file name")
    if target.exists() and not os.access(target, os.W_OK):
        raise click.UsageError(f"cannot write {path}: it is read-only; choose another path")
    if target.parent not in new_folders:
        _check_folder(target.parent, path)
    elif target.suffix.lower() in _FIGURES:  # which figures there will be is known only after the work
        raise click.UsageError(f"cannot write {path}: a figure in that folder may replace it; choose another path")


def _check_folder(folder: Path, output: FilePath) -> None:
    if not folder.is_dir():
        raise click.UsageError(f"cannot write {output}: there is no folder {folder}; create it or choose another path")
    tempfile.TemporaryFile(dir=folder).close()


def write_json(path: FilePath, document: Mapping[str, Any] | list[Any]) -> None:
    """Write strict JSON: arrays become lists, paths text, and NaN and infinities null."""
    with open_output(path) as file:
        file.write(json.dumps(_plain(document), indent=2, default=os.fspath) + "\n")


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_plain(item) for item in (value if isinstance(value, list | tuple) else sorted(value))]
    return None if isinstance(value, float) and not math.isfinite(value) else value
