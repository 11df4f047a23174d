"""Fit the fixed weights of the model of GO terms, and score each target with weights that never saw its species.

    PPIALIGN_DATA=... python -m scripts.transfer.fit_terms

This rewrites ppialign/inference/terms/weights.py. The figures are the average precision and, after it, the calibration
error from a probability of 0.1 up, over the terms that each species has on 3 proteins to 3% of them.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from data_loaders import read_annotations, read_network, read_ontology, read_similarity
from ppialign import Network
from ppialign.comparing import compare
from ppialign.inference.terms import weights as weights_module
from ppialign.inference.terms.kernels import Indices
from ppialign.inference.terms.model import Weights, corrected, evenly, probabilities, surprises
from ppialign.inference.terms.prediction import voting_terms
from ppialign.inference.terms.recovery import without_rows
from ppialign.inference.terms.voters import Voters, find_voters
from ppialign.inference.terms.votes import Poll, Votes, in_blocks, narrowed
from ppialign.model.arrays import row_sizes
from ppialign.model.functions import join_annotations
from ppialign.runtime.threads import Workers, workers

INTACT = {name: (f"species/intact/{name}.net.gz", f"species/intact/{name}.terms.gz") for name in ("yeast", "human")}
MENTHA = {name: (f"mentha/{key}.interaction", f"mentha/{key}.annos") for name, key in (("yeast", "sc"), ("fly", "dm"))}
ISOBASE = {
    name: (f"isobase/{key}.net", f"isobase/{key}.annos")
    for name, key in (("yeast", "scere"), ("fly", "dmela"), ("human", "hsapi"))
}
TARGETS = [  # the data set, the target, and its hits with each source
    ("IntAct", INTACT, "yeast", {"human": "species/intact/yeast-human.hits.gz"}),
    ("IntAct", INTACT, "human", {"yeast": "species/intact/yeast-human.hits.gz"}),
    ("mentha", MENTHA, "yeast", {"fly": "mentha/dmsc.sim"}),
    ("mentha", MENTHA, "fly", {"yeast": "mentha/dmsc.sim"}),
    ("IsoBase", ISOBASE, "yeast", {"fly": "isobase/dm-sc.evals", "human": "isobase/hssc.sim"}),
    ("IsoBase", ISOBASE, "human", {"yeast": "isobase/hssc.sim"}),
]
STATES = {"proteome": 0.0, "network": 0.0, "5% annotated": 0.05, "80% annotated": 0.8}  # the share that keeps its terms
# Proteins of a case. Many of the terms that come with mentha and IsoBase were inferred, so these count less.
FITTED = {"IntAct": 1600, "mentha": 350, "IsoBase": 350}
JUDGED = 1500
ROUNDS = 3  # each sample is drawn where the last weights were wrong


@dataclass(frozen=True)
class Case:
    title: str
    species: str
    voters: Voters
    poll: Poll
    truth: sparse.csr_array
    hidden: Indices
    examples: Indices
    scored: NDArray[np.bool_]

    def without_networks(self) -> Case:
        kept = "counterparts", "hits", "paralogs"
        weights = {
            name: own if name in kept else sparse.csr_array(own.shape) for name, own in self.voters.weights.items()
        }
        return replace(self, poll=Poll(replace(self.voters, weights=weights), self.poll.terms))


def read_cases(data: Path) -> Iterator[Case]:
    ontology = read_ontology(data / "go/go-2022.obo.gz")
    for title, files, target, hit_files in TARGETS:
        networks = {name: read_network(data / files[name][0]) for name in (target, *hit_files)}
        sets = [read_annotations(data / files[name][1]) for name in networks]
        hits = [read_similarity(data / path, score_type="bits") for path in hit_files.values()]
        for state, share in STATES.items():
            if state in ("proteome", "network"):
                own = Network.from_edges([], networks[target].nodes) if state == "proteome" else networks[target]
                comparison = compare(networks | {target: own}, hits)
                functions = join_annotations(sets, ontology, *comparison.networks.values())
                voters = find_voters(comparison, 0)
                terms = voting_terms(voters, functions)
            truth = narrowed(terms[: voters.size])
            annotated = np.flatnonzero(row_sizes(truth))
            hidden = annotated[np.random.default_rng(0).random(len(annotated)) >= share]
            uses = [(own.sum(axis=0), np.count_nonzero(row_sizes(own))) for own in functions.implied]
            scored = np.all([(counts >= 3) & (counts <= 0.03 * size) for counts, size in uses], axis=0)
            poll = Poll(voters, without_rows(terms, hidden))
            yield Case(
                f"{title} {target}, {state}", target, voters, poll, truth, hidden, evenly(hidden, FITTED[title]), scored
            )


def fitted(cases: list[Case], pool: Workers) -> dict[str, Weights]:
    """The weights for unannotated targets start from the others, and so keep those of the votes that they never see."""

    def improved(weights: Weights, are_annotated: bool, rounds: int) -> Weights:
        chosen = [case for case in cases if bool(case.poll.studied) == are_annotated]
        for _ in range(rounds):
            weights = corrected(
                weights, [surprises(own.poll, own.examples, weights, own.truth, pool) for own in chosen]
            )
        return weights

    poll = cases[0].poll
    start = {name: 0.0 for name, _ in poll.features(poll.votes(cases[0].hidden[:1]))} | {"intercept": -3.0}
    annotated = improved(start, True, ROUNDS)
    return {"ANNOTATED": annotated, "UNANNOTATED": improved(annotated, False, ROUNDS - 1)}


def write(weights: dict[str, Weights]) -> None:
    with Path(weights_module.__file__).open("w") as file:
        print(f'"""{weights_module.__doc__}"""', file=file)
        for title, own in weights.items():
            lines = "".join(f'    "{name}": {value:.4f},\n' for name, value in own.items())
            print(f"\n{title} = {{\n{lines}}}", file=file)


def figures(case: Case, fixed: dict[str, Weights] | None, pool: Workers) -> str:
    """Without weights, the hits vote alone. With annotated proteins, the weights are fitted as in a run."""
    poll, judged = case.poll, evenly(case.hidden, JUDGED)
    weights = fixed and fixed["ANNOTATED" if poll.studied else "UNANNOTATED"]
    if weights and poll.studied:
        weights = corrected(weights, [surprises(poll, np.flatnonzero(poll.annotated), weights, poll.own, pool)])

    def scores(votes: Votes) -> tuple[np.ndarray, np.ndarray]:
        votes = votes.select(np.flatnonzero(case.scored[votes.terms]))
        return probabilities(poll, votes, weights) if weights else votes.shares[1], votes.are_in(case.truth)

    chances, right = map(np.concatenate, zip(*(scores(poll.votes(block)) for block in in_blocks(judged)), strict=True))
    order = np.argsort(-chances, kind="stable")[: np.count_nonzero(chances >= 0.02)]
    chances, right = chances[order], right[order]
    precisions = np.cumsum(right) / np.arange(1, len(right) + 1)
    errors = np.bincount(np.minimum(chances * 10, 9).astype(int), chances - right)[1:]
    average = precisions[right].sum() / case.truth[judged][:, case.scored].nnz
    return f"{average:.3f}; {np.abs(errors).sum() / np.count_nonzero(chances >= 0.1):.3f}"


def main() -> None:
    cases = list(read_cases(Path(os.environ["PPIALIGN_DATA"])))
    plain = [case.without_networks() for case in cases]
    with workers() as pool:
        write(fitted(cases, pool))
        print("| target | vote of hits | without the networks | model |\n|---|---|---|---|")
        for species in dict.fromkeys(case.species for case in cases):
            held_out = [fitted([case for case in own if case.species != species], pool) for own in (plain, cases)]
            for case, bare in zip(cases, plain, strict=True):
                if case.species == species:
                    cells = (
                        figures(case, None, pool),
                        figures(bare, held_out[0], pool),
                        figures(case, held_out[1], pool),
                    )
                    print(f"| {case.title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
