"""A group to type in, and short ways to say what was understood."""

from dataclasses import replace
from datetime import date

from bot.chat.views.ambiguities import question_for
from bot.language.catalogs import words_in
from bot.language.sentence.message import read_expenses
from bot.language.text.ambiguities import Ambiguous
from bot.language.text.line import TokenLine
from bot.language.text.typed import ParseContext, Typed
from bot.language.text.unreadable import BadDate
from bot.language.text.vocabulary import Term
from bot.language.values.date_candidates import scan_date
from bot.language.values.dates import choose_dates, days_of
from domain.core.model.groups import Group
from domain.core.model.members import Member, Newcomer, Roster
from domain.core.model.money import ISO_CURRENCIES

ENGLISH = words_in("en")
EUR = ISO_CURRENCIES["EUR"]
ANA = Member(1, "Ana", "ana", 101)
BEN = Member(2, "Ben", "ben", 102)
CLEO = Member(3, "Cleo", "cleo", 103)
DEV = Member(4, "Dev Patel", "dev", 104)
GROUP = Group(1, Roster([ANA, BEN, CLEO, DEV]))
# A Friday.
TODAY = date(2026, 7, 10)


def group(*more, currency="EUR", **changes):
    """Ana is typing."""
    context = ParseContext(
        roster=Roster([ANA, BEN, CLEO, DEV, *more]),
        me=ANA,
        currency=ISO_CURRENCIES.get(currency),
        currencies=ISO_CURRENCIES,
        language="en",
        today=TODAY,
        teams={"drinkers": (BEN.id, DEV.id)},
    )
    return replace(context, **changes)


def tapping(parse, context, *labels):
    """Parses as the bot does, tapping the button that starts with each label in turn."""
    for label in labels:
        try:
            parse(context)
        except Ambiguous as question:
            _, choices = question_for(ENGLISH, question)
            tapped = [choice for choice in choices if choice.label.startswith(label)]
            assert tapped, f"no {label} among {choices}"
            context = replace(context, answers={**context.answers, question.key: tapped[0].answer})
        else:
            raise AssertionError(f"nothing was asked before {label}")
    return parse(context)


def add(text, *labels, context=None, picks=()):
    readings = tapping(lambda c: read_expenses(Typed(text, picks), c), context or group(), *labels)
    return "\n".join(map(told, readings))


def read_day(text, context, *, future=False):
    """A text that is one day, read by the steps that find a day in a sentence."""
    line = TokenLine(Typed(text), context)
    found = scan_date(line, line.skip(Term.ON, 0))
    if not (found and found.is_a_day and line.ends_by(found.end)):
        raise BadDate(text)
    return choose_dates(text, days_of(found, text, context.today, future=future), context).first


def told(reading):
    """A reading on one line, such as `30.00 EUR | taxi | with Ben, Cleo`."""
    how = "with" if reading.with_payer else "for"
    period = reading.period
    parts = (
        reading.amount and shown(reading.amount),
        reading.original and f"was {shown(reading.original)}",
        reading.title,
        reading.payers and "by " + ", ".join(map(_portion, reading.payers)),
        reading.everyone and "everyone",
        reading.sharers and f"{how} " + ", ".join(map(_portion, reading.sharers)),
        reading.excluded and "except " + ", ".join(map(_name, reading.excluded)),
        reading.day and f"on {reading.day}",
        period and f"{period.first} to {period.last}",
        reading.category and f"#{reading.category}",
    )
    return " | ".join(filter(None, parts))


def shown(money):
    return f"{money.major} {money.currency.code}"


def _name(person):
    return f"new {person.name}" if isinstance(person, Newcomer) else person.name


def _portion(portion):
    """Exact amounts and extras are in minor units."""
    return (
        _name(portion.who)
        + ("" if portion.exact_minor is None else f"={portion.exact_minor}")
        + ("" if portion.percent is None else f"={portion.percent}%")
        + ("" if portion.weight is None else f" x{portion.weight}")
        + (f" {portion.extra_minor:+}" if portion.extra_minor else "")
    )
