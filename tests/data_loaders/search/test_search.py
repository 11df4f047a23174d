import gzip
import json
import os
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from Bio.Align import PairwiseAligner

from data_loaders import Proteome, read_fasta, read_network, read_similarity, search_similarity, search_species
from data_loaders.search import alignments, bands, builtin, isoforms, leftovers, scoring, seed_index, seeds
from data_loaders.search.matches import among_best
from data_loaders.search.table import write_similarity
from ppialign import InputError, Network

needs_diamond = pytest.mark.skipif(not shutil.which("diamond"), reason="DIAMOND is not on PATH")
ENGINES = "builtin", pytest.param("diamond", marks=needs_diamond)
RESIDUES = list("AAACDDEEFGGHIIKKLLLMNPQRRSSTTVVWY")


def protein(seed, length=200):
    return "".join(np.random.default_rng(seed).choice(RESIDUES, length))


def mutant(sequence, share, seed=0):
    changed = np.random.default_rng([1, seed]).random(len(sequence)) < share
    return "".join(np.where(changed, list(protein([2, seed], len(sequence))), list(sequence)))


def proteome(**sequences):
    return Proteome(tuple(sequences), tuple(sequences.values()))


def search(first, second, engine="builtin", **options):
    found = search_similarity(first, second, engine=engine, second_search=False, **options)
    return {(found.ids[i], found.ids[j]): s for i, j, s in zip(found.first, found.second, found.scores, strict=True)}


def write(path, records):
    path.write_text("".join(f">{name}\n{sequence}\n" for name, sequence in records))
    return path


A = proteome(**{f"a{n}": protein(n) for n in range(30)})
B = proteome(**{f"b{n}": mutant(protein(n), 0.5, n) for n in range(10, 40)})
PLANTED = {(f"a{n}", f"b{n}") for n in range(10, 30)}


@pytest.fixture
def files(tmp_path):
    return [write(tmp_path / f"{p.ids[0][0]}.faa", zip(p.ids, p.sequences, strict=True)) for p in (A, B)]


@pytest.fixture
def fake_diamond(tmp_path, monkeypatch):
    def install(script, version="diamond version 2.1.9"):
        program = tmp_path / "diamond"
        program.write_text(f'#!/bin/sh\nif [ "$1" = version ]; then echo {version}; exit; fi\n{script}\n')
        program.chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    return install


def test_finds_the_planted_homologs_and_nothing_else():
    assert set(search(A, B)) == PLANTED


def test_scores_equal_smith_waterman_by_biopython(monkeypatch):
    monkeypatch.setattr(alignments, "score_scales", lambda *_: 1)
    first = protein(1, 400)
    second = mutant(first[:150] + first[157:], 0.3)
    aligner = PairwiseAligner(scoring="blastp", mode="local")
    expected = (0.267 * aligner.score(first, second) - np.log(0.041)) / np.log(2)
    assert search(proteome(a=first), proteome(b=second)) == {("a", "b"): pytest.approx(expected, abs=0.05)}


@needs_diamond
def test_diamond_agrees_with_the_builtin_engine():
    assert search(A, B, "auto") == pytest.approx(search(A, B), rel=0.15)


def test_threads_blocks_and_the_order_of_records_or_files_have_no_effect(monkeypatch):
    expected = search(A, B, threads=1)
    monkeypatch.setattr(seed_index, "BLOCK_RESIDUES", 3000)
    monkeypatch.setattr(bands, "TASK_CELLS", 1000)
    assert list(search(Proteome(A.ids[::-1], A.sequences[::-1]), B, threads=2).items()) == list(expected.items())
    assert {(a, b): bits for (b, a), bits in search(B, A).items()} == expected


def test_max_hits_counts_in_both_directions():
    family = proteome(near=mutant(protein(0), 0.1), far=mutant(protein(0), 0.4, 1))
    founders = proteome(a=protein(0), distant=mutant(protein(0), 0.4, 2))
    assert len(search(founders, family)) == 4
    assert set(search(founders, family, max_hits=1)) == {("a", "near"), ("a", "far"), ("distant", "near")}


