"""Currencies as files name them: by code, sign or word."""

from functools import lru_cache

from domain.core.model.money import Currency
from domain.core.model.text import folded
from domain.files.model.history import ReadContext
from domain.files.model.refusals import AmbiguousCurrency, BadValue, Field, NoCurrency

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


def codes_for(context: ReadContext, label: str) -> tuple[str, ...]:
    """Every currency that the label could mean."""
    plain = _plain(label)
    codes = _CODES.get(plain, (plain.upper(),))
    return tuple(code for code in codes if code in context.currencies)


def row_currency(context: ReadContext, row: int, label: str) -> Currency:
    if label in context.currencies:
        return context.currencies[label]
    if _plain(label) in _NO_CURRENCY:
        if context.default_currency is None:
            raise NoCurrency
        return context.default_currency
    if codes := codes_for(context, label):
        return _one_of(context, label, codes)
    raise BadValue(row, Field.CURRENCY, label)


def project_currency(context: ReadContext, label: str) -> Currency:
    """For the apps whose one currency is free text: an unknown name may be the group's own."""
    if _plain(label) in _NO_CURRENCY or codes_for(context, label):
        return row_currency(context, 1, label)
    if context.default_currency is None:
        raise NoCurrency
    return _answered(context, label, (context.default_currency.code,))


def _one_of(context: ReadContext, label: str, codes: tuple[str, ...]) -> Currency:
    if context.default_currency and context.default_currency.code in codes:
        return context.default_currency
    return context.currencies[codes[0]] if len(codes) == 1 else _answered(context, label, codes)


def _answered(context: ReadContext, label: str, codes: tuple[str, ...]) -> Currency:
    key = f"currency_{_plain(label)[:8]}"
    if (answer := context.answers.get(key, "")) not in context.currencies:
        raise AmbiguousCurrency(key, codes, label)
    return context.currencies[answer]


@lru_cache(maxsize=256)
def _plain(label: str) -> str:
    return folded(label).rstrip(".")
