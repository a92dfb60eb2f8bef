"""A member's own standing choices in one group."""

from typing import Any

from domain.core.service.transaction import GroupTransaction
from domain.people.model.settings import Preferences
from domain.people.store import settings


async def of(tx: GroupTransaction, member_id: int) -> Preferences:
    return (await settings.load_preferences(tx, [member_id]))[member_id]


async def change(tx: GroupTransaction, member_id: int, **choices: Any) -> Preferences:
    return await settings.save_preferences(tx, member_id, choices)
