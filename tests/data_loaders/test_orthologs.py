from itertools import pairwise

import numpy as np
import pytest

from data_loaders import read_similarity
from ppialign import InputError, Network, align
from ppialign.model.hit_joining import join_hits
from ppialign.model.hit_tables import join_tables


def path_of(ids):
    return Network.from_edges(pairwise(ids.split()))


YEAST, HUMAN, FLY = path_of("y1 y2 y3"), path_of("h1 h2 h3"), path_of("FBgn1 FBgn2")
PAIRS = {"y1 h1", "y2 h2", "y2 h3"}
ALLIANCE = "\t".join(f"Gene{k}{name}" for k in "12" for name in ("ID", "Symbol", "SpeciesTaxonID", "SpeciesName"))
LAYOUTS = {
    "two columns": "y1 h1 ; y2 h2 ; h3 y2",
    "types without a header": "y3 h1 other_paralog\n"
    + "".join(f"{pair} ortholog_one2many\n" for pair in sorted(PAIRS)),
    "early OrthoFinder": "\tyeast\thuman\tfly\nOG0000000\ty1\th1\tFBgn1\nOG0000001\ty2\th2, h3\t\n",
    "Proteinortho's graph": "# file_a\tfile_b\n# a\tb\tevalue_ab\tbitscore_ab\tevalue_ba\tbitscore_ba\n# yeast\thuman\n"
    + "".join(pair.replace(" ", "\t") + "\t1e-60\t210\t1e-61\t212\n" for pair in sorted(PAIRS)),
    "lists and gaps": "yeast\thuman\ny1\th1\ny2\th2, h3\ny3\t\ny3\tNA\n",
    "remarks": "gene1,gene2,type\ny1,h1,one to one\ny2,h2,many\ny2,h3,many\n",
    "resaved": "# Species;Genes;Alg.-Conn.;yeast;human\n2;2;1;y1;h1\n2;3;0,5;y2;h2,h3\n",
    "bars": "y1\th1\ny2\th2|h3\ny3\tNONE\n",
    "pandas": ",yeast,human\n0,y1,h1\n1,y2,h2\n2,y2,h3\n",
    "biomart": "Gene stable ID,Gene name,Human gene stable ID,Human gene name,Human homology type,%id. query gene\n"
    "y1,A,E1,h1,ortholog_one2one,50\ny2,,E2,h2,ortholog_one2many,40\ny2,,E3,h3,ortholog_one2many,40\ny3,C,,,,\n",
    "biomaRt": "ensembl_gene_id\thsapiens_homolog_ensembl_gene\tdmelanogaster_homolog_ensembl_gene\n"
    "y1\th1\tFBgn1\ny2\th2\t\ny2\th3\t\n",
    "ensembl": "gene_stable_id\tspecies\tidentity\thomology_type\thomology_gene_stable_id\thomology_species\n"
    + "".join(f"y{a}\tyeast\t50\tortholog_one2many\th{b}\thuman\n" for a, b in ("11", "22", "23"))
    + "y3\tyeast\t50\tbetween_species_paralog\th1\thuman\n",
    "alliance": f"####\n# Orthology\n####\n{ALLIANCE}\tAlgorithmsMatch\tIsBestScore\n"
    + "".join(f"HGNC:{b}\th{b}\tT:1\tHuman\tSGD:y{a}\tA{a}\tT:2\tYeast\t9\tYes\n" for a, b in ("11", "22", "23"))
    + "HGNC:1\th1\tT:1\tHuman\tFB:FBgn1\ty3\tT:3\tFly\t9\tYes\nSGD:y1\tA1\tT:2\tYeast\tFB:FBgn1\ty3\tT:3\tFly\t9\tNo\n",
    "orthogroups": "Orthogroup\tfly\thuman\tyeast\nOG1\tFBgn1\th1\ty1\nOG2\t\th2, h3\ty2\nOG3\tFBgn2\t\t\n",
    "hierarchical": "HOG\tOG\tGene Tree Parent Clade\tyeast\thuman\n"
    "N0.H1\tOG1\tn0\ty1\th1\nN0.H2\tOG1\tn1\ty2\th2, h3\n",
    "one against all": "Orthogroup\tSpecies\tyeast\tOrthologs\nOG1\tfly\ty1\tFBgn1\nOG1\thuman\ty1\th1\n"
    "OG2\thuman\ty2\th2, h3\n",
    "proteinortho": "# Species\tGenes\tAlg.-Conn.\tfly.faa\tyeast.faa\thuman.faa\n"
    "3\t3\t1\tFBgn1\ty1\th1\n2\t3\t0.5\t*\ty2\th2,h3\n",
}


def pairs(hits, first, second):
    return {f"{first.names[i]} {second.names[a]}" for i, a in zip(*hits.matrix.nonzero(), strict=True)}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(write, layout):
    hits = join_hits(read_similarity(write(LAYOUTS[layout])), YEAST, HUMAN)
    assert (pairs(hits, YEAST, HUMAN), hits.score_type) == (PAIRS, "orthologs")
    assert hits.inside.all()  # the genes of other species, and other kinds of id, are no rivals


