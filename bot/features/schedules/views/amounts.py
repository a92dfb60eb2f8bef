"""Asking how much a varying bill was."""

from collections.abc import Mapping
from datetime import date

from markupsafe import Markup

from bot.chat.views.names import MOST_NAMED, Names
from bot.delivery.outbound.screen import Asked, Choice, Screen, button, lines, shortened
from bot.features.expenses.views.summaries import summary
from bot.features.schedules.views.questions import ask_which_terms
from bot.features.schedules.views.schedules import TITLE_IN_A_LIST, who_shares
from bot.language.catalogs import Words
from domain.expenses.model.expenses import Expense, Terms


def ask(
    _: Words, who: Names, number: int, terms: Terms, today: date, *, names_sharers: bool = True
) -> Screen:
    payers = (who.mention(each.who) for each in terms.split.payers[:MOST_NAMED])
    text = lines(
        _(
            "🔁 {names}, how much was <b>{title}</b> for {day}? Reply with the amount.",
            names=_.listed(payers),
            **_facts(_, terms, today),
        ),
        who_shares(_, who, terms) if names_sharers else None,
    )
    this = number, terms.day.toordinal()
    enter = button(_("Enter the amount"), "repeat_amount", *this)
    return Screen(text, [[enter, button(_("Nothing this time"), "repeat_nothing", *this)]])


def how_to_answer(_: Words) -> Markup:
    return _("Reply with the amount, such as <code>84.20</code>")


def prompt(_: Words, terms: Terms, today: date) -> Markup:
    return lines(_("How much was {title} for {day}?", **_facts(_, terms, today)), how_to_answer(_))


def answered(
    _: Words, terms: Terms, expense_number: int | None, today: date, *, stays: bool
) -> Screen:
    """The question gives way to the expense's card. With no expense, it is the only record."""
    facts = _facts(_, terms, today)
    if expense_number is None:
        return Screen(_("🔁 Nothing to add for {title} on {day}.", **facts))
    text = _("🔁 {title} for {day} is added as #{number}.", number=expense_number, **facts)
    return Screen(text, removes=not stays)


def ask_which_reading(_: Words, who: Names, ways: Mapping[str, Terms]) -> Asked:
    return ask_which_terms(_, who, ways, _("Should I add it like this?"))


def ask_if_added(_: Words, who: Names, added: Expense) -> Asked:
    text = _("Is that this one, which is already added?\n{expense}", expense=summary(_, who, added))
    return text, [Choice(_("Yes, it is that one"), "same"), Choice(_("No, add it too"), "another")]


def _facts(_: Words, terms: Terms, today: date) -> dict[str, str]:
    title = shortened(terms.title, TITLE_IN_A_LIST) or _("expense")
    return {"title": title, "day": _.day(terms.day, today)}
