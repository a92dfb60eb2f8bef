"""A raw update, cut down to what the inbox should keep."""

import json
from dataclasses import dataclass
from hashlib import blake2b

from bot.delivery.client import Json

_WHO_AND_WHERE = {
    "message_id", "date", "chat", "from", "sender_chat", "message_thread_id", "is_topic_message",
}  # fmt: skip
_SERVICE = {"new_chat_members", "left_chat_member", "migrate_to_chat_id", "migrate_from_chat_id"}
_OF_A_REPLIED_MESSAGE = _WHO_AND_WHERE | {"document", "forum_topic_created"}


@dataclass(frozen=True, slots=True)
class Arrival:
    fingerprint: bytes
    chat_id: int
    payload: str


def arrival_of(update: Json, bot_id: int, bot_username: str) -> Arrival | None:
    """None for an update that belongs to no chat."""
    kind = next((key for key in update if key != "update_id"), "")
    content: Json = update.get(kind, {})
    match content:
        case {"chat": {"id": int(chat_id)}} | {"message": {"chat": {"id": int(chat_id)}}}:
            pass
        case _:
            return None
    if kind in ("message", "edited_message"):
        content = _without_chatter(content, bot_id, bot_username)
    payload = json.dumps({"update_id": update.get("update_id"), kind: content})

    # Update ids start again after a quiet week, so a repeat is known by what it holds. Only two
    # edits, or two changes of the bot's standing, can hold the same and yet be different events.
    identity = json.dumps(content) if kind in ("message", "callback_query") else payload
    return Arrival(blake2b(identity.encode(), digest_size=16).digest(), chat_id, payload)


def _without_chatter(message: Json, bot_id: int, bot_username: str) -> Json:
    if not _is_for_the_bot(message, bot_id, bot_username):
        return _only(message, _WHO_AND_WHERE | _SERVICE)
    if isinstance(replied := message.get("reply_to_message"), dict):
        return {**message, "reply_to_message": _only(replied, _OF_A_REPLIED_MESSAGE)}
    return message


def _is_for_the_bot(message: Json, bot_id: int, bot_username: str) -> bool:
    match message:
        case {"text": str(text)} | {"caption": str(text)} if text.lstrip().startswith("/"):
            addressee = text.split()[0].partition("@")[2]
            return addressee.lower() in ("", bot_username.lower())
        case {"chat": {"type": "private"}}:
            return True
        case {"reply_to_message": {"from": {"id": author_id}}}:
            return bool(author_id == bot_id)
    return False


def _only(message: Json, keys: set[str]) -> Json:
    return {key: value for key, value in message.items() if key in keys}
