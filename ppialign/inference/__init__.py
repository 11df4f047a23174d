"""What the networks tell: interactions, terms, modules and tests of a set of proteins."""
