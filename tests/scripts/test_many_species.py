from scripts.benchmark.many_species import main


def test_a_small_run_is_timed_and_scored(capsys):
    main(["--species", "3", "--proteins", "200", "--interactions", "1000", "--", "--effort", "low"])
    printed = capsys.readouterr().out
    assert "CPU s" in printed and "F1 0.9" in " ".join(printed.split())
