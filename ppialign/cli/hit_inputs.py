"""The hits between a command's species: from the tables that were given, and else from a search."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import TYPE_CHECKING

from ppialign.errors import InputError, Unjoined

if TYPE_CHECKING:
    from ppialign import Similarity
    from ppialign.cli.inputs import Inputs
    from ppialign.model.hits import Hits

Names = tuple[str, str]  # of two species


@dataclass
class HitInputs:
    """What `read_hits` found."""

    tables: dict[Names, Similarity] = field(default_factory=dict)  # by their species, in the table's order
    joined: dict[tuple[int, int], Hits] = field(default_factory=dict)  # the same by positions, the lower first
    species: set[str] = field(default_factory=set)  # that any table is for, even one between two sources
    unjoined: list[str] = field(default_factory=list)  # why tables gave no hit; only a transfer goes on after that


def read_hits(inputs: Inputs) -> HitInputs:
    from ppialign.model.hit_joining import join_hits

    names, found = list(inputs.networks), HitInputs()
    tables = _given_tables(inputs, found.unjoined)
    found.species = {name for pair in tables for name in pair}
    wanted = [{a, b} for a, b in combinations(names, 2) if not inputs.has_target or a == names[0]]
    lacking = [pair for pair in combinations(names, 2) if {*pair} in wanted and {*pair} not in map(set, tables)]
    tables |= _searched(inputs, [pair for pair in lacking if {*pair} <= {*inputs.with_sequences}])
    for (a, b), table in tables.items():
        if {a, b} not in wanted:
            continue
        try:
            hits = join_hits(table, inputs.networks[a], inputs.networks[b])
        except Unjoined as error:
            if not inputs.has_target:
                raise
            found.unjoined.append(str(error))
            continue
        s, t = names.index(a), names.index(b)
        found.tables[a, b] = table
        found.joined[min(s, t), max(s, t)] = hits if s < t else hits.mirrored()
    found.joined = dict(sorted(found.joined.items()))
    return found


def _searched(inputs: Inputs, pairs: Sequence[Names]) -> Mapping[Names, Similarity]:
    if not pairs:
        return {}
    from data_loaders import search_species
    from data_loaders.fetch.transfer import DownloadError

    how = {**(inputs.search or {}), "progress": inputs.messages.progress}
    try:
        return search_species(inputs.networks, pairs, inputs.proteomes, **how)
    except DownloadError as error:
        remedy = "give --similarity or --sequences; to go on without hits, give `align` --sequence-weight 0"
        raise InputError(f"STRING's sequences did not come ({error}); {remedy}") from None


def _given_tables(inputs: Inputs, unjoined: list[str]) -> dict[Names, Similarity]:
    from data_loaders import read_similarity
    from ppialign.model.hit_tables import sort_tables

    listed = [
        ((row.name, other) if other else None, path)
        for row in inputs.rows
        for other, path in row.hits
        if other not in inputs.leave_out
    ]
    may_be_left_out = {path for _, path in listed if inputs.leave_out}

    def pass_over(table: Similarity | None, error: Unjoined) -> bool:
        if table is not None and table.path in may_be_left_out:
            return True
        if inputs.has_target:
            unjoined.append(str(error))
        return inputs.has_target

    def read() -> Iterator[tuple[Names | None, Similarity]]:
        for pair, path in dict.fromkeys([*_typed_tables(inputs), *listed]):
            inputs.messages.progress("Reading the hits", 0, 0)
            try:
                yield pair, read_similarity(path, inputs.score_type, inputs.similarity_columns)
            except Unjoined as error:
                if not pass_over(None, error):
                    raise

    return sort_tables(inputs.networks, read(), pass_over=pass_over)


def _typed_tables(inputs: Inputs) -> Iterator[tuple[Names | None, str]]:
    """The paths of --similarity and --pair, each after its two species, or after None if its ids have to tell."""
    species = list(inputs.networks)
    only_pair = (species[0], species[1]) if len(species) == 2 else None  # however many ids they share
    yield from ((only_pair, path) for path in inputs.similarity)
    names = {str(number): name for number, name in enumerate(species, 1)}
    names |= {row.network: name for row, name in zip(inputs.rows, species, strict=True)}
    names |= {name: name for name in species}
    yield from (((names.get(a, a), names.get(b, b)), path) for a, b, path in inputs.pairs)
