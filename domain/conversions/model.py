"""Exchange rates, and converting the nets of one currency into another."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Context, Decimal
from fractions import Fraction
from math import floor
from typing import Any

from domain.core.model import limits
from domain.core.model.events import Event
from domain.core.model.ledger import Entry, Kind, Posting
from domain.core.model.members import Roster
from domain.core.model.money import Currency, Money
from domain.core.model.refusals import NetTooLarge, Refusal
from domain.expenses.model.splits import round_fairly
from domain.payments.model.guard import Positions

# A conversion that is posted again keeps the id of its first entry under this detail.
REDOES = "redoes"
# The source of a rate that a member gave.
TYPED = "typed"
# No two currencies are this far apart.
LARGEST_RATE = Decimal(10) ** 12
# A typed rate this far from the market's gets a warning. No bank's margin is as large.
FAR_APART = Fraction(1, 10)
# For a rate such as 1/25.3, whose decimals have no end.
DIVISION = Context(prec=12)


@dataclass(frozen=True, slots=True)
class Rate:
    """On `day`, one unit of the currency with the code `base` was worth `value` of `quote`."""

    base: str
    quote: str
    value: Decimal
    source: str
    day: date

    @property
    def is_possible(self) -> bool:
        return 1 / LARGEST_RATE < self.value < LARGEST_RATE

    def inverted(self) -> "Rate":
        return Rate(self.quote, self.base, DIVISION.divide(1, self.value), self.source, self.day)

    def is_far_from(self, other: "Rate") -> bool:
        return abs(Fraction(self.value) / Fraction(other.value) - 1) > FAR_APART

    def worth_minor(self, amount: Money, quote: Currency) -> Fraction:
        """Exact, with every decimal of the rate."""
        scale = Fraction(10) ** (quote.decimals - amount.currency.decimals)
        return amount.minor * Fraction(self.value) * scale


@dataclass(frozen=True, slots=True)
class ConvertedNet:
    """A member's net, and what it becomes."""

    member_id: int
    before: Money
    after: Money


@dataclass(frozen=True, slots=True)
class Conversion:
    rate: Rate
    lines: tuple[ConvertedNet, ...]

    def entry(self, day: date) -> Entry:
        postings = [Posting(line.member_id, -line.before) for line in self.lines]
        postings += [Posting(line.member_id, line.after) for line in self.lines if line.after.minor]
        details = {
            "base": self.rate.base,
            "quote": self.rate.quote,
            "rate": f"{self.rate.value:f}",
            "source": self.rate.source,
            "date": self.rate.day.isoformat(),
        }
        return Entry(Kind.CONVERSION, day, tuple(postings), details=details)


@dataclass(frozen=True, slots=True)
class ConversionPreview:
    id: int
    conversion: Conversion


class NetsConverted(Event):
    entry_id: int
    conversion: Conversion
    by_id: int


class ConversionUndone(Event):
    rate: Rate
    by_id: int


def convertible(positions: Positions) -> dict[int, Money]:
    """The nets as they will be once every hold is confirmed, so that money on hold stays.

    They are personal, but nothing is converted once every wallet is quits.
    """
    if not any(position.net_after_holds_minor for position in positions.by_wallet.values()):
        return {}
    return {
        member_id: Money(position.net_after_holds_minor, positions.currency)
        for member_id, position in positions.by_member.items()
        if position.net_after_holds_minor
    }


def convert(
    nets: Mapping[int, Money], rate: Rate, quote: Currency, roster: Roster | None = None
) -> Conversion:
    """Nets that sum to zero still do, and each is less than a minor unit from its exact worth.

    Wallets are rounded first, so one that is quits stays so.
    """
    if not rate.is_possible:
        raise BadRate(rate.base, rate.quote)
    if not nets:
        raise NothingToConvert
    exact = {member_id: rate.worth_minor(net, quote) for member_id, net in nets.items()}
    if any(abs(worth) > limits.NET_MINOR for worth in exact.values()):
        raise NetTooLarge
    rounded = _round_by_wallet(exact, roster or Roster())
    lines = (ConvertedNet(who, net, Money(rounded[who], quote)) for who, net in nets.items())
    return Conversion(rate, tuple(lines))


def _round_by_wallet(exact: Mapping[int, Fraction], roster: Roster) -> dict[int, int]:
    wallets: dict[int, dict[int, Fraction]] = {}
    for member_id, worth in exact.items():
        wallets.setdefault(roster.holder_id(member_id), {})[member_id] = worth
    sums = {holder_id: sum(parts.values(), Fraction()) for holder_id, parts in wallets.items()}
    rounded = {}
    for holder_id, total in round_fairly(sums, {}).items():
        parts = wallets[holder_id]
        spare = total.minor - sum(map(floor, parts.values()))
        for place, who in enumerate(sorted(parts, key=lambda who: -(parts[who] % 1))):
            rounded[who] = floor(parts[who]) + (place < spare)
    return rounded


def rate_of(entry: Entry) -> Rate:
    facts = entry.details
    day = date.fromisoformat(facts["date"])
    return Rate(facts["base"], facts["quote"], Decimal(facts["rate"]), facts["source"], day)


def first_id_of(entry_id: int, entry: Entry) -> int:
    """The id that its card's buttons hold. It converted only what was recorded before that id."""
    return int(entry.details.get(REDOES, entry_id))


def portable(details: Mapping[str, Any]) -> dict[str, Any]:
    """An entry's details for a file, where the id of another entry would mean nothing."""
    return {name: value for name, value in details.items() if name != REDOES}


def approximate_totals(
    nets: Mapping[Currency, Mapping[int, Money]], rates: Mapping[str, Rate], quote: Currency
) -> dict[int, Money]:
    """Each member's nets as one amount. `rates` has every other currency's, by its code."""
    totals: Counter[int] = Counter()
    for currency, members in nets.items():
        one = Money(1, currency)
        worth = 1 if currency == quote else rates[currency.code].worth_minor(one, quote)
        # In whole numbers, since a large group has thousands of nets and fractions are slow.
        over, under = worth.as_integer_ratio()
        for member_id, net in members.items():
            size = (2 * abs(net.minor) * over + under) // (2 * under)
            totals[member_id] += size if net.minor > 0 else -size
    return {member_id: Money(minor, quote) for member_id, minor in totals.items() if minor}


class ConversionRefusal(Refusal):
    pass


class NothingToConvert(ConversionRefusal, code="conversions.nothing_to_convert"):
    pass


class NothingOwedIn(ConversionRefusal, code="conversions.nothing_owed_in"):
    code: str


class IsOwnCurrency(ConversionRefusal, code="conversions.is_own_currency"):
    code: str


class BadRate(ConversionRefusal, code="conversions.bad_rate"):
    base: str
    quote: str


class PreviewIsClosed(ConversionRefusal, code="conversions.preview_is_closed"):
    """It was confirmed, dropped, or followed by a newer one."""


class ConversionIsUndone(ConversionRefusal, code="conversions.conversion_is_undone"):
    pass


class OnlyIntoOwn(ConversionRefusal, code="conversions.only_into_own"):
    code: str


class UnclearConversion(ConversionRefusal, code="conversions.unclear"):
    typed: str
