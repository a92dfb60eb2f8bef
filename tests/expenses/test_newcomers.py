from bot.features.erasure.purging import erase_mentions
from domain.erasure.model.redaction import Redactor


async def test_those_who_have_not_joined_add_themselves_from_the_card(quits, books):
    chat = await quits.telegram.group("Ana", "Ben", "Cleo", "Dev")
    ana, ben, cleo, _ = chat.people
    await ana.says("/currency EUR")
    card = await ana.says("/add 90 dinner")
    assert "All of it is for Ana" in card.text
    assert "have not joined" in card.text

    await ben.taps(card, "I'm in")
    notice = chat.last
    await cleo.taps(card, "I'm in")
    assert (chat.last, notice.mentions) == (notice, [ana.id])
    assert notice.text.startswith("Ben and Cleo now share #1 dinner too.")
    assert (await cleo.taps(card, "I'm in")).show_alert
    assert await books.nets() == {"Ana": 6000, "Ben": -3000, "Cleo": -3000}


async def test_a_newcomer_is_offered_what_was_for_everyone_once(chat, ana, ben, books):
    for typed in ("24 pizza", "12 beer", "30 taxi with @ben", "9 wine except @dev"):
        await ana.says(f"/add {typed}")
    dev = await chat.enters("Dev")
    offer = await dev.says("/join")
    assert "2 earlier expenses" in offer.text
    assert (await ben.taps(offer, "Yes")).show_alert

    seen, sent = offer.snapshot(), len(chat.bot_messages)
    await ana.taps(offer, "Yes")
    assert (len(chat.bot_messages) - sent, chat.last.mentions) == (1, [dev.id])
    assert "€9.00" in chat.last.text
    assert (await dev.taps(seen, "Yes")).show_alert

    eli = await chat.enters("Eli")
    await eli.taps(await eli.says("/join"), "No")
    assert await books.nets() == {"Ana": 4800, "Ben": -2700, "Cleo": -1200, "Dev": -900}


async def test_a_leaver_comes_back_from_a_card_only_for_an_expense_that_they_missed(quits):
    chat = await quits.telegram.group("Ana", "Ben", "Cleo")
    ana, ben, _ = chat.people
    await ana.says("/currency EUR")
    shared = await ana.says("/add 90 dinner")
    await ben.taps(shared, "I'm in")
    await ana.says("/leave @ben")
    assert "nothing left to add Ben to" in (await ben.taps(shared, "I'm in")).text

    missed = await ana.says("/add 10 taxi")
    assert "All of it is for Ana" in missed.text
    await ben.taps(missed, "I'm in")
    assert "Ana and Ben share it" in missed.text
    assert "2 people are in" in (await ana.says("/members")).text


async def test_many_guests_and_both_offers_take_one_message(chat, ana, ben, books):
    await ana.says("/repeat monthly 90 rent for all")
    await ana.says("/add 303 pizza")
    names = [f"G{a}{b}{c}" for a in "aeiou" for b in "bcdfgklmnp" for c in "aeiouy"]
    sent = len(chat.bot_messages)
    await ana.says(f"/guest {', '.join(names)}")
    [answer] = chat.bot_messages[sent:]
    assert "are in as guests" in answer.text
    undo, yes, no, *repeating = answer.buttons
    assert (undo, yes, no, len(repeating)) == ("↩️ Undo", "Yes, add them", "No", 8)

    assert (await ben.taps(answer, "Yes")).show_alert
    assert "289 others now share" in (await ana.taps(answer, "Yes")).text
    assert answer.buttons == [undo, *repeating]
    assert len(await books.nets()) == 303


