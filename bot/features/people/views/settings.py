"""The menus of the group's settings and of a member's preferences, and their messages."""

from collections.abc import Sequence
from datetime import datetime

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.chat.views.welcome import COMMON_CURRENCIES, currency_buttons
from bot.delivery.outbound.screen import Row, Screen, button, in_rows, lines
from bot.language.catalogs import LANGUAGES, Words, day_and_time, language_name, time_of
from domain.core.model.groups import Group, Trip
from domain.core.model.money import Currency, Money
from domain.payments.model.reminders import EVENING, MORNING
from domain.people.model.settings import SNOOZE, Option, Preferences


def ask_currency(_: Words, group: Group) -> Screen:
    if currency := group.currency:
        return _currency_picker(_, _("Amounts here are in {currency}.", currency=currency.code))
    return _currency_picker(_, _("Which currency does this group use?"))


def kept_until_currency(_: Words) -> Screen:
    return _currency_picker(_, _("Got it. I’ll add that as soon as I know your currency."))


def _currency_picker(_: Words, heading: Markup) -> Screen:
    text = lines(heading, _("Pick one, or type it: <code>/currency CHF</code>"))
    return Screen(text, currency_buttons())


def currency_first(_: Words) -> Markup:
    return _("I don’t know this group’s currency yet. Set it first: <code>/currency EUR</code>")


def currency_set(
    _: Words, currency: Currency, earlier: Currency | None, trip: Trip | None
) -> Markup:
    return lines(
        _("Amounts here are now in {currency}.", currency=currency.code),
        _("What was recorded in {currency} stays in it.", currency=earlier.code)
        if earlier and earlier != currency
        else None,
        _(
            "On the trip {trip} they are still in {code}. To change that: "
            "<code>/trip currency {currency}</code>",
            trip=trip.name,
            code=trip.currency.code,
            currency=currency.code,
        )
        if trip and trip.currency and trip.currency != currency
        else None,
    )


def ask_timezone(_: Words, group: Group) -> Markup:
    return lines(
        _("The time zone is {zone}.", zone=group.timezone) if group.timezone else None,
        _("Which time zone are you in? Reply with one, such as <code>Europe/Prague</code>."),
    )


def unknown_timezone(_: Words) -> Markup:
    return _("I don’t know that time zone. Try a big city: <code>/timezone Europe/Prague</code>")


def timezone_set(_: Words, group: Group, now: datetime) -> Markup:
    time = time_of(_, group, now)
    return _("The time zone is now {zone}, where it is {time}.", zone=group.timezone, time=time)


def ask_overpay(_: Words) -> Markup:
    return _(
        "By how much may a payment of yours go past what is owed, say to round it up? "
        "Reply with an amount, such as <code>5</code>, or <code>0</code> for not at all."
    )


def overpay_usage(_: Words) -> Markup:
    return _("Give an amount of zero or more, like this: <code>/overpay 5</code>")


def overpay_set(_: Words, who: Names, member_ids: Sequence[int], limit: Money) -> Markup:
    names = who.listed(_, member_ids)
    if not limit.minor:
        return _("For {names}, a payment may not go past what is owed.", names=names)
    return lines(
        _(
            "For {names}, a payment may go up to {amount} past what is owed.",
            names=names,
            amount=_.money(limit),
        ),
        _("The other side of the payment needs that room too."),
    )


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
        _("Monthly statement: <b>after a month with no payment</b>")
        if group.statements
        else _("Monthly statement: <b>off</b>"),
        "",
        _("Anyone can set these first. After that, admins change them."),
    )
    switch = _("🌙 Turn quiet hours off") if group.quiet_hours else _("🌙 Turn quiet hours on")
    statements = _("📬 Turn statements off") if group.statements else _("📬 Turn statements on")
    rows = [
        [button(_("💱 Currency"), "currencies"), button(_("🕒 Time zone"), "timezone")],
        [button(_("🗣 Language"), "languages"), button(_("👤 My own choices"), "preferences")],
        [button(switch, "quiet_hours", int(not group.quiet_hours))],
        [button(statements, "statements", int(not group.statements))],
    ]
    return Screen(text, rows)


def currency_menu(_: Words) -> Screen:
    offered = (button(code, "menu_currency", code) for code in COMMON_CURRENCIES)
    text = _("Pick a currency, or type it: <code>/currency CHF</code>")
    return Screen(text, [*in_rows(offered, 4), _back(_)])


def language_menu(_: Words) -> Screen:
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


def preferences_menu(
    _: Words, group: Group, member_id: int, chosen: Preferences, now: datetime
) -> Screen:
    """Each button names the choice that it makes, so a double tap does not flip it back."""
    name = Names(group.roster)(member_id)
    text = lines(
        _("👤 <b>{name}’s own choices</b>", name=name),
        "",
        autoconfirm(_, name, chosen),
        "",
        reminders(_, group, chosen, now),
    )
    snooze = _.ngettext("😴 Snooze {count} day", "😴 Snooze {count} days", SNOOZE.days)
    choices = [
        {Option.ASK: _("Ask me about each payment")}
        if chosen.autoconfirm
        else {Option.AUTOCONFIRM: _("Accept payments automatically")},
        {Option.REMIND: _("🔔 Remind me again")}
        if chosen.muted or chosen.snooze_end(now)
        else {Option.SNOOZE: snooze, Option.MUTE: _("🔕 Mute")},
    ]
    rows = [[button(row[choice], "prefer", member_id, choice) for choice in row] for row in choices]
    return Screen(text, [*rows, [button(_("‹ Group settings"), "settings")]])


def autoconfirm(_: Words, name: str, chosen: Preferences) -> Markup:
    if chosen.autoconfirm:
        return _(
            "Autoconfirm is on: a payment to {name} counts as soon as it is reported. "
            "I tell {name} of each, and they can undo one that never arrives.",
            name=name,
        )
    return _("Autoconfirm is off: a payment counts once {name} confirms it.", name=name)


def reminders(_: Words, group: Group, chosen: Preferences, now: datetime) -> Markup:
    if chosen.muted:
        return _("Reminders are muted in this group.")
    if until := chosen.snooze_end(now):
        return _("Reminders are snoozed until {moment}.", moment=day_and_time(_, group, until))
    return _("Reminders are on.")


def paused(_: Words, group: Group, chosen: Preferences, now: datetime) -> Markup:
    return lines(reminders(_, group, chosen, now), _("To change that, say /snooze in the group."))


def on_or_off(_: Words) -> Markup:
    return _("Say <code>/autoconfirm on</code> or <code>/autoconfirm off</code>.")


def pause_usage(_: Words) -> Markup:
    return _(
        "Each of you chooses for their own reminders: <code>/mute on</code>, "
        "<code>/snooze 5 days</code> or /unmute."
    )
