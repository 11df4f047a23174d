"""Open any input as text: plain or compressed, a file or a pipe, read once and within limits."""

from __future__ import annotations

import hashlib
import io
import lzma
import os
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import IO, Any, TextIO

import numpy as np
from isal import isal_zlib
from xopen import xopen

from ppialign.errors import InputError
from ppialign.naming.identifiers import examples
from ppialign.runtime.output import FilePath

Member = str | Callable[[dict[str, str]], str] | None
"""Which file of a zip archive to read: part of its name, or a function that picks it from the start of each."""

MAX_LINE = 16 << 20  # the longest real lines, ortholog groups, are a hundred times shorter
MAX_JSON = 128 << 20  # it is parsed whole, into ten times its size; this holds over a million edges of CX2
MAX_BYTES = 32 << 30  # all of IntAct is under a third of this
MAX_EXPANSION = 200  # real tables expand 5 to 30 times, bombs about 1,000 times
SMALL_FILE = 8 << 20  # any expansion is harmless up to this size
MAX_MEMBERS = 1000  # that are looked into; BioGRID has about 90 organisms

_SIP = 1 << 15  # bytes taken from the file at once
_READ_ERRORS: tuple[Any, ...] = EOFError, OSError, zlib.error, isal_zlib.error, lzma.LZMAError, zipfile.BadZipFile
_checksums: ContextVar[dict[str, tuple[str, int]] | None] = ContextVar("checksums", default=None)


@contextmanager
def checksums() -> Iterator[dict[str, tuple[str, int]]]:
    """Collect the SHA-256 and size of each input that is read inside the block, because a pipe cannot be read again."""
    found: dict[str, tuple[str, int]] = {}
    token = _checksums.set(found)
    try:
        yield found
    finally:
        _checksums.reset(token)


@contextmanager
def open_text(path: FilePath, member: Member = None) -> Iterator[TextIO]:
    """Read UTF-8 text from a path or from "-". Whatever goes wrong with the file itself is an `InputError`."""
    path = os.fspath(path)
    name = "standard input" if path == "-" else path
    try:
        with ExitStack() as stack:
            file = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))  # noqa: PTH123
            stored = _Stored(file, path)
            buffered = _Unhurried(stored, _SIP)
            if buffered.peek(4).startswith((b"PK\x03\x04", b"PK\x05\x06")):
                content = stack.enter_context(_unzip(buffered, name, member))
            else:
                content = stack.enter_context(xopen(buffered, "rb", threads=0))
            limited = _Limited(content, name, stored)
            yield io.TextIOWrapper(io.BufferedReader(limited, 1 << 16), encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = limited.lines - error.object.count(b"\n", error.start) + 1
        raise InputError(f"{name}, line {line}: not UTF-8 text; save the file as UTF-8") from None
    except MemoryError:
        raise InputError(f"{name}: too large for the memory that is free; filter it, or allow more memory") from None
    except _READ_ERRORS as error:
        if isinstance(error, OSError) and error.errno:
            raise InputError(f"{name}: {os.strerror(error.errno).lower()}; give the path of a readable file") from None
        raise InputError(f"{name}: the compressed file is truncated or damaged; download it again") from None


def count_lines(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))  # five times as fast as bytes.count


class _Stored(io.RawIOBase):
    """The bytes as they are stored, counted and hashed."""

    def __init__(self, file: IO[bytes], path: str) -> None:
        self.file, self.path, self.size = file, path, 0
        self.checksums, self.hash = _checksums.get(), hashlib.sha256()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.file.read(wanted := min(len(buffer), _SIP))
        buffer[: len(data)] = data
        self.size += len(data)
        if self.size > MAX_BYTES:
            raise InputError(f"{self.path}: larger than the limit of {MAX_BYTES >> 30} GB; filter it first")
        if self.checksums is not None:
            self.hash.update(data)
            if len(data) < wanted:
                self.checksums[self.path] = self.hash.hexdigest(), self.size
        return len(data)


class _Unhurried(io.BufferedReader):
    """Keeps a decompressor from reading far ahead, which would hide how much its input expands."""

    def readinto(self, buffer: Any) -> int:
        return self.readinto1(buffer)


