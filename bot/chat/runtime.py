"""What all handlers and sweeps of a process share."""

from dataclasses import dataclass, field

from sqlalchemy.ext.asyncio import AsyncEngine

from bot.chat.background import GroupErrands
from bot.chat.routes import Routes
from bot.delivery.client import Client
from bot.delivery.wakeup import Wakeup
from bot.settings import Settings
from domain.core.service.runner import Runner


@dataclass(frozen=True, slots=True)
class Runtime:
    settings: Settings
    engine: AsyncEngine
    runner: Runner
    bot: Client
    outbox_bell: Wakeup
    routes: Routes
    errands: GroupErrands = field(default_factory=GroupErrands)
