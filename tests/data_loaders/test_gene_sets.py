import zipfile

import pytest

from data_loaders import gene_sets, read_gene_sets
from data_loaders.gene_lists import read_genes
from ppialign import InputError, Network


@pytest.mark.parametrize(
    ("line", "description"),
    [
        ("Arginine, made\tR-SCE-1\tARG2\tARG5,6\n", "R-SCE-1"),
        ("Arginine, made\tR-SCE-1\tReactome Pathway\tARG2\tARG5,6\r\n", "R-SCE-1"),
        ("Arginine, made\t\tARG2,1.0\tARG5,6,0.5\t\n", ""),
        ('Our sets\n\n"Arginine, made",na,ARG2,"ARG5,6",ARG2,,\n', "na"),
        ("# a\tb\tc\nArginine, made\tna\tARG2\t\tARG5,6\nempty\tna\n", "na"),
    ],
)
def test_sets_as_they_are_published_and_saved(tmp_path, line, description):
    (path := tmp_path / "sets.gmt").write_text(line)
    assert read_gene_sets(path) == [("Arginine, made", description, ("ARG2", "ARG5,6"))]


def test_reactomes_archive_and_its_sets_of_one_name(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "sets.gmt.zip", "w") as archive:
        archive.writestr("sets.gmt", "Maturation\tR-1\ta\tb\nMaturation\tR-2\tc\n")
    assert [own.description for own in read_gene_sets(path)] == ["R-1", "R-2"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("SEC3\nSEC5\n", "with --genes"), ("a\tb\tc\n\tb\tc\n", "line 2: a set without"), ("a\t\tx\nb\t\tx\n", "limit")],
)
def test_bad_sets_are_refused(tmp_path, monkeypatch, text, cause):
    monkeypatch.setattr(gene_sets, "MAX_SETS", 1)
    (path := tmp_path / "sets.gmt").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_gene_sets(path)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("typo\tNA\nSEC3\t2\nSEC5\t3\n", {"column2": ["NA", "2", "3"]}),
        ("Monday's pull-down\ngene\tscore\ntypo\t1\nSEC3\t2\nSEC5\t3\n", {"score": ["1", "2", "3"]}),
        ("log2 FC,What we found\n1,typo\n2,SEC3\n3,SEC5\n", {"log2 FC": ["1", "2", "3"]}),
        ("Bait\tPrey\nEXO84\ttypo\nEXO84\tSEC3\nEXO84\tSEC5\n", {"Bait": ["EXO84"] * 3}),
    ],
)
def test_the_genes_column_and_header_are_found(tmp_path, text, columns):
    (path := tmp_path / "preys.txt").write_text(text)
    network = Network.from_edges([("SEC3", "SEC5"), ("SEC3", "EXO84")])
    assert read_genes(path, [network]) == (["typo", "SEC3", "SEC5"], columns)
