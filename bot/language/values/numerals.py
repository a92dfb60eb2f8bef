"""The value of one written number, whichever marks it uses."""

import re
from decimal import Decimal

from bot.language.text.ambiguities import YES, IsThousands
from bot.language.text.typed import ParseContext
from bot.language.text.unreadable import BadNumber
from bot.language.text.vocabulary import vocabulary_of
from domain.core.model import limits
from domain.core.model.numerals import numeral_readings
from domain.core.model.refusals import AmountTooLarge

_LONGEST_CHARACTERS = 40
_ONE_MARK_THREE_DIGITS = re.compile(r"(?P<head>[1-9]\d*)(?P<mark>[.,])\d{3}")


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
