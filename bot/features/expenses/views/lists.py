"""One card for several expenses, and the long form of one."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.chat.views.paging import paged
from bot.delivery.outbound.screen import Row, Screen, button, in_rows, lines
from bot.features.expenses.views.card import (
    ExpenseCard,
    TermsText,
    call_keeper,
    in_small_print,
    keeper_to_call,
    remarks,
)
from bot.features.expenses.views.summaries import FEW, last_change, numbered, summary
from bot.language.catalogs import Words
from domain.core.model import limits
from domain.core.model.groups import Group
from domain.expenses.model.expenses import Expense

MOST_SHARERS = 5


def batch_card(
    _: Words, who: Names, batch: Sequence[Expense], today: date, others_in_chat: bool, page: int
) -> Screen:
    unvoided = [expense for expense in batch if not expense.void]
    invites = others_in_chat and any(expense.terms.split.everyone for expense in unvoided)
    heading = (
        _.ngettext("🤝 <b>{count} debt</b>", "🤝 <b>{count} debts</b>", len(batch))
        if all(expense.terms.split.debt for expense in batch)
        else _.ngettext("🧾 <b>{count} expense</b>", "🧾 <b>{count} expenses</b>", len(batch))
    )
    body = [_batch_line(_, who, expense, today) for expense in batch]
    body += [*_calls_to_keepers(_, who, batch), *remarks(_, who, batch, invites)]
    footer = _("<i>Tap a number for its own card.</i>") if batch[0].is_first_typed else None
    screen = paged(_, heading, body, page, f"batch:{batch[0].number}", footer)

    rows = [
        *screen.buttons,
        *number_buttons(_, [each.number for each in batch[-limits.EXPENSES_PER_MESSAGE :]]),
    ]
    versions = sum(expense.version for expense in batch)
    last = [button(_("↩️ Undo all"), "void_all", batch[0].number, versions)] if unvoided else []
    if any(expense.terms.split.debt for expense in unvoided):
        last.append(button(_("🙅 Not me"), "not_my_debt", batch[0].number))
    if invites:
        last.append(button(_("🙋 I'm in"), "join"))
    card = replace(screen, buttons=[*rows, last] if last else rows)
    # A joined message cannot turn pages.
    return card if screen.buttons else with_brief(_, card, batch)


def single_card(_: Words, card: ExpenseCard) -> Screen:
    return with_brief(_, card.draw_in(_), [card.expense])


def with_brief(_: Words, screen: Screen, listed: Sequence[Expense]) -> Screen:
    """In a joined message a card keeps its text, and its number opens it with its buttons."""
    numbers = number_buttons(_, [each.number for each in listed])
    return replace(screen, brief=Screen(screen.text, numbers))


def digest(_: Words, who: Names, listed: Sequence[Expense]) -> Screen:
    text = lines(
        _("🔕 <b>Added in private.</b> Tap a number for its card."),
        *(_digest_line(_, who, expense) for expense in listed),
        *_calls_to_keepers(_, who, listed),
    )
    return Screen(text, number_buttons(_, [each.number for each in listed]), silent=True)


def _calls_to_keepers(_: Words, who: Names, listed: Sequence[Expense]) -> list[Markup]:
    keeper_ids = dict.fromkeys(keeper_to_call(each, each.author_id) for each in listed)
    return [call_keeper(_, who, each) for each in keeper_ids if each]


def _digest_line(_: Words, who: Names, expense: Expense) -> Markup:
    if expense.void or expense.terms.split.debt:
        return summary(_, who, expense)
    notes = [_("for {names}", names=who.listed(_, sorted(expense.division.shares), most=FEW + 1))]
    if expense.terms.split.from_pot:
        notes.append(_("🍯 from the pot"))
    if expense.author_id and expense.author_id not in expense.division.paid:
        notes.append(_("added by {name}", name=who(expense.author_id)))
    return Markup("{} · {}").format(summary(_, who, expense), in_small_print(notes))


def number_buttons(_: Words, numbers: Sequence[int]) -> list[Row]:
    keys = (button(numbered(_, [number]), "expense", number) for number in numbers)
    return [*in_rows(keys, 5)]


def details(_: Words, group: Group, versions: Sequence[Expense], page: int) -> Screen:
    """Every change, every payer and every sharer."""
    who, expense = Names(group.roster), versions[-1]
    body = [
        Markup("{} · {}").format(_.day(group.day_of(after.changed_at), expense.terms.day), change)
        for before, after in pairwise(versions)
        if (change := last_change(_, who, before, after))
    ]
    facts = TermsText(_, who, expense.terms, expense.division)
    sides = ((_("<b>Paid</b>"), facts.paid), (_("<b>Shares</b>"), facts.shares))
    for heading, parts in () if expense.terms.split.debt else sides:
        body.append(heading)
        body += [Markup("{} {}").format(who(each), _.money(part)) for each, part in parts.items()]
    screen = paged(_, summary(_, who, expense), body, page, f"details:{expense.number}")
    close = [button(_("Close"), "card", expense.number)]
    return replace(screen, buttons=[*screen.buttons, close])


def _batch_line(_: Words, who: Names, expense: Expense, today: date) -> Markup:
    if expense.void:
        return Markup("{} {}").format(summary(_, who, expense), last_change(_, who, None, expense))
    names = who.listed(_, sorted(expense.division.shares), most=MOST_SHARERS)
    sharers = (
        _("for {names}", names=names)
        if expense.terms.split.is_equal
        else _("for {names}, in unequal shares", names=names)
    )
    notes = [
        None if expense.terms.split.debt else sharers,
        _.day(expense.terms.day, today) if expense.terms.day != today else None,
        _("🔁 repeats") if (expense.origin or "").startswith("repeat:") else None,
        _("changed by {name}", name=who(expense.changed_by))
        if expense.version > 1 and expense.changed_by
        else None,
    ]
    return lines(summary(_, who, expense), in_small_print(filter(None, notes)))