@pytest.mark.parametrize("layout", ["biomaRt", "alliance", "orthogroups", "one against all", "proteinortho"])
def test_one_table_serves_three_species(write, layout):
    hits = join_tables({"fly": FLY, "yeast": YEAST, "human": HUMAN}, read_similarity(write(LAYOUTS[layout])))
    assert (pairs(hits[0, 1], FLY, YEAST), pairs(hits[1, 2], YEAST, HUMAN)) == ({"FBgn1 y1"}, PAIRS)


def test_a_column_is_one_species_where_species_share_ids(write):
    table = read_similarity(write("Orthogroup\tone\tother\nOG1\ty1\ty2\nOG2\ty2\ty3\nOG3\ty3\ty1\n"))
    assert pairs(join_hits(table, YEAST, YEAST), YEAST, YEAST) == {"y1 y2", "y2 y3", "y3 y1"}


def test_any_table_can_be_declared_orthologs(write):
    table = read_similarity(write("y1 h1 one2one ; y2 h2 many ; y2 h3 many"), "orthologs")
    assert pairs(join_hits(table, YEAST, HUMAN), YEAST, HUMAN) == PAIRS


def test_a_table_of_other_species_is_refused(write):
    with pytest.raises(InputError, match=r"joins no pair of networks.*fly: FBgn1"):
        join_hits(read_similarity(write(LAYOUTS["orthogroups"])), YEAST, path_of("w1 w2"))


@pytest.mark.parametrize("start", ["Orthogroup\tone\tother\nOG1\t", "a\tb\n" * 300], ids=["groups", "pairs"])
def test_a_huge_group_is_refused(write, start):
    with pytest.raises(InputError, match="limit of 5,000,000 pairs"):
        read_similarity(write(start + "\t".join(", ".join(f"{side}{k}" for k in range(3000)) for side in "ab")))


@pytest.mark.parametrize(
    "name", ["AF-{}-F1-model_v4.cif.gz", "AF-{}-F2-model_v6", "{}.pdb_A", "{}_unrelaxed_rank_001.pdb"]
)
def test_foldseek_names_structures_by_their_files(write, name):
    path = write(f"{name.format('y1')}\t{name.format('h2')}\t0.31\t300\t190\t3\t1\t300\t1\t300\t1.0E-20\t410\n")
    hits = read_similarity(path)
    assert (hits.ids, hits.score_type, hits.scores.tolist()) == (("y1", "h2"), "structure", [410])


@pytest.mark.parametrize(
    "text",
    [
        "OG0000000: y1 y2 h1\nOG0000001: y3 h3\n",
        "Orthogroup\tyeast\thuman\tTotal\nOG0000000\t2\t1\t3\n",
        "Orthogroup\tSpecies Tree Node\tGene Tree Node\tGenes 1\tGenes 2\nOG0000000\tN0\tn1\ty1\ty2\n",
    ],
)
def test_orthofinders_other_tables_point_to_the_right_ones(write, text):
    with pytest.raises(InputError, match=r"give Orthogroups\.tsv"):
        read_similarity(write(text))


def test_an_ortholog_that_became_a_date_is_named(write, caplog):
    assert read_similarity(write("y1 h1 ; y2 2-Sep ; y3 -")).ids == ("y1", "h1")
    assert "left out (spreadsheet date): 1 (2-Sep)" in caplog.text
    assert "missing" not in caplog.text


def test_known_orthologs_have_no_score(write):
    alignment = align(YEAST, HUMAN, read_similarity(write("y1 h1 ; y2 h2")))
    assert np.isnan([*alignment.bit_score, *alignment.counterparts.bit_score]).all()


@pytest.mark.parametrize(
    ("query", "end", "score"),
    [
        ("y1_unrelaxed_rank_001_alphafold2_ptm_model_1_seed_000", "1.0E-20\t410", 410),
        ("AF-y1-F1", "8.1E+00\t-3", 0),
        ("AF-y1-F1-model_v6 A pump", "1.000\t2.1E-05\t410\t300\t300\tMKV\tM-V\t1.5,2.5\tMV", 410),
    ],
)
def test_foldseek_on_colabfolds_models_with_negative_bits_and_from_its_server(write, query, end, score):
    hits = read_similarity(write(f"{query}\tAF-h2-F1-model_v6\t0.31\t300\t190\t3\t1\t300\t1\t300\t{end}\n"))
    assert (hits.ids, hits.score_type, hits.scores.tolist()) == (("y1", "h2"), "structure", [score])


def test_foldseeks_evalues_are_not_on_blasts_scale_either(write):
    hits = read_similarity(write("query target evalue ; y1.pdb h1.pdb 1e-30 ; y1.pdb h2.pdb 1e-5"))
    assert hits.score_type == "structure"
    assert hits.scores[0] > hits.scores[1] > 0
