"""Naming a set of members."""

from domain.core.model import limits
from domain.core.model.members import Standing
from domain.core.service.transaction import GroupTransaction
from domain.people.model.members import Selection
from domain.people.model.refusals import EmptyTeam, NoSuchTeam, NotInTeam, TeamExists, TooManyTeams
from domain.people.service import members
from domain.people.store import teams


def require_room_for(tx: GroupTransaction, name: str) -> None:
    if name not in tx.group.teams and len(tx.group.teams) >= limits.TEAMS:
        raise TooManyTeams


async def save(tx: GroupTransaction, name: str, selection: Selection) -> list[int]:
    """Make or change a team, and return its members' ids. It joins nobody."""
    require_room_for(tx, name)
    current = (await teams.of_group(tx)).get(name)
    if current is None and selection.added and not selection.is_whole:
        raise NoSuchTeam(name)
    if current is None:
        current = [member.id for member in tx.roster.active]
    elif not selection.is_whole:
        for member_id in await members.ids_of(tx, selection.removed):
            if member_id not in current:
                raise NotInTeam(member_id, name)
    member_ids = await members.selected(tx, selection, current)
    staying = [each for each in member_ids if tx.roster[each].standing is not Standing.LEFT]
    if not member_ids:
        raise EmptyTeam(name)
    await teams.save(tx, name, member_ids)
    return staying or member_ids


async def rename(tx: GroupTransaction, name: str, new_name: str) -> None:
    known = await teams.of_group(tx)
    if new_name in known:
        raise TeamExists(new_name)
    await teams.remove(tx, name)
    await teams.save(tx, new_name, known[name])


async def remove(tx: GroupTransaction, name: str) -> None:
    await teams.remove(tx, name)
