"""The lines in which a command says what it read and what it found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ppialign.model.levels import SURE

if TYPE_CHECKING:
    from evaluation import Scorer
    from ppialign import Alignment, Groups
    from ppialign.cli.inputs import Inputs
    from ppialign.model.functions import Functions
    from ppialign.model.predictions import Predictions

_READINGS = {
    "bits": "bit scores",
    "evalue": "e-values, and turned into approximate bit scores",
    "similarity": "similarities on an unknown scale; if they are bit scores, say --score-type bits",
    "distance": "distances, so that lower is better",
    "orthologs": "known orthologs",
    "structure": "structural scores, which are not on BLAST's scale",
}


def describe_hits(inputs: Inputs) -> Iterator[str]:
    names = list(inputs.networks)
    for (a, b), table in inputs.tables.items():
        s, t = sorted((names.index(a), names.index(b)))
        first, second = ("network 1", "network 2") if len(names) == 2 else (names[s], names[t])
        if table.path:
            yield f"{table.path}: read as {_READINGS[table.score_type]}"
        if "engine" in table.details:
            of_species = dict(zip((a, b), table.details["sequence_share"], strict=True))
            shares = [of_species[names[s]], of_species[names[t]]]
            engine = table.details["engine"] + (", from the cache" if table.details.get("from_cache") else "")
            yield f"Search ({engine}): {shares[0]:.1%} of {first} and {shares[1]:.1%} of {second} have a sequence"
        shares = [side["share_with_hit"] for side in inputs.hits[s, t].coverage()]
        yield f"{table.path or 'Hits'}: {shares[0]:.1%} of {first} and {shares[1]:.1%} of {second} have a hit"


def describe_scorer(scorer: Scorer) -> Iterator[str]:
    """How much of the truth and the annotations met the networks."""
    if truth := scorer.inputs.get("truth"):
        left = f"; left out {truth['unused']:,} that lack a protein in one of the networks" if truth["unused"] else ""
        yield f"Truth: using {truth['used']:,} pairs or groups{left}"
    if scorer.functions:
        yield from describe_annotations(scorer.functions)


def describe_annotations(functions: Functions) -> Iterator[str]:
    for facts, terms in zip(functions.inputs, functions.stated, strict=True):
        if facts:
            dropped = ", ".join(f"{count:,} {reason}" for reason, count in facts["dropped"].items())
            yield (
                f"{facts['path']}: terms for {facts['annotated_proteins']:,} of {terms.shape[0]:,} proteins"
                + (f"; dropped {dropped}" if dropped else "")
                + (f"; {count:,} terms are not in the ontology" if (count := facts["terms_outside_ontology"]) else "")
            )


def describe_alignment(alignment: Alignment) -> Iterator[str]:
    before, after = alignment.before_refinement, alignment.after_refinement
    kinds, counterparts = Counter(alignment.evidence.tolist()), alignment.counterparts
    fillers = [f"{count:,} only fill a place"] if (count := kinds.pop("none", 0)) else []
    evidence = ", ".join([*(f"{count:,} by {kind}" for kind, count in sorted(kinds.items())), *fillers])
    sure = int((alignment.confidence >= SURE).sum())
    yield f"Mode {alignment.mode}: {alignment.reason}"
    yield f"{len(alignment):,} pairs ({evidence}); {sure:,} have a confidence of {SURE} or more"
    yield "{:,} plausible counterparts; {:,} proteins of network 1 and {:,} of network 2 have none".format(
        len(counterparts), *counterparts.without_counterpart
    )
    earlier = f" (before refinement: EC {before.ec:.3f}, S3 {before.s3:.3f})" if before != after else ""
    yield f"Over all pairs: EC {after.ec:.3f}, ICS {after.ics:.3f}, S3 {after.s3:.3f}{earlier}"


def describe_conservation(scorer: Scorer, alignment: Alignment) -> str:
    """Without the pairs that only fill a place, on both sides of the comparison."""
    own, by_sequence = scorer.plausible_conservation(alignment)
    line = f"{own['conserved_interactions']:,} conserved interactions between plausible pairs"
    if by_sequence:
        line += f", where sequence alone has {by_sequence['conserved_interactions']:,}"
    if "conserved_directly" in own:
        line += f"; {own['conserved_directly']:,} on direct evidence"
    return line


def describe_groups(groups: Groups) -> Iterator[str]:
    for pair in groups.pairs:
        if pair.hits is not None:
            placed = ", with those that neighbours place" if pair.solved else ""
            found = f"{pair.hits:,} hits, {pair.counterparts:,} plausible counterparts{placed}"
            yield f"{pair.network1} and {pair.network2}: {found}"
    everywhere = int((groups.spread == len(groups.networks)).sum())
    proteins = f"{len(groups.group):,} of {sum(network.n_nodes for network in groups.networks.values()):,} proteins"
    yield f"{len(groups):,} groups hold {proteins}; {everywhere:,} have a member in every species"


def tell_expectation(inputs: Inputs, found: Predictions) -> None:
    """A transfer that gives nothing likely says so in one warning, with any table that is to blame."""
    from ppialign.inference.interactions.expectation import verdict

    expected, warnings = found.expectation["interactions"], list(inputs.hit_inputs.unjoined)
    remarks, sources = list(found.remarks), list(inputs.networks.values())[1:]
    if not expected["likely"]:
        line = verdict(list(inputs.networks)[found.target], expected)
        remarks.remove(line)
        if not any(network.n_edges for network in sources):
            warnings.append("No source has an interaction; name the target first, and then the networks")
        warnings = [". ".join([line, *warnings])]
    inputs.messages.say(*remarks)
    for warning in warnings:
        inputs.messages.warn(warning)
