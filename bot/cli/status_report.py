"""The report of `quits status`."""

import time
from datetime import UTC, timedelta

from babel.dates import format_timedelta
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.chat.runtime import Runtime
from bot.database import schema
from bot.database.automatic_backups import AutomaticBackups
from bot.database.connect import Database
from bot.database.opening import backups_of
from bot.delivery import queues
from bot.delivery.inbound import inbox
from bot.delivery.queues import Queue
from bot.delivery.tables import chats

_GROUP_CHATS = (
    select(chats)
    .where(chats.c.group_id.is_not(None), chats.c.upgraded_to.is_(None))
    .order_by(chats.c.active_on.desc(), chats.c.id)
)


async def report(
    connection: AsyncConnection, runtime: Runtime, database: Database, *, retry: bool
) -> list[str]:
    lines = []
    if retry:
        put_back, dropped = await inbox.retry_parked(connection)
        lines += [f"Put back: {put_back}", f"Left to their senders, who were told: {dropped}"]
    backlog = await queues.backlog(connection)
    heard = "never" if backlog.silence is None else f"{_length(backlog.silence)} ago"
    lines += [
        f"Database: {database.description}",
        f"Schema version: {await connection.run_sync(schema.version_of)}",
        f"Newest automatic backup: {_newest(backups_of(runtime.settings, database))}",
        f"Telegram last heard: {heard}",
        f"Inbox: {_queue(backlog.inbox)}",
        f"Outbox: {_queue(backlog.outbox)}",
        f"Parked updates: {backlog.parked_count}",
    ]
    for parked in await inbox.parked(connection):
        moment = f"{parked.received_at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
        told = "; its sender was told" if parked.sender_was_told else ""
        lines.append(f"  inbox_id {parked.id}, from chat {parked.chat_id}, received {moment}{told}")

    listed = (await connection.execute(_GROUP_CHATS)).all()
    lines.append(f"Chats: {len(listed)}")
    for chat in listed:
        closed = "" if chat.reachable else ", closed to the bot"
        lines.append(f"  {chat.id}  {chat.title} (last used {chat.active_on}{closed})")
    return lines


def _newest(backups: AutomaticBackups | None) -> str:
    if backups is None:
        return "none, since QUITS_BACKUPS is off"
    if not (written_at := backups.written_at()):
        return f"none in {backups.folder}"
    path = max(written_at, key=written_at.__getitem__)
    return f"{path}, {_length(timedelta(seconds=time.time() - written_at[path]))} ago"


def _queue(queue: Queue) -> str:
    if not queue.count:
        return "empty"
    return f"{queue.count} waiting, the oldest for {_length(queue.oldest)}"


def _length(span: timedelta) -> str:
    return format_timedelta(span, threshold=2, locale="en")
