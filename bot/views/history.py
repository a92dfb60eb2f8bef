"""The list of expenses."""

from collections.abc import Sequence
from datetime import date

from markupsafe import Markup

from bot.views.expenses import summary
from bot.views.people import Names
from bot.views.screen import Screen, button, lines
from bot.views.words import Words
from domain.model.expenses import Expense


def page(_: Words, who: Names, expenses: Sequence[Expense], today: date) -> Screen:
    if not expenses:
        return Screen(_("Nothing here yet. Add an expense like this: <code>/add 30 pizza</code>"))
    body = [
        Markup("{} · {}").format(summary(_, who, expense), _.day(expense.terms.day, today))
        for expense in expenses
    ]
    oldest = expenses[-1].number
    buttons = [[button(_("Older ›"), "history", oldest)]] if oldest > 1 else []
    return Screen(lines(_("<b>Expenses, newest first</b>"), *body), buttons)
