"""The wiring: one process of the bot, from start to stop."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

import structlog
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine
from telegram.error import InvalidToken, TelegramError

from bot import jobs
from bot.conversation.dispatch import Dispatcher
from bot.conversation.routes import routes
from bot.conversation.runtime import Runtime
from bot.database.connect import Database
from bot.delivery.bell import Bell
from bot.delivery.client import Client, client_for
from bot.delivery.intake import Intake
from bot.delivery.sender import Sender
from bot.delivery.workers import WORKERS, Workers
from bot.errors import CannotContinue
from bot.settings import Settings
from bot.views.help import menu
from bot.views.words import ENGLISH, LANGUAGES, words_in
from domain.model.timings import Timings
from domain.service.work import Books

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class Running:
    runtime: Runtime
    workers: Workers
    sender: Sender


@asynccontextmanager
async def opened_books(
    settings: Settings, database: Database
) -> AsyncIterator[tuple[AsyncEngine, Books]]:
    timings = Timings(
        cancel_window=timedelta(seconds=settings.cancel_window_seconds),
        hold=timedelta(seconds=settings.hold_seconds),
        remind_after=timedelta(seconds=settings.remind_after_seconds),
        nudge_cooldown=timedelta(seconds=settings.nudge_cooldown_seconds),
    )
    engine = create_async_engine(
        database.url,
        # The locks rely on it, whatever the server's default is.
        isolation_level="READ COMMITTED",
        pool_size=8,
        max_overflow=4,
        pool_use_lifo=True,
        # People's words stay out of the logs.
        hide_parameters=True,
    )
    try:
        async with engine.begin() as connection:
            books = await Books.load(connection, timings)
        yield engine, books
    finally:
        await engine.dispose()


@asynccontextmanager
async def running(settings: Settings, database: Database) -> AsyncIterator[Running]:
    """Serve a migrated database. On the way out, finish the work in hand."""
    assert settings.bot_token is not None
    routes.load()
    bot = client_for(settings.bot_token.get_secret_value(), settings.telegram_url)
    async with AsyncExitStack() as stack:
        engine, books = await stack.enter_async_context(opened_books(settings, database))
        stack.push_async_callback(bot.shutdown)
        await _introduce(bot)

        inbox_bell, outbox_bell = Bell(WORKERS), Bell()
        runtime = Runtime(settings, engine, books, bot, outbox_bell)
        workers = Workers(engine, Dispatcher(runtime), inbox_bell, outbox_bell)
        sender = Sender(engine, bot, outbox_bell, paced=settings.send_limits)
        stop_working, stop_sending = asyncio.Event(), asyncio.Event()

        polling = asyncio.create_task(Intake(engine, bot, inbox_bell).poll_forever())
        working = asyncio.gather(workers.run(stop_working), jobs.sweep_until(stop_working, runtime))
        sending = asyncio.create_task(sender.run(stop_sending))
        log.info("serving", bot=bot.username)
        try:
            yield Running(runtime, workers, sender)
        finally:
            polling.cancel()
            stop_working.set()
            inbox_bell.ring(WORKERS)
            await working
            stop_sending.set()
            outbox_bell.ring()
            await sending
            with suppress(asyncio.CancelledError):
                await polling


async def _introduce(bot: Client) -> None:
    """Check the token, and register the command menu."""
    try:
        await bot.initialize()
        for language in LANGUAGES:
            code = None if language == ENGLISH else language.partition("_")[0]
            await bot.set_my_commands(menu(words_in(language)), language_code=code)
    except InvalidToken:
        raise CannotContinue("Telegram does not accept the token in QUITS_BOT_TOKEN.") from None
    except TelegramError as error:
        raise CannotContinue(f"Cannot reach Telegram ({type(error).__name__}).") from None
