"""Messages about receipts."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Screen, button
from bot.features.expenses.views.summaries import numbered, summary
from bot.language.catalogs import Words
from domain.expenses.model.expenses import Expense


def kept(_: Words, numbers: Sequence[int]) -> Markup:
    return _("📎 Kept as the receipt for {numbers}.", numbers=numbered(_, numbers))


def caption(_: Words, who: Names, expense: Expense, place: int, count: int) -> Screen:
    more = [[button(_("Next receipt ›"), "receipt", expense.number, place + 1)]]
    return Screen(
        Markup("📎 {}").format(summary(_, who, expense)), more if place + 1 < count else []
    )
