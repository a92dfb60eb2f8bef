"""The numbers of a sentence, each in every sense that it could have."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction

from bot.language.sentence.grammar import Grammar
from bot.language.text.ambiguities import YES, Ambiguous, IsOneAmount
from bot.language.text.line import TokenLine
from bot.language.text.patterns import Matcher
from bot.language.text.unreadable import BadNumber
from bot.language.values.amounts import Amount, scan_amount
from bot.language.values.currencies import scan_sign
from bot.language.values.figures import SCALES, Figure, Operand, numeral_value, operator_at
from domain.core.model import limits

_MOST_DENOMINATOR = 10
_MOST_RATIO_TERMS = 8
# How far after its count the plural may stand: `2 large veggie pizzas`.
_MOST_WORDS_TO_PLURAL = 3
_SMALL_NUMBER = re.compile(r"\d{1,4}([.,]\d\d?)?")
_CENTS = re.compile(r"[0-9]{2}")
_CENT = Fraction(1, 100)


class QuantityKind(Enum):
    MONEY = auto()
    PERCENT = auto()
    COUNT = auto()


@dataclass(frozen=True, slots=True)
class Quantity:
    unit: QuantityKind
    start: int
    end: int
    # For money, only if it is one whole number with no currency, which could count things too.
    value: Fraction | None = None
    amount: Amount | None = None
    # `30 - 5` may be no sum, and `60/40` no division.
    is_doubtful: bool = False


class Quantities:
    def __init__(self, line: TokenLine, grammar: Grammar, matcher: Matcher) -> None:
        self._line = line
        self._grammar = grammar
        self._matcher = matcher
        self.percents: dict[int, Quantity] = {}
        self.amounts: dict[int, list[Quantity]] = {}

    def find(self) -> None:
        """Percents and fractions come first, so that no amount is made of their digits."""
        line, rest = self._line, self._line.copy()
        for at in line.untaken():
            if not line.continues(at) and (percent := self._scan_percent(at)):
                self.percents[at] = percent
                rest.take(at, percent.end)
        inside = 0
        for at in rest.untaken():
            if at < inside or rest.continues(at) or is_numbering(line, at):
                continue
            if found := self._scan_amounts(rest, at) or self._scan_spelled(at):
                self.amounts[at] = found
                inside = self._after_own_digits(found[0])

    def count(self, at: int, *, whole: bool = True) -> Quantity | None:
        line = self._line
        if at in self.percents or line.continues(at):
            return None
        if spelled := self.scan_numeral(at):
            return Quantity(QuantityKind.COUNT, at, spelled[1], Fraction(spelled[0]))
        key = line[at].key
        if not _SMALL_NUMBER.fullmatch(key) or (whole and not key.isdecimal()):
            return None
        if line.continues(at + 1) or self._is_priced(at):
            return None
        return Quantity(QuantityKind.COUNT, at, at + 1, Fraction(key.replace(",", ".")))

    def counts_things(self, end: int) -> bool:
        """Whether a plural follows the number that ends here."""
        line, matcher = self._line, self._matcher
        for at in range(end, end + _MOST_WORDS_TO_PLURAL):
            key = line[at].key
            if not line[at].is_word or matcher.after("small_word", at):
                return False
            is_plural = key.endswith(self._grammar.plural_endings) and not key.endswith("'s")
            if is_plural and len(key) > 2 and not matcher.after("no_plural", at):
                return True
        return False

    def ratio(self, start: int) -> tuple[tuple[Fraction, ...], int] | None:
        """`60/40`, `50%-50%` or `2:1`."""
        line, at = self._line, start
        terms: list[Fraction] = []
        while line[at].key.isdecimal() and len(line[at].key) < 5 and len(terms) < _MOST_RATIO_TERMS:
            terms.append(Fraction(line[at].key))
            end = at + 1 + (line[at + 1].key == "%")
            if line[end].key not in ("/", "-", ":"):
                break
            at = end + 1
        if len(terms) < 2 or not all(terms) or line.continues(start):
            return None
        is_small = line[start + 1].key == ":" and all(term < 10 for term in terms)
        return (tuple(terms), end) if is_small or sum(terms) == 100 else None

    def _scan_percent(self, at: int) -> Quantity | None:
        line = self._line
        if line[at].is_number and (end := self._matcher.after("percent", at + 1)):
            value = Fraction(numeral_value(line[at].key, None, line.context))
            return Quantity(QuantityKind.PERCENT, at, end, value)
        if is_fraction(line, at):
            value = Fraction(100 * int(line[at].key), int(line[at + 2].key))
            return Quantity(QuantityKind.PERCENT, at, at + 3, value)
        if (spelled := self.scan_numeral(at)) and (
            end := self._matcher.after("percent", spelled[1])
        ):
            return Quantity(QuantityKind.PERCENT, at, end, Fraction(spelled[0]))
        if named := self.scan_named_fraction(at):
            return Quantity(QuantityKind.PERCENT, at, named[1], 100 * named[0])
        return None

    def scan_named_fraction(self, at: int) -> tuple[Fraction, int] | None:
        """`two thirds` or `la mitad`."""
        named = self._matcher.matches(self._grammar.fractions, at)
        longest = max(named, key=lambda match: match.end, default=None)
        return (Fraction(longest.label), longest.end) if longest else None

    def _scan_amounts(self, line: TokenLine, at: int) -> list[Quantity]:
        """The whole sum, and its first terms, since the `8` of `80 + 8 tip` has its own phrase."""
        if line[at].is_word and not scan_sign(line, at):
            return []
        doubts: list[Ambiguous] = []

        def joining(question: Ambiguous) -> str:
            if isinstance(question, IsOneAmount) and re.search(r"[^\w\s.,]", question.typed):
                doubts.append(question)
                return line.context.answers.get(question.key, YES)
            return question.answer(line.context)

        amount = scan_amount(line.copy(replace(line.context, assume=joining)), at)
        if not amount:
            return []
        if with_cents := self._with_cents(amount):
            return [with_cents, self._money(amount)]
        # After its title, `120/4` among four may be the bill and how it is split.
        is_split = at > 0 and line.quote(at, amount.end).replace(" ", "").endswith(
            f"/{len(line.context.everyone)}"
        )
        is_doubtful = bool(doubts) or is_split or self.ratio(at) is not None
        found = [self._money(amount, is_doubtful)]
        operators = [place for place in range(at + 1, amount.end) if operator_at(line, place)]
        for place in dict.fromkeys(operators[:1] + operators[-1:]):
            cut = line.copy(replace(line.context, assume=joining))
            cut.take(place, place + 1)
            with suppress(BadNumber):
                found += [self._money(each) for each in [scan_amount(cut, at)] if each]
        return found

    def _with_cents(self, amount: Amount) -> Quantity | None:
        """`3 euros 50 cents`. Without its last word, the 50 may be something else."""
        line = self._line
        at = self._matcher.after("cents_link", amount.end) or amount.end
        is_whole = line[amount.start].key.isdecimal() and len(amount.figure.steps) == 1
        if not (amount.signs and is_whole and _CENTS.fullmatch(line[at].key)):
            return None
        is_said = SCALES.get(line[at + 1].key) == _CENT
        if not is_said and (at > amount.end or self._leads_a_phrase(at)):
            return None
        figure = Figure((*amount.figure.steps, "+", Operand(line[at].key, _CENT)))
        return self._money(replace(amount, figure=figure, end=at + 1 + is_said), not is_said)

    def _leads_a_phrase(self, at: int) -> bool:
        """The number of `12 beers`, `10% tip`, `20 each` or `60/40`."""
        after = self._matcher.after
        is_qualified = any(after(name, at + 1) for name in ("unit", "fee", "each", "percent"))
        return is_qualified or self._line[at + 1].glued or self.counts_things(at + 1)

    def _money(self, amount: Amount, is_doubtful: bool = False) -> Quantity:
        key = self._line[amount.start].key
        is_whole = amount.end == amount.start + 1 and key.isdecimal() and len(key) < 10
        value = Fraction(key) if is_whole else None
        return Quantity(QuantityKind.MONEY, amount.start, amount.end, value, amount, is_doubtful)

    def _after_own_digits(self, quantity: Quantity) -> int:
        """The `30` of `€30` and `-30` is no amount by itself, unlike that of `20 eur 30`."""
        line, at = self._line, quantity.start
        follows_number = line[at - 1].is_number
        if line[at].is_number or line[at].key == "(" or follows_number:
            return at + 1
        digits = (place for place in range(at, quantity.end) if line[place].is_number)
        return next(digits, quantity.end - 1) + 1

    def _scan_spelled(self, at: int) -> list[Quantity]:
        line, spelled = self._line, self.scan_numeral(at)
        if not spelled or line[at - 1].is_number:
            return []
        value, end = spelled
        sign = scan_sign(line, end)
        if sign and not sign[0].may_be_text:
            amount = Amount(Figure((Operand(str(value)),)), (sign[0],), at, sign[1])
            return [Quantity(QuantityKind.MONEY, at, amount.end, None, amount)]
        amount = Amount(Figure((Operand(str(value)),)), (), at, end)
        # `one` is an article in most languages.
        return [Quantity(QuantityKind.MONEY, at, end, Fraction(value), amount)] if value > 1 else []

    def scan_numeral(self, start: int) -> tuple[int, int] | None:
        """`twenty-five`, `dos mil` or `cento e vinte`."""
        line, numerals = self._line, self._grammar.numerals
        thousands = value = 0
        at = end = start
        while (number := numerals.get(line[at].key)) and thousands < limits.AMOUNT_MINOR:
            if number == SCALES.get(line[at].key) and number > value:
                value = (value or 1) * number
                thousands, value = (thousands + value, 0) if number >= 1000 else (thousands, value)
            elif value and (value < 20 or value % 10 ** len(str(number))):
                break
            else:
                value += number
            end = at + 1
            at = self._matcher.after("numeral_link", end) or end
        return (thousands + value, end) if end > start and not line.continues(end) else None

    def _is_priced(self, at: int) -> bool:
        """`€2` and `2 eur` count nothing, but the `2` of `20 eur 2 pizzas` does."""
        line = self._line
        after = scan_sign(line, at + 1)
        leads_next = after and line[after[1]].is_number
        if after and _CENTS.fullmatch(line[after[1]].key) and not line[after[1]].glued:
            leads_next = False  # `3 euros 50`
        is_led = line[at].glued and scan_sign(line, at - 1)
        return bool(is_led or (after and not after[0].may_be_text and not leads_next))


def is_fraction(line: TokenLine, at: int) -> bool:
    """`1/2` or `2/3`, but not `01/02` or `1/2/2026`."""
    top, bar, bottom = (line[at + step] for step in range(3))
    if (
        bar.key != "/"
        or not (bar.glued and bottom.glued)
        or "/" in (line[at - 1].key, line[at + 3].key)
    ):
        return False
    digits = [str(number) for number in range(1, _MOST_DENOMINATOR + 1)]
    return top.key in digits and bottom.key in digits and int(top.key) < int(bottom.key)


def is_numbering(line: TokenLine, at: int) -> bool:
    """The `12` of `#12`."""
    return line[at].glued and line.quote(at - 1, at) in ("#", "№")
