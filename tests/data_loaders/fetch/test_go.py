import gzip
from pathlib import Path

import pytest

from data_loaders import fetch_go, read_annotations, read_ontology
from ppialign import InputError

GAF, ONTOLOGY = "/annotations/gaf/YEAST-uniprot.gaf.gz", "/ontology/go-basic.obo"


def test_annotations_and_the_ontology_are_downloaded_once(cli, server):
    paths = cli("fetch", "go", "yeast", 559292, "fly", "--mirror", server.url, "-o", "data", "-q").stdout.split()
    assert paths == ["data/go/YEAST-uniprot.gaf.gz", "data/go/DROME-uniprot.gaf.gz", "data/go/go-basic.obo"]
    files = fetch_go(4932, "data")
    assert server.requests == [GAF, ONTOLOGY, "/annotations/gaf/DROME-uniprot.gaf.gz"]
    assert read_annotations(files["annotations"]).terms
    assert read_ontology(files["ontology"])


def test_other_species_go_by_their_code(server):
    server.files["ORYSJ-uniprot.gaf.gz"] = server.files["YEAST-uniprot.gaf.gz"]
    assert fetch_go("ORYSJ")["annotations"].name == "ORYSJ-uniprot.gaf.gz"
    assert fetch_go("FLY")["annotations"].name == "DROME-uniprot.gaf.gz"
    with pytest.raises(InputError, match="taxon 4530 is not known; give its UniProt code"):
        fetch_go(4530)


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        (GAF, gzip.compress(b"<html>Moved</html>"), "not a GAF"),
        (GAF, gzip.compress(b"!gaf-version: 2.2\n"), "not a GAF"),
        (ONTOLOGY, b"format-version: 1.2\n\n[Term]\nid: GO:00", "not a whole ontology"),
    ],
    ids=["web page", "no rows", "cut off"],
)
def test_a_wrong_reply_is_not_kept(server, tmp_path, path, body, message):
    server.replies[path] = [(200, {}, body)]
    with pytest.raises(InputError, match=message):
        fetch_go("yeast", tmp_path)
    assert not (tmp_path / "go" / Path(path).name).exists()
