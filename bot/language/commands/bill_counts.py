"""How many of an item a bill's line has, and how many of them each person had."""

import re

from bot.language.sentence.grammar import grammar_of
from bot.language.text.line import TokenLine
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.vocabulary import Term
from bot.language.values.name_scanner import NameScanner
from domain.core.model.members import Person

# A larger number is a size or a name, as in `330 ml cola`.
_MOST = 60
# The second is Cyrillic.
_TIMES = ("x", "х", "*")
_HAD = "bill.had"
_COUNT = re.compile(r"[0-9]{1,2}")


def read_quantity(typed: Typed, title: str, context: ParseContext) -> int:
    """The 6 of `6 beers 30`, `six beers 30`, `beer x6 30` or `beer 6 x 5`. Else 1."""
    name, line = TokenLine(Typed(title), context), TokenLine(typed, context)
    if name[1].is_word and not name[1].glued and (count := _count(name, 0)):
        return count
    beside_times = (
        _count(line, at + step)
        for at in range(len(line))
        if line[at].key in _TIMES
        for step in (-1, 1)
    )
    return next(filter(None, beside_times), 1)


def read_counts(typed: Typed, context: ParseContext) -> tuple[Person, ...]:
    """Each person once for each that they had: `Ana 4, Ben 2`, `4 for me 2 Ben` or `me x4 Ben`.

    Empty unless the whole text is such a list, with at least one count.
    """
    line = TokenLine(typed, context)
    scanner = NameScanner(line)
    at = line.skip_all(0, Term.FOR)
    count_leads = bool(_count(line, at))
    had: list[Person] = []
    has_count = False
    while at < len(line):
        count, at = _scan_count(line, at) if count_leads else (0, at)
        if not (named := scanner.scan(line.skip(Term.FOR, at))):
            return ()
        count, at = (count, named.end) if count_leads else _scan_count(line, named.end)
        had += [*scanner.people(named)] * (count or 1)
        has_count = has_count or bool(count)
        at = line.skip_all(at, Term.AND)
    return tuple(had) if has_count else ()


def _scan_count(line: TokenLine, start: int) -> tuple[int, int]:
    """The count and its end, or 0 and `start`."""
    at = line.skip_all(start, _HAD)
    at += line[at].key in _TIMES
    count = _count(line, at)
    return (count, at + 1 + (line[at + 1].key in _TIMES)) if count else (0, start)


def _count(line: TokenLine, at: int) -> int:
    key = line[at].key
    count = int(key) if _COUNT.fullmatch(key) else grammar_of(line.language).numerals.get(key, 0)
    return count if count <= _MOST else 0
