"""The weights of `features`, as `python -m scripts.transfer.fit` writes them."""

SOURCE_WEIGHTS = {
    "constant": -2.38,
    "closeness": 4.951,
    "partners_in_source": 0.974,
    "same_company": 1.274,
    "shared_interologs": 0.153,
    "crowding": -0.023,
    "paralogs": 0.89,
    "perhaps_transferred": -0.771,
}

NETWORK_WEIGHTS = {
    "constant": -1.761,
    "sources": 0.398,
    "shared_neighbours": 0.294,
    "partners_of_lookalikes": 0.135,
    "partners_of_lent_partners": 0.193,
    "unconfirmed": -0.152,
}
