"""Search two proteomes against each other."""
