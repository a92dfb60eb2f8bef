"""What a caption adds to a receipt, in each language."""

from dataclasses import replace
from datetime import date

import pytest

from bot.language.commands.captions import lacks_amount, read_caption
from bot.language.text.typed import ParseContext, Typed
from domain.core.model.members import Member, Roster
from domain.core.model.money import ISO_CURRENCIES
from tests.receipts.lunch import LUNCH

ANA, BEN = Member(1, "Ana"), Member(2, "Ben")
CONTEXT = ParseContext(
    Roster([ANA, BEN]), ANA, ISO_CURRENCIES["GBP"], ISO_CURRENCIES, "en", date(2026, 7, 9)
)
PRINTED = {"title": "Tasca", "amount": "6600 EUR", "day": 1, "payers": [], "sharers": []}


@pytest.mark.parametrize(
    ("language", "caption", "changes"),
    [
        ("en", "", {}),
        ("en", "this receipt", {}),
        ("en", "dinner\nwith ben", {"title": "dinner", "sharers": [BEN]}),
        ("en", "Ben paid", {"payers": [BEN]}),
        ("en", "lunch yesterday", {"title": "lunch", "day": 8}),
        ("en", "lunch CZK", {"title": "lunch", "amount": "6600 CZK"}),
        ("en", "in yen", {"amount": "66 JPY"}),
        ("en", "dollar store", {"title": "dollar store"}),
        ("en", "k market", {"title": "k market"}),
        ("en", "plus 10% tip", {"amount": "7260 EUR"}),
        ("en", "dinner for two", {"title": "dinner"}),
        ("en", "dinner for 2 with Ben", {"title": "dinner", "sharers": [BEN]}),
        ("en", "3 beers and 2 pizzas", {"title": "3 beers and 2 pizzas"}),
        ("en", "lunch 3 july", {"title": "lunch", "day": 3}),
        ("en", "dinner + 5 tip", {"title": "dinner", "amount": "7100 EUR"}),
        ("en", "dinner plus €5 tip", {"title": "dinner", "amount": "7100 EUR"}),
        ("en", "dinner, tip 5", {"title": "dinner", "amount": "7100 EUR"}),
        ("es", "cena más 5 de propina", {"title": "cena", "amount": "7100 EUR"}),
        ("pt_BR", "jantar pra 2", {"title": "jantar"}),
        ("ru", "ужин на 2", {"title": "ужин"}),
        ("es", "cena con Ben", {"title": "cena", "sharers": [BEN]}),
        ("es", "la cuenta, pagó Ben", {"payers": [BEN]}),
        ("pt_BR", "jantar ontem em reais", {"title": "jantar", "day": 8, "amount": "6600 BRL"}),
        ("ru", "чек", {}),
        ("ru", "ужин с Беном", {"title": "ужин", "sharers": [BEN]}),
    ],
)
def test_the_receipt_gives_what_the_caption_leaves_out(language, caption, changes):
    context = replace(CONTEXT, language=language)
    assert lacks_amount(Typed(caption), context)
    found = read_caption(Typed(caption), context, replace(LUNCH, merchant="Tasca"))
    [(reading,)] = found.readings
    assert not found.is_sure
    assert {
        "title": reading.title,
        "amount": f"{reading.amount.minor} {reading.amount.currency.code}",
        "day": reading.day.day,
        "payers": [each.who for each in reading.payers],
        "sharers": [each.who for each in reading.sharers],
    } == PRINTED | changes


@pytest.mark.parametrize(
    "caption",
    [
        *("30", "pizza €12", "dinner\npasta 12", "taxi for twenty", "beer for two euros", "1/0"),
        *("12 drinks", "taxi for 8.50", "pizza 14 each", "Ben paid 30", "ben owes 20"),
        *("car service 80 with Ben", "30 dinner + 5 tip", "30 pizza for 3"),
        *("pizza and beer 30", "pizza, beer 30", "food and delivery 30"),
    ],
)
def test_a_caption_with_an_amount_needs_no_reading(caption):
    assert not lacks_amount(Typed(caption), CONTEXT)


@pytest.mark.parametrize("caption", ["dinner for 3", "dinner for 3 people", "split 3 ways"])
def test_a_count_of_people_is_not_the_amount(caption):
    assert lacks_amount(Typed(caption), CONTEXT)
    found = read_caption(Typed(caption), CONTEXT, LUNCH)
    assert {reading.amount.minor for (reading,) in found.readings} == {6600}
