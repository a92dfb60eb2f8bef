"""The wiring: one process of the bot, from start to stop."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

import structlog
from sqlalchemy import event
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import OperationalError
from sqlalchemy.ext.asyncio import AsyncEngine

from bot import jobs, outages
from bot.chat.dispatch import Dispatcher
from bot.chat.runtime import Runtime
from bot.chat.views.welcome import add_link
from bot.database.connect import USE_READABLE_TIMES, Database
from bot.delivery.client import Client
from bot.delivery.database_errors import reconnect_if_read_only
from bot.delivery.inbound.intake import Intake, IntakeHealth, Webhook
from bot.delivery.inbound.workers import WORKERS, Workers
from bot.delivery.outbound.sender import Sender
from bot.delivery.peers import Peers
from bot.delivery.queues import Wakeup
from bot.delivery.telegram_errors import with_retries
from bot.errors import CannotContinue
from bot.features.receipts.scanner import read_pictures
from bot.features.setup.views.help import menu
from bot.language.catalogs import LANGUAGES, load_words
from bot.language.text.vocabulary import ENGLISH
from bot.refusals import explain
from bot.routes import ROUTES
from bot.settings import Settings
from bot.supervisor import Supervisor, cancel_and_wait
from domain.core.model.groups import Timings
from domain.core.service.runner import Runner
from domain.core.store.pipeline import create_pipelined_engine
from domain.reactions import REACTIONS

log = structlog.get_logger()

# What is unfinished after these stays in its queue, for the next process.
FINISH_WORK_SECONDS = 4
FINISH_SENDING_SECONDS = 3
MENU_WAIT_SECONDS = 1
# Far longer than an import or an export of the largest group computes between two statements.
FROZEN_AFTER_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Running:
    runtime: Runtime
    workers: Workers
    sender: Sender
    supervisor: Supervisor


@asynccontextmanager
async def open_runner(
    settings: Settings, database: Database
) -> AsyncIterator[tuple[AsyncEngine, Runner]]:
    timings = Timings(
        cancel_window=timedelta(seconds=settings.cancel_window_seconds),
        hold=timedelta(seconds=settings.hold_seconds),
        remind_after=timedelta(seconds=settings.remind_after_seconds),
        nudge_cooldown=timedelta(seconds=settings.nudge_cooldown_seconds),
    )
    engine = create_pipelined_engine(
        database.url,
        # No overflow: such a connection is closed after one use, with all that it has prepared.
        pool_size=12,
        max_overflow=0,
        pool_use_lifo=True,
        # People's words stay out of the logs.
        hide_parameters=True,
    )
    event.listen(engine.sync_engine, "connect", _set_up_session)
    event.listen(engine.sync_engine, "handle_error", reconnect_if_read_only)
    try:
        async with engine.begin() as connection:
            runner = await Runner.load(connection, timings, REACTIONS)
        yield engine, runner
    except OperationalError as error:
        raise database.cannot("use", error.orig) from None
    finally:
        await engine.dispose()


@asynccontextmanager
async def running(settings: Settings, database: Database) -> AsyncIterator[Running]:
    """Serve a migrated database. On the way out, finish the work in hand.

    The caller should leave once `supervisor.failure()` returns; leaving raises the failure.
    """
    assert settings.bot_token is not None
    token = settings.bot_token.get_secret_value()
    async with AsyncExitStack() as stack:
        engine, runner = await stack.enter_async_context(open_runner(settings, database))
        bot = Client(
            token,
            settings.telegram_url,
            is_test=settings.telegram_test,
            server_dir=settings.telegram_dir,
        )
        stack.push_async_callback(bot.shutdown)
        await with_retries("reach Telegram", bot.initialize)

        inbox_wakeup, outbox_wakeup = Wakeup(WORKERS), Wakeup()
        runtime = Runtime(settings, engine, runner, outbox_wakeup, ROUTES, explain, bot)
        peers, health = Peers(database.conninfo, inbox_wakeup), IntakeHealth()
        intake = Intake(engine, bot, peers, health)
        workers = Workers(
            engine, Dispatcher(runtime), inbox_wakeup, outbox_wakeup, runner.timings.hold
        )
        sender = Sender(engine, bot, outbox_wakeup, paced=settings.send_limits)
        webhook = Webhook.of(settings, token)
        lead = partial(webhook.keep_registered, bot, health) if webhook else intake.poll_forever

        # Entered in the reverse of the order in which they stop: intake first, sending last.
        supervisor = await stack.enter_async_context(Supervisor())
        menus = supervisor.start(_set_menus(bot))
        await asyncio.wait([menus], timeout=MENU_WAIT_SECONDS)
        await stack.enter_async_context(_sending(supervisor, sender))
        await stack.enter_async_context(_working(supervisor, workers, runtime))
        stack.push_async_callback(cancel_and_wait, [supervisor.start(read_pictures(runtime))])
        heartbeat = supervisor.start(outages.keep_heartbeat(runtime, health, inbox_wakeup))
        stack.push_async_callback(cancel_and_wait, [heartbeat])
        if port := settings.listening_port:
            from bot.web import listening

            listener = listening(settings.http_host, port, database, intake, webhook)
            await stack.enter_async_context(listener)
        stack.push_async_callback(cancel_and_wait, [supervisor.start(peers.take_part(lead))])

        log.info("serving", bot=bot.username, by="webhook" if webhook else "polling", port=port)
        _explain_adding(bot)
        yield Running(runtime, workers, sender, supervisor)


@asynccontextmanager
async def _working(
    supervisor: Supervisor, workers: Workers, runtime: Runtime
) -> AsyncIterator[None]:
    stopping = asyncio.Event()
    tasks = [
        supervisor.start(workers.run(stopping)),
        supervisor.start(jobs.sweep_until(stopping, runtime)),
    ]
    try:
        yield
    finally:
        stopping.set()
        workers.inbox_wakeup.notify(WORKERS)
        await asyncio.wait(tasks, timeout=FINISH_WORK_SECONDS)
        await cancel_and_wait([*tasks, *workers.background_tasks])


@asynccontextmanager
async def _sending(supervisor: Supervisor, sender: Sender) -> AsyncIterator[None]:
    stopping = asyncio.Event()
    sending = supervisor.start(sender.run(stopping))
    try:
        yield
    finally:
        stopping.set()
        sender.wakeup.notify()
        await asyncio.wait([sending], timeout=FINISH_SENDING_SECONDS)
        await cancel_and_wait([sending, *sender.in_flight])


async def _set_menus(bot: Client) -> None:
    """Commands work without a menu, so a server that refuses one is served all the same."""
    try:
        for language in LANGUAGES:
            code = None if language == ENGLISH else language.partition("_")[0]
            # Not kept, since no group may ever write in this language.
            commands = menu(load_words(language))
            set_menu = partial(bot.set_my_commands, commands, language_code=code)
            await with_retries("set the command menu", set_menu)
    except CannotContinue:
        log.warning("the command menu was refused")


def _explain_adding(bot: Client) -> None:
    log.info("add the bot to a group, as an admin", link=add_link(bot.username))
    if not bot.can_read_all_group_messages:
        log.info(
            "privacy mode is on: where the bot is no admin, Telegram hides mentions, captions and "
            "some bare commands from it. Make it an admin, or turn that off with /setprivacy at "
            "@BotFather and add it again"
        )


def _set_up_session(connection: DBAPIConnection, _: object) -> None:
    connection.cursor().execute(USE_READABLE_TIMES)
    # The server would keep the locks of a vanished machine or a frozen process for hours.
    connection.cursor().execute(
        "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2;"
        " SET tcp_keepalives_count = 3; SET tcp_user_timeout = '15s';"
        f" SET idle_in_transaction_session_timeout = '{FROZEN_AFTER_SECONDS}s'"
    )
    # A prepared statement keeps its plan while a table or a backlog grows, so favour the indexes.
    connection.cursor().execute("SET random_page_cost = 0.1")
    connection.commit()
