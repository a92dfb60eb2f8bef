from dataclasses import replace

import pytest

from bot.language.commands.payment import instructions_in, read_payment
from bot.language.text import unreadable as no
from bot.language.text.ambiguities import IsThousands
from bot.language.text.typed import Typed
from domain.core.model.members import Member
from domain.core.model.money import ISO_CURRENCIES
from domain.core.model.refusals import MixedCurrencies, UnknownCurrency
from tests.language.group import EUR, group


def paid(text):
    """Who, how many cents, and the typed currency."""
    context = group(Member(5, "Bill"))
    reading = read_payment(Typed(text), context)
    return (
        "all" if reading.everyone else reading.person and reading.person.name,
        reading.figure and reading.figure.money(EUR, context).minor,
        reading.currency and reading.currency.code,
    )


@pytest.mark.parametrize(
    ("text", "understood"),
    [
        ("", (None, None, None)),
        ("@ben", ("Ben", None, None)),
        ("12,50", (None, 1250, None)),
        ("@ben 10", ("Ben", 1000, None)),
        ("10 to Ben.", ("Ben", 1000, None)),
        ("€10 from dev patel", ("Dev Patel", 1000, "EUR")),
        ("@ben 1 500 czk", ("Ben", 150000, "CZK")),
        ("@ben czk", ("Ben", None, "CZK")),
        ("10 @ben in usd", ("Ben", 1000, "USD")),
        ("@ben 10 for the 2nd water bill", ("Ben", 1000, None)),
        ("10 for pizza", (None, 1000, None)),
        ("10 cash", (None, 1000, None)),
        ("Ben paid me 10 yesterday", ("Ben", 1000, None)),
        ("ben’s 20 arrived", ("Ben", 2000, None)),
        ("5 me", ("Ana", 500, None)),
        ("5 all", ("all", 500, None)),
        ("@gus_k 0", ("gus_k", 0, None)),
        ("@ben -5", ("Ben", -500, None)),
    ],
)
def test_the_person_and_the_amount_come_in_either_order(text, understood):
    assert paid(text) == understood


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("@ben 10 20", no.SecondAmount),
        ("@ben 10 for 2 pizzas", no.SecondAmount),
        ("@ben @cleo 10", no.SecondPerson),
        ("@ben 10 for Cleo", no.SecondPerson),
        ("@ben and Gus 10", no.SecondPerson),
        ("drinkers 10", no.SecondPerson),
        ("Gus 10", no.UnknownPerson),
        ("@ben 1O", no.BadNumber),
        ("@ben 50%", no.BadNumber),
        ("@ben half", no.BadNumber),
        ("@ben 1,2,3", no.BadNumber),
        ("@ben 10 " + "la " * 200, no.NoteTooLong),
        ("@ben 10 UDS", UnknownCurrency),
        ("@ben €10 czk", MixedCurrencies),
    ],
)
def test_no_word_that_could_change_a_payment_is_passed_over(text, refusal):
    with pytest.raises(refusal):
        read_payment(Typed(text), group())


def test_a_figure_is_read_once_its_currency_is_known():
    figure = read_payment(Typed("@ben 10.005"), group()).figure
    assert figure.money(ISO_CURRENCIES["KWD"], group()).minor == 10_005
    with pytest.raises(IsThousands):
        figure.money(EUR, group())


@pytest.mark.parametrize(
    ("language", "text", "instructions"),
    [
        ("en", "cancel @ben", "take_back"),
        ("en", "@ben 20 was a mistake", "take_back"),
        ("en", "nothing from ben yet", "not_made to_me"),
        ("en", "@ben 20 didn’t arrive", "not_made"),
        ("en", "@ben 20 for pizza, not yet", "not_made"),
        ("en", "will send @ben 20 tomorrow", "later"),
        ("en", "@ben all but 5", "except"),
        ("en", "20 each", "each"),
        ("en", "@ben 10 more", "more"),
        ("en", "ben paid me 10", "to_me"),
        ("en", "10 by @ben", "to_me"),
        ("en", "ben 10 to me", "to_me"),
        ("en", "10 to ben", "from_me"),
        ("en", "@ben 20?", "question"),
        ("en", "status", "show"),
        ("en", "@ben 20 by bank transfer, no rush", ""),
        ("en", "@ben 20 for the cancelled flight", ""),
        ("en", "Will 20 in cash", ""),
        ("en", "@ben 20 no-show fee", ""),
        ("es", "todavía no me pagó ben", "not_made to_me"),
        ("es", "20 a ben esta mañana", "from_me"),
        ("pt_BR", "20 pro ben no pix", "from_me"),
        ("pt_BR", "vou mandar 20 amanhã @ben", "later"),
        ("ru", "отмена @ben", "take_back"),
        ("ru", "@ben 20 не срочно", ""),
    ],
)
def test_an_instruction_is_told_from_a_note(language, text, instructions):
    context = replace(group(Member(5, "Will")), language=language)
    found = {each.name.lower() for each in instructions_in(Typed(text), context)}
    assert found == set(instructions.split())
