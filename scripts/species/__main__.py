"""Score counterparts between real species against curated orthologs, beside reciprocal best hits.

    PPIALIGN_DATA=... python -m scripts.species [PAIR=TABLE]...

A TABLE is another tool's output for that pair of species, such as yeast-pombe=myproject.proteinortho.tsv.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from data_loaders import read_counterparts
from ppialign import align, find_counterparts
from ppialign.model.pairs import Pairs
from scripts.species.cases import SETS, Case


def methods(case: Case) -> dict[str, Pairs]:
    hits, alignment = case.hits, align(*case.networks, case.hits)
    best, first_search = hits.select(hits.reciprocal_best & hits.inside), hits.select(hits.ordinary)
    found = {
        "reciprocal best hits": Pairs(*case.networks, best.rows, best.columns, 1 - 1e-3 / best.scores),
        "without the networks": find_counterparts(*case.networks, hits, sequence_weight=1),
        "counterparts": alignment.counterparts,
        "one-to-one alignment": alignment,
    }
    if len(first_search) < len(hits):
        found["without the second search"] = align(*case.networks, first_search).counterparts
    return found


def main(peers: dict[str, str]) -> None:
    rows = []
    for name in SETS:
        case = Case.read(Path(os.environ["PPIALIGN_DATA"]), name)
        found = methods(case) | ({peers[name]: read_counterparts(peers[name], *case.networks)} if name in peers else {})
        for method, pairs in found.items():
            confidence = np.ones(len(pairs)) if pairs.confidence is None else pairs.confidence
            scores = case.score(case.is_true(pairs.nodes1, pairs.nodes2), confidence)
            rows.append({"pair": name, "true_pairs": len(case.truth), "method": method, **scores})
    print(pd.DataFrame(rows).to_string(index=False))


if __name__ == "__main__":
    main({name: path for name, _, path in (word.partition("=") for word in sys.argv[1:])})
