"""The species of a command that takes several, from its arguments or from a table, and their hits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING, Any

import click

from ppialign.cli.messages import Messages
from ppialign.cli.options import INPUT, RecordedCommand
from ppialign.cli.reader_options import Reader, describe, network_inputs, read_networks
from ppialign.cli.species import own_hits

if TYPE_CHECKING:
    from data_loaders import SpeciesRow
    from ppialign import Network, Similarity

ONE_FOR_EACH = "--sequences", "--annotations"

SPECIES_OPTIONS = (
    click.option("--species", type=INPUT, metavar="TABLE", help="A row for each species, in place of the networks."),
    click.option(
        "--leave-out", multiple=True, metavar="NAME", help="A species of the table to do without. Repeatable."
    ),
)


class ManyCommand(RecordedCommand):
    """Lets an option of `ONE_FOR_EACH` take all the files that follow it."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        for word in args:
            if not word.startswith("-") and len(spread) > 1 and spread[-2] in ONE_FOR_EACH:
                spread.append(spread[-2])
            spread.append(word)
        left = super().parse_args(ctx, spread)
        ctx.meta["arguments"] = list(args)
        return left


@dataclass(frozen=True)
class Inputs:
    rows: list[SpeciesRow]
    reader: Reader
    table: str | None
    left_out: Sequence[str]

    @classmethod
    def gather(
        cls,
        networks: Sequence[str],
        table: str | None,
        reader: Reader,
        leave_out: Sequence[str] = (),
        **files: Sequence[str],
    ) -> Inputs:
        """`files` are the options that have a file for each species. They take the place of the table's column."""
        from data_loaders.species_table import SpeciesRow, read_species

        if bool(networks) == bool(table):
            raise click.UsageError("give either the networks, before any option that lists files, or --species TABLE")
        rows = read_species(table) if table else [SpeciesRow("", path) for path in networks]
        if unknown := set(leave_out) - {row.name for row in rows}:
            raise click.UsageError(f"--leave-out takes a species of --species TABLE, found {min(unknown)!r}")
        rows = [row for row in rows if row.name not in leave_out]
        for name, paths in files.items():
            if len(paths) not in (0, len(rows)):
                raise click.UsageError(
                    f"--{name} needs a file for each of the {len(rows)} networks, found {len(paths)}"
                )
            changes: list[dict[str, Any]] = [{name: path} for path in paths]
            rows = [replace(row, **change) for row, change in zip(rows, changes, strict=False)] or rows
        own = {
            f"{name}{side}": [value] if name == "id_map" else value
            for side, row in enumerate(rows, 1)
            for name, value in row.options.items()
        }
        return cls(rows, own | reader, table, leave_out)

    @property
    def paths(self) -> list[str | None]:
        """Every file that reading may open."""
        own = (path for row in self.rows for path in (row.sequences, row.annotations, *(hits for _, hits in row.hits)))
        return [self.table, *network_inputs([row.network for row in self.rows], self.reader), *own]

    def networks(self, messages: Messages) -> dict[str, Network]:
        from ppialign.many.species import named_networks

        messages.progress("Reading the networks", 0, 0)
        networks = read_networks([row.network for row in self.rows], self.reader)
        names = [row.name for row in self.rows]
        named = named_networks(dict(zip(names, networks, strict=True)) if self.table else networks)
        for name, network in named.items():
            first, *others = describe(network)
            messages.say(f"{name}: {first}", *others)
        return named

    def tables(
        self,
        networks: Mapping[str, Network],
        similarity: Sequence[str] = (),
        pairs: Sequence[tuple[str, str, str]] = (),
        score_type: str | None = None,
        columns: str | None = None,
    ) -> dict[tuple[str, str], Similarity]:
        """The hits that the options and the table of species give, by the names of their two networks."""
        from data_loaders import read_similarity
        from ppialign.model.hit_tables import sort_tables

        names = {str(number): name for number, name in enumerate(networks, 1)}
        names |= {row.network: name for row, name in zip(self.rows, networks, strict=True)}
        names |= {name: name for name in networks}
        given = [(None, path) for path in similarity] + [
            ((names.get(a, a), names.get(b, b)), path) for a, b, path in pairs
        ]
        listed = [((row.name, other) if other else None, path) for row in self.rows for other, path in row.hits]
        wanted = dict.fromkeys([*given, *listed])
        tables = ((pair, read_similarity(path, score_type, columns)) for pair, path in wanted)
        return sort_tables(networks, tables, optional={path for _, path in listed if self.left_out})

    def searched(
        self, networks: Mapping[str, Network], known: Sequence[tuple[str, str]], messages: Messages, **search: Any
    ) -> dict[tuple[str, str], Similarity]:
        """The hits of the pairs that are not `known`: from the sequences given, or else those of named species."""
        import data_loaders

        paths = {name: row.sequences for name, row in zip(networks, self.rows, strict=True) if row.sequences}
        open_pairs = [(a, b) for a, b in combinations(sorted(networks), 2) if {(a, b), (b, a)}.isdisjoint(known)]
        needed = {name for pair in open_pairs if paths.keys() >= set(pair) for name in pair}
        found = {}
        if needed:
            proteomes = {name: data_loaders.read_fasta(paths[name]) for name in sorted(needed)}
            found = data_loaders.search_all_pairs(proteomes, networks, skip=known, progress=messages.progress, **search)
        for a, b in open_pairs:
            if not paths.keys() >= {a, b} and (hits := own_hits((networks[a], networks[b]), **search)):
                found[a, b] = hits
        return found
