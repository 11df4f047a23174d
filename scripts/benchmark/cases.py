"""The problems to align. In each, the network with fewer proteins comes first, as several aligners demand."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from data_loaders import read_network, read_truth
from ppialign import Network
from ppialign.simulation import simulate
from ppialign.tables import write_table


@dataclass(frozen=True)
class Problem:
    """Files under their own ids, and what is known of the answer."""

    networks: list[Path]
    similarity: Path | None = None
    truth: Any = None
    annotations: list[Path] | None = None
    terms_are_groups: bool = False  # two proteins with the same term are a right pair


class Draw(NamedTuple):
    """One repeat of a case."""

    seed: int
    folder: Path  # for the files that the case makes


@dataclass(frozen=True)
class Case:
    build: Callable[..., Problem]  # takes a draw, and then the path of each of `files`
    files: tuple[str, ...] = ()  # inside the data folder


def _published(_: Draw, first: Path, second: Path, similarity: Path | None = None, *annotations: Path) -> Problem:
    return Problem([first, second], similarity, annotations=list(annotations) or None)


def _grouped(draw: Draw, *files: Path) -> Problem:
    return replace(_published(draw, *files), truth=read_truth(*files[-2:]), terms_are_groups=True)


def _same_ids(_: Draw, first: Path, second: Path) -> Problem:
    return Problem([first, second], truth={name: name for name in read_network(first).names})


def _two_databases(_: Draw, links: Path, aliases: Path, other: Path) -> Problem:
    """STRING's network of a species against another database's. Only the scorer sees the aliases."""
    string, ids = read_network(links, id_map=aliases), read_network(other).names
    truth = [(string.names[node], name) for node, name in zip(string.locate(ids), ids, strict=True) if node >= 0]
    return Problem([links, other], truth=truth)


def _written(draw: Draw, networks: Iterable[Network]) -> list[Path]:
    paths = [draw.folder / "first.tsv", draw.folder / "second.tsv"]
    for path, network in zip(paths, sorted(networks, key=lambda own: np.count_nonzero(own.degrees)), strict=True):
        write_table(path, None, np.array(network.names, dtype=object)[network.edges])
    return paths


def _thinned(draw: Draw, network: Network, loss: float) -> Problem:
    """Two copies of a network, in each of which an interaction is lost with the chance `loss`."""
    kept = np.random.default_rng([draw.seed, 1]).random((2, network.n_edges)) >= loss
    copies = (Network.from_indices(network.names, network.edges[own]) for own in kept)
    return Problem(_written(draw, copies), truth={name: name for name in network.names})


def _thinned_file(draw: Draw, path: Path) -> Problem:
    return _thinned(draw, read_network(path), 0.1)


def _thinned_simulation(draw: Draw, **size: Any) -> Problem:
    return _thinned(draw, simulate(**size, seed=draw.seed).network1, 0.05)


def _two_species(draw: Draw, **size: Any) -> Problem:
    simulation = simulate(**size, seed=draw.seed)
    first, second, similarity, _, *annotations = simulation.write(draw.folder)
    return Problem([first, second], similarity, simulation.truth, annotations)


def _unrelated(draw: Draw, proteins: int, interactions: int) -> Problem:
    """Two networks whose interactions are drawn uniformly and independently, so that no pair is right."""
    ends = np.random.default_rng([draw.seed, 1]).integers(proteins, size=(2, interactions, 2))
    names = [f"n{node}" for node in range(proteins)]
    return Problem(_written(draw, (Network.from_indices(names, own) for own in ends)))


def _case(build: Callable[..., Problem], folder: str, files: str) -> Case:
    return Case(build, tuple(f"{folder}/{name}" for name in files.split()))


REAL = {
    **{f"yeast-{n:02}": _case(_same_ids, "yeast-noise", f"syeast0.el syeast{n:02}.el") for n in range(5, 30, 5)},
    "yeast-thinned": _case(_thinned_file, "yeast-noise", "syeast0.el"),
    "human-thinned": _case(_thinned_file, "topology", "human.el"),
    "topology-yeast-human": _case(_published, "topology", "yeast.el human.el"),
    "topology-fly-human": _case(_published, "topology", "DMelanogaster.el HSapiens.el"),
    "string-biogrid-yeast": Case(
        _two_databases,
        (
            "string/4932.protein.physical.links.v12.0.txt.gz",
            "string/4932.protein.aliases.v12.0.txt.gz",
            "topology/SCerevisiae.el",
        ),
    ),
    "isobase-yeast-human": _case(_published, "isobase", "scere.net hsapi.net hssc.sim scere.annos hsapi.annos"),
    "isobase-yeast-fly": _case(_published, "isobase", "scere.net dmela.net dm-sc.evals scere.annos dmela.annos"),
    "mentha-yeast-fly": _case(_published, "mentha", "sc.interaction dm.interaction dmsc.sim sc.annos dm.annos"),
    **{
        f"napabench-{model.lower()}": _case(_grouped, f"napabench/{model}", "A.net B.net A-B.sim A.fo B.fo")
        for model in ("CG", "DMC", "DMR")
    },
}
RANDOM = {
    "unrelated": Case(partial(_unrelated, proteins=1000, interactions=8000)),
    "ten-proteins": Case(partial(_unrelated, proteins=10, interactions=40)),
}
LARGE = {
    "large-human-mouse": Case(
        partial(_two_species, proteins=20_000, interactions=900_000, hub_degree=2000, hits=1_000_000)
    ),
    "large-100k": Case(partial(_two_species, proteins=100_000, interactions=1_000_000)),
    "large-topology": Case(partial(_thinned_simulation, proteins=20_000, interactions=200_000)),
}
QUICK = {
    "quick-topology": Case(partial(_thinned_simulation, proteins=80)),
    "quick-similarity": Case(partial(_two_species, proteins=80)),
}
CASES = REAL | RANDOM | LARGE | QUICK
