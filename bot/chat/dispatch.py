"""From an update in the inbox to the handler that it is for."""

import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from sqlalchemy.ext.asyncio import AsyncConnection
from telegram import CallbackQuery, MaybeInaccessibleMessage, Message, Update

from bot.chat import (
    admission,
    edits,
    membership,
    message_log,
    questions,
    registration,
    routing,
    running,
    upgrading,
)
from bot.chat.contexts import ChatContext, GroupContext, MemberContext, UpdateContext
from bot.chat.groups import run_in_group
from bot.chat.incoming import Incoming, from_message, from_tap
from bot.chat.private.entering import enter
from bot.chat.running import run
from bot.chat.runtime import Runtime
from bot.chat.views import general, outdated
from bot.chat.views.private import group_is_gone
from bot.delivery import chats
from bot.delivery.chats import Chat
from bot.delivery.inbound.inbox import ClaimedUpdate
from bot.delivery.inbound.workers import AfterCommit, Apology, Fetcher
from bot.delivery.outbound import cards, messages, outbox, sent_ranges
from bot.delivery.outbound.mail import Mail
from bot.delivery.outbound.messages import OutboxMessage
from bot.delivery.outbound.outbox import Cause
from bot.language.catalogs import Words, words_in
from bot.language.text.vocabulary import ENGLISH

Value = TypeVar("Value")

# An action is one word, so callback data cannot name the route of a command or a reply.
_BUTTON = re.compile(r"(?:(?P<group_id>[0-9]{1,18})/)?(?P<data>\w+(?::[^\0]*)?)", re.ASCII)
# A message with none of these is a sticker or the like, or a service message. It gets no apology.
_SENT_BY_HAND = {"text", "caption", "document", "photo"}


@dataclass(frozen=True, slots=True)
class Dispatcher:
    runtime: Runtime

    async def handle(
        self, connection: AsyncConnection, claimed: ClaimedUpdate, fetcher: Fetcher
    ) -> AfterCommit | None:
        update = Update.de_json(json.loads(claimed.payload), self.runtime.bot)
        ctx = UpdateContext(self.runtime, connection, fetcher, claimed)
        if query := update.callback_query:
            if query.message and not await sent_ranges.is_current(connection, query.message):
                reason = outdated.tapped_outdated
            elif tapped := await _tap(ctx, query):
                return self._answer(query.id, tapped.toast, pop_up=tapped.pop_up)
            else:
                reason = general.button_is_dead
            words = await _words_of(connection, claimed.chat_id)
            return self._answer(query.id, reason(words), pop_up=True)
        if update.my_chat_member:
            await membership.bot_status_changed(ctx, update.my_chat_member)
        elif update.chat_member:
            await membership.member_changed(ctx, update.chat_member)
        elif update.message:
            await _message(ctx, update.message, None)
        elif update.edited_message:
            await _message(ctx, update.edited_message, update.update_id)
        return None

    async def apologise(
        self, connection: AsyncConnection, claimed: ClaimedUpdate
    ) -> Apology | None:
        """It reads only what it must, since the update may be one that cannot be parsed."""
        sorry = general.sorry(await _words_of(connection, claimed.chat_id))
        match json.loads(claimed.payload):
            case {"callback_query": {"id": str(query_id)}}:
                return Apology(self._answer(query_id, sorry, pop_up=True))
            case {"message": {"message_id": int(message_id)} as message} | {
                "edited_message": {"message_id": int(message_id)} as message
            } if message.keys() & _SENT_BY_HAND:
                await outbox.queue(
                    connection, claimed.chat_id, OutboxMessage(sorry, reply_to=message_id)
                )
                await edits.log_parked(connection, claimed.payload, self.runtime.bot)
                return Apology()
        return None

    def _answer(self, query_id: str, text: str | None, *, pop_up: bool) -> AfterCommit:
        return partial(messages.answer_tap, self.runtime.bot, query_id, text, pop_up)


async def _tap(ctx: UpdateContext, query: CallbackQuery) -> ChatContext | None:
    """None for a tap that no handler may take. Its data can be anything at all."""
    button = _BUTTON.fullmatch(query.data or "")
    if not (button and query.message):
        return None
    incoming = from_tap(query, button["data"])
    here = await admission.admit(ctx, query.message.chat, query.from_user.id)
    if here is None or await _is_from_adopted_group(ctx, here, incoming):
        return None

    claimed_group_id = int(button["group_id"]) if button["group_id"] else None
    route = ctx.runtime.routes.find(incoming, in_group=True)
    if claimed_group_id is not None and (here.group_id or route is None):
        return None

    async def handle(chat_ctx: ChatContext) -> ChatContext | None:
        if isinstance(chat_ctx, MemberContext):
            # Made-up data must show an outsider nothing. A payment's steps check their own parties.
            is_checked = chat_ctx.me.has_joined and route and route.anywhere
            if not (chat_ctx.sees_all or is_checked or query.data in _offered(query)):
                return None
            # The update's only date is that of the tapped message.
            chat_ctx.incoming = replace(incoming, sent_at=chat_ctx.tx.now)
        elif claimed_group_id is not None:
            return None
        chat_ctx.tapped_message_id = incoming.message_id
        went_through = await run(chat_ctx)
        _drop_unoffered_redraw(chat_ctx, query)
        await running.limit_replies(chat_ctx, was_refused=not went_through)
        return chat_ctx

    return await _in_context(ctx, here, query.message, incoming, claimed_group_id, handle)


