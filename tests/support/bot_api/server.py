"""The demo's Bot API server, extended with faults, limits, topics, upgrades and webhooks."""

import asyncio
import re
from collections import Counter
from contextlib import asynccontextmanager
from functools import partial
from typing import ClassVar

from yarl import URL

from bot.demo.telegram import methods
from bot.demo.telegram.chats import Chat
from bot.demo.telegram.messaging import joined_chat
from bot.demo.telegram.protocol import ApiError, Json, Params, bad_request
from bot.demo.telegram.server import BotApi
from bot.demo.telegram.world import World
from bot.supervisor import cancel_and_wait
from tests.support.bot_api.clients import SimulatedClients
from tests.support.bot_api.faults import Faults, SendRates
from tests.support.bot_api.updates import SimulatedUpdates, Webhook, deliver_to_webhook


class SimulatedWorld(World):
    def __init__(self, **options):
        super().__init__(**options)
        self.updates = SimulatedUpdates()
        self.is_test_environment = False
        # A self-hosted server keeps files in this folder, and serves none of them.
        self.folder = None
        # Such a server's --local, with which it names a file by its absolute path.
        self.is_local_mode = False
        self.faults = Faults()
        self.rates = SendRates()
        self.call_counts = Counter()
        # Each refused call's method and error, leaving out injected faults.
        self.refusals = []

    def add_group(self, title, members, *, supergroup=False, forum=False, chat_id=None):
        if not (supergroup or forum):
            return super().add_group(title, members, chat_id)
        chat = super().add_group(title, members, chat_id or -1_002_000_000_000 - self.serial())
        chat.type, chat.is_forum = "supergroup", forum
        return chat

    def admit(self, chat, call):
        self.rates.admit(chat, self.now().timestamp())
        super().admit(chat, call)

    def post(self, message):
        if message.sender.is_bot and "sender_chat" not in message.extra:
            message.chat.last_bot_to_post = message.sender
        return super().post(message)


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


def set_webhook(world: World, params: Params) -> bool:
    url, secret = params.text("url"), params.text("secret_token")
    # Telegram wants public HTTPS. This server must never call out, so it takes only loopback.
    if url and URL(url).host not in ("127.0.0.1", "localhost"):
        raise bad_request("bad webhook: this server delivers only to 127.0.0.1")
    if not re.fullmatch(r"[A-Za-z0-9_-]{0,256}", secret):
        raise bad_request("secret token contains unallowed characters")
    if (allowed := params.structure("allowed_updates")) is not None:
        world.updates.allowed = allowed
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


def leave_chat(world: World, params: Params) -> bool:
    chat = current_chat(world, params)
    if chat.type == "private":
        raise bad_request("chat member status can't be changed in private chats")
    SimulatedClients(world).set_bot_status(world.bot, chat, "left")
    return True


def send_chat_action(world, params):
    writable_chat(world, params, "text messages")
    return True


def get_file(world, params):
    found = methods.get_file(world, params)
    if world.folder:
        kept = world.folder / (world.token + ":T" * world.is_test_environment) / found["file_path"]
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(world.files[found["file_id"]].content)
        if world.is_local_mode:
            found["file_path"] = str(kept)
    return found


# An edit has none, since an upgraded group's old messages can still be edited.
_CHAT_CHECKS = {
    "sendmessage": partial(writable_chat, what="text messages"),
    "senddocument": partial(writable_chat, what="documents"),
    "sendphoto": partial(writable_chat, what="photos"),
    "getchatadministrators": current_chat,
    "getchatmember": current_chat,
    "getchatmembercount": current_chat,
}


class SimulatedApi(BotApi):
    methods = methods.METHODS | methods.by_name(
        set_webhook, delete_webhook, get_webhook_info, leave_chat, send_chat_action, get_file
    )
    by_url: ClassVar = {}

    def __init__(self, world):
        super().__init__(world)
        self._stalled_calls = set()

    @asynccontextmanager
    async def serving(self, port=0):
        async with super().serving(port) as url:
            delivering = asyncio.create_task(deliver_to_webhook(self.world.updates))
            self.by_url[url] = self
            try:
                yield url
            finally:
                del self.by_url[url]
                await cancel_and_wait([delivering, *self._stalled_calls])

    def _accepts(self, token):
        """Each environment has bots of its own."""
        return token == self.world.token + "/test" * self.world.is_test_environment

    async def _call(self, request, params):
        method = request.match_info["method"]
        self.world.call_counts[method] += 1
        fault = self.world.faults.find(method, params.number("chat_id"))
        if fault is None:
            return await self._call_after(None, request, params)
        # Telegram does not take a call back when its caller gives up.
        late = asyncio.create_task(self._call_after(fault, request, params))
        self._stalled_calls.add(late)
        late.add_done_callback(self._stalled_calls.discard)
        result = await asyncio.shield(late)
        if fault.loses_response and request.transport:
            request.transport.abort()
        return result

    async def _call_after(self, fault, request, params):
        if fault:
            await fault.strike()
        try:
            if check := _CHAT_CHECKS.get(request.match_info["method"].lower()):
                check(self.world, params)
            return await super()._call(request, params)
        except ApiError as refusal:
            self.world.refusals.append((request.match_info["method"], refusal))
            raise

    async def _download(self, request):
        if fault := self.world.faults.find("download", None):
            await fault.strike()
        if self.world.folder:
            raise ApiError(404, "Not Found")
        return await super()._download(request)
