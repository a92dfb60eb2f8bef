"""The plan: who should pay whom. It is kept until an expense or a payment outside it."""

import asyncio
from collections import Counter
from collections.abc import Iterable

from domain.core.model.money import Currency
from domain.core.service.transaction import GroupTransaction
from domain.core.store import ledger
from domain.expenses.store import expenses
from domain.payments.model.balances import Balances
from domain.payments.model.guard import Positions
from domain.payments.model.plan import PlanLine, compute_plan, remaining_plan
from domain.payments.store import balances as plans

Plan = dict[Currency, list[PlanLine]]

EXPENSES_THAT_SHOW_WHO_SHARES = 50


async def current(tx: GroupTransaction, balances: Balances, *, keep: bool) -> Plan:
    """What is left to pay after all claims. A plan that people are shown must be kept."""
    last_entry_id, last_besides_payments = await ledger.last_ids(tx)
    drawn = await plans.plans_since(tx, last_besides_payments)
    plan, shared = {}, None
    for currency, positions in balances.outstanding.items():
        nets = {
            member_id: position.net_after_holds_minor
            for member_id, position in positions.by_member.items()
            if position.net_after_holds_minor
        }
        lines = remaining_plan(drawn.get(currency, ()), nets) if nets else []
        if lines is None:
            if shared is None:
                shared = await _shared_expenses(tx)
            lines = await asyncio.to_thread(compute_plan, nets, shared)
            if keep:
                await plans.save_plan(tx, currency, lines, last_entry_id)
        if lines := _within_the_guard(lines, positions):
            plan[currency] = lines
        await asyncio.sleep(0)  # Other chats go on between the currencies.
    return plan


async def _shared_expenses(tx: GroupTransaction) -> Counter[tuple[int, int]]:
    shared: Counter[tuple[int, int]] = Counter()
    for payers, sharers in await expenses.latest_sharers(tx, EXPENSES_THAT_SHOW_WHO_SHARES):
        shared.update((min(p, s), max(p, s)) for p in payers for s in sharers if p != s)
    return shared


def _within_the_guard(lines: Iterable[PlanLine], positions: Positions) -> list[PlanLine]:
    """Leave out money that someone can pass on, or take, only once a hold is confirmed."""
    used: Counter[int] = Counter()
    payable = []
    for line in lines:
        minor = min(
            line.minor,
            positions[line.payer].owes_minor - used[line.payer],
            positions[line.recipient].is_owed_minor - used[line.recipient],
        )
        if minor > 0:
            used.update({line.payer: minor, line.recipient: minor})
            payable.append(PlanLine(line.payer, line.recipient, minor))
    return payable
