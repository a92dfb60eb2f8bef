"""The menu of a group's settings."""

from markupsafe import Markup

from bot.chat.views.welcome import COMMON_CURRENCIES
from bot.delivery.outbound.screen import Row, Screen, button, in_rows, lines
from bot.language.catalogs import LANGUAGES, Words, language_name
from domain.core.model.groups import Group
from domain.payments.model.reminders import EVENING, MORNING


def menu(_: Words, group: Group) -> Screen:
    text = lines(
        _("⚙️ <b>Settings</b>"),
        _("Currency: <b>{currency}</b>", currency=group.currency.code)
        if group.currency
        else _("Currency: not set"),
        _("Time zone: <b>{zone}</b>", zone=group.timezone)
        if group.timezone
        else _("Time zone: not set"),
        _("Language: <b>{language}</b>", language=language_name(group.language)),
        _quiet_hours(_, group),
        "",
        _("Anyone can set these first. After that, admins change them."),
    )
    switch = _("🌙 Turn quiet hours off") if group.quiet_hours else _("🌙 Turn quiet hours on")
    rows = [
        [button(_("💱 Currency"), "currencies"), button(_("🕒 Time zone"), "timezone")],
        [button(_("🗣 Language"), "languages"), button(_("👤 My own choices"), "preferences")],
        [button(switch, "quiet_hours", int(not group.quiet_hours))],
    ]
    return Screen(text, rows)


def currencies(_: Words) -> Screen:
    offered = (button(code, "menu_currency", code) for code in COMMON_CURRENCIES)
    text = _("Pick a currency, or type it: <code>/currency CHF</code>")
    return Screen(text, [*in_rows(offered, 4), _back(_)])


def languages(_: Words) -> Screen:
    offered = (button(language_name(code), "language", code) for code in LANGUAGES)
    return Screen(_("Which language should I speak here?"), [*in_rows(offered, 2), _back(_)])


def language_set(_: Words) -> Markup:
    return _("I now speak {language} here.", language=language_name(_.language))


def _quiet_hours(_: Words, group: Group) -> Markup:
    hours = {"evening": f"{EVENING:%H:%M}", "morning": f"{MORNING:%H:%M}"}
    if not group.quiet_hours:
        return _("Quiet hours: <b>off</b>")
    if group.timezone:
        return _("Quiet hours: <b>no reminders from {evening} to {morning}</b>", **hours)
    return _("Quiet hours: {evening} to {morning}, once a time zone is set", **hours)


def _back(_: Words) -> Row:
    return [button(_("‹ Back"), "settings")]
