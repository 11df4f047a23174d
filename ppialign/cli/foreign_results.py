"""Pairs and groups that come as a table, from any tool."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ppialign.cli.inputs import Inputs
from ppialign.naming.identifiers import examples

if TYPE_CHECKING:
    from ppialign import Comparison, Groups
    from ppialign.model.pairs import Pairs


def read_result(inputs: Inputs, path: str, as_groups: bool = False) -> Comparison:
    """There is a warning if the table seems to have been made from other networks."""
    from ppialign import as_comparison

    found = _groups(inputs, path) if as_groups or len(inputs.rows) > 2 else _pairs(inputs, path)
    return as_comparison(found, inputs.hits, proteomes=inputs.whole_networks)


def _groups(inputs: Inputs, path: str) -> Groups:
    from data_loaders import read_groups

    groups = read_groups(path, inputs.networks)
    if skipped := groups.skipped:
        inputs.messages.warn(f"{path}: left out {len(skipped):,} ids that are in no network: {examples(skipped)}")
    return groups


def _pairs(inputs: Inputs, path: str) -> Pairs:
    from data_loaders.pairs import read_pairs
    from evaluation.scores.topology import misfits
    from ppialign import Matching

    pairs, warn = read_pairs(path, *inputs.networks.values()), inputs.messages.warn
    if pairs.skipped:
        shown = examples(f"{a} with {b}" for a, b in pairs.skipped)
        warn(f"{path}: left out {len(pairs.skipped):,} pairs with a protein outside the networks: {shown}")
    if isinstance(pairs, Matching) and (count := misfits(pairs)):
        warn(
            f"{path}: the conserved interactions of {count:,} of its {len(pairs):,} pairs do not fit the networks "
            "as read, so the results will differ from the run's. It probably had other reader filters, such as "
            "--min-score; repeat them, or use --from RUN.json"
        )
    return pairs
