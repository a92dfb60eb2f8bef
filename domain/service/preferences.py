"""A member's own standing choices in one group."""

from typing import Any

from domain.model.preferences import Preferences
from domain.service.work import Work
from domain.store import preferences


async def of(work: Work, member_id: int) -> Preferences:
    return (await preferences.load(work, [member_id]))[member_id]


async def change(work: Work, member_id: int, **choices: Any) -> Preferences:
    return await preferences.save(work, member_id, choices)
