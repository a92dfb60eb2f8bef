"""Which lines are the items. Of the few ways to read them, the one that adds up is taken."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, pairwise
from statistics import median

from domain.core.model import limits
from domain.receipts.model.charges import charges_on, merged, sums_of
from domain.receipts.model.lines import Kind, Line
from domain.receipts.model.receipts import Charge, ChargeKind, Item

_SUMS = (Kind.SUBTOTAL, Kind.TOTAL, Kind.DUE)
# An item may be called "Chocolate bar", "Birthday card" or "Promo burger".
_MAYBE_ITEMS = (Kind.PLAIN, Kind.CARD, Kind.CASH, Kind.AMOUNT, Kind.NET, Kind.IGNORED, Kind.CHANGE)
_ITEM_KINDS = (
    (Kind.PLAIN,),
    _MAYBE_ITEMS,
    (*_MAYBE_ITEMS, Kind.TIP, Kind.SERVICE, Kind.ROUNDING, Kind.DISCOUNT, Kind.TAX),
)
# How far a price may end from the prices' column, in heights of a line.
_COLUMN_SLACK = 2
_MOST_COUNTED = 12
_MOST_LINES = 4
_MOST_ENDS = 4
_MOST_SKIPPED = 8
_TIMES = r"(?<![\d.,])(?P<count>\d{1,3})(?:[.,]0+)? *(?i:pcs?|stk?|ks)?\.? *[xX×*@à]"
_UNIT_PRICE = re.compile(rf"{_TIMES} *(?:RM|EUR|[$€£])? *\d+[.,]\d\d\W*(?:EUR|/\w+)?\W*$")
# A word that is no part of a code, or a short name that is no unit or currency.
_TITLE = re.compile(
    r"(?<!\w)[^\W\d]{4}|[^\W\d]{6}|[\u3040-\u9fff]{2}|^(?!(?i:rm|eur|stk?|pcs?|kg)$)\D{2,}$"
)
_LEADING_COUNT = re.compile(r"^(\d\d?)(?: *[xX×](?![a-z])| +(?=\d*[^\W\d]))")
_LEADING_NOISE = re.compile(r"^(?:\S*\d{4,}[A-Z]*\b|[^\w(]|SR\b)+")
_TRAILING_NOISE = re.compile(r"(?:\s+[\d.,]*[xX×@*à]?|\s+RM|[\s$€£¥:.*@-])+$")


@dataclass(frozen=True, slots=True)
class Itemisation:
    items: tuple[Item, ...]
    charges: tuple[Charge, ...]
    # The lines that hold the items' prices.
    places: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class _Reading:
    """The places of the item lines and of the discounts among them, and the first line after."""

    places: tuple[int, ...]
    discounts: tuple[int, ...]
    end: int


class Itemiser:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._plain = list(_readings(lines, only_plain=True))
        self._readings = list(dict.fromkeys(_readings(lines, only_plain=False)))
        self._charges = {
            end: sums_of(charges_on(lines[end:])) for end in {each.end for each in self._readings}
        }

    def adding_up_to(self, total: Decimal, last_place: int) -> Itemisation | None:
        """`last_place` is the last line that shows the total. The items must lie above it."""
        for reading in self._readings:
            discounts = self._discounts(reading)
            rest = total - self._sum(reading) - sum(each.amount for each in discounts)
            charges = self._charges[reading.end].get(rest)
            if charges is not None and reading.places[-1] < last_place:
                return Itemisation(
                    self._items(reading), merged([*discounts, *charges]), reading.places
                )
        return None

    def as_printed(self, total: Decimal) -> Itemisation:
        """The nearest of the plain readings, for items that do not add up. No price is changed."""
        found = []
        for reading in self._plain:
            # Without the items, only a subtotal can show which charges come on top of them.
            below = (line for line in self._lines[reading.end :] if line.kind in _SUMS)
            subtotal = next((line.value for line in below if line.value), total)
            on_top = self._charges[reading.end].get(total - subtotal, ())
            charges = merged([*self._discounts(reading), *on_top])
            gap = total - self._sum(reading) - sum(charge.amount for charge in charges)
            found.append((abs(gap), reading, charges))
        if found:
            gap, reading, charges = min(found, key=lambda each: each[0])
            # With so wide a gap, the numbers are no prices.
            if gap < total:
                return Itemisation(self._items(reading), charges)
        return Itemisation((), ())

    def _sum(self, reading: _Reading) -> Decimal:
        return sum((self._lines[at].value for at in reading.places), Decimal(0))

    def _discounts(self, reading: _Reading) -> list[Charge]:
        return [
            Charge(ChargeKind.DISCOUNT, -abs(self._lines[at].value)) for at in reading.discounts
        ]

    def _items(self, reading: _Reading) -> tuple[Item, ...]:
        lines, places = self._lines, reading.places
        # The first item has no more lines above its price than the second.
        reach = min(places[1] - places[0], _MOST_LINES) if places[1:] else _MOST_LINES
        bounds = (max(places[0] - max(reach, 2), -1), *places, places[-1] + 2)
        titles_below = all(_wordiness(lines[at + 1]) >= 3 for at in places)
        items = []
        for before, at, after in zip(bounds, places, bounds[2:], strict=False):
            line, above, below = lines[at], lines[before + 1 : at], lines[at + 1 : after]
            title = _title(line)
            if not _TITLE.search(title):
                sides = (below, above) if titles_below else (above, below)
                titled = (max(side, key=_wordiness) for side in sides if side)
                title = next((_title(each) for each in titled if _wordiness(each) >= 3), title)
            quantity = _quantity(line, [*below[:1], *above[-1:]])
            items.append(Item(title[: limits.TITLE_CHARACTERS] or "?", line.value, quantity))
        return tuple(items)


def _readings(lines: Sequence[Line], *, only_plain: bool) -> Iterator[_Reading]:
    """The plainest come first. A plain one runs to the first sum, and has no label on an item."""
    priced = [at for at, line in enumerate(lines) if line.value and not _is_unit_price(lines, at)]
    with_cents = [at for at in priced if lines[at].has_cents]
    for considered in (with_cents,) if only_plain and with_cents else (with_cents, priced):
        plain = [at for at in considered if lines[at].kind is Kind.PLAIN]
        if not plain:
            continue
        first = next((at for at in plain if at in with_cents), plain[0])
        ends = _ends(lines, [at for at in considered if at >= first])
        for end in ends[:1] if only_plain else ends:
            # The items start below the last row of headings that has no price above it.
            top = min(end, with_cents[0]) if with_cents else end
            headings = (at for at in range(top) if "column" in lines[at].labels)
            start = max((at for at in headings if not lines[at].value), default=-1)
            above = [at for at in considered if start < at < end]
            for kinds in _ITEM_KINDS[:1] if only_plain else _ITEM_KINDS:
                for chosen in _columns(lines, above, end):
                    yield from _runs(lines, chosen, kinds)


def _ends(lines: Sequence[Line], priced: Sequence[int]) -> list[int]:
    """The lines that may be the first after the items."""
    sums = [at for at in priced[1:] if lines[at].kind in _SUMS][:_MOST_ENDS]
    # A sum's word may be misread or missing, and charges and payments may come before it.
    running = accumulate(lines[at].value for at in priced)
    unnamed = [
        at for at, so_far in zip(priced[1:], running, strict=False) if lines[at].value == so_far
    ]
    unnamed += [at for at in priced[2:] if sums and lines[at].value == lines[sums[0]].value][:1]
    others = [at for at in priced[1:] if lines[at].kind is not Kind.PLAIN][:_MOST_ENDS]
    return list(dict.fromkeys([*sums, *unnamed[-2:], *others, *priced[-1:]]))


def _columns(lines: Sequence[Line], above: list[int], end: int) -> Iterator[list[int]]:
    """Each way to tell the items' prices from the other amounts above `end`."""
    rights = {at: price.right for at in (*above, end) if (price := lines[at].price)}
    plain = [rights[at] for at in above if lines[at].kind is Kind.PLAIN] or [rights[end]]
    column = min(median(plain), rights[end])
    yield [at for at in above if rights[at] > column - _COLUMN_SLACK * lines[at].height]
    yield above
    # A second line, with a code and no title, may hold the price before a discount.
    yield [at for at in above if lines[at].letters >= 3]
    for edge in (rights[end], max(plain)):
        yield [at for at in above if rights[at] > edge - _COLUMN_SLACK * lines[at].height]
        yield [at for at in above if rights[at] > edge - lines[at].height / 2]
    # Unit prices may have a column of their own, to the left of the widest gap.
    if gaps := list(pairwise(sorted(plain))):
        edge, beyond = max(gaps, key=lambda gap: gap[1] - gap[0])
        # A narrower gap is only the scatter of one column, and would pick prices by chance.
        if beyond - edge > lines[end].height / 4:
            yield [at for at in above if rights[at] > (edge + beyond) / 2]


