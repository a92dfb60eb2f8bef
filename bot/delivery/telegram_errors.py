"""What Telegram's errors mean, and retrying a call until it succeeds."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta
from enum import Enum, auto

import structlog
from telegram.error import (
    BadRequest,
    Forbidden,
    InvalidToken,
    NetworkError,
    RetryAfter,
    TelegramError,
)

from bot.errors import CannotContinue

log = structlog.get_logger()

FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 4


class Failure(Enum):
    UNCHANGED = auto()
    CANNOT_REDRAW = auto()
    TOPIC_GONE = auto()
    MUTED = auto()
    CHAT_CLOSED = auto()
    # The message itself is at fault, and would be refused again.
    UNACCEPTABLE = auto()
    TRANSIENT = auto()


# Most errors differ only in their text.
_PHRASES = {
    "not modified": Failure.UNCHANGED,
    "message to edit not found": Failure.CANNOT_REDRAW,
    "message_id_invalid": Failure.CANNOT_REDRAW,
    "can't be edited": Failure.CANNOT_REDRAW,
    "no text in the message": Failure.CANNOT_REDRAW,
    "thread not found": Failure.TOPIC_GONE,
    "topic_closed": Failure.TOPIC_GONE,
    "topic_deleted": Failure.TOPIC_GONE,
    "not enough rights": Failure.MUTED,
    "have no rights": Failure.MUTED,
    "no write access": Failure.MUTED,
    "chat_write_forbidden": Failure.MUTED,
    "chat_restricted": Failure.MUTED,
    # CHAT_SEND_PLAIN_FORBIDDEN, and its like for each kind of file.
    "chat_send_": Failure.MUTED,
    "chat not found": Failure.CHAT_CLOSED,
    "entity too large": Failure.UNACCEPTABLE,
}


def failure_of(error: TelegramError) -> Failure:
    for phrase, failure in _PHRASES.items():
        if phrase in error.message.lower():
            return failure
    if isinstance(error, Forbidden):
        return Failure.CHAT_CLOSED
    return Failure.UNACCEPTABLE if isinstance(error, BadRequest) else Failure.TRANSIENT


def asked_to_wait(error: TelegramError) -> timedelta | None:
    if not isinstance(error, RetryAfter):
        return None
    assert isinstance(error.retry_after, timedelta)
    return error.retry_after


async def with_retries(purpose: str, call: Callable[[], Awaitable[object]]) -> None:
    failures = 0
    while True:
        try:
            await call()
        except BadRequest as error:
            raise CannotContinue(f"Telegram refuses to {purpose}: {error.message}.") from None
        except TelegramError as error:
            await pause_after(error, purpose, failures)
            failures += 1
        else:
            return


async def pause_after(error: Exception, purpose: str, earlier_failures: int) -> None:
    """Sleep before the next attempt. Raises for a wrong token, which no retry can mend."""
    if isinstance(error, InvalidToken):
        raise CannotContinue("Telegram does not accept the token in QUITS_BOT_TOKEN.") from None
    if isinstance(error, TelegramError) and (wait := asked_to_wait(error)):
        seconds = wait.total_seconds()
    else:
        seconds = min(FIRST_PAUSE_SECONDS * 2 ** min(earlier_failures, 10), LONGEST_PAUSE_SECONDS)
    # The transport has replaced the cause's text, which may hold the token, with its type.
    cause = {"cause": error.message} if type(error) is NetworkError else {}
    log.warning(f"cannot {purpose}", error=type(error).__name__, retry_in_seconds=seconds, **cause)
    await asyncio.sleep(seconds)
