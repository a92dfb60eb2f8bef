from contextlib import suppress
from dataclasses import replace
from gettext import NullTranslations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.chat.views.ambiguities import question_for
from bot.language.catalogs import Words
from bot.language.commands.bill import read_bill
from bot.language.commands.payment import read_payment
from bot.language.commands.people import read_people
from bot.language.commands.search import read_search
from bot.language.sentence.message import read_correction, read_expenses, read_message
from bot.language.text.ambiguities import Ambiguous, WhichCurrency
from bot.language.text.typed import Typed
from bot.language.text.unreadable import Unreadable
from bot.language.values.amounts import read_currency, read_money, read_number
from bot.language.values.dates import read_period, read_span
from bot.refusals import explain
from domain.core.model import limits
from domain.core.model.members import Member
from domain.core.model.money import ISO_CURRENCIES, Money
from domain.core.model.refusals import MoneyRefusal
from domain.expenses.model.refusals import BillRefusal
from tests.language.group import ENGLISH, GROUP, group, read_day

LANGUAGES = ["en", "es", "ru", "pt_BR"]
PIECES = [
    "30", "2", "12,50", "1.500", "100", "03/07", "2026-07-03", "29 feb", "july", "friday", "k",
    "yesterday", "@ben", "@bne", "@gus", "Ben", "Alex", "Gus", "me", "all", "drinkers", "with",
    "for", "except", "by", "paid", "and", "on", "from", "to", "con", "с", "pizza", "#tag", "€", "$",
    "czk", "won", "=", "+", "-", "*", "/", "x", "%", "(", ")", ",", "\n", "²", "٣", "🚕", "<",
    "tip", "10%", "total",
]  # fmt: skip
TEXTS = st.lists(
    st.tuples(st.sampled_from(PIECES) | st.text(max_size=2), st.sampled_from([" ", " ", ""])),
    max_size=9,
).map(lambda pieces: "".join(piece + space for piece, space in pieces))
PARSERS = [
    *(
        lambda text, context, read=read: read(Typed(text), context)
        for read in (read_message, read_expenses, read_correction, read_payment, read_people)
    ),
    lambda text, context: read_bill(Typed(f"{text}\ntea 3\n{text}").lines(), context, _likeliest),
    lambda text, context: read_search(Typed(text), context, []),
    *(read_money, read_number, read_currency, read_day, read_period, read_span),
]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_amount_that_the_bot_writes_can_be_typed_back(language):
    words, random = Words(language, NullTranslations()), Random(7)
    unasked = group(language=language)
    for currency in ISO_CURRENCIES.values():
        for digits in (1, 3, 4, 5, 6, 7, 9, 15):
            size = random.randint(10 ** (digits - 1), min(10**digits, limits.AMOUNT_MINOR))
            amount = Money(size * random.choice([1, -1]), currency)
            for text in {words.money(amount), words.typed_money(amount)}:
                context = unasked
                try:
                    read = read_money(text, context)
                except WhichCurrency as question:
                    context = replace(context, answers={question.key: currency.code})
                    read = read_money(text, context)
                assert read == amount, text
                if digits == 7:
                    assert read_expenses(Typed(f"{text} pizza"), context)[0].amount == amount, text


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(TEXTS, st.sampled_from(LANGUAGES), st.sampled_from(["EUR", "JPY", None]), st.randoms())
def test_any_text_ends_in_a_value_or_a_worded_refusal(text, language, currency, random):
    for parse in PARSERS:
        context = group(Member(5, "Alex"), Member(6, "Alex"), language=language, currency=currency)
        with suppress(MoneyRefusal, BillRefusal):
            while question := _question_from(parse, text, context):
                assert question.key not in context.answers
                _, choices = question_for(ENGLISH, question)
                assert len({choice.label for choice in choices}) == len(question.answers)
                answer = random.choice(choices).answer
                context = replace(context, answers={**context.answers, question.key: answer})


def _likeliest(_line, roles):
    return roles[0]


def _question_from(parse, text, context):
    try:
        parse(text, context)
    except Ambiguous as question:
        return question
    except Unreadable as refusal:
        assert "<code>" in explain(ENGLISH, refusal, GROUP)  # noqa: PT017
    return None
