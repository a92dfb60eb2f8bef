"""Forgetting a person in one group. Their amounts stay, under a member who is nobody."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from itertools import count

from domain.core.model.members import Member, Newcomer
from domain.core.model.refusals import MemberIsForgotten
from domain.core.service.transaction import GroupTransaction
from domain.erasure.model.erasure import Obstacles
from domain.erasure.model.redaction import BLANK, NameRules, Redactor
from domain.erasure.store import forgetting
from domain.expenses.store import bills
from domain.payments.service import balances
from domain.people.service import members
from domain.people.store import setup_changes, teams, users
from domain.schedules import store as schedules


@dataclass(frozen=True, slots=True)
class Forgotten:
    # As they now stand.
    member: Member
    # For what is stored outside the books.
    redactor: Redactor
    # The new names of the teams that had theirs.
    team_names: list[str]


async def member_of(tx: GroupTransaction, user_id: int) -> Member | None:
    """The user's member, or the guest who is this user by an imported file."""
    if member := tx.roster.with_user_id(user_id):
        return member
    guest_id = await users.awaited_guest_id(tx, user_id)
    return tx.roster[guest_id] if guest_id else None


async def obstacles(tx: GroupTransaction, member: Member) -> Obstacles:
    ids, standing = set(tx.roster.ids_of(member.id)), await balances.current(tx)
    window = tx.timings.cancel_window
    return Obstacles(
        nets=standing.of(member.id),
        has_open_payment=any(ids & {s.payer_id, s.recipient_id} for s in standing.unfinished),
        has_open_objection=await forgetting.has_open_objection(tx, ids),
        undoable_until=await forgetting.undoable_until(tx, ids, tx.now, window),
        bill_titles=[
            bill.title
            for bill in (await bills.open_ones(tx)).values()
            if ids & {bill.author_id, *bill.diners, *(p.who for p in bill.payers)}
        ],
        schedule_titles=[s.terms.title for s in await schedules.unended(tx) if ids & {*s.people}],
    )


async def forget(
    tx: GroupTransaction, member: Member, alias: Callable[[int], str], rules: NameRules
) -> Forgotten | None:
    """None if there are obstacles. The work must hold the group's exclusive lock.

    `alias` words the name of the group's nth forgotten member.
    """
    if await obstacles(tx, member):
        return None
    if member.is_active:
        await members.leave(tx, member)
    ids = tx.roster.ids_of(member.id)
    selves = [tx.roster[each] for each in ids]
    redactor = Redactor.of(
        [*(each.name for each in selves), *await forgetting.names_in_files(tx, ids)],
        [each.username for each in selves if each.username],
        [other.name for other in tx.roster if other.id != member.id],
        rules,
    )
    redactor = redactor.including(filter(redactor.is_in_compound, tx.group.teams))
    name = alias(len(tx.roster.forgotten) + 1)
    for each in selves:
        await members.change(tx, replace(each, name=name, username=None, user_id=None))
    await members.change(tx, replace(tx.roster[member.id], is_forgotten=True))
    team_names = await _rename_teams(tx, redactor)
    await forgetting.remove_traces(tx, ids, redactor)
    return Forgotten(tx.roster[member.id], redactor, team_names)


async def forget_in_adopted(young: GroupTransaction, redactor: Redactor) -> None:
    """Such books have moved into others, and no longer say who is who. So everyone goes."""
    everyone = young.roster.with_merged
    for each in everyone:
        await members.change(young, replace(each, name=BLANK, username=None))
    await _rename_teams(young, redactor)
    await forgetting.remove_traces(young, [each.id for each in everyone], redactor)


async def may_note(tx: GroupTransaction, seen: Newcomer) -> bool:
    """Whether to store someone who was only overheard. A stranger may be one who was forgotten."""
    is_known = (seen.user_id and await member_of(tx, seen.user_id)) or (
        seen.username and tx.roster.with_username(seen.username)
    )
    return bool(is_known) or not tx.roster.forgotten


@asynccontextmanager
async def posting_in_batches(tx: GroupTransaction) -> AsyncIterator[None]:
    """Only the nets at the end must leave the forgotten quits. The caller undoes a refusal."""
    tx.is_posting_in_batches = True
    try:
        yield
    finally:
        tx.is_posting_in_batches = False
    if forgotten := tx.roster.forgotten:
        standing = await balances.current(tx)
        if owing := next((member for member in forgotten if standing.of(member.id)), None):
            raise MemberIsForgotten(owing.id)


async def _rename_teams(tx: GroupTransaction, redactor: Redactor) -> list[str]:
    """The changes that would bring an old name back can no longer be undone."""
    for change in await setup_changes.of_group(tx):
        if any(map(redactor.is_in_compound, change.team_names)):
            await setup_changes.remove(tx, change.id)
    free = (f"team{number}" for number in count(1) if f"team{number}" not in tx.group.teams)
    renamed = dict(zip(filter(redactor.is_in_compound, tx.group.teams), free, strict=False))
    for name, new_name in renamed.items():
        await teams.rename(tx, name, new_name)
    return list(renamed.values())
