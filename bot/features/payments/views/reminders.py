"""Reminders: friendly, and all that is due in one message."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Asked, Choice, Screen, button, lines
from bot.features.payments.views.tasks import buttons_for, how_to_pay
from bot.language.catalogs import Words
from domain.payments.model.reminders import Reminder
from domain.payments.model.settlements import State

# With the longest names, more reminders would not fit in one message.
MOST_IN_A_MESSAGE = 20


def message(
    _: Words,
    who: Names,
    reminders: Sequence[Reminder],
    pay_url: str | None,
) -> Screen:
    says_whose = len({reminder.member_id for reminder in reminders}) > 1
    text = lines(*(line_for(_, who, reminder) for reminder in reminders))
    rows = [row for each in reminders for row in buttons_for(_, who, each, says_whose=says_whose)]
    if pay_url:
        rows.append(how_to_pay(_, pay_url))
    pause = [button(_("😴 Snooze"), "snooze"), button(_("🔕 Mute"), "mute")]
    return Screen(text, [*rows, pause])


def sent_in_private(_: Words, who: Names, member_ids: Sequence[int]) -> Markup:
    return _("🔔 I’ve reminded {names} in private.", names=who.listed(_, member_ids))


def ask_whom(_: Words, who: Names, member_ids: Sequence[int]) -> Asked:
    text = _("Whom should I remind? You can also type <code>/nudge @ben</code>")
    return text, [Choice(who(each), str(each)) for each in member_ids]


def only_at_once(_: Words) -> Markup:
    return _(
        "I reminded nobody. <code>/nudge @ben</code> sends a reminder at once. "
        "After <code>/request @ben</code> I send them by myself."
    )


def nobody_to_remind(_: Words) -> Markup:
    return _("Nobody owes you anything or has a payment of yours to confirm.")


def nothing_to_remind_of(_: Words, who: Names, member_id: int) -> Markup:
    return _(
        "There is nothing to remind {name} of: nothing is owed, or they say it is paid.",
        name=who(member_id),
    )


def line_for(_: Words, who: Names, reminder: Reminder) -> Markup:
    facts = {
        "name": who.mention(reminder.member_id),
        "other": who(reminder.about_id),
        "amount": _.money(reminder.amount),
    }
    if not reminder.is_to_pay:
        return _("🔔 {name}, has {amount} from {other} arrived?", **facts)
    if reminder.settlement and reminder.settlement.state is State.DISPUTED:
        return _("🔔 {name}, {other} is still looking out for your {amount}.", **facts)
    return _("🔔 {name}, when you have a moment: {amount} to {other}. Thank you!", **facts)
