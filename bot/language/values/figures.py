"""Written numbers and sums. They are evaluated only once their currency is known."""

import operator
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from bot.language.text.ambiguities import YES, IsOneAmount, IsThousands
from bot.language.text.line import TokenLine
from bot.language.text.typed import ParseContext
from bot.language.text.unreadable import BadNumber, DivisionByZero, SumTooLong
from bot.language.text.vocabulary import by_word, languages, vocabulary_of
from bot.language.values.currencies import scan_sign
from domain.core.model import limits
from domain.core.model.money import Currency, Money
from domain.core.model.numerals import numeral_readings
from domain.core.model.refusals import AmountTooLarge

_DEEPEST_BRACKETS = 5
_MOST_GROUPS = 8
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_PRECEDENCE = {"(": 0, "+": 1, "-": 1, "*": 2, "/": 2}
TIMES = ("*", "x", "х")
# Read in every language, since leaving one in the title would silently record a wrong amount.
SCALES = {key: Fraction(scale) for key, scale in by_word("scales", *languages()).items()}
_LONGEST_CHARACTERS = 40
# In Latin America an apostrophe may mark the millions, so `1'200.000` is in doubt too.
_ONE_MARK_THREE_DIGITS = re.compile(r"(?P<head>[1-9]\d*(?:'\d{3})?)(?P<mark>[.,])\d{3}")


class Operand(NamedTuple):
    numeral: str
    scale: Fraction | int = 1


@dataclass(frozen=True, slots=True)
class Figure:
    # Operands, operators and brackets as typed. They always make a well-formed sum.
    steps: tuple[Operand | str, ...]

    def money(self, currency: Currency, context: ParseContext) -> Money:
        return Money.of(self.value(currency.decimals, context), currency)

    def negated(self) -> "Figure":
        """The minus is the first term's, as on paper: `-30+5` is -25."""
        return Figure((Operand("0"), "-", *self.steps))

    def check(self) -> None:
        """Refuses a number that is malformed whatever its currency."""
        for step in self.steps:
            if isinstance(step, Operand):
                check_numeral(step.numeral)

    def value(self, decimals: int | None, context: ParseContext) -> Fraction:
        values: list[Fraction] = []
        waiting: list[str] = []

        def apply_down_to(precedence: int) -> None:
            while waiting and _PRECEDENCE[waiting[-1]] >= precedence:
                right, sign = values.pop(), waiting.pop()
                if sign == "/" and not right:
                    raise DivisionByZero
                values[-1] = _OPERATIONS[sign](values[-1], right)

        if decimals == 0 and self._has_factors():
            decimals = 2  # a factor can have decimals although the currency has none
        for step in self.steps:
            if isinstance(step, Operand):
                values.append(Fraction(numeral_value(step.numeral, decimals, context)) * step.scale)
            elif step == ")":
                apply_down_to(1)
                waiting.pop()
            else:
                if step != "(":
                    apply_down_to(_PRECEDENCE[step])
                waiting.append(step)
        apply_down_to(1)
        return values[0]

    def _has_factors(self) -> bool:
        return any(
            step.scale != 1 if isinstance(step, Operand) else step in "*/" for step in self.steps
        )


def scan_figure(line: TokenLine, at: int, *, alone: bool) -> tuple[Figure, int] | None:
    """The longest sum that starts here. `alone` says that no number can be part of a title."""
    start = at
    steps: list[Operand | str] = []
    found = None
    depth = 0
    for _ in range(limits.ARITHMETIC_TERMS):
        while line[at].key == "(" and depth < _DEEPEST_BRACKETS:
            steps.append("(")
            at, depth = at + 1, depth + 1
        if not line[at].is_number:
            return found
        operand, at = _scan_operand(line, at, alone)
        steps.append(operand)
        while line[at].key == ")" and depth:
            steps.append(")")
            at, depth = at + 1, depth - 1
        if not depth:
            found = Figure(tuple(steps)), at

        sign = operator_at(line, at)
        if not sign or not _starts_term(line, at + 1) or _opens_title(line, at):
            return found
        in_doubt = not alone and len(steps) == 1 and _may_be_no_sum(line, at)
        if in_doubt and not _is_one_amount(line, start, at + 2):
            return found
        steps.append(sign)
        at += 1
    raise SumTooLong


def rises(low: str, high: str) -> bool:
    """Whether both are whole numbers, and the second is the larger."""
    return low.isdecimal() and high.isdecimal() and (len(low), low) < (len(high), high)


def operator_at(line: TokenLine, at: int) -> str | None:
    key = line[at].key
    return "*" if key in TIMES else key if key in _OPERATIONS else None


