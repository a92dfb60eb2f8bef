"""The days that members are away."""

from collections import defaultdict

from sqlalchemy import select

from domain.model.periods import Period
from domain.store.scope import Scope
from domain.store.tables import absences


async def during(scope: Scope, period: Period) -> dict[int, list[Period]]:
    """The absences that touch the period, by member."""
    rows = await scope.run(
        select(absences).where(
            absences.c.group_id == scope.group_id,
            absences.c.last_day >= period.first,
            absences.c.first_day <= period.last,
        )
    )
    found = defaultdict(list)
    for row in rows:
        found[row.member_id].append(Period(row.first_day, row.last_day))
    return found
