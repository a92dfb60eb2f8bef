"""The value of one written number, whichever marks it uses."""

import re
from decimal import Decimal

from bot.language.text.ambiguities import YES, IsThousands
from bot.language.text.typed import ParseContext
from bot.language.text.unreadable import BadNumber
from bot.language.text.vocabulary import vocabulary_of
from domain.core.model import limits
from domain.core.model.refusals import AmountTooLarge

_LONGEST_CHARACTERS = 40
_PLAIN = re.compile(r"\d*[.,]?\d+")
_ONE_MARK_THREE_DIGITS = re.compile(r"(?P<head>[1-9]\d*)(?P<mark>[.,])\d{3}")
# In threes, or the Indian way: twos before the last three.
_GROUPED = re.compile(
    r"""(?P<whole>[1-9]\d{0,2}(?P<mark>[., '])(?:(?:\d{3}(?P=mark))*|(?:\d\d(?P=mark))+)\d{3})
        (?:(?!(?P=mark))[.,](?P<fraction>\d+))?""",
    re.VERBOSE,
)


def check_numeral(numeral: str) -> None:
    if len(numeral) > _LONGEST_CHARACTERS:
        raise AmountTooLarge
    if not (_PLAIN.fullmatch(numeral) or _GROUPED.fullmatch(numeral)):
        raise BadNumber(numeral)


def numeral_value(numeral: str, decimals: int | None, context: ParseContext) -> Decimal:
    """`decimals` are those of the currency. A rate or a weight has None: it may have any number."""
    check_numeral(numeral)
    if not _PLAIN.fullmatch(numeral) and (grouped := _GROUPED.fullmatch(numeral)):
        return Decimal(
            f"{grouped['whole'].replace(grouped['mark'], '')}.{grouped['fraction'] or ''}"
        )
    fractional = Decimal(numeral.replace(",", "."))
    doubtful = _ONE_MARK_THREE_DIGITS.fullmatch(numeral)
    if not doubtful:
        return fractional

    vocabulary = vocabulary_of(context.language)
    mark, well_grouped = doubtful["mark"], len(doubtful["head"]) <= 3
    thousands = Decimal(numeral.replace(mark, ""))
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
