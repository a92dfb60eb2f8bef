"""Failures that are the operator's to mend."""


class CannotContinue(Exception):
    """The command line prints this as one plain sentence, with no traceback, and exits 1."""
