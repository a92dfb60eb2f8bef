"""What a visitor does on the page. Each refusal's text is shown to them."""

import asyncio

from aiohttp import web

from bot.demo.page.state import PageState
from bot.demo.telegram.chats import Chat, File, FileKind, Message, User
from bot.demo.telegram.clients import Clients
from bot.demo.telegram.messaging import MAX_CAPTION, MAX_TEXT, MAX_UPLOAD_BYTES
from bot.demo.telegram.protocol import Json, Params, Upload

_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_ANSWER_SECONDS = 15
_MOST_GROUPS = 4


async def say(state: PageState, params: Params) -> Json:
    user, chat = _user_and_chat(state, params)
    replied = _message(chat, params.number("reply_to")) if params.text("reply_to") else None
    upload = params.values.get("file")
    text = _text(params, is_caption=isinstance(upload, Upload))
    file = _file(state, upload) if isinstance(upload, Upload) else None
    Clients(state.world).say(user, chat, text, reply_to=replied, file=file)
    return {}


async def edit(state: PageState, params: Params) -> Json:
    user, chat = _user_and_chat(state, params)
    message = _message(chat, params.number("message"))
    if message.sender is not user:
        raise web.HTTPBadRequest(text="You can edit only your own messages.")
    text = _text(params, is_caption=message.file is not None)
    if text != message.body.text:
        Clients(state.world).edit(message, text)
    return {}


async def tap(state: PageState, params: Params) -> Json:
    user, chat = _user_and_chat(state, params)
    message = _message(chat, params.number("message"))
    query = Clients(state.world).tap(user, message, params.text("data"))
    try:
        await asyncio.wait_for(query.answered.wait(), _ANSWER_SECONDS)
    except TimeoutError:
        raise web.HTTPGatewayTimeout(text="The bot did not answer. Tap again.") from None
    if not query.show_alert:  # An alert says why the tap changed nothing.
        state.tour.notice_tap(params.text("label"))
    return {"text": query.text, "alert": query.show_alert}


async def skip_day(state: PageState, params: Params) -> Json:
    await state.skip_day()
    state.tour.notice_skip()
    return {}


async def open_group(state: PageState, params: Params) -> Json:
    """The same friends, in a group that the visitor has just added the bot to."""
    user, _ = _user_and_chat(state, params)
    if len(state.groups) >= _MOST_GROUPS:
        raise web.HTTPBadRequest(text=f"The demo holds at most {_MOST_GROUPS} groups.")
    others = (friend for friend in state.friends if friend is not user)
    group = state.world.add_group(f"Group {len(state.groups) + 1}", [user, *others])
    state.groups.append(group)
    Clients(state.world).set_bot_status(user, group, "administrator")
    return {"group": group.id}


def _user_and_chat(state: PageState, params: Params) -> tuple[User, Chat]:
    chat = state.world.chats.get(params.number("chat") or 0)
    user = chat and chat.members.get(params.number("user") or 0)
    if not (chat and user):
        raise web.HTTPBadRequest(text="You are not in this chat. Reload the page.")
    return user, chat


def _message(chat: Chat, message_id: int | None) -> Message:
    if message := chat.messages.get(message_id or 0):
        return message
    raise web.HTTPBadRequest(text="That message was deleted.")


def _text(params: Params, *, is_caption: bool) -> str:
    # A browser's form ends lines with CR LF, and Telegram's apps do not.
    text = params.text("text").replace("\r\n", "\n").strip()
    limit = MAX_CAPTION if is_caption else MAX_TEXT
    if len(text) > limit:
        raise web.HTTPBadRequest(text=f"Telegram takes at most {limit:,} characters here.")
    if not (text or is_caption):
        raise web.HTTPBadRequest(text="Type a message first.")
    return text


def _file(state: PageState, upload: Upload) -> File:
    is_picture = upload.name.lower().endswith(_PICTURE_SUFFIXES)
    kind: FileKind = "photo" if is_picture else "document"
    if not 0 < len(upload.content) <= MAX_UPLOAD_BYTES[kind]:
        megabytes = MAX_UPLOAD_BYTES[kind] // 2**20
        raise web.HTTPBadRequest(text=f"Choose a {kind} that is not empty, up to {megabytes} MB.")
    return state.world.add_file(kind, upload.name, upload.content)
