"""The weights of `hit_model`, as `python -m scripts.species.fit` writes them."""

HIT_WEIGHTS = {
    "constant": -1.551,
    "log_score": 1.073,
    "near_chance": -1.248,
    "log_coverage": 0.297,
    "gap_to_best": -0.515,
    "gap_to_partner": -0.328,
    "margin_over_rivals": 0.606,
    "share_among_rivals": 0.389,
    "family_size": -0.944,
    "across_old_paralogs": -0.735,
    "behind_its_duplicate": -3.144,
    "networks_only": -0.985,
}

SECOND_SEARCH_WEIGHTS = {
    "constant": -14.932,
    "log_z_score": 4.043,
    "margin_over_rivals": 0.778,
    "share_of_best_score": 6.199,
}

SECOND_SEARCH_SHARE = 0.0714  # of its hits are true
