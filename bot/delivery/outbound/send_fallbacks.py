"""Sending one message, with fallbacks: a new message for an edit, another topic, plain text."""

from dataclasses import dataclass, replace

import structlog
from markupsafe import Markup
from sqlalchemy.ext.asyncio import AsyncEngine
from telegram.error import RetryAfter, TelegramError

from bot.delivery import chats
from bot.delivery.client import Client
from bot.delivery.outbound.messages import OutboxMessage
from bot.delivery.outbound.outbox import ClaimedMessage, Sent
from bot.delivery.outbound.screen import lines, plain
from bot.delivery.telegram_errors import Failure, failure_of
from bot.language.catalogs import Words, without_foreign_commands, words_in
from bot.language.text.vocabulary import ENGLISH

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class SendAttempt:
    engine: AsyncEngine
    bot: Client
    claimed: ClaimedMessage

    async def deliver(self) -> Sent:
        """Raises the last error if every fallback fails."""
        message = self.claimed.message
        if message.removes:
            return await self._remove(message)
        try:
            return await self._redraw_or_send(message)
        except TelegramError as error:
            failure = failure_of(error)
            # A chat may allow text but no files.
            may_go_without_file = failure is Failure.MUTED and message.file_name
            if failure is not Failure.UNACCEPTABLE and not may_go_without_file:
                raise
            log.warning("a message goes as plain text", reason=error.message)
        return await self._redraw_or_send(await self._as_plain_text(message))

    async def _remove(self, message: OutboxMessage) -> Sent:
        """Telegram deletes nothing that is over 48 hours old, so the fallback is a redraw."""
        chat_id, message_id = self.claimed.chat_id, self.claimed.redraws
        if message_id is None:
            return Sent()
        try:
            await self.bot.call("deleteMessage", chat_id=chat_id, message_id=message_id)
            return Sent()
        except RetryAfter:
            raise
        except TelegramError as error:
            log.info("a message was not deleted", error=type(error).__name__)
        # One that asks for a reply cannot be redrawn either.
        if message.markup and "force_reply" in message.markup:
            return Sent()
        try:
            await message.redraw(self.bot, chat_id, message_id)
        except TelegramError as error:
            if failure_of(error) not in (Failure.UNCHANGED, Failure.CANNOT_REDRAW):
                raise
        return Sent(is_redrawn=True)

    async def _redraw_or_send(self, whole: OutboxMessage) -> Sent:
        message, rest = whole.split()
        if message_id := self.claimed.redraws:
            try:
                await message.redraw(self.bot, self.claimed.chat_id, message_id)
                return Sent(rest=rest, is_redrawn=True)
            except TelegramError as error:
                if failure_of(error) is Failure.UNCHANGED:
                    return Sent(is_redrawn=True)
                if failure_of(error) is not Failure.CANNOT_REDRAW:
                    raise
        return replace(await self._send_to_an_open_topic(message), rest=rest)

    async def _send_to_an_open_topic(self, message: OutboxMessage) -> Sent:
        """Try its own topic, then General, then the one where the bot was last addressed."""
        try:
            return await self._send(message)
        except TelegramError as error:
            if failure_of(error) is not Failure.TOPIC_GONE:
                raise
            last_error = error
        async with self.engine.connect() as connection:
            chat = await chats.find(connection, self.claimed.chat_id)
        for thread_id in dict.fromkeys([None, chat.thread_id if chat else None]):
            if thread_id != message.thread_id:
                try:
                    return await self._send(replace(message, thread_id=thread_id, reply_to=None))
                except TelegramError as error:
                    if failure_of(error) is not Failure.TOPIC_GONE:
                        raise
        raise last_error

    async def _send(self, message: OutboxMessage) -> Sent:
        message_id = await message.send(self.bot, self.claimed.chat_id, self.claimed.attachment)
        return Sent(message_id, message.thread_id)

    async def _as_plain_text(self, message: OutboxMessage) -> OutboxMessage:
        async with self.engine.connect() as connection:
            words = words_in(await chats.language_of(connection, self.claimed.chat_id) or ENGLISH)
        text = without_foreign_commands(_explained(words, message))
        return OutboxMessage(text, None, message.thread_id, message.reply_to)


def _explained(_: Words, message: OutboxMessage) -> Markup:
    text = plain(Markup(message.text))
    if not message.file_name:
        return lines(text, "", _("I could send this only as plain text."))
    return lines(
        text or None,
        _("I couldn’t send the file. An admin may need to allow me to send files and photos here."),
    )
