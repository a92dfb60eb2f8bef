"""What Telegram reports by itself: the bot added or removed, and people coming and going."""

from collections.abc import Sequence
from dataclasses import replace

import telegram
from telegram import ChatMember, ChatMemberRestricted, ChatMemberUpdated, Message, User

from bot.chat import admission, entering
from bot.chat.announcing import announce
from bot.chat.contexts import Occasion, Visit
from bot.chat.incoming import Said, Speaker, speaker_of
from bot.chat.views.screen import Screen
from bot.delivery import chats
from bot.delivery.chats import Chat
from bot.delivery.outbound import cards, outbox
from bot.delivery.outbound.cards import Subject
from bot.features.setup.views import welcome
from bot.language.catalogs import Words
from domain.erasure.service import forgetting
from domain.people.service import members

WELCOME = Subject("welcome", 0)
# In messages.
_STILL_IN_VIEW = 10


def welcome_card(words: Words, occasion: Occasion) -> Screen:
    bot = occasion.runtime.bot
    hears_all = bot.can_read_all_group_messages or occasion.chat.bot_is_admin
    return welcome.card(words, occasion.group, None if hears_all else bot.username)


async def bot_status_changed(visit: Visit, change: ChatMemberUpdated) -> None:
    connection, seen, status = visit.connection, change.chat, change.new_chat_member
    if seen.type == seen.CHANNEL:
        return
    if not _is_in(status):
        await chats.change(connection, seen.id, reachable=False, added_by=None, bot_is_admin=False)
        return
    is_admin = status.status == ChatMember.ADMINISTRATOR
    if seen.type != seen.PRIVATE and not _is_in(change.old_chat_member):
        await _added(visit, seen, change.from_user.id, is_admin=is_admin)
        return
    if seen.type == seen.PRIVATE:
        chat = await chats.find(connection, seen.id)
    else:
        # Promoting the bot can itself upgrade a group, so this may be the first of a new id.
        chat = await admission.admit(visit, seen, change.from_user.id)
    if chat and chat.id == seen.id:
        await chats.change(connection, chat.id, reachable=True, bot_is_admin=is_admin)
        await outbox.wake(connection, chat.id)
        if chat.bot_is_admin != is_admin and not visit.runtime.bot.can_read_all_group_messages:
            chat = replace(chat, bot_is_admin=is_admin)
            occasion = await entering.open_group(visit.runtime, connection, chat)
            occasion.redraw(WELCOME, lambda _: welcome_card(_, occasion))
            await occasion.mail.flush(connection, occasion.group_words)


async def member_changed(visit: Visit, change: ChatMemberUpdated) -> None:
    """Only an admin is told this way, and in a large group there is no other."""
    user, is_in = change.new_chat_member.user, _is_in(change.new_chat_member)
    has_moved = is_in != _is_in(change.old_chat_member)
    if has_moved and (occasion := await _known_group(visit, change.chat.id)):
        occasion.work.said_at = change.date
        await _people_changed(occasion, [user] if is_in else [], None if is_in else user)


async def overhear(visit: Visit, message: Message, speaker: Speaker | None) -> None:
    """A message that no handler wants still keeps names and membership up to date."""
    is_new_chat = message.group_chat_created or message.supergroup_chat_created
    brings_the_bot = any(user.id == visit.runtime.bot.id for user in message.new_chat_members)
    if message.from_user and (is_new_chat or brings_the_bot):
        await _added(visit, message.chat, message.from_user.id)

    if occasion := await _known_group(visit, message.chat_id):
        if speaker and await forgetting.may_note(occasion.work, speaker.as_newcomer):
            await entering.recognise(occasion, speaker)
        if message.new_chat_members or message.left_chat_member:
            occasion.work.said_at = message.date
            await _people_changed(occasion, message.new_chat_members, message.left_chat_member)


async def is_welcomed_already(visit: Visit, said: Said) -> bool:
    """An add link also sends /start, with a payload, when the welcome has only just been posted."""
    if not (said.route == "/start" and said.typed.text):
        return False
    chat = await chats.find(visit.connection, said.chat_id)
    if not (chat and chat.group_id):
        return False
    for card in await cards.of_subjects(visit.connection, chat.group_id, [WELCOME]):
        # Promoting the bot may have made a supergroup of the chat, whose ids start again.
        place = card.message_id if card.chat_id == said.chat_id else 0
        if place is None or said.message_id - place <= _STILL_IN_VIEW:
            return True
    return False


async def note_leaving(occasion: Occasion, user_id: int) -> None:
    """Leaving the chat takes a member out of "everyone", and keeps their history and debts."""
    leaver = occasion.work.roster.with_user_id(user_id)
    if leaver and leaver.is_active:
        await members.leave(occasion.work, leaver)


async def _known_group(visit: Visit, chat_id: int) -> Occasion | None:
    chat = await chats.find(visit.connection, chat_id)
    if chat and chat.group_id and admission.is_allowed(visit, chat):
        return await entering.open_group(visit.runtime, visit.connection, chat)
    return None


async def _added(
    visit: Visit, seen: telegram.Chat, by_user_id: int, *, is_admin: bool = False
) -> None:
    chat = await admission.admit(visit, seen, by_user_id)
    if chat is None:
        await admission.turn_away(visit, seen.id)
        return
    chat = replace(chat, bot_is_admin=is_admin or chat.bot_is_admin)
    occasion = await entering.open_group(visit.runtime, visit.connection, chat)
    await chats.change(visit.connection, chat.id, bot_is_admin=chat.bot_is_admin)
    if _is_news(chat, by_user_id):
        await chats.change(visit.connection, chat.id, reachable=True, added_by=by_user_id)
        occasion.tell(welcome_card(occasion.group_words, occasion), subject=WELCOME)
        await occasion.mail.flush(visit.connection, occasion.group_words)


def _is_news(chat: Chat, by_user_id: int) -> bool:
    """Telegram reports an addition in two ways, and an upgrade can look like a third."""
    came_with_upgrade = chat.upgraded_from is not None and chat.reachable
    return chat.added_by != by_user_id and not came_with_upgrade


def _is_in(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return member.is_member
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)


async def _people_changed(occasion: Occasion, came: Sequence[User], went: User | None) -> None:
    connection = occasion.work.connection
    await chats.change(connection, occasion.chat.id, headcount_at=None)
    for user in came:
        if not user.is_bot:
            await entering.recognise(occasion, speaker_of(user))
    if went:
        await note_leaving(occasion, went.id)
    await announce(occasion)
    await occasion.mail.flush(connection, occasion.group_words)
