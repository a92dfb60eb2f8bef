"""The steps that other services share: finding people's member rows, joining and leaving."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from fractions import Fraction

from domain.core.model import limits
from domain.core.model.events import MemberJoined, MemberLeft, MemberReturned
from domain.core.model.members import Member, Newcomer, Person, Standing
from domain.core.model.refusals import MemberIsForgotten
from domain.core.model.text import folded
from domain.core.service.transaction import GroupTransaction
from domain.core.store import accounts, members
from domain.people.model.members import NamesakeJoined, Selection, is_valid_weight, namesakes_of
from domain.people.model.refusals import (
    AlreadyIn,
    BadWeight,
    LeftByChoice,
    NameTooLong,
    NotAGuest,
    NotIn,
    TooManyMembers,
)
from domain.people.model.residence import MembershipChange
from domain.people.store import residence, users


async def recognise(tx: GroupTransaction, user_id: int, name: str, username: str | None) -> Member:
    """The member row of a Telegram user, created or brought up to date.

    A username matches a guest only for a user never seen before, so that a username which changes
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


async def identify(tx: GroupTransaction, person: Person) -> Member:
    """The member row of someone who was named. A new row is an onlooker's."""
    if isinstance(person, Member):
        return tx.roster[person.id]
    if len(person.name) > limits.NAME_CHARACTERS:
        raise NameTooLong
    return same_as(tx, person) or await _create(tx, person)


async def ids_of(tx: GroupTransaction, people: Iterable[Person]) -> tuple[int, ...]:
    return tuple([(await identify(tx, person)).id for person in people])


async def selected(tx: GroupTransaction, selection: Selection, current: Iterable[int]) -> list[int]:
    """The members' ids once the selection is applied to the current ones."""
    if selection.everyone:
        current = [member.id for member in tx.roster.active]
    elif selection.only:
        current = ()
    named = await ids_of(tx, (*selection.only, *selection.added))
    removed = await ids_of(tx, selection.removed)
    return [each for each in dict.fromkeys((*current, *named)) if each not in removed]


async def enrol(tx: GroupTransaction, person: Person) -> Member:
    """Someone named in an expense joins, unless they have left: a late bill must not undo that."""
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
        await residence.record(tx, await _membership_change(tx, joined))
    if member.has_joined:
        tx.events.append(MemberReturned(joined))
    elif guests := namesakes_of(joined, tx.roster):
        tx.events.append(NamesakeJoined(joined, guests))
    else:
        tx.events.append(MemberJoined(joined))
    return joined


async def leave(tx: GroupTransaction, member: Member) -> Member:
    if not member.is_active:
        raise NotIn(member.id)
    left = await change(tx, replace(member, standing=Standing.LEFT))
    # Joining and leaving on one day was a mistake, unless they have shared in something.
    may_cancel = not await has_an_account(tx, member)
    await residence.record(tx, await _membership_change(tx, left), may_cancel=may_cancel)
    tx.events.append(MemberLeft(left))
    return left


async def set_weight(tx: GroupTransaction, member: Member, weight: Fraction) -> Member:
    if not is_valid_weight(weight):
        raise BadWeight
    return await change(tx, replace(member, weight=weight))


async def bring_in(tx: GroupTransaction, member: Member) -> Member:
    """Add someone else. A Telegram user who has left can only come back by their own choice."""
    if member.standing is Standing.LEFT and not member.is_guest:
        raise LeftByChoice(member.id)
    return await join(tx, member)


def require_guest(member: Member) -> None:
    if not (member.is_guest and member.has_joined):
        raise NotAGuest(member.id)


async def change(tx: GroupTransaction, member: Member) -> Member:
    await members.save(tx, tx.roster[member.id], member)
    tx.remember(member)
    return member


async def has_an_account(tx: GroupTransaction, member: Member) -> bool:
    return any(account.member_id == member.id for account in await accounts.load(tx))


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


async def _membership_change(tx: GroupTransaction, member: Member) -> MembershipChange:
    """It has the day of the message, unless a later joining or leaving is recorded already."""
    said_on = tx.group.day_of(tx.said_at or tx.now)
    day = min(max(said_on, await residence.latest_day(tx)), tx.today)
    return MembershipChange(member.id, day, joined=member.is_active)
