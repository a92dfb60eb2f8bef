"""A member's own standing choices in one group."""

from typing import Any

from domain.core.service.transaction import GroupTransaction
from domain.people.model.preferences import Preferences
from domain.people.store import preferences


async def of(tx: GroupTransaction, member_id: int) -> Preferences:
    return (await preferences.load(tx, [member_id]))[member_id]


async def change(tx: GroupTransaction, member_id: int, **choices: Any) -> Preferences:
    return await preferences.save(tx, member_id, choices)
