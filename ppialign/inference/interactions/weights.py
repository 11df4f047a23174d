"""The weights of `features`, as `python -m scripts.transfer.fit` writes them."""

SOURCE_WEIGHTS = {
    "constant": -3.975,
    "closeness": 5.902,
    "partners_in_source": 0.569,
    "same_company": 1.432,
    "shared_interologs": 0.349,
    "crowding": -0.028,
    "paralogs": 0.08,
}

NETWORK_WEIGHTS = {
    "constant": -2.089,
    "sources": 0.343,
    "probability_by_sources": 0.798,
    "shared_neighbours": 0.343,
    "partners_of_lookalikes": 0.107,
    "partners_of_lent_partners": 0.207,
    "unconfirmed": -0.153,
}
