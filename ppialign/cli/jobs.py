"""The work of the commands that make a run. A run whose archive is gone is repeated through the same functions."""

from __future__ import annotations

from typing import TYPE_CHECKING

import ppialign
from ppialign.cli.inputs import Inputs
from ppialign.cli.method_options import settings_of
from ppialign.cli.options import Options

if TYPE_CHECKING:
    from ppialign import Alignment, Groups


def align_pair(inputs: Inputs, options: Options) -> Alignment:
    first, second = inputs.networks.values()
    return ppialign.align(
        first,
        second,
        inputs.hits.get((0, 1)),
        anchors=inputs.known_pairs,
        shared_ids=shared_ids(options),
        settings=settings_of(options),
        progress=inputs.messages.progress,
    )


def shared_ids(options: Options) -> str | None:
    """Whoever gives a truth is testing the aligner, which must then not see the names."""
    return options.get("shared_ids") or ("unrelated" if options.get("truth") else None)


def align_groups(inputs: Inputs, options: Options) -> Groups:
    names = list(inputs.networks)
    groups = ppialign.align_many(
        inputs.networks,
        {(names[s], names[t]): hits for (s, t), hits in inputs.hits.items()},
        level=options["level"],
        settings=settings_of(options),
        progress=inputs.messages.progress,
    )
    return groups.confident(options["min_confidence"]) if options["min_confidence"] else groups
