"""Score the predicted interactions and complexes of each target, beside what a user could do instead.

    PPIALIGN_DATA=... python -m scripts.transfer

The rows "held out" are of weights that were fitted without any case of that target species.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from scipy import sparse

from ppialign.inference.complexes import find_complexes
from ppialign.inference.interactions.candidates import Candidates, Ranking
from ppialign.inference.interactions.interologs import interologs
from ppialign.model.comparison import Comparison
from scripts.transfer.cases import SETUPS, Case
from scripts.transfer.fit import fit_weights


def without_networks(candidates: Candidates) -> Ranking:
    """Our counterparts with each edge taken as it is: no network has a say in which edges to believe."""
    copied = sum(source.lend(source.wiring.adjacency) for source in candidates.sources)
    pairs = sparse.triu(copied, 1)
    return Ranking.of(pairs.row, pairs.col, pairs.data)


def figures(case: Case, held_out: Candidates) -> Iterator[dict[str, Any]]:
    candidates = case.candidates
    simpler = {
        "plain interologs": interologs(candidates, reciprocal=True),
        "best hits": interologs(candidates, reciprocal=False),
        "without the networks": without_networks(candidates),
    }
    if not case.setup.is_bare:
        simpler["sources alone"] = held_out.lent
        simpler["own network alone"] = replace(held_out, comparison=Comparison(candidates.comparison.networks, {})).new
    for method, ranking in simpler.items():
        if ranking is not None:
            yield {"method": method, **case.score(ranking)}
    for method, own in ("held out", held_out), ("as shipped", candidates):
        found = {"method": method, **case.score(own.new), **case.calibration(own.new)}
        if case.setup.is_bare and case.complexes:
            found["complexes"] = case.matched_complexes(find_complexes(own, 0)[0])
        yield found


def table(cases: Mapping[str, Case]) -> pd.DataFrame:
    rows, targets = [], dict.fromkeys(case.setup.target for case in cases.values())
    weights = {name: fit_weights([case for case in cases.values() if case.setup.target != name]) for name in targets}
    for name, case in cases.items():
        held_out = replace(case.candidates, weights=weights[case.setup.target])
        rows += [{"case": name, **row} for row in figures(case, held_out)]
    return pd.DataFrame(rows, dtype=object).fillna("")


if __name__ == "__main__":
    data = Path(os.environ["PPIALIGN_DATA"])
    print(table({name: Case.read(data, setup) for name, setup in SETUPS.items()}).to_string(index=False))
