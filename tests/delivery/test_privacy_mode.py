"""Adding the bot, and a group where it is no admin and so hears little."""

import pytest
from structlog.testing import capture_logs

from tests.delivery.test_sending import SPREADSHEET


async def add_links(quits, name):
    welcome = (
        await (await quits.telegram.group(name, add_bot=False)).people[0].private.says("/start")
    )
    return [key["url"] for row in welcome.message.keyboard for key in row]


@pytest.mark.parametrize("supergroup", [False, True])
async def test_the_add_link_makes_an_admin_and_one_welcome(quits, supergroup):
    as_admin, as_member, _new_group = await add_links(quits, "Ana")
    chat = await quits.telegram.group("Ana", "Ben", add_bot=False, supergroup=supergroup)
    await chat.people[0].follows_add_link(as_admin)
    [welcome] = chat.bot_messages
    assert (chat.room.bot_status, "privacy" in welcome.text) == ("administrator", False)

    other = await quits.telegram.group("Ana", "Ben", add_bot=False, supergroup=supergroup)
    ana, ben = other.people
    await ben.follows_add_link(as_member)
    [welcome] = other.bot_messages
    assert "make me an admin" in welcome.text
    [link] = [each["url"] for each in welcome.message.body.entities if each["type"] == "text_link"]
    await ana.follows_add_link(link)
    assert other.bot_messages == [welcome]
    assert "privacy" not in welcome.text

    assert "I'm in" in (await ana.says("/start")).text
    for _ in range(12):
        await ben.says("chatter", wait=False)
    assert "I'm in" in (await ana.follows_add_link(link)).text


async def test_an_upgrade_on_the_way_or_an_anonymous_owner_makes_no_second_message(quits):
    chat = await quits.telegram.group("Ana", "Ben", admin=False)
    await chat.upgrades()
    await chat.people[0].adds_bot()
    await chat.people[0].says("/start@quits_bot new", disguise="admin")
    assert len(chat.bot_messages) == 1


@pytest.mark.parametrize("privacy_mode", [False, True])
async def test_the_log_and_the_welcome_speak_of_privacy_mode_where_it_is_on(quits, privacy_mode):
    quits.world.privacy_mode = privacy_mode
    with capture_logs() as logs:
        await quits.restart()
    assert "startgroup=new&admin=manage_chat" in str(logs)
    assert ("/setprivacy" in str(logs)) is privacy_mode
    chat = await quits.telegram.group("Ana", admin=False)
    assert ("privacy mode" in chat.last.text) is privacy_mode


async def test_everything_has_a_way_without_admin_rights_beside_another_bot(quits):
    chat = await quits.group("Ana", "Ben", admin=False)
    ana, ben = chat.people

    async def says(person, text, **options):
        chat.another_bot_posts()
        return await person.says(text, **options)

    assert await says(ana, "/add 30 pizza") is None
    card = await says(ana, "/add@quits_bot 30 pizza")
    await ana.edits(ana.last_message, "/add@quits_bot 40 pizza")
    await ana.sends_photo(reply_to=card)
    assert card.button("Receipt")
    await says(ben, "10 tea", reply_to=await says(ben, "/add@quits_bot"))
    assert await chat.nets("EUR") == {"Ana": 1500, "Ben": -1500}

    # Telegram withholds the message that these two reply to.
    await ana.says("hello")
    await ben.taps(await says(ben, "/paid@quits_bot 15", reply_to=ana.last_message), "Ana")
    await ana.taps(chat.last, "Confirm")
    assert await chat.nets("EUR") == {}
    await ana.sends_file("a.csv", SPREADSHEET)
    prompt = await says(ana, "/import@quits_bot", reply_to=ana.last_message)
    await ana.taps(await ana.sends_file("a.csv", SPREADSHEET, reply_to=prompt), "Import")
    assert [each["title"] for each in (await chat.export())["expenses"]][-1] == "bread"
