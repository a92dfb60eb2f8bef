"""What an expense comes to: its amounts, prices for each, and tips or discounts."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from bot.parsing.ambiguities import YES, IsRefund, WhichCurrency
from bot.parsing.amounts import Amount
from bot.parsing.currencies import is_meant, scan_sign
from bot.parsing.readings import Topic
from bot.parsing.sentence.choices import Branch, Misfit
from bot.parsing.sentence.covers import is_like_a_count
from bot.parsing.sentence.grammar import ADJUSTMENTS, COUNTS, UNIT_PRICES, Meaning
from bot.parsing.sentence.phrases import Phrase
from bot.parsing.sentence.quantities import Quantity, Unit
from bot.parsing.slang import with_slang
from bot.parsing.unreadable import BadNumber, NoCurrency, UnequalAmounts
from domain.model import limits
from domain.model.money import Currency, Money
from domain.model.refusals.money import AmountIsZero, AmountTooLarge, MixedCurrencies

# `3 pizzas` with no other number has probably lost its amount; `12 drinks` has not.
_MOST_COUNT_ALONE = 4
# Up to this, a number before a plural counts things wherever it stands.
_MOST_PLAIN_COUNT = 6
_MOST_COUNT = 30


@dataclass(frozen=True, slots=True)
class Price:
    amount: Money
    # Before any tip or discount, in minor units.
    base: int
    original: Money | None = None
    per_head: Money | None = None
    working: str = ""


class Pricing:
    """All amounts of one expense are in one currency: that of the first which names one."""

    def __init__(self, branch: Branch) -> None:
        self._branch = branch
        self._cover = branch.cover
        self._stated = self._cover.amounts
        self._units = self._cover.all(*UNIT_PRICES)
        self._steps: list[str] = []
        self._multiplier = Fraction(1)
        self._per_head: Money | None = None
        self._currency: Currency | None = None
        self._charged: Money | None = None
        self._original: Money | None = None
        self.names_currency = False

    def price(self, heads: Fraction, implied: list[tuple[Quantity, int]]) -> Price | None:
        """`implied` are amounts that add up to the price if none is stated, each with a count."""
        if not (self._stated or self._units or implied):
            if self._cover.all(*ADJUSTMENTS):
                raise Misfit
            return None
        # In `delivery 47: Ben 20, Cleo 27`, nothing comes before it to be added to.
        first = min(
            [each.start for each in self._stated + self._units]
            + [each.start for each, _ in implied]
        )
        if any(each.start < first for each in self._cover.all(Meaning.SURCHARGE)):
            raise Misfit
        base = self._base(heads, implied)
        total = self._adjusted(base, heads)
        if not total:
            raise AmountIsZero
        if abs(total) > limits.AMOUNT_MINOR:
            raise AmountTooLarge
        self._check_counts(abs(base))
        per_head = self._per_head if total == base else None
        working = " ".join(self._steps) if len(self._steps) > 1 else ""
        return Price(Money(total, self.currency), base, self._original, per_head, working)

    @property
    def currency(self) -> Currency:
        if currency := self._currency or self._branch.context.currency:
            return currency
        raise NoCurrency

    def minor(self, quantity: Quantity) -> Fraction:
        """A part in the original currency is the same fraction of what was charged."""
        amount, context, original = quantity.amount, self._branch.context, self._original
        assert amount is not None
        if quantity.is_doubtful:
            self._branch.doubt(Topic.AMOUNT, quantity)
        currency = self._currency or context.currency
        if original and not amount.signs:
            typed = self._branch.sentence.line.quote(quantity.start, quantity.end)
            question = WhichCurrency(typed, (original.currency, self.currency))
            currency = context.currencies[question.answer(context)]
        # The total's currency settles what `$` means here.
        money = amount.money(currency, replace(context, currency=currency))
        if original and self._charged and money.currency == original.currency:
            return Fraction(money.minor * self._charged.minor, original.minor)
        if money.currency != self.currency:
            raise MixedCurrencies(self.currency.code, money.currency.code)
        return Fraction(money.minor)

    def _base(self, heads: Fraction, implied: list[tuple[Quantity, int]]) -> int:
        branch = self._branch
        leading = [each.quantity for each in self._stated + self._units if each.quantity]
        self._settle_currency(leading or [quantity for quantity, _ in implied])
        stated = self._stated_total() if self._stated else None
        if stated is None and implied:
            stated = int(sum(abs(self.minor(quantity)) * count for quantity, count in implied))
        if not self._units:
            assert stated is not None
            return self._for_all_counted(stated)

        steps = self._steps
        self._steps = []
        worked = self._unit_total(heads)
        if stated is None:
            return worked
        if stated == worked:
            return stated
        self._per_head = None
        options = (stated + worked, stated) if self._are_joined() else (stated, stated + worked)
        chosen = branch.either(Topic.PER_HEAD, self._units[0], *options, worked)
        if chosen != worked:
            self._steps = [*self._steps, "+", *steps] if chosen != stated else steps
        return chosen

    def _for_all_counted(self, stated: int) -> int:
        """`3x beer 4` may give the price of one."""
        for phrase in self._cover.all(Meaning.COUNT):
            count = int(phrase.quantity.value or 1) if phrase.quantity else 1
            if count > 1 and self._branch.sentence.has("times", phrase.start, phrase.end):
                return self._branch.either(Topic.PER_HEAD, phrase, stated, stated * count)
        return stated

    def _settle_currency(self, quantities: list[Quantity]) -> None:
        amounts = [each.amount for each in quantities if each.amount]
        if signed := next((amount for amount in amounts if amount.signs), None):
            self._currency = signed.money(None, self._branch.context).currency
            self.names_currency = True
            if any(not amount.signs for amount in amounts) and (
                self._currency != self._branch.context.currency
            ):
                self._branch.doubt(Topic.CURRENCY, signed)

    def _stated_total(self) -> int:
        """Several amounts are a sum, or a total and what it is made of."""
        branch, stated = self._branch, self._stated
        if len(stated) == 1:
            self._steps = [self._typed(stated[0])]
            return self._sole_amount(stated[0])
        if any(phrase.charged for phrase in stated):
            raise Misfit
        for first, second in pairwise(stated):
            is_apart = self._cover.title_words(first.end, second.start) or (
                branch.sentence.has("plus", first.end, second.start)
                or branch.sentence.has("comma", first.end, second.start)
            )
            if not is_apart and first.meaning is second.meaning:
                raise Misfit
        minors = [self._whole(phrase) for phrase in stated]
        totals = [phrase for phrase in stated if phrase.meaning is Meaning.TOTAL]
        if len(stated) > 2 or totals:
            for phrase in totals or (stated[0], stated[-1]):
                own = minors[stated.index(phrase)]
                if 2 * own == sum(minors):
                    return own
        if totals:
            # `80 + 8 tip = 88`: the total is checked once the tip is on.
            minors = [m for m, phrase in zip(minors, stated, strict=True) if phrase not in totals]
            if len(totals) > 1 or not minors:
                raise Misfit
        items = [phrase for phrase in stated if phrase not in totals]
        if len(items) > 1 and not self._are_items(items):
            branch.doubt(Topic.AMOUNT, items[-1])
        self._steps = " + ".join(map(self._typed, items)).split(" ")
        return sum(minors)

    def _are_items(self, items: list[Phrase]) -> bool:
        """`pizza 20 and beer 12`, where nothing is said of one that may not hold for the other."""
        cover, sentence = self._cover, self._branch.sentence
        others = [each for each in cover.phrases if each.people or _is_percent(each)]
        leading = [each for each in others if each.end <= items[0].start]
        is_led_by_payer = all(each.meaning is Meaning.PAYER for each in leading)
        if others != leading or not is_led_by_payer or cover.all(Meaning.REFUND, Meaning.BACK):
            return False
        gaps = [(first.end, second.start) for first, second in pairwise(items)]
        is_named = all(cover.title_words(*gap) for gap in gaps[:-1])
        is_named = is_named and bool(cover.title_words(items[-2].end))
        return (
            is_named
            and sentence.has("plus", *gaps[-1])
            and all(sentence.has("plus", *gap) or sentence.has("comma", *gap) for gap in gaps)
        )

    def _are_joined(self) -> bool:
        ends = sorted(phrase.end for phrase in self._stated + self._units)
        return self._branch.sentence.has("plus", ends[0], ends[-1])

    def _sole_amount(self, phrase: Phrase) -> int:
        branch, line, context = self._branch, self._branch.line, self._branch.context
        quantity = phrase.quantity
        assert quantity is not None
        assert quantity.amount is not None
        amount = quantity.amount
        if _is_tail_of_word(branch, amount):
            raise BadNumber(line.quote(amount.start - 1, amount.end))
        if quantity.is_doubtful:
            branch.doubt(Topic.AMOUNT, quantity)
        if not phrase.charged:
            amount = with_slang(line, amount)
            line.take(amount.start, amount.end)
        is_slang = amount.end > quantity.end
        if not is_slang and is_like_a_count(branch.sentence, phrase, _MOST_COUNT_ALONE):
            branch.doubt(Topic.AMOUNT, replace(phrase, end=phrase.end + 1))
        # The key is the dash alone, so one answer settles every line of a bulleted list.
        if amount.start == 1 and line[0].key == "-" and IsRefund("-").answer(context) == YES:
            amount = replace(amount, figure=amount.figure.negated())
        if not (self.names_currency or phrase.charged):
            amount = self._with_stray_sign(amount)
        money = amount.money(self._currency or context.currency, context)
        if phrase.charged and phrase.charged.amount:
            own = context.group_currency or context.currency
            money = self._as_charged(phrase, money, phrase.charged.amount.money(own, context))
        if quantity.is_doubtful and money.minor <= 0 and line[quantity.start].key != "-":
            raise Misfit
        self._currency = money.currency
        return money.minor

    def _as_charged(self, phrase: Phrase, first: Money, charged: Money) -> Money:
        """`850 czk = 35.12 eur`."""
        if not first.minor or not charged.minor:
            raise AmountIsZero
        if first.minor < 0 or charged.minor < 0:
            first, charged = -abs(first), -abs(charged)
        if charged.currency == first.currency:
            if charged != first:
                raise UnequalAmounts(self._branch.sentence.line.quote(phrase.start, phrase.end))
            return first
        if self._units or self._cover.all(*ADJUSTMENTS):
            raise Misfit
        self._original, self._charged = first, charged
        return charged

    def _with_stray_sign(self, amount: Amount) -> Amount:
        """`850 taxi czk` is asked about, so that it does not pass as the group's currency."""
        line, context = self._branch.line, self._branch.context
        taken = self._cover.taken()
        for at in line.untaken():
            found = None if at in taken else scan_sign(line, at)
            if not found or found[0].may_be_text or line.continues(at) or line.continues(found[1]):
                continue
            sign = found[0]._replace(may_be_text=True)
            is_own = context.currency and sign.fits(context.currency)
            if sign.usual and not is_own and is_meant(sign, context):
                line.take(at, found[1])
                self.names_currency = True
                return replace(amount, signs=(sign,))
        return amount

    def _unit_total(self, heads: Fraction) -> int:
        """Each price goes with the count before it, or failing that the count after it."""
        counts, total = self._cover.all(*COUNTS), Fraction(0)
        for phrase in self._units:
            own = [count for count in counts if count.start < phrase.start]
            if not own and phrase is self._units[-1]:
                own = counts
            counts = [count for count in counts if count not in own]
            if phrase.quantity and self._branch.sentence.has(
                "times", phrase.quantity.start, phrase.quantity.end
            ):
                raise Misfit  # `3 x 12 each` is not 36 each
            self._multiplier = self._times(phrase, own, heads)
            total += self._multiplier * self._whole(phrase)
            self._steps += ["+"] * bool(self._steps)
            self._steps += [f"{float(self._multiplier):g}", "×", self._typed(phrase)]
        if total.denominator != 1 or counts:
            self._branch.doubt(Topic.AMOUNT, counts[0] if counts else self._units[0])
        if len(self._units) > 1:
            self._per_head = None
        return _rounded(total)

    def _times(self, phrase: Phrase, counts: list[Phrase], heads: Fraction) -> Fraction:
        branch, meaning = self._branch, phrase.meaning
        numbers = [each.quantity.value for each in counts if each.quantity and each.quantity.value]
        if not numbers:
            if meaning in (Meaning.PER_THING, Meaning.PER_HEAD_AND_THING):
                raise Misfit
            return self._for_heads(phrase, heads, may_differ=len(self._units) > 1)
        count = numbers[-1]
        # `30 beers, 2 each` may count the beers that each had.
        price = phrase.quantity.value if phrase.quantity else None
        if meaning is Meaning.EACH and price and price <= _MOST_COUNT_ALONE and count >= 2 * heads:
            branch.doubt(Topic.AMOUNT, phrase)
        if len(numbers) > 1:
            count = branch.either(
                Topic.PER_HEAD, phrase, math.prod(numbers), sum(numbers), *numbers
            )
        is_duration = counts[-1].meaning is Meaning.DURATION
        if meaning is Meaning.PER_HEAD_AND_THING:
            return count * heads
        if meaning is Meaning.PER_THING or (meaning is Meaning.EACH and not is_duration):
            return Fraction(count)
        if count == heads and not is_duration:
            return heads
        if meaning is Meaning.EACH:
            return Fraction(branch.either(Topic.PER_HEAD, phrase, heads, count, count * heads))
        return Fraction(branch.either(Topic.PER_HEAD, phrase, heads, count * heads, count))

    def _for_heads(self, phrase: Phrase, heads: Fraction, *, may_differ: bool) -> Fraction:
        """In a correction or on a bill, who shares is not known here."""
        branch = self._branch
        if may_differ or branch.context.sharers_tap or not branch.sentence.needs_amount:
            return branch.either(Topic.PER_HEAD, phrase, heads, Fraction(1))
        self._per_head = Money(self._whole(phrase), self.currency)
        for said in self._cover.all(Meaning.HEADS):
            if said.quantity and said.quantity.value and said.quantity.value != heads:
                self._per_head = None
                return said.quantity.value
        return heads

    def _adjusted(self, base: int, heads: Fraction) -> int:
        branch, total = self._branch, base
        adjustments = self._cover.all(*ADJUSTMENTS)
        totals = [each for each in self._stated if each.meaning is Meaning.TOTAL]
        # An amount that is called the total may have the tip in it.
        is_final = len(totals) == len(self._stated) == 1 and not self._units
        percents = [each for each in adjustments if each.quantity and not each.quantity.amount]
        for phrase in adjustments:
            sign = {Meaning.SURCHARGE: 1, Meaning.DISCOUNT: -1}.get(phrase.meaning, 0)
            is_joined = branch.sentence.has("adding", phrase.start, phrase.end)
            if phrase.meaning is Meaning.MAYBE_INCLUDED or (sign and is_final and not is_joined):
                sign = -1 if branch.sentence.has("discount", phrase.start, phrase.end) else 1
                sign = branch.either(Topic.EXTRA, phrase, *((0, sign) if is_final else (sign, 0)))
            if not sign:
                continue
            of = base
            if phrase in percents and (total < base or (sign < 0 and total > base)):
                of = branch.either(Topic.EXTRA, phrase, total, base)
            total += sign * self._adjustment(phrase, of, heads)
            self._steps += ["+" if sign > 0 else "−", self._typed(phrase)]
        if total != base and (base <= 0 or total <= 0):
            raise Misfit
        if totals and not is_final and not self._units:
            said = self._whole(totals[0])
            if said not in (total, base) or (said == base and total != base):
                self._steps = []
                return branch.either(Topic.AMOUNT, totals[0], said, total)
        return total

    def _adjustment(self, phrase: Phrase, base: int, heads: Fraction) -> int:
        branch, quantity = self._branch, phrase.quantity
        assert quantity is not None
        if quantity.unit is Unit.PERCENT:
            assert quantity.value is not None
            if quantity.value > 100:
                raise Misfit
            return _rounded(base * quantity.value / 100)
        minor = abs(self._whole(phrase))
        if branch.sentence.has("each", phrase.start, phrase.end):
            return _rounded(minor * (self._multiplier if self._units else heads))
        if minor > base:
            branch.doubt(Topic.EXTRA, phrase)
        return minor

    def _check_counts(self, base: int) -> None:
        """`12 drinks` may be a second amount, unless it is small or the price is plainly one."""
        if self._units or not self._stated:
            return
        cover, first = self._cover, self._stated[0]
        for phrase in cover.all(Meaning.COUNT):
            assert phrase.quantity is not None
            count = phrase.quantity.value or 0
            is_larger = count * 10**self.currency.decimals >= base
            is_bare = first.quantity is not None and first.quantity.value is not None
            if phrase.start > first.start:
                is_apart = self._branch.sentence.has("plus", first.end, phrase.start) or (
                    self._branch.sentence.has("comma", first.end, phrase.start)
                )
                is_doubtful = count > _MOST_COUNT or (is_apart and count > _MOST_COUNT_ALONE)
            else:
                has_own_title = cover.title_words(first.end, first.end + 1)
                is_doubtful = count > _MOST_PLAIN_COUNT and bool(has_own_title)
            if is_doubtful or (is_bare and (is_larger or count > _MOST_COUNT)):
                self._branch.doubt(Topic.AMOUNT, replace(phrase, end=phrase.end + 1))

    def _whole(self, phrase: Phrase) -> int:
        assert phrase.quantity is not None
        return int(self.minor(phrase.quantity))

    def _typed(self, phrase: Phrase) -> str:
        assert phrase.quantity is not None
        typed = self._branch.sentence.line.quote(phrase.quantity.start, phrase.quantity.end)
        return typed.lstrip("+-−")


def _is_percent(phrase: Phrase) -> bool:
    return phrase.quantity is not None and phrase.quantity.unit is Unit.PERCENT


def _rounded(minor: Fraction) -> int:
    return math.floor(minor + Fraction(1, 2))


def _is_tail_of_word(branch: Branch, amount: Amount) -> bool:
    """The 12 of `3O+12`, typed with a letter for a zero."""
    line = branch.sentence.line
    sign = amount.start - (line[amount.start].key != "+")
    is_glued = line[sign].key in ("+", "*") and line[sign].glued and line[sign + 1].glued
    return is_glued and line.continues(sign - 1)
