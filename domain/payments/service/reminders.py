"""Reminders, by schedule and by hand, under one cooldown."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from domain.core.model import rights
from domain.core.model.actors import Actor, Role
from domain.core.model.money import Currency
from domain.core.model.refusals import Refusal
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.payments.model.balances import Balances
from domain.payments.model.plan import PlanLine
from domain.payments.model.refusals import NudgedRecently, QuietHours, RemindersPaused
from domain.payments.model.reminders import (
    Reminder,
    due_line_reminders,
    quiet_until,
    reminder_for,
    tasks_of,
)
from domain.payments.model.settlements import Settlement
from domain.payments.service import balances
from domain.payments.service.pair import lock_pairs
from domain.payments.store import due, settlements
from domain.payments.store import reminders as nudges
from domain.people.store import settings

groups_due = due.groups_to_remind


@use_case(rights.ACT_WHEN_DUE)
async def take_due(
    tx: GroupTransaction, actor: Actor, collection_ids: Collection[int] = ()
) -> list[Reminder]:
    """The group's scheduled reminders that are due, and those of these collections' late payers.

    A snooze or quiet hours postpone a reminder. A cooldown or a mute skips it, and so does a snooze
    for a line, whose schedule is its collection's.
    """
    found = [s for s in await settlements.unfinished(tx) if s.remind_at and s.remind_at <= tx.now]
    await lock_pairs(tx, *(settlement.turn for settlement in found))
    current = await balances.current(tx)
    adult_id = tx.roster.adult_id
    chosen = await settings.load_preferences(tx, [adult_id(each.turn[0]) for each in found])

    reminders, of_lines = [], []
    due_ids = {settlement.id for settlement in found}
    for settlement in current.all_unfinished:
        if settlement.id in due_ids and settlement.remind_at and settlement.remind_at <= tx.now:
            theirs = chosen[adult_id(settlement.turn[0])]
            later = theirs.snooze_end(tx.now) or quiet_until(tx.group, tx.now)
            remind_at = later or tx.timings.next_reminder(settlement.turn_since, tx.now)
            await settlements.save(tx, replace(settlement, remind_at=remind_at))
            if later or theirs.muted:
                continue
            if settlement.collection_id:
                of_lines.append(settlement)
            elif reminder := reminder_for(settlement, current):
                reminders.append(reminder)
    if late := due_line_reminders(current, collection_ids, of_lines):
        chosen = await settings.load_preferences(tx, [each.member_id for each in late])
        paused = {who for who, its in chosen.items() if its.muted or its.snooze_end(tx.now)}
        reminders += (each for each in late if each.member_id not in paused)
    sendable, _ = await _start_cooldowns(tx, reminders)
    return sendable


@use_case(rights.SEE_PLAN)
async def own_tasks(tx: GroupTransaction, actor: Actor) -> tuple[Balances, list[Reminder]]:
    """What the actor has to pay or to answer."""
    current = await balances.current(tx)
    plan = (
        await balances.saved_plan(tx, current) if current.of(actor.id) or current.sets_aside else {}
    )
    return current, tasks_of(actor.id, current, plan)


async def claims_to_answer(tx: GroupTransaction, member_id: int) -> list[Settlement]:
    """Those that the member may confirm, their own wallet's before any guest's."""
    claims = [
        claim
        for claim in (await balances.current(tx)).on_hold
        if Role.RECIPIENT in claim.roles(member_id, tx.roster, confirming=True)
    ]
    return sorted(claims, key=lambda each: not tx.roster.share_wallet(member_id, each.recipient_id))


async def possible(tx: GroupTransaction, about_id: int, member_id: int | None) -> list[Reminder]:
    """What a member could remind others of: a claim to confirm, or a debt to pay.

    Debts are those of the plan. Only someone who is named can be asked for one outside it.
    """
    current = await balances.current(tx)
    # Not saved: the plan's rows come after the pair in the order of locks.
    plan = await balances.plan(tx, current)
    plans_by_payer: defaultdict[int, dict[Currency, list[PlanLine]]] = defaultdict(dict)
    holder, waiting_ids = tx.roster.holder_id, tx.roster.wallet_ids(about_id)
    involved = {holder(s.turn[0]) for s in current.all_unfinished if s.turn[1] in waiting_ids}
    involved |= {holder(ln.payer_id) for ln in current.lines if ln.recipient_id in waiting_ids}
    for currency, lines in plan.items():
        for line in lines:
            plans_by_payer[line.payer].setdefault(currency, []).append(line)
            if line.recipient in waiting_ids:
                involved.add(line.payer)
    reminders: list[Reminder] = []
    for each in [member_id] if member_id else sorted(involved):
        reminders += (
            task
            for task in tasks_of(each, current, plans_by_payer[holder(each)])
            if task.about_id in waiting_ids
            and task.settlement not in current.unconfirmed
            and (task.settlement is None or task.settlement.is_open)
        )
        await asyncio.sleep(0)  # Yield to other chats.
    if member_id and not reminders:
        owed = current.left_to_pay(member_id, about_id)
        return [Reminder(tx.roster.adult_id(member_id), about_id, amount) for amount in owed]
    return reminders


@use_case(rights.NUDGE)
async def nudge(tx: GroupTransaction, actor: Actor, reminders: list[Reminder]) -> list[Reminder]:
    """Start the cooldown of those that may be sent now, and return them. Refused if none may."""
    is_waiting = all(tx.roster.share_wallet(actor.id, reminder.about_id) for reminder in reminders)
    rights.NUDGE.require(actor, {Role.SELF} if is_waiting else set())
    if morning := quiet_until(tx.group, tx.now):
        raise QuietHours(morning)
    await lock_pairs(tx, *((reminder.member_id, reminder.about_id) for reminder in reminders))
    chosen = await settings.load_preferences(tx, [reminder.member_id for reminder in reminders])
    paused = {
        member_id: RemindersPaused(member_id, None if theirs.muted else theirs.snoozed_until)
        for member_id, theirs in chosen.items()
        if theirs.muted or theirs.snooze_end(tx.now)
    }
    wanted = [reminder for reminder in reminders if reminder.member_id not in paused]
    sendable, refusals = await _start_cooldowns(tx, wanted)
    if not sendable:
        raise [*refusals, *paused.values()][0]
    return sendable


async def _start_cooldowns(
    tx: GroupTransaction, reminders: Iterable[Reminder]
) -> tuple[list[Reminder], list[Refusal]]:
    """Two partners cannot each remind the same wallet, so a cooldown is between holders."""
    by_pair, holder = defaultdict(list), tx.roster.holder_id
    for reminder in reminders:
        by_pair[holder(reminder.member_id), holder(reminder.about_id)].append(reminder)

    sendable: list[Reminder] = []
    refusals: list[Refusal] = []
    until = tx.now + tx.timings.nudge_cooldown
    for (member_id, about_id), together in by_pair.items():
        if ends_at := await nudges.start_cooldown(tx, member_id, about_id, tx.now, until):
            refusals.append(NudgedRecently(together[0].member_id, ends_at))
        else:
            sendable.extend(together)
    return sendable, refusals
