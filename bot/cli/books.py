"""Opening the books for a command that works beside a running bot, or without one."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.app import open_runner
from bot.chat.groups import run_in_group
from bot.chat.runtime import Runtime
from bot.database.connect import Database
from bot.database.opening import backups_of, migrate, open_existing
from bot.delivery import chats
from bot.delivery.queues import Wakeup
from bot.errors import CannotContinue
from bot.refusals import explain
from bot.routes import ROUTES
from bot.settings import read_settings
from domain.core.service.runner import committing
from domain.core.service.transaction import GroupTransaction

Result = TypeVar("Result")


def with_books(use: Callable[[AsyncConnection, Runtime, Database], Awaitable[Result]]) -> Result:
    """Migrate the database, and run `use` in one transaction."""
    settings = read_settings()

    async def transaction(database: Database) -> Result:
        async with (
            open_runner(settings, database) as (engine, runner),
            engine.connect() as connection,
            committing(connection),
        ):
            runtime = Runtime(settings, engine, runner, Wakeup(), ROUTES, explain)
            return await use(connection, runtime, database)

    with open_existing(settings) as database:
        migrate(database, backups_of(settings, database))
        return asyncio.run(transaction(database))


def with_group(chat_id: int, use: Callable[[GroupTransaction], Awaitable[Result]]) -> Result:
    """Run `use` on the chat's group, under its exclusive lock. Its events are announced there."""

    async def on_group(connection: AsyncConnection, runtime: Runtime, _: Database) -> Result:
        chat = await chats.find(connection, chat_id)
        if chat is None or chat.group_id is None:
            raise CannotContinue(f"No group has the chat id {chat_id}; `quits status` lists them.")
        return await run_in_group(
            runtime, connection, chat.group_id, lambda ctx: use(ctx.tx), exclusive=True
        )

    return with_books(on_group)