def _runs(lines: Sequence[Line], chosen: list[int], kinds: Container[Kind]) -> Iterator[_Reading]:
    places = tuple(at for at in chosen if lines[at].kind in kinds and lines[at].value > 0)
    discounts = tuple(
        at
        for at in chosen
        if at not in places
        and (lines[at].kind is Kind.DISCOUNT or (lines[at].value < 0 and lines[at].kind in kinds))
    )
    # The sum of the discounts is not one more.
    discounts = tuple(at for at in discounts if "total" not in lines[at].labels) or discounts
    for skipped in range(min(len(places), _MOST_SKIPPED)):
        if all(lines[at].kind is not Kind.PLAIN for at in places[skipped:]):
            break
        # A discount may be shown only for information.
        for counted in (discounts, ()):
            yield _Reading(places[skipped:], counted, max((places[-1], *counted)) + 1)
        # A number in the heading may look like a price, but one with cents stands well apart.
        is_apart = skipped + 2 < len(places) and places[skipped + 1] - places[skipped] > 3
        if lines[places[skipped]].has_cents and not is_apart:
            break


def _is_unit_price(lines: Sequence[Line], at: int) -> bool:
    """Whether a line such as `2 x 3.80` only explains the price on a line beside it."""
    found = _UNIT_PRICE.search(lines[at].text)
    if not found or sum(amount.has_cents for amount in lines[at].amounts) > 1:
        return False
    beside = (*lines[max(at - 2, 0) : at], *lines[at + 1 : at + 3])
    whole = int(found["count"]) * lines[at].value
    return any(line.value == whole and line.kind is Kind.PLAIN for line in beside)


