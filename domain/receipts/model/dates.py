"""The day of a receipt, where it is no guess."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta

from domain.core.model.text import folded
from domain.receipts.model.lines import Line
from domain.receipts.model.words import MONTHS

_OLDEST = date(2000, 1, 1)
# Tills in these countries print the day or the month first.
_EITHER_ORDER = (None, "CAD", "CNY", "JPY", "HKD", "TWD", "KRW", "PHP")
_YEAR_FIRST = ("CNY", "JPY", "TWD", "KRW", "SEK", "HUF", "CAD")
# The time often follows with no space.
_END = r"(?=\d\d:\d|(?![\d:]|[/-]\d))"
_YEAR = rf"(?P<year>20\d\d|\d\d){_END}"
_MONTH = "(?P<month>" + "|".join(sorted(MONTHS, key=len, reverse=True)) + ")"
_ISO = re.compile(rf"(?<!\d)(?P<year>20\d\d)[./年-] ?(?P<month>\d\d?)[./月-] ?(?P<day>\d\d?){_END}")
_NUMERIC = re.compile(
    rf"(?<![\d/-])(?P<day>\d\d?)(?P<mark>[./-]) ?(?P<month>\d\d?)(?P=mark) ?{_YEAR}"
)
_NAMED = (
    re.compile(rf"(?<!\d)(?P<day>\d\d?)(?:[ ./-]|de)*{_MONTH}(?:[ .,/'’-]|de)*{_YEAR}"),
    re.compile(rf"(?<![a-z]){_MONTH}[ .]*(?P<day>\d\d?)(?:st|nd|rd|th)?[ ,'’]+{_YEAR}"),
)


def day_of(lines: Sequence[Line], currency: str | None, today: date) -> date | None:
    # It may already be tomorrow where the receipt was printed.
    latest = today + timedelta(days=1)
    votes: Counter[date] = Counter()
    for line in lines:
        if "other_date" not in line.labels:
            for readings in _readings(folded(line.text).replace("0ct", "oct"), currency):
                days = {day for day in readings if _OLDEST <= day <= latest}
                votes.update(dict.fromkeys(days, 3 if "date" in line.labels else 2))
    ranked = votes.most_common(2)
    is_tied = len(ranked) == 2 and ranked[0][1] == ranked[1][1]
    return ranked[0][0] if ranked and not is_tied else None


def _readings(text: str, currency: str | None) -> Iterator[list[date]]:
    """For each date in the text, the days that it may mean."""
    for pattern in (_ISO, *_NAMED):
        for found in pattern.finditer(text):
            month = MONTHS.get(found["month"]) or int(found["month"])
            yield _existing((int(found["year"]), month, int(found["day"])))
        text = pattern.sub(" ", text)
    for found in _NUMERIC.finditer(text):
        first, second, last = int(found["day"]), int(found["month"]), int(found["year"])
        day_first, month_first = _existing((last, second, first)), _existing((last, first, second))
        year_first = _existing((first, second, last)) if currency in _YEAR_FIRST else []
        if currency == "USD":
            yield month_first or day_first
        elif currency in _EITHER_ORDER and found["mark"] != ".":
            yield day_first + month_first + year_first
        else:
            yield (day_first or month_first) + year_first


def _existing(numbers: tuple[int, int, int]) -> list[date]:
    year, month, day = numbers
    with suppress(ValueError):
        return [date(year + 2000 if year < 100 else year, month, day)]
    return []
