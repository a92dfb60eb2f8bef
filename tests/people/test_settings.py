import pytest

from bot.language.values.lookups import read_language, read_zone


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("ES", "es"),
        ("espanol", "es"),
        ("Spanish", "es"),
        ("русский", "ru"),
        ("pt-br", "pt_BR"),
        ("pt", "pt_BR"),
        ("Português", "pt_BR"),
        ("inglés", "en"),
        ("klingon", None),
        ("", None),
    ],
)
def test_a_language_is_known_by_its_code_or_name(typed, code):
    assert read_language(typed, ("en", "es", "ru", "pt_BR")) == code


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        ("europe/prague", "Europe/Prague"),
        ("São Paulo", "America/Sao_Paulo"),
        ("UTC+2", "Etc/GMT-2"),
        ("../../etc/passwd", None),
    ],
)
def test_a_time_zone_is_known_by_its_name_city_or_offset(typed, zone):
    assert read_zone(typed) == zone


async def test_anyone_sets_a_setting_first_and_admins_change_it(quits):
    chat = await quits.group("Ana", "Ben", currency=None)
    ana, ben = chat.people
    menu = await ben.says("/settings")
    assert "Currency: not set" in menu.text

    await ben.taps(menu, "Currency")
    await ben.taps(menu, "GBP")
    await ben.taps(menu, "Time zone")
    prompt = chat.last
    assert "don’t know that time zone" in (await ben.says("Atlantis", reply_to=prompt)).text
    await ben.says("London", reply_to=prompt)
    await ben.taps(menu, "Language")
    await ben.taps(menu, "English")
    stale = menu.snapshot()
    await ben.taps(stale, "quiet hours off")
    assert not (await ben.taps(stale, "quiet hours off")).show_alert

    assert (await ben.taps(menu, "quiet hours on")).show_alert
    assert (await ben.taps(menu, "Time zone")).show_alert
    await ben.says("/currency USD")
    await ben.says("/timezone Tokyo")
    settings = "SELECT currency, timezone, quiet_hours FROM groups"
    assert await quits.sql(settings) == [("GBP", "Europe/London", False)]

    await ana.says("/currency USD")
    await ana.says("/timezone Tokyo")
    await ana.taps(menu, "quiet hours on")
    assert await quits.sql(settings) == [("USD", "Asia/Tokyo", True)]
    assert "I now speak English" in (await ben.says("/language english")).text


async def test_my_own_choices_are_mine_alone(chat, ana, ben):
    menu = await ben.says("/settings")
    await ben.taps(menu, "My own choices")
    assert (await ana.taps(menu, "Accept payments")).show_alert
    await ben.taps(menu, "Accept payments")
    await ben.taps(menu, "Snooze")
    assert "Autoconfirm is on" in menu.text
    assert "snoozed until" in menu.text
    assert "Autoconfirm is off" in (await ana.says("/autoconfirm")).text


async def test_overpaying_needs_room_on_both_sides_and_admins_set_it_for_others(chat, ana, ben):
    await ana.says("/add 19 taxi with @ben")
    await ben.says("/overpay 1")
    assert "admins" in (await ben.says("/overpay 1 all")).text
    assert "zero or more" in (await ben.says("/overpay -1")).text
    assert "too much" in (await ben.says("/paid @ana 10")).text
    await ana.says("1", reply_to=await ana.says("/overpay"))
    await ana.taps(await ben.says("/paid @ana 10"), "Confirm")
    assert await chat.nets("EUR") == {"Ana": -50, "Ben": 50}


async def test_picking_the_currency_on_the_welcome_card_joins(quits):
    chat = await quits.telegram.group("Ana", "Ben", add_bot=False)
    ana, ben = chat.people
    await ana.adds_bot()
    welcome = chat.last
    elsewhere = await ben.says("/currency")
    await ana.taps(welcome, "EUR")
    await ben.taps(elsewhere, "EUR")
    assert "In so far: Ana." in welcome.text
