import zipfile

from data_loaders import read_network
from ppialign.naming.provenance import losses_text, source_text


def test_strings_losses_are_interactions_and_proteins(write):
    rows = [("a", "b", 900), ("a", "c", 200), ("c", "d", 300), ("b", "c", 150)]
    text = "".join(f"4932.{a} 4932.{b} {score}\n4932.{b} 4932.{a} {score}\n" for a, b, score in rows)
    origin = read_network(write(f"protein1 protein2 combined_score\n{text}", "4932.protein.links.v11.5.txt")).origin
    assert losses_text(origin.dropped, origin.details) == [
        "Interactions dropped: score below 400 3",
        "The filters leave out 3 interactions and 2 proteins",
    ]
    assert source_text(origin.details) == "STRING 11.5 (physical and functional links; a score of at least 400)"


def test_a_pair_that_another_row_keeps_is_no_loss(write):
    network = read_network(write("a b 0.9 ; b a 0.1 ; b c 0.1 ; c b 0.2 ; d d 0.1"), min_score=0.5)
    assert network.origin.details["filtered_out"] == {"interactions": 1, "proteins": 1}


def test_biogrids_filters_and_the_release_of_its_latest_archive(tmp_path, biogrid_table):
    rows = biogrid_table([(1, 2, 9606, 9606), (2, 3, 9606, 9606), (3, 2, 9606, 9606), (2, 1, 9606, 9606)]).split("\n")
    rows[2:5] = [row.replace("physical", "genetic") for row in rows[2:5]]
    with zipfile.ZipFile(path := tmp_path / "BIOGRID-ORGANISM-LATEST.tab3.zip", "w") as archive:
        archive.writestr("BIOGRID-ORGANISM-Homo_sapiens-4.4.230.tab3.txt", "\n".join(rows))
    details = read_network(path, methods="PCA").origin.details
    assert source_text(details) == "BioGRID 4.4.230 (physical interactions; found by PCA)"
    assert details["filtered_out"] == {"interactions": 1, "proteins": 1}
