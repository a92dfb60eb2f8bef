"""Reminders, by schedule and by hand, under one cooldown."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from domain.model.balances import Balances
from domain.model.refusals.payments import NudgedRecently
from domain.model.reminders import Reminder, reminder_for
from domain.service import balances
from domain.service.work import Work
from domain.store import locks, nudges, settlements


async def take_due(work: Work) -> list[Reminder]:
    """The group's scheduled reminders that are due. One that meets a cooldown is skipped."""
    due = [s for s in await settlements.unfinished(work) if s.remind_at and s.remind_at <= work.now]
    await locks.pairs(work, *(settlement.turn for settlement in due))
    standing = await balances.current(work)

    reminders = []
    due_ids = {settlement.id for settlement in due}
    for settlement in standing.unfinished:
        if settlement.id in due_ids and settlement.remind_at and settlement.remind_at <= work.now:
            remind_at = work.timings.next_reminder(settlement.turn_since, work.now)
            await settlements.save(work, replace(settlement, remind_at=remind_at))
            if reminder := reminder_for(settlement, standing):
                reminders.append(reminder)
    sendable, _ = await _past_cooldown(work, reminders)
    return sendable


def possible(standing: Balances, about_id: int, member_id: int) -> list[Reminder]:
    """What one member could remind another of: a claim to confirm, or a debt to pay."""
    open_ones = [s for s in standing.unfinished if s.is_open and s.turn == (member_id, about_id)]
    reminders = [reminder for s in open_ones if (reminder := reminder_for(s, standing))]
    covered = {reminder.amount.currency for reminder in reminders}
    return reminders + [
        Reminder(member_id, about_id, amount)
        for amount in standing.worth_a_reminder(member_id, about_id)
        if amount.currency not in covered
    ]


async def nudge(work: Work, reminders: list[Reminder]) -> list[Reminder]:
    """Those that may go out now. Refused if a cooldown stops them all."""
    await locks.pairs(work, *((reminder.member_id, reminder.about_id) for reminder in reminders))
    sendable, refusals = await _past_cooldown(work, reminders)
    if refusals and not sendable:
        raise refusals[0]
    return sendable


async def _past_cooldown(
    work: Work, reminders: Iterable[Reminder]
) -> tuple[list[Reminder], list[NudgedRecently]]:
    by_pair = defaultdict(list)
    for reminder in reminders:
        by_pair[reminder.member_id, reminder.about_id].append(reminder)

    sendable, refusals = [], []
    until = work.now + work.timings.nudge_cooldown
    for (member_id, about_id), together in by_pair.items():
        if quiet_until := await nudges.start_cooldown(work, member_id, about_id, work.now, until):
            refusals.append(NudgedRecently(member_id, quiet_until))
        else:
            sendable.extend(together)
    return sendable, refusals
