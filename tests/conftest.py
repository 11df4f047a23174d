import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


class DataFolder(type(Path())):
    def __truediv__(self, name):
        if not (path := Path(self, name)).exists():
            pytest.skip(f"PPIALIGN_DATA has no {name}")
        return path


@pytest.fixture(scope="session")
def data():
    """The folder of real data. `data / name` skips the test if that is absent: `fetch benchmarks` gives only some."""
    if not os.environ.get("PPIALIGN_DATA"):
        pytest.skip("PPIALIGN_DATA is not set")
    return DataFolder(os.environ["PPIALIGN_DATA"])


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file. In text, " ; " ends a line."""

    def write(content, name="input.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.replace(" ; ", "\n").encode())
        return path

    return write


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run a command in this process, inside `tmp_path`."""
    from click.testing import CliRunner

    from ppialign.cli.main import main

    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: CliRunner().invoke(
        main, list(map(str, arguments)), catch_exceptions=False, **options
    )


@pytest.fixture(scope="session")
def program():
    """The installed command, for tests that need a process of their own."""
    return str(Path(sys.executable).with_name("ppialign"))
