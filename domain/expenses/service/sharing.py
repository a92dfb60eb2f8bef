"""Who shares an expense and how much each counts: their weight, times their days in a period."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.members import Member, Roster, Standing
from domain.core.model.periods import Period
from domain.core.service.idempotency import idempotent
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.expenses.model.expenses import Expense, Terms, by_member
from domain.expenses.model.refusals import NotYourExpense
from domain.expenses.model.splits import Portion
from domain.expenses.service import saving
from domain.expenses.service.expenses import may_change, require_may_change
from domain.expenses.store import expenses, sharers
from domain.people.model.residence import Residence
from domain.people.store import absences, residence

_ALL_TIME = Period(date.min, date.max)


@dataclass(frozen=True, slots=True)
class Presence:
    """Who was there on which days."""

    roster: Roster
    away: Mapping[int, Sequence[Period]]
    residence: Residence

    @classmethod
    async def load(cls, tx: GroupTransaction, period: Period | None = _ALL_TIME) -> Self:
        """With no period no days are counted, so nothing is read."""
        if period is None:
            return cls(tx.roster, {}, Residence(()))
        away = await absences.during(tx, period)
        return cls(tx.roster, away, Residence(await residence.of_group(tx)))

    def days(self, portion: Portion[int], period: Period) -> int:
        member = self.roster.successor(portion.who)
        gaps = self.residence.gaps(member) if portion.by_days_lived else ()
        return period.days_outside([*self.away.get(member.id, ()), *gaps])

    def uneven_days(self, within: Period) -> tuple[Period, ...]:
        """The days on which someone was away, and all those before the last move in or out."""
        away = tuple(period for periods in self.away.values() for period in periods)
        gaps = (gap for each in self.roster if each.has_joined for gap in self.residence.gaps(each))
        moves = [d for gap in gaps for d in (gap.first, gap.last) if within.first < d < within.last]
        return (*away, Period(within.first, max(moves))) if moves else away

    def weighed(self, portion: Portion[int], period: Period | None) -> Portion[int]:
        """A weight that was typed takes the place of the member's own."""
        if not portion.shares_the_rest:
            return portion
        own = self.roster.successor(portion.who).weight
        weight = own if portion.weight is None else portion.weight
        if period is None:
            return portion if weight == 1 else replace(portion, weight=weight)
        days = self.days(portion, period)
        return replace(portion, weight=weight * days, days=days)

    def reweighed(self, portion: Portion[int], period: Period | None) -> Portion[int]:
        return self.weighed(portion.for_one_day, period)


async def weighed(
    tx: GroupTransaction, sharers: Iterable[Portion[int]], period: Period | None
) -> tuple[Portion[int], ...]:
    presence = await Presence.load(tx, period)
    return tuple(presence.weighed(portion, period) for portion in sharers)


async def by_days_lived(tx: GroupTransaction, terms: Terms) -> Terms | None:
    """The same bill by the days that each lived there. None unless that changes someone's days.

    A bill for everyone takes in those who have moved out since its first day.
    """
    split, period = terms.split, terms.split.period
    if period is None or not any(portion.shares_the_rest for portion in split.sharers):
        return None
    presence = await Presence.load(tx, period)

    def lived(portion: Portion[int]) -> Portion[int]:
        member = tx.roster.successor(portion.who)
        if not (portion.shares_the_rest and presence.residence.is_known(member)):
            return portion
        return presence.reweighed(replace(portion, by_days_lived=True), period)

    sharers = [lived(portion) for portion in split.sharers]
    if split.everyone:
        gone = (Portion(member.id, by_days_lived=True) for member in _left_out(tx, terms))
        sharers += [each for p in gone if (each := presence.weighed(p, period)).days]
    days = [portion.days for portion in sharers]
    if not any(days) or days == [portion.days for portion in split.sharers]:
        return None
    return terms.with_sharers(*sharers)


async def outdated(tx: GroupTransaction, member_id: int) -> list[Expense]:
    """The expenses whose count of the member's days no longer matches their absences."""
    same = tx.roster.ids_of(member_id)
    presence = await Presence.load(tx)
    return [
        expense
        for expense in await expenses.shared_by_days(tx, same)
        if (period := expense.terms.split.period)
        and any(
            portion.who in same and portion.days not in (None, presence.days(portion, period))
            for portion in expense.terms.split.sharers
        )
    ]


@use_case(rights.CHANGE_EXPENSE)
async def share_again(tx: GroupTransaction, actor: Actor, member_id: int) -> list[Expense]:
    """Recount the days in the member's outdated expenses. Returns those the actor may change."""
    stale = await outdated(tx, member_id)
    allowed = [expense for expense in stale if may_change(tx, actor, expense)]
    if stale and not allowed:
        raise NotYourExpense(stale[0].number)
    if allowed:
        await _recount_days(tx, actor, [expense.number for expense in allowed])
    return allowed


@idempotent("share again")
async def _recount_days(tx: GroupTransaction, actor: Actor, numbers: list[int]) -> list[int]:
    presence = await Presence.load(tx)

    def recounted(expense: Expense) -> Terms | None:
        split = expense.terms.split
        sharers = (presence.reweighed(portion, split.period) for portion in split.sharers)
        return None if expense.void else expense.terms.with_sharers(*sharers)

    return await saving.revise(tx, actor.id, numbers, recounted)


def _left_out(tx: GroupTransaction, terms: Terms) -> list[Member]:
    """Those who are not among a bill's "everyone" only because they have left the group."""
    trip, split = tx.group.trip, terms.split
    decided = [*(p.who for p in split.sharers), *split.excluded, *(trip.stays_home if trip else ())]
    gone = (m for m in tx.roster if m.standing is Standing.LEFT and not m.is_forgotten)
    return [member for member in gone if not tx.roster.is_among(member.id, decided)]


async def shared_by(tx: GroupTransaction, terms: Terms, picked: set[int]) -> Terms:
    """Those who stay keep their weights, unless anyone had a part of their own."""
    split = terms.split
    was = by_member(tx.roster, split.sharers)
    if picked == was.keys():
        return terms
    kept = {who: was[who] for who in was if who in picked and split.is_by_weight}
    new = (Portion(who) for who in sorted(picked - kept.keys()))
    split = replace(
        split,
        sharers=(*kept.values(), *await weighed(tx, new, split.period)),
        excluded=tuple(sorted({*split.excluded, *was} - picked)),
    )
    return replace(terms, split=split)


@use_case(rights.CHANGE_EXPENSE)
async def start_picking(tx: GroupTransaction, actor: Actor, expense: Expense) -> set[int]:
    require_may_change(tx, actor, expense)
    picked = {tx.roster.successor(sharer).id for sharer in expense.division.shares}
    await sharers.save_picks(tx, expense.number, picked)
    return picked


async def picked_sharers(tx: GroupTransaction, expense: Expense) -> set[int]:
    return await sharers.load_picks(tx, expense.number)


@use_case(rights.CHANGE_EXPENSE)
async def pick(
    tx: GroupTransaction, actor: Actor, expense: Expense, member_id: int, *, is_on: bool
) -> set[int]:
    require_may_change(tx, actor, expense)
    picked = await picked_sharers(tx, expense)
    picked = picked | {member_id} if is_on else picked - {member_id}
    await sharers.save_picks(tx, expense.number, picked)
    return picked
