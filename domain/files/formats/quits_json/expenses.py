"""Expenses and schedules, from their records."""

from domain.core.model import limits
from domain.core.model.members import Roster
from domain.core.model.money import Currencies, Money
from domain.core.model.periods import Period
from domain.expenses.model.expenses import Division, Expense, Split, Terms, divide
from domain.expenses.model.splits import Portion, Share
from domain.files.formats.contents import split_like, start_of
from domain.files.formats.quits_json import schema
from domain.files.model.snapshot import UNPOSTED
from domain.schedules.model.recurrence import Frequency, Recurrence
from domain.schedules.model.schedules import Schedule, check


def require(condition: bool) -> None:
    if not condition:
        raise ValueError("the export contradicts itself")


def expense_of(
    stated: schema.Version, number: int, version: int, roster: Roster, currencies: Currencies
) -> Expense:
    amount = Money(stated.amount_minor, currencies[stated.currency])
    paid = {roster[part.member].id: part.amount_minor for part in stated.paid}
    shares = {roster[p.member].id: Share(p.amount_minor, p.rounding) for p in stated.shares}
    used = {sharer: share.minor for sharer, share in shares.items()}
    require(len(paid) == len(stated.paid) and len(shares) == len(stated.shares))
    require(sum(paid.values()) == amount.minor == sum(used.values()))
    require(all(minor * amount.minor >= 0 for minor in (*paid.values(), *used.values())))

    split = _split(stated.split, currencies) if stated.split else split_like(paid, used)
    terms = Terms(stated.title, amount, stated.date, split, stated.category or None, stated.trip)
    # The next edit divides by the split, so that must give these amounts, rounding aside.
    divided = divide(terms, {})
    require(divided.paid.keys() == paid.keys() and divided.shares.keys() == used.keys())
    slack = 1 + len(split.payers) - len(paid) + len(split.sharers) - len(used)
    require(all(abs(divided.paid[who] - minor) <= slack for who, minor in paid.items()))
    require(all(abs(divided.shares[who].minor - minor) <= slack for who, minor in used.items()))

    recorded_at = stated.recorded_at or start_of(stated.date)
    return Expense(
        number=number,
        terms=terms,
        division=Division(paid, shares),
        entry_id=None if stated.void else UNPOSTED,
        author_id=stated.author,
        origin=None,
        recorded_at=recorded_at,
        changed_by=stated.changed_by if stated.changed_at else stated.author,
        changed_at=stated.changed_at or recorded_at,
        version=version,
        was_added_in_private=stated.added_in_private,
    )


def schedule_of(stated: schema.Schedule, roster: Roster, currencies: Currencies) -> Schedule:
    amount = Money(stated.amount_minor, currencies[stated.currency])
    split = _split(stated.split, currencies)
    terms = Terms(stated.title, amount, stated.first, split, stated.category or None)
    awaited = tuple(
        Terms(
            each.title,
            Money(0, currencies[each.currency]),
            each.date,
            _split(each.split, currencies),
            each.category or None,
        )
        for each in stated.awaited
    )
    for each in (terms, *awaited):
        check(each)
        require(all(member_id in roster for member_id, _ in each.accounts))
    require(len({each.day for each in awaited}) == len(awaited))
    require(all(stated.posted is not None and each.day <= stated.posted for each in awaited))
    require(not (stated.next and stated.posted) or stated.next > stated.posted)
    require(not stated.weekdays or stated.frequency is Frequency.WEEKLY)
    require(not stated.month_day or stated.frequency is Frequency.MONTHLY)
    days = stated.every, tuple(sorted(stated.weekdays)), stated.month_day
    recurrence = Recurrence(stated.frequency, stated.first, stated.until, *days)
    return Schedule(
        0,
        recurrence,
        terms,
        stated.author,
        stated.next,
        stated.posted,
        stated.paused,
        awaited=awaited,
    )


def _split(stated: schema.Split, currencies: Currencies) -> Split:
    period = Period(stated.period.first, stated.period.last) if stated.period else None
    require(period is None or 0 < period.days <= limits.PERIOD_DAYS)
    require(not stated.debt or len(stated.payers) == len(stated.sharers) == 1)
    original = stated.original
    return Split(
        payers=tuple(map(_portion, stated.payers)),
        sharers=tuple(map(_portion, stated.sharers)),
        everyone=stated.everyone,
        excluded=tuple(stated.excluded),
        period=period,
        original=Money(original.minor, currencies[original.currency.code]) if original else None,
        debt=stated.debt,
        from_pot=stated.from_pot,
    )


def _portion(stated: schema.Portion) -> Portion[int]:
    return Portion(**{name: value for name, value in stated if value is not None})
