"""The table of the Bot API's methods, and those that set the bot up or look something up."""

import re
from collections.abc import Callable

from bot.demo.telegram import messaging
from bot.demo.telegram.chats import chat_member, status_of
from bot.demo.telegram.messaging import joined_chat
from bot.demo.telegram.protocol import Json, Params, bad_request
from bot.demo.telegram.world import World

Method = Callable[[World, Params], object]

MAX_DOWNLOAD_BYTES = 20 * 2**20
_MAX_COMMANDS = 100
_MAX_DESCRIPTION = 256


def get_me(world: World, params: Params) -> Json:
    return world.bot.to_json() | {
        "can_join_groups": True,
        "can_read_all_group_messages": not world.privacy_mode,
        "supports_inline_queries": False,
    }


async def get_updates(world: World, params: Params) -> list[Json]:
    if (allowed := params.structure("allowed_updates")) is not None:
        world.updates.allowed = allowed
    return await world.updates.poll(params.number("offset") or 0, params.number("timeout") or 0)


def delete_webhook(world: World, params: Params) -> bool:
    """The demo's bot always polls, so there is none to delete."""
    return True


def set_my_commands(world: World, params: Params) -> bool:
    commands = params.structure("commands") or []
    if len(commands) > _MAX_COMMANDS:
        raise bad_request("BOT_COMMANDS_TOO_MUCH")
    for command in commands:
        if not re.fullmatch(r"[a-z0-9_]{1,32}", command["command"]):
            raise bad_request("BOT_COMMAND_INVALID")
        if not 0 < len(command["description"]) <= _MAX_DESCRIPTION:
            raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
    language = params.text("language_code")
    if not re.fullmatch(r"([a-z]{2})?", language):
        raise bad_request("invalid language code specified")
    world.commands[language] = commands
    return True


def get_file(world: World, params: Params) -> Json:
    file = world.files.get(params.text("file_id"))
    if file is None:
        raise bad_request("invalid file_id")
    if len(file.content) > MAX_DOWNLOAD_BYTES:
        raise bad_request("file is too big")
    return file.to_json() | {"file_path": f"{file.kind}s/{file.id}"}


def get_chat_administrators(world: World, params: Params) -> list[Json]:
    chat = joined_chat(world, params)
    if chat.type == "private":
        raise bad_request("there are no administrators in the private chat")
    admins = [chat.members[user_id] for user_id in sorted(chat.admin_ids)]
    return [chat_member(admin, status_of(admin, chat)) for admin in admins]


def get_chat_member(world: World, params: Params) -> Json:
    chat = joined_chat(world, params)
    user = world.users.get(params.number("user_id") or 0)
    if user is None:
        raise bad_request("member not found")
    return chat_member(user, chat.bot_status if user is world.bot else status_of(user, chat))


def get_chat_member_count(world: World, params: Params) -> int:
    return len(joined_chat(world, params).members) + 1  # The bot counts too.


def by_name(*methods: Method) -> dict[str, Method]:
    """Method names are not case-sensitive, so getMe is found as "getme"."""
    return {method.__name__.replace("_", ""): method for method in methods}


METHODS = by_name(
    get_me,
    get_updates,
    delete_webhook,
    set_my_commands,
    get_file,
    get_chat_administrators,
    get_chat_member,
    get_chat_member_count,
    messaging.send_message,
    messaging.send_document,
    messaging.send_photo,
    messaging.edit_message_text,
    messaging.delete_message,
    messaging.answer_callback_query,
)
