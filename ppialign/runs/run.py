"""A run as its JSON summary records it, and the way back to its files. docs/outputs.md describes the format."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ppialign.errors import InputError
from ppialign.runs.migration import FORMAT_VERSION, migrate
from ppialign.runtime.output import is_stream

if TYPE_CHECKING:
    from ppialign.runs.archive import Archive

COMMANDS = "align", "align-many", "transfer"  # those whose --json is the summary of a run
ARCHIVE_SUFFIX = ".ppialign"

_KEYS = {"command": list, "options": dict, "inputs": list, "networks": list, "versions": dict}


def archive_path(summary: str | None) -> str | None:
    """Where the archive of a summary is written. One that goes to a pipe has none."""
    return summary + ARCHIVE_SUFFIX if summary and not is_stream(summary) else None


@dataclass(frozen=True, eq=False)
class Run:
    """The summary of a run of any release, in today's format. Its paths are as the user typed them.

    Args:
        path: where the summary was read, or "" if that is not known.
        summary: its keys and values.
        own_archive: how to read the archive, if it is in no file of its own.

    >>> Run.of({"ec": 0.5})  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ppialign.errors.InputError: summary: not the whole summary of a run; give the file that --json wrote for align, ...
    """

    path: str
    summary: Mapping[str, Any]
    own_archive: Callable[[], Archive] | None = None

    @classmethod
    def of(cls, summary: Any, path: str = "") -> Run:
        """Take a summary as `json.load` gives it, and refuse anything else."""
        name = path or "summary"
        try:
            if summary.get("format_version", 0) > FORMAT_VERSION:
                raise InputError(f"{name}: written by a later version of ppialign; upgrade to read it")
            is_whole = all(isinstance(summary[key], kind) for key, kind in _KEYS.items())
            is_whole &= all({"path", "sha256"} <= {*entry} for entry in summary["inputs"])
            if is_whole and summary["command"][1] in COMMANDS and len(summary["networks"]) > 1:
                return cls(path, *migrate(summary))
        except (AttributeError, LookupError, TypeError):
            pass
        remedy = "give the file that --json wrote for align, align-many or transfer"
        raise InputError(f"{name}: not the whole summary of a run; {remedy}")

    @property
    def command(self) -> str:
        return self.summary["command"][1]

    @property
    def options(self) -> dict[str, Any]:
        return self.summary["options"]

    @cached_property
    def checksums(self) -> dict[str, str]:
        return {entry["path"]: entry["sha256"] for entry in self.summary["inputs"]}

    @property
    def archive_places(self) -> list[Path]:
        """The files that may be the run's archive. It may have been renamed with the summary."""
        if not self.summary.get("archive"):
            return []
        beside = [Path(own) for own in [archive_path(self.path)] if own and Path(own).is_file()]
        return list(dict.fromkeys([*beside, *self.places(self.summary["archive"]["path"])]))

    @property
    def has_archive(self) -> bool:
        return self.own_archive is not None or self._packed_archive is not None

    @cached_property
    def _packed_archive(self) -> bytes | None:
        files = map(Path.read_bytes, self.archive_places)
        return next(
            (own for own in files if hashlib.sha256(own).hexdigest() == self.summary["archive"]["sha256"]), None
        )

    @cached_property
    def archive(self) -> Archive | None:
        """What the run found, or None if its archive is gone or is that of another run."""
        from ppialign.runs.archive import unpack_archive
        from ppialign.runs.packing import reporting_damage

        with reporting_damage(self.path or "the summary"):
            if self.own_archive:
                return self.own_archive()
            return unpack_archive(self._packed_archive) if self._packed_archive else None

    def input(self, typed: str) -> str:
        """Where an input is now. One that is gone or has changed is an error."""
        expected, places = self.checksums.get(typed), self.places(typed)
        if found := next((place for place in places if expected in (None, _checksum(place))), None):
            return str(found)
        if places:
            raise InputError(f"{places[0]} has changed since the run in {self.path}; restore it, or align again")
        if is_stream(typed):
            raise InputError(f"{self.path}: the run read {typed} from a pipe; give the inputs as files, without --from")
        raise InputError(f"{self.path}: the run's input {typed} is gone; put it back, or beside the summary")

    def check_copy(self, path: str) -> None:
        """Refuse a file that has the name of an input, and other content."""
        file = Path(path)
        expected = [checksum for typed, checksum in self.checksums.items() if Path(typed).name == file.name]
        if expected and file.is_file() and _checksum(file) not in expected:
            raise InputError(f"{path} has changed since the run in {self.path}; restore it, or align again")

    def places(self, typed: str) -> list[Path]:
        """The files that a path of the run may mean, the most likely first."""
        if is_stream(typed):
            return []
        here, written = Path(self.path).parent, Path(self.options.get("json") or "")
        # The summary may have moved with its inputs. Where it is, less the path that it was written to, is their root.
        moved = here.joinpath(*[".."] * (len(written.parts) - 1)) if not written.is_absolute() else here
        roots = moved, Path(self.summary.get("directory") or here), here, Path()
        places = [*(root / typed for root in roots), here / Path(typed).name]
        return list(dict.fromkeys(_tidy(place) for place in places if place.is_file()))


def _tidy(path: Path) -> Path:
    whole = path.parent.resolve() / path.name
    return whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
