"""The levels of confidence that have a name."""

PLAUSIBLE, LIKELY, SURE = 0.025, 0.5, 0.9
