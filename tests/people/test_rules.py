"""What needs no chat: the arithmetic of a conversion, and the commands' grammar."""

from collections import Counter
from dataclasses import replace
from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.language.commands.conversions import read_rate
from bot.language.commands.guests import can_name_a_guest, read_guest_names
from bot.language.commands.people import read_subjects
from bot.language.commands.trips import read_trip
from bot.language.text.typed import ParseContext, Typed
from domain.conversions.model import TYPED, Rate, convert
from domain.core.model.members import Member, Roster
from domain.core.model.money import ISO_CURRENCIES, Money
from domain.merges.model import MergeProposal

TODAY = date(2026, 6, 17)
EUR = ISO_CURRENCIES["EUR"]
ANA = Member(1, "Ana", "ana", 101)
CONTEXT = ParseContext(Roster([ANA]), ANA, EUR, ISO_CURRENCIES, "en", TODAY, group_currency=EUR)


@settings(derandomize=True, deadline=None)
@given(
    minors=st.lists(st.integers(-(10**9), 10**9).filter(bool), min_size=1, max_size=12),
    value=st.decimals("0.00000001", "10000", places=8),
    codes=st.permutations(["EUR", "JPY", "KWD"]),
)
def test_a_conversion_balances_in_both_currencies_and_is_fair_to_a_minor_unit(minors, value, codes):
    base, quote = (ISO_CURRENCIES[code] for code in codes[:2])
    nets = {who: Money(minor, base) for who, minor in enumerate([*minors, -sum(minors)]) if minor}
    entry = convert(nets, Rate(base.code, quote.code, value, TYPED, TODAY), quote).entry(TODAY)

    moved = {base: Counter(), quote: Counter()}
    for posting in entry.postings:
        moved[posting.amount.currency][posting.member_id] += posting.amount.minor
    assert moved[base].total() == moved[quote].total() == 0
    for who, net in nets.items():
        assert moved[base][who] == -net.minor
        exact = Fraction(net.minor, 10**base.decimals) * Fraction(value) * 10**quote.decimals
        assert abs(moved[quote][who] - exact) < 1


@pytest.mark.parametrize(
    ("text", "code", "value"),
    [
        ("", None, None),
        ("czk", "CZK", None),
        ("0,04", None, "0.04"),
        ("CZK 0.04123456789", "CZK", "0.04123456789"),
        ("0.04 Kč", "CZK", "0.04"),
        ("CZK at 0.04", "CZK", "0.04"),
        ("CZK to EUR", "CZK", None),
        ("CZK 0.04 EUR", "CZK", "0.04"),
        ("GBP 1.175", "GBP", "1.175"),
        ("CZK = 0.04", "CZK", "0.04"),
        ("1 CZK = 0.04 EUR", "CZK", "0.04"),
        ("€1 = 25 czk", "CZK", "0.04"),
    ],
)
def test_a_rate_is_read_as_people_write_it(text, code, value):
    reading = read_rate(text, CONTEXT)
    assert reading.currency == ISO_CURRENCIES.get(code)
    assert reading.value == (value and Decimal(value))


@pytest.mark.parametrize(
    ("text", "name", "code"),
    [
        ("Prague CZK", "Prague", "CZK"),
        ("czk Prague 2026", "Prague 2026", "CZK"),
        ("Tokyo in yen", "Tokyo", "JPY"),
        ("Mountain top", "Mountain top", None),
        ("Istanbul TRY", "Istanbul", "TRY"),
        ("HUF", "", "HUF"),
        ("NYC ALL STARS", "NYC ALL STARS", None),
        ("Plan R weekend", "Plan R weekend", None),
        ("Prague CZK 2026", "Prague 2026", "CZK"),
    ],
)
def test_a_trips_currency_is_told_from_its_name(text, name, code):
    reading = read_trip(Typed(text), CONTEXT, [])
    assert (reading.name, reading.currency) == (name, ISO_CURRENCIES.get(code))


@pytest.mark.parametrize(
    ("text", "names", "rest"),
    [
        ("@ana 2", ["Ana"], "2"),
        ("2 June", [], "2 June"),
        ("2 Ana", ["Ana"], "2"),
        ("3-24 feb for @june and me", ["June", "Ana"], "3-24 feb"),
    ],
)
def test_people_come_before_or_after_their_days_or_weight(text, names, rest):
    context = replace(CONTEXT, roster=Roster([ANA, Member(2, "June", "june", 102)]))
    people, left = read_subjects(Typed(text), context)
    assert ([person.name for person in people], left.text) == (names, rest)


def test_guests_are_listed_as_in_a_sentence_and_need_names_that_an_expense_can_use():
    assert read_guest_names("Gus Kay, Hal and Ida\nJo", CONTEXT) == ["Gus Kay", "Hal", "Ida", "Jo"]
    names = ("me", "All", "30", "Al")
    assert [name for name in names if can_name_a_guest(name, CONTEXT)] == ["Al"]


@pytest.mark.parametrize(("username", "is_enough"), [(None, True), ("gus_k", False)])
def test_one_tap_merges_only_where_nobody_else_is_on_telegram(username, is_enough):
    roster = Roster([ANA, Member(2, "Gus", username)])
    assert MergeProposal(2, ANA.id).agreed_by(ANA.id).is_agreed(roster) == is_enough
