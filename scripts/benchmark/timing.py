"""Time one command of the installed program."""

from __future__ import annotations

import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path


def time_command(*arguments: object) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak bytes. A command that fails ends the script."""
    program = shutil.which("ppialign", path=sysconfig.get_path("scripts")) or "ppialign"
    line = shlex.join([program, *map(str, arguments)])
    stopwatch = [sys.executable, str(Path(__file__).with_name("stopwatch.py")), line]
    code, seconds, cpu, peak = map(float, subprocess.check_output(stopwatch).split())
    if code:
        sys.exit(f"failed: {line}")
    return seconds, cpu, peak
