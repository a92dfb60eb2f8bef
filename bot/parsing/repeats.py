"""An order about a repeating expense: `pause 2`, `rent stop` or `change the rent to 1900`."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from bot.parsing.line import Line
from bot.parsing.tokens import keys_of
from bot.parsing.typed import Context, Typed
from bot.parsing.vocabulary import Term


class Verb(StrEnum):
    """Buttons carry these values."""

    EDIT = "edit"
    PAUSE = "pause"
    RESUME = "resume"
    SKIP = "skip"
    STOP = "stop"
    SHOW = "show"
    NEW = "new"


SWITCHES = (Verb.PAUSE, Verb.RESUME, Verb.SKIP, Verb.STOP)

_VERBS = {
    Term.EDIT: Verb.EDIT,
    Term.PAUSE: Verb.PAUSE,
    Term.RESUME: Verb.RESUME,
    Term.STOP: Verb.STOP,
    Term.CLEAR: Verb.STOP,
    **{f"repeat.order.{verb}": verb for verb in Verb},
}
# Words that add nothing to an order, as in `skip the next one, please`.
_PADDING = "repeat.padding"
_NUMBER_DIGITS = 9


@dataclass(frozen=True, slots=True)
class Order:
    verb: Verb
    # Empty if it names none, and several if they share a title.
    numbers: tuple[int, ...]
    rest: Typed


def read_order(typed: Typed, context: Context, titles: Mapping[int, str]) -> Order | None:
    """The verb and its target may come in either order. `titles` are those of the schedules."""
    line = Line(typed, context)
    if found := _scan_verb(line, 0):
        verb, end = found
        numbers, end = _scan_target(line, _after_padding(line, end), titles) or ((), end)
        # In `add 50 gym monthly` the number is the amount.
        if verb is Verb.NEW:
            return Order(verb, (), _rest(line, found[1]))
        return Order(verb, numbers, _rest(line, end))
    if target := _scan_target(line, 0, titles):
        numbers, end = target
        is_known = numbers[0] in titles
        if line.ends_by(end) and is_known:
            return Order(Verb.SHOW, numbers, Typed(""))
        if is_known and (found := _scan_verb(line, end + (line[end].key in (":", ",")))):
            verb, verb_end = found
            # `1 add @dev` changes who shares.
            if verb is Verb.NEW:
                return Order(Verb.EDIT, numbers, _rest(line, end))
            return Order(verb, numbers, _rest(line, verb_end))
    return None


def _scan_verb(line: Line, at: int) -> tuple[Verb, int] | None:
    end, verb = max((line.after(term, at), verb) for term, verb in _VERBS.items())
    return (verb, end) if end else None


def _scan_target(
    line: Line, at: int, titles: Mapping[int, str]
) -> tuple[tuple[int, ...], int] | None:
    place = at + (line[at].key in ("#", "no"))
    key = line[place].key
    if key.isdecimal() and len(key) <= _NUMBER_DIGITS and not line.continues(place + 1):
        return (int(key),), place + 1
    matched = {number: _matching_words(line, at, title) for number, title in titles.items()}
    most = max(matched.values(), default=0)
    numbers = tuple(number for number, count in matched.items() if count == most)
    return (numbers, at + most) if most else None


def _matching_words(line: Line, at: int, title: str) -> int:
    """How many of the title's first words stand here."""
    keys = keys_of(title)
    return next((n for n, key in enumerate(keys) if line[at + n].key != key), len(keys))


def _after_padding(line: Line, at: int) -> int:
    while end := line.after(_PADDING, at):
        at = end
    return at


def _rest(line: Line, at: int) -> Typed:
    at += line[at].key in (".", ":", ",")
    return Typed("") if line.ends_by(_after_padding(line, at)) else line.typed.cut(line[at].start)
