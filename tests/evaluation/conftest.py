import shutil
from dataclasses import replace

import numpy as np
import pytest

from evaluation import evaluate
from ppialign import Matching, Network
from ppialign.model.one_to_one import as_matching
from ppialign.simulation import simulate

# Paired in order, these conserve ab, bc and cd. Of the second network, wx, xy, yz, wz and xz lie between paired nodes.
FIRST = "ab bc ca cd"
SECOND = "wx xy yz wz xz zv"


@pytest.fixture
def networks():
    return tuple(Network.from_edges(map(tuple, edges.split())) for edges in (FIRST, SECOND))


@pytest.fixture(scope="session")
def species():
    return simulate(150, seed=1)


@pytest.fixture(scope="session")
def result(species):
    """The true pairs of a simulation, with a made-up confidence, scored against everything."""
    true = as_matching(species.truth, species.network1, species.network2)
    matching = replace(true, confidence=np.linspace(1, 0.3, len(true)))
    known = {"truth": species.truth, "similarity": species.similarity, "annotations": species.annotations}
    return evaluate(species.network1, species.network2, matching, **known)


@pytest.fixture
def hostile():
    """A clique whose names would be markup, formulas or mathematics if they were not kept as text."""
    names = ["</script><script>document.title='run'</script>", "<script>", "=A1", '$\\x$ "&amp;', ' id="a', "\x1b蛋白"]
    network = Network.from_edges((a, b) for a in names for b in names)
    nodes = np.arange(len(names))
    return Matching(network, network, nodes, nodes, np.linspace(1, 0.5, len(names)))


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
