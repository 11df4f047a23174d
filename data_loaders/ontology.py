"""OBO ontologies, such as go-basic.obo.

[Term]
id: GO:0005730
name: nucleolus
is_a: GO:0043232 ! intracellular membraneless organelle
relationship: part_of GO:0031981 ! nuclear lumen
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from data_loaders.text.files import open_text
from ppialign.errors import InputError
from ppialign.model.annotations import GO_ROOTS, Ontology
from ppialign.naming.identifiers import examples
from ppialign.runtime.output import FilePath

_TAGS = {"id", "name", "namespace", "alt_id", "is_a", "relationship", "is_obsolete", "replaced_by"}
_ASPECTS = {"biological_process": "process", "molecular_function": "function", "cellular_component": "component"}
_MODIFIERS = re.compile(r" \{[^{}]*=[^{}]*\}$")
_ESCAPED = re.compile(r"\\(\W)")
LONGEST_VALUE = 2000  # several times the longest name in GO

Stanza = dict[str, list[str]]  # the values of each tag; part_of counts as is_a


def read_ontology(path: FilePath) -> Ontology:
    """Read the `is_a` and `part_of` links, the names and aspects, and the successors of merged or obsolete terms.

    Args:
        path: An OBO file, such as go-basic.obo.

    Returns:
        What `evaluate` takes as `ontology`.

    >>> from pathlib import Path
    >>> _ = Path("small.obo").write_text("[Term]\\nid: GO:0005730\\nname: nucleolus\\nis_a: GO:0005634\\n")
    >>> read_ontology("small.obo").parents["GO:0005730"]
    ['GO:0005634']
    """
    parents: dict[str, list[str]] = {}
    names: dict[str, str] = {}
    aspects: dict[str, str] = {}
    current: dict[str, str | None] = {}
    merged: dict[str, str] = {}
    with open_text(path) as text:
        for tags in _stanzas(text, text.name):
            term = tags["id"][0]
            if "name" in tags:
                names[term] = tags["name"][0]
            if aspect := _ASPECTS.get(tags.get("namespace", [""])[0]):
                aspects[term] = aspect
            for old in tags.get("alt_id", ()):
                merged[old] = term
            if tags.get("is_obsolete") == ["true"]:
                successors = tags.get("replaced_by", ())
                current[term] = successors[0] if len(successors) == 1 else None
            else:
                # Links into other ontologies, such as BFO above GO's roots, would be shared by every protein.
                prefix = _prefix(term)
                parents.setdefault(term, []).extend(own for own in tags.get("is_a", ()) if _prefix(own) == prefix)
        if not (parents or current):
            raise InputError(f"{text.name}: no [Term] stanza; give an OBO file, such as go-basic.obo")
    current |= {old: current.get(term, term) for old, term in merged.items()}
    tops = {parent for own in parents.values() for parent in own if not parents.get(parent)}
    return Ontology(parents, names, current, GO_ROOTS | (set() if tops & GO_ROOTS else tops), aspects)


def _prefix(term: str) -> str:
    return term.rpartition(":")[0]


def _stanzas(lines: Iterable[str], name: str) -> Iterator[Stanza]:
    """The tags that are used of each [Term]. Libraries that read them all take several times as long."""
    tags: Stanza = {}
    start = 0  # the line of the open [Term]
    for number, line in enumerate(chain(lines, ["["]), 1):
        tag, _, value = line.partition(":")
        tag = tag.strip()
        if tag.startswith("["):
            if start and "id" not in tags:
                raise InputError(f"{name}, line {start}: a [Term] without an id; repair it or download the file again")
            if start:
                yield tags
            tags, start = {}, number if tag.startswith("[Term]") else 0
        elif start and tag in _TAGS:
            words = value[:LONGEST_VALUE].partition(" !")[0].split()
            if tag == "relationship" and words[:1] == ["part_of"]:
                tag, words = "is_a", words[1:]
            if tag == "name":
                words = [_ESCAPED.sub(r"\1", _MODIFIERS.sub("", " ".join(words)))]
            elif not words or words[0].startswith(("!", "{")):
                raise InputError(f"{name}, line {number}: no value in {examples([line.strip()])}; repair the line")
            tags.setdefault(tag, []).append(words[0])
