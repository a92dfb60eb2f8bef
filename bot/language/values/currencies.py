"""The codes, symbols and names by which people write a currency."""

import unicodedata
from functools import cache
from typing import NamedTuple

from babel import Locale

from bot.language.text.ambiguities import JUST_TEXT, WhichCurrency
from bot.language.text.line import TokenLine
from bot.language.text.tokens import TokenKind, keys_of, tokens_of
from bot.language.text.typed import ParseContext
from bot.language.text.vocabulary import languages, table
from domain.core.model.money import Currency
from domain.core.model.refusals import MixedCurrencies, UnknownCurrency

_WORDS, _MAYBE_WORDS, _JOINED, _NOT_MONEY = (
    frozenset(keys_of(" ".join(table("currency_words", *languages())[name])))
    for name in ("common", "doubtful", "joined", "not_money")
)


class CurrencySign(NamedTuple):
    """A currency as written, which may fit several."""

    typed: str
    usual: tuple[str, ...]
    rare: tuple[str, ...] = ()
    may_be_text: bool = False

    def fits(self, currency: Currency) -> bool:
        return currency.code in self.usual or currency.code in self.rare


def scan_sign(
    line: TokenLine, at: int, *, expected: bool = False
) -> tuple[CurrencySign, int] | None:
    """Where a currency is `expected`, even `try` and `won` are one."""
    token = line[at]
    if token.kind not in (TokenKind.WORD, TokenKind.MARK):
        return None
    ends_a_number = token.glued and line[at - 1].is_number and not line.continues(at + 1)
    if token.key in _JOINED and not ends_a_number:
        return None
    for keys, usual, rare in _spellings(line.context.money_language).get(token.key, ()):
        end = at + len(keys)
        if line.keys(at, end) == keys and (
            len(keys) == 1 or line[at + 1].glued or keys[1].isalpha()
        ):
            doubtful = not expected and len(keys) == 1 and token.key in _MAYBE_WORDS
            return CurrencySign(line.quote(at, end), usual, rare, doubtful), end

    if token.key.upper() in line.context.currencies:
        typed = line.quote(at, at + 1)
        is_word = token.key in _WORDS and not (expected or line.continues(at))
        if is_word and not typed.isupper():
            return None
        may_be_word = is_word or (token.key in _MAYBE_WORDS and not expected)
        doubtful = may_be_word and (not typed.isupper() or _is_all_in_capitals(line))
        return CurrencySign(typed, (token.key.upper(),), may_be_text=doubtful), at + 1
    if token.key in _NOT_MONEY or unicodedata.category(line.typed.text[token.start]) == "Sc":
        return CurrencySign(line.quote(at, at + 1), ()), at + 1
    return None


def _is_all_in_capitals(line: TokenLine) -> bool:
    """In `TANK TOP 15`, capitals do not show that a word is a code."""
    words = [token for token in tokens_of(line.typed) if token.is_word]
    return len(words) > 1 and all(line.typed.text[w.start : w.end].isupper() for w in words)


def is_meant(sign: CurrencySign, context: ParseContext) -> bool:
    """Whether `won` in `20 won` is a currency at all."""
    return not sign.may_be_text or _choose(sign, context) is not None


def currency_of(signs: tuple[CurrencySign, ...], context: ParseContext) -> Currency | None:
    """The one currency that fits every sign, as in `$30 CAD`. None if there are no signs."""
    if not signs:
        return None
    if unknown := next((sign for sign in signs if not sign.usual), None):
        raise UnknownCurrency(unknown.typed.upper())
    narrowest = min(signs, key=lambda sign: len(sign.usual + sign.rare))
    currency = _choose(narrowest, context)
    for sign in signs:
        if currency and not sign.fits(currency):
            raise MixedCurrencies(currency.code, sign.usual[0])
    return currency


def _choose(sign: CurrencySign, context: ParseContext) -> Currency | None:
    for own in (context.currency, None if sign.may_be_text else context.group_currency):
        if own and sign.fits(own):
            return own
    known = tuple(context.currencies[code] for code in sign.usual if code in context.currencies)
    if not known:
        raise UnknownCurrency(sign.typed.upper())
    if len(known) == 1 and not sign.may_be_text:
        return known[0]
    answer = WhichCurrency(sign.typed, known, sign.may_be_text).answer(context)
    return None if answer == JUST_TEXT else context.currencies[answer]


_Spelling = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]


@cache
def _spellings(language: str) -> dict[str, list[_Spelling]]:
    """By first token, longest first. The symbols that the bot itself writes are all among them."""
    codes_by_keys = {
        keys_of(symbol): code
        for spoken in ("en", language)
        for code, symbol in Locale.parse(spoken).currency_symbols.items()
        if symbol != code
    }
    for codes, listed in table("currencies", *languages()).items():
        codes_by_keys |= dict.fromkeys(map(keys_of, listed), codes)

    spellings: dict[str, list[_Spelling]] = {}
    for keys in sorted(codes_by_keys, key=len, reverse=True):
        usual, _, rare = codes_by_keys[keys].partition("|")
        spellings.setdefault(keys[0], []).append((keys, tuple(usual.split()), tuple(rare.split())))
    return spellings
