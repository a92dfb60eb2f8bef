"""What Telegram reports by itself: the bot added or removed, and people coming and going."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

import telegram
from telegram import ChatMember, ChatMemberRestricted, ChatMemberUpdated, Message, User

from bot.chat import admission, registration
from bot.chat.contexts import GroupContext, UpdateContext
from bot.chat.groups import run_in_group
from bot.chat.incoming import Incoming, Speaker, speaker_of
from bot.chat.views import welcome
from bot.delivery import chats
from bot.delivery.chats import Chat
from bot.delivery.outbound import cards, outbox
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Screen
from bot.language.catalogs import Words
from domain.core.model.actors import Actor
from domain.erasure.service import forgetting
from domain.people.service import membership

WELCOME = Subject("welcome", 0)
_IN_VIEW_MESSAGES = 10


def welcome_card(words: Words, ctx: GroupContext) -> Screen:
    bot = ctx.runtime.bot
    hears_all = bot.can_read_all_group_messages or ctx.chat.bot_is_admin
    return welcome.card(words, ctx.group, None if hears_all else bot.username)


def redraw_welcome(ctx: GroupContext) -> None:
    ctx.redraw(WELCOME, lambda _: welcome_card(_, ctx))


async def bot_status_changed(ctx: UpdateContext, change: ChatMemberUpdated) -> None:
    connection, seen, status = ctx.connection, change.chat, change.new_chat_member
    if seen.type == seen.CHANNEL:
        return
    if not _is_in(status):
        gone = {"reachable": False, "added_by": None, "bot_is_admin": False}
        # It will not hear who comes and goes meanwhile.
        await chats.change(connection, seen.id, **gone, headcount_at=None)
        return
    is_admin = status.status == ChatMember.ADMINISTRATOR
    if seen.type != seen.PRIVATE and not _is_in(change.old_chat_member):
        await _added(ctx, seen, change.from_user.id, is_admin=is_admin)
        return
    if seen.type == seen.PRIVATE:
        chat = await chats.find(connection, seen.id)
    else:
        # Promoting the bot can itself upgrade a group, so this may be the first of a new id.
        chat = await admission.admit(ctx, seen, change.from_user.id)
    if chat and chat.id == seen.id:
        is_muted = isinstance(status, ChatMemberRestricted) and not status.can_send_messages
        await chats.change(connection, chat.id, reachable=not is_muted, bot_is_admin=is_admin)
        await outbox.wake(connection, chat.id)
        if chat.bot_is_admin != is_admin and not ctx.runtime.bot.can_read_all_group_messages:
            chat = replace(chat, bot_is_admin=is_admin)
            await run_in_group(ctx.runtime, connection, chat, _redraw_welcome)


async def member_changed(ctx: UpdateContext, change: ChatMemberUpdated) -> None:
    """Only an admin gets this update, and in a large group there is no other."""
    user, is_in = change.new_chat_member.user, _is_in(change.new_chat_member)
    if is_in != _is_in(change.old_chat_member):
        came, went = ([user], None) if is_in else ([], user)
        await _in_known_group(ctx, change.chat.id, partial(_note_moves, came, went, change.date))


async def note_unrouted(ctx: UpdateContext, message: Message, speaker: Speaker | None) -> None:
    """A message that no handler wants still keeps names and membership up to date."""
    is_new_chat = message.group_chat_created or message.supergroup_chat_created
    came, went = message.new_chat_members, message.left_chat_member
    if message.from_user and (is_new_chat or any(user.id == ctx.runtime.bot.id for user in came)):
        await _added(ctx, message.chat, message.from_user.id)

    async def note(group_ctx: GroupContext) -> None:
        if speaker and await forgetting.may_note(group_ctx.tx, speaker.as_newcomer):
            await registration.register_speaker(group_ctx, speaker)
        if came or went:
            await _note_moves(came, went, message.date, group_ctx)

    await _in_known_group(ctx, message.chat_id, note)


async def is_welcomed_already(ctx: UpdateContext, incoming: Incoming) -> bool:
    """An add link also sends /start, with a payload, when the welcome has only just been posted."""
    if not (incoming.route == "/start" and incoming.typed.text):
        return False
    chat = await chats.find(ctx.connection, incoming.chat_id)
    if not (chat and chat.group_id):
        return False
    for card in await cards.of_subjects(ctx.connection, chat.group_id, [WELCOME]):
        # Promoting the bot may have made a supergroup of the chat, whose ids start again.
        place = card.message_id if card.chat_id == incoming.chat_id else 0
        if place is None or incoming.message_id - place <= _IN_VIEW_MESSAGES:
            return True
    return False


async def note_leaving(ctx: GroupContext, user_id: int) -> None:
    """Leaving the chat takes a member out of "everyone", and keeps their history and debts."""
    leaver = ctx.tx.roster.with_user_id(user_id)
    if leaver and leaver.is_active:
        await membership.leave(ctx.tx, Actor.system(), leaver)


async def _in_known_group(
    ctx: UpdateContext, chat_id: int, work: Callable[[GroupContext], Awaitable[None]]
) -> None:
    chat = await chats.find(ctx.connection, chat_id)
    if chat and chat.group_id and admission.is_allowed(ctx, chat):
        await run_in_group(ctx.runtime, ctx.connection, chat, work)


async def _redraw_welcome(ctx: GroupContext) -> None:
    redraw_welcome(ctx)


async def _added(
    ctx: UpdateContext, seen: telegram.Chat, by_user_id: int, *, is_admin: bool = False
) -> None:
    async def greet(group_ctx: GroupContext) -> None:
        chat = group_ctx.chat
        await chats.change(ctx.connection, chat.id, bot_is_admin=chat.bot_is_admin)
        if _is_news(chat, by_user_id):
            await chats.change(ctx.connection, chat.id, reachable=True, added_by=by_user_id)
            group_ctx.tell(welcome_card(group_ctx.group_words, group_ctx), subject=WELCOME)

    if chat := await admission.admit(ctx, seen, by_user_id):
        chat = replace(chat, bot_is_admin=is_admin or chat.bot_is_admin)
        await run_in_group(ctx.runtime, ctx.connection, chat, greet)
    else:
        await admission.turn_away(ctx, seen.id)


def _is_news(chat: Chat, by_user_id: int) -> bool:
    """False for a repeat: Telegram reports an addition twice, and an upgrade can look like one."""
    came_with_upgrade = chat.upgraded_from is not None and chat.reachable
    return chat.added_by != by_user_id and not came_with_upgrade


def _is_in(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return member.is_member
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)


async def _note_moves(
    came: Sequence[User], went: User | None, moment: datetime, ctx: GroupContext
) -> None:
    ctx.tx.said_at = moment
    await ctx.change_chat(headcount_at=None)
    for user in came:
        if not user.is_bot:
            await registration.register_speaker(ctx, speaker_of(user))
    if went:
        await note_leaving(ctx, went.id)
