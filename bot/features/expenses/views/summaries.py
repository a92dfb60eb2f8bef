"""An expense in a few words, its category, and what a change did to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from markupsafe import Markup

from bot.chat.views.names import Names
from bot.delivery.outbound.screen import plain, shortened
from bot.language.catalogs import Words
from domain.expenses.model.expenses import Expense

TITLE_IN_A_LIST = 40
FEW = 3

_EMOJI = {
    "food": "🍴", "groceries": "🛒", "drinks": "🍻", "transport": "🚕", "stay": "🛏",
    "rent": "🏠", "utilities": "💡", "fun": "🎟", "shopping": "🛍", "health": "💊",
}  # fmt: skip


def numbered(_: Words, numbers: Sequence[int]) -> Markup:
    if len(numbers) > FEW:
        return _("#{first} to #{last}", first=min(numbers), last=max(numbers))
    return _.listed(_("#{number}", number=number) for number in numbers)


def label(_: Words, expense: Expense) -> Markup:
    """`#12 pizza`."""
    title = shortened(expense.terms.title, TITLE_IN_A_LIST)
    return Markup("{} {}").format(_("#{number}", number=expense.number), title).rstrip()


def summary(_: Words, who: Names, expense: Expense) -> Markup:
    facts = {
        "expense": label(_, expense),
        "amount": _.money(abs(expense.terms.amount)),
        "payers": who.listed(_, expense.division.paid, most=FEW),
    }
    if expense.terms.split.debt:
        debtor = who.listed(_, expense.division.shares)
        line = _("{expense}: {debtor} owes {payers} {amount}", debtor=debtor, **facts)
    elif expense.terms.amount.minor < 0:
        line = _("{expense}: {amount} back to {payers}", **facts)
    else:
        line = _("{expense}: {amount}, paid by {payers}", **facts)
    return Markup("<s>{}</s>").format(line) if expense.void else line


def changer(who: Names, expense: Expense) -> str:
    return who(expense.changed_by) if expense.changed_by else "Quits"


def last_change(_: Words, who: Names, before: Expense | None, after: Expense) -> Markup | None:
    """Who changed what."""
    name = changer(who, after)
    if after.void:
        return _("Undone by {name}.", name=name)
    if before is None:
        return None
    if before.void:
        return _("Brought back by {name}.", name=name)
    if opted_out(who, before, after):
        return _("{name} said “not me”.", name=name)
    if opted_in(who, before, after):
        return _("{name} joined in.", name=name)
    what = differences(_, who, before, after)
    return _("✏️ {name}: {changes}", name=name, changes=what) if what else None


def opted_out(who: Names, before: Expense, after: Expense) -> bool:
    """Whether the only change is that whoever made it no longer shares."""
    others = (
        p for p in before.terms.split.sharers if who.roster.successor(p.who).id != after.changed_by
    )
    terms, excluded = before.terms.with_sharers(*others), after.terms.split.excluded
    without = replace(terms, split=replace(terms.split, excluded=excluded))
    return terms != before.terms and without == after.terms


def opted_in(who: Names, before: Expense, after: Expense) -> bool:
    return opted_out(who, after, replace(before, changed_by=after.changed_by))


def differences(_: Words, who: Names, before: Expense, after: Expense) -> Markup:
    return Markup("; ").join(_differences(_, who, before, after))


def _differences(_: Words, who: Names, before: Expense, after: Expense) -> Iterator[str]:
    old, new = before.terms, after.terms
    if old.amount != new.amount:
        yield f"{_.money(old.amount)} → {_.money(new.amount)}"
    if old.title != new.title:
        was, now = (shortened(terms.title, TITLE_IN_A_LIST) for terms in (old, new))
        yield _("“{old}” → “{new}”", old=was, new=now) if was else _("titled “{new}”", new=now)
    yield from _people(_, who, before, after)
    if old.day != new.day:
        yield f"{_.day(old.day, new.day)} → {_.day(new.day, old.day)}"
    if old.split.period != new.split.period and new.split.period:
        yield _("now for {period}", period=_.period(new.split.period))
    if old.trip_id != new.trip_id:
        yield _("now on the trip") if new.trip_id else _("no longer on the trip")
    # A category that changed with the title is not worth mentioning.
    if old.category != new.category and old.title == new.title:
        was, now = (category_name(_, terms.category or "—") for terms in (old, new))
        yield f"{was} → {now}"


def _people(_: Words, who: Names, before: Expense, after: Expense) -> Iterator[str]:
    old, new = before.terms.split, after.terms.split
    if new.debt:
        if not old.debt or old.parties != new.parties:
            creditor, debtor = map(who, new.parties)
            yield _("now {debtor} owes {creditor}", debtor=debtor, creditor=creditor)
        return
    if old.debt:
        yield _("now an expense, not a debt")
    was, now = (who.listed(_, each.division.paid, most=FEW) for each in (before, after))
    if was != now:
        yield _("paid by {new}, not {old}", new=now, old=was)
    elif old.payers != new.payers:
        yield _("who paid how much")

    shared, shares = (
        {who.roster.successor(sharer).id for sharer in each.division.shares}
        for each in (before, after)
    )
    if joined := sorted(shares - shared):
        yield _("now with {names}", names=who.listed(_, joined, most=FEW))
    if left := sorted(shared - shares):
        yield _("now without {names}", names=who.listed(_, left, most=FEW))
    if shared == shares and set(old.sharers) != set(new.sharers):
        yield _("new shares")


def category_name(_: Words, category: str) -> str:
    names = {
        "food": _("Food"),
        "groceries": _("Groceries"),
        "drinks": _("Drinks"),
        "transport": _("Transport"),
        "stay": _("Stay"),
        "rent": _("Rent"),
        "utilities": _("Utilities"),
        "fun": _("Fun"),
        "shopping": _("Shopping"),
        "health": _("Health"),
    }
    return plain(names.get(category, category))


def category_label(_: Words, category: str) -> str:
    return f"{_EMOJI.get(category, '🏷')}\N{NO-BREAK SPACE}{category_name(_, category)}"
