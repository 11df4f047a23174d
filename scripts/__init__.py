"""Experiments and benchmarks, which run from the checkout."""
