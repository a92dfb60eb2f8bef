"""The plan: who should pay whom."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from bot.views.balances import all_quits, claims
from bot.views.paging import paged
from bot.views.people import Names
from bot.views.screen import Screen
from bot.views.words import Words
from domain.model.balances import Balances
from domain.model.groups import Group
from domain.model.money import Currency, Money
from domain.model.plan import Line


def plan(
    _: Words, group: Group, balances: Balances, lines: Mapping[Currency, Sequence[Line]], page: int
) -> Screen:
    who = Names(group.roster)
    body = [
        _(
            "{payer} pays {recipient} <b>{amount}</b>",
            payer=who(line.payer),
            recipient=who(line.recipient),
            amount=_.money(Money(line.minor, currency)),
        )
        for currency, its_lines in lines.items()
        for line in its_lines
    ]
    pending = claims(_, group, balances)
    if not body:
        heading = _("Nothing is left to pay for now.") if balances.nets else all_quits(_)
        return paged(_, heading, pending, page, "settle")
    footer = Markup("\n") + _("Once you have paid, say /paid.")
    return paged(_, _("<b>To settle up</b>"), body + pending, page, "settle", footer)
