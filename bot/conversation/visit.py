"""The handling of one update."""

from dataclasses import dataclass

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.conversation.runtime import Runtime
from bot.delivery.outside import Outside


@dataclass(frozen=True, slots=True)
class Visit:
    runtime: Runtime
    connection: AsyncConnection
    outside: Outside
    inbox_id: int
