import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from evaluation import conserved_modules, predict_interactions, predict_terms
from ppialign import InputError, Network, align, as_comparison
from ppialign.inference.predictions import predict_species
from ppialign.model.counterparts import as_counterparts
from ppialign.model.network import as_network
from ppialign.model.one_to_one import as_matching


@pytest.fixture
def matching(networks):
    return as_matching(zip("abcd", "wxyz", strict=True), *networks, confidence=[1, 0.5, 1, 0.8])


def interologs(table):
    return table[table.evidence == "interolog"]


def test_interactions_that_either_species_lacks(matching):
    table = predict_interactions(matching)
    columns = ["network", "protein_a", "protein_b", "source_a", "source_b", "confidence", "shared_neighbours"]
    assert interologs(table)[columns].to_numpy().tolist() == [
        [2, "w", "y", "a", "c", 1, 2],
        [1, "a", "d", "w", "z", 0.8, 1],
        [1, "b", "d", "x", "z", 0.4, 1],
    ]
    assert table.score.equals(table.probability) and table.score.is_monotonic_decreasing
    assert predict_interactions(matching, top=1).protein_b.tolist() == ["y"]
    assert set(predict_interactions(matching, target=0).network) == {1}


def test_it_is_the_model_of_transfer_and_uses_the_counterparts(species):
    alignment = align(species.network1, species.network2, species.similarity)
    table, same = predict_interactions(alignment, target=1), predict_species(as_comparison(alignment), 1).interactions
    columns = ["protein_a", "protein_b", "probability"]
    assert table[columns].equals(same[columns])
    assert set(zip(table.source_a, table.protein_a, strict=True)) & (
        set(alignment.counterparts.pairs) - set(alignment.pairs)
    )


def test_hits_rank_an_alignment_without_confidence(matching):
    hits = [("b", "x", 100), ("d", "z", 100), ("a", "w", 20), ("a", "v", 80)]
    table = interologs(predict_interactions(replace(matching, confidence=None), hits))
    assert table.protein_a.tolist() == ["b", "a", "w"] and table.confidence.isna().all()


def test_a_network_overrules_an_alignment_that_it_contradicts():
    network = as_network(nx.disjoint_union_all([nx.complete_graph(6)] * 40))
    at_random = as_matching(enumerate(np.random.default_rng(0).permutation(240).tolist()), network, network)
    assert predict_interactions(at_random).probability.max() < 0.3


def test_the_order_of_rows_changes_no_table(species):
    def tables(step):
        first, second = (
            Network.from_edges([(own.nodes[a], own.nodes[b]) for a, b in own.edges[::step]], own.nodes[::step])
            for own in (species.network1, species.network2)
        )
        confidence = np.linspace(0, 1, len(species.truth))[::step]
        pairs = as_matching(list(species.truth.items())[::step], first, second, confidence=confidence)
        found = predict_interactions(pairs), predict_terms(pairs, species.annotations), conserved_modules(pairs)
        return [table.to_csv() for table in found]

    assert tables(1) == tables(-1)


def test_pairs_that_only_fill_a_place_predict_nothing(matching):
    filled = replace(matching, columns={"evidence": np.array(["sequence", "sequence", "sequence", "none"])})
    assert predict_interactions(filled).query("source_a != ''").protein_b.tolist() == ["y"]


def test_paralogs_predict_an_interaction_once():
    first, second = Network.from_edges([("a1", "b"), ("a2", "b"), ("a1", "a2")]), Network.from_edges([], "xy")
    pairs = as_counterparts([("a1", "x"), ("a2", "x"), ("b", "y")], first, second, confidence=[0.6, 0.9, 1])
    assert predict_interactions(pairs)[["protein_a", "protein_b", "source_a"]].to_numpy().tolist() == [["x", "y", "a2"]]


def test_one_complex_does_not_fill_the_list_for_the_bench():
    whole = nx.disjoint_union(nx.complete_graph(40), nx.complete_graph(5))
    thinned = whole.copy()
    thinned.remove_edges_from([(40, 41), *((k, (k + step) % 40) for k in range(40) for step in (1, 2, 3))])
    pairs = as_matching({k: k for k in whole}, as_network(whole), as_network(thinned))
    plain, bench = predict_interactions(pairs), predict_interactions(pairs, bench=True)
    assert len(bench) == 121 and bench.score.is_monotonic_decreasing
    assert bench.protein_a.tolist().index("40") < 15 < plain.protein_a.tolist().index("40")
    both = plain.merge(bench, on=["protein_a", "protein_b"])
    assert len(both) == 121 and both.probability_x.equals(both.probability_y)


def test_no_pairs_lend_nothing_and_plain_pairs_get_a_remedy(networks):
    nothing = as_matching({}, *networks)
    assert set(predict_interactions(nothing).evidence) == {"neighbours"}
    assert conserved_modules(nothing).empty
    with pytest.raises(InputError, match="expected an alignment"):
        predict_interactions({"a": "w"})


def test_the_hidden_edge_script_recovers_edges_of_simulated_species(species, tmp_path):
    folder = tmp_path / "isobase"
    species.write(folder)
    for name, new in ("species1.tsv", "scere.net"), ("species2.tsv", "hsapi.net"), ("similarity.tsv", "hssc.sim"):
        (folder / name).rename(folder / new)
    script = Path(__file__).parents[2] / "scripts" / "hidden_edges.py"
    output = subprocess.check_output([sys.executable, script, "--data", tmp_path, "--repeats", "1"], text=True)
    header, *rows = (line.split("\t") for line in output.splitlines())
    assert header == ["top", "alignment", "sequence_only"]
    assert {row[0]: float(row[1]) for row in rows}["100"] > 0.1  # a blind guess has under 0.01
