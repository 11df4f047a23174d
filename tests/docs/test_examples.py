"""The manual's examples run, its links lead somewhere, and its reference tables are complete."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import click
import pytest

from ppialign.cli.main import main

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"(?:^|\| |\$\()(?:\.venv/bin/)?ppialign ([^|)]*)")
OF_OTHER_PROGRAMS = "benchmarks.md", "paper.md", "sequences.md", "workflow.md"  # these also name scripts' options

each_page = pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name)


def check_options(words):
    """For a command on files that only its reader has."""
    command = main
    while isinstance(command, click.Group):
        command = command.get_command(click.Context(command), words.pop(0))
    command.make_parser(click.Context(command)).parse_args(words)


@each_page
def test_examples_run(page, manual, cli, program):
    names = {"__name__": "__main__"}
    for language, block in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(compile(block, str(page), "exec"), names)
        for line in block.replace("\\\n", "").splitlines() if language in ("sh", "bash") else ():
            line = line.partition(" #")[0].strip()
            if not (found := COMMAND.search(line)):
                continue
            words, needs_shell = shlex.split(found[1]), re.search(r"[|<>*]", line)
            if "$" in line or (needs_shell and "fetch" in words):
                check_options(words)
            elif needs_shell:
                environment = os.environ | {"PATH": f"{Path(program).parent}:{os.environ['PATH']}"}
                subprocess.run(["bash", "-o", "pipefail", "-c", line], env=environment, check=True)
            else:
                result = cli(*words)
                assert result.exit_code == 0, f"{line}\n{result.stderr}"


@each_page
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def commands(group=main, names=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield from (
            commands(command, (*names, name)) if isinstance(command, click.Group) else [((*names, name), command)]
        )


def test_every_command_and_option_is_in_the_manual():
    text, absent = "".join(page.read_text() for page in ROOT.glob("docs/*.md")), []
    for names, command in commands():
        options = [param for param in command.params if isinstance(param, click.Option) and not param.hidden]
        for spellings in [[" ".join(names)], *(option.opts + option.secondary_opts for option in options)]:
            if not any(re.search(rf"[` ]{name}(?![\w-])", text) for name in spellings):
                absent.append((*names, spellings[0]))
    assert absent == []


def test_every_option_in_the_manual_exists():
    known = {
        name for _, command in commands() for param in command.params for name in param.opts + param.secondary_opts
    }
    pages = [page for page in ROOT.glob("docs/*.md") if page.name not in OF_OTHER_PROGRAMS]
    named = {name for page in pages for name in re.findall(r"`(--[a-z][\w-]*)", page.read_text())}
    assert named - known - {"--help"} == set()


def test_every_column_and_key_of_the_outputs_is_described(manual, cli):
    cli("align", "yeast.tsv", "human.tsv", "-o", "a.tsv", "--json", "a.json")
    summary, columns = json.loads(Path("a.json").read_text()), Path("a.tsv").read_text().splitlines()[0].split()
    scores = json.loads(cli("evaluate", "yeast.tsv", "human.tsv", "a.tsv", "--json", "-").stdout)
    described = re.findall(r"`(\w+)`", (ROOT / "docs/outputs.md").read_text())
    assert {*columns, *summary, *summary["timings"]} - {*scores, *described} == set()
