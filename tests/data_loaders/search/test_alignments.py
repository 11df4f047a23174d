import os
import subprocess

import numpy as np
import pytest
from Bio.Align import PairwiseAligner

from data_loaders.search import bands, corridors
from data_loaders.search.proteins import Proteins
from data_loaders.search.scoring import AMINO_ACIDS, BLOSUM62
from ppialign.runtime.threads import Workers


def family(seed, count):
    """Pieces of one protein with substitutions and gaps, whose scores lie on both sides of the 8-bit limit."""
    founder, rng = np.random.default_rng(0).integers(0, 20, 150), np.random.default_rng(seed)
    members = []
    for length in np.sort(rng.integers(1, 150, count)):
        changed = np.where(rng.random(length) < rng.random(), rng.integers(0, 20, length), founder[:length])
        members.append(np.repeat(changed, [1, *rng.choice([0, 1, 4], length - 1, p=[0.04, 0.94, 0.02])]).astype("u1"))
    return members


QUERIES, TARGETS = family(1, 40), family(2, 70)


@pytest.fixture(scope="module")
def expected():
    aligner = PairwiseAligner(scoring="blastp", mode="local")
    queries, targets = (["".join(AMINO_ACIDS[k] for k in codes) for codes in side] for side in (QUERIES, TARGETS))
    scores = np.array([[aligner.score(query, target) for target in targets] for query in queries])
    assert scores.min() < 10 < 255 < scores.max()
    return scores


def packed(proteins):
    lengths = np.array(list(map(len, proteins)))
    return Proteins([""] * len(proteins), np.concatenate(proteins), np.cumsum(lengths) - lengths, lengths)


FIRST, SECOND = packed(QUERIES), packed(TARGETS)
CODES, RUNNING = (FIRST.codes, SECOND.codes), (Workers(), lambda done, total: None)


def whole(rows, columns):
    lengths = np.array([FIRST.lengths[rows], SECOND.lengths[columns]])
    return bands.Bands(np.array([FIRST.starts[rows], SECOND.starts[columns]]), lengths, -lengths[0], lengths[1])


@pytest.mark.parametrize(("share", "narrow"), [(0, 999), (0.01, 999), (1, 999), (0.5, 150)])
def test_scores_equal_biopythons_in_16_bits_and_in_32(expected, share, narrow, monkeypatch):
    monkeypatch.setattr(bands, "NARROW_RESIDUES", narrow)
    wanted = np.random.default_rng(0).random(expected.shape) < share
    assert np.array_equal(bands.best_alignments(CODES, whole(*wanted.nonzero()), *RUNNING)[0], expected[wanted])


def test_a_span_holds_the_whole_alignment_and_no_more(expected):
    pairs = whole(*np.nonzero(expected > 0))
    scores, ends = bands.best_alignments(CODES, pairs, *RUNNING)
    spans = bands.spans(CODES, pairs, ends, *RUNNING)
    cut = pairs._replace(starts=pairs.starts + ends + 1 - spans, lengths=spans)
    assert np.array_equal(bands.best_alignments(CODES, cut, *RUNNING)[0], scores)
    is_long = spans[0] > 1
    for shift in 0, 1:
        less = cut._replace(starts=cut.starts + np.array([[shift], [0]]), lengths=cut.lengths - [[1], [0]] * is_long)
        assert (bands.best_alignments(CODES, less, *RUNNING)[0] < scores)[is_long].all()


def test_a_band_sees_only_its_own_diagonals():
    protein = np.random.default_rng(0).integers(0, 20, 300).astype("u1")
    lengths, low = np.array([[300] * 3, [200] * 3]), np.array([-110, -60, 500])
    pairs = bands.Bands(np.zeros_like(lengths), lengths, low, low + 20)
    scores, ends = bands.best_alignments((protein, protein[100:]), pairs, *RUNNING)
    assert (scores[0], ends[:, 0].tolist()) == (BLOSUM62.diagonal()[protein[100:]].sum(), [299, 199])
    assert scores[1:].max() < 50


def plain_corridor_score(a, b):
    cells, gaps = np.zeros((2, len(a) + 1, len(b) + 1), int)
    for i, j in np.ndindex(len(a), len(b)):
        matched, gap = max(cells[i, j] + BLOSUM62[a[i], b[j]], 0), max(gaps[i, j + 1], gaps[i + 1, j])
        cells[i + 1, j + 1], gaps[i + 1, j + 1] = max(matched, gap), max(gap - 1, matched - 12)
    return min(cells.max(), 255)


def test_corridor_scores_equal_the_plain_recurrence(expected, monkeypatch):
    monkeypatch.setattr(corridors, "MARGIN", 150)
    wanted = np.random.default_rng(0).random(expected.shape) < 0.02
    scores, areas = corridors.corridor_scores(FIRST, SECOND, wanted, *RUNNING)
    assert scores[wanted].tolist() == [plain_corridor_score(QUERIES[i], TARGETS[j]) for i, j in np.argwhere(wanted)]
    assert not scores[~wanted].any()
    assert np.array_equal(areas[wanted], np.outer(FIRST.lengths, SECOND.lengths)[wanted])


def test_a_corridor_leaves_out_what_joins_the_end_of_one_protein_to_the_start_of_the_other():
    shared, one, other = np.random.default_rng(0).integers(0, 20, (3, 200)).astype("u1")
    queries = packed([np.append(shared, one), np.append(one, shared)])
    scores, _ = corridors.corridor_scores(queries, packed([np.append(shared, other)]), np.ones((2, 1), bool), *RUNNING)
    assert scores[0, 0] == 255 > 60 > scores[1, 0]


def test_the_narrowest_vectors_give_the_same_table(cli, program, tmp_path):
    for name, side in ("a.faa", QUERIES), ("b.faa", TARGETS):
        records = (f">{name[0]}{n}\n{''.join(AMINO_ACIDS[k] for k in codes)}\n" for n, codes in enumerate(side))
        (tmp_path / name).write_text("".join(records))
    generic = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    run = subprocess.run(
        [program, "similarity", "a.faa", "b.faa"], env=generic, cwd=tmp_path, capture_output=True, text=True
    )
    assert run.stdout == cli("similarity", "a.faa", "b.faa").stdout != ""
