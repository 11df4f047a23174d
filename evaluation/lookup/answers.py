"""Ask a run about single proteins."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from evaluation.lookup.facts import Facts
from evaluation.lookup.text import answer_lines
from evaluation.lookup.view import RunView
from ppialign.errors import InputError
from ppialign.naming.search import find_proteins, similar_names
from ppialign.runs.archive import Archive
from ppialign.runs.run import Run

MAX_CORRECTED = 10  # unknown names that get suggestions; a longer list is of another species or kind of id


@dataclass(frozen=True)
class Answer(Facts):
    """What is known about one meaning of a name.

    Args:
        query: The name as it was asked.
        status: "found", "no counterpart", "not in the network" (no counterpart and no interaction), "ambiguous" or
            "unknown".
        species: The species of the protein, if that is known, and then those that it was compared with.
        protein, description, interactions: The protein, if the run has it.
        counterparts: Species by species, most confident first.
        best_hit: The protein's best hit in any other species.
        filler: The protein that it has in the one-to-one alignment only to fill a place.
        similar_names: What an unknown name may stand for.
        are_bits: Whether the scores are bit scores.
        group: The name of its group, if the run formed groups and it is in one.
        predicted: After a transfer, its rows of the tables "interactions", "complexes" and "terms".

    >>> print(Answer("ftsQ", "unknown", similar_names=["ftsZ"]))
    ftsQ: no such id or name in this run's files. Did you mean ftsZ?
    """

    def __str__(self) -> str:
        return "\n".join(answer_lines([self]))


def look_up(run: Any, names: str | Iterable[str]) -> list[Answer]:
    """Ask a run about some proteins, as `ppialign show` does.

    An interaction is conserved if the partner has a likely counterpart among the counterpart's partners.

    Args:
        run: What `align`, `align_many`, `transfer`, `read_matching` or `read_run` returned, a `Comparison`, or the
            summary of a run as `json.load` reads it.
        names: Ids, aliases or readable names, of any species and in any letter case.

    Returns:
        An answer for each protein that a name may mean, and at least one for each name. Print one to read it.

    >>> from ppialign import Network, align
    >>> yeast, human = Network.from_edges([("ACT1", "COF1"), ("ACT1", "SAC6")]), Network.from_edges([("ACTB", "CFL1")])
    >>> run = align(yeast, human, [("ACT1", "ACTB", 700), ("COF1", "CFL1", 110)], score_type="bits")
    >>> actin = look_up(run, "act1")[0].counterparts[0]
    >>> actin.protein.name, [own.partner.name for own in actin.conserved], [own.partner.name for own in actin.only_own]
    ('ACTB', ['COF1'], ['SAC6'])
    >>> [answer.status for answer in look_up(run, ["SAC6", "SAC7"])]
    ['no counterpart', 'unknown']
    """
    view = RunView(as_archive(run))
    networks = list(view.comparison.networks.values())
    queries = [str(name).strip() for name in ([names] if isinstance(names, str) else names)]
    places = find_proteins(networks, list(filter(None, queries)))
    corrected = [name for name, found in places.items() if not found][:MAX_CORRECTED]
    answers = []
    for name, found in places.items():
        answers += [Answer(**vars(view.facts(name, place))) for place in found]
        if not found:
            similar = similar_names(networks, name) if name in corrected else []
            answers.append(Answer(name, "unknown", similar_names=similar))
    return answers


def as_archive(run: Any) -> Archive:
    """The comparison and the predictions of anything that `look_up` takes."""
    if isinstance(run, Archive):
        return run
    if isinstance(run, Mapping | Run):
        if archive := (run if isinstance(run, Run) else Run.of(run)).archive:
            return archive
        raise InputError("the run's archive is not beside its summary; `ppialign show` can read the inputs again")
    from ppialign.comparing import as_comparison
    from ppialign.transferring import Transfer

    if isinstance(run, Transfer):
        return Archive(run.comparison, lambda: run)
    return Archive(as_comparison(run))
