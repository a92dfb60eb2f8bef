"""Amounts and currencies as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import ROUND_HALF_EVEN, Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from domain.core.model import limits
from domain.core.model.money import Currency, Money
from domain.core.model.numerals import COMMA, POINT, numeral_readings
from domain.core.model.text import folded
from domain.files.formats.tables import NumericCell
from domain.files.model.history import ReadContext
from domain.files.model.refusals import (
    AmbiguousCurrency,
    AmbiguousNumber,
    BadValue,
    ExtraDecimals,
    Field,
    NoFileCurrency,
    NumberTooLarge,
    TwoCurrencies,
)

DECIMAL_MARK = "decimal_mark"
EXTRA_DECIMALS, ROUND = "extra_decimals", "round"

_MOST_CHARACTERS = 60
_PLAIN = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,2})?")
_EXPONENT = re.compile(r"[-+]?\d+([.,]\d+)?e[-+]?\d{1,3}", re.IGNORECASE)
_UNIT = r"(?:[^\d\s().,+-]{1,8}\.?)?"
_WITH_SIGNS = re.compile(
    rf"(?P<before>[-+(]? ?(?P<prefix>{_UNIT}) ?[-+(]?) ?(?P<digits>[\d.,][\d.,' ]*?)"
    rf" ?(?P<after>[-)]? ?(?P<suffix>{_UNIT})\)?)"
)
_TYPOGRAPHY = str.maketrans("−–—’'", "---  ")
# A program that counts in binary fractions writes 0.1 + 0.2 as 0.30000000000000004.
NOISE = Decimal("1e-7")
_CODES_BY_LABELS = {
    "€ euro euros евро": "EUR",
    "£": "GBP",
    "$ dollar dollars": "USD CAD AUD NZD MXN ARS CLP COP SGD HKD UYU TWD",
    "us$": "USD",
    "c$ ca$": "CAD",
    "a$ au$": "AUD",
    "r$ reais": "BRL",
    "₽ р руб рубли рублей": "RUB BYN",
    "₴ грн": "UAH",
    "₸": "KZT",
    "₹": "INR",
    "rs": "INR PKR LKR NPR",
    "¥": "JPY CNY",
    "円": "JPY",
    "元": "CNY",
    "₩": "KRW",
    "₺": "TRY",
    "₪": "ILS",
    "฿": "THB",
    "₫": "VND",
    "₱": "PHP",
    "zł": "PLN",
    "kč": "CZK",
    "ft": "HUF",
    "rp": "IDR",
    "kr": "SEK NOK DKK ISK",
}
_CODES = {
    folded(label): tuple(codes.split())
    for labels, codes in _CODES_BY_LABELS.items()
    for label in labels.split()
}
_NO_CURRENCY = ("", "xxx")


class Number(NamedTuple):
    """A cell's value under each decimal mark that it allows, and the currency written on it."""

    readings: dict[str, Decimal]
    unit: str = ""


def number_in(cell: str) -> Number | None:
    if len(cell) > _MOST_CHARACTERS:
        return None
    if isinstance(cell, NumericCell):
        value = Decimal(cell)
        is_sane = value.is_finite() and abs(value.adjusted()) < _MOST_CHARACTERS
        return Number({POINT: value}, cell.unit) if is_sane else None
    if _PLAIN.fullmatch(cell):
        return Number({POINT: Decimal(cell)})
    text = unicodedata.normalize("NFKC", cell).translate(_TYPOGRAPHY).strip()
    if _EXPONENT.fullmatch(text):
        return Number({COMMA if "," in text else POINT: Decimal(text.replace(",", "."))})
    if not (found := _WITH_SIGNS.fullmatch(text)) or (found["prefix"] and found["suffix"]):
        return None
    signs = re.sub(r"[^-+()]", "", found["before"] + found["after"])
    if signs not in ("", "+", "-", "()"):
        return None
    readings = numeral_readings(found["digits"], loose=True)
    if signs in ("-", "()"):
        readings = {mark: value.copy_negate() for mark, value in readings.items()}
    return Number(readings, found["prefix"] or found["suffix"]) if readings else None


