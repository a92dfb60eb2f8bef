"""Whom /away and /weight are about, named before the rest or after it."""

from bot.language.commands.people import read_leading_people, read_people
from bot.language.text.line import TokenLine
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import Term
from bot.language.values.date_candidates import scan_date
from bot.language.values.name_scanner import NameScanner
from domain.core.model.members import Person


def read_subjects(typed: Typed, context: ParseContext) -> tuple[list[Person], Typed]:
    """The people, if any, and the rest. `3-24 june` does not name a member called June."""
    people, rest = read_leading_people(typed, context)
    if people:
        return people, rest
    line = TokenLine(typed, context)
    directory = NameScanner(line)
    for at in range(1, len(line)):
        start = line.skip(Term.FOR, at)
        if directory.scan(start) and not scan_date(line, start):
            return read_people(typed.cut(line[start].start), context), typed.cut(0, line[at].start)
    return [], rest
