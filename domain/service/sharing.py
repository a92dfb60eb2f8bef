"""How much each sharer counts: their own weight, times their days present in a period."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction

from domain.model.expenses import Expense, Terms
from domain.model.periods import Period
from domain.model.splits import Portion
from domain.service import expenses
from domain.service.once import Act
from domain.service.work import Work
from domain.store import absences

Absences = Mapping[int, Sequence[Period]]

_ALL_TIME = Period(date.min, date.max)


async def weighed(
    work: Work, sharers: Iterable[Portion[int]], period: Period | None
) -> tuple[Portion[int], ...]:
    """A weight that was typed takes the place of the member's own."""
    away = await absences.during(work, period) if period else {}
    return tuple(_weighed(work, portion, period, away) for portion in sharers)


async def reweighed(
    work: Work, sharers: Iterable[Portion[int]], period: Period | None
) -> tuple[Portion[int], ...]:
    """Portions that were weighed before, with their days counted again."""
    return await weighed(work, map(_for_one_day, sharers), period)


async def outdated(work: Work, member_id: int) -> list[Expense]:
    """The expenses that count other days for the member than their absences now leave."""
    member_id = work.roster.successor(member_id).id
    same = work.roster.ids_of(member_id)
    away = (await absences.during(work, _ALL_TIME)).get(member_id, ())
    return [
        expense
        for expense in await absences.expenses_by_days(work, same)
        if (period := expense.terms.split.period)
        and any(
            portion.who in same and portion.days not in (None, period.days_outside(away))
            for portion in expense.terms.split.sharers
        )
    ]


async def share_again(work: Work, act: Act, shared: Iterable[Expense]) -> None:
    away = await absences.during(work, _ALL_TIME)

    def by_present_days(expense: Expense) -> Terms | None:
        split = expense.terms.split
        sharers = (_weighed(work, _for_one_day(p), split.period, away) for p in split.sharers)
        return None if expense.void else expense.terms.with_sharers(*sharers)

    numbers = [expense.number for expense in shared]
    await expenses.revise(work, act, numbers, by_present_days, ("share again", numbers))


def _weighed(
    work: Work, portion: Portion[int], period: Period | None, away: Absences
) -> Portion[int]:
    if not portion.shares_the_rest:
        return portion
    member = work.roster.successor(portion.who)
    weight = member.weight if portion.weight is None else portion.weight
    if period is None:
        return portion if weight == 1 else replace(portion, weight=weight)
    days = period.days_outside(away.get(member.id, ()))
    return replace(portion, weight=weight * days, days=days)


def _for_one_day(portion: Portion[int]) -> Portion[int]:
    """Zero days leave no trace of a weight, so the member's own stands in for it."""
    if not portion.shares_the_rest:
        return portion
    weight = Fraction(1) if portion.weight is None else portion.weight
    if portion.days is None:
        return replace(portion, weight=weight)
    return replace(portion, weight=weight / portion.days if portion.days else None, days=None)
