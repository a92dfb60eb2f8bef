"""`for the two of us` says how many share, but not who. All but English is model-translated."""

from functools import cache
from typing import NamedTuple

from bot.parsing.line import Line
from bot.parsing.tokens import Kind, keys_of
from bot.parsing.vocabulary import Term, by_word
from bot.parsing.word_files import ENGLISH, table

_COUNT = "#"
_MOST_HEADS = 30


class Headcount(NamedTuple):
    start: int
    end: int
    heads: int


class _Grammar(NamedTuple):
    # By their first key, longest first.
    phrases: dict[str, list[tuple[str, ...]]]
    counts: dict[str, int]
    parties: dict[str, int]


def scan_headcount(line: Line, at: int) -> Headcount | None:
    grammar, key = _grammar_of(line.context.language), line[at].key
    end = line.skip(Term.FOR, at) + 1
    if (heads := grammar.parties.get(line[end - 1].key)) and not _counts_things(line, at, end):
        return Headcount(at, end, heads)
    for phrase in grammar.phrases.get(_COUNT if key in grammar.counts else key, ()):
        end = at + len(phrase)
        keys = [line[place].key for place in range(at, end)]
        if tuple(_COUNT if key in grammar.counts else key for key in keys) != phrase:
            continue
        if not line.continues(end) and not (phrase[-1] == _COUNT and _counts_things(line, at, end)):
            return Headcount(at, end, next(filter(None, map(grammar.counts.get, keys)), 2))
    return None


def find_headcount(line: Line, *, needs_amount: bool) -> Headcount | None:
    """Never one that holds the line's only number, as in `taxi among 12`."""
    left = line.untaken()
    for found in filter(None, (scan_headcount(line, at) for at in left)):
        outside = (at for at in left if not found.start <= at < found.end)
        if not needs_amount or any(line[at].kind is Kind.NUMBER for at in outside):
            return found
    return None


def _counts_things(line: Line, start: int, end: int) -> bool:
    """`bus between two towns` is all title, unlike `30 between two taxi`."""
    goes_on = any(line.after(term, end) for term in (Term.FILLER, Term.WITH, Term.EXCEPT))
    return line[start - 1].kind is Kind.WORD and line[end].kind is Kind.WORD and not goes_on


@cache
def _grammar_of(language: str) -> _Grammar:
    grammar = _Grammar({}, {str(heads): heads for heads in range(2, _MOST_HEADS + 1)}, {})
    listed = table("headcounts", ENGLISH, language)["phrases"]
    for phrase in sorted(map(keys_of, listed), key=len, reverse=True):
        grammar.phrases.setdefault(phrase[0], []).append(phrase)
    for known, name in ((grammar.counts, "counts"), (grammar.parties, "parties")):
        known |= {key: int(heads) for key, heads in by_word(name, ENGLISH, language).items()}
    return grammar
