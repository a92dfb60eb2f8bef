"""Starting a group, and changing its settings."""

from sqlalchemy.ext.asyncio import AsyncConnection

from domain.model.groups import Group
from domain.service.work import Work
from domain.store import groups


async def start(connection: AsyncConnection) -> int:
    return await groups.create(connection)


async def change_settings(work: Work, changed: Group) -> None:
    await groups.save_settings(work, changed)
    work.group = changed
