"""What all turns and sweeps of a process share."""

from dataclasses import dataclass

from sqlalchemy.ext.asyncio import AsyncEngine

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
