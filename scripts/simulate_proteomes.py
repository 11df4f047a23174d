"""Write two proteomes with the size and the large families of two mammals, to time the sequence search.

    python scripts/simulate_proteomes.py 4932.protein.sequences.v12.0.fa.gz a.faa b.faa

Each family descends from a real protein. Proteins with the same number are orthologs, except for the share
--orphans, which are shuffled and so left to the second search.
"""

import click
import numpy as np
from numpy.typing import NDArray

from data_loaders import read_fasta
from ppialign.runtime.output import FilePath, open_output

LARGEST_FAMILY = 0.035  # of the proteome, like the 700 zinc-finger proteins of humans
FAMILY_DECAY = 0.7  # the family of rank r has r ** -0.7 times as many members
PARALOG_CHANGE = 0.1, 0.55  # the range of the share of residues in which a member differs from its founder
ORTHOLOG_CHANGE = 0.08
INDELS_PER_CHANGE = 0.03


def mutate(protein: NDArray, share: float, residues: NDArray, rng: np.random.Generator) -> NDArray:
    changed = np.where(rng.random(len(protein)) < share, rng.choice(residues, len(protein)), protein)
    is_indel = rng.random(len(protein)) < share * INDELS_PER_CHANGE
    return np.repeat(changed, np.where(is_indel, rng.choice([0, 0, 3], len(protein)), 1))


def ancestral_proteome(source: FilePath, proteins: int, rng: np.random.Generator) -> tuple[list[NDArray], NDArray]:
    """The proteins, and all residues of the source, from which changes are drawn."""
    # Mammalian proteins are longer than most, so the shortest sources are left out.
    founders = [np.frombuffer(s.encode(), np.uint8) for s in read_fasta(source).sequences if len(s) > 130]
    residues = np.concatenate(founders)
    ancestor: list[NDArray] = []
    for rank, founder in enumerate(np.resize(rng.permutation(len(founders)), proteins), 1):
        size = min(round(max(LARGEST_FAMILY * proteins * rank**-FAMILY_DECAY, 1)), proteins - len(ancestor))
        ancestor += [mutate(founders[founder], rng.uniform(*PARALOG_CHANGE), residues, rng) for _ in range(size)]
    return ancestor, residues


def descendant(
    ancestor: list[NDArray], residues: NDArray, rng: np.random.Generator, orphans: float = 0
) -> list[NDArray]:
    proteins = []
    for n, protein in enumerate(ancestor):
        proteins.append(mutate(protein, ORTHOLOG_CHANGE, residues, rng))
        if n >= (1 - orphans) * len(ancestor):
            rng.shuffle(proteins[-1])
    return proteins


def write_fasta(path: FilePath, records: dict[str, NDArray]) -> None:
    with open_output(path) as file:
        file.writelines(f">{name}\n{protein.tobytes().decode()}\n" for name, protein in records.items())


@click.command(help=__doc__)
@click.argument("source")
@click.argument("outputs", nargs=2)
@click.option("--proteins", default=20_000, show_default=True)
@click.option("--orphans", type=click.FloatRange(0, 1), default=0, show_default=True)
def main(source: str, outputs: tuple[str, str], proteins: int, orphans: float) -> None:
    rng = np.random.default_rng(0)
    ancestor, residues = ancestral_proteome(source, proteins, rng)
    for species, path in zip("ab", outputs, strict=True):
        own = descendant(ancestor, residues, rng, orphans)
        write_fasta(path, {f"{species}{n}": protein for n, protein in enumerate(own)})


if __name__ == "__main__":
    main()
