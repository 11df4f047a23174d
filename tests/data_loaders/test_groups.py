from itertools import pairwise

import pytest

from data_loaders import read_groups
from ppialign import InputError, Network, write_groups
from ppialign.tables import write_table


def chain(*names):
    return Network.from_edges(pairwise(names))


@pytest.mark.parametrize("cell", ["1.2.3", "high", "nan"])
def test_a_confidence_that_is_no_number_is_refused_with_its_line(tmp_path, cell):
    (tmp_path / "groups.tsv").write_text(f"group\tnetwork\tprotein\tconfidence\nX\ta\ta1\t1\nX\tb\tb1\t{cell}\n")
    with pytest.raises(InputError, match=rf"groups\.tsv, line 3: .*{cell}"):
        read_groups(tmp_path / "groups.tsv", {"a": chain("a1", "a2"), "b": chain("b1", "b2")})


@pytest.mark.parametrize("absent", ["_", ""])
@pytest.mark.parametrize("count", [2, 3])
def test_an_untitled_column_is_one_species(tmp_path, absent, count):
    networks = {"a": chain("p", "q", "r", "t"), "b": chain("p", "q", "r", "s"), "c": chain("p", "q", "r", "u")}
    rows = [["p", "p", "p"], ["q", "q", "q"], ["s", "r", "r"], [absent, "s", "u"]]  # a has no s
    (tmp_path / "groups.txt").write_text("".join("\t".join(row[:count]) + "\n" for row in rows))
    groups = list(read_groups(tmp_path / "groups.txt", dict(list(networks.items())[:count])))
    assert groups[2:] == ([{"b": ["r"], "c": ["r"]}, {"b": ["s"], "c": ["u"]}] if count == 3 else [])


@pytest.mark.parametrize("cell", [("ARG2", "ARG5,6"), "ARG2, ARG5,6"])
def test_a_listed_id_may_hold_a_comma(tmp_path, cell):
    networks = {"a": chain("ARG2", "ARG5,6", "ARG5"), "b": chain("b1", "b2"), "c": chain("c1", "c2")}
    write_table(tmp_path / "groups.tsv", ["Orthogroup", *networks], [("OG1", cell, "b1", "c1")])
    groups = read_groups(tmp_path / "groups.tsv", networks)
    assert groups.lookup("b1")["a"] == ["ARG2", "ARG5,6"]
    write_groups(groups, tmp_path / "again.tsv")
    assert list(read_groups(tmp_path / "again.tsv", networks)) == list(groups)
