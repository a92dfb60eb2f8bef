"""From an update in the inbox to the handler that it is for."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import telegram
from sqlalchemy.ext.asyncio import AsyncConnection
from telegram import CallbackQuery, Message, Update
from telegram.constants import CallbackQueryLimit
from telegram.error import TelegramError
from telegram.ext import filters

from bot.conversation import entering, membership
from bot.conversation.running import route_for, run
from bot.conversation.runtime import Runtime
from bot.conversation.said import Said, said_by_tap, said_in_message
from bot.conversation.turn import Exchange, Turn
from bot.delivery import cards, chats, outbox
from bot.delivery.cards import NO_GROUP
from bot.delivery.inbox import Claimed
from bot.delivery.letters import Letter
from bot.delivery.mail import Mail
from bot.delivery.outside import Outside
from bot.delivery.workers import AfterCommit
from bot.views import general
from bot.views.screen import plain, shortened
from bot.views.words import ENGLISH, Words, words_in

_PEOPLE_CHANGED = filters.StatusUpdate.NEW_CHAT_MEMBERS | filters.StatusUpdate.LEFT_CHAT_MEMBER


@dataclass(frozen=True, slots=True)
class Dispatcher:
    runtime: Runtime

    async def handle(
        self, connection: AsyncConnection, claimed: Claimed, outside: Outside
    ) -> AfterCommit | None:
        update = Update.de_json(json.loads(claimed.payload), self.runtime.bot)
        visit = _Visit(self.runtime, connection, outside)
        if update.callback_query:
            return await visit.tap(update.callback_query)
        if update.my_chat_member:
            await membership.bot_status_changed(self.runtime, connection, update.my_chat_member)
        elif message := update.message or update.edited_message:
            await visit.message(update, message)
        return None

    async def apologise(self, connection: AsyncConnection, claimed: Claimed) -> AfterCommit | None:
        """It reads only what it must, since the update may be one that cannot be parsed."""
        sorry = general.sorry(words_in(ENGLISH))
        match json.loads(claimed.payload):
            case {"callback_query": {"id": str(query_id)}}:
                return partial(_answer, self.runtime.bot, query_id, sorry, True)
            case {"message": {"message_id": int(message_id)}} | {
                "edited_message": {"message_id": int(message_id)}
            }:
                await outbox.queue(connection, claimed.chat_id, Letter(sorry, reply_to=message_id))
        return None


@dataclass(frozen=True, slots=True)
class _Visit:
    runtime: Runtime
    connection: AsyncConnection
    outside: Outside

    async def tap(self, query: CallbackQuery) -> AfterCommit:
        assert query.message is not None
        group, _, data = (query.data or "").rpartition("/")
        group_id = int(group) if group.isascii() and group.isdigit() and len(group) < 19 else None
        said = said_by_tap(query, data)
        exchange = await self._enter(query.message.chat, said, group_id)
        exchange.tapped_message_id = said.message_id
        # Only a button's action may be tapped, never a command or a reply.
        if not said.route.isidentifier():
            exchange.said = replace(said, route="")
        await run(exchange)
        await exchange.mail.flush(self.connection, _group_words(exchange))
        return partial(_answer, self.runtime.bot, query.id, exchange.toast, exchange.pop_up)

    async def message(self, update: Update, message: Message) -> None:
        said = said_in_message(message, update.update_id if update.edited_message else None)
        is_private = message.chat.type == message.chat.PRIVATE
        group_id = None
        if not said.route and said.replied and (said.typed.text or said.file):
            found = await cards.at_message(self.connection, said.chat_id, said.replied.message_id)
            if found:
                group_id, subject = found
                said = replace(said, route=f"reply {subject.kind}", arguments=(str(subject.id),))

        in_group = not is_private or group_id not in (None, NO_GROUP)
        if is_private and not said.is_edit and not route_for(said, in_group=in_group):
            said, group_id = replace(said, route="anything else", arguments=()), None
        elif not (said.speaker and route_for(said, in_group=in_group)):
            return await self._overhear(update, message, said)
        if message.forward_origin and said.route.startswith("/"):
            said = replace(said, route="a forward")

        exchange = await self._enter(message.chat, said, group_id)
        await run(exchange)
        return await exchange.mail.flush(self.connection, _group_words(exchange))

    async def _overhear(self, update: Update, message: Message, said: Said) -> None:
        """A message that no handler wants still keeps names and membership up to date."""
        chat = await chats.find(self.connection, message.chat_id)
        if chat and chat.group_id:
            occasion = await entering.open_group(self.runtime, self.connection, chat)
            if said.speaker:
                await entering.recognise(occasion, said.speaker)
            if _PEOPLE_CHANGED.check_update(update):
                await membership.people_changed(occasion, message)

    async def _enter(self, seen: telegram.Chat, said: Said, group_id: int | None) -> Exchange:
        """`group_id` is a claim. It counts only in private, and for a group of the speaker's."""
        assert said.speaker is not None
        here = await entering.find_or_start(self.connection, seen)
        route = route_for(said, in_group=True)
        exclusive = route is not None and route.exclusive
        shared: dict[str, Any] = {
            "connection": self.connection,
            "outside": self.outside,
            "said": said,
            "speaker": said.speaker,
        }
        if here.group_id:
            occasion = await entering.open_group(
                self.runtime, self.connection, here, exclusive=exclusive
            )
            await entering.recognise(occasion, said.speaker)
            await entering.note_activity(occasion, seen, said.thread_id)
            return Turn(**vars(occasion), **shared, here=occasion.chat)

        here = await entering.note_private(self.connection, here, said.speaker)
        if group_id and (chat := await chats.of_group(self.connection, group_id)):
            occasion = await entering.open_group(
                self.runtime, self.connection, chat, exclusive=exclusive
            )
            if occasion.work.roster.with_user_id(said.speaker.user_id):
                await entering.recognise(occasion, said.speaker)
                return Turn(**vars(occasion), **shared, here=here)
        return Exchange(runtime=self.runtime, mail=Mail(), **shared, here=here)


def _group_words(exchange: Exchange) -> Words:
    return exchange.group_words if isinstance(exchange, Turn) else exchange.words


async def _answer(bot: telegram.Bot, query_id: str, text: str | None, pop_up: bool) -> None:
    """Not through the outbox: Telegram waits for a tap's answer only a few seconds."""
    # The limit counts UTF-16 units, of which an emoji takes two.
    most = CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH
    shown = plain(text or "")
    shown = shortened(shown, most - sum(ord(letter) > 0xFFFF for letter in shown[:most]))
    with suppress(TelegramError):
        await bot.answer_callback_query(query_id, shown or None, show_alert=pop_up)
