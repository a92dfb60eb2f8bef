"""The Bot API's methods that send, edit or answer, and the chats in which they may."""

from bot.demo.telegram.chats import Call, Chat, File, FileKind, Message
from bot.demo.telegram.formatting import RichText, as_delivered, parse_html, read_keyboard
from bot.demo.telegram.protocol import ApiError, Json, Params, Upload, bad_request, forbidden
from bot.demo.telegram.world import World

MAX_TEXT = 4096
MAX_CAPTION = 1024
MAX_ANSWER = 200
DELETABLE_SECONDS = 48 * 3600
MAX_UPLOAD_BYTES = {"photo": 10 * 2**20, "document": 50 * 2**20}
_PICTURE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF")


def send_message(world: World, params: Params) -> Json:
    return _send(world, params, "sendMessage", None)


def send_document(world: World, params: Params) -> Json:
    return _send(world, params, "sendDocument", "document")


def send_photo(world: World, params: Params) -> Json:
    return _send(world, params, "sendPhoto", "photo")


def edit_message_text(world: World, params: Params) -> Json:
    message = joined_chat(world, params).messages.get(params.number("message_id") or 0)
    if message is None:
        raise bad_request("message to edit not found")
    if message.file:
        raise bad_request("there is no text in the message to edit")
    body = _text(world, params)
    if message.sender is not world.bot or message.force_reply:
        raise bad_request("message can't be edited")
    markup = params.structure("reply_markup") or {}
    if markup and "inline_keyboard" not in markup:
        raise bad_request("inline keyboard expected")
    keyboard = read_keyboard(markup)
    if (body, keyboard) == (message.body, message.keyboard):
        raise bad_request(
            "message is not modified: specified new message content and reply markup are exactly "
            "the same as a current content and reply markup of the message"
        )
    world.admit(message.chat, Call("editMessageText", message.id))
    message.body, message.keyboard, message.edit_date = body, keyboard, world.timestamp()
    world.announce(message)
    return message.to_json()


def delete_message(world: World, params: Params) -> bool:
    message = joined_chat(world, params).messages.get(params.number("message_id") or 0)
    if message is None:
        raise bad_request("message to delete not found")
    if message.sender is not world.bot or world.timestamp() - message.date > DELETABLE_SECONDS:
        raise bad_request("message can't be deleted")
    world.delete(message)
    return True


def answer_callback_query(world: World, params: Params) -> bool:
    if len(params.text("text")) > MAX_ANSWER:
        raise bad_request("MESSAGE_TOO_LONG")
    tap = world.open_taps.pop(params.text("callback_query_id"), None)
    if tap is None:
        raise bad_request("query is too old and response timeout expired or query ID is invalid")
    tap.text, tap.show_alert = params.text("text"), params.flag("show_alert")
    tap.answered.set()
    return True


def _send(world: World, params: Params, method: str, kind: FileKind | None) -> Json:
    chat = joined_chat(world, params)
    body = _caption(world, params) if kind else _text(world, params)
    file = _file(world, params, kind) if kind else None
    markup = params.structure("reply_markup") or {}
    message = Message(chat, world.bot, world.timestamp(), body, file, read_keyboard(markup))
    message.force_reply = markup if markup.get("force_reply") else None
    message.reply_to = replied = _replied_message(chat, params)
    message.topic = params.number("message_thread_id") or (replied.topic if replied else None)
    world.admit(chat, Call(method, chat.last_message_id + 1))
    return world.post(message).to_json()


def _replied_message(chat: Chat, params: Params) -> Message | None:
    reply = params.structure("reply_parameters")
    if not reply:
        return None
    replied = chat.messages.get(reply.get("message_id"))
    if replied is None and not reply.get("allow_sending_without_reply"):
        raise bad_request("message to be replied not found")
    return replied


def _text(world: World, params: Params) -> RichText:
    body = _formatted(world, params, "text")
    if not body.text:
        raise bad_request("message text is empty")
    if len(body.text) > MAX_TEXT:
        raise bad_request("message is too long")
    return body


def _caption(world: World, params: Params) -> RichText:
    body = _formatted(world, params, "caption")
    if len(body.text) > MAX_CAPTION:
        raise bad_request("message caption is too long")
    return body


def _formatted(world: World, params: Params, text_field: str) -> RichText:
    def find_user(user_id: int) -> Json | None:
        return world.users[user_id].to_json() if user_id in world.users else None

    match params.text("parse_mode").lower():
        case "":
            return as_delivered(params.text(text_field))
        case "html":
            return as_delivered(*parse_html(params.text(text_field), find_user))
    raise bad_request("unsupported parse_mode")


def _file(world: World, params: Params, kind: FileKind) -> File:
    upload = params.values.get(kind)
    if not isinstance(upload, Upload):
        known = world.files.get(params.text(kind))
        if known is None or known.kind != kind:
            raise bad_request("wrong file identifier/HTTP URL specified")
        return known
    if not upload.content:
        raise bad_request("file must be non-empty")
    if len(upload.content) > MAX_UPLOAD_BYTES[kind]:
        raise ApiError(413, "Request Entity Too Large")
    if kind == "photo" and not upload.content.startswith(_PICTURE_SIGNATURES):
        raise bad_request("IMAGE_PROCESS_FAILED")
    return world.add_file(kind, upload.name, upload.content)


def joined_chat(world: World, params: Params) -> Chat:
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