async def _message(ctx: UpdateContext, message: Message, edit_update_id: int | None) -> None:
    if message.migrate_to_chat_id:
        return await upgrading.forward_notice(ctx, message.chat_id, message.migrate_to_chat_id)
    if message.migrate_from_chat_id:
        return await upgrading.follow(ctx, message.migrate_from_chat_id, message.chat)

    incoming = from_message(message, edit_update_id)
    routed = await routing.route(ctx, message, incoming)
    if incoming.is_edit:
        routed = await edits.route(ctx, message, incoming, routed)
    routed = await routing.unless_outdated(ctx, message, incoming, routed)
    if routed is None or await membership.is_welcomed_already(ctx, incoming):
        return await membership.note_unrouted(ctx, message, incoming.speaker)
    here = await admission.admit(
        ctx, message.chat, incoming.speaker.user_id if incoming.speaker else None
    )
    if here is None:
        return await admission.turn_away(ctx, message.chat_id)
    # It is logged under the group's lock, since its row refers to the chat's.
    log = partial(message_log.record, ctx.connection, incoming, routed.incoming.route)
    is_own = ctx.runtime.routes.is_about_no_group(routed.incoming.route)
    group_id = None if is_own else routed.group_id

    async def handle(chat_ctx: ChatContext) -> None:
        if isinstance(chat_ctx, MemberContext):
            chat_ctx.tx.said_at = message.edit_date or message.date
        if not await log():
            return
        if group_id and not isinstance(chat_ctx, MemberContext):
            chat_ctx.reply(group_is_gone(chat_ctx.words))
        else:
            went_through = await (edits.run_edit if chat_ctx.incoming.is_edit else run)(chat_ctx)
            await running.limit_replies(chat_ctx, was_refused=not went_through)

    async def ask_who(group_ctx: GroupContext) -> None:
        if await log():
            await registration.note_activity(group_ctx, message.chat, incoming.thread_id)
            await questions.ask_who(group_ctx, routed.incoming)
            if ctx.runtime.settings.send_limits and message.sender_chat:
                group_ctx.mail.cause = Cause(message.sender_chat.id)

    if incoming.speaker:
        await _in_context(ctx, here, message, routed.incoming, group_id, handle)
    elif message.sender_chat and here.group_id:
        await run_in_group(ctx.runtime, ctx.connection, here, ask_who)
    return None


async def _in_context(
    ctx: UpdateContext,
    here: Chat,
    message: MaybeInaccessibleMessage,
    incoming: Incoming,
    group_id: int | None,
    handle: Callable[[ChatContext], Awaitable[Value]],
) -> Value:
    """Call `handle` in the speaker's group if there is one, and queue what it says.

    `group_id` is untrusted. It counts only in private, and only for a group of the speaker's.
    """
    runtime, connection, speaker = ctx.runtime, ctx.connection, incoming.speaker
    assert speaker is not None
    shared: dict[str, Any] = {
        "connection": connection,
        "fetcher": ctx.fetcher,
        "incoming": incoming,
        "speaker": speaker,
    }

    async def in_its_chat(group_ctx: GroupContext) -> Value:
        await registration.register_speaker(group_ctx, speaker, has_spoken=True)
        await registration.note_activity(group_ctx, message.chat, incoming.thread_id)
        return await handle(MemberContext(**vars(group_ctx), **shared, here=group_ctx.chat))

    if here.group_id:
        return await run_in_group(runtime, connection, here, in_its_chat)
    here = await registration.note_private(connection, here, speaker)
    chat = await chats.of_member(connection, group_id, speaker.user_id) if group_id else None
    chat_ctx = ChatContext(runtime=runtime, mail=Mail(), **shared, here=here)
    if chat and admission.is_allowed(ctx, chat):
        return await enter(chat_ctx, chat, handle)
    value = await handle(chat_ctx)
    await chat_ctx.mail.flush(connection, chat_ctx.words)
    return value


async def _words_of(connection: AsyncConnection, chat_id: int) -> Words:
    return words_in(await chats.language_of(connection, chat_id) or ENGLISH)


async def _is_from_adopted_group(ctx: UpdateContext, here: Chat, incoming: Incoming) -> bool:
    """The ids on such a card refer to other things in the group that the chat has now."""
    if here.adopted_group_id is None:
        return False
    card = await cards.at_message(ctx.connection, incoming.chat_id, incoming.message_id)
    return card is not None and card[0] == here.adopted_group_id


def _drop_unoffered_redraw(ctx: ChatContext, query: CallbackQuery) -> None:
    """Made-up data must not turn a payment's card into, say, a page of the history."""
    actions = {data.partition(":")[0] for data in _offered(query)}
    if actions and (query.data or "").partition(":")[0] not in actions:
        mail, tapped_id = ctx.mail, ctx.tapped_message_id
        mail.posted = [posted for posted in mail.posted if posted.edits != tapped_id]


def _offered(query: CallbackQuery) -> list[str]:
    """The data of the tapped message's buttons, as Telegram has them."""
    markup = query.message.reply_markup if isinstance(query.message, Message) else None
    rows = markup.inline_keyboard if markup else ()
    return [str(button.callback_data) for row in rows for button in row if button.callback_data]
