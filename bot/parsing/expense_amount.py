"""Which of a line's numbers is the amount of the expense."""

from dataclasses import dataclass, replace

from bot.parsing.ambiguities import YES, IsRefund, WhichAmount
from bot.parsing.amounts import Amount, scan_amount
from bot.parsing.currencies import is_meant, scan_sign
from bot.parsing.line import Line
from bot.parsing.slang import with_slang
from bot.parsing.tokens import Kind
from bot.parsing.unreadable import (
    AmountPerHead,
    BadNumber,
    TooManyNumbers,
    UnequalAmounts,
    UnmarkedPart,
)
from bot.parsing.vocabulary import Term
from domain.model.money import Money
from domain.model.refusals.money import AmountIsZero

_MOST_CANDIDATES = 8


@dataclass(frozen=True, slots=True)
class Total:
    """`850 czk`, or `850 czk = 35.12 eur` with what was `charged` for it."""

    first: Amount
    charged: Amount | None = None

    @property
    def start(self) -> int:
        return self.first.start

    @property
    def end(self) -> int:
        return (self.charged or self.first).end

    def money(self, line: Line) -> tuple[Money, Money | None]:
        """The amount to record, and the original if there is one."""
        context = line.context
        charged = first = self.first.money(context.currency, context)
        if self.charged:
            charged = self.charged.money(context.group_currency or context.currency, context)
        if not first.minor or not charged.minor:
            raise AmountIsZero
        if first.minor < 0 or charged.minor < 0:
            first, charged = -abs(first), -abs(charged)
        if charged.currency != first.currency:
            return charged, first
        if charged != first:
            raise UnequalAmounts(line.quote(self.start, self.end))
        return first, None


def take_total(line: Line, described: set[int], name_ends: set[int]) -> Total | None:
    """The numbers at `described` are no amounts; those at `name_ends` follow someone's name."""
    candidates = _candidates(line, described)
    if not candidates:
        return None
    after_names = [total for total in candidates if total.start in name_ends]
    if len(after_names) > 1:
        raise _unmarked(line, after_names[0])

    total = _choose(line, candidates)
    for other in after_names:
        if other is not total and line[other.end].kind is not Kind.WORD:
            raise _unmarked(line, other)
    if _is_tail_of_sum(line, total.start):
        raise BadNumber(line.quote(total.start - 1, total.end))
    if not total.charged:
        total = Total(with_slang(line, total.first))
    if _is_per_head(line, total):
        raise AmountPerHead
    line.take(total.start, total.end)

    first = total.first
    # The key is the dash alone, so one answer settles every line of a bulleted list.
    if first.start == 1 and line[0].key == "-" and IsRefund("-").answer(line.context) == YES:
        first = replace(first, figure=first.figure.negated())
    if not first.signs and not total.charged:
        first = _with_stray_sign(line, first)
    return Total(first, total.charged)


def _candidates(line: Line, described: set[int]) -> list[Total]:
    candidates: list[Total] = []
    resume = 0
    for at in line.untaken():
        is_label = line[at].glued and line.quote(at - 1, at) in ("#", "№")
        if at < resume or at in described or is_label or line.continues(at):
            continue
        if first := scan_amount(line, at):
            charged = scan_amount(line, first.end + 1) if line[first.end].key == "=" else None
            candidates.append(Total(first, charged))
            resume = candidates[-1].end
            # The currency of `table 5 czk 850` goes with whichever number is the amount.
            last = line[resume - 1]
            resume -= last.kind is not Kind.NUMBER and not last.glued
            if len(candidates) > _MOST_CANDIDATES:
                raise TooManyNumbers
    return candidates


def _choose(line: Line, candidates: list[Total]) -> Total:
    """In `2 pizzas €30` the currency tells which number is money."""
    if len(candidates) == 1:
        return candidates[0]
    priced = [total for total in candidates if total.first.signs or total.charged]
    if len(priced) == 1 and not _may_be_title(line, priced[0], candidates):
        return priced[0]
    figures = tuple(line.quote(total.start, total.end) for total in candidates)
    return candidates[int(WhichAmount(str(line), figures).answer(line.context))]


def _may_be_title(line: Line, priced: Total, candidates: list[Total]) -> bool:
    """`Euro 2024 tickets 30`, `50 €10 vouchers`, `5 euro shake 12` and `20 cable 6 ft`."""
    if line[priced.start].kind is Kind.WORD and not line[priced.start + 1].glued:
        return True
    if priced is not candidates[0] and line[priced.end].kind is Kind.WORD:
        return True
    is_last = priced is candidates[-1]
    return any(
        sign.may_be_text or (sign.typed.isalpha() and len(sign.typed) > 3 and not is_last)
        for sign in priced.first.signs
    )


def _is_per_head(line: Line, total: Total) -> bool:
    """`10 each`, `по 10` or `10 tickets each`, but not `30 beers, two each` or `each week`."""
    if line.after(Term.EACH, total.end) or line.after(Term.APIECE, total.start - 1):
        return True
    for at in line.untaken():
        if end := line.after(Term.EACH, at):
            is_counted = line[at - 1].kind is Kind.NUMBER or line.after(Term.NUMBER_WORD, at - 1)
            if not is_counted and line[end].kind is not Kind.WORD:
                return True
    return False


def _is_tail_of_sum(line: Line, at: int) -> bool:
    """The 12 of `3O+12`, typed with a letter for a zero."""
    sign = at if line[at].key == "+" else at - 1
    return line[sign].key in ("+", "*") and line[sign].glued and line[sign + 1].glued


def _with_stray_sign(line: Line, amount: Amount) -> Amount:
    """`850 taxi czk` is asked about, so that it does not pass as the group's currency."""
    own = line.context.currency
    for at in line.untaken():
        found = scan_sign(line, at)
        if not found or found[0].may_be_text or line.continues(at) or line.continues(found[1]):
            continue
        sign = found[0]._replace(may_be_text=True)
        if not sign.usual or (own and sign.fits(own)):
            continue
        if is_meant(sign, line.context):
            line.take(at, found[1])
            return replace(amount, signs=(sign,))
    return amount


def _unmarked(line: Line, total: Total) -> UnmarkedPart:
    return UnmarkedPart(line.quote(total.start - 1, total.end))
