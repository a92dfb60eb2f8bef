import asyncio
from datetime import timedelta

import pytest

from bot.app import running
from bot.delivery.outbound import outbox
from bot.delivery.outbound.messages import OutboxMessage


@pytest.fixture
async def paced(quits, chat):
    """The group is set up first, at full speed."""
    quits.settings = quits.settings.model_copy(update={"send_limits": True})
    await quits.restart()
    quits.world.rates.enforced = True


@pytest.fixture
def tick(quits):
    async def tick(*other_processes, seconds=1.1):
        await quits.skip(seconds=seconds, sweep=False)
        for process in (quits.bot, *other_processes):
            process.runtime.outbox_wakeup.notify()
        async with asyncio.timeout(20):
            while await quits.sql(DUE):  # noqa: ASYNC110
                await asyncio.sleep(0.002)

    return tick


DUE = """
    SELECT FROM (
        SELECT DISTINCT ON (chat_id) not_before FROM outbox ORDER BY chat_id, is_surplus, id
    ) AS first WHERE not_before <= quits_now()
"""


async def test_two_processes_together_keep_within_telegrams_limits(quits, chat, paced, tick):
    friends = [quits.telegram.user(f"Friend{number}") for number in range(40)]
    sent = []
    quits.world.watchers.append(lambda message: sent.append((message.chat.id, quits.now)))
    async with running(quits.settings, quits.database) as second:
        async with quits.engine.begin() as connection:
            for friend in friends:
                quits.world.chats[friend.id].bot_status = "member"
                await outbox.queue(connection, friend.id, OutboxMessage("hello"))
            for number in range(24):
                await outbox.queue(connection, chat.id, OutboxMessage(str(number)))
        for seconds in [1.3] * 21 + [40] + [1.3] * 4:
            await tick(second, seconds=seconds)

    assert [card.text for card in chat.bot_messages[-24:]] == list(map(str, range(24)))
    assert (len(sent), quits.world.rates.refusals) == (64, 0)
    in_group = [at for chat_id, at in sent if chat_id == chat.id]
    assert in_group[20] - in_group[0] > timedelta(minutes=1)


async def test_a_flood_of_expenses_is_all_recorded_and_starves_nobody(
    quits, chat, ana, ben, paced, tick
):
    for number in range(24):
        await ben.says(f"/add {number + 1} flood{number}", wait=False)
    await quits.settle()
    await ana.says("/add 30 apples")
    for _ in range(7):
        await tick()
    assert "apples" in str(chat.bot_messages)

    # Ben has had his share of this minute, and the rest of it is still free for the others.
    for _ in range(15):
        await tick()
    await ana.says("/add 30 bread")
    await ana.says("/export json")
    await tick()
    assert "bread" in chat.last.text

    for seconds in [45] + [1.1] * 10:
        await tick(seconds=seconds)
    floods = [card.reply_to.text for card in chat.bot_messages if "flood" in card.text]
    assert floods == [f"/add {number + 1} flood{number}" for number in range(24)]
    assert chat.last.document
    assert quits.world.rates.refusals == 0

    await quits.skip(minutes=3)
    assert await quits.sql("SELECT FROM recent_sends") == []


async def test_a_flood_of_questions_gets_one_notice(quits, chat, ben, paced, tick):
    before = len(chat.bot_messages)
    quits.world.faults.flood(retry_after=5, method="sendMessage")
    for text in ["/balance", "/paid @ben 5"] * 10 + ["/add 30 apples"]:
        await ben.says(text, wait=False)
    await quits.settle()
    for seconds in [5] + [1.1] * 7:
        await tick(seconds=seconds)
    *answers, notice, card = chat.bot_messages[before:]
    assert len(answers) == outbox.FAIR_SHARE
    assert notice.text.startswith("Ben, that’s more than I can answer")
    assert "apples" in card.text


async def test_with_send_limits_off_a_flood_is_answered_in_full(quits, chat, ben, later):
    before = len(chat.bot_messages)
    quits.world.faults.flood(retry_after=5, method="sendMessage")
    for _ in range(25):
        await ben.says("/balance", wait=False)
    await quits.settle()
    await later(seconds=5)
    assert len(chat.bot_messages) - before == 25
