"""Time `ppialign transfer` on a proteome of 20,000 proteins and two sources of 900,000 edges.

    python -m scripts.transfer.scale FOLDER

Each source comes with hits and 300,000 annotations. The inputs are simulated once, and stay in FOLDER.
"""

from __future__ import annotations

import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np

from ppialign.simulation import simulate_many
from ppialign.tables import write_table

PROTEINS, INTERACTIONS, HITS, HUB_DEGREE = 20_000, 900_000, 400_000, 3000
ANNOTATIONS, TERMS, CHILDREN = 300_000, 20_000, 3  # the ontology is a tree
STOPWATCH = Path(__file__).parents[1] / "benchmark" / "stopwatch.py"
SOURCES = "species2", "species3"


def write_inputs(folder: Path, scale: float = 1.0) -> None:
    proteins, terms = round(PROTEINS * scale), round(TERMS * scale)
    sizes = {"hits": round(HITS * scale), "hub_degree": round(HUB_DEGREE * scale)}
    clade = simulate_many(3, proteins, round(INTERACTIONS * scale), **sizes)
    clade.write(folder)
    write_table(folder / "target.ids", None, zip(clade.networks["species1"].names))
    stanzas = (
        f"[Term]\nid: {_term(k)}\nname: term {k}\n" + (f"is_a: {_term((k - 1) // CHILDREN)}\n" if k else "")
        for k in range(terms)
    )
    (folder / "go.obo").write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
    # Relatives have the same terms, and some terms are far more common than others.
    rng, each = np.random.default_rng(0), ANNOTATIONS // PROTEINS
    drawn = 1 + (rng.random((len(clade.truth), each)) ** 2 * (terms - 1)).astype(int)
    family = {name: k for k, members in enumerate(clade.truth) for name in members}
    for source in SOURCES:
        names = clade.networks[source].names
        rows = ([name, *map(_term, drawn[family.get(name, k % len(drawn))])] for k, name in enumerate(names))
        write_table(folder / f"{source}.terms", None, rows)


def measure(folder: Path) -> dict[str, float]:
    """Of a run that writes all three tables."""
    words = [str(Path(sys.executable).with_name("ppialign")), "transfer", "target.ids"]
    words += [f"{source}.tsv" for source in SOURCES]
    for source in SOURCES:
        words += ["--similarity", f"species1-{source}.hits.tsv", "--annotations", f"{source}.terms"]
    words += ["--ontology", "go.obo", "-o", "interactions.tsv", "--modules", "modules.tsv", "--terms", "terms.tsv"]
    printed = subprocess.check_output([sys.executable, STOPWATCH, shlex.join(words)], cwd=folder)
    status, seconds, cpu_seconds, peak = map(float, printed.split())
    if status:
        raise SystemExit(int(status))
    return {"seconds": round(seconds, 1), "cpu_seconds": round(cpu_seconds, 1), "gigabytes": round(peak / 1e9, 2)}


def _term(number: int) -> str:
    return f"GO:{number + 1:07}"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    if not Path(sys.argv[1], f"{SOURCES[-1]}.terms").exists():
        write_inputs(Path(sys.argv[1]))
    print(measure(Path(sys.argv[1])))
