"""After a restore ids are issued again, and no tap or reply acts on what it did not show."""

import asyncio
from datetime import timedelta

import pytest

from bot.database.backup import backup, restore
from tests.database.helpers import sql
from tests.support.operations import until


class Disaster:
    """It moves the clock, since Telegram's dates are whole seconds."""

    def __init__(self, quits, folder):
        self.quits, self.folder = quits, folder

    async def back_up(self, name="backup"):
        backup(self.quits.database, self.folder / name)
        await self.quits.skip(seconds=5, sweep=False)

    async def restore(self, name="backup", **downtime):
        quits = self.quits
        lost = timedelta(**downtime or {"seconds": 5})
        await quits.skip(seconds=lost.total_seconds(), sweep=False)
        await quits.stop()
        sql(quits.database, "DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        await asyncio.to_thread(restore, quits.database, self.folder / name)
        # The backup holds the clock's earlier shift, and real time does not go back.
        sql(quits.database, f"UPDATE clock SET shift = '{quits.shift.total_seconds()} seconds'")
        last = "id = (SELECT max(id) FROM restores)"
        sql(quits.database, f"UPDATE restores SET restored_at = quits_now() WHERE {last}")
        sql(quits.database, f"UPDATE heartbeat SET beat_at = beat_at - interval '{lost}'")
        await quits.start()
        await quits.sweep()


@pytest.fixture
def disaster(quits, tmp_path):
    return Disaster(quits, tmp_path)


def is_outdated(answer):
    return "restored or erased" in answer.text


async def test_a_lost_card_confirms_nobody_elses_payment(disaster, chat, ana, ben, cleo):
    await ana.says("/add 1500 villa")
    await ana.private.says("/start")
    await disaster.back_up()
    lost = await ben.says("/paid @ana 5")
    lost_list = await ana.private.says("/balance")
    await disaster.restore()
    assert is_outdated(await ana.taps(lost, "Confirm"))

    new = await cleo.says("/paid @ana 400")
    assert new.button("Confirm") == lost.button("Confirm")
    for person, card in ((ana, lost), (ana.private, lost_list)):
        answer = await person.taps(card, "Confirm")
        assert answer.show_alert
        assert is_outdated(answer)
    assert (await chat.nets("EUR"))["Cleo"] == -50_000
    await ana.taps(new, "Confirm")
    assert (await chat.nets("EUR"))["Cleo"] == -10_000


async def test_a_lost_card_neither_undoes_nor_changes_another_expense(disaster, chat, ana):
    await disaster.back_up()
    coffee = await ana.says("/add 3 coffee")
    question = await ana.says("/add")
    await disaster.restore()
    await ana.says("/add 900 flights")

    assert is_outdated(await ana.taps(coffee, "Undo"))
    for text in ("/void", "/edit 1 4", "/add -3 refund", "4"):
        assert is_outdated(await ana.says(text, reply_to=coffee))
    assert is_outdated(await ana.says("12 wine", reply_to=question))
    deleted = coffee.snapshot()
    coffee.delete()
    assert is_outdated(await ana.taps(deleted, "Undo"))
    assert await chat.nets("EUR") == {"Ana": 60_000, "Ben": -30_000, "Cleo": -30_000}


async def test_a_reaction_to_a_lost_command_does_not_run_it_beside_its_repeat(disaster, chat, ana):
    await disaster.back_up()
    await ana.says("/add 3 coffee")
    lost = ana.last_message
    await disaster.restore()
    await ana.says("/add 3 coffee")
    await ana.edits(lost, "/add 3 coffee")
    assert await chat.nets("EUR") == {"Ana": 200, "Ben": -100, "Cleo": -100}


async def test_older_cards_work_unless_they_show_a_lost_change(disaster, chat, ana, ben):
    pizza, taxi = await ana.says("/add 30 pizza"), await ana.says("/add 60 taxi")
    claim = await ben.says("/paid @ana 10")
    await disaster.back_up()
    await ana.says("/edit 2 6")
    await ana.taps(claim, "Confirm")
    await disaster.restore()

    assert is_outdated(await ben.taps(taxi, "Not me"))
    assert is_outdated(await ana.says("/void", reply_to=taxi))
    await ana.taps(pizza, "Undo")
    # The claim waits again, so its card is drawn again.
    await ana.taps(claim, "Confirm")
    assert await chat.nets("EUR") == {"Ana": 3000, "Ben": -1000, "Cleo": -2000}
    await ana.says("/edit 2 90")
    await ana.taps(taxi, "Undo")
    assert await chat.nets("EUR") == {"Ana": -1000, "Ben": 1000}


async def test_a_draft_saved_just_after_the_backup_undoes_no_other_expense(
    disaster, quits, chat, ana, tmp_path
):
    draft = await ana.says("/add 10.005 boat")
    backup(quits.database, tmp_path / "backup")
    [(last_known,)] = await quits.sql("SELECT max(redrawn_at) FROM sent_ranges")
    await ana.taps(draft, "Save")
    # Telegram may date it in the same second as the last redraw that the backup holds.
    draft.message.edit_date = int(last_known.timestamp())
    await disaster.restore()
    flights = await ana.says("/add 900 flights")
    assert flights.button("Undo") == draft.button("Undo")
    assert is_outdated(await ana.taps(draft, "Undo"))
    assert (await chat.nets("EUR"))["Ana"] == 60_000


async def test_a_card_redrawn_just_before_the_backup_works(disaster, chat, ana):
    pizza = await ana.says("/add 30 pizza")
    await ana.says("/edit 1 36")
    for _ in range(2):
        await disaster.back_up()
        await disaster.restore()
    await ana.taps(pizza, "Undo")
    assert await chat.nets("EUR") == {}


async def test_a_claim_whose_card_already_looks_right_can_be_confirmed(
    disaster, quits, chat, ana, ben
):
    await ana.says("/add 30 pizza")
    claim = await ben.says("/paid @ana 10")
    await disaster.back_up()
    # As after a redraw that the restored bot repeats, which Telegram then calls "not modified".
    claim.message.edit_date = quits.world.timestamp()
    await disaster.restore()
    await ana.taps(claim, "Confirm")
    assert await chat.nets("EUR") == {"Ana": 1000, "Cleo": -1000}


async def test_a_bill_that_is_open_again_can_be_closed_again(disaster, chat, ana):
    bill = await ana.says("/bill dinner\npasta 12 @ben")
    await disaster.back_up()
    await ana.taps(bill, "Close the bill")
    await disaster.restore()
    assert await chat.nets("EUR") == {}
    await ana.taps(bill, "Close the bill")
    assert await chat.nets("EUR") == {"Ana": 1200, "Ben": -1200}


async def test_an_erasure_that_may_have_been_stopped_does_not_go_ahead(
    disaster, quits, chat, ana, ben
):
    await ana.says("/add 30 pizza")
    await ana.taps(await ana.says("/erase"), "Erase the books")
    await disaster.back_up()
    await ben.says("/erase stop")
    await disaster.restore()
    assert "Say /erase again" in chat.last.text
    await quits.skip(days=8)
    assert await chat.nets("EUR") == {"Ana": 2000, "Ben": -1000, "Cleo": -1000}


async def test_a_card_from_before_an_erasure_does_nothing_to_the_new_books(quits, chat, ana):
    coffee = await ana.says("/add 3 coffee")
    await ana.taps(await ana.says("/erase"), "Erase the books")
    for _ in range(2):
        await quits.skip(days=7)
    for text in ("/currency EUR", "/add 900 flights for @ben"):
        await ana.says(text)
    assert "#1" in chat.last.text
    assert is_outdated(await ana.taps(coffee, "Undo"))


async def test_each_restore_loses_only_its_own_time(disaster, chat, ana):
    cards = [await ana.says("/add 3 tea")]
    for title in ("bread", "soap"):
        await disaster.back_up()
        cards.append(await ana.says("/add 3 coffee"))
        await disaster.restore()
        cards.append(await ana.says(f"/add 3 {title}"))
    refused = [is_outdated(await ana.taps(card, "Undo")) for card in cards]
    assert refused == [False, True, False, True, False]
    assert await chat.nets("EUR") == {}


async def test_a_group_that_the_backup_never_knew_starts_clean(disaster, quits, chat):
    await disaster.back_up()
    later = await quits.group("Eli", "Fay")
    eli = later.people[0]
    soap = await eli.says("/add 4 soap")
    await disaster.restore()
    await eli.says("/currency EUR")
    await eli.says("/add 900 rent for @fay")
    assert is_outdated(await eli.taps(soap, "Undo"))


async def test_a_group_is_told_once_what_is_lost(disaster, quits, chat):
    def notices():
        return [card.text for card in chat.bot_messages if "restored from a backup" in card.text]

    await disaster.back_up()
    await disaster.restore(seconds=5)
    assert notices() == []

    moment = f"{quits.now:%H:}"
    await disaster.back_up()
    await disaster.restore(days=3)
    await quits.sweep()
    [notice] = notices()
    assert moment in notice
    await until(
        lambda: sql(quits.database, "SELECT now() - beat_at < '1 hour' FROM heartbeat")[0][0]
    )
    await quits.settle()
    assert chat.last.text == notice
