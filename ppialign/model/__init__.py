"""The values that every part works on: networks, hits, pairs, groups, annotations and the comparison."""
