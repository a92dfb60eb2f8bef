"""Naming a set of members."""

from collections.abc import Iterable

from domain.model import limits
from domain.model.members import Person
from domain.model.refusals.members import TooManyTeams
from domain.service import members
from domain.service.work import Work
from domain.store import teams


def require_room_for(work: Work, name: str) -> None:
    if name not in work.group.teams and len(work.group.teams) >= limits.TEAMS:
        raise TooManyTeams


async def save(work: Work, name: str, people: Iterable[Person]) -> tuple[int, ...]:
    """Returns its members' ids. It joins nobody."""
    require_room_for(work, name)
    member_ids = await members.ids_of(work, people)
    await teams.save(work, name, member_ids)
    return member_ids


async def remove(work: Work, name: str) -> None:
    await teams.remove(work, name)
