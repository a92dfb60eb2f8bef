"""Debts that one member says another has."""

from domain.model.expenses import Terms
from domain.service import balances, plans
from domain.service.work import Work


async def may_only_repeat(work: Work, terms: Terms) -> bool:
    """Whether this debt equals what the debtor already owes, in all or to this creditor.

    People read a balance and say it back, and recording that would double it.
    """
    if not terms.split.debt:
        return False
    creditor_id, debtor_id = terms.split.parties
    standing = await balances.current(work)
    amount = terms.amount
    if -amount in standing.of(debtor_id) or amount in standing.payable(debtor_id, creditor_id):
        return True
    plan = await plans.current(work, standing, keep=False)
    return any(
        (line.payer, line.recipient, line.minor) == (debtor_id, creditor_id, amount.minor)
        for line in plan.get(amount.currency, ())
    )
