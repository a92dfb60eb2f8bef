"""The day and the period of an expense, told apart from its amount and its title."""

import re
from datetime import date

from dateutil.relativedelta import relativedelta

from bot.language.sentence.quantities import is_fraction
from bot.language.text.line import TokenLine
from bot.language.text.unreadable import TwoDates
from bot.language.text.vocabulary import Term
from bot.language.values.date_candidates import (
    DateCandidate,
    DateRange,
    exactly,
    scan_date,
    scan_range,
)
from bot.language.values.dates import choose_dates, days_of, periods_of_expense
from domain.core.model.periods import Period

# A weekday this short, such as `sun` or `sat`, may be an ordinary word.
_ABBREVIATION = 3
_GRAMMAR = (Term.WITH, Term.FOR, Term.EXCEPT, Term.BY, Term.PAID, Term.FILLER)
_MONTH_LINKS = ("&", "+", "-", "/")
# Months in digits, unlike amounts, have a leading zero, a year after a mark, or a rising range.
_MONTHS = re.compile(
    r"""(?=(.*[&+/-])?0|.*[./]20\d\d) (?:(0[1-9]|1[0-2])(\.\d\d|\.20\d+|/20\d\d)?([&+/-]|$))+
      | 10-1[12] | 11-12 | 10\.\d\d-11\.\d\d | 11\.\d\d-12\.\d\d""",
    re.VERBOSE,
)


