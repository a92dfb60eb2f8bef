"""What cannot be read is refused with its cause."""

import re

import pytest

from bot.language.sentence.message import read_correction, read_message
from bot.language.text import unreadable as no
from bot.language.text.typed import Typed
from bot.refusals import explain
from domain.core.model import refusals
from tests.language.group import ENGLISH, GROUP, add, group

REFUSED = [
    ("", no.NoAmount),
    ("pizza", no.NoAmount),
    ("NaN pizza", no.NoAmount),
    ("1e5 pizza", no.NoAmount),
    ("12½ pizza", no.NoAmount),
    ("12€50 pizza", no.BadNumber),
    ("3O+12 pizza", no.BadNumber),
    ("I owe Ben 5", no.NotAnExpense),
    ("1,2,3 pizza", no.BadNumber),
    ("1.659.84 rent", no.BadNumber),
    ("30/0 pizza", no.DivisionByZero),
    ("+".join(["1"] * 51), no.SumTooLong),
    ("30 = 35 taxi", no.UnequalAmounts),
    ("30 " + "a" * 201, no.TitleTooLong),
    ("30 bus #" + "a" * 33, no.CategoryTooLong),
    ("30 bus @" + "a" * 65, no.NameTooLong),
    ("30 a\n" * 31, no.TooManyLines),
    ("30 lunch for me=12 @ana=8", no.NamedTwice),
    ("30 lunch for @ben except @ben", no.NamedTwice),
    ("30 lunch for @ben=lots", no.BadPart),
    ("30 lunch for @ben=-5", no.BadPart),
    ("30 lunch for @ben x1001", no.BadPart),
    ("30 lunch except @ben=5", no.BadPart),
    ("30 bus on 2026-02-30", no.BadDate),
    ("30 bus on 31 june", no.BadDate),
    ("30 bus yesterday on 3 july", no.TwoDates),
    ("30 power from 2026-03-31 to 2026-01-01", no.BackwardPeriod),
    ("30 power from 2006-01-01 to 2026-01-01", no.PeriodTooLong),
    ("30 pizza\nbeer", no.BadLine),
    ("0 pizza", refusals.AmountIsZero),
    ("100/3 pizza", refusals.TooManyDecimals),
    ("12.5 jpy gum", refusals.TooManyDecimals),
    ("9" * 20 + " yacht", refusals.AmountTooLarge),
    ("9" * 4000, refusals.AmountTooLarge),
    ("9" * 30 + ".913 yacht", refusals.AmountTooLarge),
    ("30 XAU bar", refusals.UnknownCurrency),
    ("₿1 pizza", refusals.UnknownCurrency),
    ("€30 usd taxi", refusals.MixedCurrencies),
    ("30 lunch for @ben=12 usd", refusals.MixedCurrencies),
]


@pytest.mark.parametrize(("text", "refusal"), REFUSED, ids=lambda value: str(value)[:40])
def test_a_refusal_has_its_cause(text, refusal):
    with pytest.raises(refusal):
        add(text)


def test_a_correction_must_change_something():
    with pytest.raises(no.NothingToChange):
        read_correction(Typed(" - "), group())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("beer", "an amount"),
        ("1.2345 beer", "decimals"),
        ("0 beer", "zero"),
        ("1 btc", "BTC"),
        ("€1 usd", "USD"),
        ("9" * 20, "too large"),
    ],
)
def test_a_fault_among_several_lines_names_its_line(line, cause):
    with pytest.raises(no.BadLine) as caught:
        add(f"30 pizza\n\n{line}\n5 tip")
    text = explain(ENGLISH, caught.value, GROUP)
    assert f"line 2: “{line}”" in text
    assert cause in text


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("30 pizza", no.NoCurrency),
        ("1.500 pizza", no.NoCurrency),
        ("€5 tip\n30 pizza", no.NoCurrency),
        ("1,2,3 pizza", no.BadNumber),
        ("30 pizza on 31 june", no.BadDate),
        ("30 pizza\nbeer", no.BadLine),
    ],
)
def test_a_missing_currency_is_the_last_fault_to_be_named(text, refusal):
    with pytest.raises(refusal):
        add(text, context=group(currency=None))


def test_a_typed_currency_needs_no_default():
    assert add("€30 pizza @ben=10", context=group(currency=None)) == (
        "30.00 EUR | pizza | with Ben=1000"
    )


@pytest.mark.parametrize("kind", no.Unreadable.__subclasses__(), ids=lambda kind: kind.__name__)
def test_every_refusal_is_worded_with_an_example_that_works(kind):
    facts = {"typed": "<i>", "name": "<i>", "number": 2, "most": 2, "cause": no.NoAmount()}
    text = explain(ENGLISH, kind(*(facts[field] for field in kind.__match_args__)), GROUP)
    assert "<code>" in text
    assert "<i>" not in text
    for example in re.findall("<code>/add (.*?)</code>", text):
        assert read_message(Typed(example), group()).is_sure
