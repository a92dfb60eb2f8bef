from datetime import timedelta

from bot.app import running
from bot.delivery.outbound import outbox
from bot.delivery.outbound.messages import OutboxMessage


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
        for seconds in [1.3] * 5 + [3.9] * 22:
            await tick(second, seconds=seconds)

    assert [card.text for card in chat.bot_messages[-24:]] == list(map(str, range(24)))
    assert (len(sent), quits.world.rates.refusals) == (64, 0)
    in_group = [at for chat_id, at in sent if chat_id == chat.id]
    assert in_group[20] - in_group[0] > timedelta(minutes=1)
    assert in_group[10] - in_group[0] > timedelta(seconds=20)


async def test_a_flood_that_cannot_be_joined_starves_nobody(quits, chat, ana, ben, paced, tick):
    for number in range(24):
        await ben.says(f"/bill flood{number}\npasta 12", wait=False)
    await quits.settle()
    await ana.says("/add 30 apples")
    await ana.says("/export json")
    for _ in range(7):
        await tick()
    assert "apples" in str(chat.bot_messages)

    for _ in range(21):
        await tick(seconds=3.9)
    questions = [card for card in chat.bot_messages if "flood" in card.text and card.reply_to]
    floods = [card.reply_to.text for card in questions]
    assert floods == [f"/bill flood{number}\npasta 12" for number in range(24)]
    assert chat.last.document
    assert quits.world.rates.refusals == 0

    await quits.skip(minutes=3)
    assert await quits.sql("SELECT FROM recent_sends") == []


async def test_a_flood_of_questions_gets_one_notice(quits, chat, ben, paced, tick):
    before = len(chat.bot_messages)
    quits.world.faults.flood(retry_after=5, method="sendMessage")
    for text in [*(f"/void {900 + number}" for number in range(20)), "/add 30 apples"]:
        await ben.says(text, wait=False)
    await quits.settle()
    for seconds in [5] + [1.1] * 7:
        await tick(seconds=seconds)
    said = "\n".join(card.text for card in chat.bot_messages[before:])
    assert sum(f"#{900 + number}" in said for number in range(20)) == outbox.FAIR_SHARE
    assert said.count("Ben, that’s more than I can answer") == 1
    assert "apples" in said


async def test_with_send_limits_off_a_flood_is_answered_in_full(quits, chat, ben, later):
    before = len(chat.bot_messages)
    quits.world.faults.flood(retry_after=5, method="sendMessage")
    for _ in range(25):
        await ben.says("/balance", wait=False)
    await quits.settle()
    await later(seconds=5)
    assert len(chat.bot_messages) - before == 25
