"""The group that most conversations start from.

Its five updates take half as long as a usual test. So one test plays them, and the next ones get a
copy of the rows and of the chat.
"""

import time
from copy import deepcopy
from itertools import count

from tests.support.operations import until

NAMES = ("Ana", "Ben", "Cleo")
# A copy keeps its timestamps, so it may be only as old as a slow machine would make it.
KEPT_SECONDS = 10


async def counted_group(quits):
    """Its first expense would otherwise run twice, before and after asking for this count."""
    chat = await quits.group(*NAMES)
    await quits.sql(
        "UPDATE chats SET headcount = :heads, headcount_at = quits_now() WHERE id = :id",
        heads=len([*NAMES, "the bot"]),
        id=chat.id,
    )
    return chat


class UsualGroup:
    def __init__(self, scratch):
        self._scratch = scratch
        self._kept_until = 0

    async def start(self, quits, *, may_be_patched):
        """In a bot with the usual settings, to which nothing has happened yet."""
        await until(lambda: quits.sql("SELECT FROM heartbeat WHERE beat_at IS NOT NULL"))
        if time.monotonic() < self._kept_until:
            return self._copy_into(quits)
        if may_be_patched:
            # One test's patches must not shape the next one's group.
            return await counted_group(quits)
        filled_at_start = self._scratch.filled_tables()
        chat = await counted_group(quits)
        self._rows = self._scratch.copy_out(self._scratch.filled_tables() - filled_at_start)
        world, self._played_in = quits.world, quits
        self._next_serial = world.serial()
        world._serials = count(self._next_serial)
        seen = chat, world.users, world.chats, world.updates.last, world.updates._next_id
        self._seen = _moved(seen, quits, quits)
        self._kept_until = time.monotonic() + KEPT_SECONDS
        return chat

    def _copy_into(self, quits):
        self._scratch.copy_in(self._rows)
        world, seen = quits.world, _moved(self._seen, self._played_in, quits)
        chat, world.users, world.chats, world.updates.last, world.updates._next_id = seen
        world._serials = count(self._next_serial)
        return chat


def _moved(value, source, target):
    """A deep copy that refers to the target's Telegram wherever the value has the source's."""

    def parts(quits):
        return quits.telegram, quits.telegram.clients, quits.world, quits.world.bot

    return deepcopy(value, dict(zip(map(id, parts(source)), parts(target), strict=True)))
