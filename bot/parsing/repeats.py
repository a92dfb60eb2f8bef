"""What /repeat says: an order, or the days of an expense that is the rest of its text."""

from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from bot.parsing.dates import choose_dates, days_of
from bot.parsing.line import Line
from bot.parsing.sketches import Sketch, scan_sketch
from bot.parsing.typed import Context, Typed
from bot.parsing.unreadable import TwoDates
from bot.parsing.vocabulary import Term
from domain.model.periods import Period
from domain.model.recurrence import Frequency

_FREQUENCIES = {
    Frequency.WEEKLY: (Term.WEEKLY, Term.WEEK),
    Frequency.MONTHLY: (Term.MONTHLY, Term.MONTH),
    Frequency.YEARLY: (Term.YEARLY, Term.YEAR),
}
_VERBS = {
    Term.EDIT: "edit",
    Term.PAUSE: "pause",
    Term.RESUME: "resume",
    Term.STOP: "stop",
    Term.CLEAR: "stop",
}
# With no year, a first day this near is the one meant. Further off, it could be either.
_NEAR = timedelta(days=62)
# These join two dates, but elsewhere in a line they mean other things.
_WEAK_UNTILS = ("-", "to", "a", "al")
_NUMBER_DIGITS = 9


@dataclass(frozen=True, slots=True)
class RepeatReading:
    """Whatever was not said is None."""

    frequency: Frequency | None
    first: date | None
    until: date | None
    rest: Typed


@dataclass(frozen=True, slots=True)
class Order:
    """`pause 2`, or `edit 2 1900`."""

    verb: str
    number: int
    rest: Typed


def read_order(typed: Typed, context: Context) -> Order | None:
    line = Line(typed, context)
    for term, verb in _VERBS.items():
        if end := line.after(term, 0):
            word, rest = typed.cut(line[end - 1].end).first_word()
            number = word.removeprefix("#").rstrip(".:,")
            if number.isdecimal() and len(number) <= _NUMBER_DIGITS:
                return Order(verb, int(number), rest)
    return None


def read_repeat(typed: Typed, context: Context) -> RepeatReading:
    line = Line(typed, context)
    frequency = first = until = None
    spans: list[tuple[int, int]] = []
    at, first_end = 0, -1
    while at < len(line):
        if not frequency and (named := _scan_frequency(line, at)):
            frequency, end = named
        elif not (frequency or first) and (weekday := _scan_every_weekday(line, at)):
            frequency, end = Frequency.WEEKLY, weekday.end
            first = _first_day(weekday, line.quote(at, end), context)
        elif sketch := _scan_first(line, at):
            if first:
                raise TwoDates
            first = _first_day(sketch, line.quote(at, sketch.end), context)
            end = first_end = sketch.end
        elif not until and (until := _scan_until(line, at, follows_first=at == first_end)):
            end, until_typed = until.end, line.quote(at, until.end)
        else:
            at += 1
            continue
        spans.append((line[at].start, line[end - 1].end))
        at = end

    last = None
    if until:
        periods = days_of(until, until_typed, first or context.today, future=True)
        last = _chosen(until_typed, periods, context).last
    return RepeatReading(frequency, first, last, _without(typed, spans))


def _scan_frequency(line: Line, at: int) -> tuple[Frequency, int] | None:
    every = line.after(Term.EVERY, at)
    for frequency, (adverb, unit) in _FREQUENCIES.items():
        end = line.after(adverb, at) or (every and line.after(unit, every))
        if end and not line.continues(at):
            return frequency, end
    return None


def _scan_every_weekday(line: Line, at: int) -> Sketch | None:
    every = line.after(Term.EVERY, at)
    sketch = scan_sketch(line, every) if every else None
    return sketch if sketch and sketch.weekday is not None else None


def _scan_first(line: Line, at: int) -> Sketch | None:
    """`from 1 july`, `from july`, `on friday`, `on the 31st`, or a plain `2026-07-01`."""
    start = line.after(Term.STARTING, at) or line.after(Term.FROM, at) or line.after(Term.ON, at)
    sketch = None if line.continues(at) else scan_sketch(line, start or at)
    if not sketch or not (start or sketch.is_sure):
        return None
    is_a_bare_number = sketch.end == start + 1 and line[start].key.isdecimal()
    return None if is_a_bare_number else sketch


def _scan_until(line: Line, at: int, *, follows_first: bool) -> Sketch | None:
    start = line.after(Term.UNTIL, at)
    sketch = scan_sketch(line, start) if start else None
    if not sketch or not (sketch.readings and sketch.readings[0].month):
        return None
    is_marked = line[at].key not in _WEAK_UNTILS
    return (
        sketch
        if is_marked or sketch.is_sure or (follows_first and not sketch.is_in_digits)
        else None
    )


def _first_day(sketch: Sketch, typed: str, context: Context) -> date:
    today = context.today
    if sketch.weekday is not None:
        return days_of(sketch, typed, today, future=True)[0].first
    if not sketch.readings[0].month:
        return _next_with_day(sketch.readings[0].day, today)
    past, coming = (days_of(sketch, typed, today, future=ahead) for ahead in (False, True))
    periods: list[Period] = []
    for either in zip(past, coming, strict=True):
        periods += [each for each in either if abs(each.first - today) <= _NEAR] or either
    return _chosen(typed, [Period(each.first, each.first) for each in periods], context).first


def _next_with_day(day: int | None, today: date) -> date:
    """A month too short for the day is passed over, since the first day sets all the others."""
    months = (today + relativedelta(months=ahead, day=day) for ahead in range(3))
    return next(each for each in months if each >= today and each.day == day)


def _chosen(typed: str, periods: list[Period], context: Context) -> Period:
    return choose_dates(typed, list(dict.fromkeys(periods)), context) or periods[0]


def _without(typed: Typed, spans: list[tuple[int, int]]) -> Typed:
    """Blanked and not cut out, so that picked mentions keep their places."""
    text = typed.text
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return Typed(text, typed.picks).cut(0)
