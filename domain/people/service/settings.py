"""Starting a group, and changing its settings."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model.groups import Group
from domain.core.service.transaction import GroupTransaction
from domain.core.store import groups
from domain.people.model.settings import Setting
from domain.people.store import settings


async def start(connection: AsyncConnection) -> int:
    return await groups.create(connection)


async def choose(
    tx: GroupTransaction,
    member_id: int,
    setting: Setting,
    value: Any,
    is_admin: Callable[[], bool],
) -> bool:
    """Anyone makes the first choice, and admins change it. False if this member may not."""
    current = getattr(tx.group, setting.field)
    # A currency or a time zone has no default, so one that was imported counts as chosen.
    is_chosen = (
        current is not None
        if setting in (Setting.CURRENCY, Setting.TIMEZONE)
        else setting in await settings.choosers(tx)
    )
    if is_chosen and value != current and not is_admin():
        return False
    await settings.save_chooser(tx, setting, member_id)
    await change_settings(tx, replace(tx.group, **{setting.field: value}))
    return True


async def change_settings(tx: GroupTransaction, changed: Group) -> None:
    await groups.save_settings(tx, tx.group, changed)
    tx.group = changed
