"""Which of a group's messages reach the bot. Whatever Telegram does not promise is withheld."""

from bot.demo.telegram.chats import Message
from bot.demo.telegram.world import World


def reaches_the_bot(world: World, message: Message) -> bool:
    chat, body = message.chat, message.body
    if not chat.has_bot:
        return False
    if chat.type == "private" or chat.bot_status == "administrator" or not world.privacy_mode:
        return True
    if not (body.text or message.file):  # A service message.
        return True
    if message.edit_date is not None:
        return message.was_delivered
    # Only one bot in privacy mode gets a message, and the one that it replies to comes first.
    if message.reply_to and message.reply_to.sender.is_bot:
        return message.reply_to.sender is world.bot
    first = body.entities[0] if body.entities and not message.file else {}
    if (first.get("type"), first.get("offset")) != ("bot_command", 0):
        return False
    if addressee := body.covered_by(first).partition("@")[2]:
        return addressee.lower() == world.bot.username
    return chat.last_bot_to_post is world.bot


def shows_its_reply(world: World, message: Message) -> bool:
    """Only a supergroup passes on a replied-to message that the bot never got."""
    replied = message.reply_to
    if replied is None or message.chat.type != "group" or not world.privacy_mode:
        return True
    is_known = replied.was_delivered or replied.sender is world.bot
    return is_known or message.chat.bot_status == "administrator"
