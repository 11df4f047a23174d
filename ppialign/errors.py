"""What bad input raises."""


class InputError(ValueError):
    """Input that cannot be used. The message is one line: where, what was found, and the remedy.

    Args:
        message: that line.

    >>> from ppialign import Settings
    >>> Settings(seed=-1)
    Traceback (most recent call last):
    ppialign.errors.InputError: seed must be a whole number from 0, found -1
    """


class Unjoined(InputError):
    """A table has no hit between any two of the networks."""
