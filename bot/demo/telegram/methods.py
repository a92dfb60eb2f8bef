"""The table of the Bot API's methods, and those that set the bot up or look something up."""

import inspect
import re
from collections.abc import Callable
from pathlib import Path

from yarl import URL

from bot.demo.telegram import messaging
from bot.demo.telegram.chats import chat_member, status_of
from bot.demo.telegram.clients import Clients
from bot.demo.telegram.messaging import current_chat
from bot.demo.telegram.protocol import ApiError, Json, Params, bad_request
from bot.demo.telegram.updates import MAX_BATCH, Webhook
from bot.demo.telegram.world import World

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
    _choose_updates(world, params)
    return await world.updates.poll(
        offset=params.number("offset") or 0,
        limit=params.number("limit") or MAX_BATCH,
        wait_seconds=params.number("timeout") or 0,
    )


def set_webhook(world: World, params: Params) -> bool:
    url, secret = params.text("url"), params.text("secret_token")
    # Telegram wants public HTTPS. This server must never call out, so it wants the opposite.
    if url and URL(url).host not in ("127.0.0.1", "localhost"):
        raise bad_request("bad webhook: this server delivers only to 127.0.0.1")
    if not re.fullmatch(r"[A-Za-z0-9_-]{0,256}", secret):
        raise bad_request("secret token contains unallowed characters")
    _choose_updates(world, params)
    if params.flag("drop_pending_updates"):
        world.updates.drop_pending()
    world.updates.set_webhook(Webhook(url, secret or None) if url else None)
    return True


def delete_webhook(world: World, params: Params) -> bool:
    return set_webhook(world, Params(params.values | {"url": ""}))


def get_webhook_info(world: World, params: Params) -> Json:
    webhook = world.updates.webhook
    return {
        "url": webhook.url if webhook else "",
        "has_custom_certificate": False,
        "pending_update_count": len(world.updates.pending),
    }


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
    scope = params.structure("scope") or {"type": "default"}
    world.commands[scope["type"], scope.get("chat_id"), language] = commands
    return True


def get_file(world: World, params: Params) -> Json:
    file = world.files.get(params.text("file_id"))
    if file is None:
        raise bad_request("invalid file_id")
    if len(file.content) > MAX_DOWNLOAD_BYTES:
        raise bad_request("file is too big")
    path = Path(f"{file.kind}s", file.id)
    if world.folder:
        kept = world.folder / (world.token + ":T" * world.is_test_environment) / path
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(file.content)
        path = kept if world.is_local_mode else path
    return file.to_json() | {"file_path": str(path)}


def get_chat_administrators(world: World, params: Params) -> list[Json]:
    chat = current_chat(world, params)
    if chat.type == "private":
        raise bad_request("there are no administrators in the private chat")
    admins = [chat.members[user_id] for user_id in sorted(chat.admin_ids)]
    return [chat_member(admin, status_of(admin, chat)) for admin in admins]


def get_chat_member(world: World, params: Params) -> Json:
    chat = current_chat(world, params)
    user = world.users.get(params.number("user_id") or 0)
    if user is None:
        raise bad_request("member not found")
    return chat_member(user, chat.bot_status if user is world.bot else status_of(user, chat))


def get_chat_member_count(world: World, params: Params) -> int:
    return len(current_chat(world, params).members) + 1  # The bot counts too.


def leave_chat(world: World, params: Params) -> bool:
    chat = current_chat(world, params)
    if chat.type == "private":
        raise bad_request("chat member status can't be changed in private chats")
    Clients(world).set_bot_status(world.bot, chat, "left")
    return True


def _choose_updates(world: World, params: Params) -> None:
    if (allowed := params.structure("allowed_updates")) is not None:
        world.updates.allowed = allowed


# Method names are not case-sensitive, so getMe is found as "getme".
_METHODS: dict[str, Callable[[World, Params], object]] = {
    method.__name__.replace("_", ""): method
    for method in (
        get_me,
        get_updates,
        set_webhook,
        delete_webhook,
        get_webhook_info,
        set_my_commands,
        get_file,
        get_chat_administrators,
        get_chat_member,
        get_chat_member_count,
        leave_chat,
        messaging.send_message,
        messaging.send_document,
        messaging.send_photo,
        messaging.send_chat_action,
        messaging.edit_message_text,
        messaging.edit_message_reply_markup,
        messaging.delete_message,
        messaging.set_message_reaction,
        messaging.answer_callback_query,
    )
}


async def call(world: World, method: str, params: Params) -> object:
    try:
        if method.lower() not in _METHODS:
            raise ApiError(404, "Not Found")
        result = _METHODS[method.lower()](world, params)
        return await result if inspect.isawaitable(result) else result
    except ApiError as refusal:
        world.refusals.append((method, refusal))
        raise
