from itertools import pairwise

import pytest

from data_loaders import read_similarity
from ppialign import InputError, Network
from ppialign.model.hit_tables import join_tables
from ppialign.model.hits import join_hits


def path_of(ids):
    return Network.from_edges(pairwise(ids.split()))


YEAST, HUMAN, FLY = path_of("y1 y2 y3"), path_of("h1 h2 h3"), path_of("FBgn1 FBgn2")
PAIRS = {"y1 h1", "y2 h2", "y2 h3"}
ALLIANCE = "\t".join(f"Gene{k}{name}" for k in "12" for name in ("ID", "Symbol", "SpeciesTaxonID", "SpeciesName"))
LAYOUTS = {
    "two columns": "y1 h1 ; y2 h2 ; h3 y2",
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
