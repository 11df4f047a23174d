"""Simulated annealing of a matching: chains, their swaps, and what their samples agree on."""
