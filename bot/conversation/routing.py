"""Which handler a message is for, where its own command does not say."""

from dataclasses import dataclass, replace

from sqlalchemy.ext.asyncio import AsyncConnection
from telegram import Message

from bot.conversation import drafts
from bot.conversation.asking import REPLY
from bot.conversation.routes import routes
from bot.conversation.running import route_for
from bot.conversation.said import Said
from bot.delivery import cards, chats
from bot.delivery.arrivals import COMMAND
from bot.delivery.cards import DRAFT, NO_GROUP
from domain.store import statements


@dataclass(frozen=True, slots=True)
class Routed:
    said: Said
    # In private, the group whose card the message replies to.
    group_id: int | None = None


async def route(connection: AsyncConnection, message: Message, said: Said) -> Routed | None:
    """None for a message that no handler wants."""
    is_private = message.chat.type == message.chat.PRIVATE
    routed = Routed(said)
    if not said.route and (said.typed.text or said.file):
        routed = await _as_reply(connection, said) or routed

    if route_for(routed.said, in_group=not is_private or routed.group_id is not None):
        if message.forward_origin and said.route:
            return Routed(replace(said, route="a forward")) if said.speaker else None
        return routed
    if said.is_edit and said.speaker and not is_private and await _was_stated(connection, said):
        return Routed(replace(said, route="of a former command"))
    if said.is_edit or not said.speaker:
        return None
    if said.route and (is_private or _is_meant_for_us(message, said)):
        return Routed(replace(said, route="a slip", arguments=(said.route,)))
    return Routed(replace(said, route="anything else")) if is_private else None


async def _was_stated(connection: AsyncConnection, said: Said) -> bool:
    """Whether this message has added or changed an expense."""
    chat = await chats.find(connection, said.chat_id)
    if chat is None or chat.group_id is None:
        return False
    return await statements.is_known(connection, chat.group_id, said.origin)


def _is_meant_for_us(message: Message, said: Said) -> bool:
    """In a group, an unknown command with no bot's name may well be another bot's."""
    command = COMMAND.match(message.text or message.caption or "")
    is_addressed = bool(command and command["addressee"])
    return not message.forward_origin and (is_addressed or said.route in routes.in_private)


async def _as_reply(connection: AsyncConnection, said: Said) -> Routed | None:
    replied = said.replied
    found = replied and await cards.at_message(connection, said.chat_id, replied.message_id)
    if not found:
        return None
    group_id, subject = found
    reply = replace(said, route=f"reply {subject.kind}", arguments=(str(subject.id),))
    for_prompt = (
        await _to_a_prompt(connection, subject.id, reply) if subject.kind == DRAFT else None
    )
    # An anonymous remark on a card is not worth a question about who made it.
    if not (for_prompt or said.speaker):
        return None
    return Routed(for_prompt or reply, None if group_id == NO_GROUP else group_id)


async def _to_a_prompt(connection: AsyncConnection, draft_id: int, reply: Said) -> Said | None:
    question, command = await drafts.question_of(connection, draft_id)
    if question.startswith(REPLY):
        # The prompt is still open, so an edit mends a reply that was refused.
        return replace(reply, is_edit=False)
    if reply.is_edit and command:
        return replace(reply, route=command, arguments=())
    return None
