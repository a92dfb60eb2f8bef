"""Which of a line's numbers is the amount of the expense."""

from dataclasses import dataclass, replace

from bot.parsing.ambiguities import YES, IsRefund, WhichAmount
from bot.parsing.amounts import Amount, scan_amount
from bot.parsing.line import Line
from bot.parsing.tokens import Kind
from bot.parsing.unreadable import AmountPerHead, TooManyNumbers, UnequalAmounts, UnmarkedPart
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
        first = self.first.money(context.currency, context)
        charged = first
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
    if line.after(Term.EACH, total.end):
        raise AmountPerHead
    # One question settles every line of a list whose bullets are dashes.
    if line[total.start - 1].key == "-" and total.start == 1:
        if IsRefund("-").answer(line.context) == YES:
            total = replace(total, first=replace(total.first, figure=total.first.figure.negated()))
    line.take(total.start, total.end)
    return total


def _candidates(line: Line, described: set[int]) -> list[Total]:
    candidates: list[Total] = []
    resume = 0
    for at in line.untaken():
        if at < resume or at in described or line.continues(at):
            continue
        if line[at].kind is Kind.NUMBER and line[at - 1].key in ("#", "№") and line[at].glued:
            continue
        if first := scan_amount(line, at):
            charged = scan_amount(line, first.end + 1) if line[first.end].key == "=" else None
            candidates.append(Total(first, charged))
            resume = candidates[-1].end
            if len(candidates) > _MOST_CANDIDATES:
                raise TooManyNumbers
    return candidates


def _choose(line: Line, candidates: list[Total]) -> Total:
    """In `2 pizzas €30` the currency tells which number is money."""
    priced = [total for total in candidates if total.first.signs or total.charged]
    if len(priced) == 1 and not _is_in_dispute(line, priced[0], candidates):
        return priced[0]
    if len(candidates) == 1:
        return candidates[0]
    figures = tuple(line.quote(total.start, total.end) for total in candidates)
    return candidates[int(WhichAmount(str(line), figures).answer(line.context))]


def _is_in_dispute(line: Line, priced: Total, candidates: list[Total]) -> bool:
    """The sign of `table 5 czk 850` may be the next number's, and `2 pounds` may be a weight."""
    return any(sign.may_be_text for sign in priced.first.signs) or (
        not line[priced.end - 1].glued and any(other.start == priced.end for other in candidates)
    )


def _unmarked(line: Line, total: Total) -> UnmarkedPart:
    return UnmarkedPart(line.quote(total.start - 1, total.end))
