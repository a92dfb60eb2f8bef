"""Naming a set of members."""

from domain.core.model import limits
from domain.core.model.members import Standing
from domain.core.service.transaction import Work
from domain.people.model.refusals import EmptyTeam, NoSuchTeam, NotInTeam, TeamExists, TooManyTeams
from domain.people.model.selections import Selection
from domain.people.service import members
from domain.people.store import teams


def require_room_for(work: Work, name: str) -> None:
    if name not in work.group.teams and len(work.group.teams) >= limits.TEAMS:
        raise TooManyTeams


async def save(work: Work, name: str, selection: Selection) -> list[int]:
    """Make or change a team, and return its members' ids. It joins nobody."""
    require_room_for(work, name)
    current = (await teams.of_group(work)).get(name)
    if current is None and selection.added and not selection.is_whole:
        raise NoSuchTeam(name)
    if current is None:
        current = [member.id for member in work.roster.active]
    elif not selection.is_whole:
        for member_id in await members.ids_of(work, selection.removed):
            if member_id not in current:
                raise NotInTeam(member_id, name)
    member_ids = await members.selected(work, selection, current)
    staying = [each for each in member_ids if work.roster[each].standing is not Standing.LEFT]
    if not member_ids:
        raise EmptyTeam(name)
    await teams.save(work, name, member_ids)
    return staying or member_ids


async def rename(work: Work, name: str, new_name: str) -> None:
    known = await teams.of_group(work)
    if new_name in known:
        raise TeamExists(new_name)
    await teams.remove(work, name)
    await teams.save(work, new_name, known[name])


async def remove(work: Work, name: str) -> None:
    await teams.remove(work, name)
