"""Prices for each person or each thing, and the counts that multiply them."""

import math
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from bot.language.sentence.choices import Branch, Misfit
from bot.language.sentence.grammar import COUNTS, UNIT_PRICES, Meaning
from bot.language.sentence.money import ExpenseMoney, rounded
from bot.language.sentence.phrases import Phrase
from bot.language.sentence.readings import Topic

# `3 pizzas` with no other number has probably lost its amount; `12 drinks` has not.
MOST_COUNT_ALONE = 4
# Up to this, a number before a plural counts things even if the amount has a title of its own.
_MOST_PLAIN_COUNT = 6
_MOST_COUNT = 30
_MOST_PLAIN_LABEL = 10


class UnitTotal(NamedTuple):
    minor: int
    working: str
    # Of the last price.
    multiplier: Fraction
    # Whether it is one price, for each of those who share.
    is_per_head: bool


def unit_total(branch: Branch, money: ExpenseMoney, heads: Fraction) -> UnitTotal:
    """Each price goes with the count before it, or failing that the count after it."""
    prices, counts = branch.cover.all(*UNIT_PRICES), branch.cover.all(*COUNTS)
    is_per_head = len(prices) == 1 and not counts
    total, steps, multiplier = Fraction(0), [], heads
    for price in prices:
        if branch.sentence.has("times", price.number.start, price.number.end):
            raise Misfit  # `3 x 12 each` is not 36 each
        own = [count for count in counts if count.start < price.start]
        own = own or counts * (price is prices[-1])
        counts = [count for count in counts if count not in own]
        multiplier = (
            _for_things(branch, price, own, heads) if own else _for_heads(branch, price, heads)
        )
        total += multiplier * money.whole(price)
        shown = round(Decimal(multiplier.numerator) / multiplier.denominator, 3).normalize()
        steps.append(f"{shown:f} × {money.typed(price)}")
    if total.denominator != 1 or counts:
        branch.doubt(Topic.AMOUNT, (counts or prices)[0])
    return UnitTotal(
        rounded(total), " + ".join(steps), multiplier, is_per_head and multiplier == heads
    )


def _for_heads(branch: Branch, price: Phrase, heads: Fraction) -> Fraction:
    if price.meaning in (Meaning.PER_THING, Meaning.PER_HEAD_AND_THING):
        raise Misfit
    # In a correction or on a bill, who shares is not known here.
    is_known = branch.sentence.needs_amount and not branch.context.sharers_tap
    # `beer 8 a piece` does not say that each had one.
    if branch.sentence.has("per_item", price.start, price.end):
        return branch.either(Topic.PER_HEAD, price, Fraction(1), heads)
    if not is_known or len(branch.cover.all(*UNIT_PRICES)) > 1:
        return branch.either(Topic.PER_HEAD, price, heads, Fraction(1))
    return next((said.count for said in branch.cover.all(Meaning.HEADS)), heads)


def _for_things(branch: Branch, price: Phrase, counts: list[Phrase], heads: Fraction) -> Fraction:
    meaning, numbers = price.meaning, [each.count for each in counts]
    count, is_duration = numbers[-1], counts[-1].meaning is Meaning.DURATION
    # `30 beers, 2 each` may count the beers that each had.
    if meaning is Meaning.EACH and 0 < price.count <= MOST_COUNT_ALONE and count >= 2 * heads:
        branch.doubt(Topic.AMOUNT, price)
    if len(numbers) > 1:
        together = (Fraction(math.prod(numbers)), Fraction(sum(numbers)))
        count = branch.either(Topic.PER_HEAD, price, *together, *numbers)
    if meaning is Meaning.PER_HEAD_AND_THING:
        return count * heads
    if meaning is Meaning.PER_THING or (
        not is_duration and (meaning is Meaning.EACH or count == heads)
    ):
        return count
    return branch.either(Topic.PER_HEAD, price, heads, count * heads, count)


def for_all_counted(branch: Branch, stated: int) -> int:
    """`3x beer 4` may give the price of one."""
    for phrase in branch.cover.all(Meaning.COUNT):
        if phrase.count > 1 and branch.sentence.has("times", phrase.start, phrase.end):
            return branch.either(Topic.PER_HEAD, phrase, stated, stated * int(phrase.count))
    return stated


def check_counts(branch: Branch, amount: Phrase) -> None:
    """`12 drinks` may be a second amount, unless it is small or the price is plainly one."""
    cover = branch.cover
    for phrase in cover.all(Meaning.COUNT):
        if phrase.start > amount.start:
            is_apart = branch.sentence.has("next_item", amount.end, phrase.start)
            most = MOST_COUNT_ALONE if is_apart else _MOST_COUNT
        elif cover.title_words(max(0, phrase.start - 1), phrase.start):
            most = MOST_COUNT_ALONE  # `taxi 15 drinks 30`
        elif cover.title_words(amount.end, amount.end + 1):
            most = _MOST_PLAIN_COUNT  # `15 drinks 30 taxi`
        else:
            most = _MOST_COUNT if amount.count else int(phrase.count)
        if phrase.count > most or 0 < amount.count <= phrase.count:
            branch.doubt(Topic.AMOUNT, replace(phrase, end=phrase.end + 1))


def check_labels(branch: Branch, amount: Phrase) -> None:
    """The first number of `pizza night 40, beer 12` or `rent 2025 plus wifi 30` is a price."""
    for label in branch.cover.all(Meaning.LABEL):
        gap = min(label.end, amount.end), max(label.start, amount.start)
        is_year = not label.quantity
        is_apart = branch.sentence.has("next_item", *gap) or (label.end == gap[0] and not is_year)
        if (
            is_apart
            and (is_year or label.count > _MOST_PLAIN_LABEL)
            and branch.cover.title_words(*gap)
        ):
            branch.doubt(Topic.AMOUNT, label)
