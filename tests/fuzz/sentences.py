"""What must hold for any text that is typed after /add."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cache

from bot.language.sentence.message import read_message
from bot.language.sentence.ranking import READ_ERRORS, effect_of
from bot.language.text.typed import Typed
from bot.language.text.vocabulary import languages, table
from bot.refusals import explain
from domain.core.model import limits
from domain.core.model.text import folded
from domain.expenses.model.readings import DebtReading, ExpenseReading
from domain.expenses.model.refusals import SplitRefusal
from domain.expenses.model.splits import Portion, exact_shares, round_fairly
from tests.fuzz.driver import in_time, require, without_a_part
from tests.fuzz.sentence_cases import draw
from tests.language.group import ENGLISH, GROUP, group

__all__ = ["check", "draw", "smaller"]

_MULTIPLIES = re.compile(r"[*×/÷%]|(?<![^\W\d])[xх](?![^\W\d])")
# Between digits, the kind of space says whether it parts thousands.
_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_MOST_NUMBERS = 8


def check(case):
    context = group(language=case.language, currency=case.currency)
    found = in_time(_read, case.text, context)
    _check_spacing(case.text, found, context)
    if isinstance(found, Exception):
        require(explain(ENGLISH, found, GROUP), "a refusal is worded", found)
        return f"{case.language}: refused"
    for item in (item for reading in found.readings for item in reading):
        _check_item(item, context)
    if not found.is_sure:
        return f"{case.language}: a draft"
    for item in found.readings[0]:
        _check_amount(item, case.text)
    _check_case(case.text, found, context)
    return f"{case.language}: sure"


def smaller(case):
    for words in without_a_part(case.text.split(" ")):
        if text := " ".join(words).strip():
            yield replace(case, text=text)


def _read(text, context):
    try:
        return read_message(Typed(text), context)
    except READ_ERRORS as refusal:
        return refusal


def _effects(found, context):
    if isinstance(found, Exception):
        return type(found)
    return found.is_sure, [_folded(effect_of(reading, context)) for reading in found.readings]


def _check_spacing(text, found, context):
    wide = _SPACE.sub("  ", text).replace("\n", " \r\n\n")
    other = [wide, _SPACE.sub("\N{NO-BREAK SPACE}", text), unicodedata.normalize("NFD", text)]
    changed = other[len(text) % len(other)]
    again = _read(changed, context)
    is_same = _effects(again, context) == _effects(found, context)
    require(is_same, "spacing and Unicode form change nothing", changed, found, again)


def _check_case(text, found, context):
    """A capital may make a word a name, and so a draft. It never moves money unasked."""
    changed = [text.upper(), text.lower(), text.capitalize()][len(text) % 3]
    again = _read(changed, context)
    if getattr(again, "is_sure", False):
        one, other = (effect_of(each.readings[0], context) for each in (found, again))
        require(_folded(one) == _folded(other), "case moves no money", changed, found, again)


def _folded(effect):
    """A newcomer's name is kept as it was typed, and names are compared in this form."""
    if isinstance(effect, tuple | frozenset):
        return type(effect)(map(_folded, effect))
    return folded(repr(effect))


def _check_item(item, context):
    if isinstance(item, ExpenseReading | DebtReading):
        require(item.amount, "an expense or a debt has an amount", item)
    if item.amount:
        require(0 < abs(item.amount.minor) <= limits.AMOUNT_MINOR, "an amount is in range", item)
    if not isinstance(item, ExpenseReading):
        is_debt = isinstance(item, DebtReading)
        one, other = (item.debtor, item.creditor) if is_debt else (item.payer, item.recipient)
        require(one != other, "nobody owes or pays themselves", item)
        require(not item.amount or item.amount.minor > 0, "a debt or a payment is positive", item)
        return
    named = [portion.who for portion in item.sharers]
    require(not {*named} & {*item.excluded}, "nobody both shares and is left out", item)
    rest = [who for who in context.everyone if who not in (*named, *item.excluded)]
    sharers = [*item.sharers, *map(Portion, rest if item.is_for_everyone else ())]
    for portions in (item.payers or [Portion(context.me)], sharers):
        people = [portion.who for portion in portions]
        require(len({*people}) == len(people), "nobody is listed twice", item)
        # Parts that were typed and do not add up are refused, with the gap.
        with suppress(SplitRefusal):
            shares = round_fairly(exact_shares(item.amount, portions), {}).values()
            minors = [share.minor for share in shares]
            require(sum(minors) == item.amount.minor, "the shares sum to the total", item)
            require(all(each * item.amount.minor >= 0 for each in minors), "one sign", item)


def _check_amount(item, text):
    """A sure amount is a number of the text, or a sum of some, each for up to all the members.

    Where the text multiplies, any amount may be right, so only the card's working is checked.
    """
    numbers = _numbers_in(text)
    if working := getattr(item, "working", ""):
        for price in re.findall(r"\d+[.,]\d\d(?![\d.,])(?! ×)", working):
            is_typed = _MULTIPLIES.search(text) or _values_of(price) & set().union(*numbers)
            require(is_typed, "the working has only typed prices", item)
    elif item.amount and not _MULTIPLIES.search(text) and len(numbers) <= _MOST_NUMBERS:
        amount, sums = abs(item.amount.major), {0}
        times = (-1, 0, 1, 2, 3, 4) if len(numbers) < 4 else (-1, 0, 1)
        prices = set().union(*numbers)
        if any(amount == count * price for count in _counts(item, numbers) for price in prices):
            return
        for values in numbers:
            sums = {each + count * value for each in sums for value in values for count in times}
        require(amount in sums or -amount in sums, "the amount is in the text", item, numbers)


def _counts(item, numbers):
    """What a price may be multiplied by with no working to show for it."""
    if isinstance(item, DebtReading):
        return {1}.union(*_numbers_in(item.title))
    if isinstance(item, ExpenseReading):
        return {1, len(item.payers)}
    # A repayment has no title to keep its count in.
    return {1}.union(*numbers)


def _numbers_in(text):
    """For each number, every value that it may have. This shares no code with the parser."""
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), folded(text).replace("\u200b", " "))
    # Telegram ends a mention at the comma of `@gus11,60`.
    text += " " + " ".join(re.findall(r"@\w+[.,](\d+)", text))
    words = re.findall(r"[^\W\d_]+|¢", text)
    scales = {1, *(value for word in words for value in _words("scales").get(word, ()))}
    numbers = [_values_of(each) for each in re.findall(r"[.,]?\d+(?:[.,']\d+)*", text)]
    numbers += map(_values_of, re.findall(r"(?=(?<!\d)(\d{1,3}(?: \d{3})+(?:[.,]\d+)?))", text))
    numbers += [_words("numerals")[word] for word in words if word in _words("numerals")]
    if re.search(r"\d ?[^\W\d]{0,8}[€$£]? ?\d\d\b", text):
        scales.add(Decimal("0.01"))  # 3 euros 50
    return [{value * scale for value in values for scale in scales} for values in numbers]


def _values_of(numeral):
    whole, *fraction = re.split(r"[.,](?=\d+$)", numeral)
    digits = re.sub(r"\D", "", whole)
    return {Decimal(f"0{digits}{mark}{''.join(fraction)}") for mark in ("", ".")}


@cache
def _words(name):
    values = {}
    for key, listed in table(name, *languages()).items():
        for word in listed:
            value = Decimal("0.01") if key == "1/100" else Decimal(key)
            values.setdefault(folded(word), set()).add(value)
    return values
