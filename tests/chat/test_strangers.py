import pytest

from bot.demo.telegram.chats import Tap
from bot.routes import ROUTES


def made_up_taps(*values):
    """Every button's action, with each of these values for all its arguments."""
    return [
        ":".join([action, *[str(value)] * len(route.argument_types)])
        for action, route in ROUTES.in_group.items()
        if action.isidentifier()
        for value in values
    ]


async def taps_all(quits, person, card, all_data):
    taps = [await person.taps(card, data=data, wait=False) for data in all_data]
    await quits.settle()
    assert [
        data for data, tap in zip(all_data, taps, strict=True) if not tap.answered.is_set()
    ] == []
    return " ".join(tap.text for tap in taps)


@pytest.fixture
async def claim(ana, ben):
    await ana.says("/add 30 caviar")
    return await ben.says("/paid @ana 10")


async def test_any_data_is_answered_and_moves_no_money(quits, chat, cleo, claim):
    odd = ["", ":", "/", "/add", "edit /add", "reply draft:1", "a slip:x", "1/", "x/join", "join:"]
    odd += [
        "confirm:1",
        "confirm:x:x",
        "confirm:1:1:1",
        "confirm:١:١",
        "currency:\0",
        "9" * 30 + "/confirm:1:1",
    ]
    await taps_all(quits, cleo, claim, odd + made_up_taps(-7, 10**17))
    assert await chat.nets("EUR") == {"Ana": 2000, "Ben": -1000, "Cleo": -1000}
    assert "Confirm" in str(claim.buttons)


async def test_nothing_of_a_group_is_seen_or_changed_from_another(quits, chat, ana, ben, claim):
    # The welcome has a Ben in its examples.
    ben.becomes(first_name="Benedikt")
    assert "Benedikt" in (await ben.says("/balance")).text
    before = await chat.export()
    other = await quits.group("Dev", "Ana")
    dev, ana_elsewhere = other.people
    welcome, confirm = other.bot_messages[0], claim.button("Confirm")["callback_data"]
    heard = await taps_all(quits, ana_elsewhere, welcome, [confirm, f"1/{confirm}"])
    heard += await taps_all(quits, dev, welcome, made_up_taps(1))
    start = await dev.private.says("/start")
    heard += await taps_all(quits, dev.private, start, [f"1/{data}" for data in made_up_taps(1)])

    heard += other.transcript() + dev.private.chat.transcript()
    assert not any(word in heard for word in ("caviar", "Benedikt", "Cleo", "€10.00"))
    assert await chat.export() == before


async def test_who_has_left_or_only_looked_on_reads_nothing_in_private(quits, chat, ana, cleo):
    eli = await chat.enters("Eli")
    await cleo.leaves()
    await ana.says("/add 30 caviar")
    question = await ana.says("/export json", disguise="admin")
    claims_it = question.button("That was me")["callback_data"]
    before = await chat.export()
    for person in (eli.private, cleo.private):
        start = await person.says("/start")
        all_data = [f"1/{data}" for data in [*made_up_taps(1), claims_it]]
        heard = await taps_all(quits, person, start, all_data) + person.chat.transcript()
        assert not any(word in heard for word in ("caviar", "€", "<document"))
    assert await chat.export() == before


async def test_a_tap_on_a_message_that_is_gone_or_on_none_is_answered(quits, chat, ana, claim):
    tap = quits.world.open_taps["inline"] = Tap("inline")
    query = {"id": tap.id, "from": ana.user.to_json(), "chat_instance": "1"}
    query |= {"inline_message_id": "x", "data": claim.button("Confirm")["callback_data"]}
    quits.world.updates.push({"callback_query": query})
    await quits.settle()
    assert tap.show_alert
    assert (await chat.nets("EUR"))["Ben"] == -1000

    claim.delete()
    await ana.taps(claim, "Confirm")
    assert "Ben" not in await chat.nets("EUR")


@pytest.mark.parametrize("settings", [{"allowed_chats": frozenset({-42})}])
async def test_only_allowed_chats_and_their_people_are_served(quits, everything_stored):
    theirs = await quits.group("Mallory", "Trent", title="Intruders", supergroup=True)
    mallory = theirs.people[0]
    await mallory.says("/add 30 pizza")
    await mallory.taps(theirs.last, data="join")
    assert str(theirs.id) in theirs.last.text
    assert "private bot" in (await mallory.private.says("/start")).text
    stored = await everything_stored()
    assert not any(word in stored for word in ("Mallory", "Intruders", "pizza"))
    assert await quits.sql("SELECT FROM chats") + await quits.sql("SELECT FROM groups") == []

    chat = await quits.group("Ana", "Ben", chat_id=-42)
    ana, ben = chat.people
    await chat.upgrades([])
    await ana.says("/add 30 pizza")
    assert await chat.nets("EUR") == {"Ana": 1500, "Ben": -1500}
    assert "private bot" not in (await ben.private.says("/help")).text

    await ben.says("/paid @ana 5")
    await quits.stop()
    quits.settings = quits.settings.model_copy(update={"allowed_chats": frozenset({-7})})
    await quits.start()
    said = len(chat.bot_messages) + len(ana.private.chat.bot_messages)
    await quits.skip(days=2)
    await quits.skip(days=6)
    assert await quits.sql("SELECT state FROM settlements") == [("expired",)]
    assert len(chat.bot_messages) + len(ana.private.chat.bot_messages) == said

    quits.settings = quits.settings.model_copy(update={"allowed_chats": frozenset({-7, ana.id})})
    await quits.restart()
    assert "15" not in (await ana.private.says("/balance")).text
