"""Align two edge lists with SciPy's FAQ or with graspologic, at their default settings.

This file imports nothing of the project, so that an interpreter with other pins can run it.
"""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

DENSE_COPIES = 8  # of an n × n matrix that either solver holds at least


def read_edges(path: Path) -> tuple[NDArray[np.str_], sparse.csr_array]:
    names, ends = np.unique(path.read_text().split(), return_inverse=True)
    half = sparse.csr_array((np.ones(len(ends) // 2), (ends[::2], ends[1::2])), shape=(len(names), len(names)))
    return names, half + half.T


def read_hits(path: Path, names1: NDArray[np.str_], names2: NDArray[np.str_]) -> NDArray[np.float64]:
    cells, bits = path.read_text().split(), np.zeros((len(names1), len(names2)))
    bits[names1.searchsorted(cells[::3]), names2.searchsorted(cells[1::3])] = list(map(float, cells[2::3]))
    return bits


def faq(first: sparse.csr_array, second: sparse.csr_array) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """SciPy's solver has no term for similarity, and needs networks of one size."""
    from scipy.optimize import quadratic_assignment

    padded = np.pad(first.toarray(), (0, second.shape[0] - first.shape[0]))
    partners = quadratic_assignment(padded, second.toarray(), method="faq", options={"maximize": True}).col_ind
    return np.arange(first.shape[0]), partners[: first.shape[0]]


def graspologic(
    first: sparse.csr_array, second: sparse.csr_array, bits: NDArray[np.float64] | None, seed: int
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    from graspologic.match import graph_match

    if bits is not None:  # every protein with its best hit is worth as much as every interaction conserved
        bits = bits * first.nnz / bits.max(axis=1).sum()
    result = graph_match(first, second, S=bits, rng=seed)
    return result.indices_A, result.indices_B


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs=2, type=Path, help="the smaller one first")
    parser.add_argument("--library", choices=["faq", "graspologic"], required=True)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--similarity", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    (names1, first), (names2, second) = map(read_edges, given.networks)
    if (needed := DENSE_COPIES * 8 * len(names2) ** 2) > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"):
        sys.exit(f"{given.library} needs about {needed / 1e9:,.0f} GB, which is more than this machine has")
    if given.library == "faq":
        nodes1, nodes2 = faq(first, second)
    else:
        bits = given.similarity and read_hits(given.similarity, names1, names2)
        nodes1, nodes2 = graspologic(first, second, bits, given.seed)
    np.savetxt(given.output, np.column_stack([names1[nodes1], names2[nodes2]]), "%s", "\t")


if __name__ == "__main__":
    main()
