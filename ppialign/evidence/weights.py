"""The weights of `hit_model`, as `python -m scripts.species.fit` writes them."""

HIT_WEIGHTS = {
    "constant": -1.745,
    "log_score": 1.130,
    "near_chance": -1.196,
    "log_coverage": 0.420,
    "gap_to_best": -0.722,
    "gap_to_partner": -0.390,
    "margin_over_rivals": 0.628,
    "share_among_rivals": 0.353,
    "family_size": -1.078,
    "gap_in_a_family": 0.081,
    "across_old_paralogs": -0.655,
    "behind_its_duplicate": -3.086,
    "networks_only": -0.980,
}

SECOND_SEARCH_WEIGHTS = {
    "constant": -14.937,
    "log_z_score": 4.045,
    "margin_over_rivals": 0.779,
    "share_of_best_score": 6.201,
}

SECOND_SEARCH_SHARE = 0.0714  # of its hits are true
