from decimal import Decimal

import pytest

from bot.language.text.ambiguities import IsThousands, WhichCurrency
from bot.language.text.unreadable import BadNumber
from bot.language.values.amounts import read_currency, read_money, read_number
from domain.core.model.money import ISO_CURRENCIES
from domain.core.model.refusals import UnknownCurrency
from tests.language.group import group, shown

SPELLINGS = {
    "12.50 EUR": ["12,50", "12.50", "12.5", "١٢٫٥٠", "१२.५", "１２．５０", "+12.50", "25/2"],
    "15.38 EUR": ["15,38"],
    "0.50 EUR": [".5", ",50", "€.50", "50 cents", "0.500"],
    "-0.50 EUR": ["-0.50", "−0,50", "-€0.50", "€-0.50", "–0.50 eur"],
    "1659.84 EUR": ["1,659.84", "1.659,84", "1 659,84", "1\u202f659,84", "1'659.84"],
    "123456.00 EUR": ["1,23,456", "123,456", "123 456"],
    "1234567.00 EUR": ["1.234.567", "1,234,567"],
    "1500.00 EUR": ["1.5k", "1,5K", "1.5 k", "€1.5k", "1.5k€", "1,5 тыс"],
    "40.00 EUR": ["(12+8)*2", "2 × (12 + 8)", "4x10", "50-5-5", "€30+€10", "4 x €10", "100/3*1.2"],
    "30.00 CZK": ["30 czk", "30CZK", "czk30", "CZK 30", "30 Kč"],
    "30.00 CAD": ["CA$30", "$30 CAD", "30$ cad"],
    "30.00 BRL": ["R$ 30", "30 reais"],
    "30.00 TRY": ["30 TRY", "30try", "₺30"],
    "30.00 RUB": ["30 rub", "30 руб.", "30₽"],
}


@pytest.mark.parametrize(
    ("text", "amount"), [(text, amount) for amount, texts in SPELLINGS.items() for text in texts]
)
def test_an_amount_is_read_as_written(text, amount):
    assert shown(read_money(text, group())) == amount


@pytest.mark.parametrize(
    ("language", "text", "amount"),
    [
        ("en", "1,433 EUR", "1433.00 EUR"),
        ("en", "1.433 JPY", "1433 JPY"),
        ("en", "1,433 KWD", "1433.000 KWD"),
        ("en", "1.433 KWD", "1.433 KWD"),
        ("es", "1.433 EUR", "1433.00 EUR"),
        ("es", "1,433 KWD", "1.433 KWD"),
        ("ru", "1,433 JPY", "1433 JPY"),
        ("en", "10.005 EUR", None),
        ("en", "1234,567 EUR", None),
        ("en", "1.250k JPY", None),
        ("es", "1,433 EUR", None),
        ("es", "1'200.000 COP", None),
        ("ru", "1.433 EUR", None),
        ("ru", "1.433 KWD", None),
    ],
)
def test_one_mark_before_three_digits_depends_on_language_and_currency(language, text, amount):
    context = group(language=language)
    if amount:
        assert shown(read_money(text, context)) == amount
    else:
        with pytest.raises(IsThousands):
            read_money(text, context)


@pytest.mark.parametrize(("sign", "own"), [("$", "MXN"), ("kr", "DKK"), ("¥", "CNY"), ("$", "BRL")])
def test_a_shared_symbol_is_the_groups_own_currency_or_a_question(sign, own):
    on_a_trip = group(currency="CZK", group_currency=ISO_CURRENCIES[own])
    assert read_money(f"{sign}30", group(currency=own)).currency.code == own
    assert read_money(f"30 {sign}", on_a_trip).currency.code == own
    with pytest.raises(WhichCurrency):
        read_money(f"{sign}30", group())


@pytest.mark.parametrize("text", ["NaN", "inf", "1e3", "30 all", "30 pizza", "2**3", "(1+2", "1 2"])
def test_anything_but_one_amount_is_refused(text):
    with pytest.raises(BadNumber):
        read_money(text, group())


@pytest.mark.parametrize(
    ("text", "number"),
    [("0.04", "0.04"), ("0,0412345678", "0.0412345678"), ("1.085", "1.085"), ("-2", "-2")],
)
def test_a_rate_keeps_every_decimal(text, number):
    assert read_number(text, group()) == Decimal(number)


def test_a_rate_with_the_languages_grouping_mark_is_asked_about():
    with pytest.raises(IsThousands):
        read_number("1,085", group())


@pytest.mark.parametrize(("text", "code"), [("eur", "EUR"), ("try", "TRY"), (" € ", "EUR")])
def test_a_currency_alone_counts_in_any_case(text, code):
    assert read_currency(text, group()).code == code


@pytest.mark.parametrize("text", ["", "XAU", "abc", "eur usd"])
def test_an_unknown_currency_is_refused(text):
    with pytest.raises(UnknownCurrency):
        read_currency(text, group())
