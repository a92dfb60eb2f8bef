"""Messages about leaving an expense with Not me."""

from collections.abc import Sequence
from hashlib import sha256

from markupsafe import Markup

from bot.chat.views.names import Names, first_of
from bot.delivery.outbound.screen import Screen, button, lines
from bot.features.expenses.views.summaries import label
from bot.language.catalogs import Words
from domain.core.model.money import Money
from domain.expenses.model.expenses import Expense

MOST_ASKED = 5
# Each has a row of buttons. The rest show as these are answered.
MOST_APART = 10
# Telegram notifies no more people than this for one message.
MOST_TOLD = 50


def you_are_out(_: Words, expense: Expense) -> Markup:
    if expense.terms.split.debt:
        return _("That debt no longer counts.")
    return _("You no longer share it.")


def open_its_card(_: Words) -> Markup:
    return _("Tap the number of the one that you mean, and then <b>Not me</b> on its own card.")


def payer_is_asked(_: Words) -> Markup:
    return _("People may have counted on this one, so I’ve asked whoever paid.")


def ask_payer(_: Words, who: Names, expense: Expense, member_ids: Sequence[int]) -> Screen:
    if member_ids[1:]:
        about = ("objections", expense.number, digest(member_ids))
        apart = [button(_("One by one…"), "objections_apart", expense.number)]
    else:
        about, apart = ("objection", expense.number, str(member_ids[0])), []
    keep = _("Keep the debt") if expense.terms.split.debt else _("Keep them in")
    row = [button(_("✅ Agree"), *about, 1), button(keep, *about, 0), *apart]
    return Screen(_question(_, who, expense, member_ids), [row])


def ask_apart(_: Words, who: Names, expense: Expense, member_ids: Sequence[int]) -> Screen:
    if not member_ids[1:]:
        return ask_payer(_, who, expense, member_ids)
    rows = [
        [
            button(_("✅ Agree: {name}", name=who(each)), "objection", expense.number, each, 1),
            button(_("Keep {name} in it", name=who(each)), "objection", expense.number, each, 0),
        ]
        for each in member_ids[:MOST_APART]
    ]
    return Screen(_question(_, who, expense, member_ids), rows)


def digest(member_ids: Sequence[int]) -> str:
    """Stands for them in a button, which holds only 64 bytes."""
    return sha256(" ".join(map(str, sorted(member_ids))).encode()).hexdigest()[:12]


def objectors_changed(_: Words) -> Markup:
    return _("That question has just changed. Please look at it again.")


def asked_below(_: Words) -> Screen:
    return Screen(_("Asked again below."), removes=True)


def answered(
    _: Words, who: Names, expense: Expense, member_ids: Sequence[int], by: int, agrees: bool
) -> Markup:
    facts = {"payer": who(by), "expense": label(_, expense), "names": who.listed(_, member_ids)}
    if agrees:
        return _("✓ {payer} agreed. Now without {names}: {expense}.", **facts)
    return _("{payer} did not agree. Still with {names}: {expense}.", **facts)


def still_yours(
    _: Words, who: Names, expense: Expense, member_ids: Sequence[int], by: int
) -> Markup:
    names = first_of(_, [*map(who.mention, member_ids[:MOST_TOLD])], len(member_ids))
    facts = {"payer": who(by), "expense": label(_, expense), "name": names}
    if expense.terms.split.debt:
        return _("{name}, {payer} thinks you do owe {expense}, so it stays as it is.", **facts)
    if member_ids[1:]:
        return _("{name}, {payer} thinks you all share {expense}, so it stays as it is.", **facts)
    return _("{name}, {payer} thinks you do share {expense}, so it stays as it is.", **facts)


def _question(_: Words, who: Names, expense: Expense, member_ids: Sequence[int]) -> Markup:
    minor = sum(expense.share_minor(each, who.roster) for each in member_ids)
    payers = [who.roster.successor(payer) for payer in expense.division.paid][:MOST_ASKED]
    in_chat = [who.mention(payer.id) for payer in payers if not payer.is_guest]
    facts = {
        "name": who.listed(_, member_ids, MOST_TOLD),
        "expense": label(_, expense),
        "amount": _.money(Money(abs(minor), expense.terms.amount.currency)),
    }
    if expense.terms.split.debt:
        said = _("{name} says they do not owe the {amount} of {expense}.", **facts)
    elif member_ids[1:]:
        said = _(
            "{name} say {expense} was not for them. The others would take over {amount} in all.",
            **facts,
        )
    else:
        said = _(
            "{name} says {expense} was not for them. The others would take over their {amount}.",
            **facts,
        )
    return lines(
        said,
        _("{names}, is that right?", names=_.listed(in_chat))
        if in_chat
        else _(
            "{names} paid, and is a guest. Can one of you say if that is right?",
            names=who.listed(_, expense.division.paid, most=3),
        ),
    )
