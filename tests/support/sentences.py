"""Files of labelled sentences, each typed by Ana after /add among Ana, Ben, Cleo and Dev.

The columns are language, kind, text, currency, and what was meant: the four nets in minor units,
`payment PAYER RECIPIENT AMOUNT`, or `ask`.
"""

from pathlib import Path
from typing import NamedTuple

NAMES = ("Ana", "Ben", "Cleo", "Dev")
AT_ONCE, ONE_TAP, NO_ANSWER, WRONG = VERDICTS = (
    "right at once",
    "right one tap away",
    "no right answer",
    "wrong",
)


class Outcome(NamedTuple):
    # Minor units by currency and name.
    nets: dict
    # Each is a currency, a payer, a recipient and minor units.
    payments: list


class Sentence(NamedTuple):
    language: str
    kind: str
    text: str
    currency: str
    meant: str

    def is_met_by(self, outcome):
        """A spare cent may fall to anyone."""
        if self.meant == "ask":
            return False
        if self.meant.startswith("payment"):
            _, payer, recipient, minor = self.meant.split()
            return outcome.payments == [(self.currency, payer, recipient, int(minor))]
        keys = ((self.currency, name) for name in NAMES)
        meant = dict(zip(keys, map(int, self.meant.split()), strict=True))
        gaps = (outcome.nets.get(key, 0) - meant.get(key, 0) for key in {*meant, *outcome.nets})
        return not outcome.payments and all(abs(gap) <= 1 for gap in gaps)

    def verdict(self, recorded, offered):
        """`recorded` is what happened unasked, if anything did. `offered` is each tap's outcome."""
        if recorded:
            return AT_ONCE if self.is_met_by(recorded) else WRONG
        if self.meant == "ask":
            return AT_ONCE
        return ONE_TAP if any(map(self.is_met_by, offered)) else NO_ANSWER


def sentences_in(path):
    rows = (line.split("\t") for line in Path(path).read_text("utf-8").splitlines() if line)
    return [Sentence(code.replace("pt", "pt_BR"), *rest) for code, *rest in rows]
