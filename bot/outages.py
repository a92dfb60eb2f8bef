"""Keeping the heartbeat, and making up for the time in which there was none."""

import asyncio
from datetime import UTC, timedelta
from zoneinfo import ZoneInfo

import structlog
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.chat.runtime import Runtime
from bot.chat.views.names import Names
from bot.database import restores
from bot.delivery import chats as chat_store
from bot.delivery.inbound import heartbeat
from bot.delivery.inbound.heartbeat import Gap
from bot.delivery.inbound.intake import IntakeHealth
from bot.delivery.outbound.mail import Address, Mail, Posted
from bot.delivery.queues import Wakeup
from bot.delivery.tables import chats
from bot.features.setup.views.outage import send_again, tap_again
from bot.language.catalogs import words_in
from domain.core.store import groups as group_store
from domain.core.store.scope import Scope
from domain.core.store.tables import groups
from domain.erasure.store import erasure
from domain.payments.model.reminders import quiet_until
from domain.payments.model.settlements import State
from domain.payments.store import due, settlements

log = structlog.get_logger()

TELEGRAM_KEEPS_TAPS = timedelta(seconds=150)
TELEGRAM_KEEPS_MESSAGES = timedelta(hours=24)
ACTIVE_WITHIN = timedelta(days=30)
RETRY_SECONDS = 0.5


async def keep_heartbeat(runtime: Runtime, health: IntakeHealth, inbox_wakeup: Wakeup) -> None:
    pause_seconds = heartbeat.interval(runtime.runner.timings.hold).total_seconds()
    while True:
        await health.wait()
        try:
            if await _beat(runtime):
                inbox_wakeup.notify()
                runtime.outbox_wakeup.notify()
        except SQLAlchemyError as error:
            log.warning("cannot record the heartbeat", error=type(error).__name__)
            await asyncio.sleep(RETRY_SECONDS)
        else:
            await asyncio.sleep(pause_seconds)


async def _beat(runtime: Runtime) -> bool:
    """True if it ended an outage. One transaction, so that each is made up for exactly once."""
    async with runtime.engine.begin() as connection:
        silence = await heartbeat.record(connection)
        if silence.length < heartbeat.outage_after(runtime.runner.timings.hold):
            return False
        if silence.length > TELEGRAM_KEEPS_MESSAGES:
            await _ask_to_send_again(connection, silence)
        if silence.length > TELEGRAM_KEEPS_TAPS:
            await _ask_to_tap_again(runtime, connection, silence)
        await due.extend_holds(connection, silence.began_at, silence.length)
        await erasure.postpone_all(connection, silence.length)
    log.info("holds are extended by an outage", seconds=round(silence.length.total_seconds()))
    return True


async def _ask_to_send_again(connection: AsyncConnection, silence: Gap) -> None:
    # After a restore more is lost than Telegram has dropped, and it has a notice of its own.
    if await restores.any_since(connection, silence.began_at):
        return
    lost = silence.began_at, silence.ended_at - TELEGRAM_KEEPS_MESSAGES
    active = await connection.execute(
        select(
            chats.c.id, chats.c.group_id, chats.c.thread_id, groups.c.language, groups.c.timezone
        )
        .join(groups, groups.c.id == chats.c.group_id)
        .where(
            chats.c.upgraded_to.is_(None),
            chats.c.reachable,
            chats.c.active_on >= (silence.began_at - ACTIVE_WITHIN).date(),
        )
    )
    for chat in active:
        words, zone = words_in(chat.language), ZoneInfo(chat.timezone) if chat.timezone else UTC
        notice = Posted(send_again(words, *lost, zone), Address(chat.id, chat.thread_id))
        await Mail(chat.group_id, [notice]).flush(connection, words)


async def _ask_to_tap_again(runtime: Runtime, connection: AsyncConnection, silence: Gap) -> None:
    """It takes no lock: each button is bound to the version that it shows."""
    for group_id in await due.groups_with_holds(connection, silence.began_at):
        chat = await chat_store.of_group(connection, group_id)
        if not (chat and chat.reachable and chat.is_allowed(runtime.settings.allowed_chats)):
            continue
        scope = Scope(connection, runtime.runner.currencies, group_id)
        group, now = await group_store.load(scope)
        claims = [s for s in await settlements.unfinished(scope) if s.state is State.MARKED_PAID]
        words, address = words_in(group.language), Address(chat.id, chat.thread_id)
        notices = [
            Posted(screen, address) for screen in tap_again(words, Names(group.roster), claims)
        ]
        is_night = quiet_until(group, now) is not None
        await Mail(group_id, notices, silent=is_night).flush(connection, words)
