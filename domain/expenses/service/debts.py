"""Debts that one member says another has."""

from datetime import timedelta

from domain.core.service.transaction import GroupTransaction
from domain.expenses.model.expenses import Expense, Terms, have_a_word_in_common
from domain.expenses.store import expenses
from domain.payments.service import balances

RECENT = timedelta(days=3)
MOST_SEARCHED = 30


async def may_only_repeat(tx: GroupTransaction, terms: Terms) -> bool:
    """Whether this debt equals what the debtor already owes: in all, to this creditor, or for this.

    People say a balance back, or both tell of one loan, and recording that would double it.
    """
    if not terms.split.debt:
        return False
    creditor_id, debtor_id = terms.split.parties
    standing = await balances.current(tx)
    amount = terms.amount
    if -amount in standing.of(debtor_id) or amount in standing.payable(debtor_id, creditor_id):
        return True
    if standing.of(debtor_id) and any(
        tx.now - each.recorded_at < RECENT and _charged_the_same(tx, each, terms)
        for each in await expenses.latest(tx, MOST_SEARCHED)
    ):
        return True
    plan = await balances.plan(tx, standing)
    return any(
        (line.payer, line.recipient, line.minor) == (debtor_id, creditor_id, amount.minor)
        for line in plan.get(amount.currency, ())
    )


def _charged_the_same(tx: GroupTransaction, earlier: Expense, debt: Terms) -> bool:
    creditor_id, debtor_id = debt.split.parties
    shares = earlier.division.shares.items()
    owed_minor = sum(s.minor for who, s in shares if tx.roster.successor(who).id == debtor_id)
    return (
        not earlier.void
        and tx.roster.is_among(creditor_id, earlier.division.paid)
        and (owed_minor, earlier.terms.amount.currency) == (debt.amount.minor, debt.amount.currency)
        and (earlier.terms.split.debt or have_a_word_in_common(earlier.terms, debt))
    )
