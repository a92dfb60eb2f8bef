from decimal import Decimal

import pytest

from domain.core.model.money import ISO_CURRENCIES, Money
from domain.core.model.refusals import AmountTooLarge, MixedCurrencies, TooManyDecimals

EUR, JPY, KWD = (ISO_CURRENCIES[code] for code in ("EUR", "JPY", "KWD"))


@pytest.mark.parametrize(
    ("major", "currency", "minor"),
    [("103", JPY, 103), ("-0.50", EUR, -50), ("1.005", KWD, 1005), ("1e13", EUR, 10**15)],
)
def test_an_amount_is_a_whole_number_of_its_currencys_minor_units(major, currency, minor):
    amount = Money.of(Decimal(major), currency)
    assert (amount.minor, amount.major) == (minor, Decimal(major))


@pytest.mark.parametrize(
    ("major", "currency", "refusal"),
    [
        ("0.5", JPY, TooManyDecimals),
        ("10.005", EUR, TooManyDecimals),
        ("10000000000000.01", EUR, AmountTooLarge),
    ],
)
def test_nothing_is_rounded_to_fit(major, currency, refusal):
    with pytest.raises(refusal):
        Money.of(Decimal(major), currency)


def test_currencies_do_not_mix_and_floats_do_not_enter():
    with pytest.raises(MixedCurrencies):
        Money(1, EUR) + Money(1, JPY)
    with pytest.raises(MixedCurrencies):
        min(Money(1, EUR), Money(1, JPY))
    with pytest.raises(TypeError):
        Money(1.0, EUR)


def test_a_code_with_no_minor_unit_is_no_currency_and_a_withdrawn_one_still_is():
    assert "XAU" not in ISO_CURRENCIES
    assert ISO_CURRENCIES["HRK"].decimals == 2
