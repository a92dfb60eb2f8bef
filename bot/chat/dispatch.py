"""From an update in the inbox to the handler that it is for."""

import json
import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection
from telegram import CallbackQuery, MaybeInaccessibleMessage, Message, Update

from bot.chat import (
    admission,
    anonymous,
    edits,
    entering,
    flooding,
    membership,
    message_log,
    routing,
    tap_checks,
    upgrading,
)
from bot.chat.contexts import Exchange, Occasion, Turn, Visit
from bot.chat.incoming import Said, said_by_tap, said_in_message
from bot.chat.running import route_for, run
from bot.chat.runtime import Runtime
from bot.chat.views import general, restores
from bot.delivery import chats
from bot.delivery.chats import Chat
from bot.delivery.inbound.inbox import Claimed
from bot.delivery.inbound.outside import Outside
from bot.delivery.inbound.workers import AfterCommit, Apology
from bot.delivery.outbound import outbox, sent_ranges, taps
from bot.delivery.outbound.mail import Mail
from bot.delivery.outbound.messages import Letter
from bot.delivery.outbound.outbox import Cause
from bot.language.catalogs import ENGLISH, Words, words_in

# An action is one word, so no tap can pose as a command or a reply.
_BUTTON = re.compile(r"(?:(?P<group_id>[0-9]{1,18})/)?(?P<data>\w+(?::[^\0]*)?)", re.ASCII)
# A message with none of these is chatter, or an event that nobody can send again.
_SENT_BY_HAND = {"text", "caption", "document", "photo"}


@dataclass(frozen=True, slots=True)
class Dispatcher:
    runtime: Runtime

    async def handle(
        self, connection: AsyncConnection, claimed: Claimed, outside: Outside
    ) -> AfterCommit | None:
        update = Update.de_json(json.loads(claimed.payload), self.runtime.bot)
        visit = Visit(self.runtime, connection, outside, claimed.id)
        if query := update.callback_query:
            if query.message and not await sent_ranges.is_current(connection, query.message):
                outdated = restores.tapped_outdated(await _words_of(connection, claimed.chat_id))
                return self._answer(query.id, outdated, pop_up=True)
            if exchange := await _tap(visit, query):
                return self._answer(query.id, exchange.toast, pop_up=exchange.pop_up)
            dead = general.button_is_dead(await _words_of(connection, claimed.chat_id))
            return self._answer(query.id, dead, pop_up=True)
        if update.my_chat_member:
            await membership.bot_status_changed(visit, update.my_chat_member)
        elif update.chat_member:
            await membership.member_changed(visit, update.chat_member)
        elif update.message:
            await _message(visit, update.message, None)
        elif update.edited_message:
            await _message(visit, update.edited_message, update.update_id)
        return None

    async def apologise(self, connection: AsyncConnection, claimed: Claimed) -> Apology | None:
        """It reads only what it must, since the update may be one that cannot be parsed."""
        sorry = general.sorry(await _words_of(connection, claimed.chat_id))
        match json.loads(claimed.payload):
            case {"callback_query": {"id": str(query_id)}}:
                return Apology(self._answer(query_id, sorry, pop_up=True))
            case {"message": {"message_id": int(message_id)} as message} | {
                "edited_message": {"message_id": int(message_id)} as message
            } if message.keys() & _SENT_BY_HAND:
                await outbox.queue(connection, claimed.chat_id, Letter(sorry, reply_to=message_id))
                await edits.log_parked(connection, claimed.payload, self.runtime.bot)
                return Apology()
        return None

    def _answer(self, query_id: str, text: str | None, *, pop_up: bool) -> AfterCommit:
        return partial(taps.answer, self.runtime.bot, query_id, text, pop_up)


