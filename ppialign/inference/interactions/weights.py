"""The weights of `features`, as `python -m scripts.transfer.fit` writes them."""

SOURCE_WEIGHTS = {
    "constant": -4.012,
    "closeness": 5.96,
    "partners_in_source": 0.566,
    "same_company": 1.44,
    "shared_interologs": 0.35,
    "crowding": -0.029,
    "paralogs": -0.004,
    "perhaps_transferred": -0.776,
}

NETWORK_WEIGHTS = {
    "constant": -2.09,
    "sources": 0.338,
    "probability_by_sources": 0.815,
    "shared_neighbours": 0.314,
    "partners_of_lookalikes": 0.13,
    "partners_of_lent_partners": 0.201,
    "unconfirmed": -0.157,
}