def test_among_best_equals_a_plain_ranking():
    rng = np.random.default_rng(0)
    scores = rng.random((20, 30)) * (rng.random((20, 30)) < 0.3)
    kept = (scores >= np.sort(scores, 0)[-2]) | (scores >= np.sort(scores, 1)[:, [-2]])
    assert np.array_equal(among_best(np.array(scores.nonzero()), scores[scores > 0], 2), kept[scores > 0])


def test_evalue_drops_the_weaker_hits():
    hits, strong = search(A, B), search(A, B, evalue=1e-50)
    assert 0 < len(strong) < len(hits)
    assert strong == {pair: bits for pair, bits in hits.items() if bits >= min(strong.values())}


@pytest.mark.parametrize("repeat", ["Q", "ST", "GPPGAP"])
def test_simple_repeats_are_no_evidence(repeat):
    assert search(proteome(a=protein(1) + repeat * 60), proteome(b=repeat * 60 + protein(2))) == {}


def test_a_domain_is_found_anywhere_in_a_very_long_protein():
    giant = protein(0, 20_000)
    domains = proteome(**{f"d{start}": giant[start : start + 200] for start in (0, 2900, 5900, 19_800)})
    alone = search(domains, domains)
    assert search(proteome(giant=giant), domains) == pytest.approx(
        {("giant", name): alone[name, name] for name in domains.ids}, rel=0.1
    )


def test_peptides_and_unknown_residues_have_no_hit():
    odd = proteome(a="M", b="X" * 50)
    assert search(odd, odd) == {}


def test_an_id_with_several_sequences_takes_its_best_hit():
    isoforms = Proteome(("g", "g"), (protein(0)[:100], protein(0)))
    assert search(isoforms, proteome(b=protein(0))) == search(proteome(g=protein(0)), proteome(b=protein(0)))


@pytest.mark.parametrize("proteomes", [(A, B), (B, A)])
def test_networks_only_put_the_proteomes_in_order(proteomes):
    networks = Network.from_edges([("a10", "a11"), ("a12", "other")]), Network.from_edges([("b10", "b12")])
    assert search(*proteomes, networks=networks) == search(A, B)
    details = search_similarity(*proteomes, networks=networks, engine="builtin").details
    assert (details["sequences"], details["sequence_share"]) == ([30, 30], [0.75, 1.0])


def test_sequences_of_another_species_are_refused_with_sample_ids():
    with pytest.raises(InputError, match=r"b10.*network 2 \(x, y\)"):
        search(A, B, networks=[Network.from_edges([("a1", "a2")]), Network.from_edges([("x", "y")])])


@pytest.mark.parametrize("option", [{"engine": "blast"}, {"max_hits": 0}, {"evalue": 0}, {"evalue": float("nan")}])
def test_bad_options(option, cli, files):
    ((name, value),) = option.items()
    with pytest.raises(InputError, match=name):
        search(A, B, **option)
    assert cli("similarity", *files, f"--{name.replace('_', '-')}", value).exit_code == 2


def test_another_program_named_diamond_is_not_used(fake_diamond):
    fake_diamond("exit 1", version="a metrics daemon")
    assert search_similarity(A, B, engine="auto").details["engine"] == "builtin"
    with pytest.raises(InputError, match="no DIAMOND"):
        search(A, B, "diamond")


def test_a_failure_of_diamond_is_one_line(fake_diamond):
    fake_diamond("echo 'Error: out of memory' >&2; exit 1")
    with pytest.raises(InputError, match=r"out of memory.*--engine builtin"):
        search(A, B, "auto")


def test_a_signal_ends_diamond_too(fake_diamond, files, program, tmp_path):
    pid = tmp_path / "pid"
    fake_diamond(f"echo $$ > '{pid}'; exec sleep 60")
    with subprocess.Popen(
        [program, "similarity", *files, "-q", "--engine", "diamond"], env=os.environ | {"TMPDIR": str(tmp_path)}
    ) as run:
        while run.poll() is None and not (pid.exists() and pid.read_text()):
            time.sleep(0.02)
        run.terminate()
    assert run.returncode in (-signal.SIGTERM, 128 + signal.SIGTERM)
    assert not list(tmp_path.glob("ppialign-*/*.faa"))
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)


