from dataclasses import replace
from decimal import Decimal

import pytest

from domain.conversions.model import (
    TYPED,
    BadRate,
    ConversionRefusal,
    NothingToConvert,
    Rate,
    approximate_totals,
    convert,
    convertible,
    first_id_of,
    portable,
    rate_of,
)
from domain.core.model import limits
from domain.core.model.ledger import Account, Kind, net_changes
from domain.core.model.refusals import CODES, NetTooLarge
from domain.payments.model.guard import Position, Positions
from tests.support.models import ANA, BEN, CLEO, DEV, EUR, JPY, KIT, TODAY, cents, roster, yen


def rate(value):
    return Rate("JPY", "EUR", Decimal(value), TYPED, TODAY)


def converted(nets, value, group=None):
    return convert({who: yen(net) for who, net in nets.items()}, rate(value), EUR, group)


def euro_nets(*arguments):
    return {line.member_id: line.after.minor for line in converted(*arguments).lines}


def test_a_conversion_empties_one_currency_into_the_other_and_keeps_its_rate():
    entry = converted({ANA: 1000, BEN: -999, CLEO: -1}, "0.004").entry(TODAY)
    assert net_changes([entry]) == {
        (ANA, JPY): -1000,
        (BEN, JPY): 999,
        (CLEO, JPY): 1,
        (ANA, EUR): 400,
        (BEN, EUR): -400,
    }
    assert (entry.kind, entry.happened_on, rate_of(entry)) == (
        Kind.CONVERSION,
        TODAY,
        rate("0.004"),
    )


def test_a_conversion_that_is_posted_again_keeps_its_first_id_except_in_a_file():
    entry = converted({ANA: 1, BEN: -1}, "0.01").entry(TODAY)
    assert entry.details["source"] == "typed"
    again = replace(entry, details={**entry.details, "redoes": 7})
    assert (first_id_of(7, entry), first_id_of(9, again)) == (7, 7)
    assert portable(again.details) == entry.details


def test_a_wallet_that_is_quits_stays_so_through_a_conversion():
    for minor in range(1, 50):
        nets = {ANA: minor, BEN: minor, KIT: -2 * minor, CLEO: 37, DEV: -37}
        after = euro_nets(nets, "0.0004", roster([ANA, BEN, KIT]))
        assert after[ANA] + after[BEN] + after[KIT] == 0 == sum(after.values())
        assert all(abs(after[who] - nets[who] / 25) < 1 for who in nets)


def test_in_a_wallet_the_spare_cent_goes_to_whoever_is_nearest_to_it():
    after = euro_nets({ANA: 21, BEN: 19, CLEO: -40}, "0.001", roster([ANA, BEN]))
    assert after == {ANA: 2, BEN: 2, CLEO: -4}
    after = euro_nets({ANA: 11, BEN: 29, CLEO: -40}, "0.001", roster([ANA, BEN]))
    assert after == {ANA: 1, BEN: 3, CLEO: -4}


def test_money_on_hold_is_not_converted_and_neither_is_a_wallet_that_is_quits():
    accounts = [Position(Account(who, JPY, net)) for who, net in {ANA: 9, BEN: -5, DEV: -4}.items()]
    assert convertible(Positions(JPY, accounts).with_hold(BEN, ANA, 5)) == {
        ANA: yen(4),
        DEV: yen(-4),
    }
    assert convertible(Positions(JPY, accounts, roster([ANA, BEN, DEV]))) == {}


@pytest.mark.parametrize("value", ["0", "-1", "1e-12", "1e12"])
def test_an_impossible_rate_is_refused(value):
    with pytest.raises(BadRate) as refused:
        converted({ANA: 1, BEN: -1}, value)
    assert (refused.value.base, refused.value.quote) == ("JPY", "EUR")


def test_the_most_extreme_rates_that_are_possible_convert():
    assert euro_nets({ANA: 10**10, BEN: -(10**10)}, "2e-12")[ANA] == 2
    assert euro_nets({ANA: 1, BEN: -1}, "9e11")[ANA] == 9 * 10**13


def test_a_conversion_needs_a_debt_and_a_result_that_can_be_stored():
    with pytest.raises(NothingToConvert):
        converted({}, "0.01")
    most = limits.NET_MINOR
    assert euro_nets({ANA: most, BEN: -most}, "0.01")[ANA] == most
    with pytest.raises(NetTooLarge):
        converted({ANA: most, BEN: 1, CLEO: -most - 1}, "0.01")


def test_a_rate_may_be_typed_either_way_round():
    typed = Rate("EUR", "JPY", Decimal(150), "typed", TODAY)
    assert typed.inverted() == rate("0.00666666666667")


def test_a_typed_rate_over_a_tenth_from_the_markets_is_far():
    far = [rate(value).is_far_from(rate(200)) for value in (179, 180, 220, 221)]
    assert far == [True, False, False, True]


def test_an_approximate_total_rounds_a_debt_and_a_credit_alike():
    nets = {
        EUR: {ANA: cents(100), BEN: cents(-101), CLEO: cents(1)},
        JPY: {ANA: yen(26), BEN: yen(-25), CLEO: yen(-2), DEV: yen(1)},
    }
    totals = approximate_totals(nets, {"JPY": rate("0.005")}, EUR)
    assert totals == {ANA: cents(113), BEN: cents(-114), DEV: cents(1)}
    assert approximate_totals({JPY: {ANA: yen(1), BEN: yen(-1)}}, {"JPY": rate("0.004")}, EUR) == {}


def test_a_refusal_that_is_stored_under_a_key_is_still_found_by_its_code():
    stored = """nothing_to_convert nothing_owed_in is_own_currency bad_rate preview_is_closed
        conversion_is_undone only_into_own unclear"""
    codes = {CODES[kind] for kind in ConversionRefusal.__subclasses__()}
    assert codes >= {f"conversions.{code}" for code in stored.split()}
