"""The interactions that other species, and its own network, suggest for one species.

Proteins are numbered in order of name throughout, so that the order of a file's rows decides no tie and no rounding.
"""
