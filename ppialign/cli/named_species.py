"""The GO annotations that a species such as string:yeast brings along."""

from __future__ import annotations

from collections.abc import Sequence

from data_loaders import fetch_go, read_annotations, read_ontology
from data_loaders.fetch.organisms import organism_of, parse_source
from data_loaders.fetch.transfer import DownloadError
from ppialign import Network
from ppialign.cli.messages import Messages
from ppialign.model.annotations import Annotations, Ontology
from ppialign.model.functions import Functions, join_annotations, join_by_species


def with_downloaded_terms(
    given: list[Annotations],
    ontology: Ontology | None,
    networks: Sequence[Network],
    messages: Messages,
    is_needed: bool,
    inferred: bool,
) -> Functions | None:
    """Join the annotations, and download those of each model organism that has none.

    A download that fails is an error if the terms are needed, and otherwise costs only that species' terms.
    """
    functions = join_annotations(given, ontology, *networks, inferred=inferred) if given else None
    sets: list[Sequence[Annotations]] = [*functions.sets] if functions else [() for _ in networks]
    for species, network in enumerate(networks):
        source = parse_source(network.origin.details.get("source", ""))
        if not source or sets[species] or not organism_of(source.taxon):
            continue
        try:
            paths = fetch_go(source.taxon, progress=messages.progress)
        except DownloadError as error:
            if is_needed:
                raise
            messages.warn(f"going on without the GO terms of {source}: {error}")
            continue
        sets[species] = (read_annotations(paths["annotations"], all_evidence=inferred),)
        functions = None
        ontology = ontology or read_ontology(paths["ontology"])
    return functions or (join_by_species(sets, ontology, networks) if any(sets) else None)
