"""Reminders: friendly, and all that is due in one message."""

from base64 import b64encode
from collections.abc import Hashable, Sequence
from hashlib import sha256
from math import ceil

from markupsafe import Markup

from bot.chat.views.names import Names, amount_for
from bot.delivery.outbound.screen import Asked, Choice, Screen, button, in_rows, lines
from bot.features.payments.views.tasks import (
    SHOW_COLLECTION,
    buttons_for,
    how_to_pay,
    i_paid,
    pay_line,
    purpose,
    short_name,
)
from bot.language.catalogs import Words
from domain.core.model.money import Money
from domain.payments.model.reminders import Reminder
from domain.payments.model.settlements import State

# With the longest names, more reminders would not fit in one message.
MOST_IN_A_MESSAGE = 20
# Telegram notifies no more people than this for one message.
_MOST_IN_A_SENTENCE = 50
_NAMES_FOR_ONE_REMINDER = 3
# A button holds 64 bytes.
_MARK_CHARACTERS = 3
_MOST_MARKS = 14


def in_messages(who: Names, reminders: Sequence[Reminder]) -> list[list[Reminder]]:
    messages: list[list[Reminder]] = []
    room = 0
    for sentence in _in_sentences(who, reminders):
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
        for each in _in_sentences(who, reminders)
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


def was_shown(marks: str, debt: Reminder) -> bool:
    """Whether the sentence whose shared button carries these marks asked for this very amount."""
    shown = {"".join(mark) for mark in in_rows(marks, _MARK_CHARACTERS)}
    return not shown.isdisjoint({_mark(0, debt.amount), _mark(debt.member_id, debt.amount)})


def ask_if_paid(_: Words, who: Names, debt: Reminder) -> Asked:
    text = _(
        "You now owe {name} {amount}. Is that what you paid? If not, use /paid.",
        name=who(debt.about_id),
        amount=_.money(debt.amount),
    )
    return text, [Choice(i_paid(_, who, None, debt.about_id, debt.amount), str(debt.amount.minor))]


def nothing_to_pay(_: Words, who: Names, recipient_id: int) -> Markup:
    return _(
        "You have nothing to pay {name}, or you have said that it is paid.", name=who(recipient_id)
    )


def _mark(payer_id: int, amount: Money) -> str:
    """A short digest of one debt. The payer 0 stands for everyone in the sentence."""
    digest = sha256(f"{payer_id} {amount.minor}".encode()).digest()
    return b64encode(digest, b"-_").decode()[:_MARK_CHARACTERS]


def _in_sentences(who: Names, reminders: Sequence[Reminder]) -> list[list[Reminder]]:
    """One person's debtors share a sentence, as do a collection's claims and its equal lines.

    A guest's debt keeps its own button, since someone else taps it.
    """
    alike: dict[Hashable, list[Reminder]] = {}
    for place, each in enumerate(reminders):
        key: Hashable = place
        is_disputed = each.settlement and each.settlement.state is State.DISPUTED
        if each.collection_id:
            key = each.collection_id, each.line and each.amount
        elif each.is_to_pay and not (is_disputed or who.roster.successor(each.member_id).is_guest):
            key = each.about_id, each.amount.currency
        alike.setdefault(key, []).append(each)
    return [part for together in alike.values() for part in in_rows(together, _MOST_IN_A_SENTENCE)]


def _together(_: Words, who: Names, reminders: Sequence[Reminder]) -> Screen:
    first = reminders[0]
    if not first.collection_id:
        return _debts_to_one(_, who, reminders)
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


def _debts_to_one(_: Words, who: Names, debts: Sequence[Reminder]) -> Screen:
    """One button serves them all. Whoever's mark does not fit into it is asked when they tap."""
    by_amount: dict[Money, list[Markup]] = {}
    for debt in debts:
        by_amount.setdefault(debt.amount, []).append(who.mention(debt.member_id))
    recipient_id, amount = debts[0].about_id, debts[0].amount
    if len(by_amount) == 1:
        text = _(
            "🔔 {names}, when you have a moment: {amount} each to {other}. Thank you!",
            names=_.listed(by_amount[amount]),
            amount=_.money(amount),
            other=who(recipient_id),
        )
        label, marks = i_paid(_, who, None, recipient_id, amount), _mark(0, amount)
    else:
        parts = (
            amount_for(_, _.listed(names), len(names), each) for each, names in by_amount.items()
        )
        text = _(
            "🔔 When you have a moment, to {other}: {parts}. Thank you!",
            other=who(recipient_id),
            parts=Markup(" · ").join(parts),
        )
        label = _("💸 I paid {recipient}", recipient=short_name(who, recipient_id))
        marks = "".join(_mark(debt.member_id, debt.amount) for debt in debts[:_MOST_MARKS])
    return Screen(text, [[button(label, "due", recipient_id, amount.currency.code, marks)]])