async def test_a_newcomers_expense_and_its_offers_are_one_message(chat, ana):
    await ana.says("/repeat monthly 90 rent for all")
    await ana.says("/add 40 pizza")
    dev, sent = await chat.enters("Dev"), len(chat.bot_messages)
    await dev.says("/add 20 taxi")
    [card] = chat.bot_messages[sent:]

    await dev.says("it was 24", reply_to=card)
    assert "€24.00" in card.text
    await dev.taps(card, "Yes, add Dev")
    assert card.buttons == ["↩️ Undo", "✏️ Change", "🙅 Not me", "rent: add Dev"]
    await dev.taps(card, "Undo")
    assert card.buttons == ["Bring it back", "rent: add Dev"]
    assert (await chat.nets("EUR"))["Dev"] == -1000


async def test_a_namesake_is_asked_below_their_expense_which_outlasts_the_answer(chat, ana):
    await ana.says("/guest Dev")
    dev, sent = await chat.enters("Dev"), len(chat.bot_messages)
    await dev.says("/add 20 taxi")
    [card] = chat.bot_messages[sent:]
    seen = card.snapshot()
    await dev.taps(card, "No, two people")
    await dev.taps(seen, "Confirm")
    assert "€20.00 for taxi" in card.text
    assert card.buttons == ["↩️ Undo", "✏️ Change", "🙅 Not me"]


async def test_one_offer_is_for_just_those_who_join_together(quits):
    chat = await quits.telegram.group("Ana", "Ben", "Cleo", "Dev")
    ana, ben, cleo, dev = chat.people
    await ana.says("/currency EUR")
    await ana.says("/add 90 dinner")
    for each in (ben, cleo, dev):
        await each.says("/balance")
    await cleo.taps(await cleo.says("/join"), "No")
    sent = len(chat.bot_messages)
    await ana.says("/join @dev @ben")
    [answer] = chat.bot_messages[sent:]
    await ana.taps(answer, "Yes, add them")
    assert await chat.nets("EUR") == {"Ana": 6000, "Ben": -3000, "Dev": -3000}


async def test_undo_takes_the_offers_with_it_for_good(quits):
    chat = await quits.telegram.group("Ana", "Ben")
    ana, ben = chat.people
    welcome = chat.last
    await ana.taps(welcome, "EUR")
    await ana.says("/repeat monthly 90 rent")
    answer = await ana.says("/guest Gus")
    await ana.taps(answer, "Undo")
    await ben.taps(welcome, "I'm in")
    assert (answer.buttons, chat.last.buttons) == ([], ["rent: add Ben"])


async def test_whoever_is_forgotten_leaves_the_stored_sections(quits, chat, ana):
    await ana.says("/repeat monthly 90 rent for all")
    hal = await chat.enters("Hal")
    await ana.says("/join @hal")
    [(group_id, _), *_] = stored = await quits.sql("SELECT group_id, letter FROM card_sections")
    assert "Hal" in str(stored)
    async with quits.engine.begin() as connection:
        await erase_mentions(connection, group_id, hal.id, Redactor(frozenset({("hal",)})))
    assert "Hal" not in str(await quits.sql("SELECT letter FROM card_sections"))


async def test_those_who_tap_im_in_share_one_message_of_offers_until_all_have_answered(quits):
    chat = await quits.telegram.group("Ana", "Ben", "Cleo", "Dev")
    ana, ben, cleo, dev = chat.people
    welcome = chat.last
    await ana.taps(welcome, "EUR")
    await ana.says("/repeat monthly 90 rent")
    await ana.says("/add 90 dinner")
    sent = len(chat.bot_messages)
    taps = [await each.taps(welcome, "I'm in") for each in (ben, cleo, dev)]
    [offers] = chat.bot_messages[sent:]
    assert [tap.show_alert for tap in taps] == [False, True, True]
    assert offers.text.startswith("Ben, Cleo and Dev: should you share")

    await cleo.taps(offers, "Yes, add me")
    await ben.taps(offers, "No")
    await dev.taps(offers, "Yes, add Dev")
    assert "earlier" not in offers.text
    assert await chat.nets("EUR") == {"Ana": 6000, "Cleo": -3000, "Dev": -3000}

    for name in ("Dev", "Ben", "Cleo"):
        assert not offers.is_deleted
        await ana.taps(offers, f"add {name}")
    assert offers.is_deleted
