"""Telegram's limits on sends and edits, as sliding windows."""

import math
from collections import deque
from dataclasses import dataclass

from bot.demo.telegram.chats import Chat
from bot.demo.telegram.protocol import too_many_requests


@dataclass(frozen=True)
class _Window:
    calls: int
    seconds: int


_OVERALL = _Window(calls=30, seconds=1)
_GROUP = _Window(calls=20, seconds=60)
# "About one a second": that pace, after a burst of three.
_CHAT = _Window(calls=8, seconds=5)


class SendRates:
    def __init__(self) -> None:
        self.enforced = False
        self.refusals = 0
        self._recent: dict[tuple[_Window, int | None], deque[float]] = {}

    def admit(self, chat: Chat, now_seconds: float) -> None:
        if not self.enforced:
            return
        keys = [(_OVERALL, None), (_CHAT, chat.id)]
        if chat.type != "private":
            keys.append((_GROUP, chat.id))
        wait_seconds = 0.0
        for window, chat_id in keys:
            recent = self._recent.setdefault((window, chat_id), deque(maxlen=window.calls))
            if len(recent) == window.calls:
                wait_seconds = max(wait_seconds, recent[0] + window.seconds - now_seconds)
        if wait_seconds > 0:
            self.refusals += 1
            raise too_many_requests(math.ceil(wait_seconds))
        for key in keys:
            self._recent[key].append(now_seconds)
