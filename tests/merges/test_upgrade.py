import json

import pytest

from bot.chat import upgrading
from bot.demo.telegram.chats import chat_member
from domain.core.store.tables import metadata
from tests.support.process import url_of

pytestmark = pytest.mark.usefixtures("no_wait_for_upgrade_notice")


def notify(quits, chat, *notices):
    for notice in notices:
        quits.telegram.clients.notify_upgrade(*chat.rooms, notice)


def hide_the_upgrade(quits, chat):
    quits.world.faults.fail(500, method="getChatMemberCount", chat_id=chat.id, times=None)


def in_new_chat(chat, words):
    cards = [card for card in chat.bot_messages if card.message.chat is chat.room]
    return [card for card in cards if words in repr(card)]


@pytest.mark.parametrize("first", ["old", "new", "command", "added", "promoted", "a send"])
async def test_the_ledger_follows_whatever_comes_first(quits, chat, ana, ben, cleo, later, first):
    await ana.says("/add 30 pizza")
    old_card = await ben.says("/paid @ana 10")
    await cleo.says("/add")
    if first == "a send":
        quits.world.faults.flood(retry_after=30, method="sendMessage")
        await ana.says("/balance")

    await chat.upgrades([first] if first in ("old", "new") else [])
    if first == "command":
        await ana.says("/balance")
    elif first == "a send":
        await later(seconds=30)
        assert len(in_new_chat(chat, "€20.00")) == 1
    elif first == "promoted":
        quits.telegram.clients.set_bot_status(ana.user, chat.room, "administrator")
        await quits.settle()
    elif first == "added":
        bot = quits.world.bot
        change = {
            "chat": chat.room.to_json(),
            "from": ben.user.to_json(),
            "date": quits.world.timestamp(),
            "old_chat_member": chat_member(bot, "left"),
            "new_chat_member": chat_member(bot, "member"),
        }
        quits.world.updates.push({"my_chat_member": change})
        await quits.settle()
    assert len(in_new_chat(chat, "Confirm]")) == 1

    notify(quits, chat, "new", "old")
    await quits.settle()
    [new_card], [prompt] = in_new_chat(chat, "Confirm]"), in_new_chat(chat, "Cleo:")
    await ana.taps(old_card, "Confirm")
    assert "Dispute" not in repr(new_card) + repr(old_card)
    await cleo.says("6 bus", reply_to=prompt)
    assert await chat.nets("EUR") == {"Ana": 800, "Ben": -200, "Cleo": -600}
    assert in_new_chat(chat, "I’m Quits") == []
    assert await quits.sql("SELECT DISTINCT group_id, added_by FROM chats") == [(1, ana.id)]


async def test_a_backlog_across_an_upgrade_is_handled_in_order(quits, chat, ana, ben, run_here):
    hide_the_upgrade(quits, chat)
    old_id = chat.id
    await quits.stop()
    for _ in range(5):
        await ana.says("/add 6 coffee", wait=False)
    await chat.upgrades([], wait=False)
    await ben.says("/paid @ana 10", wait=False)
    notify(quits, chat, "old")
    await quits.start()
    await quits.settle()

    assert len(in_new_chat(chat, "Confirm]")) == 1
    assert await quits.sql("SELECT id FROM groups") == [(1,)]
    _, out, _ = await run_here("export", f"--chat={old_id}", database_url=url_of(quits.database))
    assert len(json.loads(out)["expenses"]) == 5


@pytest.mark.parametrize("notice", ["old", "new"])
async def test_what_waited_for_a_currency_is_recorded_once_the_notice_comes(
    quits, chat, ana, ben, notice
):
    await ana.says("/add 30 pizza")
    hide_the_upgrade(quits, chat)
    await chat.upgrades([])
    await ben.says("/add 60 taxi")
    await ana.says("/add 3 gum")
    notify(quits, chat, notice)
    await quits.settle()
    assert await chat.nets("EUR") == {"Ana": 200, "Ben": 2900, "Cleo": -3100}


