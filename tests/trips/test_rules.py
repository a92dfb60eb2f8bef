"""What needs no chat: the arithmetic of a conversion, and the commands' grammar."""

from collections import Counter
from dataclasses import replace
from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.parsing.ambiguities import WhichDates
from bot.parsing.conversions import read_rate
from bot.parsing.guests import can_name_a_guest, read_guest_names
from bot.parsing.repeats import read_order, read_repeat
from bot.parsing.subjects import read_subjects
from bot.parsing.trips import read_trip
from bot.parsing.typed import Context, Typed
from domain.model.conversions import convert
from domain.model.members import Member, Roster
from domain.model.merges import Proposal
from domain.model.money import ISO_CURRENCIES, Money
from domain.model.rates import TYPED, Rate

TODAY = date(2026, 6, 17)
EUR = ISO_CURRENCIES["EUR"]
ANA = Member(1, "Ana", "ana", 101)
CONTEXT = Context(Roster([ANA]), ANA, EUR, ISO_CURRENCIES, "en", TODAY, group_currency=EUR)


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
    ("text", "expected"),
    [
        ("monthly from 2026-07-01 1800 rent", "monthly 2026-07-01 None 1800 rent"),
        ("900 monthly from 1 July", "monthly 2026-07-01 None 900"),
        ("monthly from 1 june 900 rent", "monthly 2026-06-01 None 900 rent"),
        ("monthly from july 1800 rent until may", "monthly 2026-07-01 2027-05-31 1800 rent"),
        ("monthly on the 31st 5 fee", "monthly 2026-07-31 None 5 fee"),
        ("every week on friday 20 cleaner", "weekly 2026-06-19 None 20 cleaner"),
        ("every friday 20 cleaner", "weekly 2026-06-19 None 20 cleaner"),
        ("once a year starting on 1 july 9 tv", "yearly 2026-07-01 None 9 tv"),
        ("bi-weekly 20 cleaner", "None None None bi-weekly 20 cleaner"),
        ("yearly from 2026-07-01 to 2030-07-01 9 tv", "yearly 2026-07-01 2030-07-01 9 tv"),
        ("monthly from 2026-07-01 - 12.05 tv", "monthly 2026-07-01 None - 12.05 tv"),
        ("monthly 40 monthly pass", "monthly None None 40 monthly pass"),
        ("weekly 30 train from Brno to May", "weekly None None 30 train from Brno to May"),
    ],
)
def test_a_repeats_days_are_told_from_its_expense(text, expected):
    read = read_repeat(Typed(text), CONTEXT)
    assert f"{read.frequency} {read.first} {read.until} {read.rest.text}" == expected


@pytest.mark.parametrize(
    ("language", "text", "pause"),
    [
        ("es", "cada mes desde el 1 de julio hasta el 31 de diciembre 900 piso", "pausar 2"),
        ("es", "todos los meses a partir del 1 de julio 900 piso hasta diciembre", "Pausa #2"),
        ("ru", "каждый месяц с 1 июля до 31 декабря 900 piso", "пауза 2"),
        ("pt_BR", "todo mês a partir de 1 de julho até 31 de dezembro 900 piso", "pausar 2"),
        ("ru", "monthly from 1 july until 31 december 900 piso", "pause 2"),
    ],
)
def test_repeat_takes_the_groups_language_and_english(language, text, pause):
    context = replace(CONTEXT, language=language)
    read, order = read_repeat(Typed(text), context), read_order(Typed(pause), context)
    assert f"{read.frequency} {read.first} {read.until}" == "monthly 2026-07-01 2026-12-31"
    assert (read.rest.text, order.verb, order.number) == ("900 piso", "pause", 2)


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
    assert Proposal(2, ANA.id).agreed_by(ANA).is_agreed(roster) == is_enough


def test_a_first_day_that_could_be_past_or_coming_is_asked_about():
    with pytest.raises(WhichDates):
        read_repeat(Typed("monthly from 1 january 900 rent"), CONTEXT)
