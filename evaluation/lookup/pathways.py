"""Ask a run about one set of proteins: a pathway, a complex or a pull-down."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from evaluation.lookup.answers import MAX_CORRECTED, as_archive
from ppialign.errors import InputError
from ppialign.inference.pathways.members import Member, Names
from ppialign.inference.pathways.significance import significance_table
from ppialign.inference.pathways.suggestions import suggested_members
from ppialign.inference.pathways.tables import interaction_table, member_table
from ppialign.inference.pathways.views import SpeciesView, caveats, views_from
from ppialign.model.predictions import Predictions
from ppialign.naming.search import similar_names

MAX_GENES = 5000  # a longer list is a proteome, whose tables `align` writes


@dataclass(frozen=True, eq=False, repr=False)
class Pathway:
    """What the species show of one set of proteins. Print it to read it. Lists in the tables are tuples.

    Args:
        species: That of the genes, and then the others.
        members: A row for each name: its `status`, the user's own columns, and its counterparts in each species.
        interactions: A row for each two members that interact in any species.
        tests: A row for each other species, as from `conserved_sets`.
        suggested: Proteins that are tied to the set in several species, with the columns of a member.
        suggested_interactions: Theirs with the members and with each other.
        own_columns: The titles of the user's columns in `members`.
        remarks: What makes the answer less sure than it looks.
    """

    species: tuple[str, ...]
    members: pd.DataFrame
    interactions: pd.DataFrame
    tests: pd.DataFrame
    suggested: pd.DataFrame
    suggested_interactions: pd.DataFrame
    own_columns: tuple[str, ...]
    remarks: tuple[str, ...]

    @property
    def found(self) -> pd.DataFrame:
        """The rows of `members` that stand for a protein."""
        return self.members[self.members["status"] == "found"]

    def __repr__(self) -> str:
        return f"Pathway({len(self.found)} proteins of {self.species[0]})"

    def __str__(self) -> str:
        from evaluation.lookup.pathway_text import pathway_lines

        return "\n".join(pathway_lines(self))


def look_up_pathway(
    run: Any,
    genes: str | Iterable[str] | pd.DataFrame,
    *,
    species: str | int | None = None,
    columns: Mapping[str, Sequence[Any]] | None = None,
    seed: int = 0,
) -> Pathway:
    """Ask whether a set of proteins is conserved, and what differs, as `ppialign pathway` does.

    Args:
        run: As for `look_up`.
        genes: Ids, aliases or readable names of one species, or a table with these in its first column.
        species: Whose they are, by name or by number from 1. By default the species that knows most of them.
        columns: Further columns to keep beside the genes, with a value for each.
        seed: Of the random sets.

    Returns:
        The members, their interactions, the test and the suggested members.

    >>> import networkx as nx
    >>> from ppialign import align
    >>> run = align(nx.path_graph("abcd"), nx.path_graph("xyz"), [(a, b, 300) for a, b in zip("abc", "xyz")])
    >>> look_up_pathway(run, ["a", "b", "d"]).members[["query", "status_network 2"]]
      query      status_network 2
    0     a             conserved
    1     b             conserved
    2     d  no counterpart found
    """
    archive = as_archive(run)
    queries, own = _names_and_columns(genes, columns or {})
    names = Names.find(archive.comparison, queries, species)
    members, views = names.members(queries), views_from(archive.comparison, names.home)
    nodes = np.array([member.node for member in members if member.node >= 0], np.intp)
    table, own_columns = _with_queries(member_table(views, nodes), members, queries, own)
    table["similar_names"] = _similar_names(views[0], table)

    interactions = interaction_table(views, nodes)
    if names.home == 0 and (predictions := archive.predictions()):
        interactions = _with_probability(interactions, predictions)
    further, ties = suggested_members(views, nodes)
    suggested = member_table(views, further).assign(**{f"partners_{v.name}": ties[:, k] for k, v in enumerate(views)})
    wider = interaction_table(views, np.append(nodes, further))
    is_further = wider["protein_a"].isin(suggested["protein"]) | wider["protein_b"].isin(suggested["protein"])
    return Pathway(
        species=tuple(view.name for view in views),
        members=table,
        interactions=interactions,
        tests=significance_table(views, [("", nodes)], seed, threads=1).drop(columns=["set", "q_value"]),
        suggested=suggested,
        suggested_interactions=wider[is_further].reset_index(drop=True),
        own_columns=own_columns,
        remarks=tuple(caveats(views)),
    )


def _names_and_columns(genes: Any, columns: Mapping[str, Sequence[Any]]) -> tuple[list[str], dict[str, list[Any]]]:
    if isinstance(genes, pd.DataFrame):
        genes, columns = genes.iloc[:, 0], {**genes.iloc[:, 1:].to_dict("list"), **columns}
    names = [str(name).strip() for name in ([genes] if isinstance(genes, str) else genes)]
    if not 0 < len(names) <= MAX_GENES:
        raise InputError(f"expected from 1 to {MAX_GENES:,} genes, found {len(names):,}")
    for title, cells in columns.items():
        if len(cells) != len(names):
            raise InputError(f"column {title!r}: expected a value for each of {len(names)} genes, found {len(cells)}")
    return names, {str(title): list(cells) for title, cells in columns.items()}


def _with_queries(
    found: pd.DataFrame, members: Sequence[Member], queries: Sequence[str], own: Mapping[str, Sequence[Any]]
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """Put the names and the user's columns first, and add the rows of the names that mean no protein."""
    columns: dict[str, Any] = {"query": [queries[member.position] for member in members]}
    for title, cells in own.items():
        while title in (*columns, "status", *found, "similar_names"):
            title = f"own_{title}"
        columns[title] = [cells[member.position] for member in members]
    own_columns = tuple(columns)[1:]
    columns["status"] = [member.status for member in members]
    for title in found:
        cells = found[title].tolist()
        blank, filled = type(cells[0])() if isinstance(cells[0], str | tuple) else None, iter(cells)
        columns[title] = pd.Series([next(filled) if member.node >= 0 else blank for member in members], dtype=object)
    return pd.DataFrame(columns), own_columns


def _similar_names(home: SpeciesView, table: pd.DataFrame) -> list[tuple[str, ...]]:
    unknown = table["query"][table["status"] == "unknown"][:MAX_CORRECTED]
    similar = {name: tuple(similar_names([home.network], name)) for name in unknown}
    return [similar.get(name, ()) for name in table["query"]]


def _with_probability(interactions: pd.DataFrame, predictions: Predictions) -> pd.DataFrame:
    """What a transfer predicts for the pairs that its target lacks."""
    ends, predicted = {*interactions["protein_a"], *interactions["protein_b"]}, predictions.interactions
    rows = predicted[predicted["protein_a"].isin(ends) & predicted["protein_b"].isin(ends)]
    probability = {frozenset((row.protein_a, row.protein_b)): row.probability for row in rows.itertuples()}
    pairs = zip(interactions["protein_a"], interactions["protein_b"], strict=True)
    return interactions.assign(probability=[probability.get(frozenset(pair), np.nan) for pair in pairs])
