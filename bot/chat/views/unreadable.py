"""Why a typed text could not be read, each with an example that can be."""

from markupsafe import Markup

from bot.delivery.outbound.screen import lines, shortened
from bot.language.catalogs import Words
from bot.language.text import unreadable
from domain.core.model import limits
from domain.core.model.groups import Group

_QUOTE_CHARACTERS = 60


def bad_line(_: Words, refusal: unreadable.BadLine, cause: Markup) -> Markup:
    heading = _(
        "Nothing was added, because of line {number}: “{typed}”",
        number=refusal.number,
        typed=quoted(refusal.typed),
    )
    return lines(heading, cause)


def explain(_: Words, refusal: unreadable.Unreadable, group: Group) -> Markup:
    match refusal:
        case unreadable.NoAmount():
            return _(
                "I can’t find an amount. Put it in digits, apart from the other words: "
                "<code>/add 30 pizza</code>"
            )
        case unreadable.NoCurrency():
            return _("This group has no currency yet. Set one first: <code>/currency EUR</code>")
        case unreadable.BadNumber(typed=typed):
            return _(
                "I can’t read “{typed}” as a number. Write it like <code>12.50</code> or "
                "<code>1659.84</code>",
                typed=quoted(typed),
            )
        case unreadable.DivisionByZero():
            return _("That sum divides by zero. One that works: <code>90/3</code>")
        case unreadable.SumTooLong():
            return _(
                "A sum can have up to {limit} numbers. Give the total instead: "
                "<code>/add 30 snacks</code>",
                limit=limits.ARITHMETIC_TERMS,
            )
        case unreadable.NotAnExpense():
            return _(
                "That reads as a debt or a repayment, and I need an expense here. Send it by "
                "itself: <code>/add Ben owes me 10</code>"
            )
        case unreadable.UnequalAmounts(typed=typed):
            return _(
                "The two sides of “{typed}” differ, but are in one currency. To record what "
                "a card was charged: <code>/add 850 czk = 35.12 eur taxi</code>",
                typed=quoted(typed),
            )
        case unreadable.SecondAmount():
            return _("I see more than one number. Give just the amount: <code>@ana 10</code>")
        case unreadable.UnknownPerson(typed=typed):
            return _(
                "I don’t know who “{typed}” is. Use their @username or first name, or add "
                "them first: <code>/guest Gus</code>",
                typed=quoted(typed),
            )
        case unreadable.SecondPerson():
            return _("That names more than one person. Take one at a time: <code>@ana 10</code>")
        case unreadable.NamedTwice(name=name):
            return _(
                "{name} is named twice, in ways that disagree. Name each person once: "
                "<code>/add 30 lunch for @ben=12 me</code>",
                name=name,
            )
        case unreadable.BadPart(typed=typed):
            return _(
                "I can’t use “{typed}” as someone’s part. Someone who shares can have an amount "
                "(<code>@ben=12</code>), a percent (<code>@ben=40%</code>), a weight up to "
                "{limit} (<code>@ben x2</code>) or an extra (<code>@ben +14</code>).",
                typed=quoted(typed),
                limit=limits.WEIGHT,
            )
        case unreadable.BadDate(typed=typed):
            return _(
                "I can’t find “{typed}” in the calendar. Write a day like <code>3 july</code> "
                "or <code>2026-07-03</code>",
                typed=quoted(typed),
            )
        case unreadable.BadPeriod():
            return _(
                "I can’t tell which days you mean. Write them like <code>3-24 feb</code> or "
                "<code>2026-02-03 to 2026-02-24</code>"
            )
        case unreadable.BackwardPeriod():
            return _(
                "Those days end before they start. Put the earlier one first: "
                "<code>from 2026-02-03 to 2026-02-24</code>"
            )
        case unreadable.PeriodTooLong():
            return _(
                "A period can have up to {limit} days. Check the years: "
                "<code>from 2026-02-03 to 2026-02-24</code>",
                limit=_.number(limits.PERIOD_DAYS),
            )
        case unreadable.TwoDates():
            return _("That has two different dates. Keep one: <code>/add 30 bus on 3 july</code>")
        case unreadable.TooManyLines():
            return _(
                "One message can hold up to {limit} expenses. Send the rest after another "
                "<code>/add</code>",
                limit=limits.EXPENSES_PER_MESSAGE,
            )
        case unreadable.NothingToChange():
            return _(
                "Say what should change, such as the amount or the title: "
                "<code>/edit 12 35 pizza</code>"
            )
        case unreadable.TitleTooLong():
            return _(
                "A title can have up to {limit} characters. A word or two will do: "
                "<code>/add 30 pizza</code>",
                limit=limits.TITLE_CHARACTERS,
            )
        case unreadable.SearchTooLong(most=most):
            return _(
                "A search can have up to {limit} characters: <code>/history pizza</code>",
                limit=most,
            )
        case unreadable.NoteTooLong():
            return _("That is too long. The person and the amount will do: <code>@ana 10</code>")
        case unreadable.CategoryTooLong():
            return _(
                "A category can have up to {limit} characters: <code>/add 30 bus #transport</code>",
                limit=limits.CATEGORY_CHARACTERS,
            )
        case unreadable.NameTooLong():
            return _(
                "A name can have up to {limit} characters, like <code>@ana</code>",
                limit=limits.NAME_CHARACTERS,
            )
    raise NotImplementedError(type(refusal).__name__)


def quoted(typed: str) -> str:
    return shortened(typed, _QUOTE_CHARACTERS)