async def _tap(visit: Visit, query: CallbackQuery) -> Exchange | None:
    """None for a tap that no handler may take. Its data can be anything at all."""
    button = _BUTTON.fullmatch(query.data or "")
    if not (button and query.message):
        return None
    said = said_by_tap(query, button["data"])
    here = await admission.admit(visit, query.message.chat, query.from_user.id)
    if here is None or await tap_checks.is_from_adopted_group(visit, here, said):
        return None

    claimed_group_id = int(button["group_id"]) if button["group_id"] else None
    if claimed_group_id is not None:
        route = route_for(said, in_group=True)
        if here.group_id or not (route and route.anywhere):
            return None
    exchange = await _enter(visit, here, query.message, said, claimed_group_id)
    if isinstance(exchange, Turn):
        if exchange.is_private and not (exchange.me.has_joined or tap_checks.was_offered(query)):
            return None
        # The update's only date is that of the tapped message.
        exchange.said = replace(said, sent_at=exchange.work.now)
    elif claimed_group_id is not None:
        return None
    exchange.tapped_message_id = said.message_id
    went_through = await run(exchange)
    tap_checks.spare_another_message(exchange, query)
    await _send(exchange, went_through)
    return exchange


async def _message(visit: Visit, message: Message, edit_update_id: int | None) -> None:
    if message.migrate_to_chat_id:
        return await upgrading.pass_on(visit, message.chat_id, message.migrate_to_chat_id)
    if message.migrate_from_chat_id:
        return await upgrading.follow(visit, message.migrate_from_chat_id, message.chat)

    said = said_in_message(message, edit_update_id)
    routed = await routing.route(visit.connection, message, said)
    if said.is_edit:
        routed = await edits.route(visit.connection, message, said, routed)
    routed = await routing.unless_outdated(visit, message, said, routed)
    if routed is None or await membership.is_welcomed_already(visit, said):
        return await membership.overhear(visit, message, said.speaker)
    here = await admission.admit(
        visit, message.chat, said.speaker.user_id if said.speaker else None
    )
    if here is None:
        return await admission.turn_away(visit, message.chat_id)
    # It is logged under the group's lock, since its row refers to the chat's.
    log = partial(message_log.record, visit.connection, said, routed.said.route)
    if said.speaker:
        exchange = await _enter(visit, here, message, routed.said, routed.group_id)
        if isinstance(exchange, Turn):
            exchange.work.said_at = message.edit_date or message.date
        if await log():
            await _send(exchange, await (edits.run_edit if routed.said.is_edit else run)(exchange))
    elif message.sender_chat and here.group_id:
        occasion = await entering.open_group(visit.runtime, visit.connection, here)
        if await log():
            await _ask_who(visit, occasion, message, routed.said)
    return None


async def _ask_who(visit: Visit, occasion: Occasion, message: Message, said: Said) -> None:
    await entering.note_activity(occasion, message.chat, said.thread_id)
    await anonymous.ask_who(occasion, said)
    if visit.runtime.settings.send_limits and message.sender_chat:
        occasion.mail.cause = Cause(message.sender_chat.id)
    await occasion.mail.flush(visit.connection, occasion.group_words)


async def _enter(
    visit: Visit, here: Chat, message: MaybeInaccessibleMessage, said: Said, group_id: int | None
) -> Exchange:
    """`group_id` is a claim. It counts only in private, and for a group of the speaker's."""
    assert said.speaker is not None
    runtime, connection = visit.runtime, visit.connection
    route = route_for(said, in_group=True)
    exclusive = route is not None and route.exclusive
    shared: dict[str, Any] = {
        "connection": connection,
        "outside": visit.outside,
        "said": said,
        "speaker": said.speaker,
    }
    if here.group_id:
        occasion = await entering.open_group(runtime, connection, here, exclusive=exclusive)
        await entering.recognise_speaking(occasion, said.speaker)
        await entering.note_activity(occasion, message.chat, said.thread_id)
        return Turn(**vars(occasion), **shared, here=occasion.chat)

    here = await entering.note_private(connection, here, said.speaker)
    chat = await chats.of_member(connection, group_id, said.speaker.user_id) if group_id else None
    if chat and admission.is_allowed(visit, chat):
        occasion = await entering.open_group(runtime, connection, chat, exclusive=exclusive)
        await entering.recognise(occasion, said.speaker)
        return Turn(**vars(occasion), **shared, here=here)
    return Exchange(runtime=runtime, mail=Mail(), **shared, here=here)


async def _send(exchange: Exchange, went_through: bool) -> None:
    await flooding.ration(exchange, was_refused=not went_through)
    words = exchange.group_words if isinstance(exchange, Turn) else exchange.words
    await exchange.mail.flush(exchange.connection, words)


async def _words_of(connection: AsyncConnection, chat_id: int) -> Words:
    return words_in(await chats.language_of(connection, chat_id) or ENGLISH)
