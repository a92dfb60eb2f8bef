"""An expense's card, and its line in a list."""

from collections.abc import Mapping, Sequence
from datetime import date

from markupsafe import Markup

from bot.views.people import MOST_NAMED, Names
from bot.views.screen import Screen, button, lines, shortened
from bot.views.words import Words
from domain.model.expenses import Expense
from domain.model.money import Money

TITLE_IN_A_LIST = 40


def card(_: Words, who: Names, expense: Expense, today: date, others_in_chat: bool) -> Screen:
    if expense.void:
        by = who(expense.changed_by) if expense.changed_by else "Quits"
        return Screen(
            lines(
                Markup("<s>{}</s>").format(_headline(_, who, expense)),
                _("Undone by {name}.", name=by),
            )
        )
    terms = expense.terms
    invites = others_in_chat and terms.split.everyone
    text = lines(
        _headline(_, who, expense),
        _shares(_, who, expense),
        Markup("<i>{} · {}</i>").format(_number(_, expense), _.day(terms.day, today)),
        _("Others in this chat have not joined yet. Was this for you too? Tap <b>I'm in</b>.")
        if invites
        else None,
    )
    buttons = [button(_("↩️ Undo"), "void", expense.number, expense.version)]
    if invites:
        buttons.append(button(_("🙋 I'm in"), "share", expense.number))
    return Screen(text, [buttons])


def summary(_: Words, who: Names, expense: Expense) -> Markup:
    line = _(
        "{number} {title}: {amount}, paid by {payers}",
        number=_number(_, expense),
        title=shortened(expense.terms.title, TITLE_IN_A_LIST) or _("expense"),
        amount=_.money(expense.terms.amount),
        payers=who.listed(_, expense.division.paid, most=3),
    )
    return Markup("<s>{}</s>").format(line) if expense.void else line


def changed(_: Words, who: Names, after: Expense, losses: Sequence[tuple[int, Money]]) -> Markup:
    """Tells those who lose by a change."""
    name = who(after.changed_by) if after.changed_by else "Quits"
    what = {"name": name, "number": _number(_, after), "title": after.terms.title or _("expense")}
    return lines(
        _("{name} undid {number} {title}.", **what)
        if after.void
        else _("{name} changed {number} {title}.", **what),
        *(
            _(
                "{name}, your balance went down by {amount}.",
                name=who.mention(loser),
                amount=_.money(loss),
            )
            for loser, loss in losses[:MOST_NAMED]
        ),
    )


def ask_expense(_: Words) -> Markup:
    return _("What did you pay for? Reply with the amount and a title: <code>30 pizza</code>")


def ask_which_to_void(_: Words) -> Markup:
    return _("Which expense should I undo? Reply with its number from /history.")


def void_usage(_: Words) -> Markup:
    return _("Give the expense’s number, as in <code>/void 12</code>, or reply to its card.")


def not_yours_to_change(_: Words, expense: Expense) -> Markup:
    return _(
        "Only whoever added or paid {number}, or an admin, can change it.",
        number=_number(_, expense),
    )


def _number(_: Words, expense: Expense) -> Markup:
    return _("#{number}", number=expense.number)


def _headline(_: Words, who: Names, expense: Expense) -> Markup:
    terms = expense.terms
    facts = {
        "payers": who.listed(_, expense.division.paid),
        "amount": _.money(abs(terms.amount)),
        "title": terms.title,
    }
    if terms.amount.minor < 0:
        if terms.title:
            return _("💸 {payers} got <b>{amount}</b> back: {title}", **facts)
        return _("💸 {payers} got <b>{amount}</b> back", **facts)
    if terms.title:
        return _("🧾 {payers} paid <b>{amount}</b> for {title}", **facts)
    return _("🧾 {payers} paid <b>{amount}</b>", **facts)


def _shares(_: Words, who: Names, expense: Expense) -> Markup:
    currency = expense.terms.amount.currency
    shares = {sharer: abs(share.minor) for sharer, share in expense.division.shares.items()}
    names = who.listed(_, shares)
    if len(shares) == 1:
        return _("All of it is for {name}.", name=names)
    least, most = min(shares.values()), max(shares.values())
    if least == most:
        each = _.money(Money(most, currency))
        return _("{names} share it: {amount} each.", names=names, amount=each)
    if expense.terms.split.is_equal:
        each = _.money(Money(least, currency))
        return _("{names} share it: about {amount} each.", names=names, amount=each)
    return _itemised(_, who, {who_: Money(minor, currency) for who_, minor in shares.items()})


def _itemised(_: Words, who: Names, amounts: Mapping[int, Money]) -> Markup:
    parts = [f"{who(member_id)} {_.money(amount)}" for member_id, amount in amounts.items()]
    if (hidden := len(parts) - MOST_NAMED) > 0:
        parts[MOST_NAMED:] = [_.ngettext("{count} other", "{count} others", hidden)]
    return Markup(" · ").join(parts)
