"""What follows /weight."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle
from unicodedata import numeric

from bot.language.commands.instructions import CLEARING, Verb, Word, scan_quantity
from bot.language.text.line import TokenLine
from bot.language.text.tokens import TokenKind
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import UnknownPerson
from bot.language.text.vocabulary import Term
from bot.language.values.amounts import read_number
from bot.language.values.name_scanner import NameScanner
from domain.core.model.members import Person
from domain.people.model.refusals import BadWeight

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
    if len(lists) != len(figures):
        raise BadWeight
    weights: dict[Person, Weight] = {}
    for people, stated in zip(lists, figures, strict=True):
        if len(stated) not in (1, len(people)):
            raise BadWeight
        weights |= zip(people, cycle(stated))
    return WeightReading(weights, [])


def _lists(line: TokenLine) -> tuple[list[list[Person]], list[list[Weight]]]:
    """Lists of people and of weights take turns, in either order."""
    scanner, at = NameScanner(line), 0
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
        elif (weighed := _scan_weights(line, at)) and weighed[1] > filler_end:
            if last is not figures:
                figures.append([])
            figures[-1] += weighed[0]
            at, last = weighed[1], figures
        elif filler_end > at or line[at].kind is TokenKind.MARK or line[at].key in ("x", "х"):
            at = max(filler_end, at + 1)
        else:
            raise UnknownPerson(line.quote(at, at + 1))
    return lists, figures


def _scan_weights(line: TokenLine, at: int) -> tuple[list[Weight], int] | None:
    if (end := line.scan_any(at, *CLEARING)[1]) > at:
        return [Weight(Fraction(1))], end
    if quantity := scan_quantity(line, at):
        return [Weight(quantity[0], is_fraction=quantity[0] < 1)], quantity[1]
    if (sign := line.quote(at, at + 1)) in _FRACTION_SIGNS and not line[at].glued:
        return [Weight(_FRACTION_SIGNS[sign], is_fraction=True)], at + 1
    if line[at].key in ("-", "+") and line[at + 1].is_number and line[at + 1].glued:
        raise BadWeight
    numbers, end = [], at
    while line[end].is_number:
        numbers.append(Fraction(read_number(line.quote(end, end + 1), line.context)))
        end += 1
        if line[end].key not in ("/", ":") or not line[end + 1].is_number:
            break
        end += 1
    if not numbers:
        return None
    is_percent = line[end].key == "%"
    if is_percent or (len(numbers) > 1 and sum(numbers) == 100):
        return [Weight(each / 100, is_percent=True) for each in numbers], end + is_percent
    if len(numbers) == 2 and line[at + 1].key == "/" and numbers[1]:
        return [Weight(numbers[0] / numbers[1], is_fraction=True)], end
    return list(map(Weight, numbers)), end
