"""What people type in each language moves the money that they mean, or is asked about."""

import pytest

from bot.language.commands.bill import read_bill
from bot.language.commands.payment import read_payment
from bot.language.sentence.message import WhichReading
from bot.language.text.ambiguities import UnknownName
from bot.language.text.typed import Typed
from bot.language.values.dates import read_span
from domain.core.model.members import Member
from tests.language.group import EUR, add, group, shown, tapping


def speaking(language):
    """A group of five."""
    return group(Member(5, "Аня"), language=language)


@pytest.mark.parametrize(
    ("language", "text", "understood"),
    [
        ("en", "30 taxi @ben pays", "taxi | by Ben"),
        ("en", "30 taxi paid: @ben", "taxi | by Ben"),
        ("en", "Ben paid: 30 taxi", "taxi | by Ben"),
        ("es", "30 taxi con @cleo paga Ben", "taxi | by Ben | with Cleo"),
        ("es", "Ben paga 30 taxi", "taxi | by Ben"),
        ("ru", "30 такси платит @ben", "такси | by Ben"),
        ("ru", "30 такси платят @ben @cleo", "такси | by Ben, Cleo"),
        ("ru", "30 такси, оплата: Аня", "такси | by Аня"),
        ("ru", "30 такси оплачено Аней", "такси | by Аня"),
        ("pt_BR", "30 táxi pagou @ben", "táxi | by Ben"),
        ("pt_BR", "30 táxi quem pagou foi o Ben", "táxi | by Ben"),
        ("en", "I spent 30 on pizza", "pizza | by Ana"),
        ("es", "30 de cena", "cena"),
        ("pt_BR", "30 no mercado", "mercado"),
    ],
)
def test_the_payer_is_found_and_the_joining_word_is_dropped(language, text, understood):
    assert add(text, context=speaking(language)) == f"30.00 EUR | {understood}"


@pytest.mark.parametrize(("language", "text"), [("ru", "оплата: Гоша"), ("pt_BR", "pagou Gus")])
def test_a_payer_whom_nobody_knows_is_asked_about(language, text):
    with pytest.raises(UnknownName):
        add(f"30 taxi {text}", context=speaking(language))


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "10 tickets each"),
        ("es", "10 entradas por persona"),
        ("ru", "по 10 билеты"),
        ("ru", "с каждого 10 билеты"),
        ("pt_BR", "10 ingressos cada um"),
    ],
)
def test_a_price_for_each_is_not_taken_for_the_total(language, text):
    assert add(text, context=speaking(language)).startswith("50.00 EUR")


@pytest.mark.parametrize(
    ("language", "title"),
    [
        ("en", "taxi for the two of us"),
        ("en", "taxi split 3 ways"),
        ("en", "taxi 50/50"),
        ("es", "cena entre los dos en el centro"),
        ("es", "cena entre nosotros dos"),
        ("es", "cena a medias"),
        ("ru", "такси на двоих"),
        ("ru", "такси пополам"),
        ("ru", "такси на 3 человека"),
        ("pt_BR", "jantar para nós dois"),
        ("pt_BR", "jantar dividido por 3"),
    ],
)
def test_a_number_of_sharers_is_asked_about_until_they_are_named(language, title):
    context = speaking(language)
    with pytest.raises(WhichReading) as question:
        add(f"30 {title}", context=context)
    assert question.value.doubt.topic == "sharers"
    named = "Ben, Cleo" if "3" in title else "Ben"
    mentions = "@ben @cleo" if "3" in title else "@ben"
    assert add(f"30 {title} {mentions}", context=context).endswith(f"| with {named}")


def test_a_number_of_sharers_needs_no_question_on_a_bill():
    bill = read_bill(Typed("ужин на троих\nпицца на двоих 12").lines(), speaking("ru"), None)
    assert [(item.name, item.had_by) for item in bill.items] == [("пицца на двоих", ())]


@pytest.mark.parametrize(
    ("language", "text", "taps", "understood"),
    [
        ("en", "2 grand rent", ["2,000"], "2000.00 EUR | rent"),
        ("en", "2 hundred rent", [], "200.00 EUR | rent"),
        ("es", "20 lucas asado", ["20,000"], "20000.00 EUR | asado"),
        ("ru", "5 косарей аренда", [], "5000.00 EUR | аренда"),
        ("ru", "1,5 т.р. аренда", ["1,500"], "1500.00 EUR | аренда"),
        ("ru", "5 штук аренда", ["5,000"], "5000.00 EUR | аренда"),
        ("pt_BR", "2 paus aluguel", ["2,000"], "2000.00 EUR | aluguel"),
    ],
)
def test_slang_multiplies_an_amount(language, text, taps, understood):
    assert add(text, *taps, context=speaking(language)) == understood


def test_slang_is_asked_about_in_a_payment_unless_it_names_the_member():
    paid = tapping(lambda c: read_payment(Typed("@ben 20 lucas"), c), speaking("es"), "20,000")
    assert shown(paid.figure.money(EUR, group())) == "20000.00 EUR"
    paid = read_payment(Typed("20 lucas"), group(Member(5, "Lucas"), language="es"))
    assert (paid.person.name, shown(paid.figure.money(EUR, group()))) == ("Lucas", "20.00 EUR")


@pytest.mark.parametrize(
    ("language", "title"),
    [
        ("en", "two-way radio"),
        ("en", "Grand Hotel"),
        ("en", "lucas birthday"),
        ("en", "gifts for each other"),
        ("es", "regalo para los dos niños"),
        ("es", "Lucas regalo"),
        ("es", "paga extra"),
        ("es", "De Beers"),
        ("ru", "оплата интернета"),
        ("ru", "оплата Netflix"),
        ("ru", "звонки по работе"),
        ("ru", "т-банк"),
        ("pt_BR", "cerveja nos dois bares"),
        ("pt_BR", "conta paga"),
    ],
)
def test_an_ordinary_title_raises_no_question(language, title):
    assert add(f"30 {title}", context=speaking(language)) == f"30.00 EUR | {title}"


@pytest.mark.parametrize(
    ("text", "first"), [("на прошлой неделе", "2026-06-29"), ("на следующей неделе", "2026-07-13")]
)
def test_a_russian_week_is_a_period(text, first):
    assert str(read_span(text, speaking("ru")).first) == first
