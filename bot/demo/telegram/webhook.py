"""Delivery to a webhook: in order, and again until it answers 2xx."""

import asyncio

import aiohttp

from bot.demo.telegram.protocol import Json
from bot.demo.telegram.updates import UpdateQueue, Webhook

# Telegram's pauses grow to minutes; these double the same way but suit a test.
_FIRST_PAUSE_SECONDS = 0.02
_LONGEST_PAUSE_SECONDS = 1.0


async def deliver_to_webhook(updates: UpdateQueue) -> None:
    pause_seconds = _FIRST_PAUSE_SECONDS
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=60)) as session:
        while True:
            webhook, update = await updates.next_for_webhook()
            if await _accepted(session, webhook, update):
                updates.acknowledge(update["update_id"])
                pause_seconds = _FIRST_PAUSE_SECONDS
            else:
                await asyncio.sleep(pause_seconds)
                pause_seconds = min(2 * pause_seconds, _LONGEST_PAUSE_SECONDS)


async def _accepted(session: aiohttp.ClientSession, webhook: Webhook, update: Json) -> bool:
    headers = {"X-Telegram-Bot-Api-Secret-Token": webhook.secret} if webhook.secret else {}
    try:
        async with session.post(
            webhook.url, json=update, headers=headers, allow_redirects=False
        ) as response:
            return 200 <= response.status < 300
    except (aiohttp.ClientError, TimeoutError):
        return False
