"""Messages about leaving an expense with Not me, and about adding a newcomer to earlier ones."""

from collections.abc import Sequence

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Screen, button, lines
from bot.features.expenses.views.summaries import label, summary
from bot.language.catalogs import Words
from domain.core.model.members import Member
from domain.core.model.money import Money
from domain.expenses.model.expenses import Expense

MOST_ASKED = 5

MOST_MISSED_SHOWN = 5


def you_are_out(_: Words, expense: Expense) -> Markup:
    if expense.terms.split.debt:
        return _("That debt no longer counts.")
    return _("You no longer share it.")


def open_its_card(_: Words) -> Markup:
    return _("Tap the number of the one that you mean, and then <b>Not me</b> on its own card.")


def payer_is_asked(_: Words) -> Markup:
    return _("People may have counted on this one, so I’ve asked whoever paid.")


def ask_payer(_: Words, who: Names, expense: Expense, member_id: int) -> Screen:
    minor = expense.share_minor(member_id, who.roster)
    payers = [who.roster.successor(payer) for payer in expense.division.paid][:MOST_ASKED]
    in_chat = [who.mention(payer.id) for payer in payers if not payer.is_guest]
    facts = {
        "name": who(member_id),
        "expense": label(_, expense),
        "amount": _.money(Money(abs(minor), expense.terms.amount.currency)),
    }
    text = lines(
        _("{name} says they do not owe the {amount} of {expense}.", **facts)
        if expense.terms.split.debt
        else _(
            "{name} says {expense} was not for them. The others would take over their {amount}.",
            **facts,
        ),
        _("{names}, is that right?", names=_.listed(in_chat))
        if in_chat
        else _(
            "{names} paid, and is a guest. Can one of you say if that is right?",
            names=who.listed(_, expense.division.paid, most=3),
        ),
    )
    about = ("objection", expense.number, member_id)
    keep = _("Keep the debt") if expense.terms.split.debt else _("Keep them in")
    return Screen(text, [[button(_("✅ Agree"), *about, 1), button(keep, *about, 0)]])


def answered(
    _: Words, who: Names, expense: Expense, member_id: int, by: int, agrees: bool
) -> Markup:
    facts = {"payer": who(by), "expense": label(_, expense), "name": who(member_id)}
    if agrees:
        return _("✓ {payer} agreed that {expense} was not for {name}.", **facts)
    return _("{name} said {expense} was not for them, and {payer} did not agree.", **facts)


def still_yours(_: Words, who: Names, expense: Expense, member_id: int, by: int) -> Markup:
    facts = {"payer": who(by), "expense": label(_, expense), "name": who.mention(member_id)}
    if expense.terms.split.debt:
        return _("{name}, {payer} thinks you do owe {expense}, so it stays as it is.", **facts)
    return _("{name}, {payer} thinks you do share {expense}, so it stays as it is.", **facts)


def offer_to_catch_up(
    _: Words, who: Names, newcomers: Sequence[Member], missed: Sequence[Expense]
) -> Screen:
    shown = [summary(_, who, expense) for expense in missed[-MOST_MISSED_SHOWN:]]
    hidden = len(missed) - len(shown)
    text = lines(
        _should_they_share(_, who, newcomers, len(missed)),
        *shown,
        _.ngettext("…and {count} more", "…and {count} more", hidden) if hidden else None,
    )
    ids, numbers = [each.id for each in newcomers], (missed[0].number, missed[-1].number)
    if ids[1:]:
        yes = button(_("Yes, add them"), "catch_up_all", min(ids), max(ids), *numbers)
        no = button(_("No"), "no_catch_up_all", min(ids), max(ids), *numbers)
    else:
        yes = button(_("Yes, add {name}", name=who(ids[0])), "catch_up", *ids, *numbers)
        no = button(_("No"), "no_catch_up", *ids, *numbers)
    return Screen(text, [[yes, no]])


def _should_they_share(_: Words, who: Names, newcomers: Sequence[Member], count: int) -> Markup:
    if newcomers[1:]:
        return _.ngettext(
            "Should {names} share this earlier expense too?",
            "Should {names} share these {count} earlier expenses too?",
            count,
            names=who.listed(_, (each.id for each in newcomers)),
        )
    if newcomers[0].is_guest:
        return _.ngettext(
            "Should {name} share this earlier expense too?",
            "Should {name} share these {count} earlier expenses too?",
            count,
            name=who(newcomers[0].id),
        )
    return _.ngettext(
        "{name}, should you share this earlier expense too?",
        "{name}, should you share these {count} earlier expenses too?",
        count,
        name=who.mention(newcomers[0].id),
    )


def caught_up(_: Words, who: Names, newcomers: Sequence[Member], count: int) -> Markup:
    names = who.listed(_, (each.id for each in newcomers))
    if newcomers[1:]:
        return _.ngettext(
            "{names} now share {count} earlier expense.",
            "{names} now share {count} earlier expenses.",
            count,
            names=names,
        )
    return _.ngettext(
        "{name} now shares {count} earlier expense.",
        "{name} now shares {count} earlier expenses.",
        count,
        name=names,
    )


def not_caught_up(_: Words, who: Names, newcomers: Sequence[Member]) -> Markup:
    names = who.listed(_, (each.id for each in newcomers))
    if newcomers[1:]:
        return _("{names} share expenses from now on.", names=names)
    return _("{name} shares expenses from now on.", name=names)
