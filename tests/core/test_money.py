from decimal import Decimal

import pytest

from domain.core.model import limits
from domain.core.model.money import ISO_CURRENCIES, Currency, Money
from domain.core.model.refusals import (
    AmountNotPositive,
    AmountTooLarge,
    MixedCurrencies,
    TooManyDecimals,
)
from tests.support.models import cents, yen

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


def test_a_refusal_names_the_currency_at_fault():
    with pytest.raises(TooManyDecimals) as too_fine:
        Money.of(Decimal("1.0005"), KWD)
    assert (too_fine.value.code, too_fine.value.decimals) == ("KWD", 3)
    with pytest.raises(MixedCurrencies) as mixed:
        cents(1) - yen(1)
    assert (mixed.value.first, mixed.value.second) == ("EUR", "JPY")


def test_amounts_of_one_currency_add_and_compare_like_numbers():
    assert cents(5) + cents(3) == cents(8)
    assert cents(3) - cents(5) == -cents(2) == cents(-2)
    assert abs(cents(-2)) == abs(cents(2)) == cents(2)
    assert [cents(minor) < cents(2) for minor in (1, 2, 3)] == [True, False, False]
    assert [cents(minor) <= cents(2) for minor in (1, 2, 3)] == [True, True, False]


def test_a_payment_is_from_one_cent_to_the_limit():
    cents(1).require_payable()
    cents(limits.AMOUNT_MINOR).require_payable()
    for minor in (0, -1):
        with pytest.raises(AmountNotPositive):
            cents(minor).require_payable()
    with pytest.raises(AmountTooLarge):
        cents(limits.AMOUNT_MINOR + 1).require_payable()


def test_a_code_with_no_minor_unit_is_no_currency():
    assert "XAU" not in ISO_CURRENCIES


def test_an_old_history_in_a_withdrawn_currency_keeps_its_cents():
    codes = "ANG BGN CUC EEK HRK LTL LVL MRO SLL STD VEF ZMK ZWL"
    for code in codes.split():
        assert Money.of(1, ISO_CURRENCIES[code]) == Money(100, Currency(code, 2))
    assert Money.of(1, ISO_CURRENCIES["BYR"]).minor == 1
