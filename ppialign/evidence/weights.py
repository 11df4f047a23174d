"""The weights of `hit_model`, as `python -m scripts.species.fit` writes them."""

HIT_WEIGHTS = {
    "constant": -1.776,
    "log_score": 1.118,
    "near_chance": -1.207,
    "log_coverage": 0.444,
    "gap_to_best": -0.655,
    "gap_to_partner": -0.393,
    "margin_over_rivals": 0.630,
    "share_among_rivals": 0.355,
    "family_size": -1.010,
    "gap_in_a_family": 0.041,
    "across_old_paralogs": -0.488,
    "behind_its_duplicate": -3.033,
    "networks_only": -0.983,
}

SECOND_SEARCH_WEIGHTS = {
    "constant": -14.937,
    "log_z_score": 4.045,
    "margin_over_rivals": 0.779,
    "share_of_best_score": 6.201,
}

SECOND_SEARCH_SHARE = 0.0714  # of its hits are true
