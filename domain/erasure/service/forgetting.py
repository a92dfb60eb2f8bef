"""Forgetting a person in one group. Their amounts stay, under an anonymous member."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

from sqlalchemy.ext.asyncio import AsyncConnection

from domain.collections.service import checklists
from domain.core.model import rights
from domain.core.model.actors import Actor, Role
from domain.core.model.members import Member, Newcomer
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.erasure.model.erasure import Obstacles
from domain.erasure.model.redaction import BLANK, NameRules, Redactor
from domain.erasure.store import forgetting
from domain.expenses.store import bills
from domain.payments.service import balances, wallets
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


async def groups_of(connection: AsyncConnection, user_id: int) -> list[int]:
    return await forgetting.groups_of(connection, user_id)


async def member_of(tx: GroupTransaction, user_id: int) -> Member | None:
    """The user's member, or the guest whom an imported file gave this user's id."""
    if member := tx.roster.with_user_id(user_id):
        return member
    guest_id = await users.awaited_guest_id(tx, user_id)
    return tx.roster[guest_id] if guest_id else None


async def obstacles(tx: GroupTransaction, member: Member) -> Obstacles:
    ids, standing = set(tx.roster.ids_of(member.id)), await balances.current(tx)
    window, wallet_ids = tx.timings.cancel_window, {*ids, *tx.roster.wallet_ids(member.id)}
    return Obstacles(
        nets=standing.of(member.id),
        must_leave_wallet=bool(
            member.wallet_id and (standing.own(member.id) or standing.of(member.id))
        ),
        has_open_payment=any(wallet_ids & {*each.parties} for each in standing.all_unfinished),
        has_open_objection=await forgetting.has_open_objection(tx, ids),
        undoable_until=await forgetting.undoable_until(tx, ids, tx.now, window),
        bill_titles=[
            bill.title
            for bill in (await bills.open_ones(tx)).values()
            if ids & {bill.author_id, *bill.diners, *(p.who for p in bill.payers)}
        ],
        collections=await checklists.waiting_for(tx, member.id),
        schedule_titles=[s.terms.title for s in await schedules.unended(tx) if ids & {*s.people}],
    )


@use_case(rights.FORGET, exclusive=True)
async def forget(
    tx: GroupTransaction,
    actor: Actor,
    member_id: int,
    alias: Callable[[int], str],
    rules: NameRules,
) -> Forgotten | None:
    """None if there are obstacles. `alias` words the name of the group's nth forgotten member."""
    rights.FORGET.require(actor, {Role.SELF} if actor.id == member_id else set())
    member = tx.roster[member_id]
    if await obstacles(tx, member):
        return None
    await wallets.take_out(tx, member.id)
    if member.is_active:
        await members.leave(tx, tx.roster[member.id])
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


@use_case(rights.ERASE, exclusive=True)
async def forget_in_adopted(tx: GroupTransaction, actor: Actor, redactor: Redactor) -> None:
    """An adopted group's members have lost their Telegram ids, so blank all of their names."""
    everyone = tx.roster.with_merged
    for each in everyone:
        await members.change(tx, replace(each, name=BLANK, username=None))
    await _rename_teams(tx, redactor)
    await forgetting.remove_traces(tx, [each.id for each in everyone], redactor)


async def may_note(tx: GroupTransaction, seen: Newcomer) -> bool:
    """Whether to store someone who was only overheard. A stranger may be one who was forgotten."""
    is_known = (seen.user_id and await member_of(tx, seen.user_id)) or (
        seen.username and tx.roster.with_username(seen.username)
    )
    return bool(is_known) or not tx.roster.forgotten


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
