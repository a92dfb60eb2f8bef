"""Which payments that count already a new report is asked about."""

from datetime import timedelta

import pytest

from domain.payments.model.matching import CountedPayment, adding_up_to, with_amounts
from tests.support.models import ANA, BEN, NOW, cents


def counted(*moments, **more):
    """Each moment is an amount, or a list of those that were counted at once."""
    pairs = [
        (hour, minor)
        for hour, at_once in enumerate(moments)
        for minor in (at_once if isinstance(at_once, list) else [at_once])
    ]
    return [
        CountedPayment(n, n, 1, BEN, ANA, cents(minor), NOW + timedelta(hours=hour), **more)
        for n, (hour, minor) in enumerate(pairs)
    ]


def amounts(payments):
    return [payment.amount.minor for payment in payments]


@pytest.mark.parametrize(
    ("payments", "reported", "meant"),
    [
        (counted(10, 20, 10), 10, [10, 10]),
        (counted(10, 20), 30, []),
        (counted(5, [10, 20]), 30, [10, 20]),
        (counted(5, [10, 20]), 20, [20]),
        (counted(8, claimed_minor=[10]), 10, [8]),
        (counted(5, 10, 20, 40, is_for_a_line=True), 30, [10, 20]),
        (counted(5, 10, 20, 40, is_for_a_line=True), 25, []),
    ],
)
def test_a_report_may_repeat_a_payment_or_those_that_one_transfer_made(payments, reported, meant):
    assert amounts(with_amounts(payments, {reported})) == meant


@pytest.mark.parametrize(
    ("total", "meant"),
    [(30, [25, 5]), (10, [10]), (70, [10, 20, 15, 25]), (15, []), (35, [20, 15])],
)
def test_a_sum_is_of_the_latest_payments_in_a_row(total, meant):
    payments = counted(10, [20, 15], 25, 5)
    assert amounts(adding_up_to(payments, total)) == meant
