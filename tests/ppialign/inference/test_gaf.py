import re

import pandas as pd
import pytest
from Bio.UniProt.GOA import gafiterator

from data_loaders import read_annotations
from ppialign import InputError, Network
from ppialign.inference.gaf import write_gaf
from ppialign.model.annotations import Ontology

NETWORK = Network.from_edges([("4896.a", "4896.b")])
TABLE = pd.DataFrame(
    [
        ("4896.a", "GO:0000001", 0.9, "act\t1", "component", ("P60010",), ("4896.b",), ("4896.b",)),
        ("4896.a", "GO:0000002", 0.8, "act\t1", "component", ("x|y",), (), ()),
        ("4896.b", "GO:0000003", 0.7, "", "process", (), ("4896.a",), ()),
        ("4896.b", "GO:0000004", 0.5, "", "function", (), ("4896.a",), ()),
        ("4896.b", "GO:0000005", 0.4, "", "function", (), ("4896.a",), ()),
    ],
    columns=["protein", "term", "probability", "name", "aspect", "source_proteins", "neighbours", "paralogs"],
)


def test_likely_terms_are_written_as_the_specification_asks(tmp_path):
    path = tmp_path / "terms.gaf"
    assert write_gaf(TABLE, NETWORK, path, ontology=Ontology({"GO:0000001": ["GO:0032991"]})) == 4
    lines = path.read_text().splitlines()
    assert lines[0] == "!gaf-version: 2.2" and re.fullmatch(r"!date-generated: \d{4}-\d\d-\d\d", lines[2])
    rows = [line.split("\t") for line in lines if not line.startswith("!")]
    assert all(len(row) == 17 and all(row[k - 1] for k in (1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 14, 15)) for row in rows)
    assert [(row[2], row[3], row[7], row[8]) for row in rows] == [
        ("act 1", "part_of", "UniProtKB:P60010|STRING:4896.b", "C"),
        ("act 1", "located_in", "local:x%7Cy", "C"),
        ("4896.b", "involved_in", "STRING:4896.a", "P"),
        ("4896.b", "enables", "STRING:4896.a", "F"),
    ]
    with path.open() as file:
        assert {(row["Evidence"], *row["Taxon_ID"]) for row in gafiterator(file)} == {("IEA", "taxon:4896")}


def test_they_read_back_as_inferred(tmp_path):
    write_gaf(TABLE, NETWORK, tmp_path / "terms.gaf", least=0.8)
    found = read_annotations(tmp_path / "terms.gaf")
    assert (found.terms, found.inferred) == ({"4896.a": set()}, {"4896.a": {"GO:0000001", "GO:0000002"}})
    assert found.aspects["GO:0000001"] == "component"


def test_terms_without_an_aspect_ask_for_the_ontology(tmp_path):
    with pytest.raises(InputError, match="--ontology"):
        write_gaf(TABLE.assign(aspect=""), NETWORK, tmp_path / "terms.gaf")
    assert not (tmp_path / "terms.gaf").exists()
