"""When a group gets a statement of debts that nobody has paid."""

from collections.abc import Mapping
from datetime import timedelta

from domain.payments.model.balances import Balances
from domain.payments.model.plan import Plan

MONTH = timedelta(days=30)
# How often debts that are younger than a month are looked at again.
RECHECK = timedelta(days=1)


def has_recent_claim(balances: Balances) -> bool:
    """A payment that is reported, even if it is disputed, shows that the debts are known."""
    claimed = (each.claimed_at for each in balances.all_unfinished if each.claimed_at)
    return any(balances.now - moment < MONTH for moment in claimed)


def has_old_debt(balances: Balances, plan: Plan, moved: Mapping[tuple[int, str], int]) -> bool:
    """Whether a payer of the plan was in debt before the month's postings.

    `moved` holds the sums of those, by member and currency code, without what is set aside.
    """
    for currency, lines in plan.items():
        for payer_id in {line.payer for line in lines}:
            net = balances.positions[currency].by_wallet[payer_id].account.free_minor
            wallet = balances.roster.wallet_ids(payer_id)
            if net < sum(moved.get((each, currency.code), 0) for each in wallet):
                return True
    return False
