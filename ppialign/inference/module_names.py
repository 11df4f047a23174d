"""Name modules by the term, or else the words, that their proteins have in common."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ppialign.inference.clustering import Nodes
from ppialign.model.functions import SPECIFIC_TERM, Functions
from ppialign.model.network import Network

TELLING_SHARE = 1 / 3  # of a module; what fewer have in common names only a part of it
NEARLY_ALL = 0.75  # "ribosomal protein" replaces "ribosomal", but "50S ribosomal protein" does not
LONGEST_PHRASE = 5  # words
MOST_PHRASES = 2  # in one name
LONGEST_TITLE = 120  # characters

# Words that say nothing on their own, and that neither start nor end a name.
_FILLING = re.compile(
    r"(sub-?unit|protein|component|chain|factor|family|domain|type|homolog|member|enzyme|putative|probable|predicted"
    r"|uncharacteri[sz]ed|hypothetical|conserved|unknown|function|fused|alpha|beta|gamma|delta|large|small|annotation"
    r"|available|mitochondrial|containing|specific|like|not|of|the|and|for|with|in|to|an|[a-z])s?|\d+"
)
_ENDINGS = "protein", "factor", "I"  # may end a name all the same, as in "polymerase I"
_COMPOUND = re.compile(r"(?<=[a-z]{3})-(?=[a-z]{3})")  # as in "cell-division"
_WORD = re.compile(r"\w(?:\S*(?:\w|\(\S+\)))?")


class ModuleName(NamedTuple):
    name: str  # "" if nothing is shared
    term: str = ""
    term_name: str = ""


class Namer:
    """Names sets of proteins in one or more species.

    Args:
        networks: with the proteins' descriptions.
        functions: their annotations, if there are any.

    >>> from dataclasses import replace
    >>> network = replace(Network.from_edges([("a", "b")]), descriptions=("ATP synthase alpha", "ATP synthase beta"))
    >>> Namer([network]).name([np.arange(2)]).name
    'ATP synthase'
    """

    def __init__(self, networks: Sequence[Network], functions: Functions | None = None) -> None:
        self._phrases, self._functions = Phrases(networks), functions

    def name(self, proteins: Sequence[Nodes]) -> ModuleName:
        """Name the nodes of each network, of which some may have none.

        A named term that many of them share comes first, then a phrase of the descriptions, then that term's id.
        """
        term, term_name, share = _shared_term(proteins, self._functions) if self._functions else ("", "", 0.0)
        if share < TELLING_SHARE:
            return ModuleName(self._phrases.shared(proteins), term, term_name)
        return ModuleName(term_name or self._phrases.shared(proteins) or term, term, term_name)


def _shared_term(proteins: Sequence[Nodes], functions: Functions) -> tuple[str, str, float]:
    """The specific term that is on most of these proteins and on fewest others, with its name and its share of them.

    It counts in the species where it is second most common, unless only one has annotations.
    """
    species = [own for own in functions.annotated if len(proteins[own])]
    if not species:
        return "", "", 0.0
    counts = np.zeros((len(species), len(functions.terms)), np.intp)
    for row, own in zip(counts, species, strict=True):
        terms, nodes = functions.implied[own], np.asarray(proteins[own])
        row += np.bincount(terms[nodes[nodes < terms.shape[0]]].indices, minlength=len(row))
    sizes, rank = np.array([len(proteins[own]) for own in species]), -min(len(species), 2)
    found = np.flatnonzero(counts.max(axis=0) > 1)
    support, uses = np.sort(counts[:, found], axis=0)[rank], functions.uses[found]
    is_specific = uses <= SPECIFIC_TERM * len(functions.annotated) / 2 + sizes.sum()
    fit = np.where((support > 1) & is_specific, support**2 / uses, 0)
    if not fit.any():
        return "", "", 0.0
    best = found[fit.argmax()]
    term = functions.terms[best]
    return term, functions.names.get(term, ""), float(np.sort(counts[:, best] / sizes)[rank])


class Phrases:
    """The proteins' full names, which stand before the first semicolon of STRING's descriptions."""

    def __init__(self, networks: Sequence[Network]) -> None:
        self._titles = [list(map(_title, network.descriptions or [""] * network.n_nodes)) for network in networks]
        uses = Counter(word for titles in self._titles for title in titles for word in {*map(str.lower, title)})
        proteins = sum(map(len, self._titles))
        self._rarity = {word: math.log(1 + proteins / count) for word, count in uses.items()}
        self._filling = set(filter(_FILLING.fullmatch, uses))

    def shared(self, proteins: Sequence[Iterable[int]]) -> str:
        """The phrase that says most about most of these nodes of each network, or "".

        Two proteins of one species must have at least a word of it, so that one pair does not name the others.
        """
        sides = [[own[node] for node in nodes if own[node]] for own, nodes in zip(self._titles, proteins, strict=True)]
        spelling = {phrase.lower(): phrase for titles in sides for title in titles for phrase in self._phrases(title)}
        phrases = [[{*map(str.lower, self._phrases(title))} for title in titles] for titles in sides]
        tallies = [Counter(chain.from_iterable(own)) for own in phrases]
        counts, least = sum(tallies, Counter[str]()), TELLING_SHARE * sum(map(len, sides))
        common = {phrase for own in tallies for phrase, count in own.items() if count > 1 and counts[phrase] >= least}
        if not common:
            return ""
        best = self._best(common, counts)
        if " " in best:
            return spelling[best]
        # One word, such as "DNA" or "kinase", says too little. The phrases in which it stands say more.
        holders = [{p for p in own if " " in p and best in p.split()} for own in chain(*phrases) if best in own]
        left, found = holders, list[str]()
        while len(found) < MOST_PHRASES and any(left) and 2 * len(left) >= len(holders):
            counts = Counter(chain.from_iterable(left))
            found.append(self._best(counts, counts))
            left = [own for own in left if found[-1] not in own]
        return " / ".join(spelling[phrase] for phrase in found or [best])

    def _best(self, phrases: Collection[str], counts: Counter[str]) -> str:
        """The phrase that is most frequent here and rarest elsewhere, with the words that nearly always go with it."""
        best = max(sorted(phrases), key=lambda p: counts[p] * math.sqrt(sum(map(self._rarity.__getitem__, p.split()))))
        fuller = [p for p in sorted(phrases) if f" {best} " in f" {p} " and counts[p] >= NEARLY_ALL * counts[best]]
        return max(fuller, key=len)

    def _phrases(self, words: list[str]) -> list[str]:
        starts = [k for k, word in enumerate(words) if word.lower() not in self._filling]
        ends = [k + 1 for k, word in enumerate(words) if k in starts or (k - 1 in starts and word in _ENDINGS)]
        return [" ".join(words[start:end]) for start in starts for end in ends if 0 < end - start <= LONGEST_PHRASE]


def _title(description: str) -> list[str]:
    return _WORD.findall(_COMPOUND.sub(" ", description.partition(";")[0][:LONGEST_TITLE]))
