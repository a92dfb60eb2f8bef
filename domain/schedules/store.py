"""Repeating expenses. A schedule's row is locked before the keys of its occurrences."""

from datetime import date, datetime, time, tzinfo

from pydantic import TypeAdapter
from sqlalchemy import (
    BigInteger,
    Boolean,
    Date,
    Executable,
    Integer,
    Table,
    Text,
    bindparam,
    func,
    select,
    true,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB, insert
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model.periods import Period
from domain.core.model.text import folded
from domain.core.store.clock import NOW
from domain.core.store.scope import AnyRow, Scope
from domain.core.store.tables import Moment, key, metadata, optional, required
from domain.expenses.model.expenses import Expense, Split, Terms
from domain.expenses.store.expenses import expenses, load_where
from domain.schedules.model.recurrence import Frequency, Recurrence
from domain.schedules.model.schedules import Schedule

schedules = Table(
    "schedules",
    metadata,
    key("group_id", BigInteger),
    key("number", Integer),
    required("version", Integer),
    required("frequency", Text),
    required("first_day", Date),
    optional("until_day", Date),
    optional("posted_day", Date),
    optional("next_day", Date),
    optional("due_at", Moment),
    required("paused", Boolean),
    required("leaver_ids", ARRAY(BigInteger)),
    required("title", Text),
    required("currency", Text),
    required("amount_minor", BigInteger),
    optional("category", Text),
    required("split", JSONB),
    optional("author_id", BigInteger),
    required("every", Integer),
    required("weekdays", ARRAY(Integer)),
    optional("month_day", Integer),
    required("awaited", JSONB),
)

_SPLIT = TypeAdapter(Split)
_AWAITED = TypeAdapter(tuple[Terms, ...])
_DUE = (
    select(schedules.c.group_id, schedules.c.number)
    .where(schedules.c.due_at <= NOW)
    .order_by(schedules.c.due_at, schedules.c.number)
)

_IN_GROUP = select(schedules).filter_by(group_id=bindparam("group")).order_by(schedules.c.number)
_UNENDED = _IN_GROUP.where(schedules.c.next_day.is_not(None))
_NUMBERED = _IN_GROUP.where(schedules.c.number == bindparam("wanted", type_=BigInteger))
_UNENDED_LOCKED = _UNENDED.with_for_update(key_share=True)
_NUMBERED_LOCKED = _NUMBERED.with_for_update(key_share=True)


async def load(scope: Scope) -> list[Schedule]:
    return await _loaded(scope, _IN_GROUP)


async def unended(scope: Scope, *, lock: bool = False) -> list[Schedule]:
    return await _loaded(scope, _UNENDED_LOCKED if lock else _UNENDED)


async def find(scope: Scope, number: int, *, lock: bool = False) -> Schedule | None:
    found = await _loaded(scope, _NUMBERED_LOCKED if lock else _NUMBERED, wanted=number)
    return next(iter(found), None)


async def last_number(scope: Scope) -> int:
    last = select(func.max(schedules.c.number)).where(schedules.c.group_id == scope.group_id)
    return (await scope.run(last)).scalar() or 0


async def save(scope: Scope, schedule: Schedule, zone: tzinfo) -> None:
    """It comes due at midnight in `zone`."""
    terms, day = schedule.terms, schedule.next_day
    row = {
        "version": schedule.version,
        "frequency": schedule.recurrence.frequency,
        "first_day": schedule.recurrence.first,
        "until_day": schedule.recurrence.until,
        "every": schedule.recurrence.every,
        "weekdays": list(schedule.recurrence.weekdays),
        "month_day": schedule.recurrence.month_day,
        "posted_day": schedule.posted_day,
        "next_day": day,
        "due_at": datetime.combine(day, time.min, zone) if day and schedule.is_running else None,
        "paused": schedule.paused,
        "leaver_ids": list(schedule.leaver_ids),
        "title": terms.title,
        "currency": terms.amount.currency.code,
        "amount_minor": terms.amount.minor,
        "category": terms.category,
        "split": _SPLIT.dump_python(terms.split, mode="json", exclude_defaults=True),
        "author_id": schedule.author_id,
        "awaited": _AWAITED.dump_python(schedule.awaited, mode="json", exclude_defaults=True),
    }
    new = insert(schedules).values(group_id=scope.group_id, number=schedule.number, **row)
    await scope.run(new.on_conflict_do_update(index_elements=["group_id", "number"], set_=row))


async def due(connection: AsyncConnection) -> dict[int, list[int]]:
    """By group, the numbers of the schedules whose day has come."""
    rows = await connection.execute(_DUE)
    by_group: dict[int, list[int]] = {}
    for group_id, number in rows:
        by_group.setdefault(group_id, []).append(number)
    return by_group


async def latest_expense_titled(
    scope: Scope, title: str, period: Period, but_origin: str | None = None
) -> Expense | None:
    columns = expenses.c
    found = await load_where(
        scope,
        columns.day.between(period.first, period.last),
        func.strpos(columns.folded_text, folded(title)) > 0,
        columns.origin.is_distinct_from(but_origin) if but_origin else true(),
    )
    alike = (each for each in found if folded(each.terms.title) == folded(title) and not each.void)
    return max(alike, key=lambda each: (each.terms.day, each.number), default=None)


async def expense_from(scope: Scope, origin: str, day: date) -> Expense | None:
    found = await load_where(scope, expenses.c.origin == origin, expenses.c.day == day)
    return found[-1] if found else None


async def _loaded(scope: Scope, query: Executable, **values: object) -> list[Schedule]:
    rows = await scope.run(query, group=scope.group_id, **values)
    return [_schedule(scope, row) for row in rows]


def _schedule(scope: Scope, row: AnyRow) -> Schedule:
    amount = scope.money(row.amount_minor, row.currency)
    return Schedule(
        number=row.number,
        recurrence=Recurrence(
            Frequency(row.frequency),
            row.first_day,
            row.until_day,
            row.every,
            tuple(row.weekdays),
            row.month_day,
        ),
        terms=Terms(
            row.title, amount, row.first_day, _SPLIT.validate_python(row.split), row.category
        ),
        author_id=row.author_id,
        next_day=row.next_day,
        posted_day=row.posted_day,
        paused=row.paused,
        leaver_ids=tuple(row.leaver_ids),
        version=row.version,
        awaited=_AWAITED.validate_python(row.awaited),
    )
