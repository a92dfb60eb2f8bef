"""What part the people in a /paid text play."""

from enum import Enum, auto

from bot.language.text.line import Line
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import Term
from bot.language.values.directory import Directory

_LISTS_SHARERS = (Term.WITH, Term.FOR, Term.EXCEPT)


class Named(Enum):
    NOBODY = auto()
    # `@ben 30 for dinner`
    PAYEE = auto()
    # `30 dinner with Ben`
    SHARERS = auto()


def first_named(typed: Typed, context: ParseContext) -> Named:
    line = Line(typed, context)
    directory = Directory(line)
    for at in range(len(line)):
        for start in filter(None, (line.after(term, at) for term in _LISTS_SHARERS)):
            # An article may stand before the name, as in `com o Ben`.
            places = (start, line.after(Term.FILLER, start) or start)
            if any(directory.scan(place) or line.after(Term.ALL, place) for place in places):
                return Named.SHARERS
        if directory.scan(at) and not line.after(Term.ME, at):
            return Named.PAYEE
    return Named.NOBODY
