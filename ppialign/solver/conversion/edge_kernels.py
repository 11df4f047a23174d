"""Which edge kernel `align` uses, and on which attribute of the networks."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ppialign.errors import InputError
from ppialign.solver.conversion.graph_arrays import check_widths
from ppialign.solver.conversion.solver_order import Side, SolverOrder
from ppialign.solver.kergm.kernels import EdgeKernel, Rows, entry_rows
from ppialign.solver.strategies.as_published import HEAT_KERNEL, WEIGHT_KERNEL, require_room
from ppialign.solver.strategies.by_attributes import gaussian_kernels
from ppialign.solver.strategies.run import Run, Task

HEAT = "heat"


def with_edge_kernels(task: Task, order: SolverOrder, run: Run) -> Task:
    """Add the kernels that the settings ask for, and the attributes that these compare."""
    settings, problem = run.settings, task.problem
    if not settings.compares_edges:
        return task
    linear, paper = settings.edge_kernel == "linear", settings.preset == "paper"
    name = settings.edge_attribute or (HEAT if paper and not linear else "weight")
    if paper:
        require_room(problem.shape)  # before the heat, which takes long on networks that are too large
    if name == HEAT:
        from ppialign.solver.kergm.heat import heat  # scipy.special is slow to import

        attributes = heat(problem.rows, run.workers, run.progress), heat(problem.columns, run.workers, run.progress)
    else:
        attributes = _stored(order.rows, name), _stored(order.columns, name)
        check_widths(f"edge attribute {name!r}", *attributes)
    if linear:
        kernels = [EdgeKernel("linear")]
    else:
        kernels = [HEAT_KERNEL if name == HEAT else WEIGHT_KERNEL] if paper else gaussian_kernels(attributes)
    return replace(task, kernels=kernels, attributes=attributes)


def _stored(side: Side, name: str) -> Rows:
    """A network's attribute, with a row for each entry of its graph."""
    network = side.network
    if not network.n_edges:
        return np.empty((0, 1))
    if name not in network.edge_attributes:
        choices = ", ".join([*network.edge_attributes, HEAT])
        raise InputError(
            f"{network.origin.path or network}: the edges have no attribute {name!r}; choose from {choices}"
        )
    values = network.edge_attributes[name].reshape(network.n_edges, -1)
    return entry_rows(network.n_nodes, side.positions[network.edges], values)
