"""The statement that a group gets when its debts have stood for a month."""

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.core.store import ledger
from domain.payments.model.balances import Balances
from domain.payments.model.plan import Plan
from domain.payments.model.reminders import quiet_until
from domain.payments.model.statements import MONTH, RECHECK, has_old_debt, has_recent_claim
from domain.payments.service import balances
from domain.payments.store import statements

groups_due = statements.groups_due


@use_case(rights.ACT_WHEN_DUE)
async def take_due(tx: GroupTransaction, actor: Actor) -> tuple[Balances, Plan] | None:
    """At most one a month, and never a second about books that have not changed."""
    morning = quiet_until(tx.group, tx.now)
    stated_entry_id = await statements.take_if_due(tx, morning or tx.now + RECHECK)
    if stated_entry_id is None or morning:
        return None
    last_entry_id, _ = await ledger.last_ids(tx)
    if last_entry_id == stated_entry_id or await statements.has_payment(tx, tx.now - MONTH):
        return None
    current = await balances.current(tx)
    if not current.nets:
        await statements.postpone(tx, tx.now + MONTH, last_entry_id)
        return None
    plan, moved = await balances.plan(tx, current), await statements.moved(tx, tx.now - MONTH)
    if has_recent_claim(current) or not has_old_debt(current, plan, moved):
        return None
    await statements.postpone(tx, tx.now + MONTH, last_entry_id)
    return current, await balances.saved_plan(tx, current)
