"""The replies and corrections are model-written."""

import pytest

from bot.language.corrections.reading import read_edit, read_reply
from bot.language.text.vocabulary import languages, table
from tests.language.corrections import understood

BOTH_WAYS = {
    "en": {
        "actually it was 45": "45.00 EUR",
        "No, it was €45.50, not 30!": "45.50 EUR",
        "not 30 but 45": "45.00 EUR",
        "to 35": "35.00 EUR",
        "change the amount to 35 please": "35.00 EUR",
        "from 30 to 45": "45.00 EUR",
        "it was in czk": "in CZK",
        "ben paid this": "by Ben",
        "ben paid, not me": "by Ben",
        "it was 45 and Ben paid": "45.00 EUR | by Ben",
        "without dev": "everyone | except Dev",
        "remove @cleo": "-Cleo",
        "take Cleo and Dev out of this": "-Cleo | -Dev",
        "dev wasnt there sorry": "-Dev",
        "remove cleo, ben paid": "by Ben | -Cleo",
        "add @dev": "+Dev",
        "I didn't pay, Ben did": "by Ben",
        "this was only for Ben": "for Ben",
        "Dev instead of Cleo": "Dev not Cleo",
        "it was just me and ben": "for Ana, Ben",
        "for @ben=12 me": "for Ben=1200, Ana",
        "Ben's share is 12": "Ben=12.00 EUR",
        "it was 12 each": "12.00 EUR each",
        "so I owe 7.50": "? Ana=7.50 EUR",
        "remove clep": "? -Cleo",
        "split equally": "equally",
        "it was yesterday": "on 2026-07-09",
        "category food": "#food",
        "call it Sunday lunch": "Sunday lunch",
        "delete": "void",
        "please delete this one, it's a duplicate": "void",
        "bring it back": "restore",
        "it wasn't 30": "complain",
        "I paid Ben back": "repay | from Ana | to Ben",
        "add 5 for the tip": "? more 5.00 EUR",
        "10% off": "? more -10%",
        "can you make it 45?": "? 45.00 EUR",
        "it was ben": "? by Ben",
    },
    "es": {
        "en realidad eran 45": "45.00 EUR",
        "no eran 30 sino 45": "45.00 EUR",
        "lo pagó Ben, no yo": "by Ben",
        "quítame de esto": "-Ana",
        "sin Dev": "everyone | except Dev",
        "quita a Cleo": "-Cleo",
        "añade a Dev": "+Dev",
        "le pagué a Ben": "repay | from Ana | to Ben",
        "bórralo": "void",
    },
    "ru": {
        "не 30, а 45": "45.00 EUR",
        "это было вчера": "on 2026-07-09",
        "это Бен заплатил": "by Ben",
        "заплатил Бену": "repay | from Ana | to Ben",
        "без Дева": "everyone | except Dev",
        "Дева не было": "-Dev",
        "добавь Дева": "+Dev",
        "удали это": "void",
    },
    "pt_BR": {
        "não foi 30, foi 45": "45.00 EUR",
        "quem pagou foi o Ben": "by Ben",
        "sem o Dev": "everyone | except Dev",
        "tira a Cleo": "-Cleo",
        "adiciona o Dev": "+Dev",
        "já te paguei": "repay | from Ana",
        "apaga isso": "void",
    },
}

TALK = {
    "en": (
        "thanks ben!", "👍", "+1", "me too", "it was 10/10", "it was great", "lol 30 for pizza",
        "see you at 8", "was it 45?", "wasn't it 45", "who paid this", "did ben pay?", "fine by me",
        "ok for me", "thanks for all", "@ben", "pizza with Ben was fun", "it was 45 minutes late",
        "sorry I'm late", "I will pay you back", "that's 10 each", "30 is a lot", "no",
        "ben paid last time", "i had 2 slices", "don't delete this", "without dev?",
        "it was at 8", "only ben would order that",
    ),
    "es": ("gracias por todo", "qué rico", "¿fueron 45?", "fue genial", "yo también"),
    "ru": ("спасибо за всех", "было вкусно", "а сколько было?", "кто платил"),
    "pt_BR": ("valeu", "foi ótimo", "quem pagou?", "foi 45?"),
}  # fmt: skip


@pytest.mark.parametrize("read", [read_edit, read_reply])
@pytest.mark.parametrize("language", BOTH_WAYS)
def test_a_correction_reads_the_same_after_edit_and_in_a_reply(read, language):
    expected = BOTH_WAYS[language]
    assert {text: understood(read, text, language) for text in expected} == expected


@pytest.mark.parametrize("language", TALK)
def test_talk_and_questions_in_reply_are_no_correction(language):
    assert [text for text in TALK[language] if understood(read_reply, text, language)] == []


@pytest.mark.parametrize("text", ["I think it was about 42", "42 actually", "real amount is 42"])
def test_an_amount_among_other_words_is_asked_about(text):
    assert understood(read_reply, text) == "? 42.00 EUR"


@pytest.mark.parametrize(
    ("text", "in_reply", "after_edit"),
    [
        ("45", "? 45.00 EUR", "45.00 EUR"),
        ("pizza was 45", "? 45.00 EUR", "? 45.00 EUR / pizza was 45"),
        ("36 pasta", "", "36.00 EUR | pasta"),
        ("That Thai place", "", "That Thai place"),
        ("change it to pasta", "? complain", "pasta"),
        ("change of tyres", "? complain", "? of tyres / change of tyres"),
        ("remove Zed", "? complain", "? remove Zed"),
        ("pasta, remove cleo", "? -Cleo", "? -Cleo / pasta | -Cleo"),
        ("with dev", "? +Dev / with Dev", "with Dev"),
        ("ben paid 10", "? 10.00 EUR | by Ben", "10.00 EUR | by Ben"),
    ],
)
def test_only_edit_takes_other_words_for_a_title(text, in_reply, after_edit):
    assert (understood(read_reply, text), understood(read_edit, text)) == (in_reply, after_edit)


@pytest.mark.parametrize("language", languages())
def test_no_instruction_of_any_language_becomes_a_title_unasked(language):
    words = table("terms", language)
    verbs = (*words["correction.instruction"], *words["correction.imperative"])
    for text in (f"{verb} {rest}".strip() for verb in verbs for rest in ("", "Cleo", "5", "Zed")):
        told = understood(read_edit, text, language)
        is_title = text.split()[0] in told.split() and not told.startswith("?")
        assert told in ("void", "complain") or not is_title, text
