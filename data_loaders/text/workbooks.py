"""A sheet of an .xlsx workbook as tab-separated text, so that every reader takes workbooks."""

from __future__ import annotations

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO, NamedTuple

from python_calamine import CalamineError, CalamineWorkbook

from ppialign.errors import InputError
from ppialign.naming.identifiers import examples

MAX_CELLS = 12_000_000  # a full sheet of 11 columns; calamine holds every cell of a sheet, empty ones too
MAX_XML = 600 << 20  # about what that many cells take

_REFERENCE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,9})(\d{1,12})""")
_ERROR_TYPE = re.compile(rb"""t=["']e["'](?=[^<>]{0,200}>)""")


class _Survey(NamedTuple):
    cells: int  # from A1 to the last row and column of all sheets; one far cell would make calamine abort
    has_errors: bool


def sheet_as_text(archive: zipfile.ZipFile, file: IO[bytes], name: str, sheet: str | None) -> IO[bytes]:
    """The only sheet that has cells, or the one whose name contains `sheet`."""
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError(f"{name}: a document, but no .xlsx workbook; save the table as .xlsx, CSV or TSV")
    size = sum(entry.file_size for entry in archive.infolist())
    if size > MAX_XML or (survey := _survey(archive)).cells > MAX_CELLS:
        limit = f"the limit of {MAX_CELLS:,} cells or {MAX_XML >> 20} MB"
        raise InputError(f"{name}: a workbook above {limit}; save the sheet as CSV or TSV")
    file = _with_errors_as_text(archive) if survey.has_errors else file
    file.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(file)
        sheets = {title: workbook.get_sheet_by_name(title, load_merged_cells=False) for title in workbook.sheet_names}
        titles = [title for title, cells in sheets.items() if cells.start is not None]
        matches = [t for t in titles if t == sheet] or [t for t in titles if (sheet or "").lower() in t.lower()]
        if len(matches) != 1:
            found = f"{len(matches)} sheets with cells" + (f" that match {sheet!r}" if sheet else "")
            remedy = "save the one to read by itself, or for a network name it with --member"
            raise InputError(f"{name}: the workbook has {found} ({examples(matches or titles, 20)}); {remedy}")
        text = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        for row in sheets[matches[0]].iter_rows():
            writer.writerow(map(_text, row))
            if text.buffer.tell() > MAX_XML:  # many cells can share one long string
                raise InputError(f"{name}: a sheet above the limit of {MAX_XML >> 20} MB; save it as CSV or TSV")
    except CalamineError:
        raise InputError(f"{name}: a damaged workbook; save it again, or save the sheet as CSV or TSV") from None
    text.seek(0)
    return text.detach()


def _text(value: object) -> str:
    """A sheet holds gene 7157 as a float."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).replace("\n", " ")


def _survey(archive: zipfile.ZipFile) -> _Survey:
    cells, has_errors = 0, False
    for entry in archive.infolist():
        rows, letters = 0, {b""}
        for data in _pieces(archive, entry):
            found = _REFERENCE.findall(data)
            letters |= {column for column, _ in found}
            rows = max(rows, *map(int, {row for _, row in found}), 0)
            has_errors |= bool(_ERROR_TYPE.search(data))
        widths = (sum(26**k * (letter - 64) for k, letter in enumerate(column.upper()[::-1])) for column in letters)
        cells += rows * max(1, *widths)
    return _Survey(cells, has_errors)


def _with_errors_as_text(archive: zipfile.ZipFile) -> IO[bytes]:
    """A copy of the workbook in which `#N/A` is text, as in a CSV file. Calamine would give an empty cell."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as written:
        for entry in archive.infolist():
            with written.open(entry.filename, "w") as content:
                for data in _pieces(archive, entry):
                    content.write(_ERROR_TYPE.sub(b't="str"', data))
    return copy


def _pieces(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    """Some megabytes of XML at a time, cut at the end of a tag."""
    rest = b""
    with archive.open(entry) as content:
        while data := content.read(1 << 22):
            data = rest + data
            end = data.rfind(b">") + 1 or len(data)
            rest = data[end:]
            yield data[:end]
    yield rest