def candidates(first, second, **options):
    found = search_similarity(first, second, **options)
    rows = zip(found.first, found.second, found.z_scores, strict=True)
    return {(found.ids[i], found.ids[j]): z for i, j, z in rows if not np.isnan(z)}


# Homologs too distant for a hit, after two proteins that have good ones.
NEAR = proteome(**{f"a{n}": protein(n, 100 + n) for n in range(100)})
FAR = proteome(**{f"b{n}": mutant(protein(n, 100 + n), 0.76 if n > 1 else 0.2, n) for n in range(70)})


@pytest.mark.parametrize("engine", ENGINES)
def test_the_second_search_ranks_distant_homologs_first(engine):
    hits, found = search(NEAR, FAR, engine), candidates(NEAR, FAR, engine=engine)
    missed = {(f"a{n}", f"b{n}") for n in range(70)} - set(hits)
    best = {pair[1]: pair for pair in sorted(found, key=found.get)}
    assert len(missed) > 20
    assert len(missed - set(best.values())) <= 6
    assert not {"a0", "b0", "a1", "b1"} & {name for pair in found for name in pair}
    assert not set(hits) & set(found)


def test_candidates_do_not_depend_on_names_order_or_threads():
    expected = candidates(NEAR, FAR, threads=1)
    renamed = Proteome(tuple(name[::-1] for name in NEAR.ids[::-1]), NEAR.sequences[::-1])
    assert {(a[::-1], b): z for (b, a), z in candidates(FAR, renamed, threads=2).items()} == expected


def test_a_z_score_means_the_same_among_few_leftovers_and_many():
    many = candidates(NEAR, FAR)
    for a, b in [pair for pair, z in many.items() if z > 7][:8]:
        alone = proteome(a=NEAR.sequences[int(a[1:])]), proteome(b=FAR.sequences[int(b[1:])])
        assert candidates(*alone, evalue=1e-99) == {("a", "b"): pytest.approx(many[a, b], rel=0.2)}


def test_under_one_unrelated_pair_in_a_thousand_reaches_a_z_score_of_six():
    others = proteome(**{f"b{n}": protein(1000 + n, 100 + n) for n in range(100)})
    found = candidates(NEAR, others)
    assert len(found) < 100
    assert sum(z >= 6 for z in found.values()) < 10


@pytest.mark.parametrize("budget", [("MAX_CELLS", 1e7), ("MAX_PAIRS", 800)])
def test_past_its_budget_the_second_search_keeps_to_the_shortest_proteins(budget, monkeypatch):
    monkeypatch.setattr(leftovers, *budget)
    details = search_similarity(NEAR, FAR).details
    assert 600 < np.prod(details["searched_again"]) <= 800 < np.prod(details["left_over"])
    assert 20 < max(int(a[1:]) for a, _ in candidates(NEAR, FAR)) < 35


def test_an_ordinary_hit_of_one_isoform_outranks_a_candidate_of_another():
    a, b = next((int(a[1:]), int(b[1:])) for (a, b), z in candidates(NEAR, FAR).items() if z > 8)
    first, second = (Proteome(("g", "g"), (p.sequences[0], p.sequences[n])) for p, n in ((NEAR, a), (FAR, b)))
    found = search_similarity(first, second, evalue=1e-20)
    assert found.details["searched_again"] == [1, 1]
    assert np.isnan(found.z_scores).tolist() == [True]


def rows(hits):
    columns = hits.first, hits.second, hits.scores, hits.covered.tolist()
    return {(hits.ids[i], hits.ids[j]): (bits, *covered) for i, j, bits, covered in zip(*columns, strict=True)}


