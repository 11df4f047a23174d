"""OBO ontologies, such as go-basic.obo.

[Term]
id: GO:0005730
name: nucleolus
is_a: GO:0043232 ! intracellular membraneless organelle
relationship: part_of GO:0031981 ! nuclear lumen
"""

from __future__ import annotations

import io
from collections.abc import Iterable

from data_loaders.text.files import FilePath, open_text
from ppialign.errors import InputError
from ppialign.model.annotations import GO_ROOTS, Ontology
from ppialign.naming.identifiers import examples

_TAGS = "id:", "name:", "alt_id:", "is_a:", "relationship: part_of ", "is_obsolete:", "replaced_by:"
MAX_TAG_LINE = 2000  # several times the longest name in GO; obonet's pattern is slow on very long lines


def read_ontology(path: FilePath) -> Ontology:
    """Read the `is_a` and `part_of` links, the names, and the successors of merged or obsolete terms.

    Args:
        path: An OBO file, such as go-basic.obo.

    Returns:
        What `evaluate` takes as `ontology`.

    >>> from pathlib import Path
    >>> _ = Path("small.obo").write_text("[Term]\\nid: GO:0005730\\nname: nucleolus\\nis_a: GO:0005634\\n")
    >>> read_ontology("small.obo").parents["GO:0005730"]
    ['GO:0005634']
    """
    import obonet

    with open_text(path) as text:
        name = text.name
        graph = obonet.read_obo(io.StringIO(_essentials(text, name)), ignore_obsolete=False)
    if not graph:
        raise InputError(f"{name}: no [Term] stanza; give an OBO file, such as go-basic.obo")
    parents: dict[str, list[str]] = {}
    current: dict[str, str | None] = {}
    for term, tags in graph.nodes(data=True):
        if tags.get("is_obsolete") == "true":
            successors = tags.get("replaced_by", ())
            current[term] = successors[0] if len(successors) == 1 else None
        else:
            # Links into other ontologies, such as BFO above GO's roots, would be shared by every protein.
            parents[term] = [parent for parent in graph[term] if _prefix(parent) == _prefix(term)]
    for term, tags in graph.nodes(data=True):
        current |= dict.fromkeys(tags.get("alt_id", ()), current.get(term, term))
    tops = {parent for own in parents.values() for parent in own if not parents.get(parent)}
    names = {term: tags["name"] for term, tags in graph.nodes(data=True) if "name" in tags}
    return Ontology(parents, names, current, GO_ROOTS | (set() if tops & GO_ROOTS else tops))


def _prefix(term: str) -> str:
    return term.rpartition(":")[0]


def _essentials(lines: Iterable[str], name: str) -> str:
    """The tags that are used. Definitions and synonyms are most of the file, and most of obonet's time."""
    kept, in_term, stanza = ["ontology: essentials"], False, 0  # `stanza` is the line of a [Term] that awaits its id
    for number, line in enumerate(lines, 1):
        line = line.strip()
        if line.startswith("["):
            if stanza:
                break
            in_term = line.startswith("[Term]")
            stanza = number * in_term
            kept += ["", "[Term]"] * in_term
        elif in_term and (line := " ".join(line[:MAX_TAG_LINE].split())).startswith(_TAGS):
            tag, _, value = line.partition(":")
            words = value.partition(" !")[0].split()
            expected = 2 if tag == "relationship" else 1
            if tag != "name" and (len(words) < expected or words[expected - 1].startswith(("!", "{"))):
                raise InputError(f"{name}, line {number}: no value in {examples([line])}; repair the line")
            kept.append(line if tag == "name" else f"{tag}: {' '.join(words[:expected])}")
            stanza *= tag != "id"
    if stanza:
        raise InputError(f"{name}, line {stanza}: a [Term] without an id; repair it or download the file again")
    return "\n".join(kept)
