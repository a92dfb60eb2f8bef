"""Recording the heartbeat and, after an outage, extending deadlines and telling the groups."""

import asyncio
from datetime import UTC, timedelta
from zoneinfo import ZoneInfo

import structlog
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.chat.runtime import Runtime
from bot.chat.views.names import Names
from bot.database import restores
from bot.delivery import chats
from bot.delivery.inbound import heartbeat
from bot.delivery.inbound.heartbeat import Gap
from bot.delivery.inbound.intake import IntakeHealth
from bot.delivery.outbound.mail import Address, Mail, Posted
from bot.delivery.queues import Wakeup
from bot.features.setup.views.outage import send_again, tap_again
from bot.language.catalogs import words_in
from bot.language.text.vocabulary import ENGLISH
from domain.core.model.actors import Actor
from domain.erasure.service import erasure
from domain.payments.service import deadlines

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
            if await _record_heartbeat(runtime):
                inbox_wakeup.notify()
                runtime.outbox_wakeup.notify()
        except SQLAlchemyError as error:
            log.warning("cannot record the heartbeat", error=type(error).__name__)
            await asyncio.sleep(RETRY_SECONDS)
        else:
            await asyncio.sleep(pause_seconds)


async def _record_heartbeat(runtime: Runtime) -> bool:
    """True if it ended an outage. One transaction, so that each outage is counted only once."""
    async with runtime.engine.begin() as connection:
        gap = await heartbeat.record(connection)
        if gap.length < heartbeat.outage_after(runtime.runner.timings.hold):
            return False
        # A restore loses more than Telegram has dropped, and has its own notice.
        is_restored = await restores.any_since(connection, gap.began_at)
        has_lost_messages = gap.length > TELEGRAM_KEEPS_MESSAGES
        mails: dict[int, Mail] = {}
        if has_lost_messages and not is_restored:
            await _ask_to_send_again(connection, gap, mails)
        if gap.length > TELEGRAM_KEEPS_TAPS:
            await _ask_to_tap_again(runtime, connection, gap, mails)
        for mail in mails.values():
            # The language is only for redraws, and there are none.
            await mail.flush(connection, words_in(ENGLISH))
        await deadlines.extend_holds(connection, Actor.system(), gap.began_at, gap.length)
        await erasure.postpone_all(connection, Actor.system(), gap.length)
        if has_lost_messages or is_restored:
            await chats.expire_headcounts(connection)
    log.info("holds are extended by an outage", seconds=round(gap.length.total_seconds()))
    return True


async def _ask_to_send_again(connection: AsyncConnection, gap: Gap, mails: dict[int, Mail]) -> None:
    lost = gap.began_at, gap.ended_at - TELEGRAM_KEEPS_MESSAGES
    for chat in await chats.active_since(connection, (gap.began_at - ACTIVE_WITHIN).date()):
        words, zone = words_in(chat.language), ZoneInfo(chat.timezone) if chat.timezone else UTC
        notice = Posted(send_again(words, *lost, zone), Address(chat.id, chat.thread_id))
        mails.setdefault(chat.group_id, Mail(chat.group_id)).posted.append(notice)


async def _ask_to_tap_again(
    runtime: Runtime, connection: AsyncConnection, gap: Gap, mails: dict[int, Mail]
) -> None:
    """No lock is needed, since each button names the version that it shows."""
    found = await deadlines.open_claims(connection, runtime.runner.currencies, gap.began_at)
    for group, claims, is_quiet_hours in found:
        chat = await chats.of_group(connection, group.id)
        if chat and chat.reachable and chat.is_allowed(runtime.settings.allowed_chats):
            words, address = words_in(group.language), Address(chat.id, chat.thread_id)
            screens = tap_again(words, Names(group.roster), claims)
            mail = mails.setdefault(group.id, Mail(group.id))
            mail.posted += (Posted(screen, address) for screen in screens)
            mail.silent = is_quiet_hours
