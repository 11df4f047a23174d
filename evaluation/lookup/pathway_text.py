"""A set of proteins in a screen of text."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ppialign.inference.pathways import tables
from ppialign.inference.pathways.chance import SMALLEST_P

if TYPE_CHECKING:
    from evaluation.lookup.pathways import Pathway

WIDTH = 110
SHOWN_MEMBERS = 60
SHOWN_OWN_COLUMNS = 3
SHOWN_COUNTERPARTS = 2
SHOWN_CONFIDENCE = 0.1  # of a doubtful counterpart; most proteins have a chance hit below it
SHOWN_NAMES = 12  # in a list of interactions or of names
TABLED_SPECIES = 3  # besides the genes' own; with more, the members are only counted
STICKY = "†"

Row = Mapping[str, Any]

_LEFT_OUT = {
    "unknown": "Unknown, as no file of this run has the name",
    "of another species": "Left out, as the names are of another species",
    "not in the network": "Left out, as the run has neither interactions nor hits for them",
    "ambiguous": "Left out, as each is an alias of several proteins",
    "repeated": "Listed before, under this name or another",
}
_ELSEWHERE = {
    tables.NOT_SEEN: "Only in {home}, though both counterparts have other partners in {other}",
    tables.TRANSFERRED: "In {home}, and in {other} only as STRING's copy from other species",
}


def pathway_lines(pathway: Pathway) -> Iterator[str]:
    home, *others = pathway.species
    members, interactions = records(pathway.found), records(pathway.interactions)
    own = sum(row[f"in_{home}"] == tables.SEEN for row in interactions)
    yield f"Proteins of {home}: {len(members):,}, with {own:,} interactions among them"
    yield from _left_out(records(pathway.members))
    if len(others) <= TABLED_SPECIES:
        yield ""
        yield from _member_table(pathway, members)
    for test in records(pathway.tests):
        yield ""
        yield from _species_lines(home, test, members, interactions if len(others) <= TABLED_SPECIES else [])
    if suggested := records(pathway.suggested):
        yield ""
        title = f"Perhaps also members, with those that they bind in {', '.join(pathway.species)}"
        counts = (", ".join(str(row[f"partners_{name}"]) for name in pathway.species) for row in suggested)
        yield from _listed(title, [f"{marked(row)} ({own})" for row, own in zip(suggested, counts, strict=True)], "")
    yield ""
    if sticky := [row["name"] for row in (*members, *suggested) if row["binds_everything_in"]]:
        yield from _listed(f"{STICKY} Binds everything in some species, so it may be a contaminant", sticky, "")
    yield from (f"Note: {remark}." for remark in pathway.remarks)
    yield "What was not found or not seen may still be there: no network says what was tested."


def records(table: Any) -> list[Row]:
    return table.to_dict("records")


def marked(member: Row) -> str:
    return member["name"] + STICKY if member["binds_everything_in"] else member["name"]


def p_text(p_value: float) -> str:
    return f"p {'≤' if p_value <= SMALLEST_P else '='} {p_value:.2g}"


def verdict_text(test: Row) -> str:
    return test["verdict"] if test["p_value"] != test["p_value"] else f"{test['verdict']}, {p_text(test['p_value'])}"


def _left_out(members: Sequence[Row]) -> Iterator[str]:
    for status, title in _LEFT_OUT.items():
        rows = [row for row in members if row["status"] == status]
        guesses = [
            f" (did you mean {' or '.join(row['similar_names'])}?)" if row["similar_names"] else "" for row in rows
        ]
        yield from _listed(title, [row["query"] + guess for row, guess in zip(rows, guesses, strict=True)], "")


def _member_table(pathway: Pathway, members: Sequence[Row]) -> Iterator[str]:
    home, *others = pathway.species
    own = pathway.own_columns[:SHOWN_OWN_COLUMNS]
    rows = [[home, *own, "binds", *(title for name in others for title in (name, "binds"))]]
    for member in members[:SHOWN_MEMBERS]:
        cells = [marked(member), *(str(member[title]) for title in own), _partners(member, home)]
        for name in others:
            cells += [_counterparts(member, name), _partners(member, name)]
        rows.append(cells)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
    if len(members) > SHOWN_MEMBERS:
        yield f"  and {len(members) - SHOWN_MEMBERS:,} more, which -o FILE lists"
    yield "  (binds: how many of the other members; after a counterpart, its confidence)"


def _partners(member: Row, species: str) -> str:
    has_data = member[f"status_{species}"] in (tables.LISTED, tables.CONSERVED, tables.DUPLICATED)
    return str(member[f"partners_{species}"]) if has_data else "-"


def _counterparts(member: Row, species: str) -> str:
    status, pairs = (
        member[f"status_{species}"],
        zip(member[f"names_{species}"], member[f"confidence_{species}"], strict=True),
    )
    if found := [f"{name} {confidence:.2f}" for name, confidence in pairs]:
        text = _cut(found, SHOWN_COUNTERPARTS)
        return text if status == tables.CONSERVED else f"{text}: {status}"
    if (confidence := member[f"possibly_confidence_{species}"]) >= SHOWN_CONFIDENCE:
        return f"{status}; possibly {member[f'possibly_{species}']} {confidence:.2f}"
    return status


def _species_lines(home: str, test: Row, members: Sequence[Row], interactions: Sequence[Row]) -> Iterator[str]:
    other = test["species"]
    yield f"In {other}: {verdict_text(test)}"
    if test["verdict"] == tables.NOT_COMPARED:
        return
    if test["p_value"] == test["p_value"]:
        observed, expected = test["interacting_pairs"], test["expected_pairs"]
        yield f"  Pairs whose counterparts interact: {observed:,}, where chance gives {expected:.2f}"
    states = Counter(member[f"status_{other}"] for member in members)
    yield "  Members: " + ", ".join(f"{count:,} {status}" for status, count in states.most_common())
    sticky = {member["protein"] for member in members if member["binds_everything_in"]}
    kinds: dict[str, list[str]] = {"Conserved interactions": []}
    untestable = 0
    for row in interactions:
        here, there = row[f"in_{home}"], row[f"in_{other}"]
        if there == tables.SEEN:
            kind = "Conserved interactions" if here == tables.SEEN else f"Seen in {other}, and not in {home}"
        elif here == tables.SEEN and there in _ELSEWHERE:
            kind = _ELSEWHERE[there].format(home=home, other=other)
        else:
            untestable += here == tables.SEEN
            continue
        ends = (row[f"name_{end}"] + (STICKY if row[f"protein_{end}"] in sticky else "") for end in "ab")
        kinds.setdefault(kind, []).append("–".join(ends))
    for title, pairs in kinds.items():
        yield from _listed(title, pairs, "  ")
    if untestable:
        yield f"  Not comparable, for lack of a counterpart or of its interactions ({untestable:,})"


def _listed(title: str, items: Sequence[str], indent: str) -> list[str]:
    text = f"{title} ({len(items):,}): {_cut(items, SHOWN_NAMES)}" if items else ""
    return textwrap.wrap(text, WIDTH, initial_indent=indent, subsequent_indent=indent + "  ", break_on_hyphens=False)


def _cut(items: Sequence[str], most: int) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")
