"""The use cases that change who is in a group, and how much each member counts."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from fractions import Fraction

from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model import limits, rights
from domain.core.model.actors import Actor
from domain.core.model.members import Member, Newcomer, Person
from domain.core.model.text import folded
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.people.model.members import own_roles, weights_for_ratio
from domain.people.model.refusals import NameTaken, NameTooLong
from domain.people.model.residence import MembershipChange
from domain.people.service import members
from domain.people.store import residence, users


async def group_ids(connection: AsyncConnection, user_id: int) -> list[int]:
    """The groups that know a user, in the order in which to take their locks."""
    return sorted(await users.group_ids(connection, user_id))


@use_case(rights.KEEP_RECORDS)
async def note_user(
    tx: GroupTransaction,
    actor: Actor,
    user_id: int,
    name: str,
    username: str | None,
    has_spoken: bool = False,
) -> Member:
    """Keep a Telegram user's row up to date. It does not make them join."""
    member = await members.recognise(tx, user_id, name, username)
    if has_spoken and not member.has_spoken:
        return await members.change(tx, replace(member, has_spoken=True))
    return member


@use_case(rights.KEEP_RECORDS)
async def identify(tx: GroupTransaction, actor: Actor, *people: Person) -> list[Member]:
    return [await members.identify(tx, person) for person in people]


@use_case(rights.SET_UP_GROUP)
async def enrol(tx: GroupTransaction, actor: Actor, *people: Person) -> list[Member]:
    return [await members.enrol(tx, person) for person in people]


@use_case(rights.SET_UP_GROUP)
async def join(tx: GroupTransaction, actor: Actor, member: Member) -> Member:
    is_own_choice = rights.COME_BACK.allows(actor, own_roles(actor, member.id))
    return await (members.join if is_own_choice else members.bring_in)(tx, member)


@use_case(rights.MARK_AS_LEFT)
async def leave(tx: GroupTransaction, actor: Actor, member: Member) -> Member:
    return await members.leave(tx, member)


@use_case(rights.SET_UP_GROUP)
async def undo_leaving(tx: GroupTransaction, actor: Actor, member: Member) -> Member:
    return await members.join(tx, member, never_left=True)


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def set_moving_day(tx: GroupTransaction, actor: Actor, member: Member, day: date) -> None:
    """The day on which an active member moved in, or one who has left moved out."""
    change = MembershipChange(member.id, day, joined=member.is_active, is_stated=True)
    await residence.restate(tx, change)


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def set_weights(
    tx: GroupTransaction, actor: Actor, weights: Mapping[int, Fraction]
) -> list[Member]:
    return [await members.set_weight(tx, tx.roster[who], weights[who]) for who in weights]


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def set_ratio(
    tx: GroupTransaction, actor: Actor, parts: Mapping[int, Fraction]
) -> list[Member]:
    """Whoever is given a part joins the group, as if named in an expense."""
    for member_id in parts:
        await members.enrol(tx, tx.roster[member_id])
    return await set_weights(tx, actor, weights_for_ratio(parts, tx.roster.active))


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def add_guest(tx: GroupTransaction, actor: Actor, guest: Newcomer) -> Member:
    """Add a guest, or bring back one who left."""
    if not (guest.username or guest.user_id):
        _require_unused(guest.name, (m for m in tx.roster if m.is_active or not m.is_guest))
    return await members.bring_in(tx, await members.identify(tx, guest))


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def rename_guest(tx: GroupTransaction, actor: Actor, guest: Member, name: str) -> Member:
    members.require_guest(guest)
    if len(name) > limits.NAME_CHARACTERS:
        raise NameTooLong
    _require_unused(name, (m for m in tx.roster if m.id != guest.id and m.has_joined))
    return await members.change(tx, replace(guest, name=name))


@use_case(rights.SET_UP_GROUP)
async def remove_guest(tx: GroupTransaction, actor: Actor, guest: Member) -> Member:
    members.require_guest(guest)
    return await members.leave(tx, guest)


def _require_unused(name: str, others: Iterable[Member]) -> None:
    for member in others:
        if folded(member.name) == folded(name):
            raise NameTaken(member.id)
