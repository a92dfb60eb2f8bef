"""What follows /weight."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle
from unicodedata import numeric

from bot.language.commands.instructions import CLEARING, Verb, Word, scan_quantity
from bot.language.sentence.grammar import grammar_of, languages_of
from bot.language.sentence.slots import Slots
from bot.language.text.line import TokenLine
from bot.language.text.tokens import TokenKind
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import UnknownPerson
from bot.language.text.vocabulary import Term
from bot.language.values.amounts import read_number
from bot.language.values.name_scanner import NameScanner
from domain.core.model.members import Person
from domain.people.model.refusals import BadWeight, UnmatchedWeights

_FILLERS = (
    Word.COUNTS_AS, Word.SHARES, Word.I_AM, Word.ARTICLE, Verb.CHANGE, Term.AND, Term.FOR, Term.OF,
    Term.EACH,
)  # fmt: skip
_FRACTION_SIGNS = {sign: Fraction(numeric(sign)).limit_denominator() for sign in "½⅓⅔¼¾⅕⅖⅗⅘"}


@dataclass(frozen=True, slots=True)
class Weight:
    value: Fraction
    # Typed as a percent, it may be that much of a person or of every expense.
    is_percent: bool = False
    # Typed as `2/3` or `half`, it may be that much of a person or of a household.
    is_fraction: bool = False


@dataclass(frozen=True, slots=True)
class WeightReading:
    weights: dict[Person, Weight]
    # Those who were named with no weight.
    waiting: list[Person]


def read_weights(typed: Typed, context: ParseContext) -> WeightReading:
    """`@ana 2`, `2 for Ana and Ben`, `me 60% @ben 40%` or `me and Ben 60/40`."""
    lists, figures = _lists(TokenLine(typed, context))
    if not figures:
        return WeightReading({}, [person for people in lists for person in people])
    if not lists:
        others = [member for member in context.roster.active if member != context.me]
        lists = [[context.me, *others] if len(figures[0]) == 2 else [context.me]]
    elif len(figures) == 1 and len(figures[0]) == len(lists) == 2:
        # `me 60/40 Ben`.
        lists = [[*lists[0], *lists[1]]]
    if len(lists) != len(figures):
        raise UnmatchedWeights
    weights: dict[Person, Weight] = {}
    for people, stated in zip(lists, figures, strict=True):
        if len(stated) not in (1, len(people)):
            raise UnmatchedWeights
        weights |= zip(people, cycle(stated))
    return WeightReading(weights, [])


def _lists(line: TokenLine) -> tuple[list[list[Person]], list[list[Weight]]]:
    """Lists of people and of weights take turns, in either order."""
    scanner, at = NameScanner(line), 0
    keys = (line[place].key for place in range(len(line)))
    slots = Slots(line, grammar_of(languages_of(keys, line.context.language)[0]))
    lists: list[list[Person]] = []
    figures: list[list[Weight]] = []
    last: object = None
    while at < len(line):
        named, filler_end = scanner.scan(at), line.scan_any(at, *_FILLERS)[1]
        if end := named.end if named else line.after(Term.ALL, at):
            if last is not lists:
                lists.append([])
            lists[-1] += scanner.people(named) if named else line.context.roster.active
            at, last = end, lists
        elif (weighed := _scan_weights(line, slots, at)) and weighed[1] > filler_end:
            if last is not figures:
                figures.append([])
            figures[-1] += weighed[0]
            at, last = weighed[1], figures
        elif filler_end > at or line[at].kind is TokenKind.MARK or line[at].key in ("x", "х"):
            at = max(filler_end, at + 1)
        elif last is figures and line[at - 1].is_word and line.quote(at, at + 1).islower():
            # More likely the end of `two fifths` than a name.
            raise BadWeight
        else:
            raise UnknownPerson(line.quote(at, at + 1))
    return lists, figures


def _scan_weights(line: TokenLine, slots: Slots, at: int) -> tuple[list[Weight], int] | None:
    if (end := line.scan_any(at, *CLEARING)[1]) > at:
        return [Weight(Fraction(1))], end
    if fraction := _scan_fraction(line, slots, at):
        return [Weight(fraction[0], is_fraction=True)], fraction[1]
    if line[at].key in ("-", "+") and line[at + 1].is_number and line[at + 1].glued:
        raise BadWeight
    numbers, end = _scan_numbers(line, slots, at)
    if not numbers:
        return None
    percent_end = slots.matcher.after("percent", end)
    if percent_end or (len(numbers) > 1 and sum(numbers) == 100):
        return [Weight(each / 100, is_percent=True) for each in numbers], percent_end or end
    if len(numbers) == 2 and line[at + 1].key == "/" and numbers[1]:
        return [Weight(numbers[0] / numbers[1], is_fraction=True)], end
    link_end = line.after(Term.AND, end)
    if len(numbers) == 1 and (part := _scan_fraction(line, slots, link_end or end)):
        # `one and a half` and `1 ½` are sums, unlike `1 third`.
        if link_end or line.quote(end, end + 1) in _FRACTION_SIGNS:
            return [Weight(numbers[0] + part[0])], part[1]
        if numbers[0] == 1:
            return [Weight(part[0], is_fraction=True)], part[1]
    return list(map(Weight, numbers)), end


def _scan_fraction(line: TokenLine, slots: Slots, at: int) -> tuple[Fraction, int] | None:
    """One in words or as a sign."""
    if (sign := line.quote(at, at + 1)) in _FRACTION_SIGNS and not line[at].glued:
        return _FRACTION_SIGNS[sign], at + 1
    quantity = scan_quantity(line, at)
    half = quantity if quantity and quantity[0] < 1 else None
    return slots.quantities.scan_named_fraction(at) or half


def _scan_numbers(line: TokenLine, slots: Slots, at: int) -> tuple[list[Fraction], int]:
    """`sixty`, `double`, `1.5` or `60/40`."""
    if spelled := slots.quantities.scan_numeral(at) or scan_quantity(line, at):
        return [Fraction(spelled[0])], spelled[1]
    numbers, end = [], at
    while line[end].is_number:
        numbers.append(Fraction(read_number(line.quote(end, end + 1), line.context)))
        end += 1
        if line[end].key not in ("/", ":") or not line[end + 1].is_number:
            break
        end += 1
    return numbers, end
