"""Messages about correcting expenses."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from markupsafe import Markup

from bot.chat.views.general import JOINS_FOR
from bot.chat.views.names import Names
from bot.delivery.outbound.screen import Asked, Choice, lines, shortened
from bot.features.expenses.views.summaries import (
    changer,
    differences,
    label,
    numbered,
    opted_in,
    opted_out,
)
from bot.language.catalogs import Words
from domain.core.model.members import Member
from domain.core.model.money import Money
from domain.expenses.model.expenses import Expense, losses
from domain.expenses.model.readings import LineReading

MOST_TOLD = 20

Changes = Sequence[tuple[Expense, Expense]]


def notice(
    _: Words,
    who: Names,
    changes: Changes,
    lost: Sequence[tuple[int, Money]],
    author_id: int | None,
) -> Markup:
    """Tells those who lose by a change, and the author if it was someone else's."""
    told = sorted(lost, key=lambda loss: -loss[1].minor)[:MOST_TOLD]
    return lines(
        _what_happened(_, who, changes),
        *_who_loses(_, who, told),
        _.ngettext(
            "{count} more balance went down: see /balance.",
            "{count} more balances went down: see /balance.",
            len(lost) - len(told),
        )
        if len(lost) > len(told)
        else None,
        _("{name}, you added this one.", name=who.mention(author_id))
        if author_id and all(loser != author_id for loser, _loss in told)
        else None,
    )


def latest_taps(who: Names, versions: Sequence[Expense]) -> Changes:
    """The last changes that one notice can cover: all by Not me, or all by I'm in.

    A redraw notifies nobody, so a change joins only if the notice has called all whom it concerns.
    """
    joined: list[tuple[Expense, Expense]] = []
    for change in pairwise(versions):
        before, after = change
        if before.void or after.void or not is_own_tap(who, change):
            joined = []
        elif (
            joined
            and opted_in(who, *change) == opted_in(who, *joined[0])
            and after.changed_at - joined[0][1].changed_at <= JOINS_FOR
            and _called(who, [change]) <= _called(who, joined[:1]) & _called(who, [*joined, change])
        ):
            joined.append(change)
        else:
            joined = [change]
    return joined


def is_own_tap(who: Names, change: tuple[Expense, Expense]) -> bool:
    return opted_out(who, *change) or opted_in(who, *change)


def losses_of_others(who: Names, changes: Changes) -> list[tuple[int, Money]]:
    """Those who tapped asked for what they lose."""
    tapper_ids = {after.changed_by for _before, after in changes}
    return [loss for loss in losses(changes, who.roster) if loss[0] not in tapper_ids]


def _called(who: Names, changes: Changes) -> set[int]:
    last = changes[-1][1]
    author_ids = {who.roster.successor(last.author_id).id} if last.author_id else set()
    return {loser for loser, _loss in losses_of_others(who, changes)} | author_ids - {
        last.changed_by
    }


def _what_happened(_: Words, who: Names, changes: Changes) -> Markup:
    before, after = changes[0]
    name = changer(who, after)
    if len({each.changed_by for _before, each in changes}) > 1:
        names = who.listed(_, (each.changed_by or 0 for _before, each in changes))
        if opted_in(who, before, after):
            return _("{names} now share {expense} too.", names=names, expense=label(_, after))
        return _("{names} say {expense} was not for them.", names=names, expense=label(_, after))
    if len(changes) > 1:
        count = len(changes)
        if all(after.void for _before, after in changes):
            return _.ngettext(
                "{name} undid {count} expense.", "{name} undid {count} expenses.", count, name=name
            )
        what = {differences(_, who, *change) for change in changes}
        if len(what) == 1 and all(what):
            return _.ngettext(
                "{name} changed {count} expense: {changes}.",
                "{name} changed {count} expenses: {changes}.",
                count,
                name=name,
                changes=what.pop(),
            )
        return _.ngettext(
            "{name} changed {count} expense: see /history.",
            "{name} changed {count} expenses: see /history.",
            count,
            name=name,
        )
    facts = {"name": name, "expense": label(_, after), "amount": _.money(after.terms.amount)}
    if after.void:
        return _("{name} undid {expense} ({amount}).", **facts)
    if before.void:
        return _("{name} brought back {expense} ({amount}).", **facts)
    if opted_out(who, before, after):
        return _("{name} says {expense} was not for them.", **facts)
    if opted_in(who, before, after):
        return _("{name} now shares {expense} too.", **facts)
    if changed := differences(_, who, before, after):
        return _("{name} changed {expense}: {changes}.", changes=changed, **facts)
    return _("{name} changed {expense}.", **facts)


def _who_loses(_: Words, who: Names, lost: Sequence[tuple[int, Money]]) -> Iterator[Markup]:
    by_amount = defaultdict(list)
    for member_id, loss in lost:
        by_amount[loss].append(who.mention(member_id))
    for loss, names in by_amount.items():
        facts = {"names": _.listed(names), "amount": _.money(loss)}
        if len(names) == 1:
            yield _("{names}, your balance went down by {amount}.", **facts)
        else:
            yield _("{names}, your balances went down by {amount} each.", **facts)


def edit_not_taken(_: Words, numbers: Sequence[int], reason: Markup) -> Markup:
    kept = _(
        "I couldn’t use that edit, so I kept {numbers} unchanged.", numbers=numbered(_, numbers)
    )
    return lines(kept, reason) if numbers else reason


def edit_into_repayment(_: Words) -> Markup:
    return _("For a repayment, tap <b>Undo</b> on the card and send a new message.")


def check_the_edit(_: Words, numbers: Sequence[int]) -> Markup:
    return _(
        "🤔 <b>Is this what your edit means?</b> I haven’t changed {numbers} yet.",
        numbers=numbered(_, numbers),
    )


def which_line(
    _: Words,
    who: Names,
    expense: Expense,
    left_out: Sequence[Member],
    offered: Mapping[int, LineReading],
) -> Asked:
    """The answer is a line's place, or empty for none."""
    text = _(
        "{expense} leaves out {names}. Which line is that now?",
        expense=label(_, expense),
        names=who.listed(_, (member.id for member in left_out)),
    )
    choices = [
        Choice(f"{shortened(line.title, 24)} {amount}".strip(), str(place))
        for place, line in offered.items()
        for amount in [_.money(line.amount) if line.amount else ""]
    ]
    return text, [*choices, Choice(_("None, it is gone"), "")]


def edit_of_undone(_: Words, expense: Expense) -> Markup:
    return _(
        "{expense} was undone, so your edit changed nothing. "
        "To bring it back, open its card: <code>/edit {number}</code>",
        expense=label(_, expense),
        number=expense.number,
    )


def left_out_stays(_: Words, expense: Expense) -> Markup:
    return _(
        "An edit keeps the payer, sharers and date of {expense} unless it names others, "
        "as in <code>by me</code>, <code>for all</code> or <code>today</code>.",
        expense=label(_, expense),
    )
