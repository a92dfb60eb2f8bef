"""Messages that start with the bot's name, the commands' other names, and near misses."""

from bot.delivery.inbound.arrivals import arrival_of


async def test_a_message_that_starts_with_the_bots_name_is_read_like_a_command(chat, ana, ben):
    assert "pizza" in (await ana.says("@Quits_Bot, I paid 30 for pizza")).text
    await ana.edits(ana.last_message, "@quits_bot I paid 36 for pizza")
    assert "Ben owes €12.00" in (await ben.says("@quits_bot who owes what?")).text
    await ana.taps(await ana.says("@quits_bot actually it was 45"), "pizza")
    assert await chat.nets("EUR") == {"Ana": 3000, "Ben": -1500, "Cleo": -1500}

    await ana.taps(await ana.says("@quits_bot it was 9 for the taxi"), "a new expense")
    assert len((await chat.export())["expenses"]) == 2
    await ana.says("@quits_bot undo")
    for text, answer in (("help", "/add"), ("12 beer?", "nothing was recorded"), ("thanks", "Any")):
        assert answer in (await ana.says(f"@quits_bot {text}")).text
    assert await ana.says("I asked @quits_bot for 30 pizzas") is None
    assert await ana.says("@quits_bot_fan 30 pizza") is None
    assert "forwarded" in (await ana.says("@quits_bot 30 pizza", forwarded_from=ben)).text
    assert await chat.nets("EUR") == {"Ana": 3000, "Ben": -1500, "Cleo": -1500}
    assert "€15.00" in (await ben.private.says("how much do I owe?")).text


async def test_a_commands_name_after_the_bots_is_asked_about(chat, ana):
    await ana.taps(await ana.says("@quits_bot team lunch 30"), "it’s an expense")
    assert [each["title"] for each in (await chat.export())["expenses"]] == ["team lunch"]
    await ana.taps(await ana.says("@quits_bot trip Prague CZK"), "/trip Prague CZK")
    assert "CZK" in (await ana.says("/add 90 tram")).text


async def test_the_commands_have_other_names(chat, ana, ben):
    await ana.says("/spent 30 pizza")
    await ana.says("/split 12 beer")
    await ana.edits(ana.last_message, "/split 15 beer")
    await ana.says("/delete 1")
    assert "Ben owes €5.00" in (await ana.says("/balances")).text
    assert (await ana.says("/remind @ben")).mentions == [ben.id]


async def test_a_near_miss_runs_after_its_senders_tap(quits, chat, ana, ben):
    offer = await ana.says("/ad 30 pizza")
    seen = offer.snapshot()
    assert (await ben.taps(offer, "/add 30 pizza")).show_alert
    assert await chat.nets("EUR") == {}
    await ana.taps(seen, "/add 30 pizza")
    assert (await ana.taps(seen, "/add 30 pizza")).show_alert
    assert await chat.nets("EUR") == {"Ana": 2000, "Ben": -1000, "Cleo": -1000}

    assert "/payto" in (await ana.says("/payot DE89370400440532013000")).text
    assert "DE89" not in str(await quits.sql("TABLE drafts"))


async def test_only_what_telegram_marks_as_a_command_is_one(chat, ana):
    for text in ("/addé 30", "/addя 30 pizza", "/add/30"):
        assert await ana.says(text) is None


async def test_only_a_reply_to_ones_own_expense_is_read(quits, ana, ben):
    def kept():
        return arrival_of(quits.world.updates.last, quits.world.bot.id, "quits_bot").payload

    await ana.says("/add 30 pizza")
    expense = ana.last_message
    await ana.says("/weather Prague")
    others = ana.last_message
    await ana.says("good morning")
    for person, message in ((ben, expense), (ana, others), (ana, ana.last_message)):
        assert await person.says("it was 45", reply_to=message) is None
        assert "it was" not in kept()
    await ana.says("it was 45", reply_to=expense)
    assert "it was" in kept()
