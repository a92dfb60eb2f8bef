"""A language's messages, numbers, dates and times. Views name their `Words` argument `_`."""

import gettext
import re
from collections.abc import Iterable, Mapping
from copy import copy
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from functools import cache
from importlib.resources import files
from io import BytesIO

from babel import Locale
from babel.dates import format_skeleton, format_time
from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import NumberPattern, format_decimal, get_currency_symbol, parse_pattern
from markupsafe import Markup, escape

from bot.language.text.vocabulary import ENGLISH
from domain.core.model.groups import Group
from domain.core.model.money import Currency, Money
from domain.core.model.periods import Period

LANGUAGES = (ENGLISH, "es", "ru", "pt_BR")
# An empty tag shows as nothing, and people's text cannot hold one, since it is escaped.
_OWN = "<ins></ins>"
_COMMAND = re.compile(
    # Telegram finds no command in code or in a link.
    rf"{_OWN}/|<(?P<opaque>code|pre|a)\b.*?</(?P=opaque)>|<[^>]*>"
    r"|(?<![\w/])(?P<command>/(?:[A-Za-z0-9_]+(?:@[A-Za-z0-9_]+)?|(?=\{)))",
    re.DOTALL,
)


class Words:
    """Messages are Telegram HTML. Whatever fills a placeholder is escaped unless it is Markup."""

    def __init__(self, language: str, catalog: gettext.NullTranslations) -> None:
        self.language = language
        self.locale = Locale.parse(language)
        self._catalog = catalog
        # Day before month, as in "3 July", which reads the same on both sides of the Atlantic.
        self._date_locale = Locale.parse("en_GB") if language == ENGLISH else self.locale
        self.values: Mapping[str, object] = {}

    def __call__(self, message: str, /, **values: object) -> Markup:
        return tappable(self._catalog.gettext(message)).format(**{**self.values, **values})

    def ngettext(self, one: str, many: str, count: int, /, **values: object) -> Markup:
        message = self._catalog.ngettext(one, many, count)
        return tappable(message).format(count=self.number(count), **{**self.values, **values})

    def with_values(self, values: Mapping[str, object]) -> "Words":
        """A copy that fills these placeholders in every message."""
        words = copy(self)
        words.values = values
        return words

    def money(self, amount: Money) -> str:
        return str(_money_pattern(self.language, amount.currency).apply(amount.major, self.locale))

    def typed_money(self, amount: Money) -> str:
        """The amount as it would be typed in a command, for examples to copy."""
        return f"{self.figure(amount)} {amount.currency.code}"

    def figure(self, amount: Money) -> str:
        """Only digits and the language's decimal mark, as a field for an amount takes them."""
        pattern = "0." + "0" * amount.currency.decimals
        return format_decimal(amount.major, pattern, locale=self.locale)

    def number(self, value: int | Decimal | Fraction) -> str:
        if isinstance(value, Fraction):
            value = round(Decimal(value.numerator) / value.denominator, 6)
        return format_decimal(value, locale=self.locale, decimal_quantization=False)

    def day(self, day: date, today: date | None = None) -> str:
        """The year is left out when it is that of `today`."""
        skeleton = "MMMMd" if today and today.year == day.year else "yMMMMd"
        return format_skeleton(skeleton, day, locale=self._date_locale)

    def period(self, period: Period, today: date | None = None) -> str:
        return f"{self.day(period.first, period.last)} – {self.day(period.last, today)}"

    def listed(self, items: Iterable[str]) -> Markup:
        """`Ana, Ben and Cleo`."""
        return Markup(format_list([escape(item) for item in items], locale=self._date_locale))


def language_name(code: str) -> str:
    """In that language itself."""
    return (Locale.parse(code).language_name or code).capitalize()


def language_for(telegram_code: str | None) -> str:
    """The nearest language that the bot speaks, for a code such as `pt-br`."""
    base = (telegram_code or "").partition("-")[0].lower()
    return next((known for known in LANGUAGES if known.partition("_")[0] == base), ENGLISH)


def load_words(language: str) -> Words:
    if language == ENGLISH:
        return Words(language, gettext.NullTranslations())
    # Compiled in memory, so that the .po files are the only copy of a translation.
    compiled = BytesIO()
    write_mo(
        compiled,
        read_po(BytesIO((files("bot.language") / "locales" / f"{language}.po").read_bytes())),
    )
    return Words(language, gettext.GNUTranslations(BytesIO(compiled.getvalue())))


words_in = cache(load_words)


@cache
def _money_pattern(language: str, currency: Currency) -> NumberPattern:
    """The language's pattern with ISO's decimals, which differ from Babel's for HUF and others."""
    symbol = get_currency_symbol(currency.code, language)
    pattern: str = Locale.parse(language).currency_formats["standard"].pattern
    if symbol[-1].isalpha():
        pattern = pattern.replace("¤#", "¤\N{NO-BREAK SPACE}#")
    decimals = "." + "0" * currency.decimals if currency.decimals else ""
    return parse_pattern(pattern.replace(".00", decimals).replace("¤", f"'{symbol}'"))


def time_of(_: Words, group: Group, moment: datetime) -> str:
    return format_time(moment, "HH:mm", tzinfo=group.zone, locale=_.locale)


def day_and_time(_: Words, group: Group, moment: datetime) -> Markup:
    """In the group's time zone. It omits the year, so use it for near moments only."""
    day = group.day_of(moment)
    facts = {"day": _.day(day, day), "time": time_of(_, group, moment)}
    return _("{day}, {time}", **facts) if group.timezone else _("{day}, {time} UTC", **facts)


@cache
def tappable(html: str) -> Markup:
    """Marks the commands in the bot's own wording. `without_foreign_commands` disables the others.

    Telegram makes any /word tappable, and a tap sends it in the tapper's name. So a command in
    someone's title must not stay one.
    """
    return Markup(_COMMAND.sub(lambda m: _OWN + m[0] if m["command"] else m[0], html))


def without_foreign_commands(html: str) -> str:
    inert = _COMMAND.sub(lambda m: f"<code>{m[0]}</code>" if m["command"] else m[0], str(html))
    return inert.replace(_OWN, "")
