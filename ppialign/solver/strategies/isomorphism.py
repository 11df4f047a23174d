"""Identical graphs. A relaxation cannot choose among a tree's symmetric solutions, nor start on a regular graph."""

from __future__ import annotations

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from ppialign.evidence.symmetry import classes
from ppialign.solver.kergm.problem import Columns, Graph, Problem, as_matrix


def isomorphism(problem: Problem, anchors: Columns, guess: Columns) -> Columns | None:
    """A matching that conserves every edge of both graphs, if the guess is one or colour refinement leads to one."""
    rows, columns = problem.rows, problem.columns
    if rows.features is not None or not np.array_equal(np.sort(rows.degrees), np.sort(columns.degrees)):
        return None
    free = anchors < 0
    if problem.affinity[free].nnz:  # these choose among the symmetric solutions, which annealing sees to
        return None
    if _conserves_all(problem, guess):
        return guess
    both = Graph(
        np.append(rows.starts, columns.starts[1:] + rows.starts[-1]),
        np.append(rows.neighbours, columns.neighbours + np.uint32(rows.size)),
    )
    marks = np.append(anchors, np.where(np.isin(np.arange(rows.size), anchors), np.arange(rows.size), -1))
    colours = classes(both, as_matrix(marks, rows.size)).reshape(2, -1)
    if not np.array_equal(*np.sort(colours)):
        return None
    image = _match_within_colours(problem, colours)
    return image if _conserves_all(problem, image) else None


def _conserves_all(problem: Problem, image: Columns) -> bool:
    rows, columns = problem.rows, problem.columns
    moved = np.sort(image[rows.tails] * columns.size + image[rows.neighbours])
    return np.array_equal(moved, columns.tails * columns.size + columns.neighbours)


def _match_within_colours(problem: Problem, colours: NDArray[np.intp]) -> Columns:
    """Go breadth first, and give each row the free column of its colour that conserves the most edges."""
    image = np.empty(problem.rows.size, np.intp)
    image[np.argsort(colours[0], kind="stable")] = np.argsort(colours[1], kind="stable")
    undecided = np.bincount(colours[0])[colours[0]] > 1
    free: dict[int, dict[int, None]] = {}
    for row in np.flatnonzero(undecided).tolist():
        free.setdefault(colours[0, row], {})[image[row]] = None
    # Edges to the decided rows are the same for all nodes of a colour.
    loose = np.bincount(image[undecided], minlength=len(image)) > 0
    around1, around2 = _neighbours_among(problem.rows, undecided), _neighbours_among(problem.columns, loose)
    placed: dict[int, int] = {}
    seen: set[int] = set()
    for root in around1:
        queue = [] if root in seen else [root]
        seen.add(root)
        for row in queue:
            options = free[colours[0, row]]
            votes = Counter(a for j in around1[row] if j in placed for a in around2[placed[j]] if a in options)
            image[row] = placed[row] = votes.most_common(1)[0][0] if votes else next(reversed(options))
            del options[placed[row]]
            queue += [j for j in around1[row] if j not in seen]
            seen.update(around1[row])
    return image


def _neighbours_among(graph: Graph, kept: NDArray[np.bool_]) -> dict[int, list[int]]:
    lists = (
        (node, graph.neighbours[graph.starts[node] : graph.starts[node + 1]]) for node in np.flatnonzero(kept).tolist()
    )
    return {node: own[kept[own]].tolist() for node, own in lists}
