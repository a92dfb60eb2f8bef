"""What Telegram reports by itself: the bot added or removed, and people coming and going."""

from sqlalchemy.ext.asyncio import AsyncConnection
from telegram import ChatMember, ChatMemberUpdated, Message

from bot.conversation import entering
from bot.conversation.runtime import Runtime
from bot.conversation.said import speaker_of
from bot.conversation.turn import Occasion
from bot.delivery import chats
from bot.delivery.cards import Subject
from bot.views import welcome
from domain.service import members

WELCOME = Subject("welcome", 0)

_OUTSIDE = (ChatMember.LEFT, ChatMember.BANNED)


async def bot_status_changed(
    runtime: Runtime, connection: AsyncConnection, change: ChatMemberUpdated
) -> None:
    is_in = change.new_chat_member.status not in _OUTSIDE
    if not is_in or change.chat.type == change.chat.PRIVATE:
        await chats.change(connection, change.chat.id, reachable=is_in)
    elif change.old_chat_member.status in _OUTSIDE:
        chat = await entering.find_or_start(connection, change.chat)
        occasion = await entering.open_group(runtime, connection, chat)
        await chats.change(connection, chat.id, reachable=True, added_by=change.from_user.id)
        words = occasion.group_words
        occasion.tell(welcome.card(words, occasion.group), subject=WELCOME)
        await occasion.mail.flush(connection, words)


async def people_changed(occasion: Occasion, message: Message) -> None:
    """Leaving the chat takes a member out of "everyone", and keeps their history and debts."""
    work = occasion.work
    await chats.change(work.connection, occasion.chat.id, headcount_at=None)
    for user in message.new_chat_members:
        if not user.is_bot:
            await entering.recognise(occasion, speaker_of(user))
    leaver = message.left_chat_member and work.roster.with_user_id(message.left_chat_member.id)
    if leaver and leaver.is_active:
        await members.leave(work, leaver)