class AmountReader:
    """Reads the amounts of one file, whose other `cells` may show what `1.234` means."""

    def __init__(self, context: ReadContext, cells: Iterable[str], *, by_app: bool) -> None:
        self._context = context
        self._cells = cells
        self._by_app = by_app

    def money(self, row: int, cell: str, label: str) -> Money:
        """`label` names the row's currency. Where it is empty, a sign on the amount does."""
        number = self._number(row, cell)
        currency = row_currency(self._context, row, label or number.unit)
        minor = self.units(row, cell, currency, currency.decimals)
        if abs(minor) > limits.AMOUNT_MINOR:
            raise NumberTooLarge(row, cell)
        return Money(minor, currency)

    def units(self, row: int, cell: str, currency: Currency, decimals: int) -> int:
        """The amount in units of its last decimal, for a file that keeps more than the currency."""
        exact = self.value(row, cell, currency).scaleb(decimals)
        units = exact.to_integral_value(ROUND_HALF_EVEN)
        if abs(exact - units) > NOISE:
            self._context.answer(ExtraDecimals(EXTRA_DECIMALS, (ROUND,), row, cell, currency.code))
        return int(units)

    def value(self, row: int, cell: str, currency: Currency) -> Decimal:
        """With all its decimals, for a share that is rounded with the rest of its row."""
        number = self._number(row, cell)
        if number.unit and currency.code not in codes_for(self._context, number.unit):
            raise TwoCurrencies(row, cell, currency.code)
        value = self._chosen_reading(row, cell, number, currency)
        if value.copy_abs() > limits.NET_MINOR:
            raise NumberTooLarge(row, cell)
        return value

    def _number(self, row: int, cell: str) -> Number:
        number = number_in(cell)
        if number is None or (number.unit and not codes_for(self._context, number.unit)):
            raise BadValue(row, Field.AMOUNT, cell)
        return number

    def _chosen_reading(self, row: int, cell: str, number: Number, currency: Currency) -> Decimal:
        readings = number.readings
        if len(values := set(readings.values())) == 1:
            return values.pop()
        if (answer := self._context.answers.get(DECIMAL_MARK, "")) in readings:
            return readings[answer]
        as_decimals, as_thousands = sorted(readings, key=lambda mark: abs(readings[mark]))
        shown = self._marks_shown
        if shown == {as_thousands} or (not currency.decimals and as_decimals not in shown):
            return readings[as_thousands]
        # The apps write a decimal point, and never group thousands.
        implied = shown or ({POINT} if self._by_app else set())
        if implied == {as_decimals} and currency.decimals >= 3:
            return readings[as_decimals]
        raise AmbiguousNumber(DECIMAL_MARK, tuple(readings), row, cell, tuple(readings.values()))

    @cached_property
    def _marks_shown(self) -> set[str]:
        typed = {cell for cell in self._cells if not isinstance(cell, NumericCell)}
        numbers = (number_in(cell) for cell in typed if "." in cell or "," in cell)
        return {mark for n in numbers if n and len(n.readings) == 1 for mark in n.readings}


def weight_in(row: int, cell: str) -> Decimal:
    """A weight is small, so its one mark is a decimal mark."""
    number = number_in(cell)
    weight = min(number.readings.values()) if number and not number.unit else None
    if weight is None or not 0 <= weight <= limits.AMOUNT_MINOR:
        raise BadValue(row, Field.WEIGHT, cell)
    return round(weight, 9)


def codes_for(context: ReadContext, label: str) -> tuple[str, ...]:
    """Every currency that the label could mean."""
    plain = _normalised(label)
    codes = _CODES.get(plain, (plain.upper(),))
    return tuple(code for code in codes if code in context.currencies)


def row_currency(context: ReadContext, row: int, label: str) -> Currency:
    if label in context.currencies:
        return context.currencies[label]
    if _normalised(label) in _NO_CURRENCY:
        if context.default_currency is None:
            raise NoFileCurrency
        return context.default_currency
    if codes := codes_for(context, label):
        return _one_of(context, label, codes)
    raise BadValue(row, Field.CURRENCY, label)


def project_currency(context: ReadContext, label: str) -> Currency:
    """For the apps whose one currency is free text: an unknown name may be the group's own."""
    if _normalised(label) in _NO_CURRENCY or codes_for(context, label):
        return row_currency(context, 1, label)
    if context.default_currency is None:
        raise NoFileCurrency
    return _answered(context, label, (context.default_currency.code,))


def _one_of(context: ReadContext, label: str, codes: tuple[str, ...]) -> Currency:
    if context.default_currency and context.default_currency.code in codes:
        return context.default_currency
    return context.currencies[codes[0]] if len(codes) == 1 else _answered(context, label, codes)


def _answered(context: ReadContext, label: str, codes: tuple[str, ...]) -> Currency:
    key = f"currency_{_normalised(label)[:8]}"
    if (answer := context.answers.get(key, "")) not in context.currencies:
        raise AmbiguousCurrency(key, codes, label)
    return context.currencies[answer]


@lru_cache(maxsize=256)
def _normalised(label: str) -> str:
    return folded(label).rstrip(".")
