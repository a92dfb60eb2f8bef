"""When a repeating expense falls: `monthly on the 1st`, `every other friday until june`."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from enum import StrEnum
from typing import Any

from bot.language.text.line import TokenLine
from bot.language.text.tokens import TokenKind
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import TwoDates
from bot.language.text.vocabulary import ENGLISH, Term, by_word
from bot.language.values.date_candidates import DateCandidate, scan_date, scan_year
from bot.language.values.dates import choose_dates, days_of
from domain.core.model.periods import Period
from domain.schedules.model.recurrence import LAST_DAY, STEPS, Frequency, Timing, calendar_period
from domain.schedules.model.schedules import UnclearTiming


class When(StrEnum):
    EVERY = "repeat.every"
    PER = "repeat.per"  # `1800 a month`
    OTHER = "repeat.other"
    ON = "repeat.on"
    DAY_BEFORE = "repeat.day_before"  # marks the number after it as a day of the month
    DAY_AFTER = "repeat.day_after"
    FIRST_DAY = "repeat.first_day"
    LAST_DAY = "repeat.last_day"
    OF_MONTH = "repeat.of_month"
    WEEKDAY_ENDING = "repeat.weekday_ending"
    WORKDAYS = "repeat.workdays"
    LASTING = "repeat.lasting"
    TIME = "repeat.time"  # only after 1, since `50 time share` has none
    TIMES = "repeat.times"
    END_OF = "repeat.end_of"
    JOINS_DATES = "repeat.joins_dates"  # means UNTIL only between two dates
    NTH = "repeat.nth"
    UNCLEAR = "repeat.unclear"


# By the term of each word: its frequency, and how many of those steps it is.
_ADVERBS = {
    "repeat.daily": (Frequency.DAILY, 1),
    Term.WEEKLY: (Frequency.WEEKLY, 1),
    "repeat.fortnightly": (Frequency.WEEKLY, 2),
    Term.MONTHLY: (Frequency.MONTHLY, 1),
    "repeat.quarterly": (Frequency.MONTHLY, 3),
    "repeat.half_yearly": (Frequency.MONTHLY, 6),
    Term.YEARLY: (Frequency.YEARLY, 1),
}
_UNITS = {
    "repeat.days": (Frequency.DAILY, 1),
    "repeat.weeks": (Frequency.WEEKLY, 1),
    "repeat.months": (Frequency.MONTHLY, 1),
    "repeat.quarters": (Frequency.MONTHLY, 3),
    "repeat.years": (Frequency.YEARLY, 1),
}
# With no year, a first day this near is the one meant. Further off, it could be either.
_NEAR = timedelta(days=62)
_COUNT_DIGITS = 3
# `sat` and `sun` are other words too, so they need an `on` or a frequency before them.
_SHORT_WEEKDAY = 3


def read_timing(typed: Typed, context: ParseContext, *, needs_amount: bool) -> tuple[Timing, Typed]:
    """What the text says about the days, and the rest of it."""
    reader = _TimingReader(TokenLine(typed, context), needs_amount)
    reader.read()
    return reader.timing, reader.rest()


class _TimingReader:
    """Each `_take_…` method notes the phrase that starts at `at`, and says where it ends or 0."""

    def __init__(self, line: TokenLine, needs_amount: bool) -> None:
        self.line, self.context, self.needs_amount = line, line.context, needs_amount
        self.timing = Timing()
        self._spans: list[tuple[int, int]] = []
        # What `on fridays` or `of the month` suggests, where no frequency is named.
        self._implied: Frequency | None = None
        self._frequency_at = -1
        self._end: Callable[[date], date] | None = None

    def read(self) -> None:
        line, at = self.line, 0
        takers = (
            self._take_end,
            self._take_length,
            self._take_first,
            self._take_month_day,
            self._take_weekdays,
            self._take_frequency,
        )
        while at < len(line):
            ends = () if line.continues(at) else (take(at) for take in takers)
            if end := next(filter(None, ends), 0):
                self._spans.append((at, end))
            elif unclear := self._scan_unclear(at):
                raise UnclearTiming(line.quote(at, unclear))
            at = end or at + 1

        timing = self.timing
        frequency = timing.frequency or self._implied
        until = self._end(timing.first or self.context.today) if self._end else None
        is_weekly = self._implied is Frequency.WEEKLY
        if (is_weekly and frequency is not Frequency.WEEKLY) or (
            timing.weekdays and timing.month_day
        ):
            raise UnclearTiming(" ".join(line.quote(*span) for span in self._spans))
        self.timing = replace(timing, frequency=frequency, until=until)

    def rest(self) -> Typed:
        """Blanked and not cut out, so that picked mentions keep their places."""
        text = self.line.typed.text
        for first, end in self._spans:
            start, stop = self.line[first].start, self.line[end - 1].end
            text = text[:start] + " " * (stop - start) + text[stop:]
        rest = Typed(text, self.line.typed.picks)
        return rest.cut(len(text) - len(text.lstrip(" ,:;")), len(text.rstrip(" ,:;")))

    def _take_frequency(self, at: int) -> int:
        found = self._scan_frequency(at)
        if not found:
            return 0
        frequency, every, end = found
        if self.timing.frequency is None:
            self.timing = replace(self.timing, frequency=frequency, every=every)
            self._frequency_at = at
            return end
        # In `monthly 20 daily paper`, the second is part of the title.
        if self._frequency_at == 0 and end == at + 1 and self.line[end].is_word:
            return 0
        if (frequency, every) != (self.timing.frequency, self.timing.every):
            raise UnclearTiming(self.line.quote(self._frequency_at, end))
        return end

    def _scan_frequency(self, at: int) -> tuple[Frequency, int, int] | None:
        line = self.line
        for term, (frequency, every) in _ADVERBS.items():
            if end := line.after(term, at):
                return frequency, every, end
        start = line.after(When.EVERY, line.skip(Term.OF, at)) or line.after(When.PER, at)
        if not start:
            return None
        other = line.after(When.OTHER, start)
        count, start = (2, other) if other else self._scan_count(start) or (1, start)
        unit = self._scan_unit(start)
        return (unit[0], unit[1] * count, unit[2]) if unit else None

    def _take_weekdays(self, at: int) -> int:
        line = self.line
        every = line.after(When.EVERY, at)
        other = every and line.after(When.OTHER, every)
        start = other or every or line.skip(When.ON, at)
        days, end, is_plural = self._scan_weekdays(start)
        is_marked = start > at or len(days) > 1 or self._follows_a_phrase(at)
        if not days or not (is_marked or len(line[start].key) > _SHORT_WEEKDAY):
            return 0
        self._note(weekdays=tuple(sorted(days)))
        if other:
            self.timing = replace(self.timing, frequency=Frequency.WEEKLY, every=2)
        if every or is_plural or len(days) > 1:
            self._implied = Frequency.WEEKLY
        return end

    def _scan_weekdays(self, at: int) -> tuple[set[int], int, bool]:
        """`mon, wed and fri` or `mon-fri`, where they end, and whether one is as in `fridays`."""
        line, days, end, is_plural, run_from = self.line, set[int](), at, False, None
        if workdays := line.after(When.WORKDAYS, at):
            return set(range(5)), workdays, True
        plurals = by_word("repeat_weekdays", ENGLISH, self.context.language)
        while line[at].key in plurals or line[at].key in line.vocabulary.weekdays:
            is_plural |= line[at].key in plurals
            day = int(plurals.get(line[at].key) or line.vocabulary.weekdays[line[at].key])
            span = 0 if run_from is None else (day - run_from) % 7
            days |= {(day - back) % 7 for back in range(span + 1)}
            end = line.skip(When.WEEKDAY_ENDING, at + 1)
            until = line.after(Term.UNTIL, end)
            at = until or line.skip(
                When.ON, line.skip(Term.AND, end + (line[end].key in (",", "/")))
            )
            run_from = day if until else None
        return days, end, is_plural

    def _take_month_day(self, at: int) -> int:
        line = self.line
        lead = max(line.skip(term, at) for term in (When.ON, When.EVERY, Term.STARTING, Term.FROM))
        start = max(line.after(When.DAY_BEFORE, each) for each in (at, lead)) or lead
        found = self._scan_month_day(start)
        if not found or self._scan_nth_weekday(start):
            return 0
        day, end, _ = found
        # `end of the month` holds these words itself.
        of_month = max(line.after(When.OF_MONTH, each) for each in range(start + 1, end + 1))
        leads_a_frequency = line.after(Term.OF, end) and self._scan_frequency(end)
        if not (of_month or leads_a_frequency or self._is_a_day(at, start, end, found)):
            return 0
        self._note(month_day=day)
        if of_month or line.after(When.EVERY, at):
            self._implied = Frequency.MONTHLY
        # `the 1st and 15th` would otherwise leave the second in the title.
        if (more := line.after(Term.AND, end)) and self._scan_month_day(line.skip(When.ON, more)):
            raise UnclearTiming(str(line))
        return of_month or end

    def _scan_month_day(self, at: int) -> tuple[int, int, bool] | None:
        """The day, where it ends, and whether it is more than a bare number."""
        line = self.line
        for term, day in ((When.LAST_DAY, LAST_DAY), (When.FIRST_DAY, 1)):
            if end := line.after(term, at):
                return day, end, True
        candidate = scan_date(line, at)
        if not (candidate and candidate.readings) or candidate.readings[0].month:
            return None
        end = line.skip(When.DAY_AFTER, candidate.end)
        return candidate.readings[0].day or 0, end, end > at + 1

    def _is_a_day(self, at: int, start: int, end: int, found: tuple[int, int, bool]) -> bool:
        """`on the 5th` is one, `2nd floor` may not be, and the `5` of `on 5` may be the amount."""
        line, (day, _, is_written_as_a_day) = self.line, found
        if not is_written_as_a_day:
            others = (line[each].kind for each in range(len(line)) if each != start)
            is_marked = start in (line.after(When.DAY_BEFORE, each) for each in range(at, start))
            return is_marked and (not self.needs_amount or TokenKind.NUMBER in others)
        if start > at or line.after(When.DAY_AFTER, end - 1):
            return True
        if not line[end].is_word or self._scan_frequency(end):
            return True
        coming = Timing(Frequency.MONTHLY, month_day=day).recurrence(self.context.today).first
        typed = line.quote(at, end)
        return bool(choose_dates(typed, [Period(coming, coming)], self.context, may_be_text=True))

    def _take_first(self, at: int) -> int:
        """`from 1 july`, `from next month`, `every 3 july`, or a plain `2026-07-01`."""
        line = self.line
        starting = line.after(Term.STARTING, at) or line.after(Term.FROM, at)
        every = line.after(When.EVERY, at)
        start = starting or every or line.after(Term.ON, at) or at
        if named := self._scan_named_period(start) if start > at else None:
            self._note(first=max(named[0].first, self.context.today))
            return named[1]
        candidate = scan_date(line, start)
        if not candidate or self._scan_nth_weekday(start):
            return 0
        if candidate.weekday is not None:
            is_first = bool(starting) and len(self._scan_weekdays(start)[0]) == 1
        else:
            is_first = bool(candidate.readings[0].month) and (start > at or candidate.is_sure)
        if not is_first:
            return 0
        self._note(first=self._first_day(candidate, line.quote(at, candidate.end)))
        if every:
            self._implied = Frequency.YEARLY
        return candidate.end

    def _first_day(self, candidate: DateCandidate, typed: str) -> date:
        today = self.context.today
        if candidate.weekday is not None:
            return days_of(candidate, typed, today, future=True)[0].first
        past, coming = (days_of(candidate, typed, today, future=ahead) for ahead in (False, True))
        periods: list[Period] = []
        for either in zip(past, coming, strict=True):
            periods += [each for each in either if abs(each.first - today) <= _NEAR] or either
        return self._chosen(typed, [each.first for each in periods])

    def _take_end(self, at: int) -> int:
        """`until june`, `until 2027` or `until the end of the year`. It needs the first day."""
        line = self.line
        marked = line.after(Term.UNTIL, at)
        if not marked or self._end:
            return 0
        start = max(line.after(When.END_OF, each) for each in (at + 1, marked)) or marked
        is_plain = start > marked or not line.after(When.JOINS_DATES, at)
        candidate, year = scan_date(line, start), scan_year(line, start)
        if candidate and candidate.readings and candidate.readings[0].month:
            follows_first = self.timing.first and self._follows_a_phrase(at)
            if not (
                is_plain or candidate.is_sure or (follows_first and not candidate.is_in_digits)
            ):
                return 0
            typed = line.quote(at, candidate.end)
            self._end = lambda first: self._chosen(
                typed, [each.last for each in days_of(candidate, typed, first, future=True)]
            )
            return candidate.end
        if year and is_plain:
            typed, years = line.quote(at, year[1]), [year[0] - 1, year[0]][start > marked :]
            ends = [date(each, 12, 31) for each in years]
            self._end = lambda first: self._chosen(
                typed, [each for each in ends if each >= first] or ends[-1:]
            )
            return year[1]
        named = self._scan_named_period(start, alone=start > marked) if is_plain else None
        if named:
            self._end = lambda _: named[0].last
        return named[1] if named else 0

    def _take_length(self, at: int) -> int:
        """`for 12 months`, `for a year` or `6 times`."""
        line = self.line
        start = line.skip(When.LASTING, at)
        count, after = self._scan_count(start) or (1, start)
        is_once = count == 1 and not line.after(When.EVERY, start)
        end = line.longest(after, When.TIMES, *([When.TIME] if is_once else []))
        if after > start and end:
            if self._scan_frequency(end):
                raise UnclearTiming(str(line))
            self._note(times=count)
            return end
        unit = self._scan_unit(after) if at < start < after else None
        if unit:
            self._note(lasts=STEPS[unit[0]] * unit[1] * count)
        return unit[2] if unit else 0

    def _scan_named_period(self, at: int, *, alone: bool = False) -> tuple[Period, int] | None:
        """`next month`, or `el mes que viene`. With `alone`, a bare `year` is this one."""
        line = self.line
        for term, ahead in ((Term.NEXT, 1), (Term.THIS, 0)):
            start = line.skip(term, at)
            unit = self._scan_unit(start)
            end = line.skip(term, unit[2]) if unit else 0
            if unit and (start > at or end > unit[2] or (alone and not ahead)):
                return calendar_period(unit[0], self.context.today + STEPS[unit[0]] * ahead), end
        return None

    def _scan_unit(self, at: int) -> tuple[Frequency, int, int] | None:
        for term, (frequency, steps) in _UNITS.items():
            if end := self.line.after(term, at):
                return frequency, steps, end
        return None

    def _scan_count(self, at: int) -> tuple[int, int] | None:
        key = self.line[at].key
        key = by_word("repeat_counts", ENGLISH, self.context.language).get(key, key)
        is_count = key.isdecimal() and len(key) <= _COUNT_DIGITS and int(key) > 0
        return (int(key), at + 1) if is_count else None

    def _scan_nth_weekday(self, at: int) -> int:
        """`first friday` and `last friday`, which no recurrence can express."""
        ordinal = self._scan_month_day(at)
        start = self.line.after(When.NTH, at) or (ordinal[1] if ordinal and ordinal[2] else 0)
        days, end, _ = self._scan_weekdays(start)
        return end if start and days else 0

    def _scan_unclear(self, at: int) -> int:
        """Words about the days that nothing could read, and that must not become the title."""
        if end := self._scan_nth_weekday(at):
            return end
        end = self.line.after(When.UNCLEAR, at)
        return end and min(end + 2, len(self.line))

    def _follows_a_phrase(self, at: int) -> bool:
        return bool(self._spans) and self._spans[-1][1] == at

    def _note(self, **said: Any) -> None:
        if any(getattr(self.timing, name) for name in said):
            raise TwoDates
        self.timing = replace(self.timing, **said)

    def _chosen(self, typed: str, days: list[date]) -> date:
        periods = [Period(day, day) for day in dict.fromkeys(days)]
        return (choose_dates(typed, periods, self.context) or periods[0]).first
