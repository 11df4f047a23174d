"""The one exception that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used. The message is one line: where, what was found, and the remedy."""
