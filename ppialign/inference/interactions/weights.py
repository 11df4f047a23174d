"""The weights of `features`, as `python -m scripts.transfer.fit` writes them."""

SOURCE_WEIGHTS = {
    "constant": -3.959,
    "closeness": 5.937,
    "partners_in_source": 0.573,
    "same_company": 1.43,
    "shared_interologs": 0.348,
    "crowding": -0.029,
    "paralogs": -0.092,
}

NETWORK_WEIGHTS = {
    "constant": -2.058,
    "sources": 0.339,
    "probability_by_sources": 0.857,
    "shared_neighbours": 0.298,
    "partners_of_lookalikes": 0.128,
    "partners_of_lent_partners": 0.199,
    "unconfirmed": -0.155,
}