def _wordiness(line: Line) -> int:
    """How well it would do as the title of a price on another line."""
    is_other = line.labels & {"column", "greeting"} or line.kind in _SUMS or ": " in line.text
    return 0 if is_other or (line.has_cents and line.kind is not Kind.PLAIN) else line.letters


def _title(line: Line) -> str:
    first = next((each for each in line.amounts if each.has_cents and each.start), line.price)
    text = line.text[: first.start] if first else line.text
    text = _LEADING_NOISE.sub("", _LEADING_COUNT.sub("", re.sub(r"\(\d+ *@ *$", "", text)))
    return " ".join(_TRAILING_NOISE.sub("", text).split())


def _quantity(line: Line, beside: Sequence[Line]) -> int:
    """A count that a unit price bears out, or else the one that starts the line."""
    for each in (line, *(other for other in beside if _UNIT_PRICE.search(other.text))):
        numbers = re.findall(r"(?<![\d.,])\d+(?:[.,]\d+)?", each.text)
        values = [Decimal(number.replace(",", ".")) for number in numbers]
        units = [amount.value for amount in each.amounts if amount.has_cents]
        units = units or [value for value in values if value > _MOST_COUNTED]
        counts = [value for value in values if 1 < value < 1000 and value == int(value)]
        # In `3.00  1.00  3.00`, the quantity is 1.
        counts = [count for count in counts if str(count) != str(line.value)]
        if fitting := [count for count in counts for unit in units if count * unit == line.value]:
            return int(min(fitting))
    leading = _LEADING_COUNT.match(line.text)
    # A number that does not divide the price is the dish's number on the menu.
    count = int(leading[1]) if leading else 1
    return count if count and line.value * 100 % count == 0 and count <= _MOST_COUNTED else 1
