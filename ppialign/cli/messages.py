"""What a command says on standard error: progress bars on a terminal, plain lines elsewhere."""

from __future__ import annotations

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

LOG_INTERVAL = 10.0  # seconds between the lines of one task, which keeps an hour's log readable


def printable(text: str) -> str:
    """One line, in which a name from a file cannot move the cursor or colour the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


class _Relay(logging.Handler):
    def __init__(self, say: Callable[[str], None], warn: Callable[[str], None]) -> None:
        super().__init__()
        self._say, self._warn = say, warn

    def emit(self, record: logging.LogRecord) -> None:
        tell = self._warn if record.levelno >= logging.WARNING else self._say
        tell(record.getMessage())


class Messages:
    def __init__(self, quiet: bool = False) -> None:
        self.quiet = quiet
        self._lock = threading.RLock()
        self._task: str | None = None
        self._logged = 0.0
        self._bar: Any = None

    @contextmanager
    def session(self) -> Iterator[Messages]:
        """Pass on what the library logs, such as that it is compiling, and leave no progress bar behind."""
        logger, handler = logging.getLogger("ppialign"), _Relay(self.say, self.warn)
        level = logger.level
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        try:
            yield self
        finally:
            logger.removeHandler(handler)
            logger.setLevel(level)
            self.close()

    def say(self, *lines: str) -> None:
        """Print lines, unless the run is quiet."""
        for line in () if self.quiet else lines:
            self._print(line)

    def warn(self, text: str) -> None:
        """Print a line that the user must see, however quiet the run."""
        self._print(f"Warning: {text}")

    def progress(self, task: str, done: int, total: int) -> None:
        """The `Progress` callback to give to the library."""
        if self.quiet:
            return
        with self._lock:
            is_new, self._task = task != self._task, task
            if sys.stderr.isatty():
                self._draw(task, done, total, is_new)
            elif is_new or time.monotonic() - self._logged > LOG_INTERVAL:
                self._logged = time.monotonic()
                self._print(
                    f"{task} ..." if is_new else f"{task}: {done / total:.0%}" if total else f"{task}: {done:,}"
                )

    def close(self) -> None:
        """Take the progress bar off the screen."""
        with self._lock:
            if self._bar is not None:
                self._bar.close()
                self._bar = None

    def _print(self, text: str) -> None:
        with self._lock:
            self.close()
            click.echo(printable(text), err=True)

    def _draw(self, task: str, done: int, total: int, is_new: bool) -> None:
        from tqdm import tqdm

        if is_new or self._bar is None:
            self.close()
            layout = "{l_bar}{bar}| {elapsed}<{remaining}" if total else "{desc} ... {elapsed}"
            self._bar = tqdm(desc=printable(task), total=total or None, initial=done, bar_format=layout, leave=False)
        self._bar.update(done - self._bar.n)
        if total and done >= total:
            self.close()


def current_messages() -> Messages:
    """Those of the command that is running."""
    context = click.get_current_context(silent=True)
    return (context and context.params.get("messages")) or Messages()
