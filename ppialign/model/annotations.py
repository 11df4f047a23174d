"""What is known about proteins' functions, and the ontology that relates the terms."""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ppialign.errors import InputError

GO_ROOTS = frozenset({"GO:0003674", "GO:0005575", "GO:0008150"})
ASPECTS = {"P": "process", "F": "function", "C": "component"}  # by GAF's letters
# An alignment is built from sequence and interactions, so terms that were inferred from them would flatter it.
FROM_SEQUENCE = "inferred from sequence"
FROM_INTERACTIONS = "inferred from interactions"
UNKNOWN_EVIDENCE = "evidence not known to be experimental"
_GO_TERM = re.compile(r"(?:GO[:_]?)?([0-9]{1,7})", re.IGNORECASE)


@dataclass(frozen=True, eq=False, repr=False)
class Annotations:
    """The terms of one species' proteins. `read_annotations` and `as_annotations` make them.

    Args:
        terms: Each protein's terms. Every protein of the file is a key, even if it has none left.
        negated: The terms that a protein is known not to have.
        symbols, synonyms: Tried in this order when a protein's id names no node.
        term_names: The name of each term, where the file gives it.
        path, format, dropped: The file, its format, and the number of rows left out for each reason.
        inferred: The terms that rest on inference alone. Predictions use them, and scores only if `terms` has them too.
        aspects: "process", "function" or "component" for each term, where the file gives it.

    >>> Annotations({"ACT1": {"GO:0005884"}})
    Annotations(1 proteins)
    """

    terms: Mapping[Hashable, Collection[str]]
    negated: Mapping[Hashable, Collection[str]] = field(default_factory=dict)
    symbols: Mapping[Hashable, str] = field(default_factory=dict)
    synonyms: Mapping[Hashable, Collection[str]] = field(default_factory=dict)
    term_names: Mapping[str, str] = field(default_factory=dict)
    path: str | None = None
    format: str | None = None
    dropped: Mapping[str, int] = field(default_factory=dict)
    inferred: Mapping[Hashable, Collection[str]] = field(default_factory=dict)
    aspects: Mapping[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Annotations({len(self.terms)} proteins)"

    def with_inferred(self) -> Annotations:
        """The same annotations, in which the inferred terms count."""
        terms = {protein: {*self.terms[protein], *own} for protein, own in self.inferred.items()}
        inferences = FROM_SEQUENCE, FROM_INTERACTIONS, UNKNOWN_EVIDENCE
        dropped = {reason: count for reason, count in self.dropped.items() if reason not in inferences}
        return replace(self, terms={**self.terms, **terms}, dropped=dropped)


@dataclass(frozen=True, eq=False, repr=False)
class Ontology:
    """How terms relate, as `read_ontology` finds it.

    Args:
        parents: Each term's parents by is_a and part_of.
        names: Each term's name.
        current: The successor of each merged or obsolete term, or None if it has none.
        roots: The terms that say nothing.
        aspects: "process", "function" or "component" for each of GO's terms.

    >>> sorted(Ontology({"X:2": ["X:1"], "X:1": ["X:0"]}, roots=frozenset({"X:0"})).lineage("X:2"))
    ['X:1', 'X:2']
    """

    parents: Mapping[str, Collection[str]]
    names: Mapping[str, str] = field(default_factory=dict)
    current: Mapping[str, str | None] = field(default_factory=dict)
    roots: frozenset[str] = GO_ROOTS
    aspects: Mapping[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Ontology({len(self.parents)} terms)"

    def lineage(self, *terms: str) -> set[str]:
        """The terms and their ancestors, without the roots."""
        found, waiting = set(terms), list(terms)
        while waiting:
            unseen = set(self.parents.get(waiting.pop(), ())) - found
            found |= unseen
            waiting += unseen
        return found - self.roots


def standard_term(term: object) -> str:
    """Write `16021`, `0016021` and `GO0016021` as `GO:0016021`. Terms of other vocabularies stay as they are."""
    number = _GO_TERM.fullmatch(str(term))
    return f"GO:{int(number[1]):07}" if number else str(term)


def as_annotations(annotations: Any) -> Annotations:
    """Take `Annotations`, or a mapping from each protein to its terms.

    Args:
        annotations: GO terms may be written as `GO:0005884`, `0005884` or `5884`.

    Returns:
        The same as `Annotations`.

    >>> as_annotations({"ACT1": [5884]}).terms
    {'ACT1': {'GO:0005884'}}
    """
    if isinstance(annotations, Annotations):
        return annotations
    if not isinstance(annotations, Mapping):
        raise InputError(
            f"annotations: expected a mapping from proteins to terms, found {type(annotations).__name__}; "
            "read a file with data_loaders.read_annotations"
        )
    listed = {protein: [own] if isinstance(own, str | int) else own for protein, own in annotations.items()}
    return Annotations({protein: set(map(standard_term, own)) for protein, own in listed.items()})
