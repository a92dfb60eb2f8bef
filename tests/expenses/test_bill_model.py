"""Who pays what of an itemised bill."""

from dataclasses import replace
from fractions import Fraction

import pytest

from domain.core.model.actors import Role
from domain.expenses.model.bills import Bill, BillItem, Extra, NewPrice
from domain.expenses.model.splits import Portion, exact_shares
from tests.support.models import ANA, BEN, CLEO, EUR, FRIENDS, TODAY, cents

BEERS = BillItem("beers", 1200, quantity=4)
PIZZA = BillItem("pizza", 900)


def bill(*items, extras=()):
    return Bill("dinner", EUR, TODAY, items, extras, ANA, (Portion(BEN),))


def tapped(item, *people):
    for who in people:
        item = item.tapped_by(who)
    return item


def test_tax_a_discount_and_a_gap_are_shared_in_proportion_to_what_each_had():
    items = tapped(PIZZA, ANA), tapped(BEERS, ANA, BEN, BEN, BEN)
    dinner = replace(bill(*items, extras=(Extra("tax", 300), Extra("off", -100))), gap_minor=10)
    assert (dinner.total, dinner.diners) == (cents(2310), (ANA, BEN))
    assert exact_shares(dinner.total, dinner.sharers) == {ANA: 1320, BEN: 990}


@pytest.mark.parametrize(
    ("item", "shares", "unclaimed"),
    [
        (tapped(PIZZA, ANA, BEN), {ANA: 450, BEN: 450}, 0),
        (tapped(PIZZA, ANA, BEN, ANA), {BEN: 900}, 0),
        (tapped(BEERS, ANA, ANA, BEN), {ANA: 600, BEN: 300}, 1),
        (tapped(BEERS, ANA, ANA, ANA, ANA, BEN), {ANA: 960, BEN: 240}, 0),
        (tapped(BEERS, ANA, ANA, ANA, ANA, ANA), {}, 4),
        (tapped(BEERS, ANA, ANA, BEN).with_one_less(ANA), {ANA: 300, BEN: 300}, 2),
        (tapped(BEERS, ANA).with_one_less(ANA).with_one_less(BEN), {}, 4),
        (BEERS.given_to([ANA, BEN, BEN], is_counted=False), {ANA: 600, BEN: 600}, 0),
        (BEERS.given_to([ANA, BEN, BEN], is_counted=True), {ANA: 300, BEN: 600}, 1),
        (PIZZA.given_to([ANA, BEN, BEN], is_counted=True), {ANA: 300, BEN: 600}, 0),
        (BEERS.with_rest_for((ANA, BEN)), {ANA: 600, BEN: 600}, 0),
        (tapped(BEERS, ANA).with_rest_for((ANA, BEN)), {ANA: 750, BEN: 450}, 0),
        (tapped(BEERS, ANA, BEN).with_rest_for((BEN,)), {ANA: 300, BEN: 900}, 0),
    ],
)
def test_each_pays_for_as_many_as_they_had(item, shares, unclaimed):
    assert (item.shares, item.unclaimed_count) == (shares, unclaimed)
    assert bill(tapped(PIZZA, CLEO), item).unclaimed == ([1] if unclaimed else [])


def test_a_third_of_an_item_is_not_rounded_before_the_whole_bill_is():
    assert tapped(BillItem("tea", 100), ANA, BEN, CLEO).shares[ANA] == Fraction(100, 3)


@pytest.mark.parametrize(
    ("fix", "prices", "total", "gap"),
    [
        (NewPrice(1, 1250), [900, 1250], 2150, 0),
        (NewPrice(0, 0), [1200], 2150, 950),
        (BillItem("bread", 30), [900, 1200, 30], 2150, 20),
        (cents(2000), [900, 1200], 2000, -100),
    ],
)
def test_only_a_new_total_changes_what_was_paid_for_a_scanned_bill(fix, prices, total, gap):
    fixed = replace(bill(PIZZA, BEERS), gap_minor=50).corrected(fix)
    assert [item.minor for item in fixed.items] == prices
    assert (fixed.total, fixed.gap_minor, fixed.version) == (cents(total), gap, 2)


def line(name, minor, *had_by, named=()):
    return BillItem(name, minor, had_by or named, named)


@pytest.mark.parametrize(
    ("before", "edited", "had_by"),
    [
        (
            [line("soup", 5, ANA), line("tea", 2, BEN)],
            [line("tea", 2), line("Soup", 6)],
            [(BEN,), (ANA,)],
        ),
        (
            [line("tea", 2, ANA), line("tea", 3, BEN)],
            [line("tea", 3), line("tea", 2)],
            [(BEN,), (ANA,)],
        ),
        ([line("tea", 2, ANA), line("tea", 2, BEN)], [line("tea", 2)] * 3, [(ANA,), (BEN,), ()]),
        ([line("tea", 2, ANA), line("tea", 2, ANA)], [line("tea", 2)], [(ANA,)]),
        ([line("piza", 9, ANA)], [line("pizza", 9)], [(ANA,)]),
        ([line("tea", 2, ANA)], [line("green tea with mint", 2)], [(ANA,)]),
        ([line("piza", 9, ANA)], [line("pizza", 8)], [()]),
        ([line("soup", 9, ANA)], [line("pizza", 9)], [()]),
        ([line("tea", 2, ANA, CLEO, named=(ANA,))], [line("tea", 2, named=(BEN,))], [(BEN, CLEO)]),
        ([line("tea", 2, named=(ANA,))], [line("tea", 3)], [(ANA,)]),
    ],
)
def test_an_edited_line_keeps_those_who_had_it(before, edited, had_by):
    edit = bill(*edited).as_edit_of(bill(*before))
    assert [item.had_by for item in edit.bill.items] == had_by
    assert (edit.bill.version, edit.to_tap_again) == (2, ())


def test_when_one_of_two_like_lines_goes_nobody_guesses_whose_it_was():
    teas = line("tea", 2, ANA), line("tea", 2, BEN)
    edit = bill(line("tea", 2)).as_edit_of(bill(*teas, line("soup", 5, CLEO)))
    assert (edit.bill.items, edit.to_tap_again) == ((line("tea", 2),), teas)


def test_like_lines_are_told_apart_by_the_line_above():
    before = bill(line("soup", 5), line("tea", 2, ANA), line("cake", 4), line("tea", 2, BEN))
    edit = bill(line("cake", 4), line("tea", 2)).as_edit_of(before)
    assert edit.bill.diners == (BEN,)


def test_an_edit_that_changes_nothing_keeps_the_buttons_valid():
    before = replace(bill(tapped(PIZZA, ANA)), version=3)
    assert bill(PIZZA).as_edit_of(before).bill == before


def test_a_bill_belongs_to_its_author_and_its_payer():
    roles = [bill().roles_of(who, FRIENDS) for who in (ANA, BEN, CLEO)]
    assert roles == [{Role.AUTHOR}, {Role.PAYER}, set()]
