"""The rule: a sure reading leaves no word in its title that could bear on the money."""

import re
from random import Random

import pytest

from bot.language.sentence.grammar import Meaning
from bot.language.sentence.message import read_message
from bot.language.sentence.ranking import nets_of
from bot.language.sentence.slots import _FITS, _NUMBERS, _WORDS
from bot.language.text.typed import Typed
from bot.language.text.unreadable import Unreadable
from bot.language.text.vocabulary import ENGLISH, languages, table
from domain.core.model.members import Roster
from domain.core.model.refusals import MoneyRefusal
from domain.expenses.model.readings import ExpenseReading
from tests.language.group import ANA, BEN, CLEO, group

NAMES = ["Ben", "cleo", "@dev", "ben's", "Беном", "Клео"]
NUMBERS = ["30", "45", "12.50", "60", "€18", "40%"]
# None of these makes a harmless phrase with a name or one of the numbers.
WORDS = {
    "en": "pizza taxi with for except paid owes lent back refund each tip not half me and , only",
    "es": "pizza taxi con para sin pagó debe prestó reembolso propina cada no mitad yo y , solo",
    "ru": "пицца такси с для без платил должен занял возврат чаевые по не половина я и , только",
    "pt_BR": "pizza táxi com para sem pagou deve emprestou estorno gorjeta cada não metade eu e ,",
}
MONEY_WORDS = {"owes", "lent", "each", "half", "debe", "prestó", "должен", "занял", "emprestou"}


def sure_titles(language, count):
    random, context = Random(language), group(language=language)
    for _ in range(count):
        words = random.sample(WORDS[language].split(), random.randint(1, 3))
        words += random.sample(NAMES, random.randint(0, 2))
        words += random.sample(NUMBERS, random.randint(1, 2))
        random.shuffle(words)
        text = " ".join(words)
        try:
            found = read_message(Typed(text), context)
        except (Unreadable, MoneyRefusal):
            continue
        if found.is_sure:
            yield from ((text, getattr(item, "title", "")) for item in found.readings[0])


@pytest.mark.parametrize("language", WORDS)
def test_no_name_second_number_or_money_word_ends_in_a_title_unasked(language):
    titles = list(sure_titles(language, 150))
    assert len(titles) >= 5
    bearing = {*NAMES, *NUMBERS, *MONEY_WORDS}
    assert [text for text, title in titles if bearing & {*re.split(r"[\s,]+", title)}] == []


@pytest.mark.parametrize(
    ("text", "is_sure"),
    [("june 15 rent", False), ("june 15 rent 900", True), ("june 900 rent", True)],
)
def test_a_leading_date_is_not_the_amount_unasked(text, is_sure):
    assert read_message(Typed(text), group()).is_sure == is_sure


# The examples of the manual and /help of release 0.1.0: what Ana, Ben and Cleo paid and shared.
RELEASED = {
    "30 pizza": ("30 0 0", "10 10 10"),
    "taxi 18,40 with @ben": ("18.40 0 0", "9.20 9.20 0"),
    "24 museum for @ben @cleo": ("24 0 0", "0 12 12"),
    "16 beer except @cleo": ("16 0 0", "8 8 0"),
    "45 fuel by @ben": ("0 45 0", "15 15 15"),
    "300 cabin by me=200 @cleo=100": ("200 0 100", "100 100 100"),
    "40 brunch for @ben=18 @cleo me": ("40 0 0", "11 18 11"),
    "80 internet for @ben=25% me=75%": ("80 0 0", "60 20 0"),
    "90 hostel for @cleo x2 me": ("90 0 0", "30 0 60"),
    "35 market for all @ben +5": ("35 0 0", "10 15 10"),
    "4.5*2+3 coffee yesterday #drinks": ("12 0 0", "4 4 4"),
    "600 czk = 24 eur tram": ("24 0 0", "8 8 8"),
    "-15 bottles back": ("-15 0 0", "-5 -5 -5"),
    "30 lunch for @ben 12 @cleo 18": ("30 0 0", "0 12 18"),
    "3*10 tickets": ("30 0 0", "10 10 10"),
    "30 lunch for @ben=12 @cleo x2 me": ("30 0 0", "6 12 12"),
    "30 tickets by @ana for @ben @cleo": ("30 0 0", "0 15 15"),
    "30 taxi with @ben yesterday": ("30 0 0", "15 15 0"),
    "213 power from 1 jan to 31 mar": ("213 0 0", "71 71 71"),
}


@pytest.mark.parametrize("language", languages())
def test_the_released_examples_give_the_same_shares_at_once_in_a_group_of_any_language(language):
    members = (ANA, BEN, CLEO)
    context = group(language=language, roster=Roster(members), teams={})
    for text, sides in RELEASED.items():
        found = read_message(Typed(text), context)
        assert found.is_sure, text
        ((expense,),) = found.readings
        assert isinstance(expense, ExpenseReading)
        paid, shared = ([round(100 * float(each)) for each in side.split()] for side in sides)
        nets = nets_of(expense, context)
        assert expense.amount.minor == sum(paid), text
        assert [nets.get(who, 0) + own for who, own in zip(members, shared, strict=True)] == paid


@pytest.mark.parametrize("language", languages())
def test_every_pattern_refers_to_a_known_meaning_class_and_slot(language):
    classes = {
        *table("classes", ENGLISH, language),
        *(f"term.{t}" for t in table("terms", ENGLISH)),
    }
    slots = {*_FITS, *_NUMBERS, *_WORDS, "speaker", "to_speaker", "we", "owner", "owned"}
    for name in ("classes", "phrases", "guesses", "flagged", "unknown_names", "idioms"):
        text = " ".join(each for listed in table(name, language).values() for each in listed)
        assert set(re.findall(r"<([\w.]+)>", text)) <= classes
        assert set(re.findall(r"\{(\w+)\}", text)) <= slots
    assert {*table("phrases", language), *table("guesses", language)} <= set(Meaning)
