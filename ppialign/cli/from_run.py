"""--from RUN.json, which gives a command the inputs, the filters and the alignment of an earlier run."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from data_loaders.fetch.organisms import parse_source
from ppialign.cli.commands.similarity import SEARCH_KEYWORDS
from ppialign.cli.messages import current_messages
from ppialign.cli.options import INPUT, RecordedCommand
from ppialign.cli.outputs import FURTHER_INPUTS
from ppialign.cli.species import own_hits
from ppialign.errors import InputError

if TYPE_CHECKING:
    from data_loaders.runs import SavedRun
    from ppialign import Matching, Network, Similarity

_RUN, _ALIGNMENT = "saved run", "its alignment"  # keys of the context's `meta`
_HITS = "similarity", "score_type", "similarity_columns"
_ANNOTATIONS = "annotations", "ontology", "all_evidence"
_FILES = "id_map", "info", "similarity", "truth", "annotations", "ontology"


class FromRunCommand(RecordedCommand):
    """A command whose arguments and defaults can come from a run. What is typed beside --from replaces the run's."""

    def __init__(self, *arguments: Any, params: list[click.Parameter], **options: Any) -> None:
        text = "Take the networks, the filters, the hits and the alignment from this summary of `align --json`."
        own = click.Option(["--from", "run"], type=INPUT, metavar="RUN.json", expose_value=False, help=text)
        super().__init__(*arguments, params=[*params, own], **options)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options_alone = click.Command(self.name, params=[p for p in self.params if isinstance(p, click.Option)])
        given, files, _ = options_alone.make_parser(ctx).parse_args(list(args))
        first: list[str] = []
        if "run" in given and not {"-h", "--help"} & {*args}:
            run = open_run(given["run"])
            names = {str(param.name) for param in self.params}
            # Annotations serve `predict` only for some of its outputs.
            unused = () if "truth" in names or {"terms", "modules"} & {*given} else _ANNOTATIONS
            ctx.default_map = run_options(run, names.difference(unused), given)
            first = [*network_paths(run), *_alignment_argument(run, names, files)]
        remaining = super().parse_args(
            ctx, [*(f"./{path}" if path[1:] and path[0] == "-" else path for path in first), *args]
        )
        ctx.meta["arguments"] = list(args)
        return remaining


def open_run(path: str) -> SavedRun:
    """Read a summary, and make it the run of the current command."""
    from data_loaders.runs import SavedRun

    meta = click.get_current_context().meta
    meta[_RUN], meta[FURTHER_INPUTS] = SavedRun.read(path), [path] * (path != "-")
    return meta[_RUN]


def network_paths(run: SavedRun) -> list[str]:
    """The run's networks. The files that come with them unnamed, such as STRING's info, must be unchanged too."""
    reader = run.options.get("reader", {})
    named = {path for name, value in (run.options | reader).items() for path in _listed(value) if isinstance(path, str)}
    for path in run.checksums:
        if path not in named and run.places(path):
            run.input(path)
    return list(map(run.input, run.options["networks"]))


def run_options(run: SavedRun, wanted: Collection[str], given: Collection[str] = ()) -> dict[str, Any]:
    """The run's values of the `wanted` options that are not `given`, with the files where they are now."""
    own = {name: run.options.get(name) for name in (*_HITS, *_ANNOTATIONS, "truth", "seed")}
    replaced = {*given, *(_HITS if "similarity" in given else ()), *(name + side for name in given for side in "12")}
    values = {
        name: value
        for name, value in (own | run.options.get("reader", {})).items()
        if name in wanted and name not in replaced and value not in (None, [])
    }
    return values | {
        name: list(map(run.input, value)) if isinstance(value, list) else run.input(value)
        for name, value in values.items()
        if name.rstrip("12") in _FILES
    }


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _alignment_argument(run: SavedRun, names: Collection[str], files: Sequence[str]) -> list[str]:
    """Files that are typed follow the run's alignment, or replace it where a command takes only one."""
    if "paths" in names and files:
        raise click.UsageError("--from gives the networks; leave them out")
    if "alignments" not in names and ("alignment" not in names or files):
        return []
    if not (path := alignment_path(run)) and not files:
        raise InputError(f"{run.path}: the run's table of pairs is gone, or went to a pipe; give it after the summary")
    return [path] if path else []


