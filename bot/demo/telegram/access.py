"""Which chats the bot may read and write."""

from bot.demo.telegram.chats import Chat
from bot.demo.telegram.errors import bad_request, forbidden
from bot.demo.telegram.params import Params
from bot.demo.telegram.world import World


def joined_chat(world: World, params: Params) -> Chat:
    """Enough to change an old message, even in a group that has since been upgraded."""
    chat = world.chats.get(params.number("chat_id") or 0)
    if chat is None:
        raise bad_request("chat not found")
    match chat.type, chat.bot_status:
        case "private", "left":
            raise forbidden("bot can't initiate conversation with a user")
        case "private", "kicked":
            raise forbidden("bot was blocked by the user")
        case _, "left":
            raise forbidden(f"bot is not a member of the {chat.type} chat")
        case _, "kicked":
            raise forbidden(f"bot was kicked from the {chat.type} chat")
    return chat


def current_chat(world: World, params: Params) -> Chat:
    chat = joined_chat(world, params)
    if chat.upgraded_to:
        raise bad_request(
            "group chat was upgraded to a supergroup chat", migrate_to_chat_id=chat.upgraded_to.id
        )
    return chat


def writable_chat(world: World, params: Params, what: str) -> Chat:
    chat = current_chat(world, params)
    if chat.bot_status == "restricted":
        raise bad_request(f"not enough rights to send {what} to the chat")
    topic = params.number("message_thread_id")
    if topic and topic not in chat.topics:
        raise bad_request("message thread not found")
    if topic in chat.closed_topics:
        raise bad_request("TOPIC_CLOSED")
    return chat
