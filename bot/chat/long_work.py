"""Long transactions: they run off the workers, a few at a time, and show their progress."""

import asyncio
import time
import zlib
from collections.abc import Callable

from markupsafe import Markup

from bot.chat.contexts import MemberContext
from bot.delivery.inbound.workers import Fetcher
from bot.delivery.outbound import cards
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.mail import Mail, Posted
from bot.delivery.outbound.screen import Screen

PAUSE_SECONDS = 5

_slots = asyncio.Semaphore(2)


def take_a_slot(fetcher: Fetcher) -> None:
    """Call it after the handler's other fetches: the slot is kept until the next one."""
    fetcher.get("slot", _wait_for_a_slot)


async def _wait_for_a_slot() -> None:
    # The task that fetches goes on to run the handler, and ends with its transaction.
    task = asyncio.current_task()
    assert task is not None
    await _slots.acquire()
    task.add_done_callback(lambda _: _slots.release())


class ProgressCard:
    """Shows how far slow work has got. It commits by itself, so it is seen during the work."""

    def __init__(self, ctx: MemberContext, wording: Callable[[int], Markup]) -> None:
        """`wording` takes the percent that is done."""
        self._ctx, self._wording = ctx, wording
        self._subject = Subject("progress", zlib.crc32(ctx.incoming.key.encode()))
        self._shown_at = time.monotonic()
        self._is_shown = False

    async def __call__(self, done: int, total: int) -> None:
        is_due = time.monotonic() - self._shown_at >= PAUSE_SECONDS
        if self._is_shown if done == total else is_due:
            await self.show(self._wording(100 * done // total))

    async def show(self, text: Markup) -> None:
        ctx, screen = self._ctx, Screen(text)
        mail = Mail(ctx.group.id)
        async with ctx.runtime.engine.begin() as connection:
            if await cards.of_subjects(connection, ctx.group.id, [self._subject]):
                mail.redraws[self._subject] = lambda _: screen
            else:
                mail.posted.append(Posted(screen, ctx.reply_address, self._subject))
            await mail.flush(connection, ctx.words)
        ctx.runtime.outbox_wakeup.notify()
        self._shown_at, self._is_shown = time.monotonic(), True
