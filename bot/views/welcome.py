"""The welcome card."""

from telegram import InlineKeyboardButton

from bot.views.people import Names
from bot.views.screen import Screen, button, in_rows, lines
from bot.views.words import Words
from domain.model.groups import Group

COMMON_CURRENCIES = ("EUR", "USD", "GBP", "INR", "BRL", "RUB", "CAD", "AUD")


def card(_: Words, group: Group) -> Screen:
    active = [member.id for member in group.roster.active]
    who = _("In so far: {names}.", names=Names(group.roster).listed(_, active)) if active else None
    if group.currency:
        next_step = _(
            "Amounts are in {currency}. Add an expense like this: <code>/add 30 pizza</code>",
            currency=group.currency.code,
        )
    else:
        next_step = _("Then pick your currency, or type it: <code>/currency CHF</code>")
    text = lines(
        _("👋 <b>I’m Quits.</b> I keep track of who owes whom here."),
        "",
        _("Tap <b>I'm in</b> if you share this group’s expenses."),
        who,
        "",
        next_step,
    )
    choose_currency = [] if group.currency else currency_buttons()
    return Screen(text, [[button(_("🙋 I'm in"), "join")], *choose_currency])


def currency_buttons() -> list[list[InlineKeyboardButton]]:
    return in_rows((button(code, "currency", code) for code in COMMON_CURRENCIES), 4)
