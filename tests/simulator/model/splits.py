"""Each sharer's exact part of a total."""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from fractions import Fraction

from tests.simulator.model.outcomes import Outcome, Refused


class Sharing(Outcome):
    UNBALANCED = "refused: the parts do not add up"
    BY_DAYS = "an absence lowered a share"
    BY_OWN_WEIGHT = "a member counted as more than one"


@dataclass(frozen=True)
class Split:
    """`fixed` and `percents` come off the total first; the rest is shared by `weights`."""

    # Until it is weighed, None stands for the member's own weight.
    weights: dict = field(default_factory=dict)
    fixed: dict = field(default_factory=dict)
    percents: dict = field(default_factory=dict)
    period: tuple | None = None
    is_for_everyone: bool = False

    def weighed(self, books):
        weights = {}
        for name, typed in self.weights.items():
            weights[name] = typed or books.members[name].weight
            if not typed and weights[name] > 1:
                books.note(Sharing.BY_OWN_WEIGHT)
            if self.period:
                weights[name] *= len(days_present(books, name, *self.period))
        return replace(self, weights=weights)

    def exact_shares(self, total):
        shares = {name: Fraction(amount) for name, amount in self.fixed.items()}
        shares |= {name: Fraction(total * percent, 100) for name, percent in self.percents.items()}
        rest, all_weights = total - sum(shares.values()), sum(self.weights.values())
        if rest * total < 0 or (rest and not all_weights):
            raise Refused(Sharing.UNBALANCED)
        for name, weight in self.weights.items():
            shares[name] = shares.get(name, 0) + Fraction(rest * weight, all_weights)
        return shares


def days_present(books, name, first, last):
    days = [first + timedelta(days=count) for count in range((last - first).days + 1)]
    away = [period for who, period in books.absences.values() if who == name]
    present = [day for day in days if not any(start <= day <= end for start, end in away)]
    if present != days:
        books.note(Sharing.BY_DAYS)
    return present
