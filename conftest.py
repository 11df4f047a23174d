"""What the tests and the examples in docstrings share: a scratch folder, and simulated species in a cache."""

import gzip
import shutil
import zipfile

import numpy as np
import pytest

from ppialign.simulation import simulate

CHANNELS = (
    "homology experiments experiments_transferred database database_transferred textmining textmining_transferred"
)
BIOGRID_COLUMNS = [
    "#BioGRID Interaction ID",
    *(
        f"{column} Interactor {side}"
        for column in ("Entrez Gene", "BioGRID ID", "Systematic Name", "Official Symbol", "Synonyms")
        for side in "AB"
    ),
    *("Experimental System", "Experimental System Type", "Author", "Publication Source"),
    *("Organism ID Interactor A", "Organism ID Interactor B", "Throughput", "Score"),
]
GENES = {4932: ["ACT1", "COF1"], 9606: ["ACTB", "CFL1"]}  # the names of two true pairs, for the manual
CODES = {4932: "YEAST", 9606: "HUMAN", 7227: "DROME"}
TERMS = [f"GO:{9_000_000 + k}" for k in range(4)]
ONTOLOGY = (
    "format-version: 1.2\n\n[Term]\nid: GO:0008150\nname: biological_process\nnamespace: biological_process\n\n"
    + "".join(
        f"[Term]\nid: {t}\nname: process {t[-1]}\nnamespace: biological_process\nis_a: GO:0008150\n\n" for t in TERMS
    )
    + "[Typedef]\nid: part_of\nname: part of\n"
)


@pytest.fixture(autouse=True)
def scratch_folder_for_examples(request):
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
        if "string:" in request.node.dtest.docstring:
            request.getfixturevalue("filled_cache")


@pytest.fixture(scope="session")
def simulated():
    """Two small species, and a sequence for each protein. True pairs have the same one."""
    species, rng = simulate(60), np.random.default_rng(0)
    names = *species.network1.names, *species.network2.names
    sequences = {name: "".join(rng.choice(list("ACDEFGHIKLMNPQRSTVWY"), 100)) for name in names}
    return species, sequences | {b: sequences[a] for a, b in species.truth.items()}


@pytest.fixture(scope="session")
def biogrid_table():
    """The text of a tab3 file, from rows (gene, gene, taxon, taxon)."""

    def table(rows):
        cells = ([1, a, b, *"-" * 8, "PCA", "physical", "-", "PUBMED:1", *taxa, "-", "-"] for a, b, *taxa in rows)
        return _lines([BIOGRID_COLUMNS, *cells])

    return table


@pytest.fixture(scope="session")
def downloaded(simulated, biogrid_table, tmp_path_factory):
    """A data folder in which the simulated species stand for yeast, and for both human and fly."""
    (species, sequences), folder = simulated, tmp_path_factory.mktemp("downloaded")
    for database in "string", "biogrid", "go":
        (folder / database).mkdir()
    (folder / "go/go-basic.obo").write_text(ONTOLOGY)
    first, second = species.network1, species.network2
    true_pairs = [*species.truth.items()][:2]
    with zipfile.ZipFile(folder / "biogrid/BIOGRID-ORGANISM-LATEST.tab3.zip", "w") as archive:
        for taxon, strain, network in (4932, 559292, first), (9606, 9606, second), (7227, 7227, second):
            genes = dict(zip((pair[network is second] for pair in true_pairs), GENES.get(taxon, ()), strict=False))
            for kind, text in _string_files(taxon, network, genes, sequences).items():
                (folder / f"string/{taxon}.protein.{kind}.gz").write_bytes(gzip.compress(text.encode()))
            (folder / f"go/{CODES[taxon]}-uniprot.gaf.gz").write_bytes(gzip.compress(_gaf(strain, network).encode()))
            rows = ([*(1000 * taxon + edge.astype(int)), strain, strain] for edge in network.edges)
            archive.writestr(f"BIOGRID-ORGANISM-{strain}.tab3.txt", biogrid_table(rows))
    return folder


@pytest.fixture
def filled_cache(downloaded, tmp_path, monkeypatch):
    """The data folder of a cache that holds the simulated species. Any other download fails the test."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("pooch.Pooch.fetch", lambda _, name, **options: pytest.fail(f"tried to download {name}"))
    return shutil.copytree(downloaded, tmp_path / "cache/ppialign/data")


def _string_files(taxon, network, genes, sequences):
    ids = [f"{taxon}.{name}" for name in network.names]
    links = sorted([ids[a], ids[b], 0, 900, 0, 0, 0, 0, 0, 900] for a, b in [*network.edges, *network.edges[:, ::-1]])
    names = [genes.get(name, name.upper()) for name in network.names]
    aliases = [[own, name.upper(), "UniProt_GN_Name"] for own, name in zip(ids, network.names, strict=True)]
    aliases += [[own, 1000 * taxon + k, "UniProt_DR_GeneID"] for k, own in enumerate(ids)]
    return {
        "physical.links.full.v12.0.txt": f"protein1 protein2 {CHANNELS} combined_score\n" + _lines(links, " "),
        "info.v12.0.txt": "#string_protein_id\tpreferred_name\tprotein_size\tannotation\n"
        + _lines([own, name, 100, "simulated"] for own, name in zip(ids, names, strict=True)),
        "aliases.v12.0.txt": "#string_protein_id\talias\tsource\n" + _lines(aliases),
        "sequences.v12.0.fa": "".join(f">{taxon}.{name}\n{sequences[name]}\n" for name in network.names),
    }


def _gaf(taxon, network):
    evidence = ["PMID:1", "IDA", "", "P", "", "", "protein", f"taxon:{taxon}", "20240101", "UniProt"]
    rows = (
        ["UniProtKB", f"P{k:05}", name.upper(), "involved_in", TERMS[k % len(TERMS)], *evidence]
        for k, name in enumerate(network.names)
    )
    return "!gaf-version: 2.2\n" + _lines(rows)


def _lines(rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)
