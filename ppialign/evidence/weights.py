"""The weights of `hit_model`, as `python -m scripts.species.fit` writes them."""

HIT_WEIGHTS = {
    "constant": -1.756,
    "log_score": 1.133,
    "near_chance": -1.189,
    "log_coverage": 0.451,
    "gap_to_best": -0.723,
    "gap_to_partner": -0.387,
    "margin_over_rivals": 0.627,
    "share_among_rivals": 0.354,
    "family_size": -1.078,
    "gap_in_a_family": 0.081,
    "across_old_paralogs": -0.264,
    "behind_its_duplicate": -3.316,
    "networks_only": -0.983,
}

SECOND_SEARCH_WEIGHTS = {
    "constant": -15.464,
    "log_z_score": 4.331,
    "margin_over_rivals": 0.807,
    "share_of_best_score": 6.010,
}

SECOND_SEARCH_SHARE = 0.0608  # of its hits are true
