"""Expenses that are added and corrected in the private chat, and what the group sees of them."""

from tests.simulator.trouble import disguised
from tests.support.silences import note_silences


async def test_an_hour_of_private_expenses_is_one_silent_message(quits, chat, monkeypatch):
    ana, ben, cleo = chat.people
    silences = note_silences(monkeypatch, chat)
    card = await ana.private.says("30 pizza")
    assert card.text.startswith("👥 Friends\n🧾 Ana paid €30.00 for pizza")
    digest = chat.last
    await quits.skip(minutes=50)
    await ben.private.says("/add I paid 12 for the taxi with Cleo")
    await ben.private.edits(ben.private.last_message, "/add I paid 10 for the taxi with Cleo")
    await ben.private.says("/add 3 gum\n6 tea")
    assert silences == [True]
    assert "#2 taxi: €10.00, paid by Ben · for Ben and Cleo" in digest.text
    assert digest.buttons == ["#1", "#2", "#3", "#4"]

    await ana.private.says("it was 45", reply_to=card)
    assert chat.last.mentions == [ben.id, cleo.id]
    await cleo.taps(digest, "#1")
    assert chat.last.text.startswith("🧾 Ana paid €45.00 for pizza")

    await quits.skip(minutes=11)
    await ana.private.says("/add " + "\n".join(f"{n} ice cream" for n in range(1, 23)))
    assert [len(each.buttons) for each in chat.bot_messages[-2:]] == [20, 2]
    assert len(digest.buttons) == 4


async def test_not_me_is_free_for_seven_days(quits, chat, ana, ben, cleo):
    await ana.private.says("30 pizza")
    await ben.taps(chat.last, "#1")
    card = chat.last
    await ana.taps(await cleo.says("/paid @ana 1"), "Confirm")
    await quits.skip(days=6, hours=23)
    await ben.taps(card, "Not me")
    await quits.skip(hours=2)
    await cleo.taps(card, "Not me")
    assert await chat.nets("EUR") == {"Ana": 1400, "Cleo": -1400}


async def test_drafts_prompts_and_undo(chat, ana):
    me = ana.private
    before = chat.transcript()
    draft = await me.says("gift for Ben 20")
    await me.says("actually it was 21")
    assert chat.transcript() == before
    await me.taps(draft, "Save")
    assert "Undo" in " ".join(draft.buttons)
    assert "#1" in chat.last.buttons

    await me.says("/add")
    await me.says("9 beer")
    await me.says("it was 6", reply_to=me.last_message)
    assert "#2 beer: €6.00" in chat.last.text
    assert "Did you mean" in (await me.says("45")).text
    await me.says("/void 2")
    await me.says("undo")
    assert "forwarded" in (await me.says("50 wine", forwarded_from=chat.people[1])).text
    expenses = (await chat.export())["expenses"]
    assert [(each["title"], each["void"]) for each in expenses][1:] == [("beer", False)]


async def test_a_message_counts_once_however_its_group_is_chosen(quits, chat, ana):
    me = ana.private
    await me.says("3 gum")
    gum = me.last_message
    flat = await quits.group("Ana", "Dev", title="The flat")

    question = await me.says("30 pizza")
    pizza, update, as_asked = me.last_message, quits.world.updates.last, question.snapshot()
    assert question.buttons == ["The flat", "Friends", "Never mind"]
    await me.taps(question, "Friends")
    for title in ("Friends", "The flat"):
        assert (await me.taps(as_asked, title)).show_alert
    quits.world.updates.redeliver(disguised(update), new_id=True)
    await me.edits(pizza, "33 pizza")
    await me.edits(gum, "6 gum")

    outdated = (await me.says("8 milk")).snapshot()
    await me.edits(me.last_message, "10 milk")
    assert (await me.taps(outdated, "Friends")).show_alert
    card = await me.says("flat")
    assert card.text.startswith("👥 The flat\n")
    await me.says("/edit it was 12", reply_to=card)

    assert [each["amount_minor"] for each in (await chat.export())["expenses"]] == [600, 3300]
    assert await flat.nets("EUR") == {"Ana": 600, "Dev": -600}


async def test_an_answer_never_falls_to_another_group(quits, chat, ana, ben):
    flat = await quits.group("Dev", "Ben", title="Flat")
    question = await ben.private.says("30 pizza")
    await flat.people[1].leaves()
    await ben.private.taps(question, "Flat")
    assert "You’ve left" in ben.private.chat.last.text
    assert (await chat.nets("EUR"), await flat.nets("EUR")) == ({}, {})
    assert (await ben.private.says("3 gum")).text.startswith("👥 Friends")


async def test_an_expense_waits_for_the_groups_currency(quits):
    chat = await quits.telegram.group("Ana", "Ben")
    ana, ben = chat.people
    welcome = chat.last
    for person in (ana, ben):
        await person.taps(welcome, "I'm in")
    await ben.private.says("30 pizza")
    await ana.taps(welcome, "EUR")
    assert "Ben paid €30.00" in ben.private.chat.last.text
    assert "#1" in chat.last.buttons


async def test_expenses_added_and_corrected_at_once_share_one_current_message(quits, chat):
    before = len(chat.bot_messages)
    for person in chat.people:
        await person.private.says("3 gum", wait=False)
        await person.private.edits(person.private.last_message, "6 gum", wait=False)
        await person.private.says("9 tea", wait=False)
    await quits.settle()
    [digest] = [each for each in chat.bot_messages[before:] if each.buttons]
    assert (digest.text.count("gum: €6.00"), digest.text.count("tea: €9.00")) == (3, 3)


async def test_small_talk_records_nothing_and_changes_nothing(chat, ana):
    await ana.private.says("coffee 3.50")
    for text in ("dinner at 8", "thanks", "nos vemos a las 8", "thanks 100", "sorry 10 min late"):
        await ana.private.says(text)
    await ana.private.taps(await ana.private.says("check in 30"), "/add")
    assert [each["amount_minor"] for each in (await chat.export())["expenses"]] == [350, 3000]
