"""The question and the answers of /undo."""

from collections.abc import Sequence
from datetime import date

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Screen, button, first_few, lines
from bot.features.expenses.views.summaries import FEW, last_change, summary
from bot.language.catalogs import Words
from domain.core.model.money import Money
from domain.expenses.model.expenses import Expense
from domain.payments.model.settlements import Settlement

# An expense before and after a change. The first is None if the change added it.
Versions = tuple[Expense | None, Expense]


def ask(
    _: Words, member_id: int, change_id: int, day: date, today: date, described: Markup
) -> Screen:
    """It is sent as a reply to the card of the change."""
    question = _(
        "The latest change of yours that I can take back is this one, from {day}. Shall I?",
        day=_.day(day, today),
    )
    undo = button(_("↩️ Undo"), "take_back", change_id)
    keep = button(_("Never mind"), "keep_change", member_id)
    return Screen(lines(question, described), [[undo, keep]])


def expenses(_: Words, who: Names, changed: Sequence[Versions], repeats: bool) -> Markup:
    return lines(
        new_schedule(_) if repeats else None,
        *(
            lines(summary(_, who, after), last_change(_, who, before, after))
            for before, after in changed[:FEW]
        ),
        "…" if len(changed) > FEW else None,
    )


def payments(_: Words, who: Names, settlements: Sequence[Settlement]) -> Markup:
    """Like payments of several members share a line."""
    alike: dict[tuple[int, Money], list[int]] = {}
    for each in settlements:
        alike.setdefault((each.recipient_id, each.amount), []).append(each.payer_id)
    shown = [
        Markup("💸 {} → {}: <b>{}</b>{}").format(
            who.listed(_, payer_ids),
            who(recipient_id),
            _.money(amount),
            f" × {len(payer_ids)}" if payer_ids[1:] else "",
        )
        for (recipient_id, amount), payer_ids in alike.items()
    ]
    return lines(*first_few(shown, FEW))


def not_for_wallets(_: Words) -> Markup:
    return _(
        "Your last change was to a wallet, which /undo leaves as it is. To withdraw an invitation, "
        "tap <b>No</b> on it. To leave: <code>/wallet leave</code>. To join again: "
        "<code>/wallet @ben</code>."
    )


def new_schedule(_: Words) -> Markup:
    return _("🔁 A new repeating expense")


def answered(_: Words) -> Screen:
    return Screen(Markup("✓ {}").format(_("↩️ Undo")), removes=True)


def done(_: Words) -> Markup:
    return _("I’ve taken that back.")


def nothing_to_undo(_: Words, *, is_reply: bool) -> Markup:
    if is_reply:
        return _("I have no change of yours to take back there.")
    return _(
        "I have no recent change of yours to take back. "
        "To undo an expense, reply to its card with /undo, or say <code>/void 12</code>."
    )


def not_yours(_: Words) -> Markup:
    return _("That change is someone else’s, or has been taken back already.")


def changed_since(_: Words, number: int) -> Markup:
    return _(
        "#{number} has been changed again since, so I left it as it is. "
        "To see it: <code>/edit {number}</code>",
        number=number,
    )


def already_undone(_: Words) -> Markup:
    return _("Your last change has been undone already.")
