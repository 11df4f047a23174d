import gzip
import json
from pathlib import Path

import numpy as np
import pytest

from data_loaders import read_fasta, read_network, search_similarity, search_species, species_similarity
from data_loaders.fetch.organisms import parse_source
from data_loaders.search import all_pairs
from data_loaders.search.pipeline import search_pairs
from ppialign import InputError, Network, align

SPECIES = "string:yeast", "string:human"


def rows(hits):
    ends = (np.array(hits.ids)[side] for side in (hits.first, hits.second))
    return sorted(map(str, zip(*ends, hits.scores, hits.z_scores, hits.covered, strict=True)))


@pytest.fixture
def searches(monkeypatch):
    """The searches that really ran."""
    calls = []
    monkeypatch.setattr(all_pairs, "search_pairs", lambda pairs, *a: calls.extend(pairs) or search_pairs(pairs, *a))
    return calls


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("string:yeast", "string:4932"),
        ("STRING:Homo sapiens", "string:9606"),
        ("string:559292", "string:4932"),
        ("string:E. coli", "string:511145"),
        ("string:fission_yeast", "string:284812"),
        ("biogrid:s.cerevisiae", "biogrid:559292"),
        ("biogrid:511145", "biogrid:511145"),
        ("string:12345", "string:12345"),
        ("strings:yeast", "None"),
    ],
)
def test_a_species_is_named_in_any_usual_way(name, source):
    assert str(parse_source(name)) == source


def test_a_misspelt_species_is_named_before_any_request(cli, server):
    result = cli("align", "string:yeast", "string:humna")
    assert (result.exit_code, server.requests) == (2, [])
    assert "did you mean human?" in result.stderr


def test_two_names_are_the_whole_job_and_the_second_run_repeats_no_work(cli, server, searches):
    first = cli("align", *SPECIES, "--json", "run.json", "--report", "report.html")
    again = cli("align", "string:4932", "string:9606", "--json", "again.json")
    assert (first.exit_code, len(server.requests), len(searches)) == (0, 8, 1)
    assert first.stdout == again.stdout
    assert "\tACT1\tACTB\t" in first.stdout
    run, repeated = (json.loads(Path(name).read_text()) for name in ("run.json", "again.json"))
    assert [network["details"]["species"] for network in run["networks"]] == ["S. cerevisiae", "H. sapiens"]
    assert len(run["inputs"]) == 8
    assert run["inputs"] == repeated["inputs"]


def test_cached_hits_are_those_of_a_search_in_either_order(filled_cache, searches):
    yeast, human = map(read_network, SPECIES)
    fresh = search_similarity(*map(read_fasta, SPECIES), networks=(yeast, human))
    assert not np.isnan(fresh.z_scores).all()
    assert rows(species_similarity(yeast, human)) == rows(fresh) == rows(hits := species_similarity(yeast, human))
    assert align(yeast, human, hits).confidence.tolist() == align(yeast, human, fresh).confidence.tolist()
    assert rows(species_similarity(human, yeast)) == rows(search_similarity(*map(read_fasta, SPECIES[::-1])))
    assert len(searches) == 1


def test_other_sequences_or_settings_or_a_damaged_table_are_searched_again(filled_cache, searches):
    networks = [read_network(name) for name in SPECIES]
    hits = species_similarity(*networks)
    (table,) = (filled_cache / "hits").iterdir()
    table.write_bytes(table.read_bytes()[:-20])
    assert rows(species_similarity(*networks)) == rows(hits)
    species_similarity(*networks, evalue=1e-3)
    with gzip.open(filled_cache / "string/4932.protein.sequences.v12.0.fa.gz", "at") as file:
        file.write(">4932.new\nMKVLAAGHWERT\n")
    species_similarity(*networks)
    assert len(searches) == 4


def test_a_cached_table_that_is_a_whole_gzip_but_lacks_rows_is_searched_again(filled_cache, searches):
    networks = [read_network(name) for name in SPECIES]
    hits = species_similarity(*networks)
    (table,) = (filled_cache / "hits").iterdir()
    table.write_bytes(gzip.compress(b"".join(gzip.decompress(table.read_bytes()).splitlines(True)[:20])))
    assert rows(species_similarity(*networks)) == rows(species_similarity(*networks)) == rows(hits)
    assert len(searches) == 2


def test_a_fasta_file_meets_named_species_and_only_the_chosen_pairs_are_searched_once(filled_cache, searches):
    yeast = read_fasta("string:yeast")
    Path("mine.fa").write_text("".join(f">p{n}\n{sequence}\n" for n, sequence in enumerate(yeast.sequences[:20])))
    networks = {name: read_network(name) for name in ("mine.fa", "biogrid:yeast", "string:human")}
    pairs = [("mine.fa", "biogrid:yeast"), ("string:human", "mine.fa")]
    found, again = search_species(networks, pairs), search_species(networks, pairs)
    assert (list(found), len(searches)) == (pairs, 2)
    for pair, hits in found.items():
        assert list(map(rows, (hits, *hits.within))) == list(map(rows, (again[pair], *again[pair].within)))
        for name, own in zip(pair, hits.within, strict=True):
            assert (networks[name].locate(own.ids[k] for k in own.first) >= 0).mean() > 0.8


def test_a_cache_that_cannot_take_the_hits_still_gives_them(filled_cache):
    (filled_cache / "hits").touch()
    assert len(species_similarity(*map(read_network, SPECIES)))


@pytest.mark.parametrize("other", ["string:human", "biogrid:human", "string:yeast"])
def test_biogrid_meets_strings_sequences_through_its_aliases(filled_cache, other):
    networks = read_network("biogrid:yeast"), read_network(other)
    hits = species_similarity(*networks)
    assert hits.details["sequence_share"] == [1, 1]
    assert len(align(*networks, hits).confident(0.9)) > 30


def test_no_species_goes_on_without_its_sequences(cli, server):
    del server.files["9606.protein.sequences.v12.0.fa.gz"]
    result = cli("align", "biogrid:yeast", "biogrid:human", "-q")
    assert (result.exit_code, result.stdout, "--sequence-weight 0" in result.stderr) == (1, "", True)
    assert cli("align", *SPECIES).exit_code == 1


def test_topology_alone_and_given_hits_need_no_sequences(cli, server):
    Path("hits.tsv").write_text("ACT1 ACTB 300\n")
    assert cli("align", *SPECIES, "--sequence-weight", 0).exit_code == 0
    assert cli("align", *SPECIES, "--similarity", "hits.tsv").exit_code == 0
    assert not [path for path in server.requests if "sequences" in path]


def test_a_species_stands_for_a_network_or_a_proteome_in_other_commands(cli, filled_cache):
    assert "taxon 559292" in cli("inspect", "biogrid:yeast").stdout
    assert cli("similarity", *SPECIES).stdout.splitlines()[1].startswith("4932.")


def test_the_sequences_of_another_network_are_not_guessed(filled_cache):
    with pytest.raises(InputError, match="sequences are unknown"):
        species_similarity(Network.from_edges([("a", "b")]), read_network("string:yeast"))
