"""The choices and limits of `align_many`. The command line imports this module, so it stays light."""

from ppialign.errors import InputError

LEVELS = "orthologs", "families"
FEWEST_NETWORKS, MOST_NETWORKS = 2, 20  # the work grows with the pairs of species, which are then 190


def check_count(networks: int) -> None:
    if not FEWEST_NETWORKS <= networks <= MOST_NETWORKS:
        remedy = "add another species" if networks < FEWEST_NETWORKS else "leave some species out"
        raise InputError(f"expected {FEWEST_NETWORKS} to {MOST_NETWORKS} networks, found {networks}; {remedy}")
