import csv
import io
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_loaders import read_matching
from ppialign import Network, align, write_alignment
from ppialign.tables import cell, join_list, split_list, unguard, write_columns, write_table


@pytest.mark.parametrize(
    ("value", "written"),
    [
        ("=A1", "'=A1"),
        ("+1+1", "'+1+1"),
        ("-2+3", "'-2+3"),
        ("@SUM(A1)", "'@SUM(A1)"),
        (" =A1", "' =A1"),
        ("'=A1", "''=A1"),
        ("#x", '"#x"'),
        ('"=A1"', '"""=A1"""'),
        ("a\t=A1", '"a\t=A1"'),
        *((name, name) for name in ("nan", "NA", "007", "1e5", "'a", "5'-NT", "HLA-A", "<script>")),
        (-0.5, "-0.5"),
        (0.1 + 0.2, "0.3"),
        (float("nan"), ""),
        (None, ""),
    ],
)
def test_cell(value, written):
    assert cell(value) == written


@given(st.lists(st.text(" \t\r\n\"'#=+-@,aé", min_size=1), min_size=1))
def test_any_text_reads_back_and_is_no_formula(row):
    file = io.StringIO(newline="")
    write_table(file, None, [row])
    (cells,) = csv.reader(io.StringIO(file.getvalue(), newline=""), "excel-tab")
    assert list(map(unguard, cells)) == row
    assert not any(text.lstrip().startswith(tuple("=+-@")) for text in cells)


@pytest.mark.parametrize("name", ["alignment.tsv", "alignment.tsv.gz"])
def test_an_alignment_reads_back_to_the_same_pairs(tmp_path, name):
    names = ["=A1", "'=A1", "-", "#x", "nan", "NA", "007", "7", "a b", 'say "a"', '"q', "a,b", "<script>", "β"]
    network = Network.from_edges(pairwise(names))
    alignment = align(network, network, shared_ids="unrelated")
    write_alignment(alignment, tmp_path / name)
    again = read_matching(tmp_path / name, network, network)
    assert again.pairs == alignment.pairs
    assert again.confidence == pytest.approx(alignment.confidence, abs=1e-4)


@given(st.lists(st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]), min_size=1)))
def test_any_list_of_names_can_be_split_again(names):
    assert split_list(join_list(names)) == names


@given(st.lists(st.lists(st.text(" \t\"'#=,ab"), max_size=3).map(tuple), min_size=1))
def test_columns_are_written_as_rows_are(lists):
    texts = ["".join(own) for own in lists]
    write_columns(by_column := io.StringIO(), {"lists": lists, "texts": texts})
    write_table(by_row := io.StringIO(), ["lists", "texts"], zip(lists, texts, strict=True))
    assert by_column.getvalue() == by_row.getvalue()
