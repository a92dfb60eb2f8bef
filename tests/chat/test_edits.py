"""An edit of any command is applied or answered, and one that changes no text does nothing."""


async def reacts(chat, message):
    """Telegram delivers a reaction as an edit with the same text. True if the bot did nothing."""
    calls = len(chat.calls)
    await chat.people[0].edits(message, message.text)
    return len(chat.calls) == calls


async def amounts(chat):
    return [each["amount_minor"] for each in (await chat.export())["expenses"] if not each["void"]]


async def test_a_reaction_runs_no_message_again_whatever_became_of_it(chat, ana, ben):
    card = await ana.says("/add 30 pizza")
    await ana.says("/edit 2 35")
    await ana.says("/void 2")
    await ana.taps(await ana.says("/add 20 30 wine"), "Never mind")
    await ana.says("/add 20 30 beer")
    await ana.says("it was 36", reply_to=card)
    await ana.says("0 tea", reply_to=await ana.says("/add"))
    await ben.says("/paid @ana 5")
    for text in (
        "/balance",
        "/blance",
        "@quits_bot 12 taxi",
        "@quits_bot undo",
        "/trip Rome",
        "/add 900 hotel",
    ):
        await ana.says(text)
    await ana.says("/edit 1 33")

    sent = [message for message in chat.messages if message not in chat.bot_messages]
    assert [
        message.text for message in sent if message.text and not await reacts(chat, message)
    ] == []
    assert await amounts(chat) == [3300, 90000]


async def test_an_edit_that_cannot_be_applied_is_answered_once(chat, ana, ben):
    await ana.says("/add 90 hotel")
    for person, text, edited, advice in (
        (ben, "/paid @ana 10", "/paid @ana 12", "Cancel"),
        (ana, "/received @cleo 10", "/received @cleo 12", "Undo"),
        (ana, "/forgive @cleo 1", "/forgive @cleo 2", "/undo"),
        (ana, "/repeat monthly from 2090-01-01 9 rent", "/repeat monthly 8 rent", "/repeat"),
        (ana, "/add 3 gum", "/paid @ben 3", "Reply to the card"),
        (ana, "/void 2", "/void 1", "Bring it back"),
    ):
        await person.says(text)
        message, before = person.last_message, await chat.export()
        answer = await person.edits(message, edited)
        assert "changed nothing" in answer.text, text
        assert advice in answer.text, text
        assert await reacts(chat, message)
        after = await chat.export()
        assert [after[part] for part in ("balances", "settlements", "expenses")] == [
            before[part] for part in ("balances", "settlements", "expenses")
        ]


async def test_an_edit_runs_a_message_that_had_changed_nothing(chat, ana, ben):
    await ana.says("/add 90 hotel")
    question = await ben.says("/paid @ana 500")
    seen, message = question.snapshot(), ben.last_message
    await ana.taps(await ben.edits(message, "/paid @ana 5"), "Confirm")
    assert (await ben.taps(seen, "Record anyway")).show_alert
    assert "changed nothing" in (await ben.edits(message, "/paid @ana 6")).text

    for first in ("3 gum", "/ad 3 gum", "/balance", "@quits_bot gum"):
        await ana.says(first)
        await ana.edits(ana.last_message, "/add 3 gum")
    assert await chat.nets("EUR") == {"Ana": 6300, "Ben": -2900, "Cleo": -3400}

    await ana.says("/timezone Europe/Prague")
    assert "Lisbon" in (await ana.edits(ana.last_message, "/timezone Europe/Lisbon")).text


async def test_an_edit_closes_the_prompt_of_its_earlier_text(chat, ana, ben):
    prompt = await ana.says("/add pizza")
    await ana.edits(ana.last_message, "/add 30 pizza")
    assert await ana.says("33", reply_to=prompt) is None
    assert await amounts(chat) == [3000]

    claim = await ben.says("/paid @ana 10")
    await ana.taps(claim, "Dispute")
    await ana.taps(claim, "Only a part")
    await ana.says("4", reply_to=chat.last)
    assert "changed nothing" in (await ana.edits(ana.last_message, "5")).text
    assert (await chat.nets("EUR"))["Ben"] == -600


async def test_a_late_edit_of_a_message_that_was_never_seen_records_nothing(quits, chat, ana):
    await ana.says("/add 30 pizza")
    message = ana.last_message
    await quits.sql("DELETE FROM message_log WHERE message_id = :id", id=message.id)
    await ana.says("/edit 1 36")
    await quits.skip(hours=2)
    assert "haven’t run it" in (await ana.edits(message, message.text)).text
    assert await reacts(chat, message)
    assert await amounts(chat) == [3600]


async def test_an_anonymous_edit_waits_for_a_tap_too(chat, ana):
    await ana.taps(await ana.says("/add 30 pizza", disguise="admin"), "That was me")
    message = ana.last_message
    assert await reacts(chat, message)
    await ana.taps(await ana.edits(message, "/add 36 pizza"), "That was me")
    assert await amounts(chat) == [3600]