@pytest.mark.parametrize("engine", ENGINES)
def test_coverage_tells_a_shared_domain_from_half_of_a_fusion(engine):
    first = proteome(domain=protein(1, 400) + protein(2, 100), half=protein(3, 200))
    second = proteome(other=protein(2, 100) + protein(4, 300), fusion=protein(5, 600) + protein(3, 200))
    assert {pair: row[1:] for pair, row in rows(search_similarity(first, second, engine=engine)).items()} == {
        ("domain", "other"): pytest.approx((0.2, 0.25), abs=0.02),
        ("half", "fusion"): pytest.approx((1, 0.25), abs=0.02),
    }


@pytest.mark.parametrize("engine", ENGINES)
def test_rivals_for_a_partner_are_aligned_to_each_other_and_to_themselves(engine):
    near = mutant(protein(0), 0.2)
    first = proteome(near=protein(7, 90) + near, copy=mutant(near, 0.25, 1), alone=protein(1), lost=protein(8))
    second = proteome(b=protein(0), c=mutant(protein(1), 0.3))
    own, other = map(rows, search_similarity(first, second, engine=engine).within)
    itself = rows(search_similarity(first, first))
    pairs = ("alone", "alone"), ("copy", "copy"), ("near", "near"), ("copy", "near")
    assert own == {pair: pytest.approx(itself[pair], abs=0.11) for pair in pairs}
    assert set(other) == {("b", "b"), ("c", "c")}


def test_an_alignment_goes_on_past_a_long_gap_into_a_part_without_seeds():
    core, tail = protein(1), protein(2, 300)
    spaced = "".join(letter if n % 3 else "X" for n, letter in enumerate(tail))
    (found,) = rows(search_similarity(proteome(a=core + tail), proteome(b=core + protein(3, 80) + spaced))).values()
    assert min(found[1:]) > 0.95


def spliced(whole):
    """Each record, and under ids of their own two forms that skip an exon or swap one."""
    forms = {}
    for name, own in zip(whole.ids, whole.sequences, strict=True):
        forms |= {name: own, f"{name}s": own[:40] + own[55:], f"{name}t": own[:-30] + protein(999, 8) + own[-20:]}
    return proteome(**forms)


@pytest.mark.parametrize("engine", ENGINES)
def test_every_isoform_gets_the_hits_of_a_search_of_its_own(engine, monkeypatch):
    once = search(spliced(A), spliced(B), engine)
    monkeypatch.setattr(isoforms, "MAX_FORMS", 1)
    assert len(once) == 9 * len(PLANTED)
    assert once == pytest.approx(search(spliced(A), spliced(B), engine), rel=0.1 if engine == "diamond" else 0.001)


def test_isoforms_are_searched_once_and_take_no_partners_place(monkeypatch):
    searched, run = [], builtin.search
    monkeypatch.setattr(builtin, "search", lambda pairs, *rest: searched.extend(*pairs) or run(pairs, *rest))
    first = proteome(a=protein(0), rival=mutant(protein(0), 0.3, 5))
    second = proteome(near=mutant(protein(0), 0.2), far=mutant(first.sequences[1], 0.3, 1))
    assert ("a", "far") in search(spliced(first), spliced(second), max_hits=2)
    assert list(map(len, searched)) == [2, 2]


def test_each_member_of_a_close_family_finds_its_own_ortholog():
    members = [mutant(protein(0, 300), 0.02, n) for n in range(80)]
    first, second = (
        proteome(**{f"p{n}": mutant(own, 0.005, n + k) for n, own in enumerate(members)}) for k in (100, 200)
    )
    assert sum(a == b for a, b in search(first, second, max_hits=3)) >= 78


def test_a_form_with_a_domain_of_its_own_is_searched_too():
    first = proteome(long=protein(0, 600) + protein(1, 100), other=protein(0, 600) + protein(2, 90))
    assert set(search(first, proteome(b=protein(2, 90)))) == {("other", "b")}


def test_a_form_lacks_the_hits_of_an_exon_that_it_skips():
    first = proteome(long=protein(0, 300) + protein(1, 100), short=protein(0, 300))
    assert set(search(first, proteome(b=protein(1, 100)))) == {("long", "b")}


