"""What follows /join and /leave."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from bot.language.commands.instructions import Verb, Word, before_end, tidied, without_leading
from bot.language.commands.people import read_people
from bot.language.text.line import TokenLine
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import BadDate, BadPeriod
from bot.language.text.vocabulary import Term
from bot.language.values.date_candidates import scan_date
from bot.language.values.dates import read_period
from bot.language.values.name_scanner import NameScanner
from domain.core.model.members import Person
from domain.core.model.text import folded

_ME = Typed("me")


@dataclass(frozen=True, slots=True)
class Joining:
    people: list[Person] = field(default_factory=list)
    # It is about a team or the trip, and these are its people.
    team: str | None = None
    is_trip: bool = False
    named: Typed = _ME
    # It names a day on which they moved in or out.
    has_day: bool = False
    # None unless that is one day, and has come.
    day: date | None = None


def read_joining(typed: Typed, context: ParseContext, trip_name: str | None) -> Joining:
    typed = without_leading(tidied(typed, context), context, Verb.ADD, Word.I_AM)
    typed = before_end(typed, context, Term.TODAY, Word.GROUP, Word.COMES, Word.GOES)[1]
    line = TokenLine(typed, context)
    scanner = NameScanner(line)
    for at in range(len(line)):
        rest = typed.cut(line[at].start)
        target = without_leading(rest, context, Word.TO, Word.FROM, Word.ARTICLE, Word.TEAM)
        is_trip, target = before_end(target, context, Term.TRIP)
        name, named = folded(target.text), typed.cut(0, line[at].start) if at else _ME
        if name in context.teams:
            return Joining(team=name, named=named)
        is_person = scanner.scan(at) is not None
        if (is_trip and not name) or (trip_name and name == folded(trip_name) and not is_person):
            return Joining(is_trip=True, named=named)
        if not is_person and (scan_date(line, at) or line.after(Term.NEXT, at)):
            day = _past_day(rest, context)
            people = _people_before_day(typed.cut(0, line[at].start), context) if day else []
            return Joining(people, has_day=True, day=day)
    return Joining(read_people(typed, context))


def _people_before_day(typed: Typed, context: ParseContext) -> list[Person]:
    typed = before_end(typed, context, Term.ON, Term.FROM, Term.STARTING)[1]
    return read_people(before_end(typed, context, Word.COMES, Word.GOES)[1], context)


def _past_day(typed: Typed, context: ParseContext) -> date | None:
    """The nearest such day, so that next week's is never taken for last year's."""
    with suppress(BadPeriod, BadDate):
        named = read_period(typed.text, context)
        if named.days == 1 and named.first <= context.today:
            return named.first
    return None
