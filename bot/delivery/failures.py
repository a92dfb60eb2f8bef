"""What Telegram's errors mean. Most differ only in their words."""

from datetime import timedelta
from enum import Enum, auto

from telegram.error import BadRequest, Forbidden, RetryAfter, TelegramError


class Failure(Enum):
    UNCHANGED = auto()
    CANNOT_REDRAW = auto()
    TOPIC_GONE = auto()
    MUTED = auto()
    CHAT_CLOSED = auto()
    # The letter itself is at fault, and would be refused again.
    UNACCEPTABLE = auto()
    PASSING = auto()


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
    return Failure.UNACCEPTABLE if isinstance(error, BadRequest) else Failure.PASSING


def asked_to_wait(error: TelegramError) -> timedelta | None:
    if not isinstance(error, RetryAfter):
        return None
    assert isinstance(error.retry_after, timedelta)
    return error.retry_after
