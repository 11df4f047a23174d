"""Answers as text for a terminal."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from evaluation.lookup.facts import Counterpart, Facts, Interaction, Protein
from ppialign.naming.plurals import counted

WIDTH = 110
LISTED = 25  # names in one list
COUNTERPARTS = 8  # of one protein in one species
PREDICTED = 10  # rows of each kind
TRANSFERRED = "*"


def answer_lines(answers: Sequence[Facts], whole: bool = False) -> Iterator[str]:
    """A paragraph for each answer, and a key. Long lists are cut unless `whole` is set. No pair is compared twice."""
    for line in _long_lines(answers, whole):
        yield from _wrapped(line)


def _long_lines(answers: Sequence[Facts], whole: bool) -> Iterator[str]:
    compared: set[frozenset[Protein]] = set()
    listed: list[Interaction] = []
    for number, answer in enumerate(answers):
        protein = answer.protein
        pairs = {frozenset({protein, own.protein}) for own in answer.counterparts if protein}
        if pairs and pairs <= compared and answer.query == answers[number - 1].query:
            continue  # the name's protein in another species, which the last paragraph has covered
        if number:
            yield ""
        if not protein:
            yield _why_absent(answer)
            continue
        yield from _overview(answer, protein, whole)
        shown = answer.counterparts if whole else answer.leading[: COUNTERPARTS * (len(answer.species) - 1)]
        if answer.interactions and not any(found.has_interactions for found in shown):
            yield _listing("  Partners", answer.interactions, whole)
            listed += answer.interactions
        for found in shown:
            pair = frozenset({protein, found.protein})
            if pair not in compared and found.has_interactions:
                yield from _comparison(answer, protein, found, whole)
                listed += [*found.conserved, *found.only_own, *found.only_other]
            compared.add(pair)
        yield from _predictions(answer.predicted, protein, None if whole else PREDICTED)
    key = []
    if any(map(_other_name, listed)):
        key.append("a=b: the partner a, and its likely counterpart b")
    if any(own.transferred for own in listed):
        key.append(
            f"{TRANSFERRED}: rests on evidence that STRING transferred from other species, so it may be circular"
        )
    yield from ["", *key] if key else ()


def _why_absent(answer: Facts) -> str:
    if answer.status == "ambiguous":
        return f"{answer.query}: names several proteins of {answer.species[0]}; use the network's own id or name."
    if answer.status == "not in the network":
        place = f"not in the network of {answer.species[0]}" if answer.species else "not in the networks"
        return f"{answer.query}: {place}. The name is known, but no interaction of it was read or passed the filters."
    remedy = f" Did you mean {' or '.join(answer.similar_names)}?" if answer.similar_names else ""
    return f"{answer.query}: no such id or name in this run's files.{remedy}"


def _overview(answer: Facts, protein: Protein, whole: bool) -> Iterator[str]:
    species = answer.species[0]
    asked = "" if answer.query.lower() in (protein.name.lower(), protein.id.lower()) else f"{answer.query} is "
    group = f", in group {answer.group}" if answer.group else ""
    partners = counted(len(answer.interactions), "interaction") if answer.interactions else "no interaction data"
    yield f"{asked}{_named(protein)} in {species}, with {partners}{group}"
    if answer.description:
        yield f"  {_brief(answer.description)}"
    if answer.status == "not in the network":
        yield f"  It is not in the network of {species}: no interaction of it was read or passed the filters."
    if len(answer.species) == 1:
        yield f"  No counterpart was found: {species} has no hit in any other species."
    for other in answer.species[1:]:
        found = answer.counterparts_in(other)
        yield f"  Counterparts in {other}, by confidence:" if found else f"  No counterpart was found in {other}."
        shown = found if whole else found[:COUNTERPARTS]
        for own in shown:
            yield f"    {own.confidence:.2f}  {_named(own.protein)}: {', '.join(_reasons(answer, own))}"
            if own.description:
                yield f"          {_brief(own.description)}"
        if left := len(found) - len(shown):
            yield f"    and {left:,} more"
    if (hit := answer.best_hit) and hit.name not in (own.protein.name for own in answer.counterparts_in(hit.species)):
        where = f" in {hit.species}" if len(answer.species) > 2 else ""
        verdict = "is not a plausible counterpart" if hit.is_in_network else f"is not in the network of {hit.species}"
        yield f"  Its best hit, {hit.name}{where} ({_score(answer, hit.score)}), {verdict}."
    if answer.filler:
        yield f"  The one-to-one alignment pairs it with {answer.filler.name} only to fill a place."


def _reasons(answer: Facts, found: Counterpart) -> Iterator[str]:
    if found.is_anchor:
        yield "given as an anchor"
    if found.is_known_ortholog:
        yield "known ortholog"
    if found.score is not None:
        covered = " over {:.0%} and {:.0%} of their lengths".format(*found.covered) if found.covered else ""
        yield _score(answer, found.score) + covered if found.score else "no hit"
    if found.reciprocal_best_hit:
        yield "reciprocal best hit"
    if not found.has_interactions:
        yield "no interaction data"
    elif answer.interactions:
        yield counted(len(found.conserved), "conserved interaction")
    if found.in_alignment:
        yield "in the alignment"
    if found.in_group:
        yield "in its group"


def _comparison(answer: Facts, protein: Protein, found: Counterpart, whole: bool) -> Iterator[str]:
    other = f"{found.protein.name} of {found.species}" if len(answer.species) > 2 else found.protein.name
    if not answer.interactions:
        yield _listing(f"  Partners of {other}", found.only_other, whole)
        return
    yield f"  Interactions of {protein.name} and {other}:"
    yield _listing("    Conserved", found.conserved, whole)
    for species, only in (answer.species[0], found.only_own), (found.species, found.only_other):
        if paired := [own for own in only if own.counterpart]:
            yield _listing(f"    Only in {species}, though the partner has a counterpart", paired, whole)
        if unpaired := [own for own in only if not own.counterpart]:
            yield _listing(f"    Only in {species}, and the partner has no likely counterpart", unpaired, whole)


def _predictions(rows: Mapping[str, list[dict[str, Any]]], protein: Protein, most: int | None) -> Iterator[str]:
    for kind, describe in ("interactions", _predicted_partner), ("terms", _predicted_term):
        if kind in rows:
            yield f"  Predicted {kind}, by probability:" if rows[kind] else f"  No {kind} are predicted."
            yield from (f"    {row['probability']:.2f}  {describe(row, protein)}" for row in rows[kind][:most])
            if left := len(rows[kind]) - len(rows[kind][:most]):
                yield f"    and {left:,} more"
    for module in dict.fromkeys(row["module"] for row in rows.get("complexes", ())):
        members = [row for row in rows["complexes"] if row["module"] == module]
        title = ", ".join(filter(None, [f"Predicted complex {module}", members[0]["module_name"]]))
        yield f"  {title}: {', '.join(row['name'] or row['protein'] for row in members)}"
        if len(lacking := members[0]["lacking"]):
            yield f"    Subunits of the sources without a counterpart: {', '.join(lacking)}"


def _predicted_partner(row: Mapping[str, Any], protein: Protein) -> str:
    side = "b" if row["protein_a"] == protein.id else "a"
    sources = zip(row["source_species"], row["source_a"], row["source_b"], strict=True)
    reasons = [f"{a} with {b} in {species}" for species, a, b in sources]
    if row["shared_neighbours"]:
        reasons.append(counted(row["shared_neighbours"], "shared neighbour"))
    return f"{row[f'name_{side}'] or row[f'protein_{side}']}: {'; '.join(reasons) or row['evidence']}"


def _predicted_term(row: Mapping[str, Any], protein: Protein) -> str:
    name = " ".join(filter(None, [row["term"], row["term_name"]]))
    return f"{name} ({row['information']:.1f} bits): {', '.join(row['evidence'])}"


def _listing(title: str, interactions: list[Interaction], whole: bool) -> str:
    # Direct evidence comes first, so that a cut list keeps it.
    shown = sorted(interactions, key=lambda own: own.transferred)[: None if whole else LISTED]
    names = (own.partner.name + _other_name(own) + (TRANSFERRED if own.transferred else "") for own in shown)
    more = f" and {left:,} more" if (left := len(interactions) - len(shown)) else ""
    return f"{title} ({len(interactions):,}): {', '.join(names) or 'none'}{more}"


def _wrapped(text: str) -> list[str]:
    """A line that starts with a probability goes on below the name that follows that."""
    if len(text) <= WIDTH:
        return [text]
    indent = " " * (len(rated[0]) if (rated := re.match(r" +\d\.\d\d  ", text)) else 6)
    return textwrap.wrap(text, WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)


def _other_name(interaction: Interaction) -> str:
    other = interaction.counterpart
    return f"={other.name}" if other and other.name != interaction.partner.name else ""


def _named(protein: Protein) -> str:
    return protein.name if protein.name == protein.id else f"{protein.name} ({protein.id})"


def _brief(description: str) -> str:
    """STRING's descriptions start with the protein's full name, and go on for a paragraph."""
    return textwrap.shorten(re.split(r"; |\. (?=[A-Z])", description)[0], WIDTH - 10, placeholder=" ...")


def _score(answer: Facts, score: float) -> str:
    return f"{score:,.0f} bits" if answer.are_bits else f"score {score:.4g}"
