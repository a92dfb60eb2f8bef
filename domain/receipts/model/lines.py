"""What one row of a receipt says: its amounts, and the part that its words give it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from itertools import pairwise

from domain.core.model.numerals import numeral_readings
from domain.core.model.text import one_line
from domain.receipts.model.layout import Row
from domain.receipts.model.words import labels_in


class Kind(Enum):
    # An item, or anything else that has none of the words.
    PLAIN = auto()
    IGNORED = auto()
    NET = auto()
    SUBTOTAL = auto()
    # A word such as "amount", which only sometimes names the total.
    AMOUNT = auto()
    TOTAL = auto()
    DUE = auto()
    TAX = auto()
    TIP = auto()
    SERVICE = auto()
    DISCOUNT = auto()
    ROUNDING = auto()
    CARD = auto()
    CASH = auto()
    CHANGE = auto()


@dataclass(frozen=True, slots=True)
class Amount:
    value: Decimal
    # Where it starts in the line's text, and where it ends on the paper.
    start: int
    right: float
    # A number without cents may as well be a count or a code.
    has_cents: bool


@dataclass(frozen=True, slots=True)
class Line:
    # Two spaces part the columns.
    text: str
    labels: frozenset[str]
    kind: Kind
    amounts: tuple[Amount, ...]
    height: float

    @property
    def price(self) -> Amount | None:
        """The last amount. A bare number after one with cents is a tax code."""
        with_cents = [amount for amount in self.amounts if amount.has_cents]
        return next(reversed(with_cents or self.amounts), None)

    @property
    def value(self) -> Decimal:
        return self.price.value if self.price else Decimal(0)

    @property
    def has_cents(self) -> bool:
        return any(amount.has_cents for amount in self.amounts)

    @property
    def letters(self) -> int:
        """How much of it is words. A Chinese character counts as two letters."""
        words = re.findall(r"[^\W\d_]{3,}|[\u3040-\u9fff]+", self.text)
        return sum(2 if letter >= "\u3040" else 1 for word in words for letter in word)


_NOT_MONEY = re.compile(
    r"""(?<![\d.,])(?:
        \d{1,4}([./-])\d\d?\1\d{2,4}(?![.,]?\d{3}) | \d\d?(?:[:.]\d\d)?:\d\d(?![.,]\d)
        | \d+(?:[.,]\d+|\ 00)?\ ?% | \d+(?:[.,]\d+)?\ ?(?i:kg|ml|cl|cm|mm|oz|[l1]bs?|ltr|litre)\b
    ) | %\d+\b(?![.,])""",
    re.VERBOSE,
)
_NUMBER = re.compile(
    r"""(?P<minus>(?<![\w-])[-−](?:\ ?(?:RM|[$€£¥]))?\ ?|\((?=[$€£]?[\d.,]+\)))?[$€£¥]?
    (?<![\d#/*])(?<!\d[.,])(?P<digits>\d+(?:[.,']\d+)*|(?<![\w.])\.\d\d)
    (?![\d/]|[.,]\d)(?P<trailing>-(?![\w-]))?""",
    re.VERBOSE,
)
# Each undoes a common misreading of an amount.
_REPAIRS = (
    (r"(?<![A-Za-z]{3})[Oo](?=[.,]\d\d)|(?<=\d[.,])[Oo](?=[\dOo])|(?<=\d[.,][\dOo])[Oo]", "0"),
    (r"(\d)(?:[.,] | [.,]|[.,]{2})(\d\d)(?![\d.,:%/])", r"\1.\2"),
    (r"(\d[.,]\d\d)(\d\d?[.,]\d\d ?%)", r"\1 \2"),
    (r"(?<=\d)[.,]-(?!\S)", ".00"),
)
# A point that was too faint to see, or thousands that are parted by a space.
_LOST_POINT = re.compile(r"(?<![\d.,:/-])(?<!\d )(\d{1,3}) (\d\d)(?=(?: {0,2}[A-Z€]{1,2})?$)")
_SPACED_THOUSANDS = re.compile(r"(?<![\d.,:/x×-])\d{1,3}(?: \d{3})+(?=[.,]\d\d\b|\D{0,5}$)")
_CENTS = re.compile(r"(?<![\d.,])\d+([.,])\d\d(?![\d.,])")
_TIP_RATE = re.compile(r"\b[12]\d(?=(?:\.0+)? ?%)")
_LARGEST = 10**9
# A wider gap between two boxes, in heights, parts two columns.
_WORD_GAP = 0.4


def lines_of(rows: Sequence[Row], decimals: int) -> list[Line]:
    """`decimals` is the currency's. Only where it is 3 is `1.250` less than a thousand."""
    marks = Counter(mark for row in rows for box in row for mark in _CENTS.findall(box.text))
    mark = next((mark for mark, count in marks.most_common(1) if count > 3 and decimals < 3), None)
    lines = [_line(row, decimals, mark) for row in rows]
    # A label may have its amount on the next row.
    for at, (label, below) in enumerate(pairwise(lines)):
        is_bare = below.kind is Kind.PLAIN and len(below.amounts) == 1 and below.letters <= 3
        is_heading = "column" in label.labels or label.kind in (Kind.PLAIN, Kind.IGNORED, Kind.TAX)
        if is_bare and below.has_cents and not label.amounts and not is_heading:
            lines[at + 1] = replace(below, kind=label.kind, labels=label.labels)
    if prints_cents(lines):
        # These words also stand before the number of a card, a waiter or a tax office.
        for at, line in enumerate(lines):
            if line.kind in (Kind.CARD, Kind.SERVICE, Kind.TAX) and not line.has_cents:
                lines[at] = replace(line, amounts=())
    return _with_tips_told_apart(lines)


def prints_cents(lines: Sequence[Line]) -> bool:
    return sum(line.has_cents for line in lines) > 2


def _with_tips_told_apart(lines: list[Line]) -> list[Line]:
    """A table of tips and the totals that they would make runs up to the next payment."""
    rates = {
        at: found[0]
        for at, line in enumerate(lines)
        if (found := _TIP_RATE.search(line.text)) and line.kind in (Kind.TIP, Kind.TOTAL)
        if "tax" not in line.labels
    }
    starts = [at for at, line in enumerate(lines) if {"tip", "ignored"} <= line.labels]
    starts += rates if len(set(rates.values())) > 1 else ()
    has_total = False
    for at, line in enumerate(lines):
        if has_total and at in starts:
            for place in range(at, len(lines)):
                if lines[place].kind in (Kind.CARD, Kind.CASH):
                    break
                lines[place] = replace(lines[place], kind=Kind.IGNORED)
        has_total |= line.kind in (Kind.SUBTOTAL, Kind.TOTAL, Kind.DUE) and bool(line.value)
    # Above the subtotal, "Beef tips" is a dish.
    subtotal = next((at for at, line in enumerate(lines) if line.kind is Kind.SUBTOTAL), 0)
    return [
        replace(line, kind=Kind.PLAIN) if at < subtotal and line.kind is Kind.TIP else line
        for at, line in enumerate(lines)
    ]


def _line(row: Row, decimals: int, mark: str | None) -> Line:
    text, ends = "", []
    for before, box in zip((None, *row), row, strict=False):
        if before:
            text += " " if box.left - before.right < _WORD_GAP * box.height else "  "
        text += one_line(box.text)
        ends.append(len(text))
    length = len(text)
    for pattern, repair in _REPAIRS:
        text = re.sub(pattern, repair, text)
    labels = labels_in(text)
    kind = _kind(labels)
    masked = _NOT_MONEY.sub(lambda found: "§" * len(found[0]), text)
    if mark:
        # A tax code may be read as a third decimal.
        masked = re.sub(rf"(?<=  )(\d+[{mark}]\d\d)[1-9]$", r"\1 ", masked)
    if not re.search(r"\d[.,]\d\d\D{0,6}$", masked):
        masked = _LOST_POINT.sub(r"\1.\2", masked)
    # Before an item's price, a number and a space are more often its quantity.
    if kind is not Kind.PLAIN or "  " in text:
        masked = _SPACED_THOUSANDS.sub(lambda found: _grouped(found, kind), masked)

    def right_of(end: int) -> float:
        end += length - len(text)
        box, box_end = next(each for each in zip(row, ends, strict=True) if each[1] >= end)
        return box.right - box.width * (box_end - end) / len(box.text)

    amounts = []
    for found in _NUMBER.finditer(masked):
        if (value := _value(found["digits"], decimals)) is not None:
            has_cents = value.as_tuple().exponent in (-2, -decimals or -2)
            if has_cents or _stands_alone(found):
                sign = -1 if found["minus"] or found["trailing"] else 1
                amounts.append(
                    Amount(sign * value, found.start(), right_of(found.end()), has_cents)
                )
    if "count" in labels and not any(amount.has_cents for amount in amounts):
        amounts = []
    return Line(text, labels, kind, tuple(amounts), max(box.height for box in row))


def _grouped(found: re.Match[str], kind: Kind) -> str:
    starts_a_column = found.string[: found.start()].endswith("  ")
    return found[0].replace(" ", "'") if kind is not Kind.PLAIN or starts_a_column else found[0]


def _value(digits: str, decimals: int) -> Decimal | None:
    values = numeral_readings(digits).values()
    if not values or re.match(r"0\d+$", digits):
        return None
    value = min(values) if decimals == 3 else max(values)
    return (
        value if value < _LARGEST and int(value.as_tuple().exponent) >= -max(decimals, 2) else None
    )


def _stands_alone(found: re.Match[str]) -> bool:
    """Whether a number without cents ends its line, but for a currency or a tax code."""
    before, after = found.string[: found.start("digits")], found.string[found.end() :]
    is_code = len(found["digits"]) > 6 and found["digits"].isdigit()
    is_joined = re.search(r"(?<!R)[A-Za-z]$|\w-$", before)
    return not is_code and not is_joined and bool(re.fullmatch(r" *[^\d\s§]{0,3}", after))


def _kind(labels: frozenset[str]) -> Kind:
    is_total = bool(labels & {"total", "due"})
    # The first that holds decides, so "total tax" is tax, and "total with tax" is a total.
    tests = (
        (Kind.IGNORED, "ignored" in labels),
        (Kind.CHANGE, "change" in labels),
        (Kind.IGNORED, "count" in labels and "total" in labels and "subtotal" not in labels),
        (Kind.DUE, "rounding" in labels and is_total),
        (Kind.ROUNDING, "rounding" in labels),
        (Kind.NET, "net" in labels and ("tax" in labels or not is_total)),
        (Kind.SUBTOTAL, "subtotal" in labels),
        (Kind.DUE, "due" in labels and ("tax" not in labels or "included" in labels)),
        (Kind.TOTAL, is_total and "included" in labels),
        (Kind.DISCOUNT, "discount" in labels),
        (Kind.TIP, "tip" in labels),
        (Kind.SERVICE, "service" in labels and not ("tax" in labels and "included" not in labels)),
        (Kind.TAX, "tax" in labels),
        (Kind.CARD, "card" in labels),
        (Kind.CASH, "cash" in labels),
        (Kind.TOTAL, is_total),
        (Kind.AMOUNT, "amount" in labels),
    )
    return next((kind for kind, holds in tests if holds), Kind.PLAIN)