async def test_a_group_begun_before_the_notice_is_adopted_whole(quits, chat, ana, ben, cleo):
    await ben.says("/add 30 pizza")
    hide_the_upgrade(quits, chat)
    await chat.upgrades([])
    dev = await chat.enters("Dev")
    await ben.says("/currency EUR")
    young_card = (await ben.says("/add 80 taxi")).snapshot()
    taxi = ben.last_message
    await ben.says("/add 12 tickets for @cleo")
    await dev.says("/add 8 coffee for @ben")
    await ben.says("/add 99 slip")
    await ben.says("/void 4")
    await ben.says("/received @cleo 4")

    notify(quits, chat, "old", "new")
    await quits.settle()
    nets = {"Ana": -3000, "Ben": 8000, "Cleo": -3800, "Dev": -1200}
    assert await chat.nets("EUR") == nets
    export = await chat.export()
    assert [each["title"] for each in export["expenses"]] == ["pizza", "taxi", "tickets", "coffee"]
    assert sorted(each["name"] for each in export["members"]) == ["Ana", "Ben", "Cleo", "Dev"]
    assert [each["state"] for each in export["settlements"]] == ["confirmed"]
    assert await quits.sql("SELECT FROM accounts WHERE group_id = 2 AND net_minor <> 0") == []

    await ben.taps(in_new_chat(chat, "found your earlier books")[0], "#2")
    assert "taxi" in chat.last.text
    assert "tickets" not in chat.last.text

    # Its number now belongs to the pizza.
    assert (await ben.taps(young_card, "Undo")).show_alert
    await quits.skip(days=40)
    assert await chat.nets("EUR") == nets
    await ben.edits(taxi, "/add 40 taxi")
    assert (await chat.nets("EUR"))["Ana"] == -2000


async def test_what_is_open_forgiven_converted_or_repeating_is_adopted(quits, chat, ana, ben, cleo):
    hide_the_upgrade(quits, chat)
    await chat.upgrades([])
    await ana.says("/currency EUR")
    await ben.says("/join")
    await ana.says(f"/repeat weekly from {quits.now.date()} 30 cleaning for @ben")
    await ben.says("/paid @ana 10")
    await cleo.says("/join")
    await ana.says("/add 100 czk bus for @cleo")
    await ana.taps(await ana.says("/convert CZK 0.04"), "Confirm")
    await ana.says("/forgive @cleo 1")
    await ana.says("/request @cleo 2")
    notify(quits, chat, "new")
    await quits.settle()

    settlements = (await chat.export())["settlements"]
    assert [each["state"] for each in settlements] == ["marked_paid", "requested"]
    assert await chat.nets("CZK") == {}
    [card] = in_new_chat(chat, "Confirm]")
    await ana.taps(card, "Confirm")
    await quits.skip(days=7)
    assert await chat.nets("EUR") == {"Ana": 5300, "Ben": -5000, "Cleo": -300}


async def test_what_was_set_up_before_the_notice_holds(quits, chat, ana, ben, cleo):
    await ana.says("/trip Oslo NOK")
    await ana.says("/weight @cleo 3")
    await ana.says("/timezone Oslo")
    hide_the_upgrade(quits, chat)
    await chat.upgrades([])
    await ben.says("/join")
    await ben.says("/trip Prague CZK")
    await ben.sends_photo(caption="/add 700 tram")
    await ben.says("/weight @ana 2")
    await ben.says("/team pals @ana me")
    await ben.says("/away 2030-01-01 to 2030-01-05")
    await ben.says("/autoconfirm on")
    await ben.says("/timezone Tokyo")
    await ana.says("/currency USD")
    await ana.says("/settings quiet hours off")
    await ben.says("/overpay 5")
    bill = await ben.says("/bill dinner\npasta 90\nsoup 10")
    await ben.taps(bill, "soup")
    await ben.says("/guest Gus")
    merge = await ben.says("/guest Gus = @cleo")
    await ben.says("/leave Gus")
    notify(quits, chat, "new")
    await quits.settle()

    assert in_new_chat(chat, "only an admin can")
    assert await chat.nets("CZK") == {"Ana": -14000, "Ben": 56000, "Cleo": -42000}
    await ben.says("/add 600 beer")
    await ana.taps(bill, "pasta")
    await ben.taps(bill, "Close")
    assert await chat.nets("CZK") == {"Ana": -43000, "Ben": 115000, "Cleo": -72000}
    assert not (await cleo.taps(merge, "Confirm")).show_alert
    export = await chat.export()
    settings = export["currency"], export["timezone"], export["quiet_hours"]
    assert settings == ("USD", "Europe/Oslo", False)
    oslo, prague = export["trips"]
    assert oslo["ended_at"]
    assert [each["trip"] for each in export["expenses"]] == [prague["id"]] * 3
    assert export["expenses"][0]["receipts"]
    assert [each["amount_minor"] for each in export["overpay_limits"]] == [500]
    listed = (await ana.says("/members")).text
    assert all(fact in listed for fact in ("Ben (away", "Gus (left)", "pals: Ana and Ben"))
    assert "Autoconfirm is on" in (await ben.says("/autoconfirm")).text


