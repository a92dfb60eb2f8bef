"""The queue of pictures: in turn, beside the chat, and through restarts and failures."""

import pytest
from structlog.testing import capture_logs

from bot.features.receipts import scanner
from domain.core.model import limits


@pytest.fixture(autouse=True)
def short_leases(monkeypatch):
    """Nothing else reads this queue, so a lease can lapse at once."""
    claim = scanner.queue.claim

    async def claim_any(connection):
        await connection.execute(scanner.queue.scans.update().values(leased_until=None))
        return await claim(connection)

    monkeypatch.setattr(scanner.queue, "claim", claim_any)
    monkeypatch.setattr("bot.delivery.queues.POLL_SECONDS", 0.05)


async def test_the_chat_goes_on_and_a_restart_loses_nothing(
    quits, known, finish_reading, chat, ana, ben
):
    card = await ana.sends_photo(b"lunch", caption="/add")
    await known.started.wait()
    assert "Reading the receipt" in card.text
    assert "€9.00" in (await ben.says("/add 9 tea")).text
    await quits.restart()
    await finish_reading()
    assert "€66.00" in card.text
    assert sum("€66.00" in each.text for each in chat.bot_messages) == 1
    assert await quits.sql("SELECT FROM scans") == []


async def test_groups_take_turns_and_a_full_queue_refuses(
    quits, known, finish_reading, ana, monkeypatch
):
    monkeypatch.setattr(limits, "WAITING_SCANS_PER_GROUP", 3)
    monkeypatch.setattr(limits, "WAITING_SCANS", 5)
    (dev,) = (await quits.group("Dev", title="Others")).people
    await ana.sends_photo(b"a1", caption="/add")
    await known.started.wait()
    answers = [
        await person.sends_photo(picture, caption="/add")
        for person, picture in zip(
            (ana, ana, ana, dev, dev, dev), b"a2 a3 a4 b1 b2 b3".split(), strict=True
        )
    ]
    assert [at for at, each in enumerate(answers) if "Too many" in each.text] == [2, 5]
    assert known.read == [b"a1"]
    await finish_reading()
    assert known.read == b"a1 b1 a2 b2 a3".split()


async def test_a_locked_group_holds_up_no_other(quits, known, finish_reading, ana):
    (dev,) = (await quits.group("Dev", title="Others")).people
    card = await ana.sends_photo(b"locked", caption="/add")
    await known.started.wait()
    await dev.sends_photo(b"free", caption="/add")
    [(group_id,)] = await quits.sql("SELECT group_id FROM chats WHERE id = :id", id=ana.chat.id)
    async with quits.engine.begin() as connection:
        await quits.bot.runtime.runner.open(connection, group_id, exclusive=True)
        known.started.clear()
        known.may_finish.set()
        await known.started.wait()
        assert known.read == [b"locked", b"free"]
    await finish_reading()
    assert "€66.00" in card.text


async def test_a_waiting_picture_can_be_dropped_typed_or_recaptioned(
    known, finish_reading, chat, ana
):
    in_hand = await ana.sends_photo(b"in hand", caption="/add")
    await known.started.wait()
    await ana.taps(in_hand, "Never mind")
    await ana.taps(await ana.sends_photo(b"dropped", caption="/add"), "Never mind")
    await ana.says("30", reply_to=await ana.sends_photo(b"typed", caption="/add pizza"))
    await ana.sends_photo(b"edited", caption="/add")
    draft = await ana.edits(ana.last_message, "/add with ben")
    await finish_reading()
    assert known.read == [b"in hand", b"edited"]
    assert in_hand.is_deleted
    assert "Ana and Ben share" in draft.text
    assert [each["title"] for each in (await chat.export())["expenses"]] == ["pizza"]


async def test_a_failure_is_retried_and_then_answered(quits, known, ana):
    with capture_logs():
        quits.world.faults.fail(method="getFile", times=1)
        assert "€66.00" in (await ana.sends_photo(b"x", caption="/add")).text
        known.results[b"poison"] = ChildProcessError()
        assert "went wrong" in (await ana.sends_photo(b"poison", caption="/add")).text
    assert known.read == [b"x", *[b"poison"] * scanner.MOST_ATTEMPTS]


async def test_it_follows_a_chat_that_is_upgraded_meanwhile(known, finish_reading, chat, ana):
    await ana.sends_photo(caption="/add")
    await chat.upgrades()
    await finish_reading()
    await ana.taps(chat.last, "Save")
    assert (await chat.nets("EUR"))["Ana"] == 4400


async def test_forgetme_takes_a_waiting_picture_with_it(quits, known, finish_reading, ben):
    card = await ben.sends_photo(caption="/add")
    await known.started.wait()
    await ben.private.taps(await ben.private.says("/forgetme"), "Forget me")
    assert await quits.sql("SELECT FROM scans") == []
    await finish_reading()
    assert "€66.00" not in card.text
