"""The weights of `features`, as `python -m scripts.transfer.fit` writes them."""

SOURCE_WEIGHTS = {
    "constant": -3.978,
    "closeness": 5.902,
    "partners_in_source": 0.568,
    "same_company": 1.432,
    "shared_interologs": 0.349,
    "crowding": -0.028,
    "paralogs": 0.119,
    "perhaps_transferred": -0.761,
}

NETWORK_WEIGHTS = {
    "constant": -2.012,
    "sources": 0.356,
    "probability_by_sources": 0.807,
    "shared_neighbours": 0.335,
    "partners_of_lookalikes": 0.121,
    "partners_of_lent_partners": 0.179,
    "unconfirmed": -0.148,
}
