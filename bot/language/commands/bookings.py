"""Putting expenses on a trip: `/trip add #3 #5`, or `it is for the Prague trip` about one."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.language.commands.instructions import Verb, Word
from bot.language.text.line import TokenLine
from bot.language.text.tokens import keys_of
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import Term

_PUT, _NOT, _BOOKINGS, _LINK = "bookings.put", "bookings.not", "bookings.all", "bookings.link"
_PUTTING, _TAKING = (Verb.ADD, _PUT), (Verb.REMOVE, _NOT)
_FILLERS = (Word.ARTICLE, Word.TO, Word.FROM, Word.IS, Word.POLITE, Term.FOR, Term.AND, _LINK)
_NUMBER_DIGITS = 9


@dataclass(frozen=True, slots=True)
class BookingsReading:
    is_on: bool
    # None for the trip that is on, or else the last one.
    trip_name: str | None
    numbers: tuple[int, ...]
    # The words that are left, which may be those of titles.
    words: tuple[str, ...]
    has_verb: bool
    says_bookings: bool


def says_trip(typed: Typed, context: ParseContext, running_name: str | None) -> bool:
    """`for the trip`, or `for Prague` during that trip. `it was Prague` may give a title."""
    line = TokenLine(typed, context)
    if line.has(Term.TRIP):
        return True
    is_directed = any(map(line.has, (Term.FOR, _PUT, Verb.ADD)))
    return bool(
        running_name and is_directed and read_bookings(typed, context, [running_name]).trip_name
    )


def read_bookings(typed: Typed, context: ParseContext, names: Iterable[str]) -> BookingsReading:
    """`names` are those of the group's trips."""
    line = TokenLine(typed, context)
    by_keys = {keys_of(name): name for name in sorted(names, key=len, reverse=True)}
    terms, numbers, words = set(), [], []
    trip_name, at = None, 0
    while at < len(line):
        term, end = line.scan_any(at, *_PUTTING, *_TAKING, _BOOKINGS, Term.TRIP, *_FILLERS)
        named = next((k for k in by_keys if k and line.keys(at, at + len(k)) == k), None)
        if named and at + len(named) >= end:
            trip_name, end = by_keys[named], at + len(named)
        elif term:
            terms.add(term)
        elif line[at].key.isdecimal() and len(line[at].key) <= _NUMBER_DIGITS:
            numbers.append(int(line[at].key))
        elif not (line.is_decoration(at) or line[at].key in ("#", "№")):
            words.append(line.quote(at, at + 1))
        at = max(end, at + 1)
    return BookingsReading(
        is_on=terms.isdisjoint(_TAKING),
        trip_name=trip_name,
        numbers=tuple(dict.fromkeys(numbers)),
        words=tuple(words),
        has_verb=not terms.isdisjoint((*_PUTTING, *_TAKING)),
        says_bookings=_BOOKINGS in terms,
    )
