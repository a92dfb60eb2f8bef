"""Who is in a group: recognising people, joining, leaving and guests."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from datetime import date
from fractions import Fraction

from domain.core.model import limits, rights
from domain.core.model.actors import Actor, Role
from domain.core.model.events import MemberJoined, MemberLeft, MemberReturned
from domain.core.model.members import Member, Newcomer, Person, Standing
from domain.core.model.refusals import MemberIsForgotten
from domain.core.model.text import folded
from domain.core.service.transaction import GroupTransaction
from domain.core.store import members
from domain.payments.store import balances
from domain.people.model import members as weights
from domain.people.model.members import NamesakeJoined, Selection, namesakes_of
from domain.people.model.refusals import (
    AlreadyIn,
    BadWeight,
    LeftByChoice,
    NameTaken,
    NameTooLong,
    NotAGuest,
    NotIn,
    TooManyMembers,
)
from domain.people.model.residence import MembershipChange
from domain.people.store import residence, teams, users
from domain.schedules import service as schedules
from domain.schedules import store as schedule_store


async def recognise(tx: GroupTransaction, user_id: int, name: str, username: str | None) -> Member:
    """The member who is this user, with their name brought up to date. It joins nobody.

    A username finds a guest only for someone never seen before, so that a username which changes
    hands moves no debt.
    """
    name = name[: limits.NAME_CHARACTERS]
    known = tx.roster.with_user_id(user_id)
    if known and (known.name, known.username) == (name, username):
        return known

    holder = tx.roster.with_username(username) if username else None
    if holder and holder.is_guest and not known:
        known = holder
    elif holder and holder != known:
        await change(tx, replace(holder, username=None))

    if known:
        return await change(tx, replace(known, user_id=user_id, name=name, username=username))
    return await _create(tx, Newcomer(name, username, user_id))


async def note_speaking(tx: GroupTransaction, member: Member) -> None:
    if not member.has_spoken:
        await change(tx, replace(member, has_spoken=True))


async def identify(tx: GroupTransaction, person: Person) -> Member:
    """The member row of someone who was named. It joins nobody."""
    if isinstance(person, Member):
        return tx.roster[person.id]
    if len(person.name) > limits.NAME_CHARACTERS:
        raise NameTooLong
    return same_as(tx, person) or await _create(tx, person)


async def ids_of(tx: GroupTransaction, people: Iterable[Person]) -> tuple[int, ...]:
    return tuple([(await identify(tx, person)).id for person in people])


async def selected(tx: GroupTransaction, selection: Selection, current: Iterable[int]) -> list[int]:
    """The members' ids once the selection is applied to the current ones. It joins nobody."""
    if selection.everyone:
        current = [member.id for member in tx.roster.active]
    elif selection.only:
        current = ()
    named = await ids_of(tx, (*selection.only, *selection.added))
    removed = await ids_of(tx, selection.removed)
    return [each for each in dict.fromkeys((*current, *named)) if each not in removed]


async def enrol(tx: GroupTransaction, person: Person) -> Member:
    """Someone named in an expense joins, unless they have left: a late bill brings nobody back."""
    member = await identify(tx, person)
    return member if member.has_joined else await join(tx, member)


async def join(tx: GroupTransaction, member: Member, *, never_left: bool = False) -> Member:
    """`never_left` undoes their leaving, so the days since then count as lived there."""
    if member.is_active:
        raise AlreadyIn(member.id)
    if member.is_forgotten:
        raise MemberIsForgotten(member.id)
    if len(tx.roster.active) >= limits.MEMBERS:
        raise TooManyMembers
    joined = await change(tx, replace(member, standing=Standing.ACTIVE))
    if not (never_left and await residence.forget_leaving(tx, member.id)):
        await residence.record(tx, MembershipChange(member.id, await _day(tx), joined=True))
    if member.has_joined:
        await schedules.welcome_back(tx, joined.id)
        tx.events.append(MemberReturned(joined))
    elif guests := namesakes_of(joined, tx.roster):
        tx.events.append(NamesakeJoined(joined, guests))
    else:
        tx.events.append(MemberJoined(joined))
    return joined


