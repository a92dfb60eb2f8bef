"""Injected faults, and Telegram's rate limits.

A fault hits the calls that match it, `times` times or until it is cleared.
"""

import asyncio
import math
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import TypedDict, Unpack

from bot.demo.telegram.chats import Chat
from bot.demo.telegram.protocol import ApiError


def too_many_requests(retry_after: int) -> ApiError:
    return ApiError(429, f"Too Many Requests: retry after {retry_after}", retry_after=retry_after)


class Scope(TypedDict, total=False):
    method: str
    chat_id: int
    times: int | None


@dataclass(eq=False)
class Fault:
    method: str | None = None
    chat_id: int | None = None
    times: int | None = 1
    error: ApiError | None = None
    stall_seconds: float | None = 0
    loses_response: bool = False
    hits: int = 0
    struck: asyncio.Event = field(default_factory=asyncio.Event)
    _cleared: asyncio.Event = field(default_factory=asyncio.Event)

    def clear(self) -> None:
        self._cleared.set()

    def matches(self, method: str, chat_id: int | None) -> bool:
        return (
            not self._cleared.is_set()
            and self.hits != self.times
            and (self.method is None or self.method.lower() == method.lower())
            and self.chat_id in (None, chat_id)
        )

    async def strike(self) -> None:
        self.hits += 1
        self.struck.set()
        if self.error:
            raise self.error
        with suppress(TimeoutError):
            async with asyncio.timeout(self.stall_seconds):
                await self._cleared.wait()


class Faults:
    def __init__(self) -> None:
        self._faults: list[Fault] = []

    def flood(self, retry_after: int = 1, **scope: Unpack[Scope]) -> Fault:
        return self._add(Fault(error=too_many_requests(retry_after), **scope))

    def fail(self, status: int = 502, description: str = "", **scope: Unpack[Scope]) -> Fault:
        error = ApiError(status, description or HTTPStatus(status).phrase)
        return self._add(Fault(error=error, **scope))

    def stall(self, seconds: float | None = None, **scope: Unpack[Scope]) -> Fault:
        """Hold the call that long, or until cleared. Then it takes effect, awaited or not."""
        return self._add(Fault(stall_seconds=seconds, **scope))

    def lose_response(self, **scope: Unpack[Scope]) -> Fault:
        """The call takes effect, and then the connection breaks."""
        return self._add(Fault(loses_response=True, **scope))

    def clear(self) -> None:
        while self._faults:
            self._faults.pop().clear()

    def find(self, method: str, chat_id: int | None) -> Fault | None:
        return next((fault for fault in self._faults if fault.matches(method, chat_id)), None)

    def _add(self, fault: Fault) -> Fault:
        self._faults.append(fault)
        return fault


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
