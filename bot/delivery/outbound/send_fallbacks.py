"""Getting one letter into its chat, by another way where the first is shut."""

from dataclasses import dataclass, replace

import structlog
from sqlalchemy.ext.asyncio import AsyncEngine
from telegram.error import TelegramError

from bot.chat.views import error_messages
from bot.delivery import chats
from bot.delivery.client import Client
from bot.delivery.outbound.messages import OutboxMessage
from bot.delivery.outbound.outbox import ClaimedMessage, Sent
from bot.delivery.telegram_errors import Failure, failure_of
from bot.language.catalogs import ENGLISH, without_foreign_commands, words_in

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class SendAttempt:
    engine: AsyncEngine
    bot: Client
    waiting: ClaimedMessage

    async def deliver(self) -> Sent:
        """Raises the last error if no way is open."""
        letter = self.waiting.letter
        try:
            return await self._redraw_or_send(letter)
        except TelegramError as error:
            failure = failure_of(error)
            # A chat may allow words and no files.
            may_go_without_file = failure is Failure.MUTED and letter.file_name
            if failure is not Failure.UNACCEPTABLE and not may_go_without_file:
                raise
            log.warning("a letter goes as plain text", reason=error.message)
        return await self._redraw_or_send(await self._as_plain_text(letter))

    async def _redraw_or_send(self, whole: OutboxMessage) -> Sent:
        letter, rest = whole.split()
        if message_id := self.waiting.redraws:
            try:
                await letter.redraw(self.bot, self.waiting.chat_id, message_id)
                return Sent(rest=rest, is_redrawn=True)
            except TelegramError as error:
                if failure_of(error) is Failure.UNCHANGED:
                    return Sent(is_redrawn=True)
                if failure_of(error) is not Failure.CANNOT_REDRAW:
                    raise
        return replace(await self._send_to_an_open_topic(letter), rest=rest)

    async def _send_to_an_open_topic(self, letter: OutboxMessage) -> Sent:
        """Its own, else General, else the one where the bot was last spoken to."""
        try:
            return await self._send(letter)
        except TelegramError as error:
            if failure_of(error) is not Failure.TOPIC_GONE:
                raise
            last_error = error
        async with self.engine.connect() as connection:
            chat = await chats.find(connection, self.waiting.chat_id)
        for thread_id in dict.fromkeys([None, chat.thread_id if chat else None]):
            if thread_id != letter.thread_id:
                try:
                    return await self._send(replace(letter, thread_id=thread_id, reply_to=None))
                except TelegramError as error:
                    if failure_of(error) is not Failure.TOPIC_GONE:
                        raise
        raise last_error

    async def _send(self, letter: OutboxMessage) -> Sent:
        message_id = await letter.send(self.bot, self.waiting.chat_id, self.waiting.attachment)
        return Sent(message_id, letter.thread_id)

    async def _as_plain_text(self, letter: OutboxMessage) -> OutboxMessage:
        async with self.engine.connect() as connection:
            words = words_in(await chats.language_of(connection, self.waiting.chat_id) or ENGLISH)
        explained = (
            error_messages.without_file if letter.file_name else error_messages.without_formatting
        )
        text = without_foreign_commands(explained(words, letter.text))
        return OutboxMessage(text, None, letter.thread_id, letter.reply_to)
