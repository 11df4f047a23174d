"""The weights of `features`, as `python -m scripts.transfer.fit` writes them."""

SOURCE_WEIGHTS = {
    "constant": -2.64,
    "closeness": 4.29,
    "log_closeness": 0.24,
    "partners_in_source": 0.38,
    "agreement_makes_up": 1.1,
    "shared_interologs": 0.36,
    "crowding": -0.03,
    "paralogs": 0.94,
}

NETWORK_WEIGHTS = {
    "sources": 1.0,
    "studied": -2.5,
    "sources_if_studied": -0.55,
    "partners_of_lookalikes": 0.45,
}