def test_adoption_has_been_decided_for_every_table_of_a_group():
    """A new table goes into `adoption.adopt`, unless a group loses nothing without its rows."""
    moved = """absences accounts bills cards chats chosen_settings drafts entries expenses members
        membership_changes merge_proposals postings preferences receipts schedules settlements
        statements teams transfers trips awaited_users erasure_requests imported_rows imports
        objections collections collection_expenses collection_members"""
    not_needed = """conversion_previews debt_checks expense_batches expense_counters
        expense_revisions idempotency_keys joined_parts morning_notices nudges outbox plans
        recent_changes restore_notices searches setup_changes sharer_picks digest_lines
        wallet_invitations card_sections shared_notices former_wallets"""
    tables = metadata.tables.values()
    of_a_group = {each.name for each in tables if {"group_id", "member_id"} & {*each.c.keys()}}
    assert of_a_group - {*f"{moved} {not_needed}".split()} == set()


async def test_an_open_draft_is_read_again_in_the_old_books(quits, chat, ana, ben):
    hide_the_upgrade(quits, chat)
    await chat.upgrades([])
    await ben.says("/currency EUR")
    await ana.says("/join")
    stale = (await ben.says("/add taxi 30 or 60")).snapshot()
    notify(quits, chat, "new")
    await quits.settle()
    assert (await ben.taps(stale, "Save")).show_alert
    await ben.taps(in_new_chat(chat, "Save")[-1], "Save")
    nets = await chat.nets("EUR")
    assert nets["Ana"] == nets["Cleo"] == -nets["Ben"] // 2


async def test_before_the_notice_too_only_joining_brings_someone_back(quits, chat, ana, ben, cleo):
    await ana.says("/leave @ben @cleo")
    hide_the_upgrade(quits, chat)
    await chat.upgrades([])
    await ben.says("/currency EUR")
    await ben.says("/add 30 last bill")
    await cleo.says("/join")
    notify(quits, chat, "new")
    await quits.settle()
    assert await chat.nets("EUR") == {"Ana": -1500, "Ben": 3000, "Cleo": -1500}


async def test_a_command_waits_for_the_notice_while_telegram_will_not_say(
    quits, chat, ana, monkeypatch
):
    async def notice_arrives():
        notify(quits, chat, "new")
        await quits.world.updates.drained()

    monkeypatch.setattr(upgrading, "_wait_for_notice", notice_arrives)
    hide_the_upgrade(quits, chat)
    await chat.upgrades([])
    await ana.says("/trip Prague CZK")
    assert await quits.sql("SELECT id FROM groups") == [(1,)]


async def test_a_history_imported_into_both_groups_counts_once(quits, chat, ana, ben):
    rows = "Date,Description,Category,Cost,Currency,Ana,Ben\n2024-01-02,Villa,Rent,90,EUR,45,-45\n"
    rows += "2024-01-04,Ben paid Ana,Payment,10,EUR,-10,10\n"
    await ana.taps(await ana.sends_file("flat.csv", rows.encode(), caption="/import"), "Import")
    hide_the_upgrade(quits, chat)
    await chat.upgrades([])
    await ana.says("/currency EUR")
    await ben.says("/join")
    await ana.taps(await ana.sends_file("flat.csv", rows.encode(), caption="/import"), "Import")
    await ana.says("/add 4 tea for @ben")
    notify(quits, chat, "new")
    await quits.settle()
    assert len((await chat.export())["expenses"]) == 2
    assert await chat.nets("EUR") == {"Ana": 3900, "Ben": -3900}


@pytest.mark.parametrize("settings", [{"allowed_chats": frozenset({-42})}])
async def test_an_allowed_groups_command_waits_for_the_notice(quits, monkeypatch):
    chat = await quits.group("Ana", "Ben", chat_id=-42)
    hide_the_upgrade(quits, chat)

    async def notice_arrives():
        notify(quits, chat, "new")
        await quits.world.updates.drained()

    monkeypatch.setattr(upgrading, "_wait_for_notice", notice_arrives)
    await chat.upgrades([])
    await chat.people[0].says("/add 30 pizza")
    assert await chat.nets("EUR") == {"Ana": 1500, "Ben": -1500}


async def test_a_new_supergroup_of_the_same_people_is_a_group_of_its_own(quits, chat, ana):
    await ana.says("/add 30 pizza")
    other = await quits.group("Ana", "Ben", supergroup=True)
    assert await other.nets("EUR") == {}


async def test_a_card_that_cannot_be_redrawn_in_the_old_chat_goes_to_the_new(quits, chat, ana):
    card = await ana.says("/add 30 pizza")
    await chat.upgrades()
    card.delete()
    await ana.says("/edit 1 60")
    assert any("€60.00" in each.text for each in in_new_chat(chat, "Undo]"))
