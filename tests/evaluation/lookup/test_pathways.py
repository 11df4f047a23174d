from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from evaluation import conserved_modules, conserved_sets, find_modules, look_up_pathway, plot_pathway
from evaluation.groups.tables import module_columns
from ppialign import Comparison, InputError, Network, align, align_many, transfer
from ppialign.model.counterparts import Counterparts
from ppialign.model.network import Origin
from ppialign.simulation import simulate, simulate_many

COMPLEXES = [[f"C{k}{letter}" for letter in "ABCDE"] for k in range(30)]
CORE, REWIRED, UNSTUDIED, COPIED = COMPLEXES[:4]
HITS = [(name, name.lower(), 300) for members in COMPLEXES for name in members]


def network_of(edges, copied=(), nodes=()):
    network = Network.from_edges([*((*ends, 1) for ends in edges), *((*ends, 0) for ends in copied)], nodes)
    return replace(network, edge_attributes={"direct": network.edge_attributes["weight"]})


def cliques(complexes, spell=str):
    return [pair for members in complexes for pair in combinations(map(spell, members), 2)]


def comparison(order=list):
    """Yeast's names are in capitals, and pombe's counterparts are the same in lower case."""
    yeast = cliques(COMPLEXES) + [("C0A", name) for name in ("TWICE", "BARE", "ORPHAN", "COPY1", "COPY2")]
    yeast += [("HSP", members[k]) for members in COMPLEXES for k in (0, 1, 2)]
    pombe = [*cliques([CORE, *COMPLEXES[4:]], str.lower), ("twice1", "c0a"), ("twice2", "c0b"), ("copy", "c9a")]
    pombe += [("hsp", "c0a"), ("hsp", "c0b"), *((name.lower(), f"c{k + 5}e") for k, name in enumerate(REWIRED))]
    alone = ["bare", "maybe", *map(str.lower, UNSTUDIED)]
    first, second = network_of(order(yeast)), network_of(order(pombe), cliques([COPIED], str.lower), alone)
    pairs = [(name, name.lower(), 0.99) for name in first.names if name.lower() in second.names]
    pairs += [("TWICE", "twice1", 0.9), ("TWICE", "twice2", 0.6), ("COPY1", "copy", 0.6), ("COPY2", "copy", 0.6)]
    a, b, confidence = zip(*pairs, ("ORPHAN", "maybe", 0.3), strict=True)
    found = Counterparts(first, second, first.locate(a), second.locate(b), np.array(confidence))
    return Comparison({"yeast": first, "pombe": second}, {(0, 1): found})


RUN = comparison()


def test_each_members_state():
    genes = ["C0A", "TWICE", "BARE", "ORPHAN", "HSP", "ORPHNA", "twice1", "c0A"]
    pathway = look_up_pathway(RUN, pd.DataFrame({"prey": genes, "score": range(8), "name": list("abcdefgh")}))
    table = pathway.members.set_index("query")
    assert table["status"].tolist() == [*["found"] * 5, "unknown", "of another species", "repeated"]
    states = ["conserved", "duplicated", "present without interaction data", "no counterpart found", "conserved"]
    assert table["status_pombe"].tolist() == [*states, "", "", ""]
    assert table.loc["TWICE", ["names_pombe", "confidence_pombe"]].tolist() == [("twice1", "twice2"), (0.9, 0.6)]
    assert table.loc["ORPHAN", "possibly_pombe"] == "maybe"
    assert table.loc["C0A", ["partners_yeast", "partners_pombe"]].tolist() == [4, 2]
    assert table["binds_everything_in"][:5].tolist() == [(), (), (), (), ("yeast",)]
    assert table.loc["BARE", ["score", "own_name", "name"]].tolist() == [2, "c", "BARE"]
    text = str(pathway)
    assert "ORPHNA (did you mean ORPHAN?)" in text
    assert "C0A–HSP†" in text
    assert "lost" not in text


