"""The command line: `commands/`, and beside them what they share."""
