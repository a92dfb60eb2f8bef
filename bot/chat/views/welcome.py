"""The welcome card."""

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Screen, button, in_rows, lines, sentences
from bot.language.catalogs import LANGUAGES, Words, language_name
from domain.core.model.groups import Group

COMMON_CURRENCIES = ("EUR", "USD", "GBP", "INR", "BRL", "RUB", "CAD", "AUD")


def card(_: Words, group: Group, hint_username: str | None = None) -> Screen:
    """`hint_username` is the bot's own, and is given if privacy mode may hide commands from it."""
    active = [member.id for member in group.roster.active]
    who = _("In so far: {names}.", names=Names(group.roster).listed(_, active)) if active else None
    if group.currency:
        currency = _("Amounts are in {currency}.", currency=group.currency.code)
    else:
        currency = _("Then pick your currency, or type it: <code>/currency CHF</code>")
    text = lines(
        _("👋 <b>I’m Quits.</b> Tell me what you paid, and I’ll keep track of who owes whom."),
        _("Try <code>/add 30 pizza</code>, then /balance. /help has more."),
        sentences(_("Tap <b>I'm in</b> if you share this group’s expenses."), currency),
        who,
        _privacy_hint(_, hint_username) if hint_username else None,
    )
    choose_currency = [] if group.currency else currency_buttons()
    # Each in its own words, for whoever cannot read this card.
    others = " · ".join(language_name(code) for code in LANGUAGES if code != _.language)
    choose_language = [button(f"🗣 {others}", "other_language")]
    return Screen(text, [[button(_("🙋 I'm in"), "join")], *choose_currency, choose_language])


def currency_buttons() -> list[list[InlineKeyboardButton]]:
    return in_rows((button(code, "currency", code) for code in COMMON_CURRENCIES), 4)


def _privacy_hint(_: Words, bot_username: str) -> Markup:
    return _(
        "⚠️ Telegram’s privacy mode hides mentions, captions and some plain commands from me. To "
        'mend that, <a href="{link}">make me an admin</a>; I need no rights. Until then, reply to '
        "my messages, or add my name: <code>/add@{bot} 30 pizza</code>",
        link=add_link(bot_username),
        bot=bot_username,
    )


def add_link(bot_username: str, *, as_admin: bool = True) -> str:
    """As an admin the bot sees every message, but then the app lists only the user's own groups."""
    return f"https://t.me/{bot_username}?startgroup=new{'&admin=manage_chat' * as_admin}"