class _Limited(io.RawIOBase):
    """The bytes after decompression, refused as soon as they pass a limit."""

    def __init__(self, content: IO[bytes], name: str, stored: _Stored) -> None:
        self.content, self.name, self.stored = content, name, stored
        self.size = self.lines = self.line_length = 0
        self.is_json = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.content.read(min(len(buffer), 1 << 20))
        buffer[: len(data)] = data
        self.is_json |= not self.size and re.match(rb"(?:\xef\xbb\xbf)?\s*\[\s*\{", data) is not None
        self.size += len(data)
        self.lines += count_lines(data)
        line_end = max(data.rfind(b"\n"), data.rfind(b"\r"))
        self.line_length = len(data) - line_end - 1 + (self.line_length if line_end < 0 else 0)
        if b"\0" in data or b"\x1f" in data:
            raise InputError(f"{self.name}: binary or UTF-16 data, not UTF-8 text; save it as a UTF-8 text table")
        if self.is_json and self.size > MAX_JSON:
            raise InputError(f"{self.name}: JSON above the limit of {MAX_JSON >> 20} MB; export an edge list")
        if self.line_length > MAX_LINE and not self.is_json:
            limit = f"longer than the limit of {MAX_LINE >> 20} MB"
            raise InputError(f"{self.name}, line {self.lines + 1}: {limit}; write one record a line")
        _check_expansion(self.name, self.stored.size, self.size)
        return len(data)


def _check_expansion(name: str, stored: int, size: int) -> None:
    if size > min(max(SMALL_FILE, MAX_EXPANSION * stored), MAX_BYTES):
        limit = f"the limit of {MAX_EXPANSION} times its size or {MAX_BYTES >> 30} GB"
        raise InputError(f"{name}: expands past {limit}; if it is genuine, decompress and filter it first")


@contextmanager
def _unzip(stream: IO[bytes], name: str, member: Member) -> Iterator[IO[bytes]]:
    # The index of a zip archive is at its end, and a pipe cannot go back.
    with tempfile.SpooledTemporaryFile(256 << 20) as copy:
        shutil.copyfileobj(stream, copy)
        try:
            archive = zipfile.ZipFile(copy)
            names = [n for n in archive.namelist() if not n.endswith("/") and not n.startswith("__MACOSX/")]
            if "[Content_Types].xml" in names or "mimetype" in names:
                from data_loaders.text.workbooks import sheet_as_text

                entries = archive.infolist()
                _check_expansion(name, sum(e.compress_size for e in entries), sum(e.file_size for e in entries))
                content: IO[bytes] = sheet_as_text(archive, copy, name, member if isinstance(member, str) else None)
            else:
                entry = archive.getinfo(_pick(archive, names, name, member))
                _check_expansion(name, entry.compress_size, entry.file_size)
                content = archive.open(entry)
        except InputError:
            raise
        except (RuntimeError, ValueError, OverflowError):  # a password, a method that Python lacks, or a broken index
            raise InputError(f"{name}: an encrypted, unusual or damaged zip archive; unpack it first") from None
        with content:
            yield content


def _pick(archive: zipfile.ZipFile, names: list[str], name: str, member: Member) -> str:
    if not isinstance(member, str):  # IntAct's archive has its negative results beside the network
        names = [n for n in names if not re.search(r"(?i)_negative\.|readme|licen[cs]e", n)] or names
    if callable(member) and 1 < len(names) <= MAX_MEMBERS:
        member = member({n: archive.open(n).read(1 << 17).decode(errors="replace") for n in names})
    part = member.lower().replace(" ", "_") if isinstance(member, str) else ""
    matches = [n for n in names if n == member] or [n for n in names if part in n.lower().replace(" ", "_")]
    if len(matches) != 1:
        found = f"{len(matches)} files" + (f" that match {member!r}" if part else "")
        remedy = "unpack the one to read, or for a network name it with --member"
        raise InputError(f"{name}: the archive has {found} ({examples(matches or names, 100)}); {remedy}")
    return matches[0]
