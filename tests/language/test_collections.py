from dataclasses import replace

import pytest

from bot.language.commands.collections import read_collection, read_order
from bot.language.commands.instructions import Verb
from bot.language.sentence.pot import without_pot
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.typed import Typed
from domain.core.model.refusals import Refusal
from tests.language.group import group

READINGS = [
    ("en", "20 shirts", "2000 EUR shirts: all"),
    ("en", "shirts 20", "2000 EUR shirts: all"),
    ("en", "50", "5000 EUR : all"),
    ("en", "€20 each for the shirts", "2000 EUR shirts: all"),
    ("en", "20 from everyone for shirts please", "2000 EUR shirts: all"),
    ("en", "12,50 per person for pizza", "1250 EUR pizza: all"),
    ("en", "500 czk boat", "50000 CZK boat: all"),
    ("en", "20 shirts @ben @cleo", "2000 EUR shirts: Ben Cleo"),
    ("en", "20 from Ben and Cleo for shirts", "2000 EUR shirts: Ben Cleo"),
    ("en", "25 from Cleo", "2500 EUR : Cleo"),
    ("en", "25 from Cleo for shirts", "2500 EUR shirts: Cleo"),
    ("en", "25 czk shirts from Cleo", "2500 CZK shirts: Cleo"),
    ("en", "25 each from Ben x2 and Cleo", "2500 EUR : Ben×2 Cleo"),
    ("es", "25 de Cleo", "2500 EUR : Cleo"),
    ("es", "25€ de Cleo", "2500 EUR : Cleo"),
    ("es", "25 euros cada uno a Cleo", "2500 EUR : Cleo"),
    ("es", "25 regalo de Cleo de Ben y Ana", "2500 EUR regalo de Cleo: Ben Ana"),
    ("es", "25 regalo de Cleo menos Cleo", "2500 EUR regalo de Cleo: all -Cleo"),
    ("es", "25 camisetas de Cleo x2", "2500 EUR camisetas: Cleo×2"),
    ("pt_BR", "25 da Cleo", "2500 EUR : Cleo"),
    ("pt_BR", "25 euros da Cleo", "2500 EUR : Cleo"),
    ("en", "25 from Ben and from Cleo", "2500 EUR : Ben Cleo"),
    ("en", "25 tickets from Berlin", "2500 EUR tickets from Berlin: all"),
    ("ru", "500 с Бена", "50000 EUR : Ben"),
    ("en", "20 shirts from @ben", "2000 EUR shirts: Ben"),
    ("en", "20 shirts for @ben x2 me", "2000 EUR shirts: Ben×2 Ana"),
    ("en", "20 shirts with @ben", "2000 EUR shirts: Ben Ana"),
    ("en", "20 shirts from drinkers", "2000 EUR shirts: Ben Dev Patel"),
    ("en", "20 shirts except @cleo", "2000 EUR shirts: all -Cleo"),
    ("en", "10 gift from everyone except Cleo", "1000 EUR gift: all -Cleo"),
    ("en", "10 from all but Cleo for flowers", "1000 EUR flowers: all -Cleo"),
    ("en", "12 drop-in class", "1200 EUR drop-in class: all"),
    ("en", "new 20 shirts", "2000 EUR shirts: all"),
    ("es", "20 por persona para camisetas", "2000 EUR camisetas: all"),
    ("es", "20 camisetas de Ben y Cleo", "2000 EUR camisetas: Ben Cleo"),
    ("es", "20 cada uno camisetas menos Cleo", "2000 EUR camisetas: all -Cleo"),
    ("pt_BR", "20 de cada um para camisetas", "2000 EUR camisetas: all"),
    ("pt_BR", "20 camisetas do Ben e da Cleo", "2000 EUR camisetas: Ben Cleo"),
    ("ru", "по 500 на футболки", "50000 EUR футболки: all"),
    ("ru", "по 500 с каждого на футболки", "50000 EUR футболки: all"),
    ("ru", "500 футболки с @ben и @cleo", "50000 EUR футболки: Ben Cleo"),
]


