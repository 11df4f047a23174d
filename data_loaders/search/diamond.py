"""The engine that runs DIAMOND, once in each direction."""

from __future__ import annotations

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from data_loaders.search.matches import Matches, among_best, pair_keys
from data_loaders.search.proteins import Proteins
from ppialign.errors import InputError
from ppialign.runtime.progress import Progress
from ppialign.runtime.threads import Workers

COLUMNS = "qseqid", "sseqid", "qstart", "sstart", "qend", "send", "bitscore"
# The default mode misses most distant homologs. A proteome's index fits in memory in one chunk, which is faster.
OPTIONS = "--very-sensitive", "-c1", "--quiet", "--outfmt", "6", *COLUMNS
# From this version on, DIAMOND stops at a peptide such as GTGG unless it gets an option that older ones refuse.
CHECKS_FOR_DNA = 2, 0, 10


def version() -> str | None:
    """The version of the DIAMOND on PATH, or None unless there is one of version 2 or later."""
    found = shutil.which("diamond") and re.match(r"diamond version (\d+)(\S*)", _run("version").stdout)
    return f"DIAMOND {found[1]}{found[2]}" if found and int(found[1]) >= 2 else None


def search(
    pairs: Sequence[tuple[Proteins, Proteins]], max_hits: int, evalue: float, pool: Workers, progress: Progress
) -> Iterator[Matches]:
    """The hits of each pair of proteomes."""
    options = [*OPTIONS, "--max-target-seqs", max_hits, "--evalue", evalue, "--threads", pool.count]
    if tuple(map(int, re.findall(r"\d+", version() or ""))) >= CHECKS_FOR_DNA:
        options.append("--ignore-warnings")
    for first, second in pairs:
        progress("Running DIAMOND", 0, 2)
        forward = _blastp(first, second, options)
        progress("Running DIAMOND", 1, 2)
        hits = Matches.joined([forward, _blastp(second, first, options).mirrored()])
        hits = hits.select(hits.best_of_each(pair_keys(hits.records)))
        progress("Running DIAMOND", 2, 2)
        yield hits.select(among_best(hits.records, hits.bits, max_hits))


def _blastp(queries: Proteins, targets: Proteins, options: Sequence[object]) -> Matches:
    with tempfile.TemporaryDirectory(prefix="ppialign-") as folder:
        files = Path(folder, "queries.faa"), Path(folder, "targets.faa")
        for file, side in zip(files, (queries, targets), strict=True):
            # Numbers stand in for the ids, which DIAMOND might cut short.
            file.write_text("".join(f">{n}\n{sequence}\n" for n, sequence in enumerate(side.sequences)))
        run = _run("blastp", "--query", files[0], "--db", files[1], "--tmpdir", folder, *options)
    if run.returncode:
        reason = run.stderr.strip().rpartition("\n")[2] or f"exit status {run.returncode}"
        raise InputError(f"DIAMOND failed ({reason}); try --engine builtin")
    *numbers, bits = np.fromstring(run.stdout, sep=" ").reshape(-1, len(COLUMNS)).T
    records, starts, ends = np.split(np.array(numbers, np.intp), 3)
    return Matches.ordinary(records, starts - 1, ends - 1, bits)


def _run(*arguments: object) -> subprocess.CompletedProcess[str]:
    """An exception while it waits, Ctrl-C included, kills the child. `subprocess.run` would not see it out."""
    command = ["diamond", *map(str, arguments)]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, text=True, errors="replace"
    ) as child:
        try:
            output, errors = child.communicate()
        finally:
            child.kill()
            child.wait()
    return subprocess.CompletedProcess(command, child.returncode, output, errors)