def test_past_the_budget_isoforms_keep_their_best_hits(monkeypatch):
    monkeypatch.setattr(isoforms, "ALIGNMENTS", 1)
    first = proteome(a=protein(0), c=mutant(protein(0), 0.4, 5))
    second = proteome(b=mutant(first.sequences[0], 0.1, 1), d=mutant(first.sequences[1], 0.1, 2))
    assert set(search(spliced(first), second)) == {("a", "d"), ("c", "b")} | {
        (own + form, other) for own, other in ("ab", "cd") for form in ("", "s", "t")
    }


def test_isoforms_share_their_candidates_and_are_no_rivals_in_a_z_score():
    plain = candidates(NEAR, FAR, evalue=1e-30)
    doubled = Proteome((*NEAR.ids, *(f"{name}s" for name in NEAR.ids)), (*NEAR.sequences, *NEAR.sequences))
    assert candidates(doubled, FAR, evalue=1e-30) == plain | {(f"{a}s", b): z for (a, b), z in plain.items()}


@pytest.mark.parametrize("indexed", [1, 10**7])
def test_species_searched_together_get_the_hits_that_they_get_apart(indexed, monkeypatch):
    monkeypatch.setattr(seeds, "INDEXED_RESIDUES", indexed)
    proteomes = {"a": A, "b": B, "near": NEAR, "far": FAR}
    networks = {name: Network.from_edges([], own.ids) for name, own in proteomes.items()}
    pairs = [("a", "b"), ("near", "b"), ("a", "far"), ("far", "near")]
    found = search_species(networks | {"bare": networks["a"]}, [*pairs, ("a", "bare")], proteomes, second_search=False)
    assert list(found) == pairs
    for (first, second), hits in found.items():
        alone = search_similarity(proteomes[first], proteomes[second], second_search=False)
        assert list(map(rows, (hits, *hits.within))) == list(map(rows, (alone, *alone.within)))


def test_a_large_search_gives_up_only_on_pairs_whose_proteins_both_have_a_close_partner(monkeypatch):
    both = Proteome(NEAR.ids + FAR.ids, NEAR.sequences + FAR.sequences)
    every, every_remote = search(NEAR, both), search(both, both)
    monkeypatch.setattr(seeds, "LARGE_SEARCH", 1)
    monkeypatch.setattr(seeds, "FIRST_SHAPES", 1)
    assert search(NEAR, both) == every
    lost = every_remote.keys() - search(both, both).keys()
    assert lost
    assert max(every_remote[pair] for pair in lost) < 70


def test_a_family_that_overflows_the_tally_of_seeds_loses_no_pair():
    first, second = (proteome(**{f"p{n}": mutant(protein(0, 80), 0.3, n + k) for n in range(70)}) for k in (0, 70))
    assert len(search(first, second, max_hits=70, evalue=1)) > 0.97 * 70 * 70


def test_a_table_keeps_apart_two_species_with_the_same_ids(tmp_path):
    found = search_similarity(spliced(A), Proteome(A.ids, B.sequences), second_search=False)
    write_similarity(found, tmp_path / "hits.tsv")
    table = read_similarity(tmp_path / "hits.tsv")
    assert list(map(rows, (table, *table.within))) == list(map(rows, (found, *found.within)))


@needs_diamond
def test_diamond_takes_peptides_that_look_like_dna():
    peptides = proteome(**{f"p{n}": "AAGG" + "T" * n for n in range(20)}, a=protein(0))
    assert set(search(peptides, proteome(b=protein(0), c="AAGT"), "diamond")) == {("a", "b")}


@pytest.mark.parametrize(("version", "knows"), [("2.0.9", False), ("2.0.10", True), ("2.1.12", True)])
def test_only_a_diamond_that_knows_the_option_is_told_to_ignore_warnings(version, knows, fake_diamond, tmp_path):
    fake_diamond(f"echo \"$@\" > '{tmp_path}/words'", version=f"diamond version {version}")
    assert search(A, B, "diamond") == {}
    assert ("--ignore-warnings" in (tmp_path / "words").read_text()) == knows


