"""Before a run, remove the results that it outdates, so that none outlasts a failure. Users' own files stay."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

RESULTS = Path("results")
ALIGNMENT_FILES = "alignment.tsv", "alignment.log"


def remove_stale(workflow: Any, pairs: Collection[str], aligners: Collection[str], has_tables: bool) -> None:
    """`pairs` and `aligners` are the folders that the table and the settings call for."""
    stale = [Path(file) for job in workflow.dag.needrun_jobs() for file in job.output]
    planned = {job.rule.name for job in workflow.dag.jobs}
    for rule in workflow.rules:
        if rule.name in ("groups", "transfer", "summary") and rule.name not in planned and "all" in planned:
            stale += map(Path, [*rule.output, *rule.log])
        stale += _of_other_pairs([*rule.output, *rule.log], pairs)
    for log in RESULTS.glob("*--*/*/alignment.log"):
        if log.parent.name not in aligners or log.parent.parent.name not in pairs:
            stale += map(log.with_name, ALIGNMENT_FILES)
    if not has_tables:
        stale += [RESULTS / "hits.log", *RESULTS.glob("hits/*--*"), RESULTS / "hits/.snakemake_timestamp"]
    for path in filter(Path.is_file, stale):
        path.unlink()
    for folder in sorted({folder for path in stale for folder in path.parents if RESULTS in folder.parents})[::-1]:
        with suppress(OSError):  # it is not empty
            folder.rmdir()


def _of_other_pairs(patterns: Iterable[Any], pairs: Collection[str]) -> Iterator[Path]:
    others = [folder.name for folder in RESULTS.glob("*--*") if folder.name not in pairs]
    for pattern in patterns:
        if "pair" in pattern.get_wildcard_names():
            yield from (Path(pattern.apply_wildcards({"pair": name})) for name in others)
