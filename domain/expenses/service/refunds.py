"""Money back goes to those who bore the cost."""

from dataclasses import replace

from domain.core.service.transaction import GroupTransaction
from domain.expenses.model.expenses import Expense, Split, Terms, have_a_word_in_common
from domain.expenses.model.splits import exact_shares, in_proportion
from domain.expenses.store import expenses

MOST_SEARCHED = 100


def split_like(refunded: Expense) -> Split:
    """Among the same people, in the same proportions."""
    split = replace(refunded.terms.split, original=None, debt=False)
    if split.is_by_heads:
        return split
    shares = {sharer: abs(share.minor) for sharer, share in refunded.division.shares.items()}
    return replace(split, sharers=in_proportion(shares), everyone=False)


async def likely_for(tx: GroupTransaction, refund: Terms) -> Expense | None:
    """The latest expense that the refund's title names, if that was shared in another way."""
    for expense in await expenses.latest(tx, MOST_SEARCHED) if refund.title else ():
        terms = expense.terms
        if (
            not (expense.void or terms.split.debt)
            and terms.amount.currency == refund.amount.currency
            and terms.amount.minor >= -refund.amount.minor
            and have_a_word_in_common(terms, refund)
        ):
            like_it = exact_shares(refund.amount, split_like(expense).sharers)
            return None if like_it == exact_shares(refund.amount, refund.split.sharers) else expense
    return None
