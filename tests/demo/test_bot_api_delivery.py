"""How updates reach the bot, and how calls fail."""

import asyncio
from datetime import timedelta

import aiohttp
import pytest
from aiohttp import web
from telegram.error import BadRequest, Conflict, NetworkError, RetryAfter, TimedOut

from bot.demo.telegram.server import serve_on_loopback


async def waiting_poll(bot, world):
    arrival = world.faults.stall(0, method="getUpdates")
    poll = asyncio.create_task(bot.get_updates(timeout=30))
    await arrival.struck.wait()
    await bot.get_me()
    return poll


async def test_a_wrong_token_is_unauthorized(api_url):
    async with aiohttp.ClientSession() as http, http.get(f"{api_url}/bot1:wrong/getMe") as response:
        assert (response.status, (await response.json())["description"]) == (401, "Unauthorized")


async def test_an_update_comes_again_until_an_offset_passes_it(bot, ana):
    await ana.says("one")
    await ana.says("two")
    one, two = await bot.get_updates()
    assert await bot.get_updates() == (one, two)
    assert await bot.get_updates(offset=two.update_id) == (two,)
    assert await bot.get_updates() == (two,)
    assert await bot.get_updates(offset=two.update_id + 1) == ()


async def test_a_negative_offset_discards_the_backlog(bot, ana):
    await ana.says("one")
    await ana.says("two")
    assert [update.message.text for update in await bot.get_updates(offset=-1)] == ["two"]


async def test_a_second_poller_ends_the_first_and_wakes_for_an_update(bot, world, ana):
    first = await waiting_poll(bot, world)
    second = await waiting_poll(bot, world)
    with pytest.raises(Conflict, match="other getUpdates"):
        await first
    await ana.says("hello")
    assert (await second)[0].message.text == "hello"


async def test_allowed_updates_stay_until_changed(bot, ana):
    await bot.get_updates(allowed_updates=["edited_message"])
    await bot.get_updates()
    await ana.says("one")
    await ana.edits(ana.last_message, "two")
    assert [update.effective_message.text for update in await bot.get_updates()] == ["two"]


async def test_a_repeat_and_a_lower_id_both_get_past_an_old_offset(bot, world, ana):
    await ana.says("one")
    offset = world.updates.last["update_id"] + 1
    assert await bot.get_updates(offset=offset) == ()

    world.updates.redeliver(world.updates.last)
    assert [update.update_id for update in await bot.get_updates(offset=offset)] == [offset - 1]
    assert await bot.get_updates(offset=offset) == ()

    world.updates.restart_ids(5)
    world.updates.redeliver(world.updates.last, new_id=True)
    assert [update.update_id for update in await bot.get_updates(offset=offset)] == [5]


async def test_a_webhook_gets_the_secret_and_each_update_until_it_accepts(bot, world, ana):
    heard = []

    async def hook(request):
        update = await request.json()
        heard.append(
            (request.headers["X-Telegram-Bot-Api-Secret-Token"], update["message"]["text"])
        )
        return web.Response(status=500 if len(heard) == 1 else 200)

    app = web.Application()
    app.router.add_post("/hook", hook)
    async with serve_on_loopback(app, 0) as url:
        await bot.set_webhook(f"{url}/hook", secret_token="secret")
        await ana.says("one")
        await ana.says("two")
        await world.updates.drained()
    assert heard == [("secret", "one"), ("secret", "one"), ("secret", "two")]

    with pytest.raises(Conflict, match="webhook is active"):
        await bot.get_updates()
    await bot.delete_webhook()
    assert await bot.get_updates() == ()


async def test_a_webhook_needs_a_loopback_address(bot):
    with pytest.raises(BadRequest, match="delivers only to"):
        await bot.set_webhook("/hook")


async def test_a_fault_hits_only_its_method_and_chat_so_many_times(bot, world, chat, ana):
    await ana.private.says("/start")
    world.faults.fail(502, method="sendMessage", chat_id=chat.id, times=2)
    await bot.send_message(ana.id, "another chat")
    await bot.send_chat_action(chat.id, "typing")
    for _ in range(2):
        with pytest.raises(NetworkError, match="Bad Gateway"):
            await bot.send_message(chat.id, "lost")
    await bot.send_message(chat.id, "sent")
    assert [card.text for card in chat.bot_messages] == ["sent"]


async def test_a_flood_lasts_until_it_is_cleared(bot, world, chat):
    flood = world.faults.flood(7, times=None)
    for _ in range(2):
        with pytest.raises(RetryAfter) as refusal:
            await bot.send_message(chat.id, "x")
        assert refusal.value.retry_after == timedelta(seconds=7)
    flood.clear()
    await bot.send_message(chat.id, "x")


async def test_a_send_arrives_though_its_caller_gives_up_or_gets_no_response(bot, world, chat):
    stall = world.faults.stall()
    with pytest.raises(TimedOut):
        await bot.send_message(chat.id, "stalled", read_timeout=0.05)
    stall.clear()
    world.faults.lose_response()
    with pytest.raises(NetworkError):
        await bot.send_message(chat.id, "unacknowledged")
    assert [card.text for card in chat.bot_messages] == ["stalled", "unacknowledged"]


async def test_a_group_takes_twenty_messages_a_minute(bot, world, chat, clock):
    world.rates.enforced = True
    for _ in range(20):
        sent = await bot.send_message(chat.id, "x")
        clock.advance(seconds=1)
    with pytest.raises(RetryAfter) as refusal:
        await sent.edit_text("y")
    assert refusal.value.retry_after == timedelta(seconds=40)
    clock.advance(seconds=40)
    await sent.edit_text("y")
