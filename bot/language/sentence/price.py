"""What an expense comes to: its amounts, or unit prices and counts, plus tips and discounts."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from bot.language.sentence.branches import Branch, Inconsistent
from bot.language.sentence.grammar import ADJUSTMENTS, COUNTS, UNIT_PRICES, Meaning
from bot.language.sentence.money import ExpenseMoney, rounded
from bot.language.sentence.parses import is_like_a_count
from bot.language.sentence.phrases import Phrase
from bot.language.sentence.quantities import Quantity, QuantityKind
from bot.language.sentence.readings import Topic
from domain.core.model import limits
from domain.core.model.money import Money
from domain.core.model.refusals import AmountIsZero, AmountTooLarge

_SIGNS = {Meaning.SURCHARGE: 1, Meaning.DISCOUNT: -1}
# `3 pizzas` with no other number has probably lost its amount; `12 drinks` has not.
MOST_COUNT_ALONE = 4
# Up to this, a number before a plural counts things even if the amount has a title of its own.
_MOST_PLAIN_COUNT = 6
_MOST_COUNT = 30
_MOST_PLAIN_LABEL = 10
# So many first letters are the same in every form of a noun.
_STEM_LETTERS = 3


@dataclass(frozen=True, slots=True)
class Price:
    amount: Money
    # Before any tip or discount, in minor units.
    base: int
    per_head: Money | None
    # Such as `60 + 10%`. Empty if the amount was typed.
    working: str


@dataclass(frozen=True, slots=True)
class _Base:
    minor: int
    # How many times a fee for each is paid.
    multiplier: Fraction
    working: str = ""
    is_per_head: bool = False


def price_of(
    branch: Branch, money: ExpenseMoney, heads: Fraction, implied: list[tuple[Quantity, int]]
) -> Price | None:
    """`implied` are amounts that add up to the price if none is stated, each with a count."""
    parse = branch.parse
    leading = [each.number for each in parse.amounts + parse.all(*UNIT_PRICES)]
    leading = leading or [quantity for quantity, _ in implied]
    first = min((each.start for each in leading), default=len(branch.line))
    # In `delivery 47: Ben 20, Cleo 27`, nothing comes before the fee for it to be added to.
    if any(each.start < first for each in parse.all(Meaning.SURCHARGE)):
        raise Inconsistent
    if not leading:
        if parse.all(*ADJUSTMENTS):
            raise Inconsistent
        return None

    money.settle_currency(leading)
    base = _base(branch, money, heads, implied)
    total, steps = _adjusted(branch, money, base)
    if money.original and (steps or parse.all(*UNIT_PRICES)):
        raise Inconsistent
    if not total:
        raise AmountIsZero
    if abs(total) > limits.AMOUNT_MINOR:
        raise AmountTooLarge
    is_per_head = base.is_per_head and total == base.minor
    per_head = Money(int(total / heads), money.currency) if is_per_head else None
    start = base.working or " + ".join(map(money.typed, parse.all(Meaning.AMOUNT)))
    working = " ".join((start, *steps)) if steps and start else base.working
    return Price(Money(total, money.currency), base.minor, per_head, working)


def _base(
    branch: Branch, money: ExpenseMoney, heads: Fraction, implied: list[tuple[Quantity, int]]
) -> _Base:
    amounts, prices = branch.parse.amounts, branch.parse.all(*UNIT_PRICES)
    stated, working = _stated(branch, money, amounts) if amounts else (None, "")
    if stated is None and implied:
        stated = int(sum(abs(money.minor(quantity)) * count for quantity, count in implied))
    if not prices:
        assert stated is not None
        if amounts:
            _check_counts(branch, amounts[0])
            _check_labels(branch, amounts[0])
        return _Base(_for_all_counted(branch, stated), heads, working)

    units = _unit_total(branch, money, heads)

    if stated in (None, units.minor):
        return units
    assert stated is not None
    ends = sorted(phrase.end for phrase in amounts + prices)
    options = [_Base(stated, heads), _Base(stated + units.minor, heads)]
    if branch.sentence.has("plus", ends[0], ends[-1]):
        options.reverse()
    return branch.either(Topic.PER_HEAD, prices[0], *options, units)


def _stated(branch: Branch, money: ExpenseMoney, amounts: list[Phrase]) -> tuple[int, str]:
    """Several amounts are a sum, or a total and what it is made of."""
    if len(amounts) == 1:
        (phrase,) = amounts
        minor = money.sole_amount(phrase)
        is_slang = phrase.end not in branch.line.untaken()
        if not is_slang and is_like_a_count(branch.sentence, phrase, MOST_COUNT_ALONE):
            branch.doubt(Topic.AMOUNT, replace(phrase, end=phrase.end + 1))
        return minor, ""
    if any(phrase.charged for phrase in amounts) or not all(
        _are_apart(branch, *pair) for pair in pairwise(amounts)
    ):
        raise Inconsistent

    minors = {phrase: money.whole(phrase) for phrase in amounts}
    totals = [phrase for phrase in amounts if phrase.meaning is Meaning.TOTAL]
    items = [phrase for phrase in amounts if phrase not in totals]
    if len(totals) > 1:
        raise Inconsistent
    # In `food 30: milk 10, bread 20` the first is the total. Without the colon it may be chance.
    first = amounts[0]
    if not totals and len(items) > 2 and 2 * minors[first] == sum(minors.values()):
        is_heading = branch.sentence.line[first.end].key in (":", "(")
        if is_heading or branch.either(Topic.AMOUNT, first, False, True):
            return minors[first], ""
    # A total is checked later, once any tip is on.
    is_divided = any(
        each.people and first.start < each.start < items[-1].start for each in branch.parse.phrases
    )
    if is_divided or (len(items) > 1 and not totals and not _are_items(branch, items)):
        branch.doubt(Topic.AMOUNT, items[-1])
    working = " + ".join(map(money.typed, items)) if len(items) > 1 else ""
    return sum(minors[phrase] for phrase in items), working


def _are_apart(branch: Branch, first: Phrase, second: Phrase) -> bool:
    """Unlike those of `20 30 pizza`, of which only one is money."""
    gap = first.end, second.start
    is_apart = branch.parse.title_words(*gap) or branch.sentence.has("next_item", *gap)
    return bool(is_apart) or first.meaning is not second.meaning


def _are_items(branch: Branch, items: list[Phrase]) -> bool:
    """`pizza 20 and beer 12`, where nothing is said of one that may not hold for the other."""
    parse, sentence = branch.parse, branch.sentence
    for phrase in parse.phrases:
        is_leading_payer = phrase.meaning is Meaning.PAYER and phrase.end <= items[0].start
        is_percent = phrase.quantity and phrase.quantity.unit is QuantityKind.PERCENT
        if (
            is_percent
            or phrase.meaning is Meaning.REFUND
            or (phrase.people and not is_leading_payer)
        ):
            return False
    *gaps, last = ((first.end, second.start) for first, second in pairwise(items))
    is_list = all(parse.title_words(*gap) and sentence.has("next_item", *gap) for gap in gaps)
    return is_list and sentence.has("plus", *last) and bool(parse.title_words(last[0]))


def _is_bare_fraction(branch: Branch, phrase: Phrase) -> bool:
    """The half of `30 pizza and a half` need not be of the price."""
    is_named = branch.says("percent", phrase) or branch.says("fee", phrase)
    return phrase.number.unit is QuantityKind.PERCENT and not is_named


def _adjusted(branch: Branch, money: ExpenseMoney, base: _Base) -> tuple[int, list[str]]:
    """With each tip, fee and discount. A percent is taken of the base."""
    parse, total, steps = branch.parse, base.minor, []
    totals = [] if parse.all(*UNIT_PRICES) else parse.all(Meaning.TOTAL)
    # An amount that is called the total may have the tip in it.
    is_final = len(totals) == len(parse.amounts) == 1
    for phrase in parse.all(*ADJUSTMENTS):
        sign = _SIGNS.get(phrase.meaning, 0)
        # So may the amount of `dinner 66 (tip 6)`.
        is_remark = branch.sentence.line[phrase.start - 1].key == "("
        may_be_in = sign and (is_final or is_remark) and not branch.says("adding", phrase)
        if may_be_in or phrase.meaning is Meaning.MAYBE_INCLUDED:
            sign = -1 if branch.says("discount", phrase) else 1
            sign = branch.either(Topic.EXTRA, phrase, *((0, sign) if is_final else (sign, 0)))
        elif sign > 0 and _is_bare_fraction(branch, phrase):
            sign = branch.either(Topic.EXTRA, phrase, 0, sign)
        if not sign:
            continue
        if phrase.number.unit is QuantityKind.PERCENT:
            # Next to a discount, a percent may be of what that leaves.
            is_mixed = total < base.minor or (sign < 0 and total > base.minor)
            of = branch.either(Topic.EXTRA, phrase, total, base.minor) if is_mixed else base.minor
            size = rounded(of * phrase.count / 100)
        else:
            size = abs(money.whole(phrase))
            size = rounded(size * base.multiplier) if branch.says("each", phrase) else size
        # Unless it is said to be added, a large fee is likelier a price or the total.
        if size * (1 if branch.says("adding", phrase) else 2) >= base.minor:
            branch.doubt(Topic.EXTRA, phrase)
        total += sign * size
        steps.append(f"{'+' if sign > 0 else '−'} {money.typed(phrase)}")
    if steps and (base.minor <= 0 or total <= 0):
        raise Inconsistent
    if totals and not is_final and (said := money.whole(totals[0])) != total:
        return branch.either(Topic.AMOUNT, totals[0], (said, []), (total, steps))
    return total, steps


def _unit_total(branch: Branch, money: ExpenseMoney, heads: Fraction) -> _Base:
    """Each price goes with the count before it, or failing that the count after it."""
    prices, counts = branch.parse.all(*UNIT_PRICES), branch.parse.all(*COUNTS)
    is_per_head = len(prices) == 1 and not counts
    total, steps, multiplier = Fraction(0), [], heads
    for price in prices:
        if branch.says("times", price.number):
            raise Inconsistent  # `3 x 12 each` is not 36 each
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
    return _Base(rounded(total), multiplier, " + ".join(steps), is_per_head and multiplier == heads)


def _for_heads(branch: Branch, price: Phrase, heads: Fraction) -> Fraction:
    if price.meaning in (Meaning.PER_THING, Meaning.PER_HEAD_AND_THING):
        raise Inconsistent
    # In a correction or on a bill, who shares is not known here.
    is_known = branch.sentence.needs_amount and not branch.context.sharers_tap
    # `beer 8 a piece` does not say that each had one.
    if branch.says("per_item", price):
        return branch.either(Topic.PER_HEAD, price, Fraction(1), heads)
    if not is_known or len(branch.parse.all(*UNIT_PRICES)) > 1:
        return branch.either(Topic.PER_HEAD, price, heads, Fraction(1))
    return next((said.count for said in branch.parse.all(Meaning.HEADS)), heads)


def _for_things(branch: Branch, price: Phrase, counts: list[Phrase], heads: Fraction) -> Fraction:
    meaning, numbers = price.meaning, [each.count for each in counts]
    count, is_duration = numbers[-1], counts[-1].meaning is Meaning.DURATION
    # `30 beers, 2 each` may count the beers that each had.
    if meaning is Meaning.EACH and 0 < price.count <= MOST_COUNT_ALONE and count >= 2 * heads:
        branch.doubt(Topic.AMOUNT, price)
    # `Ben owes 6 at 9.30` does not say that anything was counted.
    is_bare = counts[-1].meaning is Meaning.COUNT and not branch.parse.title_words()
    if meaning is Meaning.PER_THING and is_bare:
        branch.doubt(Topic.AMOUNT, counts[-1])
    if len(numbers) > 1:
        together = (Fraction(math.prod(numbers)), Fraction(sum(numbers)))
        count = branch.either(Topic.PER_HEAD, price, *together, *numbers)
    if meaning is Meaning.PER_HEAD_AND_THING:
        return count * heads
    if meaning is Meaning.PER_THING and _may_be_for_all(branch, price):
        return branch.either(Topic.PER_HEAD, price, Fraction(1), count)
    if meaning is Meaning.PER_THING or (
        not is_duration and (meaning is Meaning.EACH or count == heads)
    ):
        return count
    return branch.either(Topic.PER_HEAD, price, heads, count * heads, count)


def _may_be_for_all(branch: Branch, price: Phrase) -> bool:
    """`2 билета 900 за кино` has the form of `2 билета 900 за билет`, but names another thing."""
    line, has, last = branch.line, branch.sentence.has, price.end - 1
    is_unit = any(has(name, last, price.end) for name in ("per_item", "time_unit", "measure"))
    if is_unit or has("at", price.start, price.number.start):
        return False
    stem = line[last].key[:_STEM_LETTERS]
    is_counted = any(line[at].key.startswith(stem) for at in range(len(line)) if at != last)
    return has("per_or_for", price.number.end, last) and not is_counted


def _for_all_counted(branch: Branch, stated: int) -> int:
    """`3x beer 4` may give the price of one."""
    for phrase in branch.parse.all(Meaning.COUNT):
        if phrase.count > 1 and branch.says("times", phrase):
            return branch.either(Topic.PER_HEAD, phrase, stated, stated * int(phrase.count))
    return stated


def _check_counts(branch: Branch, amount: Phrase) -> None:
    """`12 drinks` may be a second amount, unless it is small or the price is plainly one."""
    parse = branch.parse
    for phrase in parse.all(Meaning.COUNT):
        if phrase.start > amount.start:
            is_apart = branch.sentence.has("next_item", amount.end, phrase.start)
            most = MOST_COUNT_ALONE if is_apart else _MOST_COUNT
        elif parse.title_words(max(0, phrase.start - 1), phrase.start):
            most = MOST_COUNT_ALONE  # `taxi 15 drinks 30`
        elif parse.title_words(amount.end, amount.end + 1):
            most = _MOST_PLAIN_COUNT  # `15 drinks 30 taxi`
        else:
            most = _MOST_COUNT if amount.count else int(phrase.count)
        if phrase.count > most or 0 < amount.count <= phrase.count:
            branch.doubt(Topic.AMOUNT, replace(phrase, end=phrase.end + 1))


def _check_labels(branch: Branch, amount: Phrase) -> None:
    """The first number of `pizza night 40, beer 12` or `rent 2025 plus wifi 30` is a price."""
    for label in branch.parse.all(Meaning.LABEL):
        gap = min(label.end, amount.end), max(label.start, amount.start)
        is_year = not label.quantity
        is_apart = branch.sentence.has("next_item", *gap) or (label.end == gap[0] and not is_year)
        if (
            is_apart
            and (is_year or label.count > _MOST_PLAIN_LABEL)
            and branch.parse.title_words(*gap)
        ):
            branch.doubt(Topic.AMOUNT, label)