def _starts_term(line: TokenLine, at: int) -> bool:
    return line[at].is_number or line[at].key == "("


def _opens_title(line: TokenLine, at: int) -> bool:
    """The dash of `30 - 2nd round`."""
    return line[at].key == "-" and not line[at + 1].glued and _is_in_word(line, at + 1)


def _is_in_word(line: TokenLine, at: int) -> bool:
    """The number of `330ml` or `100%`, unlike that of `500eur` or `5k`."""
    unit = line[at + 1]
    if unit.key in SCALES or scan_sign(line, at + 1) or operator_at(line, at + 1):
        return False
    return unit.key == "%" or line.continues(at + 1)


def _may_be_no_sum(line: TokenLine, at: int) -> bool:
    """The dash of `room 12 - 300` or `7-11`, and the x of `4.50 x2`."""
    left, sign, right = line[at - 1], line[at], line[at + 1]
    if sign.key == "-":
        return not (sign.glued and right.glued) or rises(left.key, right.key)
    return sign.is_word and sign.glued != right.glued


def _is_one_amount(line: TokenLine, start: int, end: int) -> bool:
    return IsOneAmount(line.quote(start, end)).answer(line.context) == YES


def _scan_operand(line: TokenLine, at: int, alone: bool) -> tuple[Operand, int]:
    end = _end_of_groups(line, at)
    if end > at + 1 and not (
        alone or _surely_grouped(line, at, end) or _is_one_amount(line, at, end)
    ):
        end = at + 1
    numeral = " ".join(line.keys(at, end))

    word = line[end]
    if word.key not in SCALES or line.continues(end + 1):
        return Operand(numeral), end
    # A letter that stands apart may begin the title: `30 K Mart`, `300 к чаю`.
    apart = len(word.key) == 1 and not word.glued and line[end + 1].is_word
    if apart and not alone and not _is_one_amount(line, at, end + 1):
        return Operand(numeral), end
    return Operand(numeral, SCALES[word.key]), end + 1


def _end_of_groups(line: TokenLine, at: int) -> int:
    """Where `1 659,84` ends."""
    end = at + 1
    if len(line[at].key) > 3 or line[at].key[0] == "0":
        return end
    while may_be_group(line, end) and not _is_in_word(line, end) and end - at < _MOST_GROUPS:
        end += 1
    return end


def may_be_group(line: TokenLine, at: int) -> bool:
    """Whether these are three digits that may go on the number before them, as in `1 659,84`."""
    whole = line[at].key.replace(",", ".").partition(".")[0]
    follows_digits = line[at - 1].key.isdecimal() and line[at].is_number
    return follows_digits and len(whole) == 3 and whole.isdecimal()


def _surely_grouped(line: TokenLine, at: int, end: int) -> bool:
    """`1 000` and `1 659,84` are one number, but `30 100 balloons` may hold two."""
    last = line[end - 1].key
    space = line.typed.text[line[at].end : line[at + 1].start]
    if space in ("\N{NO-BREAK SPACE}", "\N{NARROW NO-BREAK SPACE}", "\N{THIN SPACE}"):
        return True
    return (
        line.vocabulary.grouping_mark == " "
        or line[at + 1].key[0] == "0"
        or end - at > 2
        or "," in last
        or ("." in last and not line[at - 1].is_word)
    )


def check_numeral(numeral: str) -> Decimal:
    """Returns its value, which is the smaller one for `1,500`."""
    if len(numeral) > _LONGEST_CHARACTERS:
        raise AmountTooLarge
    if not (readings := numeral_readings(numeral)):
        raise BadNumber(numeral)
    return min(readings.values())


def numeral_value(numeral: str, decimals: int | None, context: ParseContext) -> Decimal:
    """`decimals` are those of the currency. A rate or a weight has None: it may have any number."""
    fractional = check_numeral(numeral)
    if not (doubtful := _ONE_MARK_THREE_DIGITS.fullmatch(numeral)):
        return fractional

    vocabulary = vocabulary_of(context.money_language)
    mark, well_grouped = doubtful["mark"], len(doubtful["head"]) <= 3
    thousands = Decimal(re.sub(r"\D", "", numeral))
    if decimals is None:
        if mark != vocabulary.grouping_mark or not well_grouped:
            return fractional
    elif well_grouped and (decimals == 0 or mark == vocabulary.grouping_mark):
        return thousands
    elif decimals >= 3 and mark == vocabulary.decimal_mark:
        return fractional
    if fractional > limits.AMOUNT_MINOR:
        raise AmountTooLarge
    question = IsThousands(numeral, thousands, fractional)
    return thousands if question.answer(context) == YES else fractional
