import numpy as np
import pytest

from data_loaders import read_similarity

NAN = float("nan")


@pytest.mark.parametrize(
    ("columns", "text", "covered"),
    [
        ("qstart qend sstart send qlen slen", "a x 9 11 60 50 1 100 200", [[0.5, 0.25]]),
        ("qstart qend tstart tend qlen tlen", "a x 9 1 40 1 40 100 100 ; a x 8 31 60 81 90 100 100", [[0.6, 0.5]] * 2),
        ("qcov tcov", "a x 9 0.5 0.25", [[0.5, 0.25]]),
        ("qcovhsp scovhsp", "a x 9 50 1 ; a x 8 20 0.5", [[0.5, 0.01]] * 2),
        ("qcovs", "a x 9 50", [[0.5, NAN]]),
        ("qcovhsp qstart qend", "a x 9 20 1 20 ; a x 8 30 71 100", [[0.5, NAN]] * 2),
    ],
)
def test_coverage_from_named_columns(write, columns, text, covered):
    hits = read_similarity(write(text), columns=f"qseqid sseqid bitscore {columns}")
    np.testing.assert_allclose(hits.covered, covered)


def test_a_protein_is_as_long_as_any_default_row_reaches(write):
    rows = "a x 40 50 1 0 1 50 1 50 1e-9 60 ; y a 40 50 1 0 21 40 151 200 1e-9 60"
    np.testing.assert_allclose(read_similarity(write(rows)).covered, [[0.25, 1], [0.5, 0.25]])
    assert read_similarity(write("a x 60")).covered is None


def test_our_own_table_keeps_the_hits_within_a_species_apart(write):
    header = "protein1,protein2,bit_score,z_score,coverage1,coverage2,within"
    hits = read_similarity(write(f"{header} ; a,x,90,,0.5,1, ; b,y,30,7,,, ; a,b,70,,1,0.2,1 ; x,z,60,,1,1,2"))
    np.testing.assert_allclose(hits.covered, [[0.5, 1], [NAN, NAN]])
    assert [(one.ids, one.scores.tolist()) for one in hits.within] == [(("a", "b"), [70]), (("x", "z"), [60])]
    assert hits.within[0].covered.tolist() == [[1, 0.2]]
