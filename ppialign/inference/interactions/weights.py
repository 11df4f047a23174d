"""The weights of `features`, as `python -m scripts.transfer.fit` writes them."""

SOURCE_WEIGHTS = {
    "constant": -2.4,
    "closeness": 4.98,
    "partners_in_source": 0.956,
    "same_company": 1.257,
    "shared_interologs": 0.16,
    "crowding": -0.023,
    "paralogs": 0.819,
    "perhaps_transferred": -0.777,
}

NETWORK_WEIGHTS = {
    "constant": -2.263,
    "sources": 0.297,
    "probability_by_sources": 1.157,
    "shared_neighbours": 0.256,
    "partners_of_lookalikes": 0.135,
    "partners_of_lent_partners": 0.189,
    "both_studied": 0.053,
    "unconfirmed": -0.172,
}
