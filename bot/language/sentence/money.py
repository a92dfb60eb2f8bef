"""The amounts of one expense as money. All are in the currency of the first that names one."""

import math
from dataclasses import replace
from fractions import Fraction

from bot.language.sentence.branches import Branch, Inconsistent
from bot.language.sentence.phrases import Phrase
from bot.language.sentence.quantities import Quantity
from bot.language.sentence.readings import Topic
from bot.language.text.ambiguities import YES, IsRefund, WhichCurrency
from bot.language.text.unreadable import BadNumber, NoCurrency, UnequalAmounts
from bot.language.values.amounts import Amount, with_slang
from bot.language.values.currencies import is_meant, scan_sign
from domain.core.model.money import Currency, Money
from domain.core.model.refusals import AmountIsZero, MixedCurrencies


class ExpenseMoney:
    def __init__(self, branch: Branch) -> None:
        self._branch = branch
        # None while no amount has named one.
        self.named_currency: Currency | None = None
        # The two sides of `850 czk = 35.12 eur`.
        self.original: Money | None = None
        self._charged: Money | None = None

    @property
    def currency(self) -> Currency:
        if currency := self.named_currency or self._branch.context.currency:
            return currency
        raise NoCurrency

    def settle_currency(self, quantities: list[Quantity]) -> None:
        """A bare amount beside one in a foreign currency may be in either."""
        context = self._branch.context
        amounts = [each.amount for each in quantities if each.amount]
        if signed := next((amount for amount in amounts if amount.signs), None):
            self.named_currency = signed.money(None, context).currency
            if self.named_currency != context.currency and not all(a.signs for a in amounts):
                self._branch.doubt(Topic.CURRENCY, signed)

    def minor(self, quantity: Quantity) -> Fraction:
        """A part in the original currency is the same fraction of what was charged."""
        amount, context, original = quantity.amount, self._branch.context, self.original
        assert amount is not None
        if quantity.is_doubtful:
            self._branch.doubt(Topic.AMOUNT, quantity)
        currency = self.named_currency or context.currency
        if original and not amount.signs:
            question = WhichCurrency(
                self._branch.quote(quantity), (original.currency, self.currency)
            )
            currency = context.currencies[question.answer(context)]
        # `$` in a part means the total's currency, if that is a dollar.
        money = amount.money(currency, replace(context, currency=currency))
        if original and self._charged and money.currency == original.currency:
            return Fraction(money.minor * self._charged.minor, original.minor)
        if money.currency != self.currency:
            raise MixedCurrencies(self.currency.code, money.currency.code)
        return Fraction(money.minor)

    def whole(self, phrase: Phrase) -> int:
        return int(self.minor(phrase.number))

    def typed(self, phrase: Phrase) -> str:
        return self._branch.quote(phrase.number).lstrip("+-−")

    def sole_amount(self, phrase: Phrase) -> int:
        """The line's only amount, which its slang, its bullet or a stray currency may change."""
        branch, line, context = self._branch, self._branch.line, self._branch.context
        quantity, amount = phrase.number, phrase.number.amount
        assert amount is not None
        if self._is_tail_of_word(amount):
            raise BadNumber(line.quote(amount.start - 1, amount.end))
        if not phrase.charged:
            amount = with_slang(line, amount)
            line.take(amount.start, amount.end)
        # The key is the dash alone, so one answer settles every line of a bulleted list.
        if amount.start == 1 and line[0].key == "-" and IsRefund("-").answer(context) == YES:
            amount = replace(amount, figure=amount.figure.negated())
        if not (self.named_currency or phrase.charged):
            amount = self._with_stray_sign(amount)
        money = amount.money(self.named_currency or context.currency, context)
        if phrase.charged and phrase.charged.amount:
            own = context.group_currency or context.currency
            money = self._as_charged(phrase, money, phrase.charged.amount.money(own, context))
        if quantity.is_doubtful:
            branch.doubt(Topic.AMOUNT, quantity)
            if money.minor <= 0 and not self._branch.quote(quantity).startswith("-"):
                raise Inconsistent
        if amount.signs or phrase.charged:
            self.named_currency = money.currency
        return money.minor

    def _as_charged(self, phrase: Phrase, first: Money, charged: Money) -> Money:
        if not first.minor or not charged.minor:
            raise AmountIsZero
        if first.minor < 0 or charged.minor < 0:
            first, charged = -abs(first), -abs(charged)
        if charged.currency != first.currency:
            self.original, self._charged = first, charged
        elif charged != first:
            raise UnequalAmounts(self._branch.quote(phrase))
        return charged

    def _with_stray_sign(self, amount: Amount) -> Amount:
        """`850 taxi czk` is asked about, so that it does not pass as the group's currency."""
        line, context = self._branch.line, self._branch.context
        taken = self._branch.parse.taken()
        for at in line.untaken():
            found = None if at in taken else scan_sign(line, at)
            if not found or found[0].may_be_text or line.continues(at) or line.continues(found[1]):
                continue
            sign = found[0]._replace(may_be_text=True)
            is_own = context.currency and sign.fits(context.currency)
            if sign.usual and not is_own and is_meant(sign, context):
                line.take(at, found[1])
                return replace(amount, signs=(sign,))
        return amount

    def _is_tail_of_word(self, amount: Amount) -> bool:
        """The 12 of `3O+12`, typed with a letter for a zero."""
        line = self._branch.sentence.line
        sign = amount.start - (line[amount.start].key != "+")
        is_glued = line[sign].key in ("+", "*") and line[sign].glued and line[sign + 1].glued
        return is_glued and line.continues(sign - 1)


def rounded(minor: Fraction) -> int:
    """To the nearest minor unit, a half upwards."""
    return math.floor(minor + Fraction(1, 2))
