"""A raw update, cut down to what the inbox should keep."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from hashlib import blake2b

from bot.delivery.client import Json

# A reply to one's own message is read only if that starts with one of these, or the bot's name.
_EXPENSE_COMMANDS = {"/add", "/spent", "/split", "/owe", "/lent"}

_HEADER = {
    "message_id", "date", "chat", "from", "sender_chat", "message_thread_id", "is_topic_message",
}  # fmt: skip
_SERVICE = {
    "new_chat_members", "left_chat_member", "group_chat_created", "supergroup_chat_created",
    "migrate_to_chat_id", "migrate_from_chat_id",
}  # fmt: skip
_FILES = {"document", "photo"}
_CONTENT = _FILES | {
    "text",
    "entities",
    "caption",
    "caption_entities",
    "forward_origin",
    "edit_date",
}
_OF_A_REPLIED_MESSAGE = _HEADER | _FILES | {"forum_topic_created", "edit_date"}
_OF_A_TAPPED_MESSAGE = _HEADER | {"reply_markup", "edit_date"}


@dataclass(frozen=True, slots=True)
class Arrival:
    fingerprint: bytes
    chat_id: int
    payload: str
    # An edit that looks like chatter may be of a reply to a question that has since been deleted.
    # This is the message's id, and the payload to keep if so.
    if_answer: tuple[int, str] | None = None


def arrival_of(update: Json, bot_id: int, bot_username: str) -> Arrival | None:
    """None for an update that belongs to no chat."""
    content: Json
    match update:
        case {"message": {"chat": {"id": int(chat_id)}} as message}:
            kind, content = "message", _stripped(message, bot_id, bot_username)
        case {"edited_message": {"chat": {"id": int(chat_id)}} as message}:
            edit = partial(_arrival, chat_id, update.get("update_id"), "edited_message")
            stripped = edit(_stripped(message, bot_id, bot_username))
            message_id = int(message.get("message_id", 0))
            if _is_for_the_bot(message, bot_id, bot_username) or not 0 < message_id < 2**63:
                return stripped
            with_text = edit(_only(message, _HEADER | _CONTENT))
            return replace(stripped, if_answer=(message_id, with_text.payload))
        case {"callback_query": {"message": {"chat": {"id": int(chat_id)}} as message} as tap}:
            kind = "callback_query"
            content = {**tap, "message": _only(message, _OF_A_TAPPED_MESSAGE)}
        # A tap with no message still needs its answer.
        case {"callback_query": {"from": {"id": int(chat_id)}} as content}:
            kind = "callback_query"
        case {"my_chat_member": {"chat": {"id": int(chat_id)}} as content}:
            kind = "my_chat_member"
        case {"chat_member": {"chat": {"id": int(chat_id)}} as content}:
            kind = "chat_member"
        case _:
            return None
    return _arrival(chat_id, update.get("update_id"), kind, content)


def upgrade_notice(old_id: int, new_id: int) -> Arrival:
    """The service message that the new chat gets, for when the bot has found out another way."""
    chat = {"id": new_id, "type": "supergroup"}
    message = {"message_id": 0, "date": 0, "chat": chat, "migrate_from_chat_id": old_id}
    return _arrival(new_id, 0, "message", message)


def opening(text: str, entities: Iterable[Json], bot_username: str) -> str:
    """The command or the bot's own name that a text starts with, in lower case, or "".

    Telegram decides what a command is: it marks none in `/addé`, or in text formatted as code.
    """
    for entity in entities:
        if entity.get("offset") == 0:
            # Both are ASCII, so the length in UTF-16 units is the length in characters.
            marked = text[: entity["length"]].lower()
            kind = entity["type"]
            if kind == "bot_command" or (kind, marked) == ("mention", f"@{bot_username.lower()}"):
                return marked
    return ""


def _arrival(chat_id: int, update_id: int | None, kind: str, content: Json) -> Arrival:
    payload = json.dumps({"update_id": update_id, kind: content}, sort_keys=True)
    # Update ids start again after a quiet week, so a repeat is detected by its content. Edits and
    # membership changes also need the id, since two different ones can have the same content.
    match kind:
        case "message":
            identity = json.dumps(content, sort_keys=True)
        case "callback_query":
            identity = f"tap {content.get('id')}"
        case _:
            identity = payload
    return Arrival(blake2b(identity.encode(), digest_size=16).digest(), chat_id, payload)


def _stripped(message: Json, bot_id: int, bot_username: str) -> Json:
    if not _is_for_the_bot(message, bot_id, bot_username):
        return _only(message, _HEADER | _SERVICE)
    kept = _only(message, _HEADER | _SERVICE | _CONTENT)
    if isinstance(replied := message.get("reply_to_message"), dict):
        kept["reply_to_message"] = _only(replied, _OF_A_REPLIED_MESSAGE)
    return kept


def _is_for_the_bot(message: Json, bot_id: int, bot_username: str) -> bool:
    match message:
        case {"is_automatic_forward": True}:
            return False
        # A channel or an anonymous admin also has a bot for a sender, beside a sender_chat.
        case {"from": {"is_bot": True}} if "sender_chat" not in message:
            return False
        case _ if first := _opening_of(message, bot_username):
            return _is_ours(first, bot_username)
        case {"chat": {"type": "private"}}:
            return True
        case {"reply_to_message": {"from": {"id": author_id}}} if author_id == bot_id:
            return True
        case {"from": {"id": sender_id}, "reply_to_message": {"from": {"id": author_id}} as own}:
            first = _opening_of(own, bot_username)
            may_be_expense = first.partition("@")[0] in _EXPENSE_COMMANDS or first.startswith("@")
            return sender_id == author_id and may_be_expense and _is_ours(first, bot_username)
    return False


def _opening_of(message: Json, bot_username: str) -> str:
    entities = message.get("entities") or message.get("caption_entities") or []
    return opening(message.get("text") or message.get("caption") or "", entities, bot_username)


def _is_ours(first: str, bot_username: str) -> bool:
    return first.partition("@")[2] in ("", bot_username.lower())


def _only(message: Json, keys: set[str]) -> Json:
    return {key: value for key, value in message.items() if key in keys}
