"""`for the two of us` says how many share, but not who. All but English is model-translated."""

from functools import cache
from typing import NamedTuple

from bot.parsing.line import Line
from bot.parsing.tokens import Kind, keys_of
from bot.parsing.vocabulary import Term

# `#` is a count, in digits or as a word. A phrase without one means two.
_PHRASES = {
    "en": "# of us, us #, # ways, split # way, split in #, split into #, split by #, between #, "
    "among #, for # people, both of us, us both, split in half, go halves, 50/50, fifty-fifty",
    "es": "entre #, entre los #, entre las #, nosotros #, nosotras #, para los #, dividido en #, "
    "dividido por #, para # personas, entre ambos, entre ambas, para ambos, para ambas, a medias, "
    "a pachas, mitad y mitad",
    "ru": "на # человек, на # человека, на # чел, делим на #, делить на #, поделить на #, "
    "разделить на #, нас #, нам #, пополам, напополам, на обоих, нас обоих",
    "pt_BR": "nós #, entre #, entre os #, entre as #, para os #, pros #, dividido por #, "
    "dividido em #, dividir por #, dividir em #, para # pessoas, pra # pessoas, meio a meio",
}
# From two upwards.
_COUNTS = {
    "en": "two, three, four, five, six, seven, eight, nine, ten",
    "es": "dos, tres, cuatro, cinco, seis, siete, ocho, nueve, diez",
    "ru": "два двух двое, три трёх трое, четыре четырёх четверо, пять пятеро, шесть, семь, восемь",
    "pt_BR": "dois duas, três, quatro, cinco, seis, sete, oito, nove, dez",
}
# Counts of people, each a phrase by itself.
_PARTIES = {
    "ru": "двоих двоим, троих троим, четверых четверым, пятерых, шестерых, семерых, восьмерых"
}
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
    for spoken in dict.fromkeys(("en", language)):
        for phrase in sorted(map(keys_of, _PHRASES[spoken].split(", ")), key=len, reverse=True):
            grammar.phrases.setdefault(phrase[0], []).append(phrase)
        for table, listed in ((grammar.counts, _COUNTS), (grammar.parties, _PARTIES)):
            for heads, words in enumerate(listed.get(spoken, "").split(", "), 2):
                table.update(dict.fromkeys(keys_of(words), heads))
    return grammar
