"""What Telegram reports by itself: the bot added or removed, and people coming and going."""

from collections.abc import Sequence
from dataclasses import replace

import telegram
from telegram import ChatMember, ChatMemberRestricted, ChatMemberUpdated, Message, User

from bot.chat import admission, entering
from bot.chat.announcing import announce
from bot.chat.contexts import GroupContext, UpdateContext
from bot.chat.incoming import Incoming, Speaker, speaker_of
from bot.chat.views import welcome
from bot.delivery import chats
from bot.delivery.chats import Chat
from bot.delivery.outbound import cards, outbox
from bot.delivery.outbound.cards import Subject
from bot.delivery.outbound.screen import Screen
from bot.language.catalogs import Words
from domain.erasure.service import forgetting
from domain.people.service import members

WELCOME = Subject("welcome", 0)
# In messages.
_STILL_IN_VIEW = 10


def welcome_card(words: Words, ctx: GroupContext) -> Screen:
    bot = ctx.runtime.bot
    hears_all = bot.can_read_all_group_messages or ctx.chat.bot_is_admin
    return welcome.card(words, ctx.group, None if hears_all else bot.username)


async def bot_status_changed(ctx: UpdateContext, change: ChatMemberUpdated) -> None:
    connection, seen, status = ctx.connection, change.chat, change.new_chat_member
    if seen.type == seen.CHANNEL:
        return
    if not _is_in(status):
        await chats.change(connection, seen.id, reachable=False, added_by=None, bot_is_admin=False)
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
        await chats.change(connection, chat.id, reachable=True, bot_is_admin=is_admin)
        await outbox.wake(connection, chat.id)
        if chat.bot_is_admin != is_admin and not ctx.runtime.bot.can_read_all_group_messages:
            chat = replace(chat, bot_is_admin=is_admin)
            group_ctx = await entering.open_group(ctx.runtime, connection, chat)
            group_ctx.redraw(WELCOME, lambda _: welcome_card(_, group_ctx))
            await group_ctx.mail.flush(connection, group_ctx.group_words)


async def member_changed(ctx: UpdateContext, change: ChatMemberUpdated) -> None:
    """Only an admin is told this way, and in a large group there is no other."""
    user, is_in = change.new_chat_member.user, _is_in(change.new_chat_member)
    has_moved = is_in != _is_in(change.old_chat_member)
    if has_moved and (group_ctx := await _known_group(ctx, change.chat.id)):
        group_ctx.tx.said_at = change.date
        await _people_changed(group_ctx, [user] if is_in else [], None if is_in else user)


async def overhear(ctx: UpdateContext, message: Message, speaker: Speaker | None) -> None:
    """A message that no handler wants still keeps names and membership up to date."""
    is_new_chat = message.group_chat_created or message.supergroup_chat_created
    brings_the_bot = any(user.id == ctx.runtime.bot.id for user in message.new_chat_members)
    if message.from_user and (is_new_chat or brings_the_bot):
        await _added(ctx, message.chat, message.from_user.id)

    if group_ctx := await _known_group(ctx, message.chat_id):
        if speaker and await forgetting.may_note(group_ctx.tx, speaker.as_newcomer):
            await entering.recognise(group_ctx, speaker)
        if message.new_chat_members or message.left_chat_member:
            group_ctx.tx.said_at = message.date
            await _people_changed(group_ctx, message.new_chat_members, message.left_chat_member)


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
        if place is None or incoming.message_id - place <= _STILL_IN_VIEW:
            return True
    return False


async def note_leaving(ctx: GroupContext, user_id: int) -> None:
    """Leaving the chat takes a member out of "everyone", and keeps their history and debts."""
    leaver = ctx.tx.roster.with_user_id(user_id)
    if leaver and leaver.is_active:
        await members.leave(ctx.tx, leaver)


async def _known_group(ctx: UpdateContext, chat_id: int) -> GroupContext | None:
    chat = await chats.find(ctx.connection, chat_id)
    if chat and chat.group_id and admission.is_allowed(ctx, chat):
        return await entering.open_group(ctx.runtime, ctx.connection, chat)
    return None


async def _added(
    ctx: UpdateContext, seen: telegram.Chat, by_user_id: int, *, is_admin: bool = False
) -> None:
    chat = await admission.admit(ctx, seen, by_user_id)
    if chat is None:
        await admission.turn_away(ctx, seen.id)
        return
    chat = replace(chat, bot_is_admin=is_admin or chat.bot_is_admin)
    group_ctx = await entering.open_group(ctx.runtime, ctx.connection, chat)
    await chats.change(ctx.connection, chat.id, bot_is_admin=chat.bot_is_admin)
    if _is_news(chat, by_user_id):
        await chats.change(ctx.connection, chat.id, reachable=True, added_by=by_user_id)
        group_ctx.tell(welcome_card(group_ctx.group_words, group_ctx), subject=WELCOME)
        await group_ctx.mail.flush(ctx.connection, group_ctx.group_words)


def _is_news(chat: Chat, by_user_id: int) -> bool:
    """Telegram reports an addition in two ways, and an upgrade can look like a third."""
    came_with_upgrade = chat.upgraded_from is not None and chat.reachable
    return chat.added_by != by_user_id and not came_with_upgrade


def _is_in(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return member.is_member
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)


async def _people_changed(ctx: GroupContext, came: Sequence[User], went: User | None) -> None:
    connection = ctx.tx.connection
    await chats.change(connection, ctx.chat.id, headcount_at=None)
    for user in came:
        if not user.is_bot:
            await entering.recognise(ctx, speaker_of(user))
    if went:
        await note_leaving(ctx, went.id)
    await announce(ctx)
    await ctx.mail.flush(connection, ctx.group_words)


def redraw_welcome(ctx: GroupContext) -> None:
    ctx.redraw(WELCOME, lambda _: welcome_card(_, ctx))
