import pytest
from matplotlib.figure import Figure

from evaluation import look_up, plot_neighbourhood
from evaluation.canvas import SPECIES
from evaluation.lookup.text import answer_lines
from ppialign import Network, align, align_many


@pytest.fixture(scope="module")
def run(simulated):
    species, _ = simulated
    return align(species.network1, species.network2, species.similarity)


@pytest.fixture(scope="module")
def hubs():
    first, second = (
        Network.from_edges([(hub, f"{hub}{k}") for k in range(size)]) for hub, size in (("a", 50), ("x", 9))
    )
    return align(first, second, [("a", "x", 900)], score_type="bits")


def test_answers_agree_with_the_table_of_counterparts(run):
    table = run.counterparts.table()
    rows = zip(*(table[name] for name in ("protein1", "protein2", "confidence", "conserved_interactions")), strict=True)
    answers = look_up(run, run.network1.names)
    found = [(answer, own) for answer in answers for own in answer.counterparts]
    assert {(answer.protein.id, own.protein.id, own.confidence, len(own.conserved)) for answer, own in found} == {*rows}
    assert all(len(own.conserved) + len(own.only_own) == len(answer.interactions) for answer, own in found)


def test_long_lists_say_that_they_are_cut(hubs):
    answers = look_up(hubs, "a")
    assert "more" in str(answers[0])
    assert "more" not in "".join(answer_lines(answers, whole=True))
    assert any(
        text.get_text().startswith("Drawn: 36 of") for text in plot_neighbourhood(answers, Figure().add_subplot()).texts
    )


@pytest.mark.parametrize("names", [["a"], ["x"], ["a", "x"]])
def test_the_key_gives_each_species_the_colour_of_its_names(hubs, names):
    ax = plot_neighbourhood(look_up(hubs, names), Figure().add_subplot())
    key = dict(zip((text.get_text() for text in ax.get_legend().texts), ax.get_legend().get_lines(), strict=True))
    colours = {text.get_text(): text.get_color() for text in ax.texts}
    assert key["Only in network 1"].get_color() == colours["a"] == SPECIES[0]


def test_groups_answer_for_every_species_and_two_of_them_are_drawn():
    networks = {name: Network.from_edges([(f"{name}1", f"{name}2"), (f"{name}1", f"{name}3")]) for name in "abc"}
    hits = [[(s + k, t + k, bits) for k in "12"] for (s, t), bits in {"ab": 200, "ac": 200, "bc": 500}.items()]
    (answer,) = look_up(align_many(networks, hits, score_type="bits"), "c1")
    assert (answer.species, answer.group is None) == (("c", "a", "b"), False)
    assert [(own.protein.id, own.in_group, len(own.conserved)) for own in answer.counterparts] == [
        ("a1", True, 1),
        ("b1", True, 1),
    ]
    drawn = {text.get_text()[0] for text in plot_neighbourhood([answer], Figure().add_subplot()).texts}
    assert drawn & {*"abc"} == {"b", "c"}
