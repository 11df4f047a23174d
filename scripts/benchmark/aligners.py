"""Every aligner is a shell line, which runs as a timed process of its own."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import sysconfig
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ppialign import InputError

PPIALIGN = shutil.which("ppialign", path=sysconfig.get_path("scripts")) or "ppialign"
LIBRARIES = "faq", "graspologic"
SEQUENCE_ALONE = "sequence-alone"
INPUTS = "network1", "network2", "similarity"
THREAD_VARIABLES = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"
OUTPUT, LOG = "alignment.tsv", "log.txt"
HERE = Path(__file__).parent


@dataclass(frozen=True)
class Aligner:
    name: str
    template: str = ""  # another program's line, with placeholders
    words: tuple[str, ...] = ()  # a built-in aligner's own arguments

    def line(self, values: dict[str, str], has_similarity: bool) -> str:
        if self.template:
            # Braces that hold no placeholder, as in awk, stay as they are.
            return re.sub(rf"\{{({'|'.join(values)})\}}", lambda found: shlex.quote(values[found[1]]), self.template)
        shared = ["output", "seed" if self.name in LIBRARIES else "threads"]
        if has_similarity:
            shared.append("similarity")
        options = [f"--{name}={values[name]}" for name in shared]
        # The user's options come last, so that they win.
        program, own = self.words[:2], self.words[2:]
        return shlex.join([*program, values["network1"], values["network2"], *options, *own])


def parse_aligner(text: str, graspologic_python: str) -> Aligner:
    """Understand `ppialign [OPTIONS]`, the name of a library, or `NAME=COMMAND`."""
    if text in LIBRARIES:
        python = graspologic_python if text == "graspologic" else sys.executable
        return Aligner(text, words=(python, str(HERE / "libraries.py"), f"--library={text}"))
    if named := re.fullmatch(r"(\w[\w.+-]*)=(.*)", text, re.DOTALL):
        name, template = named.groups()
        if name in ("ppialign", SEQUENCE_ALONE, *LIBRARIES):
            raise InputError(f"{name} names a built-in aligner; give the command another name")
        if not all(f"{{{needed}}}" in template for needed in ("network1", "network2", "output")):
            raise InputError(f"the command of {name} must hold {{network1}}, {{network2}} and {{output}}")
        return Aligner(name, template)
    with suppress(ValueError):  # an open quote
        if (words := shlex.split(text))[:1] == ["ppialign"]:
            return Aligner(shlex.join(words), words=(PPIALIGN, "align", "--quiet", *words[1:]))
    raise InputError(f"expected ppialign with any options, {', '.join(LIBRARIES)} or NAME=COMMAND; found {text!r}")


def run(aligner: Aligner, inputs: Path, folder: Path, seed: int, threads: int, limit: float) -> dict[str, Any]:
    """Align a copy of the input in `folder`. Return the status, and the time and memory that it took."""
    folder.mkdir()
    values = {name: str(shutil.copy(inputs / f"{name}.tsv", folder)) for name in INPUTS}
    values |= {"output": str(folder / OUTPUT), "threads": str(threads), "seed": str(seed)}
    line = aligner.line(values, Path(values["similarity"]).stat().st_size > 0)
    with (
        (folder / LOG).open("wb") as log,
        subprocess.Popen(
            [sys.executable, "-I", "-S", HERE / "stopwatch.py", line],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            env=os.environ | dict.fromkeys(THREAD_VARIABLES, str(threads)),
            start_new_session=True,
        ) as stopwatch,
    ):
        try:
            reading = stopwatch.communicate(timeout=limit)[0].split()
        except subprocess.TimeoutExpired:
            return {"status": "timeout", "note": f"stopped after {limit:g} s"}
        finally:  # whatever the aligner started would slow the next run down
            with suppress(ProcessLookupError):
                os.killpg(stopwatch.pid, signal.SIGKILL)
    if not reading:
        return {"status": "failed", "note": "killed by a signal"}
    code, seconds, cpu_seconds, peak = map(float, reading)
    cost = {"seconds": seconds, "cpu_seconds": cpu_seconds, "peak_mb": peak / 1e6}
    if code == 0 and (folder / OUTPUT).is_file():
        return {"status": "ok", **cost}
    said = (folder / LOG).read_text(encoding="utf-8", errors="replace").strip().splitlines()[-1:]
    return {"status": "failed", "note": ": ".join([f"exit code {code:g}" if code else "no output", *said]), **cost}