@pytest.mark.parametrize(
    ("genes", "status", "state"),
    [
        (["C0A", "C0B"], "conserved", "yes"),
        (["C1A", "C1B"], "in one species", "not seen"),
        (["C3A", "C3B"], "in one species", "transferred"),
        (["C0A", "BARE"], "in one species", "no interaction data"),
        (["C0A", "ORPHAN"], "in one species", "no counterpart found"),
        (["C0B", "TWICE"], "in one species", "yes"),
    ],
)
def test_each_interactions_state(genes, status, state):
    table = look_up_pathway(RUN, genes).interactions
    assert table[["status", "in_pombe"]].to_numpy().tolist() == [[status, state]]


def test_the_list_or_the_user_decides_the_species():
    assert look_up_pathway(RUN, ["c0a", "c0b"]).species == ("pombe", "yeast")
    assert look_up_pathway(RUN, ["c0a", "c0b", "ORPHAN"]).species == ("yeast", "pombe")
    assert look_up_pathway(RUN, ["C0A"], species="Pombe").members["protein"].tolist() == ["c0a"]
    with pytest.raises(InputError, match="fit yeast and pombe equally well"):
        look_up_pathway(RUN, ["C0a"])
    with pytest.raises(InputError, match="no protein of this run"):
        look_up_pathway(RUN, ["nothing"])
    with pytest.raises(InputError, match="no protein of pombe"):
        look_up_pathway(RUN, ["ORPHAN"], species=2)
    with pytest.raises(InputError, match="from 1 to 5,000 genes"):
        look_up_pathway(RUN, ["C0A"] * 5001)


def test_the_list_decides_between_proteins_of_one_name():
    labels = tuple("TWIN" if name in ("C0E", "C9E") else "" for name in RUN[0].names)
    run = replace(RUN, networks={**RUN.networks, "yeast": replace(RUN[0], labels=labels)})
    assert look_up_pathway(run, ["C0A", "TWIN"]).members["protein"].tolist() == ["C0A", "C0E"]
    assert look_up_pathway(run, ["TWIN"]).members["protein"].tolist() == ["C0E", "C9E"]


def test_the_missing_subunit_is_suggested_and_the_chaperone_is_not():
    pathway = look_up_pathway(RUN, CORE[:4])
    assert pathway.suggested[["name", "partners_yeast", "partners_pombe"]].to_numpy().tolist() == [["C0E", 4, 4]]
    assert len(pathway.members) == 4
    assert look_up_pathway(RUN, REWIRED[:4]).suggested.empty
    assert "C0E" not in texts(pathway)
    assert "C0E" in texts(pathway, suggested=True)


SETS = {
    "conserved": CORE,
    "rewired or untested": REWIRED,
    "too little interaction data": UNSTUDIED,
    "no more than chance": ["C5A", "C6A", "C7A", "C8A"],
    "too small to test": ["C0A", "C0B", "typo"],
    "too few counterparts to test": ["C0A", "C0B", "ORPHAN"],
}


def test_verdicts():
    table = conserved_sets(RUN, SETS)
    assert table["verdict"].tolist() == table["set"].tolist()
    assert table["p_value"].isna().tolist() == [False] * 4 + [True] * 2
    assert table["unknown_genes"].tolist() == [0, 0, 0, 0, 1, 0]
    assert table["q_value"][0] == pytest.approx(4 * table["p_value"][0], rel=0.05)
    assert table.loc[1, ["own_interactions", "conserved_interactions"]].tolist() == [10, 0]
    assert "In pombe: too small to test" in str(look_up_pathway(RUN, "C0A"))


def test_transferred_edges_and_paralogs_lend_no_support():
    table = conserved_sets(RUN, {"copied": COPIED, "paralogs": ["COPY1", "COPY2", "C9A"]})
    assert table["interacting_pairs"].tolist() == [0, 1]


def test_p_values_depend_on_no_order_and_no_other_set():
    sets = {
        str(k): [*members[:3], COMPLEXES[k + 1][0], COMPLEXES[k + 2][1]] for k, members in enumerate(COMPLEXES[:-2])
    }
    table = conserved_sets(RUN, sets, threads=1)
    reverse = {name: genes[::-1] for name, genes in reversed(sets.items())}
    other = conserved_sets(comparison(lambda rows: rows[::-1]), reverse, threads=2)
    pd.testing.assert_frame_equal(table, other[::-1].reset_index(drop=True))
    assert look_up_pathway(RUN, sets["7"]).tests["p_value"][0] == table["p_value"][7]
    assert not table.equals(conserved_sets(RUN, sets, seed=1))


