"""The nodes, edges and edge attributes of a matrix, a NetworkX graph or a data frame."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from ppialign.errors import InputError
from ppialign.model.screening import Marks, screen, warn_of_damage
from ppialign.naming.baits import Preys
from ppialign.naming.column_names import column_name, names_pair, protein_columns, sides, weight_column
from ppialign.naming.identifiers import examples

if TYPE_CHECKING:
    import pandas as pd

MARKS_SEEN = 200  # rows, to tell whether a column holds labels or flags

Parts = tuple[Sequence[Hashable], ArrayLike, Mapping[str, ArrayLike]]
"""The arguments of `Network.from_indices`."""


def checked_attribute(name: str, values: ArrayLike, rows: int) -> NDArray[Any]:
    with suppress(ValueError):  # rows of different length
        array = np.asarray(values)
        if array.dtype.kind in "biuf" and array.ndim in (1, 2) and len(array) == rows and np.isfinite(array).all():
            return array
    expected = f"expected a finite number, or a row of them, for each of the {rows} edges"
    raise InputError(f"edge attribute {name!r}: {expected}; replace or remove NaN, infinities and text")


def from_matrix(matrix: Any) -> Parts:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.dtype.kind not in "biuf":
        raise InputError(f"expected a square matrix of real numbers, found shape {matrix.shape} of {matrix.dtype}")
    weights = sparse.csr_array(matrix.astype(np.float64))
    weights.sum_duplicates()
    weights.eliminate_zeros()
    if not np.isfinite(weights.data).all():
        raise InputError("the adjacency matrix holds NaN or an infinity; write 0 where there is no edge")
    # The tolerance lets the rounding errors of a computed matrix pass.
    uneven = sparse.coo_array(abs(weights - weights.T) > 1e-6 * abs(weights))
    if uneven.nnz:
        i, j = uneven.row[0], uneven.col[0]
        found = f"entry ({i}, {j}) is {weights[i, j]:g} and entry ({j}, {i}) is {weights[j, i]:g}"
        raise InputError(f"the adjacency matrix is not symmetric: {found}; pass matrix.maximum(matrix.T)")
    upper = sparse.triu(weights, format="coo")
    return range(matrix.shape[0]), np.column_stack([upper.row, upper.col]), {"weight": upper.data}


def from_networkx(graph: Any) -> Parts:
    """Direction is ignored and parallel edges merge. An attribute is kept if every edge has a number for it."""
    index = {node: position for position, node in enumerate(graph)}
    # One pass and no tuple for each edge: a million of those keep the garbage collector busy for seconds.
    ends: list[int] = []
    data = []
    for a, b, values in graph.edges(data=True):
        ends += index[a], index[b]
        data.append(values)
    attributes: dict[str, ArrayLike] = {}
    if any("weight" in values for values in data):  # as in NetworkX, an edge without a weight has 1
        attributes["weight"] = [values.get("weight", 1) for values in data]
    for key in data[0].keys() - {"weight"} if data else ():
        with suppress(InputError):
            attributes[str(key)] = checked_attribute(key, [values.get(key) for values in data], len(data))
    return tuple(index), np.array(ends, np.int32).reshape(-1, 2), dict(sorted(attributes.items()))


def from_frame(frame: pd.DataFrame) -> tuple[Parts, dict[str, int]]:
    """Also the rows that are no interactions, by cause.

    Each complete column of numbers is an edge attribute. A frame with the same labels on both axes is a matrix.
    """
    if frame.shape[0] > 2 and frame.index.dtype.kind not in "iu" and list(frame.index) == list(frame.columns):
        return (tuple(frame.index), *from_matrix(frame.to_numpy())[1:]), {}
    header = [column_name(str(name)) for name in frame.columns]
    proteins = protein_columns(header)
    others = [k for k, name in enumerate(header) if k not in proteins and name != "unnamed_0"]
    marks = _marks(frame, {k: header[k] for k in others}, proteins)
    others = [k for k in others if k not in marks.columns]
    numeric = [k for k in others if frame.dtypes.iloc[k].kind in "biuf"]
    is_named = proteins[1] in sides(header, proteins[0]) and names_pair([header[k] for k in proteins])
    if len(header) < 2 or not (is_named or numeric == others):
        found = f"cannot tell which of the columns ({examples(frame.columns, 8)}) hold the proteins"
        raise InputError(f"data frame: {found}; name them protein1 and protein2, or give these two and a weight alone")
    if (gaps := frame.iloc[:, list(proteins)].isna().any(axis=1)).any():
        raise InputError(f"data frame: row {gaps.idxmax()} lacks a protein; fill it in, or use dropna")
    cells = frame.iloc[:, list(proteins)].to_numpy(object).ravel().tolist()
    if fractions := [cell for cell in cells if isinstance(cell, float) and not cell.is_integer()]:
        raise InputError(
            f"data frame: scores among the proteins ({examples(fractions)}); put the two columns of ids first"
        )
    index: dict[Hashable, int] = {}
    ends = [index.setdefault(int(cell) if isinstance(cell, float) else cell, len(index)) for cell in cells]
    columns = {k: frame.iloc[:, k].to_numpy(float, na_value=np.nan) for k in numeric}
    attributes = {header[k]: values for k, values in columns.items() if np.isfinite(values).all()}
    weight = weight_column(header, others, numeric, [k for k in numeric if (columns[k] >= 0).all()])
    attributes |= {"weight": columns[weight[0]]} if weight else {}
    ids = list(index)
    if {"bait", "prey", "preygene"} <= {*header}:  # SAINTexpress's list
        baits, preys, genes = (frame.iloc[:, header.index(name)].fillna("") for name in ("bait", "prey", "preygene"))
        named = Preys([*map(str, baits.unique())], {*zip(map(str, preys), map(str, genes), strict=True)})
        ids = [named.name(str(id_)) for id_ in ids]
    return _screened(ids, np.array(ends, np.int32).reshape(-1, 2), attributes, marks)


def _marks(frame: pd.DataFrame, names: Mapping[int, str], proteins: tuple[int, int]) -> Marks:
    samples = {k: (name, [*map(str, frame.iloc[:MARKS_SEEN, k].dropna())]) for k, name in names.items()}
    marks = Marks(samples, proteins)
    coded = {k: frame.iloc[:, k].factorize(use_na_sentinel=False) for k in marks.columns}
    marks.add({k: (codes, list(map(str, values))) for k, (codes, values) in coded.items()})
    return marks


def _screened(
    ids: list[Hashable],
    ends: NDArray[np.int32],
    attributes: dict[str, NDArray[Any]],
    marks: Marks,
) -> tuple[Parts, dict[str, int]]:
    found = screen(list(map(str, ids)), ends, attributes.get("weight"), marks.rows())
    dropped, ends = dict(sorted((+found.dropped).items())), ends[found.kept]
    if dropped and not len(ends):
        causes = ", ".join(f"{cause}: {rows:,}" for cause, rows in dropped.items())
        raise InputError(f"data frame: every row was dropped ({causes}); check the ids, weights and labels")
    warn_of_damage("data frame", dropped, found.details)
    index: dict[Hashable, int] = {}
    positions = np.zeros(len(ids), np.int32)
    for k in np.flatnonzero(np.bincount(ends.ravel())).tolist():
        positions[k] = index.setdefault(found.names[k] if isinstance(ids[k], str) else ids[k], len(index))
    return (tuple(index), positions[ends], {name: values[found.kept] for name, values in attributes.items()}), dropped
