"""Which proteins share a dot."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from evaluation import find_modules
from evaluation.module_dots import module_dots
from ppialign import Network
from ppialign.model.counterparts import as_counterparts


def dots(pairs, second_members="ABCDE"):
    """Of a module of abcde and the `second_members`, whatever the clustering would make of these pairs."""
    first, second = (Network.from_edges(combinations(names, 2)) for names in ("abcde", "ABCDE"))
    pairs = {"aA": 1, "bB": 1, "cC": 1, **pairs}
    (module,) = find_modules(as_counterparts(list(map(tuple, pairs)), first, second, confidence=[*pairs.values()]))
    (found,) = module_dots([replace(module, proteins=(np.arange(5), second.locate(second_members)))])
    return {"".join("abcdeABCDE"[protein] for protein in dot.proteins): dot.confidence for dot in found[3:]}


def test_likely_paralogs_share_a_dot_and_a_doubtful_one_stands_alone():
    assert dots({"dD": 0.9, "dE": 0.6, "eD": 0.3}) == {"dDE": 0.9, "e": 0}


def test_a_doubtful_pair_is_one_dot_if_neither_has_a_better_one():
    assert dots({"dD": 0.2, "dE": 0.1}) == {"dD": 0.2, "e": 0, "E": 0}


def test_only_a_likely_counterpart_is_drawn_in_from_outside_the_module():
    assert dots({"dD": 0.9, "eE": 0.3}, "ABC") == {"dD": 0.9, "e": 0}