def test_terms_are_sets():
    terms = {name: ["GO:0000145"] for name in CORE} | {"C9A": ["GO:0000001"]}
    table = conserved_sets(RUN, annotations=[terms, None])
    assert table[["set", "species", "verdict"]].to_numpy().tolist() == [["GO:0000145", "pombe", "conserved"]]
    with pytest.raises(InputError, match="pombe has no term"):
        conserved_sets(RUN, annotations=[terms, None], species="pombe")


def test_modules_get_the_same_test_with_a_warning(caplog):
    table = conserved_sets(RUN, modules=True)
    assert "only rank them" in caplog.text
    assert table["p_value"].tolist() == conserved_modules(RUN)["p_value"].tolist()
    assert table["q_value"].tolist() == module_columns(RUN, find_modules(RUN))["q_value"]
    assert table["q_value"].median() < 0.001


def test_circular_runs_say_so():
    plain = replace(RUN[1], edge_attributes={}, origin=Origin(details={"transferred_share": None}))
    assert "overstated" in str(look_up_pathway(replace(RUN, networks={"yeast": RUN[0], "pombe": plain}), CORE))
    species = simulate(60)
    assert "circular" in str(look_up_pathway(align(species.network1, species.network2), species.network1.names[:5]))
    assert look_up_pathway(RUN, CORE).remarks == ()


def test_a_target_without_edges():
    target = Network.from_edges([], [a for a, _, _ in HITS])
    sources = {"pombe": RUN[1], "fly": Network.from_edges([("f1", "f2")])}
    run = transfer(target, sources, [HITS, [("C0A", "f1", 300)]], score_type="bits")
    pathway = look_up_pathway(run, CORE[:4])
    assert pathway.tests["verdict"].tolist() == ["conserved", "too few counterparts to test"]
    assert len(pathway.interactions) == 6
    assert (pathway.interactions["probability"] > 0.1).all()
    one_source = transfer(target, {"pombe": RUN[1]}, [HITS], score_type="bits")
    assert look_up_pathway(one_source, CORE[:4]).suggested["name"].tolist() == ["C0E"]
    from_source = look_up_pathway(run, [name.lower() for name in CORE])
    assert from_source.tests["verdict"].tolist() == ["too little interaction data", "not compared"]
    assert set(from_source.members["status_fly"]) == {"not compared"}
    assert conserved_sets(run, modules=True)["set"].nunique() == run.complexes["module"].nunique()


def texts(pathway, **options):
    return [text.get_text() for text in plot_pathway(pathway, Figure().add_subplot(), **options).texts]


def test_counterparts_share_a_place_and_conserved_edges_are_told_apart():
    ax = plot_pathway(look_up_pathway(RUN, [*CORE[:3], *REWIRED[:2]]), Figure().add_subplot())
    places = {text.get_text(): np.array(text.get_position()) for text in ax.texts}
    shifts = {tuple((places[name.lower()] - places[name]).round(6)) for name in (*CORE[:3], *REWIRED[:2])}
    assert len(shifts) == 1
    lines = [own for own in ax.collections if hasattr(own, "get_segments")]
    assert [len(own.get_segments()) for own in lines[:3]] == [3, 1, 3]
    assert (lines[0].get_color() != lines[1].get_color()).any()


@pytest.mark.parametrize(
    ("species", "size", "is_grid"), [(2, 1, False), (2, 60, False), (4, 25, False), (6, 9, True), (2, 130, True)]
)
def test_no_labels_overlap_or_leave_the_figure(species, size, is_grid):
    clade = simulate_many(species, 140)
    long_names = {
        name: replace(own, labels=tuple(f"${'W' * (k % 25)}{k}$" for k in range(own.n_nodes)))
        for name, own in clade.networks.items()
    }
    pathway = look_up_pathway(align_many(long_names, clade.similarity), long_names["species1"].names[:size])
    ax = plot_pathway(pathway, Figure().add_subplot(), suggested=True)
    renderer = FigureCanvasAgg(ax.figure).get_renderer()
    boxes = [text.get_window_extent(renderer) for text in ax.texts if text.get_text()]
    assert len(boxes) > size
    assert any(text.get_rotation() for text in ax.texts) == is_grid
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(ax.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
