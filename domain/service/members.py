"""Who is in a group: recognising people, joining, leaving and guests."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from fractions import Fraction

from domain.model import limits
from domain.model.events import MemberJoined
from domain.model.members import Member, Newcomer, Person, Standing
from domain.model.merges import NamesakeJoined, namesakes_of
from domain.model.refusals.members import (
    AlreadyIn,
    BadWeight,
    NameTaken,
    NameTooLong,
    NotIn,
    TooManyMembers,
)
from domain.model.residence import MembershipChange
from domain.model.text import folded
from domain.service import schedules
from domain.service.work import Work
from domain.store import awaited, members, residence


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


async def identify(work: Work, person: Person) -> Member:
    """The member row of someone who was named. It joins nobody."""
    if isinstance(person, Member):
        return work.roster[person.id]
    if len(person.name) > limits.NAME_CHARACTERS:
        raise NameTooLong
    return _same_as(work, person) or await _create(work, person)


async def ids_of(work: Work, people: Iterable[Person]) -> tuple[int, ...]:
    return tuple([(await identify(work, person)).id for person in people])


async def enrol(work: Work, person: Person) -> Member:
    """Someone named in an expense joins, unless they have left: a late bill brings nobody back."""
    member = await identify(work, person)
    return member if member.has_joined else await join(work, member)


async def join(work: Work, member: Member, *, never_left: bool = False) -> Member:
    """`never_left` undoes their leaving, so the days since then count as lived there."""
    if member.is_active:
        raise AlreadyIn(member.id)
    if len(work.roster.active) >= limits.MEMBERS:
        raise TooManyMembers
    joined = await change(work, replace(member, standing=Standing.ACTIVE))
    if not (never_left and await residence.forget_leaving(work, member.id)):
        await residence.record(work, MembershipChange(member.id, work.today, joined=True))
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
    await residence.record(work, MembershipChange(member.id, work.today, joined=False))
    return await change(work, replace(member, standing=Standing.LEFT))


async def set_weight(work: Work, member: Member, weight: Fraction) -> Member:
    if not 0 < weight <= limits.WEIGHT or 100 % weight.denominator:
        raise BadWeight
    return await change(work, replace(member, weight=weight))


async def add_guest(work: Work, guest: Newcomer) -> Member:
    """Add a guest, or bring back one who left."""
    for member in work.roster:
        is_named = folded(member.name) == folded(guest.name)
        if is_named and not guest.username and (member.is_active or not member.is_guest):
            raise NameTaken(member.id)
    return await join(work, await identify(work, guest))


async def change(work: Work, member: Member) -> Member:
    await members.save(work, work.roster[member.id], member)
    work.remember(member)
    return member


def _same_as(work: Work, newcomer: Newcomer) -> Member | None:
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
