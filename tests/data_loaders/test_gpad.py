import pytest

from data_loaders import read_annotations

ROWS = [("P1", "", 1, 314), ("P1", "", 2, 7669), ("P2", "NOT", 3, 315), ("P3", "", 4, 353), ("P3", "", 5, 7005)]
VERSIONS = {
    "!gpa-version: 1.1\n": "UniProtKB\t{0}\t{1}|enables\tGO:{2:07}\tPMID:1\tECO:{3:07}\t\t\t20200101\tUniProt\t\t\n",
    "!gpad-version: 2.0\n": "UniProtKB:{0}\t{1}\tRO:0002327\tGO:{2:07}\tPMID:1\tECO:{3:07}\t\t\t2020-01-01\tSGD\t\t\n",
}


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("has_header", [True, False])
def test_gpad_is_filtered_like_gaf(write, version, has_header):
    found = read_annotations(write(version * has_header + "".join(VERSIONS[version].format(*row) for row in ROWS)))
    assert (found.format, found.terms) == ("GPAD", {"P1": {"GO:0000001"}, "P2": set(), "P3": {"GO:0000005"}})
    assert found.negated == {"P2": {"GO:0000003"}}


def test_gene_numbers_that_a_data_frame_wrote_as_floats(write):
    assert read_annotations(write("7157.0\tGO:0000001\n")).terms == {"7157": {"GO:0000001"}}


def test_quickgos_own_evidence_code_counts(write):
    row = "UniProtKB\tP1\tenables\tGO:0000001\tPMID:1\tECO:0000203\t\t\t20200101\tUniProt\t\tgoEvidence=IEA\n"
    assert read_annotations(write(row)).terms == {"P1": set()}


@pytest.mark.parametrize(
    ("code", "is_experimental"),
    [
        (269, True),
        (5589, True),
        (1225, True),
        (304, True),
        (8006, False),
        (5546, False),
        (6076, False),
        (999999, False),
    ],
)
def test_only_codes_that_are_known_to_be_experimental_count(write, code, is_experimental):
    found = read_annotations(write(VERSIONS["!gpad-version: 2.0\n"].format("P1", "", 1, code)))
    assert (bool(found.terms["P1"]), "P1" in found.inferred) == (is_experimental, not is_experimental)


def test_a_term_with_an_experiment_is_not_inferred_and_one_without_data_is_neither(write):
    rows = [("P1", "", 1, 501), ("P1", "", 1, 314), ("P1", "", 2, 501), ("P1", "", 3, 307)]
    found = read_annotations(write("".join(VERSIONS["!gpad-version: 2.0\n"].format(*row) for row in rows)))
    assert (found.terms, found.inferred) == ({"P1": {"GO:0000001"}}, {"P1": {"GO:0000002"}})
