"""The weights of `hit_model`, as `python -m scripts.species.fit` writes them."""

HIT_WEIGHTS = {
    "constant": -1.751,
    "log_score": 1.133,
    "near_chance": -1.190,
    "log_coverage": 0.435,
    "gap_to_best": -0.727,
    "gap_to_partner": -0.388,
    "margin_over_rivals": 0.626,
    "share_among_rivals": 0.354,
    "family_size": -1.079,
    "gap_in_a_family": 0.082,
    "across_old_paralogs": -0.478,
    "behind_its_duplicate": -3.244,
    "networks_only": -0.981,
}

SECOND_SEARCH_WEIGHTS = {
    "constant": -15.464,
    "log_z_score": 4.331,
    "margin_over_rivals": 0.807,
    "share_of_best_score": 6.010,
}

SECOND_SEARCH_SHARE = 0.0608  # of its hits are true
