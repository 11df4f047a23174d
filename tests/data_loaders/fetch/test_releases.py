import pytest

from data_loaders import read_fasta, read_network
from data_loaders.fetch.organisms import parse_source
from ppialign import InputError


def test_fetch_prepares_the_cache_for_a_strains_taxon(cli, server):
    cli("fetch", "string", 559292, "-q")
    fetched = len(server.requests)
    assert read_network("string:559292").origin.details["source"] == "string:4932"
    assert len(server.requests) == fetched


@pytest.mark.parametrize("species", ["pombe", "4896", "284812"])
def test_fission_yeast_has_the_taxon_of_its_release(cli, server, species):
    assert parse_source(f"string:{species}").taxon == 284812
    assert parse_source(f"string:{species}@11.5").taxon == 4896
    cli("fetch", "string", species, "--release", "11.5")
    assert server.requests[0].endswith("/4896.protein.physical.links.full.v11.5.txt.gz")


def test_a_name_can_have_a_release(server):
    server.files |= {name.replace("v12.0", "v12.5"): body for name, body in server.files.items()}
    network = read_network("string:yeast@12.5")
    assert network.labels
    assert len(read_fasta(network.origin.details["source"])) == network.n_nodes
    assert all("v12.5" in path for path in server.requests)
    with pytest.raises(InputError, match=r"expected a release such as 12\.0, found '\.\./x'"):
        read_network("string:yeast@../x")
