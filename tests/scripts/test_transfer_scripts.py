import gzip
from dataclasses import replace

import numpy as np
import pytest

from ppialign import Network
from ppialign.inference.interactions.candidates import FITTED, Candidates
from ppialign.simulation import simulate_many
from scripts.transfer import scale
from scripts.transfer.__main__ import table
from scripts.transfer.cases import SETUPS, Case, Setup
from scripts.transfer.fit import as_source, fit_weights


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """Two simulated species, each once bare and once without a fifth of its edges."""
    clade, data = simulate_many(2, 500, rewired=0.05), tmp_path_factory.mktemp("data")
    (hits,) = clade.similarity.values()
    rows = zip(hits.first, hits.second, hits.scores, strict=True)
    files = {"species1-species2.hits": [f"{hits.ids[a]}\t{hits.ids[b]}\t{bits}" for a, b, bits in rows]}
    for name, network in clade.networks.items():
        edges = [f"{network.names[a]}\t{network.names[b]}" for a, b in network.edges]
        files[f"{name}.net"], files[f"{name}.later"] = [e for k, e in enumerate(edges) if k % 5], edges[::5]
        files[f"{name}.complexes"] = [" ".join(network.names[:3])]
    (folder := data / "species" / "set").mkdir(parents=True)
    for name, lines in files.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress("\n".join([*lines, ""]).encode()))
    pairs = ("species1", "species2"), ("species2", "species1")
    return {
        f"{is_bare}-{a}": Case.read(data, Setup(is_bare, "set", a, (b,))) for is_bare in (True, False) for a, b in pairs
    }


def test_the_fit_writes_a_weight_for_each_feature(cases):
    written = {}
    exec(as_source(fit_weights(list(cases.values()))), written)
    assert written["SOURCE_WEIGHTS"].keys() == FITTED.sources.keys()
    assert written["NETWORK_WEIGHTS"].keys() == FITTED.network.keys()


def test_held_out_weights_beat_plain_interologs(cases):
    figures = table(cases).pivot(index="case", columns="method", values="first")
    assert (figures["held out"] > figures["plain interologs"]).all()


def test_the_benchmark_at_a_small_scale(tmp_path):
    scale.write_inputs(tmp_path, 0.02)
    assert scale.measure(tmp_path)["gigabytes"] > 0
    assert all(len((tmp_path / f"{name}.tsv").read_text().splitlines()) > 10 for name in ("interactions", "terms"))


def test_human_from_yeast_and_fly(data):
    case = Case.read((data / "species/intact").parents[1], SETUPS["bare-human"])
    found = case.candidates.new
    assert case.score(found)["top_1000"] > 690 and case.calibration(found)["error"] < 0.1

    comparison, fly = case.candidates.comparison, case.candidates.comparison[2]
    rewired = Network.from_indices(fly.nodes, np.random.default_rng(0).permutation(fly.edges.ravel()).reshape(-1, 2))
    with_noise = replace(comparison, networks={**comparison.networks, "fly": rewired})
    yeast_alone = replace(comparison, counterparts={(0, 1): comparison.counterparts[0, 1]})
    noisy, alone = (case.score(Candidates(own, 0).new)["top_10000"] for own in (with_noise, yeast_alone))
    assert case.score(found)["top_10000"] > alone and noisy > 0.98 * alone
