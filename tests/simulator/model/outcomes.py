"""The ways in which a move can end. A run must reach every member of every `Outcome`."""

from enum import Enum


class Outcome(Enum):
    def __str__(self):
        return self.value


class Refused(Exception):
    def __init__(self, outcome):
        self.outcome = outcome


class Asked(Exception):
    """`choices` holds, for each button's label, the answers that it adds.

    With `offers_more`, the bot has further buttons, which are never tapped.
    """

    def __init__(self, outcome, choices, *, fails_transfer=False, offers_more=False):
        self.outcome = outcome
        self.choices = choices
        self.fails_transfer = fails_transfer
        self.offers_more = offers_more
