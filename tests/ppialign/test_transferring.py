from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from data_loaders import Proteome, read_network, search_similarity
from ppialign import InputError, Network, transfer
from ppialign.simulation import simulate_many
from ppialign.tables import write_frame

CLIQUE = list(combinations("ABCDE", 2))
TAIL = [("E", "HUB"), *(("HUB", f"X{k}") for k in range(30))]


def hits_for(network, without=()):
    """The target has each protein of the source, in lower case."""
    return [(name.lower(), name, 300) for name in network.names if name not in without]


def from_one(source, target=None, without=(), **options):
    hits = hits_for(source, without)
    return transfer(target or [hit[0] for hit in hits], {"yeast": source}, hits, score_type="bits", **options)


def rows(found):
    return {row.protein_a + row.protein_b: row for row in found.interactions.itertuples()}


def edges(network):
    return {tuple(sorted((network.names[a], network.names[b]))) for a, b in network.edges}


@pytest.fixture(scope="module")
def clade():
    return simulate_many(4, 400, seed=2)


def from_clade(clade, sources, target=None, **options):
    hits = [own for pair, own in clade.similarity.items() if set(pair) <= {"species1", *sources}]
    networks = {name: clade.networks[name] for name in sources}
    return transfer(target or clade.networks["species1"].names, networks, hits, **options)


def test_an_edge_counts_as_far_as_its_network_bears_it_out():
    found = rows(from_one(Network.from_edges([*CLIQUE[1:], *TAIL])))
    assert found["cd"].probability > 0.5 > 0.2 > found["ehub"].probability
    assert found["ab"].probability > found["ehub"].probability  # no edge, but in the same complex
    assert (found["cd"].evidence, found["ab"].evidence) == ("interolog", "complex")
    assert (found["cd"].source_species, found["cd"].source_a, found["cd"].source_b) == (("yeast",), ("C",), ("D",))


def test_the_preys_of_one_bait_do_not_pass_for_a_complex():
    found = rows(from_one(Network.from_edges([*CLIQUE, *(("BAIT", f"X{k}") for k in range(8))])))
    assert "x1x2" not in found and found["baitx1"].probability < found["ab"].probability


def test_a_heavier_edge_counts_more_on_any_scale():
    def probabilities(light, heavy):
        weighted = [
            *((a, b, heavy) for a, b in combinations("ABC", 2)),
            *((a, b, light) for a, b in combinations("DEF", 2)),
        ]
        found = rows(from_one(Network.from_edges(weighted)))
        return found["de"].probability, found["ab"].probability

    assert probabilities(0.4, 0.9) == probabilities(400, 999)
    assert probabilities(0.4, 0.9)[0] < probabilities(1, 1)[0] < probabilities(0.4, 0.9)[1]


def test_transferred_evidence_lends_nothing():
    whole = Network.from_edges([*CLIQUE, *combinations("PQR", 2)])
    direct = (whole.edges.max(axis=1) < 5) * 1.0
    attributes = {"direct": direct, "weight": np.arange(len(direct)) * 1.0, "direct_weight": direct}
    found = from_one(replace(whole, edge_attributes=attributes))
    assert found.interactions.equals(from_one(Network.from_edges(CLIQUE, whole.nodes)).interactions)
    assert set(found.complexes.protein) == set("abcde")


def test_the_targets_network_adds_neighbours_and_is_not_repeated():
    own = Network.from_edges([("a", "b"), *list(combinations("pqrst", 2))[1:]])
    found = from_one(Network.from_edges(CLIQUE), own)
    assert "ab" not in rows(found) and rows(found)["cd"].evidence == "interolog"
    row = rows(found)["pq"]
    assert (row.evidence, row.shared_neighbours, row.neighbours, row.source_a) == ("neighbours", 3, tuple("rst"), ())
    recovered = found.expectation["interactions"]["recovered"]
    assert (recovered["edges"], recovered["sources_alone"]["in_all"], recovered["interologs"]["in_all"]) == (10, 1, 1)
    assert "plain interologs" in found.remarks[1]


def test_one_edge_of_its_own_hardly_changes_a_proteomes_predictions(clade):
    names = clade.networks["species1"].names
    bare, with_edge = (from_clade(clade, ["species2"], own) for own in (names, Network.from_edges([names[:2]], names)))
    expected = [own.expectation["interactions"]["expected_right"] for own in (bare, with_edge)]
    assert expected[1] == pytest.approx(expected[0], rel=0.1)


def test_each_source_adds_right_pairs(clade):
    def right(*sources):
        top = from_clade(clade, sources).interactions[:1000]
        return len(set(zip(top.protein_a, top.protein_b, strict=True)) & edges(clade.networks["species1"]))

    assert right("species3", "species2", "species4") > right("species3", "species2") > right("species3") > 300


def test_each_row_names_pairs_that_its_sources_have(clade):
    table = from_clade(clade, ["species2", "species3"]).interactions
    known = {name: edges(network) for name, network in clade.networks.items()}
    assert table.probability.is_monotonic_decreasing and table.probability.min() >= 0.01
    assert set(table.source_species.map(len)) == {1, 2}
    for row in table[table.evidence == "interolog"].itertuples():
        assert tuple(sorted((row.source_a[0], row.source_b[0]))) in known[row.source_species[0]]


