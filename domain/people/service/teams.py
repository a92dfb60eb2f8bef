"""Naming a set of members."""

from domain.core.model import limits, rights
from domain.core.model.actors import Actor
from domain.core.model.members import Standing
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.people.model.members import Selection
from domain.people.model.refusals import EmptyTeam, NoSuchTeam, NotInTeam, TeamExists, TooManyTeams
from domain.people.service import members
from domain.people.store import teams


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def save(tx: GroupTransaction, actor: Actor, name: str, selection: Selection) -> list[int]:
    """Make or change a team, and return its members' ids. Nobody joins the group by it."""
    if name not in tx.group.teams and len(tx.group.teams) >= limits.TEAMS:
        raise TooManyTeams
    current = (await teams.of_group(tx)).get(name)
    if current is None and selection.added and not selection.is_complete:
        raise NoSuchTeam(name)
    if current is None:
        current = [member.id for member in tx.roster.active]
    elif not selection.is_complete:
        for member_id in await members.ids_of(tx, selection.removed):
            if member_id not in current:
                raise NotInTeam(member_id, name)
    member_ids = await members.selected(tx, selection, current)
    staying = [each for each in member_ids if tx.roster[each].standing is not Standing.LEFT]
    if not member_ids:
        raise EmptyTeam(name)
    await teams.save(tx, name, member_ids)
    return staying or member_ids


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def rename(tx: GroupTransaction, actor: Actor, name: str, new_name: str) -> None:
    if new_name in tx.group.teams:
        raise TeamExists(new_name)
    await teams.rename(tx, name, new_name)


@use_case(rights.SET_UP_GROUP, exclusive=True)
async def remove(tx: GroupTransaction, actor: Actor, name: str) -> None:
    await teams.remove(tx, name)
