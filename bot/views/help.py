"""The help and the command menu."""

from markupsafe import Markup

from bot.views.screen import lines, plain
from bot.views.words import Words


def by_example(_: Words) -> Markup:
    return lines(
        _("<b>Add what you spend</b>"),
        _("<code>/add 30 pizza</code> – I paid, everyone shares"),
        _("<code>/add 30 taxi with @ben</code> – just the two of us"),
        _("<code>/add 30 tickets for @ben @cleo</code> – only they share"),
        _("<code>/add 30 wine except @cleo</code> – all but Cleo"),
        _("<code>/add 850 czk lunch by @ben</code> – Ben paid, in another currency"),
        _("<code>/void 12</code> – take expense 12 back"),
        "",
        _("<b>See where you stand</b>"),
        _("/balance · /history · /settle for who pays whom"),
        "",
        _("<b>Pay each other back</b>"),
        _("<code>/paid @ana 10</code> – it counts once Ana confirms"),
        _("<code>/received @ben 10</code> – Ben paid me"),
        _("<code>/request @ben</code> – ask to be paid; /nudge reminds"),
        "",
        _("<b>The group</b>"),
        "/join · /leave · /members · /guest · /currency · /timezone · /overpay · /export",
    )


def menu(_: Words) -> list[tuple[str, str]]:
    descriptions = {
        "add": _("Add an expense"),
        "balance": _("Who owes and who is owed"),
        "settle": _("Who should pay whom"),
        "paid": _("Say that you paid someone back"),
        "history": _("Past expenses"),
        "settings": _("Currency, time zone and more"),
        "help": _("What I can do, by example"),
    }
    return [(command, plain(description)) for command, description in descriptions.items()]
