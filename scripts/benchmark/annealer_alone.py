"""`ppialign align` with a random matching in place of every relaxation, to show what KerGM contributes.

    python -m scripts.benchmark CASE -o FILE -a ppialign -a 'ppialign --no-refine' \\
        -a "annealer=python $PWD/scripts/benchmark/annealer_alone.py {network1} {network2} {similarity} {output}"
"""

import sys
from pathlib import Path
from typing import Any
from unittest.mock import patch

from scipy import sparse

from ppialign.cli.main import main
from ppialign.solver.kergm.problem import Columns, Problem
from ppialign.solver.kergm.rounding import complete
from ppialign.solver.strategies import by_hits, by_topology
from ppialign.solver.strategies.run import Rounding, Run


def random_start(problem: Problem, anchors: Columns, path: Any, run: Run, **_: Any) -> Rounding:
    return Rounding(complete(anchors, problem.shape[1], run.rng), sparse.csr_array(problem.shape))


if __name__ == "__main__":
    first, second, hits, output = sys.argv[1:]
    similarity = ["--similarity", hits] if Path(hits).stat().st_size else []
    with (
        patch.object(by_hits, "relax_and_round", random_start),
        patch.object(by_topology, "relax_and_round", random_start),
    ):
        main(["align", first, second, *similarity, "--quiet", "-o", output])