@pytest.mark.parametrize("has_network", [False, True])
def test_no_order_and_no_thread_changes_a_table(clade, has_network):
    def turned(network):
        return Network.from_edges(
            [(network.nodes[b], network.nodes[a]) for a, b in network.edges[::-1]], network.nodes[::-1]
        )

    other = replace(clade, networks={name: turned(network) for name, network in clade.networks.items()})
    sources, tables = ["species2", "species3", "species4"], []
    for own, order, threads in (clade, sources, 1), (other, sources[::-1], 2):
        annotations = [own.annotations[name] for name in order]
        found = from_clade(
            own, order, has_network and own.networks["species1"], threads=threads, annotations=annotations
        )
        tables.append([table.to_csv() for table in (found.interactions, found.complexes, found.terms)])
    assert tables[0] == tables[1] and min(map(len, tables[0])) > 1000


def test_a_complex_is_named_from_its_source_and_lists_what_it_lacks():
    source = Network.from_edges(CLIQUE)
    source = replace(source, descriptions=tuple(f"Exocyst complex subunit {name}" for name in source.names))
    found = from_one(source, without="E")
    assert sorted(found.complexes.protein) == list("abcd") and set(found.interactions.module) == {1}
    first = found.complexes.set_index("protein").loc["a"]
    assert (first.module_name, first.lacking, first.source_proteins) == ("Exocyst complex", ("yeast:E",), ("A",))


def test_a_list_of_ids_is_not_widened_by_its_hits():
    assert set(rows(from_one(Network.from_edges(CLIQUE), ["a", "b", "c"]))) == {"ab", "ac", "bc"}


def test_known_orthologs_serve_and_a_source_without_hits_is_named():
    sources = {"fly": Network.from_edges([("Su", "Dx")]), "yeast": Network.from_edges(CLIQUE)}
    found = transfer(list("abcde"), sources, list(zip("abcde", "ABCDE", strict=True)))
    assert len(found.interactions) == 10 and set(found.interactions.source_species) == {("yeast",)}
    assert any("fly" in line for line in found.remarks)


def test_a_proteome_that_is_shuffled_or_has_no_hit_gets_nothing_likely():
    rng = np.random.default_rng(0)
    source = Network.from_edges(nx.relabel_nodes(nx.caveman_graph(20, 5), "Y{}".format).edges)
    sequences = [rng.choice(list("ACDEFGHIKLMNPQRSTVWY"), 200) for _ in source.names]
    known = Proteome(source.names, tuple(map("".join, sequences)))
    mine = Proteome(tuple(name.lower() for name in source.names), known.sequences)
    shuffled = replace(mine, sequences=tuple("".join(rng.permutation(own)) for own in sequences))
    assert transfer(mine, source, search_similarity(mine, known, engine="builtin")).interactions.probability[199] > 0.5
    for hits in [("y0", "Y0", 21), ("y1", "Y1", 22), ("y2", "Y2", 20)], []:
        found = transfer(shuffled, source, hits, score_type="bits")
        assert not (found.interactions.probability >= 0.5).any() and found.complexes.empty
        assert len(found.remarks) == 1 and found.remarks[0].startswith("No interaction of target is likely")


def test_the_table_reads_back_as_a_weighted_network(clade, tmp_path):
    table = from_clade(clade, ["species2", "species3"]).interactions
    write_frame(path := tmp_path / "interactions.tsv", table)
    expected = nx.from_pandas_edgelist(pd.read_csv(path, sep="\t"), "protein_a", "protein_b", "probability")
    found = read_network(path).to_networkx()
    assert len(found.edges) == len(expected.edges) == len(table)
    assert all(found.edges[a, b]["weight"] == weight for a, b, weight in expected.edges(data="probability"))


def test_top_and_parts_change_no_row(clade):
    whole, head = from_clade(clade, ["species2"]), from_clade(clade, ["species2"], top=5, parts=["interactions"])
    assert head.interactions.equals(whole.interactions[:5]) and head.expectation == whole.expectation
    assert head.complexes.empty and list(head.complexes) == list(whole.complexes)


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [("mine.fa", {}, "read a file"), ([("a", "b")], {}, "from_edges"), (["a"], {"top": 0}, "at least 1")],
)
def test_mistakes_name_their_cause(target, options, message):
    with pytest.raises(InputError, match=message):
        from_one(Network.from_edges(CLIQUE), target, **options)


def test_hits_that_miss_the_target_give_a_warning_and_no_prediction(caplog):
    found = transfer(["sec3"], Network.from_edges([("SEC3", "EXO84")]), [("other", "SEC3", 200)])
    assert found.interactions.empty and "joins no pair of networks" in caplog.text


@pytest.mark.parametrize("attributes", [{}, {"direct": np.zeros(10), "weight": np.ones(10)}])
def test_networks_without_a_direct_edge_give_empty_tables(attributes):
    def without_direct_edges(network):
        return replace(network, edges=network.edges[: 10 if attributes else 0], edge_attributes=attributes)

    source = Network.from_edges(CLIQUE)
    found = from_one(without_direct_edges(source), without_direct_edges(Network.from_edges(combinations("abcde", 2))))
    assert found.interactions.empty and found.complexes.empty
