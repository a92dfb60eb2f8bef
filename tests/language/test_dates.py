from datetime import date

import pytest

from bot.language.text.unreadable import BackwardPeriod, BadDate, BadPeriod
from bot.language.values.dates import read_period, read_span
from tests.language.group import group, read_day, tapping

# A Tuesday.
EARLY_JANUARY = date(2027, 1, 5)


def on_5_january(language="en"):
    return group(today=EARLY_JANUARY, language=language)


def shown(period):
    return period and f"{period.first} {period.last}"


@pytest.mark.parametrize(
    ("text", "past", "future"),
    [
        ("1 july", "2026-07-01", "2027-07-01"),
        ("5 Jan.", "2027-01-05", "2027-01-05"),
        ("feb 29", "2024-02-29", "2028-02-29"),
        ("friday", "2027-01-01", "2027-01-08"),
        ("2026-07-01", "2026-07-01", "2026-07-01"),
        ("tomorrow", "2027-01-06", "2027-01-06"),
    ],
)
def test_a_day_is_the_last_or_the_next_that_fits(text, past, future):
    assert str(read_day(text, on_5_january())) == past
    assert str(read_day(text, on_5_january(), future=True)) == future


@pytest.mark.parametrize("text", ["", "12", "may", "30 feb", "2026-13-01", "3 july please"])
def test_what_is_no_day_is_refused(text):
    with pytest.raises(BadDate):
        read_day(text, on_5_january())


@pytest.mark.parametrize(
    ("language", "text", "period"),
    [
        ("en", "3-24 feb", "2027-02-03 2027-02-24"),
        ("en", "Feb 3 – 24", "2027-02-03 2027-02-24"),
        ("en", "2026-02-03 to 2026-02-24", "2026-02-03 2026-02-24"),
        ("en", "from 3 dec to 9 dec", "2026-12-03 2026-12-09"),
        ("en", "28 dec - 3 jan", "2026-12-28 2027-01-03"),
        ("en", "28 dec - 3 jan 2026", "2025-12-28 2026-01-03"),
        ("en", "3 feb", "2027-02-03 2027-02-03"),
        ("en", "until 9 jan", "2027-01-05 2027-01-09"),
        ("en", "friday to sunday", "2027-01-08 2027-01-10"),
        ("en", "next week", "2027-01-11 2027-01-17"),
        ("es", "del 3 al 24 de febrero", "2027-02-03 2027-02-24"),
        ("ru", "с 03.02 по 24.02", "2027-02-03 2027-02-24"),
        ("pt_BR", "de 3 a 24 de fev.", "2027-02-03 2027-02-24"),
    ],
)
def test_a_period_without_a_year_is_the_nearest(language, text, period):
    assert shown(read_period(text, on_5_january(language))) == period


def test_both_ends_of_a_period_put_the_day_first_or_neither_does():
    period = tapping(lambda c: read_period("03/02 to 05/02", c), on_5_january(), "2 March")
    assert shown(period) == "2027-03-02 2027-05-02"


@pytest.mark.parametrize(
    ("text", "refusal"),
    [("3-24", BadPeriod), ("soon", BadPeriod), ("24-3 feb", BackwardPeriod), ("3-30 feb", BadDate)],
)
def test_what_is_no_period_is_refused(text, refusal):
    with pytest.raises(refusal):
        read_period(text, on_5_january())


@pytest.mark.parametrize(
    ("language", "text", "span"),
    [
        ("en", "December", "2026-12-01 2026-12-31"),
        ("en", "january", "2027-01-01 2027-01-31"),
        ("en", "feb", "2026-02-01 2026-02-28"),
        ("en", "dec 2025", "2025-12-01 2025-12-31"),
        ("en", "2026", "2026-01-01 2026-12-31"),
        ("en", "2026-07", "2026-07-01 2026-07-31"),
        ("en", "last month", "2026-12-01 2026-12-31"),
        ("en", "this year", "2027-01-01 2027-12-31"),
        ("es", "el mes pasado", "2026-12-01 2026-12-31"),
        ("ru", "в прошлом году", "2026-01-01 2026-12-31"),
        ("ru", "декабрь", "2026-12-01 2026-12-31"),
        ("pt_BR", "março de 2026", "2026-03-01 2026-03-31"),
        ("en", "pizza", None),
        ("en", "may rent", None),
        ("en", "12.10", None),
        ("en", "1500", None),
        ("en", "", None),
    ],
)
def test_a_filter_names_the_most_recent_such_span(language, text, span):
    assert shown(read_span(text, on_5_january(language))) == span
