import random

import numpy as np
import pytest

from data_loaders import read_annotations, read_fasta, read_network, read_similarity, search_similarity
from evaluation import evaluate
from ppialign import Network, align


def renamed(network, seed):
    names = [f"n{k}" for k in random.Random(seed).sample(range(network.n_nodes), network.n_nodes)]
    return Network.from_indices(names, network.edges), dict(zip(network.names, names, strict=True))


@pytest.mark.parametrize(("noise", "floor"), [("05", 0.81), ("25", 0.725)])
def test_noisy_yeast_is_aligned_and_calibrated_whatever_its_names(data, noise, floor):
    clean, noisy = (read_network(data / "yeast-noise" / f"syeast{level}.el") for level in ("0", noise))
    scores = {}
    for naming, (second, truth) in {"real": (noisy, {n: n for n in noisy.names}), "random": renamed(noisy, 0)}.items():
        alignments = [align(clean, second, shared_ids="unrelated", seed=seed) for seed in range(2)]
        right = np.array([truth[a] == b for alignment in alignments for a, b in alignment.pairs])
        confidence = np.concatenate([alignment.confidence for alignment in alignments])
        assert min(alignment.after_refinement.ec for alignment in alignments) >= 0.999
        assert (confidence >= 0.9).mean() >= 0.6
        assert right[confidence >= 0.9].mean() >= 0.98
        errors = np.bincount(np.minimum(confidence * 10, 9).astype(int), confidence - right)
        assert np.abs(errors).sum() / len(right) <= 0.05
        scores[naming] = right.mean()
    assert min(scores.values()) >= floor
    assert scores["real"] == pytest.approx(scores["random"], abs=0.02)


def test_isobase_keeps_its_biology_and_gains_topology(data):
    yeast, human = (read_network(data / "isobase" / f"{name}.net") for name in ("scere", "hsapi"))
    terms = [read_annotations(data / "isobase" / f"{name}.annos") for name in ("scere", "hsapi")]
    alignment = align(yeast, human, read_similarity(data / "isobase" / "hssc.sim"))
    scores = evaluate(yeast, human, alignment, annotations=terms)
    assert scores.s3 >= 0.115
    assert scores.functional_pairs >= 790


def test_dense_bacterial_networks_do_not_overrule_sequence(data):
    files = (data / "string" / f"{taxon}.protein.physical.links.full.v12.0.txt.gz" for taxon in (224308, 511145))
    subtilis, coli = map(read_network, files)
    alignment = align(subtilis, coli, read_similarity(data / "blast" / "bsub_ecoli.diamond.tsv.gz"))
    pairs = zip(alignment.nodes1, alignment.nodes2, strict=True)
    assert sum(subtilis.labels[i] == coli.labels[a] for i, a in pairs) >= 370


def test_the_bacteria_pair_their_namesakes_from_sequences(data):
    files = (data / "string" / f"{taxon}.protein.physical.links.full.v12.0.txt.gz" for taxon in (224308, 511145))
    networks = list(map(read_network, files))
    proteomes = (read_fasta(data / "fasta" / f"{name}.faa.gz") for name in ("Bsubtilis_168", "Ecoli_K12_MG1655"))
    table = align(*networks, search_similarity(*proteomes, networks=networks)).to_frame()
    namesakes = table[table.name1 == table.name2].set_index("name1").confidence
    assert len(namesakes) >= 380
    assert namesakes[["dnaK", "guaB", "ung", "truB", "prmC"]].min() >= 0.8
    assert namesakes[["rpmF", "minC", "fliD"]].min() >= 0.5


def test_between_distant_species_no_pair_is_sure_by_its_place_alone(data):
    yeast = read_network(data / "string" / "4932.protein.physical.links.v12.0.txt.gz")
    coli = read_network(data / "string" / "511145.protein.physical.links.full.v12.0.txt.gz")
    fastas = data / "string" / "4932.protein.sequences.v12.0.fa.gz", data / "fasta" / "Ecoli_K12_MG1655.faa.gz"
    alignment = align(yeast, coli, search_similarity(*map(read_fasta, fastas), networks=(yeast, coli)))
    assert alignment.mode == "sequence"
    assert alignment.confidence[alignment.bit_score == 0].max() < 0.5
    likely = alignment.counterparts.confident(0.5).to_frame()
    assert {("RAD51", "recA"), ("SEC61", "secY"), ("ATP2", "atpD")} <= set(zip(likely.name1, likely.name2, strict=True))


def test_steady_hubs_do_not_make_two_species_versions_of_one_network(data):
    yeast, human = (read_network(data / "topology" / f"{name}.el") for name in ("yeast", "human"))
    alignment = align(yeast, human, shared_ids="unrelated", seed=4)
    assert (alignment.mode, alignment.after_refinement.s3 > 0.41) == ("conservation", True)
