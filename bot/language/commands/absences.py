"""What follows /away: who, and for which days."""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum, auto
from fractions import Fraction
from math import ceil

from bot.language.commands.instructions import (
    CLEARING,
    Verb,
    Word,
    at_either_end,
    before_end,
    scan_quantity,
    split_at,
    tidied,
    without_leading,
)
from bot.language.commands.people import read_leading_people, read_subjects
from bot.language.text.line import TokenLine
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import PeriodTooLong
from bot.language.text.vocabulary import Term
from bot.language.values.dates import read_period
from domain.core.model import limits
from domain.core.model.members import Person
from domain.core.model.periods import Period

_DAYS_IN: dict[str, int] = {Term.DAYS: 1, Word.WEEKS: 7, Word.MONTHS: 30}
_SATURDAY = 5


class AbsenceChange(Enum):
    MARK = auto()
    CLEAR = auto()
    # The days start with the first one back home.
    RETURN = auto()


@dataclass(frozen=True, slots=True)
class AbsenceReading:
    change: AbsenceChange
    people: list[Person]
    # None where none were given.
    days: Period | None


def read_absence(typed: Typed, context: ParseContext) -> AbsenceReading:
    leading = (Word.I_AM, Verb.ADD, Word.AWAY)
    verb, rest = _verb(without_leading(tidied(typed, context), context, *leading), context)
    people, after = read_leading_people(without_leading(rest, context, Word.ARTICLE), context)
    people, rest = (people, after) if people else read_subjects(rest, context)
    if verb is None:
        verb, rest = _verb(without_leading(rest, context, Word.AWAY), context)
    if verb in CLEARING:
        rest = without_leading(rest, context, Term.ALL, Word.ARTICLE)
    change = AbsenceChange.CLEAR if verb else AbsenceChange.MARK
    if verb is Word.BACK:
        change = AbsenceChange.RETURN
        rest = without_leading(rest, context, Term.STARTING, Term.FROM)
    return AbsenceReading(change, people, read_days(rest, context) if rest.text else None)


def _verb(typed: Typed, context: ParseContext) -> tuple[str | None, Typed]:
    """Before days, `off` may as well mean away, and the Portuguese `no` means `on`."""
    verb, rest = at_either_end(typed, context, Word.BACK, *CLEARING)
    if verb in (Verb.OFF, Verb.END):
        unnamed = without_leading(rest, context, Term.FOR, Term.ALL)
        if read_leading_people(unnamed, context)[1].text:
            return None, typed
    return verb, rest


def read_days(typed: Typed, context: ParseContext) -> Period:
    """A period, or a length with or without its first day: `2 weeks from 3 feb`."""
    typed = before_end(tidied(typed, context), context, Word.AWAY)[1]
    if stretch := _read_stretch(typed, context):
        return stretch
    at_for = split_at(typed, context, Term.FOR)
    for parts in (split_at(typed, context, Term.STARTING, Term.FROM), at_for and at_for[::-1]):
        line = parts and TokenLine(parts[0], context)
        if parts and line and (length := _scan_length(line, 0)) and line.ends_by(length[1]):
            first_day = without_leading(parts[1], context, Term.FROM).text
            return _lasting(read_period(first_day, context).first, length[0])
    return read_period(typed.text, context)


def _scan_length(line: TokenLine, at: int) -> tuple[int, int] | None:
    """The days in `for 2 weeks`, and where it ends."""
    at = line.skip(Term.FOR, at)
    count, end = scan_quantity(line, at) or (Fraction(1), at)
    if line[at].key.isdecimal() and len(line[at].key) < 6:
        count, end = Fraction(line[at].key), at + 1
    unit, end = line.scan_any(end, *_DAYS_IN)
    if unit is None or count < 1:
        return None
    if (days := ceil(count * _DAYS_IN[unit])) > limits.PERIOD_DAYS:
        raise PeriodTooLong
    return days, end


def _read_stretch(typed: Typed, context: ParseContext) -> Period | None:
    """`for 2 weeks` counts from today. None unless the text says just that, or `this weekend`."""
    line, today = TokenLine(typed, context), context.today
    if (end := line.after(Word.WEEKEND, 0)) and line.ends_by(end):
        saturday = today + timedelta(_SATURDAY - today.weekday())
        return _lasting(saturday, 2)
    length = _scan_length(line, 0)
    return _lasting(today, length[0]) if length and line.ends_by(length[1]) else None


def _lasting(first: date, days: int) -> Period:
    return Period(first, first + timedelta(days - 1))
