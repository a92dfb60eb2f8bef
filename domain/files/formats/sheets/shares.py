"""Dividing a row's amount by the parts that it states. Parts that do not add up are asked about."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from domain.core.model.money import Money
from domain.core.model.numerals import COMMA, POINT
from domain.files.formats.amounts import AmountReader, number_in
from domain.files.formats.sheets.cells import Measure, PersonPart
from domain.files.formats.weighted_rows import Weights
from domain.files.model.history import ReadContext
from domain.files.model.refusals import (
    BadValue,
    EqualPayers,
    Field,
    NetsExceedCost,
    PartsDisagree,
    SharesDiffer,
)

UNEVEN, RATIO, PAYER = "shares_differ", "ratio", "payer"
PAYERS, EQUALLY = "payers", "equally"

Parts = Mapping[int, PersonPart]

_STATED = (Measure.AMOUNT, Measure.FRACTION)
# Three thirds are written 33%.
_FRACTION_SLACK = Fraction(1, 200)


class Divider:
    """It works with absolute amounts, since the row's kind gives the sign."""

    def __init__(self, context: ReadContext, amounts: AmountReader) -> None:
        self._context, self._amounts = context, amounts

    def paid(self, row: int, parts: Parts, amount: Money, others: Sequence[Decimal]) -> Weights:
        if sum(part.measure is Measure.TICK for part in parts.values()) > 1:
            self._context.answer(EqualPayers(PAYERS, (EQUALLY,), row))
        weights, rest = self._divided(row, parts, amount, others)
        if rest:
            raise PartsDisagree(row, Field.PAYER, *_both_sums(amount, rest))
        return weights

    def shares(
        self, row: int, parts: Parts, amount: Money, others: Sequence[Decimal], paid: Weights
    ) -> Weights:
        weights, rest = self._divided(row, parts, amount, others)
        if not rest:
            return weights
        if len(weights) < len(parts):
            raise PartsDisagree(row, Field.SHARERS, *_both_sums(amount, rest))
        options = (RATIO, PAYER) if rest > 0 and len(paid) == 1 else (RATIO,)
        answer = self._context.answers.get(UNEVEN)
        if answer == RATIO:
            return weights
        if answer != PAYER:
            raise SharesDiffer(UNEVEN, options, row, *_both_sums(amount, rest))
        if PAYER not in options:
            raise PartsDisagree(row, Field.SHARERS, *_both_sums(amount, rest))
        [payer] = paid
        return weights | {payer: weights.get(payer, Fraction(0)) + rest}

    def from_nets(
        self, row: int, cells: Mapping[int, str], amount: Money, paid: Weights
    ) -> tuple[Weights, Weights]:
        """Who paid and who shares. What nobody owes for is the payers' own, evenly."""
        total, currency = Fraction(abs(amount.major)), amount.currency
        nets = {p: Fraction(self._amounts.value(row, cell, currency)) for p, cell in cells.items()}
        # Some write what a person owes as positive, and in a refund the payer's net falls.
        payers_net = sum(nets.get(payer, 0) for payer in paid)
        if payers_net < 0 or (not paid and amount.minor < 0):
            nets = {person: -net for person, net in nets.items()}
        owed = sum((net for net in nets.values() if net > 0), Fraction(0))
        owing = owed - sum(nets.values())
        if abs(owed - owing) > _slack(amount, len(nets)):
            raise PartsDisagree(row, Field.SHARERS, _decimal(owing), _decimal(owed))
        if owed - total > _slack(amount, len(nets)):
            raise NetsExceedCost(row, amount.major, _decimal(owed))
        payers = [person for person, net in nets.items() if net > 0] or list(paid or nets)
        own = max(total - owed, Fraction(0)) / len(payers)
        shares = {person: -net for person, net in nets.items() if net < 0}
        return {p: nets.get(p, 0) + own for p in payers}, dict.fromkeys(payers, own) | shares

    def _divided(
        self, row: int, parts: Parts, amount: Money, others: Sequence[Decimal]
    ) -> tuple[dict[int, Fraction], Fraction]:
        """The weights, and what they leave of the amount. `others` are totals that fit too."""
        flexible = {p: part.value for p, part in parts.items() if part.measure not in _STATED}
        if len(flexible) == len(parts):
            return flexible, Fraction(0)
        total = Fraction(abs(amount.major))
        slack = _slack(amount, len(parts)) + sum(
            total * _FRACTION_SLACK for part in parts.values() if part.measure is Measure.FRACTION
        )
        totals = [total, *(abs(Fraction(other)) for other in others)]
        for stated in self._readings(row, parts, amount):
            given = sum(stated.values())
            # The apps round each share by itself, so those that nearly add up stand as ratios.
            if any(abs(each - given) <= slack for each in totals) and not (
                flexible and given < total
            ):
                return stated, Fraction(0)
        rest = total - given
        if not flexible or rest < 0:
            return stated, rest
        unit = rest / sum(flexible.values())
        return {p: stated[p] if p in stated else flexible[p] * unit for p in parts}, Fraction(0)

    def _readings(self, row: int, parts: Parts, amount: Money) -> Iterator[dict[int, Fraction]]:
        """The row's own sum may show what `4.055` means. The last reading is the file's."""
        total, currency = Fraction(abs(amount.major)), amount.currency
        fractions = {p: e.value * total for p, e in parts.items() if e.measure is Measure.FRACTION}
        cells = {p: part.cell for p, part in parts.items() if part.measure is Measure.AMOUNT}
        if len({parts[person].value > 0 for person in cells}) > 1:
            raise BadValue(row, Field.AMOUNT, next(e.cell for e in parts.values() if e.value < 0))
        numbers = {person: number for person, cell in cells.items() if (number := number_in(cell))}
        if any(len(set(number.readings.values())) > 1 for number in numbers.values()):
            for mark in (POINT, COMMA):
                if all(mark in number.readings for number in numbers.values()):
                    yield fractions | {
                        p: abs(Fraction(n.readings[mark])) for p, n in numbers.items()
                    }
        values = {p: self._amounts.value(row, cell, currency) for p, cell in cells.items()}
        yield fractions | {person: abs(Fraction(value)) for person, value in values.items()}


def _slack(amount: Money, count: int) -> Fraction:
    return Fraction(count, 10**amount.currency.decimals) if count > 1 else Fraction(0)


def _both_sums(amount: Money, rest: Fraction) -> tuple[Decimal, Decimal]:
    return _decimal(Fraction(abs(amount.major)) - rest), abs(amount.major)


def _decimal(value: Fraction) -> Decimal:
    return Decimal(round(value * 1000)) / 1000
