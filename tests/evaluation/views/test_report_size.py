"""The report stays small enough to send."""

import numpy as np

from evaluation import write_report
from evaluation.views import report_data
from ppialign import Network
from ppialign.model.comparison import Comparison
from ppialign.model.counterparts import Counterparts

PROTEINS, INTERACTIONS = 20_000, 900_000


def test_an_interaction_takes_under_two_bytes_and_descriptions_keep_to_their_budget(tmp_path, monkeypatch):
    """Uniform edges and random letters compress worst."""
    monkeypatch.setattr(report_data, "MOST_CHARACTERS", 100_000)
    rng, nodes = np.random.default_rng(0), np.arange(PROTEINS)
    edges = Network.from_indices([f"p{k}" for k in nodes], rng.integers(PROTEINS, size=(INTERACTIONS, 2)))
    network = Network(edges.nodes, edges.edges, descriptions=tuple(rng.bytes(50).hex() for _ in nodes))
    pairs = Counterparts(network, network, nodes, rng.permutation(nodes), rng.uniform(0.5, 1, PROTEINS))
    write_report(Comparison({"one": network, "two": network}, {(0, 1): pairs}), tmp_path / "page.html", predictions=())
    assert (tmp_path / "page.html").stat().st_size < 2 * 2 * INTERACTIONS + 600_000
