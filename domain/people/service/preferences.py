"""A member's own standing choices in one group."""

from typing import Any

from domain.core.service.transaction import Work
from domain.people.model.preferences import Preferences
from domain.people.store import preferences


async def of(work: Work, member_id: int) -> Preferences:
    return (await preferences.load(work, [member_id]))[member_id]


async def change(work: Work, member_id: int, **choices: Any) -> Preferences:
    return await preferences.save(work, member_id, choices)
