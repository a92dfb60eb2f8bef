"""The processes that share a database: electing a leader, and notifying each other of updates."""

import asyncio
import secrets
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

import psycopg
import structlog

from bot.delivery.queues import Wakeup
from bot.supervisor import cancel_and_wait

log = structlog.get_logger()

Session = psycopg.AsyncConnection[Any]
Lead = Callable[[], Coroutine[Any, Any, None]]

# Like the schema's lock, it has two numbers, so it cannot collide with a group's or a pair's.
LEADER_LOCK = "1903520116, 1"
ROUND_SECONDS = 0.5

# A process that is frozen, or whose machine is gone, goes idle and so loses its lock.
_JOIN = "SET idle_session_timeout = '5s'; LISTEN inbox"
# Don't wait for the lock: a waiting query keeps a snapshot, which would block vacuum.
_TRY_TO_LEAD = f"SELECT pg_try_advisory_lock({LEADER_LOCK})"


@dataclass
class Peers:
    conninfo: str = field(repr=False)
    inbox_wakeup: Wakeup
    is_leading: bool = False
    _name: str = field(default_factory=lambda: secrets.token_hex(8))

    def notification(self, chat_count: int) -> str:
        """The NOTIFY payload after this process has stored updates for that many chats."""
        return f"{self._name} {chat_count}"

    async def take_part(self, lead: Lead) -> None:
        """Listen for ever, and run `lead` whenever this process holds the lock.

        Two may lead for a moment, which is harmless: the inbox takes an update only once.
        """
        while True:
            try:
                async with await Session.connect(self.conninfo, autocommit=True) as session:
                    await session.execute(_JOIN)
                    # Updates may have come while nobody was listening.
                    self.inbox_wakeup.notify()
                    while await (await session.execute(_TRY_TO_LEAD)).fetchone() != (True,):
                        await self._listen(session)
                    await self._lead(session, lead)
            except psycopg.Error as error:
                log.warning("the database is not answering", error=type(error).__name__)
                await asyncio.sleep(ROUND_SECONDS)

    async def _lead(self, session: Session, lead: Lead) -> None:
        log.info("leading")
        self.is_leading = True
        leading = asyncio.create_task(lead())
        try:
            while not leading.done():
                await self._listen(session)
                await session.execute("SELECT")
            leading.result()
        finally:
            self.is_leading = False
            await cancel_and_wait([leading])

    async def _listen(self, session: Session) -> None:
        async for notice in session.notifies(timeout=ROUND_SECONDS):
            sender, chat_count = notice.payload.split()
            if sender != self._name:
                self.inbox_wakeup.notify(int(chat_count))
