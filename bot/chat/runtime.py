"""What all handlers and sweeps of a process share."""

from collections.abc import Callable
from dataclasses import dataclass, field

from markupsafe import Markup
from sqlalchemy.ext.asyncio import AsyncEngine

from bot.chat.background import GroupErrands
from bot.chat.routes import Routes
from bot.delivery.client import Client
from bot.delivery.wakeup import Wakeup
from bot.language.catalogs import Words
from bot.settings import Settings
from domain.core.model.groups import Group
from domain.core.model.refusals import Refusal
from domain.core.service.runner import Runner


@dataclass(frozen=True, slots=True)
class Runtime:
    settings: Settings
    engine: AsyncEngine
    runner: Runner
    outbox_bell: Wakeup
    routes: Routes
    # Words a refusal of any feature.
    explain: Callable[[Words, Refusal, Group], Markup]
    # None on the command line, which only queues its messages.
    client: Client | None = None
    errands: GroupErrands = field(default_factory=GroupErrands)

    @property
    def bot(self) -> Client:
        assert self.client is not None
        return self.client
