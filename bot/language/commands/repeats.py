"""An order about a repeating expense: `pause 2`, `rent stop` or `change the rent to 1900`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

from bot.language.commands.instructions import Word
from bot.language.corrections.reading import blanked, read_reply
from bot.language.text.line import TokenLine
from bot.language.text.tokens import TokenKind, keys_of
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import Talk, Term, is_just
from bot.language.values.name_scanner import NameScanner


class RepeatVerb(StrEnum):
    """Buttons carry these values."""

    EDIT = "edit"
    PAUSE = "pause"
    RESUME = "resume"
    SKIP = "skip"
    STOP = "stop"
    SHOW = "show"
    NEW = "new"


SWITCHES = (RepeatVerb.PAUSE, RepeatVerb.RESUME, RepeatVerb.SKIP, RepeatVerb.STOP)

_VERBS = {
    Term.EDIT: RepeatVerb.EDIT,
    Term.PAUSE: RepeatVerb.PAUSE,
    Term.RESUME: RepeatVerb.RESUME,
    Term.STOP: RepeatVerb.STOP,
    Term.CLEAR: RepeatVerb.STOP,
    **{f"repeat.order.{verb}": verb for verb in RepeatVerb},
}
# Words that add nothing to an order, as in `skip the next one, please`.
_PADDING = "repeat.padding"
_TIMES = (Term.UNTIL, Term.STARTING, Term.NEXT, Term.TOMORROW, Term.WEEK, Term.MONTH, Term.YEAR)
_NUMBER_DIGITS = 9


@dataclass(frozen=True, slots=True)
class RepeatOrder:
    verb: RepeatVerb
    # Empty if it names none, and several if they share a title.
    numbers: tuple[int, ...]
    rest: Typed


def read_order(
    typed: Typed, context: ParseContext, titles: Mapping[int, str]
) -> RepeatOrder | None:
    """The verb and its target may come in either order. `titles` are those of the schedules."""
    line = TokenLine(typed, context)
    order = _by_verb(line, titles)
    for numbers, rest in _without_target(line, titles):
        if _changes_people(rest, context):
            return RepeatOrder(RepeatVerb.EDIT, numbers, rest)
    if order and order.numbers:
        return order
    if titles and _changes_people(typed, context):
        return RepeatOrder(RepeatVerb.EDIT, (), typed)
    return order or _new_amount(line, titles)


def _by_verb(line: TokenLine, titles: Mapping[int, str]) -> RepeatOrder | None:
    if found := _scan_verb(line, 0):
        verb, end = found
        numbers, end = _scan_target(line, _after_padding(line, end), titles) or ((), end)
        # In `add 50 gym monthly` the number is the amount.
        if verb is RepeatVerb.NEW:
            return RepeatOrder(verb, (), _rest(line, found[1]))
        return RepeatOrder(verb, numbers, _rest(line, end))
    if target := _scan_target(line, 0, titles):
        numbers, end = target
        is_known = numbers[0] in titles
        if line.ends_by(end) and is_known:
            return RepeatOrder(RepeatVerb.SHOW, numbers, Typed(""))
        if is_known and (found := _scan_verb(line, end + (line[end].key in (":", ",")))):
            verb, verb_end = found
            # `1 add 50` is about that one.
            if verb is RepeatVerb.NEW:
                return RepeatOrder(RepeatVerb.EDIT, numbers, _rest(line, end))
            return RepeatOrder(verb, numbers, _rest(line, verb_end))
    return None


def says_when_or_who(typed: Typed, context: ParseContext) -> bool:
    """Whether it has a time or a name, like `in june`. Other words may be a misspelt title."""
    line = TokenLine(typed, context)
    scanner, vocabulary = NameScanner(line), line.vocabulary
    return any(
        line[at].is_number
        or line[at].key in vocabulary.months
        or line[at].key in vocabulary.weekdays
        or scanner.scan(at)
        or line.longest(at, *_TIMES)
        for at in range(len(line))
    )


def without_varies(typed: Typed, context: ParseContext) -> tuple[bool, Typed]:
    """Whether it says that the amount varies, and the rest of it."""
    line = TokenLine(typed, context)
    for at in range(len(line)):
        if end := line.after("repeat.varies", at):
            start = at - (at > 0 and line[at - 1].key in (",", "(", "-"))
            end += line[end].key == ")"
            return True, blanked(typed, line[start].start, line[end - 1].end)
    return False, typed


def says_nothing_is_due(typed: Typed, context: ParseContext) -> bool:
    return is_just(typed.text, context, "repeat.nothing_due")


def _changes_people(typed: Typed, context: ParseContext) -> bool:
    """`remove Cleo` takes her out, and ends nothing. With a figure it may be a new expense."""
    if any(map(str.isdecimal, typed.text)):
        return False
    return any(
        each.taken_in or each.removed or each.stated.excluded or each.stated.payers
        for each in read_reply(typed, context).corrections
    )


def _new_amount(line: TokenLine, titles: Mapping[int, str]) -> RepeatOrder | None:
    """`rent went up to 950` may also be a new one, so the order is left to ask which."""
    if not line[0].is_word or not (target := _scan_target(line, 0, titles)):
        return None
    for at in range(target[1], len(line)):
        link, end = line.scan_any(at, Word.IS, Word.TO, Talk.OPENER)
        if link and TokenKind.NUMBER in (line[end].kind, line[end + 1].kind):
            return RepeatOrder(RepeatVerb.EDIT, (), _rest(line, end))
    return None


def _without_target(
    line: TokenLine, titles: Mapping[int, str]
) -> Iterator[tuple[tuple[int, ...], Typed]]:
    """Each schedule that opens or closes the text, with what is left of the text."""
    for start in range(len(line)):
        link, at = line.scan_any(start, Word.TO, Word.FROM)
        target = _scan_target(line, _after_padding(line, at), titles)
        if not target or target[0][0] not in titles:
            continue
        numbers, end = target
        if start == 0 and not line.ends_by(end):
            yield numbers, _rest(line, end)
        elif start and line.ends_by(end) and (link or not line[end - 1].is_number):
            yield numbers, line.typed.cut(0, line[start].start)


def _scan_verb(line: TokenLine, at: int) -> tuple[RepeatVerb, int] | None:
    end, verb = max((line.after(term, at), verb) for term, verb in _VERBS.items())
    return (verb, end) if end else None


def _scan_target(
    line: TokenLine, at: int, titles: Mapping[int, str]
) -> tuple[tuple[int, ...], int] | None:
    place = at + (line[at].key in ("#", "no"))
    key = line[place].key
    if key.isdecimal() and len(key) <= _NUMBER_DIGITS and not line.continues(place + 1):
        return (int(key),), place + 1
    matched = {number: _matching_words(line, at, title) for number, title in titles.items()}
    most = max(matched.values(), default=0)
    numbers = tuple(number for number, count in matched.items() if count == most)
    return (numbers, at + most) if most else None


def _matching_words(line: TokenLine, at: int, title: str) -> int:
    """How many of the title's first words stand here."""
    keys = keys_of(title)
    return next((n for n, key in enumerate(keys) if line[at + n].key != key), len(keys))


def _after_padding(line: TokenLine, at: int) -> int:
    while end := line.after(_PADDING, at):
        at = end
    return at


def _rest(line: TokenLine, at: int) -> Typed:
    at += line[at].key in (".", ":", ",")
    return Typed("") if line.ends_by(_after_padding(line, at)) else line.typed.cut(line[at].start)
