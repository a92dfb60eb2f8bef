"""Reminders: friendly, and all that is due in one message."""

from base64 import b64encode
from collections.abc import Callable, Hashable, Sequence
from hashlib import sha256
from math import ceil

from markupsafe import Markup
from telegram import InlineKeyboardButton

from bot.chat.views.names import MOST_NAMED, Names, amount_for, first_of
from bot.delivery.outbound.screen import (
    GREEN,
    RED,
    Asked,
    Choice,
    Screen,
    button,
    in_rows,
    lines,
    sentences,
)
from bot.features.payments.views.tasks import (
    SHOW_COLLECTION,
    buttons_for,
    how_to_pay,
    i_paid,
    pay_line,
    purpose,
)
from bot.language.catalogs import Words
from domain.core.model.money import Money
from domain.payments.model.reminders import Reminder
from domain.payments.model.settlements import Settlement, State

# With the longest names, more reminders would not fit in one message.
MOST_IN_A_MESSAGE = 20
# Telegram notifies no more people than this for one message.
_MOST_IN_A_SENTENCE = 50
_NAMES_FOR_ONE_REMINDER = 3
# More claims than this share one button, since each would take two rows.
_MOST_CLAIMS_APART = 2
# In a sentence about guests, whom naming does not notify.
_MOST_AMOUNTS = 4
# A button holds 64 bytes.
_MARK_CHARACTERS = 3
_MOST_MARKS = 14


def in_messages(who: Names, reminders: Sequence[Reminder]) -> list[list[Reminder]]:
    messages: list[list[Reminder]] = []
    room = 0
    for sentence in _in_sentences(who, reminders):
        size = ceil(len(_named(who, sentence)) / _NAMES_FOR_ONE_REMINDER)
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
    if _is_disputed(reminder):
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


def ask_which_guest(_: Words, who: Names, debts: Sequence[Reminder]) -> Asked:
    text = _("For whom did you pay {name}?", name=who(debts[0].about_id))
    return text, [
        Choice(amount_for(_, who(debt.member_id), 1, debt.amount), answer_for_debt(debt))
        for debt in debts
    ]


def answer_for_debt(debt: Reminder) -> str:
    return f"{debt.member_id} {debt.amount.minor}"


def no_guest_owes(_: Words, who: Names, recipient_id: int) -> Markup:
    return _("No guest has anything left to pay {name}.", name=who(recipient_id))


def ask_which_arrived(_: Words, who: Names, claims: Sequence[Settlement]) -> Asked:
    """An answer has the next state, and the claim's id and version."""
    choices: list[Choice] = []
    for claim in claims:
        facts = {"payer": who.on_button(claim.payer_id), "amount": _.money(claim.amount)}
        is_for_guest = who.roster.successor(claim.recipient_id).is_guest
        whose = f" → {who.on_button(claim.recipient_id)}" * is_for_guest
        labels = {
            State.CONFIRMED: (_("✅ Confirm {payer}’s {amount}", **facts), GREEN),
            State.DISPUTED: (_("✋ Dispute {payer}’s {amount}", **facts), RED),
        }
        choices += (
            Choice(label + whose, f"{to.value} {claim.id} {claim.version}", style)
            for to, (label, style) in labels.items()
        )
    return _("Has it arrived?"), choices


def nothing_to_answer(_: Words) -> Markup:
    return _("No payment waits for your answer.")


def nothing_to_pay(_: Words, who: Names, recipient_id: int) -> Markup:
    return _(
        "You have nothing to pay {name}, or you have said that it is paid.", name=who(recipient_id)
    )


def _mark(payer_id: int, amount: Money) -> str:
    """A short digest of one debt. The payer 0 stands for everyone in the sentence."""
    digest = sha256(f"{payer_id} {amount.minor}".encode()).digest()
    return b64encode(digest, b"-_").decode()[:_MARK_CHARACTERS]


def _in_sentences(who: Names, reminders: Sequence[Reminder]) -> list[list[Reminder]]:
    """One person's debtors share a sentence, as do claims, and a collection's equal lines."""
    claims = sum(not (each.is_to_pay or each.collection_id) for each in reminders)
    alike: dict[Hashable, list[Reminder]] = {}
    for place, each in enumerate(reminders):
        key: Hashable = "claims" if claims > _MOST_CLAIMS_APART else place
        if each.collection_id:
            key = each.collection_id, each.line and each.amount
        elif each.is_to_pay:
            key = each.about_id, each.amount.currency, _is_unreachable(who, each)
        alike.setdefault(key, []).append(each)
    parts = []
    for together in alike.values():
        called = [each for each in together if not _is_unreachable(who, each)]
        *full, last = in_rows(called, _MOST_IN_A_SENTENCE) or [[]]
        parts += [*full, [*last, *(each for each in together if _is_unreachable(who, each))]]
    return parts


def _named(who: Names, sentence: Sequence[Reminder]) -> list[int]:
    """All whom a mention notifies, and the first few of the others."""
    others = [each.member_id for each in sentence if _is_unreachable(who, each)]
    called = [each.member_id for each in sentence if not _is_unreachable(who, each)]
    return called + others[:MOST_NAMED]


