"""Opening the books for a command that works beside a running bot, or without one."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.app import opened_books
from bot.database.connect import open_database
from bot.database.migrate import migrate
from bot.delivery import chats
from bot.errors import CannotContinue
from bot.settings import read_settings
from domain.service.work import Books, Work

Result = TypeVar("Result")


def with_books(use: Callable[[AsyncConnection, Books], Awaitable[Result]]) -> Result:
    """Run `use` in one transaction."""
    settings = read_settings()

    async def in_transaction() -> Result:
        async with (
            opened_books(settings, database) as (engine, books),
            engine.begin() as connection,
        ):
            return await use(connection, books)

    with open_database(settings) as database:
        migrate(database)
        return asyncio.run(in_transaction())


def with_group(chat_id: int, use: Callable[[Work], Awaitable[Result]]) -> Result:
    """Run `use` on the chat's group, under its exclusive lock."""

    async def on_group(connection: AsyncConnection, books: Books) -> Result:
        chat = await chats.find(connection, chat_id)
        if chat is None or chat.group_id is None:
            raise CannotContinue(f"No group has the chat id {chat_id}; `quits status` lists them.")
        return await use(await books.open(connection, chat.group_id, exclusive=True))

    return with_books(on_group)
