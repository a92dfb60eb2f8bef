"""Small numbers in words, and lengths of time."""

from datetime import date, timedelta
from fractions import Fraction

from bot.language.commands.instructions import Word, scan_any
from bot.language.text.line import Line
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import PeriodTooLong
from bot.language.text.vocabulary import Term
from domain.core.model import limits
from domain.core.model.periods import Period

_IN_WORDS = {f"quantity.{each}": Fraction(each) for each in ("1/2", "1", "2", "3", "4", "5")}
_DAYS_IN: dict[str, int] = {Term.DAYS: 1, Word.WEEKS: 7, Word.MONTHS: 30}
_SATURDAY = 5


def scan_quantity(line: Line, at: int) -> tuple[Fraction, int] | None:
    term, end = scan_any(line, at, *_IN_WORDS)
    return (_IN_WORDS[term], end) if term else None


def scan_length(line: Line, at: int) -> tuple[int, int] | None:
    """The days in `for 2 weeks`, and where it ends."""
    at = line.skip(Term.FOR, at)
    count, end = scan_quantity(line, at) or (Fraction(1), at)
    if line[at].key.isdecimal() and len(line[at].key) < 6:
        count, end = Fraction(line[at].key), at + 1
    unit, end = scan_any(line, end, *_DAYS_IN)
    if unit is None or count < 1:
        return None
    if (days := int(count) * _DAYS_IN[unit]) > limits.PERIOD_DAYS:
        raise PeriodTooLong
    return days, end


def read_stretch(typed: Typed, context: ParseContext) -> Period | None:
    """`for 2 weeks` counts from today. None unless the text says just that, or `this weekend`."""
    line, today = Line(typed, context), context.today
    if (end := line.after(Word.WEEKEND, 0)) and line.ends_by(end):
        saturday = today + timedelta(_SATURDAY - today.weekday())
        return lasting(saturday, 2)
    length = scan_length(line, 0)
    return lasting(today, length[0]) if length and line.ends_by(length[1]) else None


def lasting(first: date, days: int) -> Period:
    return Period(first, first + timedelta(days - 1))