def _is_unreachable(who: Names, reminder: Reminder) -> bool:
    """Whether it is the debt of a guest who is not on Telegram."""
    return reminder.is_to_pay and not who.roster.successor(reminder.member_id).is_on_telegram


def _is_disputed(reminder: Reminder) -> bool:
    return reminder.settlement is not None and reminder.settlement.state is State.DISPUTED


def _together(_: Words, who: Names, reminders: Sequence[Reminder]) -> Screen:
    first = reminders[0]
    if not first.collection_id:
        if _is_unreachable(who, first):
            return _debts_of_guests(_, who, reminders)
        return (_debts_to_one if first.is_to_pay else _claims)(_, who, reminders)
    if line := first.line:
        text = _(
            "🔔 {names}, when you have a moment: {amount} to {other} for {what}. Thank you!",
            names=first_of(_, [*map(who.mention, _named(who, reminders))], len(reminders)),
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
    recipient_id, amount = debts[0].about_id, debts[0].amount
    if all(debt.amount == amount for debt in debts):
        label, marks = i_paid(_, who, None, recipient_id, amount), _mark(0, amount)
    else:
        label = _("💸 I paid {recipient}", recipient=who.on_button(recipient_id))
        marks = "".join(_mark(debt.member_id, debt.amount) for debt in debts[:_MOST_MARKS])
    rows = [[button(label, "due", recipient_id, amount.currency.code, marks)]]
    if any(who.roster.successor(debt.member_id).is_guest for debt in debts):
        rows.append([_for_a_guest(_, debts[0])])

    disputed = [debt for debt in debts if _is_disputed(debt)]
    unpaid = [debt for debt in debts if not _is_disputed(debt)]
    text = lines(
        _please_pay(_, who, unpaid) if unpaid else None,
        _(
            "🔔 {other} is still looking out for these: {parts}.",
            other=who(recipient_id),
            parts=_by_amount(_, disputed, lambda each: who.mention(each.member_id)),
        )
        if disputed
        else None,
    )
    return Screen(text, rows)


def _please_pay(_: Words, who: Names, debts: Sequence[Reminder]) -> Markup:
    first = debts[0]
    if not debts[1:]:
        return line_for(_, who, first)
    if all(debt.amount == first.amount for debt in debts):
        return _(
            "🔔 {names}, when you have a moment: {amount} each to {other}. Thank you!",
            names=_.listed(who.mention(debt.member_id) for debt in debts),
            amount=_.money(first.amount),
            other=who(first.about_id),
        )
    return _(
        "🔔 When you have a moment, to {other}: {parts}. Thank you!",
        other=who(first.about_id),
        parts=_by_amount(_, debts, lambda each: who.mention(each.member_id)),
    )


def _debts_of_guests(_: Words, who: Names, debts: Sequence[Reminder]) -> Screen:
    by_amount = _grouped(debts, lambda debt: debt.amount)
    shown = by_amount[:_MOST_AMOUNTS]
    most = MOST_NAMED // len(shown)
    parts = [
        amount_for(
            _, who.listed(_, (d.member_id for d in alike), most), len(alike), alike[0].amount
        )
        for alike in shown
    ]
    hidden = len(debts) - sum(map(len, shown))
    text = sentences(
        _(
            "🔔 Guests still owe {other}: {parts}.",
            other=who(debts[0].about_id),
            parts=Markup(" · ").join(parts),
        ),
        _("/settle lists the rest.") if hidden else None,
    )
    return Screen(text, [[_for_a_guest(_, debts[0])]])


def _for_a_guest(_: Words, debt: Reminder) -> InlineKeyboardButton:
    return button(_("💸 Paid for a guest…"), "guest_due", debt.about_id, debt.amount.currency.code)


def _claims(_: Words, who: Names, claims: Sequence[Reminder]) -> Screen:
    """A sentence for each recipient or for each payer, whichever takes fewer."""
    to_one = _grouped(claims, lambda claim: claim.member_id)
    from_one = _grouped(claims, lambda claim: claim.about_id)
    if len(to_one) <= len(from_one):
        asked = [
            _(
                "🔔 {name}, has this arrived? From {parts}.",
                name=who.mention(theirs[0].member_id),
                parts=_by_amount(_, theirs, lambda claim: who(claim.about_id)),
            )
            for theirs in to_one
        ]
    else:
        asked = [
            _(
                "🔔 Has this arrived from {other}? {parts}.",
                other=who(theirs[0].about_id),
                parts=_by_amount(_, theirs, lambda claim: who.mention(claim.member_id)),
            )
            for theirs in from_one
        ]
    return Screen(lines(*asked), [[button(_("📬 Answer mine…"), "my_claims")]])


def _by_amount(_: Words, reminders: Sequence[Reminder], name: Callable[[Reminder], str]) -> Markup:
    return Markup(" · ").join(
        amount_for(_, _.listed(map(name, alike)), len(alike), alike[0].amount)
        for alike in _grouped(reminders, lambda each: each.amount)
    )


def _grouped(
    reminders: Sequence[Reminder], key: Callable[[Reminder], Hashable]
) -> list[list[Reminder]]:
    alike: dict[Hashable, list[Reminder]] = {}
    for each in reminders:
        alike.setdefault(key(each), []).append(each)
    return [*alike.values()]
