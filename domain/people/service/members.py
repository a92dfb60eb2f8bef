"""Who is in a group: recognising people, joining, leaving and guests."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from datetime import date
from fractions import Fraction

from domain.core.model import limits
from domain.core.model.events import MemberJoined
from domain.core.model.members import Member, Newcomer, Person, Standing
from domain.core.model.text import folded
from domain.core.service.transaction import Work
from domain.core.store import members
from domain.erasure.model.refusals import MemberIsForgotten
from domain.merges.model import NamesakeJoined, namesakes_of
from domain.payments.store import accounts
from domain.people.model import weights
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
from domain.people.model.selections import Selection
from domain.people.store import awaited, residence, teams
from domain.schedules import service as schedules
from domain.schedules import store as schedule_store


async def recognise(work: Work, user_id: int, name: str, username: str | None) -> Member:
    """The member who is this user, with their name brought up to date. It joins nobody.

    A username finds a guest only for someone never seen before, so that a username which changes
    hands moves no debt.
    """
    name = name[: limits.NAME_CHARACTERS]
    known = work.roster.with_user_id(user_id)
    if known and (known.name, known.username) == (name, username):
        return known

    holder = work.roster.with_username(username) if username else None
    if holder and holder.is_guest and not known:
        known = holder
    elif holder and holder != known:
        await change(work, replace(holder, username=None))

    if known:
        return await change(work, replace(known, user_id=user_id, name=name, username=username))
    return await _create(work, Newcomer(name, username, user_id))


async def note_speaking(work: Work, member: Member) -> None:
    if not member.has_spoken:
        await change(work, replace(member, has_spoken=True))


async def identify(work: Work, person: Person) -> Member:
    """The member row of someone who was named. It joins nobody."""
    if isinstance(person, Member):
        return work.roster[person.id]
    if len(person.name) > limits.NAME_CHARACTERS:
        raise NameTooLong
    return same_as(work, person) or await _create(work, person)


async def ids_of(work: Work, people: Iterable[Person]) -> tuple[int, ...]:
    return tuple([(await identify(work, person)).id for person in people])


async def selected(work: Work, selection: Selection, current: Iterable[int]) -> list[int]:
    """The members' ids once the selection is applied to the current ones. It joins nobody."""
    if selection.everyone:
        current = [member.id for member in work.roster.active]
    elif selection.only:
        current = ()
    named = await ids_of(work, (*selection.only, *selection.added))
    removed = await ids_of(work, selection.removed)
    return [each for each in dict.fromkeys((*current, *named)) if each not in removed]


async def enrol(work: Work, person: Person) -> Member:
    """Someone named in an expense joins, unless they have left: a late bill brings nobody back."""
    member = await identify(work, person)
    return member if member.has_joined else await join(work, member)


async def join(work: Work, member: Member, *, never_left: bool = False) -> Member:
    """`never_left` undoes their leaving, so the days since then count as lived there."""
    if member.is_active:
        raise AlreadyIn(member.id)
    if member.is_forgotten:
        raise MemberIsForgotten(member.id)
    if len(work.roster.active) >= limits.MEMBERS:
        raise TooManyMembers
    joined = await change(work, replace(member, standing=Standing.ACTIVE))
    if not (never_left and await residence.forget_leaving(work, member.id)):
        await residence.record(work, MembershipChange(member.id, await _day(work), joined=True))
    if member.has_joined:
        await schedules.welcome_back(work, joined.id)
    elif guests := namesakes_of(joined, work.roster):
        work.events.append(NamesakeJoined(joined, guests))
    else:
        work.events.append(MemberJoined(joined))
    return joined


async def leave(work: Work, member: Member) -> Member:
    if not member.is_active:
        raise NotIn(member.id)
    await schedules.pause_for_leaver(work, member.id)
    # Someone who has had a part in anything did not join by a slip.
    leaving = MembershipChange(member.id, await _day(work), joined=False)
    await residence.record(work, leaving, may_cancel=not await _has_an_account(work, member))
    return await change(work, replace(member, standing=Standing.LEFT))


async def state_day(work: Work, member: Member, day: date) -> None:
    """The day on which a member who is in moved in, or one who has left moved out."""
    change = MembershipChange(member.id, day, joined=member.is_active, is_stated=True)
    await residence.restate(work, change)


async def set_weight(work: Work, member: Member, weight: Fraction) -> Member:
    if not weights.is_valid(weight):
        raise BadWeight
    return await change(work, replace(member, weight=weight))


async def bring_in(work: Work, member: Member) -> Member:
    """On another's word, which does not bring back someone who can say so themselves."""
    if member.standing is Standing.LEFT and not member.is_guest:
        raise LeftByChoice(member.id)
    return await join(work, member)


async def add_guest(work: Work, guest: Newcomer) -> Member:
    """Add a guest, or bring back one who left."""
    if not (guest.username or guest.user_id):
        _require_free(guest.name, (m for m in work.roster if m.is_active or not m.is_guest))
    return await bring_in(work, await identify(work, guest))


async def rename_guest(work: Work, guest: Member, name: str) -> Member:
    require_guest(guest)
    if len(name) > limits.NAME_CHARACTERS:
        raise NameTooLong
    _require_free(name, (m for m in work.roster if m.id != guest.id and m.has_joined))
    return await change(work, replace(guest, name=name))


async def dismiss(work: Work, member: Member) -> Member:
    """As if they had never joined. One who has had a part in anything leaves instead."""
    repeating = await schedule_store.unended(work)
    if (
        not member.is_active
        or await _has_an_account(work, member)
        or any(member.id in schedule.people for schedule in repeating)
    ):
        return await leave(work, member)
    await residence.forget(work, [member.id])
    for name, member_ids in (await teams.of_group(work)).items():
        if others := [each for each in member_ids if each != member.id]:
            await teams.save(work, name, others)
    return await change(work, replace(member, standing=Standing.ONLOOKER))


def require_guest(member: Member) -> None:
    if not (member.is_guest and member.has_joined):
        raise NotAGuest(member.id)


async def change(work: Work, member: Member) -> Member:
    await members.save(work, work.roster[member.id], member)
    work.remember(member)
    return member


async def _day(work: Work) -> date:
    """That of the message, unless a later change is known already."""
    said_on = work.group.day_of(work.said_at or work.now)
    return min(max(said_on, await residence.latest_day(work)), work.today)


async def _has_an_account(work: Work, member: Member) -> bool:
    positions = (await accounts.positions(work, work.now)).values()
    return any(member.id in each.by_member for each in positions)


def _require_free(name: str, others: Iterable[Member]) -> None:
    for member in others:
        if folded(member.name) == folded(name):
            raise NameTaken(member.id)


def same_as(work: Work, newcomer: Newcomer) -> Member | None:
    if newcomer.user_id is not None:
        return work.roster.with_user_id(newcomer.user_id)
    if newcomer.username is not None:
        return work.roster.with_username(newcomer.username)
    name = folded(newcomer.name)
    return next((m for m in work.roster if m.is_guest and folded(m.name) == name), None)


async def _create(work: Work, newcomer: Newcomer) -> Member:
    if newcomer.user_id and (guest_id := await awaited.guest_for(work, newcomer.user_id)):
        return await change(work, replace(work.roster[guest_id], **asdict(newcomer)))
    member = await members.create(work, newcomer, Standing.ONLOOKER)
    work.remember(member)
    return member
