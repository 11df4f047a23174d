"""The one reading of a command's inputs: its species, their hits, and what results are scored against."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import MISSING, dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

import click

from data_loaders.fetch.organisms import parse_source
from data_loaders.options import flag
from ppialign.cli.hit_inputs import HitInputs, Names, read_hits
from ppialign.cli.hit_options import SEARCH_KEYWORDS, check_search_options
from ppialign.cli.messages import Messages
from ppialign.cli.options import Options
from ppialign.cli.reader_options import Reader, describe, network_inputs, read_networks
from ppialign.errors import InputError

if TYPE_CHECKING:
    from data_loaders import Proteome, SpeciesRow
    from evaluation import Scorer
    from ppialign import Matching, Network, Similarity
    from ppialign.model.annotations import Annotations, Ontology
    from ppialign.model.functions import Functions
    from ppialign.model.hits import Hits


@dataclass(frozen=True, eq=False)
class Inputs:
    """The fields that have a default are the options of those names. Each file is read once, when first needed."""

    rows: list[SpeciesRow]
    reader: Reader
    messages: Messages
    search: Mapping[str, Any] | None  # how to search the pairs that have no table, or None to leave them
    has_target: bool  # only the first species is compared with the others
    species: str | None = None
    leave_out: Sequence[str] = ()
    similarity: Sequence[str] = ()
    pairs: Sequence[Sequence[str]] = ()
    score_type: str | None = None
    similarity_columns: str | None = None
    sequences: Sequence[str] = ()
    anchors: str | None = None
    truth: Sequence[str] = ()
    annotations: Sequence[str] = ()
    ontology: str | None = None
    all_evidence: bool = False

    @classmethod
    def of(cls, options: Options, messages: Messages, *, search: bool = True, has_target: bool = False) -> Inputs:
        """`options` are those of a command, or those that a run recorded."""
        from data_loaders.species_table import SpeciesRow, read_species

        networks, table, left_out = options["networks"], options.get("species"), options.get("leave_out") or ()
        if bool(networks) == bool(table):
            raise click.UsageError("give either the networks, before any option that lists files, or --species TABLE")
        rows = read_species(table) if table else [SpeciesRow("", path) for path in networks]
        if unknown := set(left_out) - {row.name for row in rows}:
            raise click.UsageError(f"--leave-out takes a species of --species TABLE, found {min(unknown)!r}")
        rows = [row for row in rows if row.name not in left_out]
        reader = {
            f"{name}{number}": [value] if name == "id_map" else value
            for number, row in enumerate(rows, 1)
            for name, value in row.options.items()
        }
        how = {name: options[name] for name in (*SEARCH_KEYWORDS, "threads", "cache") if name in options}
        optional = [field.name for field in fields(cls) if field.default is not MISSING]
        own = {name: options[name] for name in optional if options.get(name)}
        return cls(rows, reader | options.get("reader", {}), messages, how if search else None, has_target, **own)

    def __post_init__(self) -> None:
        for name in "score_type", "similarity_columns":
            if getattr(self, name) and not self.has_tables:
                raise click.UsageError(f"{flag(name)} describes a table of hits, so it needs --similarity")

    @property
    def has_tables(self) -> bool:
        return bool(self.similarity or self.pairs or any(row.hits for row in self.rows))

    @property
    def has_named_species(self) -> bool:
        return any(map(_is_named, self.rows))

    @property
    def with_sequences(self) -> list[str]:
        """The species that can be searched. Only a network that has been read shows that it is a FASTA file."""
        rows = zip(self.networks, self.rows, strict=True)
        return [name for name, row in rows if self.search is not None and (_is_named(row) or name in self.proteomes)]

    @property
    def can_search(self) -> bool:
        return len(self.with_sequences) > 1

    @property
    def annotation_paths(self) -> list[str]:
        """The option takes the place of the table's column."""
        return list(self.annotations) or [row.annotations for row in self.rows if row.annotations]

    @property
    def paths(self) -> list[str | None]:
        """Every file that reading may open."""
        listed = (path for row in self.rows for path in (row.sequences, *(hits for _, hits in row.hits)))
        hits = [*self.similarity, *(path for *_, path in self.pairs), *self.sequences, self.anchors]
        known = [*self.truth, *dict.fromkeys(self.annotation_paths), self.ontology]
        return [self.species, *network_inputs([row.network for row in self.rows], self.reader), *listed, *hits, *known]

    @cached_property
    def networks(self) -> dict[str, Network]:
        """By the names of the species."""
        from ppialign.model.named_networks import named_networks

        self.messages.progress("Reading the networks", 0, 0)
        networks = read_networks([row.network for row in self.rows], self.reader)
        names = [row.name for row in self.rows]
        named = named_networks(dict(zip(names, networks, strict=True)) if self.species else networks)
        for name, network in named.items():
            first, *others = describe(network)
            self.messages.say(f"{name}: {first}" if len(named) > 2 else first, *others)
        return named

    @cached_property
    def proteomes(self) -> dict[str, Proteome]:
        """The sequences that were given as files. Named species get theirs when they are searched."""
        from data_loaders import proteome_of, read_fasta

        rows = dict(zip(self.networks, self.rows, strict=True))
        found = {name: own for name, network in self.networks.items() if (own := proteome_of(network))}
        paths = {name: row.sequences for name, row in rows.items() if row.sequences}
        lacking = [name for name, row in rows.items() if not (name in found or name in paths or _is_named(row))]
        if len(self.sequences) not in (0, len(rows), len(lacking)):
            some = f", or for the {len(lacking)} that have no sequences yet" if 0 < len(lacking) < len(rows) else ""
            needed = f"a file for each of the {len(rows)} networks{some}"
            raise click.UsageError(f"--sequences needs {needed}, found {len(self.sequences)}")
        paths |= dict(zip(rows if len(self.sequences) == len(rows) else lacking, self.sequences, strict=False))
        return found | {name: read_fasta(path) for name, path in paths.items()}

    @cached_property
    def hit_inputs(self) -> HitInputs:
        return read_hits(self)

    @property
    def tables(self) -> dict[Names, Similarity]:
        return self.hit_inputs.tables

    @property
    def hits(self) -> dict[tuple[int, int], Hits]:
        return self.hit_inputs.joined

    @property
    def hits_by_name(self) -> dict[Names, Hits]:
        names = list(self.networks)
        return {(names[s], names[t]): hits for (s, t), hits in self.hits.items()}

    @cached_property
    def whole_networks(self) -> list[Network]:
        """Each network with the other proteins of its species, so that these can be looked up by name."""
        from data_loaders import with_whole_proteome

        proteomes = self.proteomes if self.search is not None else {}
        return [with_whole_proteome(network, proteomes.get(name)) for name, network in self.networks.items()]

    @cached_property
    def known_pairs(self) -> Matching | None:
        from data_loaders import read_matching

        return read_matching(self.anchors, *self.networks.values()) if self.anchors else None

    def terms(self, networks: Sequence[Network]) -> tuple[list[Annotations], Ontology | None]:
        """The annotations of these networks' proteins, and the ontology."""
        from data_loaders import read_annotations, read_ontology

        may_download = self.has_target and self.has_named_species
        if not (self.annotation_paths or may_download) and (self.ontology or self.all_evidence):
            raise click.UsageError(f"{'--ontology' if self.ontology else '--all-evidence'} needs --annotations")
        paths = self.annotation_paths  # one gene2go file may serve all networks
        read = {
            path: read_annotations(path, networks=networks, all_evidence=self.all_evidence)
            for path in dict.fromkeys(paths)
        }
        return [read[path] for path in paths], read_ontology(self.ontology) if self.ontology else None

    def scorer(self, seed: int) -> Scorer:
        """Join the truth and the annotations to the networks, so that a mistake shows before the work."""
        from data_loaders import read_truth
        from evaluation import Scorer
        from ppialign.cli.log import describe_scorer

        annotations, ontology = self.terms(list(self.networks.values()))
        truth = read_truth(*self.truth) if self.truth else None
        hits = self.hits if len(self.rows) == 2 else None  # only two species have baselines by sequence
        scorer = Scorer.of(
            self.networks,
            truth=truth,
            similarity=hits or None,
            annotations=annotations or None,
            ontology=ontology,
            seed=seed,
        )
        scorer.given_hits = sum(map(len, self.tables.values())) if hits else 0
        self.messages.say(*describe_scorer(scorer))
        return scorer

    def functions(self, networks: Sequence[Network], inferred: bool) -> Functions | None:
        from ppialign.model.functions import join_annotations

        annotations, ontology = self.terms(networks)
        return join_annotations(annotations, ontology, *networks, inferred=inferred) if annotations else None

    def require_evidence(self, cause: str) -> None:
        """Catch the lack of any hits or sequences, and the options that would be ignored."""
        if not (self.has_tables or self.can_search):
            raise click.UsageError(f"{cause}; give --similarity or --sequences")
        check_search_options(self.can_search)

    def require_interactions(self, purpose: str) -> None:
        for network in self.networks.values():
            if not network.n_edges:
                found = f"{network.origin.path} is read as proteins without interactions"
                raise InputError(f"{found}, and {purpose}; give a network, or predict one with `ppialign transfer`")


def _is_named(row: SpeciesRow) -> bool:
    return parse_source(row.network) is not None