def alignment_path(run: SavedRun) -> str | None:
    """What the run's alignment is called: its table if that is unchanged and whole, and otherwise the summary."""
    typed = run.options.get("output") or "-"
    tables, checksum = run.places(typed), run.summary.get("table_sha256")
    unchanged = [str(table) for table in tables if checksum in (None, _text_checksum(table))]
    path = unchanged[0] if unchanged else None
    if "archive" in run.summary and (not path or run.summary["written_pairs"] < run.summary["pairs"]):
        if tables and not path:
            current_messages().warn(f"{tables[0]} has changed since the run; using the pairs that {run.path} holds")
        path = run.path if Path(run.path).is_file() else "-"
    click.get_current_context().meta[_ALIGNMENT] = path
    return path


def _text_checksum(table: Path) -> str | None:
    from data_loaders.text.files import open_text

    with suppress(InputError), open_text(table) as file:
        return hashlib.sha256(file.buffer.read()).hexdigest()
    return None


def run_alignment(path: str, first: Network, second: Network) -> Matching | None:
    """The run's own alignment if `path` stands for it, with its counterparts if the networks are still the same."""
    meta = click.get_current_context().meta
    if meta.get(_ALIGNMENT) != path:
        return None
    from evaluation.lookup.packing import unpack
    from ppialign.model.one_to_one import as_matching

    run = meta[_RUN]
    sizes = [(network["nodes"], network["edges"]) for network in run.summary["networks"]]
    is_same = sizes == [(network.n_nodes, network.n_edges) for network in (first, second)]
    if not is_same:
        current_messages().warn(f"the networks as read now differ from those in {run.path}, and so will the results")
    if "archive" not in run.summary:
        return _checked_table(run, path, first, second, is_same)
    own: Any = unpack(run.summary).pairs
    if not is_same or (own.network1.names, own.network2.names) != (first.names, second.names):
        return as_matching(own, first, second, skip_unknown=True)
    networks = {"network1": first, "network2": second}
    return replace(own, counterparts=replace(own.counterparts, **networks), **networks)


def _checked_table(run: SavedRun, path: str, first: Network, second: Network, same_networks: bool) -> Matching:
    """A summary without an archive has no checksum of its table, so the counts have to tell."""
    from data_loaders import read_matching
    from ppialign.model.conservation import conserved_edges

    pairs, summary = read_matching(path, first, second, skip_unknown=True), run.summary
    is_whole = summary["written_pairs"] == summary["pairs"]
    fits = not is_whole or conserved_edges(pairs).sum() == summary["after_refinement"]["conserved_edges"]
    if same_networks and not (fits and len(pairs) == summary["written_pairs"]):
        raise InputError(f"{path} has changed since the run in {run.path}; restore it, or align again")
    return pairs


def current_run() -> SavedRun | None:
    """The run of --from, if it was given."""
    return click.get_current_context().meta.get(_RUN)


def has_own_hits(paths: Sequence[str]) -> bool:
    """Whether `read_hits` looks for hits between these networks without --similarity."""
    run = current_run()
    return bool(run.summary.get("similarity")) if run else len(paths) == 2 and all(map(parse_source, paths))


def read_hits(
    networks: Sequence[Network], similarity: str | None, score_type: str | None, columns: str | None
) -> Similarity | None:
    """The hits of --similarity; else those that the run of --from searched for; else those of two named species."""
    import data_loaders

    run = current_run()
    if similarity:
        return data_loaders.read_similarity(similarity, score_type, columns)
    if run is None:
        return own_hits(networks)
    if not (used := run.summary.get("similarity")):
        return None
    search = {name: used.get(name, False) for name in SEARCH_KEYWORDS}
    if not run.options.get("sequences"):
        return own_hits(networks, **search)
    from data_loaders.search.cache import cached_search
    from data_loaders.search.proteomes import in_order_of_networks

    proteomes = [data_loaders.read_fasta(run.input(path)) for path in run.options["sequences"]]
    proteomes, _ = in_order_of_networks(proteomes, list(networks))
    return cached_search(*proteomes, progress=current_messages().progress, **search)
