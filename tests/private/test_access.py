"""Who may read and write a group from the private chat."""

import pytest

from tests.support.chat import Person


@pytest.mark.parametrize("is_reported", [True, False])
async def test_someone_who_was_removed_sees_only_their_own_part(chat, ana, ben, is_reported):
    await ana.says("/add 30 pizza")
    await ana.says("/add 8 surprise for @cleo")
    me = ben.private
    listed = await me.says("/history")
    await me.taps(listed, "#2")
    others_card, draft = me.chat.last, await me.says("gift for Ana 20")
    if is_reported:
        await ben.leaves()
    else:
        del chat.room.members[ben.id]

    for text in ("5 tea", "/stats", "/export json", "/why @ana", "/history #2", "/join", "/void 1"):
        assert "You’ve left" in (await me.says(text)).text, text
    for card, label in ((listed, "#2"), (draft, "Save"), (others_card, "Change")):
        assert (await me.taps(card, label)).show_alert, label
    group_id = listed.button("#1")["callback_data"].partition("/")[0]
    for data in ("export:json", "balance:0", "settle:0", "members:0", "history:0:0", "join"):
        assert (await me.taps(listed, data=f"{group_id}/{data}")).show_alert, data

    await ana.says("/edit 2 99")
    assert "€8.00" in others_card.text
    own = await me.says("/history")
    assert own.buttons == ["#1"]
    assert "Ben owes €10.00" in (await me.says("/why")).text
    plan = await me.says("/settle")
    assert ("€10.00" in plan.text, "Cleo" in plan.text) == (True, False)
    await me.taps(own, "#1")
    own_card = me.chat.last
    await ana.says("/edit 1 33")
    assert "€33.00" in own_card.text
    assert len((await chat.export())["expenses"]) == 2


async def test_being_named_in_a_group_neither_opens_it_nor_draws_expenses_to_it(quits, chat, ana):
    zed = Person(quits.telegram.user("Zed"), chat)
    await ana.says("/add 30 pizza")
    await chat.enters("Zed")
    await ana.says("/add 8 taxi for Zed", picks=[zed])
    for text in ("5 tea", "/export json"):
        assert "say /join" in (await zed.private.says(text)).text
    assert (await zed.private.says("/history")).buttons == ["#2"]

    await quits.group("Zed", "Dev", title="Flat")
    assert (await zed.private.says("5 tea")).text.startswith("👥 Flat")
    await zed.says("/join")
    assert "Friends" in (await zed.private.says("5 tea")).buttons


async def test_a_groups_id_in_a_button_counts_only_for_its_members(quits, chat, ana):
    card = await ana.private.says("30 pizza")
    stolen = card.button("Undo")["callback_data"]
    group_id = stolen.partition("/")[0]
    other = await quits.group("Dev", "Eli", title="Flat")
    onlooker = await chat.enters("Zed")
    for stranger in (other.people[0], onlooker):
        own = await stranger.private.says("/help")
        for data in (stolen, f"{group_id}/export:json", f"{group_id}/expense:1", "export:json"):
            assert (await stranger.private.taps(own, data=data)).show_alert
        assert stranger.private.chat.bot_messages == [own]
    assert (await other.people[0].taps(other.last, data=stolen)).show_alert
    assert await chat.nets("EUR") == {"Ana": 2000, "Ben": -1000, "Cleo": -1000}


@pytest.mark.parametrize("silence", [Person.mutes_bot, Person.kicks_bot])
async def test_nothing_is_written_while_the_bot_cannot_post(chat, ana, ben, silence):
    me = ben.private
    card = await me.says("30 pizza")
    draft = await me.says("gift for Ana 20")
    await silence(ana)
    for text in ("5 tea", "/paid @ana 1", "/guest Gus"):
        assert "I can’t post" in (await me.says(text)).text
    assert "I can’t post" in (await me.says("it was 60", reply_to=card)).text
    for tapped, label in ((card, "Undo"), (draft, "Save")):
        assert "I can’t post" in (await me.taps(tapped, label)).text
    assert (await me.says("/history")).buttons == ["#1"]

    await ana.adds_bot()
    await me.says("6 tea")
    assert await chat.nets("EUR") == {"Ben": 2400, "Ana": -1200, "Cleo": -1200}


async def test_someone_with_no_group_is_shown_how_to_make_one(quits):
    chat = await quits.telegram.group("Ana", "Ben", add_bot=False)
    ana, ben = chat.people
    answer = await ana.private.says("I paid 30 for dinner with Ben")
    assert "nothing was recorded" in answer.text
    assert answer.button("Start a new group")["url"] == "tg://new/group"
    welcome = await ana.follows_add_link(answer.button("Add me to a group")["url"])
    for person, label in ((ana, "I'm in"), (ben, "I'm in"), (ana, "EUR")):
        await person.taps(welcome, label)
    await ana.private.says("I paid 30 for dinner with Ben")
    assert await chat.nets("EUR") == {"Ana": 1500, "Ben": -1500}


@pytest.mark.parametrize("status", [400, 404, 502])
async def test_what_is_stored_holds_when_telegram_cannot_be_asked(quits, chat, ana, ben, status):
    await ben.leaves()
    quits.world.faults.fail(status, method="getChatMember", times=None)
    assert "Ana paid €30.00" in (await ana.private.says("30 pizza")).text
    assert "You’ve left" in (await ben.private.says("5 tea")).text


async def test_a_leavers_why_has_their_own_line_of_a_collection_and_no_other(ana, ben):
    await ana.says("/add 30 pizza")
    await ana.says("/collect 20 shirts")
    await ben.leaves()
    text = (await ben.private.says("/why")).text
    assert "Ben owes €30.00\n→ Ben pays Ana €10.00" in text
    assert "to Ana for shirts, €20.00 a person: Ben." in text
