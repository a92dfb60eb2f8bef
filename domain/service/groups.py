"""Starting a group, and changing its settings."""

from sqlalchemy.ext.asyncio import AsyncConnection

from domain.model.groups import Group
from domain.service.work import Work
from domain.store import chosen_settings, groups


async def start(connection: AsyncConnection) -> int:
    return await groups.create(connection)


async def is_first_choice(work: Work, setting: str) -> bool:
    """Notes that a setting with a default has now been chosen."""
    return await chosen_settings.choose(work, setting)


async def change_settings(work: Work, changed: Group) -> None:
    await groups.save_settings(work, work.group, changed)
    work.group = changed
