"""A member's own choices: autoconfirm, snooze and mute."""

from datetime import datetime

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Screen, button, lines
from bot.language.catalogs import Words, day_and_time
from domain.core.model.groups import Group
from domain.people.model.settings import SNOOZE, Option, Preferences


def menu(_: Words, group: Group, member_id: int, chosen: Preferences, now: datetime) -> Screen:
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