class ExpenseDates:
    def __init__(self, line: TokenLine) -> None:
        self._line = line
        self.day: date | None = None
        self.period: Period | None = None
        # Numbers that only describe, as in `rent july 2026`. They stay in the title.
        self.described: set[int] = set()
        # Where a whole month is named: the last such month, and the next.
        self.months: dict[int, list[Period]] = {}

    def take_all(self, *, needs_amount: bool) -> None:
        line = self._line
        for at in range(len(line)):
            if found := self._scan_sure(at):
                self._take(at, found)
        self._describe_months(needs_amount=needs_amount)
        self._take_unmarked(needs_amount=needs_amount)
        for at in line.untaken():
            if not line.continues(at) and (candidate := scan_date(line, at)):
                self._note_lone_word(at, candidate)

    def _describe_months(self, *, needs_amount: bool) -> None:
        """Bills are often titled with their months in digits: `power 01&02.2026`, `gas 11-12`."""
        line = self._line
        numbers = {at for at in line.untaken() if line[at].is_number}
        for start in sorted(numbers):
            if line[start].glued or start in self.described:
                continue
            end = start + 1
            while line[end].key in _MONTH_LINKS and line[end].glued and line[end + 1].glued:
                end += 2
            run = set(range(start, end))
            typed = "".join(line.keys(start, end))
            is_day = (
                (candidate := scan_date(line, start))
                and candidate.is_a_day
                and candidate.end == end
            )
            if _MONTHS.fullmatch(typed) and not is_day and (numbers - run or not needs_amount):
                self.described |= run

    def _note_lone_word(self, at: int, candidate: DateCandidate) -> None:
        """`lunch friday` has a date, but `sunday roast` and `black friday` are titles."""
        line, today = self._line, self._line.context.today
        if candidate.weekday is not None:
            is_apart = not line[candidate.end].is_word or not line[at - 1].is_word
            is_title = line[candidate.end].is_word and not self._is_followed_by_grammar(
                candidate.end
            )
            is_whole = (
                len(line[at].key) > _ABBREVIATION
                and not line.after(Term.NO_DATE, at - 1)
                and not line.after(Term.NO_DATE, at)
            )
            if is_apart and is_whole and not (is_title or self.day or self._is_topic(at)):
                self._take(at, candidate)
        elif line[at].is_word and candidate.readings[0].month:
            month = candidate.readings[0]._replace(day=None)
            whole = DateCandidate(candidate.end, (month,))
            if not (candidate.is_a_day and line[at + 1].is_number and at + 1 in self.described):
                self.months[at] = [
                    days_of(whole, "", today, future=ahead)[0] for ahead in (False, True)
                ]

    def _is_followed_by_grammar(self, at: int) -> bool:
        return bool(self._line.longest(at, *_GRAMMAR))

    def _scan_sure(self, at: int) -> DateRange | DateCandidate | None:
        """`on 3 july`, `on the 28th`, `from … to …`, `yesterday` or `2026-07-03`."""
        line = self._line
        if line.continues(at) or line.after(Term.TOMORROW, at):
            return None
        if (start := line.after(Term.FROM, at)) and (span := scan_range(line, start)):
            return span
        if (start := line.after(Term.BETWEEN, at)) and (
            span := scan_range(line, start, Term.AND_DAY)
        ):
            return span
        start = line.skip(Term.ON, at)
        candidate = scan_date(line, start)
        if not candidate:
            return None
        span = scan_range(line, start) if start > at or candidate.is_sure else None
        if span and span.last.is_a_day and (span.last.is_sure or not span.last.is_in_digits):
            return span
        if line.continues(candidate.end):
            return None
        if not candidate.is_a_day:
            return self._in_last_month(at, start, candidate)
        if candidate.is_sure or (start > at and not self._is_price(start, candidate)):
            return candidate
        return None

    def _in_last_month(self, at: int, start: int, candidate: DateCandidate) -> DateCandidate | None:
        """`on the 28th` and `el día 28`, unlike `on the 2nd floor` and `el 10%`."""
        line, today, parts = self._line, self._line.context.today, candidate.readings[0]
        following = line[candidate.end]
        is_ordinal = candidate.end > start + 1
        goes_on = following.is_word and not self._is_followed_by_grammar(candidate.end)
        has_amount = any(line[each].is_number for each in line.untaken() if each != start)
        is_said = start > at and (is_ordinal or line.after(Term.ON_DAY, at) == start)
        if parts.month or not parts.day or not is_said or following.key == "%":
            return None
        if (goes_on and at > 0) or not (is_ordinal or has_amount):
            return None
        months = (today + relativedelta(months=-back, day=parts.day) for back in range(4))
        day = next(each for each in months if each <= today and each.day == parts.day)
        return exactly(day, candidate.end)

    def _take_unmarked(self, *, needs_amount: bool) -> None:
        """`3 july` is a date in `30 bus 3 july`, but `30 may rent` has no other amount."""
        line = self._line
        numbers = [at for at in line.untaken() if line[at].is_number and at not in self.described]
        if len(numbers) <= needs_amount:
            return
        amounts = {at for at in numbers if not _is_in_word(line, at)}
        resume = 0
        for at in line.untaken():
            if at < resume or line.continues(at) or is_fraction(line, at):
                continue
            if not (found := self._scan_unmarked(at)):
                continue
            inside = [number for number in numbers if at <= number < found.end]
            if not inside or (needs_amount and amounts.issubset(inside)):
                continue
            if isinstance(found, DateCandidate) and (not found.is_a_day or self._is_topic(at)):
                self.described.update(inside)
            elif not self._take(at, found, may_be_text=self._is_doubtful(at, found)):
                continue
            amounts.difference_update(inside)
            resume = found.end

    def _scan_unmarked(self, at: int) -> DateRange | DateCandidate | None:
        line = self._line
        span = scan_range(line, at)
        if span and not (span.first.is_in_digits or span.last.is_in_digits):
            # A spaced dash may only set off the amount: `rent 20 - 3 july`.
            link = line[span.first.end]
            if span.first.is_a_day or link.key != "-" or link.glued:
                return span
        candidate = scan_date(line, at)
        if not candidate or not candidate.readings or not candidate.readings[0].month:
            return None
        return None if self._is_price(at, candidate) else candidate

    def _is_price(self, at: int, candidate: DateCandidate) -> bool:
        """`3.10` is a price, unless it is written as in `on 03.10` or `on 25.12`."""
        key = self._line[at].key
        if not candidate.is_in_digits or "." not in key or key[0] == "0":
            return False
        return len(key) < 5 or not self._line.after(Term.ON, at - 1)

    def _is_topic(self, at: int) -> bool:
        """`tickets for 3 july` says what they are for, not when they were bought."""
        return at > 0 and self._line.after(Term.FOR, at - 1) == at

    def _is_doubtful(self, at: int, found: DateRange | DateCandidate) -> bool:
        """A leading `30 may` could be an amount and a title."""
        line = self._line
        leads = at == 0 and line[at].is_number and line[at + 1].is_word
        leads = (
            leads
            and line[at + 1].key in line.vocabulary.months
            and bool(line.after(Term.NO_DATE, at + 1))
        )
        return leads and line[found.end].is_word

    def _take(
        self, at: int, found: DateRange | DateCandidate, *, may_be_text: bool = False
    ) -> bool:
        line, context = self._line, self._line.context
        typed = line.quote(at, found.end)
        if isinstance(found, DateRange):
            periods = periods_of_expense(found, typed, context.today)
        else:
            periods = days_of(found, typed, context.today)
        chosen = choose_dates(typed, periods, context, may_be_text=may_be_text)
        if chosen is None:
            return False
        if isinstance(found, DateRange):
            earlier, self.period = self.period not in (None, chosen), chosen
        else:
            earlier, self.day = self.day not in (None, chosen.first), chosen.first
        if earlier:
            raise TwoDates
        # In `lunch for yesterday` and `lunch from yesterday`, the small word goes with the date.
        is_led = at > 0 and at in (line.after(Term.FOR, at - 1), line.after(Term.FROM, at - 1))
        line.take(at - is_led, found.end)
        return True


def _is_in_word(line: TokenLine, at: int) -> bool:
    """The 7 of `7-eleven`, unlike the 30 of `30eur`, can never be the amount."""
    return line[at + 1].key == "-" and line[at + 2].is_word and line.continues(at + 1)
