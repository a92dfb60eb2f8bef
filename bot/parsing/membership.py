"""What follows /join and /leave."""

from dataclasses import dataclass, field

from bot.parsing.directory import Directory
from bot.parsing.instructions import Verb, Word, before_end, tidied, without_leading
from bot.parsing.line import Line
from bot.parsing.people import read_people
from bot.parsing.sketches import scan_sketch
from bot.parsing.typed import Context, Typed
from bot.parsing.vocabulary import Term
from domain.model.members import Person
from domain.model.text import folded

_ME = Typed("me")


@dataclass(frozen=True, slots=True)
class Joining:
    people: list[Person] = field(default_factory=list)
    # It is about a team or the trip, and these are its people.
    team: str | None = None
    is_trip: bool = False
    named: Typed = _ME
    # It names a day other than today.
    has_day: bool = False


def read_joining(typed: Typed, context: Context, trip_name: str | None) -> Joining:
    typed = without_leading(tidied(typed, context), context, Verb.ADD, Word.I_AM)
    typed = before_end(typed, context, Term.TODAY, Word.GROUP, Word.COMES, Word.GOES)[1]
    line = Line(typed, context)
    directory = Directory(line)
    for at in range(len(line)):
        rest = typed.cut(line[at].start)
        target = without_leading(rest, context, Word.TO, Word.FROM, Word.ARTICLE, Word.TEAM)
        is_trip, target = before_end(target, context, Term.TRIP)
        name, named = folded(target.text), typed.cut(0, line[at].start) if at else _ME
        if name in context.teams:
            return Joining(team=name, named=named)
        is_person = directory.scan(at) is not None
        if (is_trip and not name) or (trip_name and name == folded(trip_name) and not is_person):
            return Joining(is_trip=True, named=named)
        if not is_person and (scan_sketch(line, at) or line.after(Term.NEXT, at)):
            return Joining(has_day=True)
    return Joining(read_people(typed, context))
