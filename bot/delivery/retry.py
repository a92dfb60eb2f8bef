"""Calls to Telegram that the bot cannot do without, repeated until they go through."""

import asyncio
from collections.abc import Awaitable, Callable

import structlog
from telegram.error import BadRequest, InvalidToken, NetworkError, TelegramError

from bot.delivery.failures import asked_to_wait
from bot.errors import CannotContinue

log = structlog.get_logger()

FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 4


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
    """Wait until it is worth trying again, which with a wrong token it never is."""
    if isinstance(error, InvalidToken):
        raise CannotContinue("Telegram does not accept the token in QUITS_BOT_TOKEN.") from None
    if isinstance(error, TelegramError) and (wait := asked_to_wait(error)):
        seconds = wait.total_seconds()
    else:
        seconds = min(FIRST_PAUSE_SECONDS * 2 ** min(earlier_failures, 10), LONGEST_PAUSE_SECONDS)
    # The transport has put the cause's type in place of its text, which may hold the token.
    cause = {"cause": error.message} if type(error) is NetworkError else {}
    log.warning(f"cannot {purpose}", error=type(error).__name__, retry_in_seconds=seconds, **cause)
    await asyncio.sleep(seconds)
