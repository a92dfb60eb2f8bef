"""Reminders: friendly, and all that is due in one message."""

from collections.abc import Hashable, Sequence
from math import ceil

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Asked, Choice, Screen, button, in_rows, lines
from bot.features.payments.views.tasks import (
    SHOW_COLLECTION,
    buttons_for,
    how_to_pay,
    i_paid,
    pay_line,
    purpose,
)
from bot.language.catalogs import Words
from domain.payments.model.reminders import Reminder
from domain.payments.model.settlements import State

# With the longest names, more reminders would not fit in one message.
MOST_IN_A_MESSAGE = 20
# Telegram notifies no more people than this for one message.
_MOST_IN_A_SENTENCE = 50
_NAMES_FOR_ONE_REMINDER = 3


def in_messages(reminders: Sequence[Reminder]) -> list[list[Reminder]]:
    messages: list[list[Reminder]] = []
    room = 0
    for sentence in _in_sentences(reminders):
        size = ceil(len(sentence) / _NAMES_FOR_ONE_REMINDER)
        if size > room:
            messages.append([])
            room = MOST_IN_A_MESSAGE
        messages[-1] += sentence
        room -= size
    return messages


def message(
    _: Words,
    who: Names,
    reminders: Sequence[Reminder],
    pay_url: str | None,
) -> Screen:
    says_whose = len({reminder.member_id for reminder in reminders}) > 1
    parts = [
        _together(_, who, each)
        if each[1:] or each[0].line
        else Screen(line_for(_, who, each[0]), buttons_for(_, who, each[0], says_whose=says_whose))
        for each in _in_sentences(reminders)
    ]
    text = lines(*(part.text for part in parts))
    rows = [row for part in parts for row in part.buttons]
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


def _in_sentences(reminders: Sequence[Reminder]) -> list[list[Reminder]]:
    """A collection's late payers of one amount share a sentence, and so do its claims."""
    alike: dict[Hashable, list[Reminder]] = {}
    for place, each in enumerate(reminders):
        key = (each.collection_id, each.line and each.amount) if each.collection_id else place
        alike.setdefault(key, []).append(each)
    return [part for together in alike.values() for part in in_rows(together, _MOST_IN_A_SENTENCE)]


def _together(_: Words, who: Names, reminders: Sequence[Reminder]) -> Screen:
    first = reminders[0]
    if line := first.line:
        text = _(
            "🔔 {names}, when you have a moment: {amount} to {other} for {what}. Thank you!",
            names=_.listed(who.mention(each.member_id) for each in reminders),
            amount=_.money(first.amount),
            other=who(first.about_id),
            what=purpose(_, line.is_pot, line.title),
        )
        return Screen(text, [[pay_line(i_paid(_, who, None, first.about_id, first.amount), line)]])
    text = _(
        "🔔 {name}, have the payments from {others} arrived?",
        name=who.mention(first.member_id),
        others=who.listed(_, (each.about_id for each in reminders)),
    )
    return Screen(
        text, [[button(_("📋 Show the list"), SHOW_COLLECTION, first.collection_id or 0)]]
    )
