"""Who is spoken to in which language."""

import pytest

from bot.language.catalogs import words_in

NO_BREAK = "\N{NO-BREAK SPACE}"


async def test_a_group_finds_its_language_on_the_welcome_card_and_types_in_it(chat, ana, ben):
    welcome = chat.bot_messages[0]
    await ben.taps(welcome, "Русский")
    await ben.taps(chat.last, "Русский")
    assert "English" in welcome.button("Español")["text"]

    card = await ana.says("/add 1 500,50 такси платит @ben с @cleo 3 июля")
    assert f"1{NO_BREAK}500,50{NO_BREAK}€" in card.text
    assert "3 июля" in card.text
    await ana.says("/add 10 tea for @cleo")
    question = await ana.says("/add 30 пицца на двоих")
    await ana.taps(question, "Сохранить")
    assert await chat.nets("EUR") == {"Ana": 3000, "Ben": 74025, "Cleo": -77025}

    # The first pick was anyone's, and the next is an admin's.
    await ben.says("/language English")
    assert (await chat.export())["language"] == "ru"


async def test_the_words_after_a_command_follow_the_group_too(ana):
    await ana.says("/language español")
    await ana.says("/trip Praga")
    for own, english in [
        ("/autoconfirm sí", "/autoconfirm on"),
        ("/autoconfirm desactivar", "/autoconfirm off"),
        ("/import deshacer", "/import undo"),
        ("/stats viaje", "/stats trip"),
    ]:
        assert (await ana.says(own)).text == (await ana.says(english)).text


async def test_the_menu_a_private_chat_and_its_reminders_follow_the_person(quits, chat, ana, ben):
    await quits.restart()
    for code, description in [
        ("es", "Añadir"), ("ru", "Добавить"), ("de", "Add"), ("pt-br", "despesa"),
    ]:  # fmt: skip
        ben.becomes(language_code=code)
        assert description in quits.world.menu(ben.user)[0]["description"]
    assert "Eu sou o Quits" in (await ben.private.says("/start")).text

    assert "€30.00" in (await ben.says("/add 30 pizza")).text
    await ana.says("/paid @ben 10")
    await quits.skip(days=1, hours=1)
    assert f"€{NO_BREAK}10,00" in ben.private.chat.last.text


@pytest.mark.parametrize(
    ("count", "days"), [(1, "1 день"), (3, "3 дня"), (11, "11 дней"), (21, "21 день")]
)
def test_russian_counts_in_three_forms(count, days):
    assert days in words_in("ru").ngettext("😴 Snooze {count} day", "😴 Snooze {count} days", count)
