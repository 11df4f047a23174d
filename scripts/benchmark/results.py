"""A row for each run in a CSV file, and their means as Markdown."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from ppialign.tables import guard

Row = dict[str, Any]

# Column: its heading and format in Markdown.
QUALITY = {
    "nc": ("NC", ".3f"),
    "s3": ("S3", ".3f"),
    "functional_pairs": ("functional pairs", ",.0f"),
    "seconds": ("seconds", ",.2f"),
    "peak_mb": ("peak MB", ",.0f"),
}
CONFIDENCE = {
    "calibration_error": ("calibration error", ".3f"),
    "confident": ("pairs at 0.9 or more", ".1%"),
    "confident_right": ("of those, right", ".1%"),
    "coherence_low": ("coherence, lowest third", ".3f"),
    "coherence_middle": ("middle", ".3f"),
    "coherence_high": ("highest", ".3f"),
}
OTHERS = "cpu_seconds", "threads", "pairs", "ec", "ics", "max_nc", "functional_coherence"
COLUMNS = "case", "aligner", "seed", "status", *QUALITY, *OTHERS, *CONFIDENCE, "note"


def csv_cells(row: Row) -> list[object]:
    values = (row.get(column) for column in COLUMNS)
    return [guard(v) if isinstance(v, str) else round(v, 5) if isinstance(v, float) else v for v in values]


def markdown(rows: Sequence[Row]) -> str:
    """Means over the runs that finished: a table of quality and cost, and one of confidence if any aligner gave it."""
    tables = [_table(rows, QUALITY)]
    if with_confidence := [row for row in rows if "confident" in row]:
        tables.append(_table(with_confidence, CONFIDENCE))
    return "\n\n".join(tables)


def _table(rows: Sequence[Row], columns: dict[str, tuple[str, str]]) -> str:
    repeats: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        repeats.setdefault((row["case"], row["aligner"]), []).append(row)
    shown = {name: style for name, style in columns.items() if any(row.get(name) is not None for row in rows)}
    lines = [["case", "aligner", "runs", *(heading for heading, _ in shown.values())]]
    lines.append(["---"] * 3 + ["---:"] * len(shown))
    for (case, aligner), runs in repeats.items():
        counts = Counter(run["status"] for run in runs)
        tally = ", ".join(f"{count} {status}".removesuffix(" ok") for status, count in counts.items())
        cells = [case, re.sub(r"[\\|`*_<\[&]", r"\\\g<0>", " ".join(aligner.split())), tally]
        for name, (_, style) in shown.items():
            values = [run[name] for run in runs if run["status"] == "ok" and run.get(name) is not None]
            cells.append(format(fmean(values), style) if values else "")
        lines.append(cells)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