async def leave(tx: GroupTransaction, member: Member) -> Member:
    if not member.is_active:
        raise NotIn(member.id)
    await schedules.pause_for_leaver(tx, member.id)
    # Someone who has had a part in anything did not join by a slip.
    leaving = MembershipChange(member.id, await _day(tx), joined=False)
    await residence.record(tx, leaving, may_cancel=not await _has_an_account(tx, member))
    left = await change(tx, replace(member, standing=Standing.LEFT))
    tx.events.append(MemberLeft(left))
    return left


async def state_day(tx: GroupTransaction, member: Member, day: date) -> None:
    """The day on which a member who is in moved in, or one who has left moved out."""
    change = MembershipChange(member.id, day, joined=member.is_active, is_stated=True)
    await residence.restate(tx, change)


async def set_weight(tx: GroupTransaction, member: Member, weight: Fraction) -> Member:
    if not weights.is_valid_weight(weight):
        raise BadWeight
    return await change(tx, replace(member, weight=weight))


async def bring_in(tx: GroupTransaction, member: Member) -> Member:
    """On another's word, which does not bring back someone who can say so themselves."""
    if member.standing is Standing.LEFT and not member.is_guest:
        raise LeftByChoice(member.id)
    return await join(tx, member)


async def add_guest(tx: GroupTransaction, guest: Newcomer) -> Member:
    """Add a guest, or bring back one who left."""
    if not (guest.username or guest.user_id):
        _require_free(guest.name, (m for m in tx.roster if m.is_active or not m.is_guest))
    return await bring_in(tx, await identify(tx, guest))


async def rename_guest(tx: GroupTransaction, guest: Member, name: str) -> Member:
    require_guest(guest)
    if len(name) > limits.NAME_CHARACTERS:
        raise NameTooLong
    _require_free(name, (m for m in tx.roster if m.id != guest.id and m.has_joined))
    return await change(tx, replace(guest, name=name))


async def dismiss(tx: GroupTransaction, member: Member) -> Member:
    """As if they had never joined. One who has had a part in anything leaves instead."""
    repeating = await schedule_store.unended(tx)
    if (
        not member.is_active
        or await _has_an_account(tx, member)
        or any(member.id in schedule.people for schedule in repeating)
    ):
        return await leave(tx, member)
    await residence.forget(tx, [member.id])
    for name, member_ids in (await teams.of_group(tx)).items():
        if others := [each for each in member_ids if each != member.id]:
            await teams.save(tx, name, others)
    return await change(tx, replace(member, standing=Standing.ONLOOKER))


def require_may_bring_back(actor: Actor, member: Member) -> None:
    if member.standing is Standing.LEFT and not member.is_guest:
        roles = {Role.SELF} if member.id == actor.member_id else set()
        rights.COME_BACK.require(actor, roles, LeftByChoice(member.id))


def require_guest(member: Member) -> None:
    if not (member.is_guest and member.has_joined):
        raise NotAGuest(member.id)


async def change(tx: GroupTransaction, member: Member) -> Member:
    await members.save(tx, tx.roster[member.id], member)
    tx.remember(member)
    return member


async def _day(tx: GroupTransaction) -> date:
    """That of the message, unless a later change is known already."""
    said_on = tx.group.day_of(tx.said_at or tx.now)
    return min(max(said_on, await residence.latest_day(tx)), tx.today)


async def _has_an_account(tx: GroupTransaction, member: Member) -> bool:
    positions = (await balances.positions(tx, tx.now)).values()
    return any(member.id in each.by_member for each in positions)


def _require_free(name: str, others: Iterable[Member]) -> None:
    for member in others:
        if folded(member.name) == folded(name):
            raise NameTaken(member.id)


def same_as(tx: GroupTransaction, newcomer: Newcomer) -> Member | None:
    if newcomer.user_id is not None:
        return tx.roster.with_user_id(newcomer.user_id)
    if newcomer.username is not None:
        return tx.roster.with_username(newcomer.username)
    name = folded(newcomer.name)
    return next((m for m in tx.roster if m.is_guest and folded(m.name) == name), None)


async def _create(tx: GroupTransaction, newcomer: Newcomer) -> Member:
    if newcomer.user_id and (guest_id := await users.awaited_guest_id(tx, newcomer.user_id)):
        return await change(tx, replace(tx.roster[guest_id], **asdict(newcomer)))
    member = await members.create(tx, newcomer, Standing.ONLOOKER)
    tx.remember(member)
    return member
