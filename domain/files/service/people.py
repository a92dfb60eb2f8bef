"""Making the people of a file members."""

from collections.abc import Sequence
from dataclasses import replace

from domain.core.model import limits
from domain.core.model.members import Member, Newcomer, Roster, Standing
from domain.core.service.transaction import GroupTransaction
from domain.core.store import members as member_store
from domain.files.model.imports import Match
from domain.people.model.refusals import TooManyMembers
from domain.people.service import members
from domain.people.store import users


async def enrol(
    tx: GroupTransaction, people: Roster, matches: Sequence[Match], *, restoring: bool
) -> tuple[dict[int, int], list[int]]:
    """The member that each person is, and the guests that are new."""
    member_ids, guest_ids, awaiting = {}, [], {}
    for match in matches:
        person = people[match.person_id]
        if match.member_id:
            member = tx.roster.successor(match.member_id)
        else:
            member = await _guest(tx, person)
        if member.is_guest and not member.has_joined:
            guest_ids.append(member.id)
        # A file can name any id, so it reaches nobody until that user comes to this chat.
        if member.is_guest and person.user_id:
            awaiting[member.id] = person.user_id
        joining = Standing.LEFT if match.has_left else Standing.ACTIVE
        enrolled = member if member.has_joined else replace(member, standing=joining)
        if person.weight != 1 and (restoring or not member.has_joined):
            enrolled = replace(enrolled, weight=person.weight)
        if enrolled != member:
            await members.change(tx, enrolled)
        member_ids[person.id] = member.id
    if len(tx.roster.active) > limits.MEMBERS:
        raise TooManyMembers
    await users.add_awaited(tx, awaiting)

    for person in people.with_merged:
        if person.merged_into:
            member_ids[person.id] = successor_id = member_ids[person.merged_into]
            if restoring:
                member = await member_store.create(tx, Newcomer(person.name), Standing.LEFT)
                tx.remember(member)
                merged = replace(member, standing=Standing.MERGED, merged_into=successor_id)
                member_ids[person.id] = (await members.change(tx, merged)).id
    return member_ids, guest_ids


async def _guest(tx: GroupTransaction, person: Member) -> Member:
    """An undone import leaves its guests as onlookers, who are used again."""
    for member in tx.roster:
        if member.is_guest and not member.has_joined and member.name == person.name:
            return member
    is_free = person.username and not tx.roster.with_username(person.username)
    newcomer = Newcomer(person.name, person.username if is_free else None)
    guest = await member_store.create(tx, newcomer, Standing.ONLOOKER)
    tx.remember(guest)
    return guest