def described(language, text, **answers):
    context = replace(group(language=language), answers=answers)
    reading = read_collection(read_order(Typed(text), context).rest, context)
    people = ["all"] * reading.everyone
    people += (who.name + (f"×{times}" if times > 1 else "") for who, times in reading.named)
    people += (f"-{who.name}" for who in reading.excluded)
    return f"{reading.each.minor} {reading.each.currency.code} {reading.title}: {' '.join(people)}"


@pytest.mark.parametrize(("language", "text", "expected"), READINGS)
def test_the_amount_is_for_each(language, text, expected):
    assert described(language, text) == expected


@pytest.mark.parametrize(
    ("language", "text", "place", "expected"),
    [
        ("en", "20 gift for Cleo", 0, "gift for Cleo: all"),
        ("es", "20 regalo de Cleo", 0, "regalo: Cleo"),
        ("es", "20 regalo de Cleo", 1, "regalo de Cleo: all"),
        ("es", "20 regalo a Cleo", 2, "regalo a Cleo: all -Cleo"),
        ("pt_BR", "20 presente da Cleo", 2, "presente da Cleo: all -Cleo"),
        ("en", "20 from Zed", 0, ": Zed"),
        ("en", "20 shirts from Cloe", 0, "shirts: Cleo"),
        ("en", "20 shirts from Cloe", 1, "shirts: Cloe"),
        ("en", "20 from Zed Kay for pizza", 0, "pizza: Zed Kay"),
        ("en", "20 from Zed and Ben", 0, ": Zed Ben"),
        ("es", "20 de Navidad", -1, "Navidad: all"),
    ],
)
def test_a_name_that_may_not_be_who_pays_is_asked_about(language, text, place, expected):
    with pytest.raises(Ambiguous) as asked:
        described(language, text)
    answer = {asked.value.key: asked.value.answers[place]}
    assert described(language, text, **answer) == f"2000 EUR {expected}"


@pytest.mark.parametrize(
    "text",
    ["500 in total for shirts", "-20 shirts", "0 shirts", "20 shirts paid by @ben", "20 a\n30 b"],
)
def test_what_is_not_one_amount_for_each_is_refused(text):
    with pytest.raises(Refusal):
        described("en", text)


@pytest.mark.parametrize(
    ("language", "text", "verb"),
    [
        ("en", "", Verb.SHOW),
        ("en", "how much is left?", Verb.SHOW),
        ("en", "close the pot", Verb.END),
        ("en", "cancel", Verb.UNDO),
        ("en", "add @ben", Verb.ADD),
        ("en", "add 20", None),
        ("es", "cerrar", Verb.END),
        ("pt_BR", "fechar a vaquinha", Verb.END),
        ("ru", "закрыть", Verb.END),
    ],
)
def test_an_instruction_is_not_a_title(language, text, verb):
    assert read_order(Typed(text), group(language=language)).verb is verb


@pytest.mark.parametrize(
    ("language", "text", "rest", "lines"),
    [
        ("en", "30 tram from the pot", "30 tram", [True]),
        ("en", "Paid out of our kitty: 30 tram", "30 tram", [True]),
        ("en", "from the pot\n30 tram\n5 gum", "30 tram\n5 gum", [True]),
        ("en", "30 tram from pot\n5 gum", "30 tram \n5 gum", [True, False]),
        ("en", "30 flower pot", "30 flower pot", []),
        ("en", "30 vase from the pottery", "30 vase from the pottery", []),
        ("en", "30 towels from the pool", "30 towels from the pool", []),
        ("es", "30 tranvía del bote", "30 tranvía", [True]),
        ("pt_BR", "30 bonde da vaquinha", "30 bonde", [True]),
        ("ru", "30 трамвай из общака", "30 трамвай", [True]),
    ],
)
def test_from_the_pot_is_taken_out(language, text, rest, lines):
    assert without_pot(Typed(text), group(language=language)) == (Typed(rest), lines)
