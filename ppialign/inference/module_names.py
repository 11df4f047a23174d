"""Name modules by the term, or else the words, that their proteins have in common."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ppialign.inference.modules import Module
from ppialign.model.arrays import in_common
from ppialign.model.functions import SPECIFIC_TERM, Functions
from ppialign.model.network import Network
from ppialign.model.pairs import Pairs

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
    pairs_with_term: int = 0


def name_modules(modules: Sequence[Module], functions: Functions | None) -> list[ModuleName]:
    """A named term that much of the module shares comes first, then a phrase of the descriptions, then a term's id."""
    if not modules:
        return []
    phrases, names = Phrases([modules[0].core.network1, modules[0].core.network2]), []
    terms = _shared_terms(modules, functions) if functions else [("", "", 0)] * len(modules)
    for module, (term, term_name, count) in zip(modules, terms, strict=True):
        telling = count >= TELLING_SHARE * len(module.core)
        name = term_name * telling or phrases.shared(module.proteins) or term * telling
        names.append(ModuleName(name, term, term_name, count))
    return names


def _shared_terms(modules: Sequence[Module], functions: Functions) -> list[tuple[str, str, int]]:
    """Of the terms that two or more pairs have in both species, the one on most of them and fewest other proteins."""
    cores, sizes = [module.core for module in modules], np.array([len(module.core) for module in modules])
    nodes = np.hstack([(core.nodes1, core.nodes2) for core in cores])
    shared = in_common(functions.implied, Pairs(cores[0].network1, cores[0].network2, *nodes)).tocoo()
    found = np.repeat(np.arange(len(cores)), sizes)[shared.row] * len(functions.terms) + shared.col
    found, counts = np.unique(found, return_counts=True)
    owners, terms = np.divmod(found, len(functions.terms))
    uses, best = functions.uses[terms], [("", "", 0)] * len(modules)
    fitting = np.flatnonzero((counts >= 2) & (uses <= SPECIFIC_TERM + 2 * sizes[owners]))
    for k in fitting[np.argsort((counts**2 / uses)[fitting], kind="stable")].tolist():
        term = functions.terms[terms[k]]
        best[owners[k]] = term, functions.names.get(term, ""), int(counts[k])
    return best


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
