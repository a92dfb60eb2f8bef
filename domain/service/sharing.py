"""How much each sharer counts: their own weight, times their days present in a period."""

from collections.abc import Iterable
from dataclasses import replace

from domain.model.periods import Period
from domain.model.splits import Portion
from domain.service.work import Work
from domain.store import absences


async def weighed(
    work: Work, sharers: Iterable[Portion[int]], period: Period | None
) -> tuple[Portion[int], ...]:
    """A weight that was typed takes the place of the member's own."""
    away = await absences.during(work, period) if period else {}

    def weigh(portion: Portion[int]) -> Portion[int]:
        weight = work.roster[portion.who].weight if portion.weight is None else portion.weight
        if period:
            weight *= period.days_outside(away.get(portion.who, ()))
        return portion if weight == 1 and not period else replace(portion, weight=weight)

    return tuple(weigh(portion) if portion.shares_the_rest else portion for portion in sharers)
