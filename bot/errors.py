"""Failures that the operator has to fix."""


class CannotContinue(Exception):
    """The command line prints this as one plain sentence, with no traceback, and exits 1."""
