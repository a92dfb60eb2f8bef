"""What all turns and sweeps of a process share."""

from dataclasses import dataclass, field

from sqlalchemy.ext.asyncio import AsyncEngine

from bot.chat.background import GroupErrands
from bot.delivery.client import Client
from bot.delivery.wakeup import Bell
from bot.settings import Settings
from domain.core.service.transaction import Books


@dataclass(frozen=True, slots=True)
class Runtime:
    settings: Settings
    engine: AsyncEngine
    books: Books
    bot: Client
    outbox_bell: Bell
    errands: GroupErrands = field(default_factory=GroupErrands)
