import pytest

from bot.delivery.inbound.arrivals import arrival_of


@pytest.mark.parametrize("disguise", ["admin", "channel"])
async def test_an_anonymous_command_waits_for_someone_to_tap_as_themselves(
    chat, ana, ben, disguise
):
    question = await ana.says("/add 3 pizza", disguise=disguise)
    await ana.edits(ana.last_message, "/add 30 pizza")
    assert await chat.nets("EUR") == {}
    seen = question.snapshot()
    await ana.taps(seen, "That was me")
    assert (await ben.taps(seen, "That was me")).show_alert
    assert await chat.nets("EUR") == {"Ana": 2000, "Ben": -1000, "Cleo": -1000}

    prompt = await ana.says("/add")
    await ana.taps(await ana.says("3 gum", reply_to=prompt, disguise=disguise), "That was me")
    assert (await chat.nets("EUR"))["Ana"] == 2200
    assert len((await chat.export())["members"]) == 3


async def test_account_details_sent_anonymously_are_neither_kept_nor_quoted(ana, everything_stored):
    question = await ana.says("/payto DE89370400440532013000", disguise="admin")
    assert question.reply_to is None
    assert "DE89" not in await everything_stored()


async def test_what_is_not_said_to_the_bot_records_nothing(chat, ana, ben):
    assert await ana.says("/add 30 pizza", disguise="linked channel") is None
    assert await ana.says("/add@other_bot 30 pizza") is None
    assert await ana.says("/add@other_bot 30 pizza", reply_to=await ana.says("/add")) is None
    assert await ana.says("/weather Prague") is None
    robot = await chat.enters("Robot", is_bot=True)
    assert await robot.says("/add 30 pizza") is None
    assert "forwarded" in (await ana.says("/add 30 pizza", forwarded_from=ben)).text
    assert (await chat.export())["expenses"] == []
    assert "pizza" in (await ana.says("/ADD@Quits_Bot 30 pizza")).text


async def test_a_command_of_ours_that_cannot_run_gets_a_helpful_line(ana):
    assert "Did you mean /add?" in (await ana.says("/ad@quits_bot 30 pizza")).text
    assert "/help" in (await ana.says("/xyzzy@quits_bot")).text
    assert "group’s chat" in (await ana.private.says("/erase")).text
    assert "Did you mean /help?" in (await ana.private.says("/hlep")).text


async def test_a_username_that_changes_hands_moves_no_debt(chat, ana, ben, cleo):
    await ana.says("/add 30 tickets for @ben")
    ben.becomes(username=None)
    cleo.becomes(username="ben")
    await cleo.says("good morning")
    await ana.says("/add 5 coffee for @ben")
    dev = await chat.enters("Dev")
    cleo.becomes(username="cleo")
    dev.becomes(username="ben")
    await dev.says("/join")
    assert await chat.nets("EUR") == {"Ana": 3500, "Ben": -3000, "Cleo": -500}


async def test_a_message_counts_once_whatever_its_update_id(quits, chat, ana):
    updates = quits.world.updates
    await ana.says("/add 30 pizza")
    first, card = updates.last, chat.last
    updates.redeliver(first)
    updates.redeliver(first, new_id=True)
    await quits.settle()
    await quits.sql("DELETE FROM inbox")
    updates.redeliver(first, new_id=True)
    await quits.settle()
    assert chat.last == card

    for first_id in (first["update_id"], 5):
        updates.restart_ids(first_id)
        await ana.says("/add 30 pizza")
    assert (await chat.nets("EUR"))["Ana"] == 6000


async def test_an_edited_reply_to_a_prompt_counts_as_an_edited_command(chat, ana):
    prompt = await ana.says("/add")
    await ana.says("0 pizza", reply_to=prompt)
    reply = ana.last_message
    await ana.edits(reply, "30 pizza")
    assert (await chat.nets("EUR"))["Ana"] == 2000
    await ana.edits(reply, "60 pizza")
    assert (await chat.nets("EUR"))["Ana"] == 4000
    assert len((await chat.export())["expenses"]) == 1


@pytest.mark.parametrize("event", ["new_chat_members", "group_chat_created"])
async def test_a_service_message_alone_tells_who_added_the_bot(quits, event):
    chat = await quits.telegram.group("Ana", "Ben", add_bot=False)
    ben, world = chat.people[1], quits.world
    chat.room.bot_status = "member"
    message = {"message_id": 90, "date": 1, "chat": chat.room.to_json(), "from": ben.user.to_json()}
    message[event] = [world.bot.to_json()] if event == "new_chat_members" else True
    world.updates.push({"message": message})
    await quits.settle()
    assert await quits.sql("SELECT added_by FROM chats") == [(ben.id,)]

    chat.room.bot_status = "left"
    await ben.adds_bot()
    assert len(chat.bot_messages) == 1


async def test_chatter_is_never_stored_and_a_command_only_until_it_is_handled(
    quits, chat, ana, ben, everything_stored
):
    updates, stored = quits.world.updates, []
    await ben.says("a secret")
    chatter = ben.last_message
    for say in (
        lambda: ben.says("a secret"),
        lambda: ben.edits(chatter, "another secret"),
        lambda: ben.sends_photo(caption="a secret"),
        lambda: ana.says("/tell@other_bot a secret"),
        lambda: ana.says("/add", reply_to=chatter),
        lambda: ana.says("/add 5 tea", reply_to=chatter, disguise="admin"),
    ):
        await say()
        stored.append(arrival_of(updates.last, quits.world.bot.id, "quits_bot").payload)
    await ben.says("a secret", reply_to=chat.bot_messages[0])
    await ben.says("a secret", reply_to=chat.last, disguise="channel")
    await ben.private.says("a secret")
    assert "secret" not in str(stored) + await everything_stored()
    assert await quits.sql("SELECT FROM inbox WHERE payload IS NOT NULL") == []

    await quits.skip(days=31)
    assert await quits.sql("SELECT FROM inbox") + await quits.sql("SELECT FROM drafts") == []
