"""What an expense comes to: its amounts or unit prices, and then its tips and discounts."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from bot.language.sentence.choices import Branch, Misfit
from bot.language.sentence.covers import is_like_a_count
from bot.language.sentence.grammar import ADJUSTMENTS, UNIT_PRICES, Meaning
from bot.language.sentence.money import ExpenseMoney, rounded
from bot.language.sentence.phrases import Phrase
from bot.language.sentence.quantities import Quantity, Unit
from bot.language.sentence.readings import Topic
from bot.language.sentence.unit_prices import (
    MOST_COUNT_ALONE,
    check_counts,
    check_labels,
    for_all_counted,
    unit_total,
)
from domain.core.model import limits
from domain.core.model.money import Money
from domain.core.model.refusals import AmountIsZero, AmountTooLarge

_SIGNS = {Meaning.SURCHARGE: 1, Meaning.DISCOUNT: -1}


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
    cover = branch.cover
    leading = [each.number for each in cover.amounts + cover.all(*UNIT_PRICES)]
    leading = leading or [quantity for quantity, _ in implied]
    first = min((each.start for each in leading), default=len(branch.line))
    # In `delivery 47: Ben 20, Cleo 27`, nothing comes before the fee for it to be added to.
    if any(each.start < first for each in cover.all(Meaning.SURCHARGE)):
        raise Misfit
    if not leading:
        if cover.all(*ADJUSTMENTS):
            raise Misfit
        return None

    money.settle_currency(leading)
    base = _base(branch, money, heads, implied)
    total, steps = _adjusted(branch, money, base)
    if money.original and (steps or cover.all(*UNIT_PRICES)):
        raise Misfit
    if not total:
        raise AmountIsZero
    if abs(total) > limits.AMOUNT_MINOR:
        raise AmountTooLarge
    is_per_head = base.is_per_head and total == base.minor
    per_head = Money(int(total / heads), money.currency) if is_per_head else None
    start = base.working or " + ".join(map(money.typed, cover.all(Meaning.AMOUNT)))
    working = " ".join((start, *steps)) if steps and start else base.working
    return Price(Money(total, money.currency), base.minor, per_head, working)


def _base(
    branch: Branch, money: ExpenseMoney, heads: Fraction, implied: list[tuple[Quantity, int]]
) -> _Base:
    amounts, prices = branch.cover.amounts, branch.cover.all(*UNIT_PRICES)
    stated, working = _stated(branch, money, amounts) if amounts else (None, "")
    if stated is None and implied:
        stated = int(sum(abs(money.minor(quantity)) * count for quantity, count in implied))
    if not prices:
        assert stated is not None
        if amounts:
            check_counts(branch, amounts[0])
            check_labels(branch, amounts[0])
        return _Base(for_all_counted(branch, stated), heads, working)

    units = unit_total(branch, money, heads)
    worked = _Base(units.minor, units.multiplier, units.working, units.is_per_head)
    if stated in (None, units.minor):
        return worked
    assert stated is not None
    ends = sorted(phrase.end for phrase in amounts + prices)
    options = [_Base(stated, heads), _Base(stated + units.minor, heads)]
    if branch.sentence.has("plus", ends[0], ends[-1]):
        options.reverse()
    return branch.either(Topic.PER_HEAD, prices[0], *options, worked)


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
        raise Misfit

    minors = {phrase: money.whole(phrase) for phrase in amounts}
    totals = [phrase for phrase in amounts if phrase.meaning is Meaning.TOTAL]
    items = [phrase for phrase in amounts if phrase not in totals]
    if len(totals) > 1:
        raise Misfit
    # In `food 30: milk 10, bread 20` the first is the total. Without the colon it may be chance.
    first = amounts[0]
    if not totals and len(items) > 2 and 2 * minors[first] == sum(minors.values()):
        is_heading = branch.sentence.line[first.end].key in (":", "(")
        if is_heading or branch.either(Topic.AMOUNT, first, False, True):
            return minors[first], ""
    # A total is checked later, once any tip is on.
    is_divided = any(
        each.people and first.start < each.start < items[-1].start for each in branch.cover.phrases
    )
    if is_divided or (len(items) > 1 and not totals and not _are_items(branch, items)):
        branch.doubt(Topic.AMOUNT, items[-1])
    working = " + ".join(map(money.typed, items)) if len(items) > 1 else ""
    return sum(minors[phrase] for phrase in items), working


def _are_apart(branch: Branch, first: Phrase, second: Phrase) -> bool:
    """Unlike those of `20 30 pizza`, of which only one is money."""
    gap = first.end, second.start
    is_apart = branch.cover.title_words(*gap) or branch.sentence.has("next_item", *gap)
    return bool(is_apart) or first.meaning is not second.meaning


def _are_items(branch: Branch, items: list[Phrase]) -> bool:
    """`pizza 20 and beer 12`, where nothing is said of one that may not hold for the other."""
    cover, sentence = branch.cover, branch.sentence
    for phrase in cover.phrases:
        is_leading_payer = phrase.meaning is Meaning.PAYER and phrase.end <= items[0].start
        is_percent = phrase.quantity and phrase.quantity.unit is Unit.PERCENT
        if (
            is_percent
            or phrase.meaning is Meaning.REFUND
            or (phrase.people and not is_leading_payer)
        ):
            return False
    *gaps, last = ((first.end, second.start) for first, second in pairwise(items))
    is_list = all(cover.title_words(*gap) and sentence.has("next_item", *gap) for gap in gaps)
    return is_list and sentence.has("plus", *last) and bool(cover.title_words(last[0]))


def _adjusted(branch: Branch, money: ExpenseMoney, base: _Base) -> tuple[int, list[str]]:
    """With each tip, fee and discount. A percent is taken of the base."""
    cover, has, total, steps = branch.cover, branch.sentence.has, base.minor, []
    totals = [] if cover.all(*UNIT_PRICES) else cover.all(Meaning.TOTAL)
    # An amount that is called the total may have the tip in it.
    is_final = len(totals) == len(cover.amounts) == 1
    for phrase in cover.all(*ADJUSTMENTS):
        sign = _SIGNS.get(phrase.meaning, 0)
        # So may the amount of `dinner 66 (tip 6)`.
        is_remark = branch.sentence.line[phrase.start - 1].key == "("
        may_be_in = sign and (is_final or is_remark) and not has("adding", phrase.start, phrase.end)
        if may_be_in or phrase.meaning is Meaning.MAYBE_INCLUDED:
            sign = -1 if has("discount", phrase.start, phrase.end) else 1
            sign = branch.either(Topic.EXTRA, phrase, *((0, sign) if is_final else (sign, 0)))
        if not sign:
            continue
        if phrase.number.unit is Unit.PERCENT:
            # Next to a discount, a percent may be of what that leaves.
            is_mixed = total < base.minor or (sign < 0 and total > base.minor)
            of = branch.either(Topic.EXTRA, phrase, total, base.minor) if is_mixed else base.minor
            size = rounded(of * phrase.count / 100)
        else:
            size = abs(money.whole(phrase))
            size = (
                rounded(size * base.multiplier) if has("each", phrase.start, phrase.end) else size
            )
        # Unless it is said to be added, a large fee is likelier a price or the total.
        if size * (1 if has("adding", phrase.start, phrase.end) else 2) >= base.minor:
            branch.doubt(Topic.EXTRA, phrase)
        total += sign * size
        steps.append(f"{'+' if sign > 0 else '−'} {money.typed(phrase)}")
    if steps and (base.minor <= 0 or total <= 0):
        raise Misfit
    if totals and not is_final and (said := money.whole(totals[0])) != total:
        return branch.either(Topic.AMOUNT, totals[0], (said, []), (total, steps))
    return total, steps
