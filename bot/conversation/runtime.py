"""What all turns and sweeps of a process share."""

from dataclasses import dataclass, field

from sqlalchemy.ext.asyncio import AsyncEngine

from bot.conversation.errands import GroupErrands
from bot.delivery.bell import Bell
from bot.delivery.client import Client
from bot.settings import Settings
from domain.service.work import Books


@dataclass(frozen=True, slots=True)
class Runtime:
    settings: Settings
    engine: AsyncEngine
    books: Books
    bot: Client
    outbox_bell: Bell
    errands: GroupErrands = field(default_factory=GroupErrands)