def test_networks_find_their_proteome_by_the_aliases_in_its_headers():
    first = Proteome(("P1", "P2"), A.sequences[10:12], aliases=(("x",), ("y",)))
    networks = Network.from_edges([("x", "y")]), Network.from_edges([("b10", "b11")])
    assert set(search(B, first, networks=networks)) == {("x", "b10"), ("y", "b11")}


def test_the_table_holds_the_scores_exactly(tmp_path):
    found = search_similarity(NEAR, FAR)
    write_similarity(found, tmp_path / "hits.tsv")
    table = read_similarity(tmp_path / "hits.tsv")
    assert table.score_type == found.score_type == "bits"
    assert np.array_equal(table.scores, found.scores)
    assert np.array_equal(table.z_scores, found.z_scores, equal_nan=True)


def test_the_table_gives_the_same_alignment_as_the_sequences(cli, files, tmp_path):
    for name in "ab":
        (tmp_path / name).write_text("".join(f"{name}{n}\t{name}{n + 1}\n" for n in range(10, 29)))
    result = cli("similarity", *files, "--engine", "builtin", "-o", "hits.tsv", "--json", "-")
    assert json.loads(result.stdout).items() >= {"engine": "builtin", "hits": 20}.items()
    direct = cli("align", "a", "b", "--sequences", *files, "--engine", "builtin").stdout
    assert {tuple(line.split("\t")[:2]) for line in direct.splitlines()[1:]} == PLANTED
    assert cli("align", "a", "b", "--similarity", "hits.tsv").stdout == direct


def test_a_biogrid_network_joins_uniprot_sequences(data):
    network = read_network(data / "biogrid" / "indra_excerpt.tab3.txt", taxon=559292)
    uniprot = proteome(**{"sp|P38079|YRO2_YEAST": protein(10), "sp|P00000|OTHER_YEAST": protein(11)})
    hits = search(B, uniprot, networks=[network, Network.from_edges([("b10", "b11")])])
    assert ("852343", "b10") in hits  # the network's own id for it


def test_bacteria_against_diamonds_most_sensitive_search(data):
    first, second = (read_fasta(data / "fasta" / f"{name}.faa.gz") for name in ("Bsubtilis_168", "Ecoli_K12_MG1655"))
    with gzip.open(data / "blast" / "bsub_ecoli.diamond.tsv.gz", "rt") as file:
        rows = sorted((float(row[11]), float(row[10]), row[0], row[1]) for row in map(str.split, file))
    sample = Proteome(first.ids[::5], first.sequences[::5])
    best = {query: (target, bits) for bits, _, query, target in rows if bits > 60 and query in sample.ids}
    hits = search(sample, second)
    ratios = [hits[query, target] / bits for query, (target, bits) in best.items() if (query, target) in hits]
    assert len(ratios) >= 0.95 * len(best)
    assert np.median(ratios) == pytest.approx(1, abs=0.02)

    length = {name: len(sequence) for p in (first, second) for name, sequence in zip(p.ids, p.sequences, strict=True)}
    bits, expected, *lengths = np.array([(b, e, length[q], length[t]) for b, e, q, t in rows if b < 100]).T
    assert scoring.evalues(bits, *lengths, second.residues) == pytest.approx(expected, rel=0.1, abs=0)


def test_the_second_search_recovers_short_orthologs_of_the_bacteria(data):
    proteomes = [read_fasta(data / "fasta" / f"{name}.faa.gz") for name in ("Bsubtilis_168", "Ecoli_K12_MG1655")]
    short = [proteome(**{i: s for i, s in zip(p.ids, p.sequences, strict=True) if len(s) < 250}) for p in proteomes]
    found = candidates(*short, evalue=1e-9)
    for pair in ("BSU15080", "b1089"), ("BSU28000", "b1176"):  # rpmF and minC
        assert max((other for other in found if set(other) & set(pair)), key=found.get) == pair
