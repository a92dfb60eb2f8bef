"""A group's balances, and its plan of who should pay whom."""

import asyncio
from collections import Counter
from collections.abc import Iterable

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.core.store import ledger
from domain.expenses.store import expenses
from domain.payments.model.balances import Balances
from domain.payments.model.defaults import PaymentDefaults, Purpose
from domain.payments.model.guard import Positions
from domain.payments.model.plan import Plan, PlanLine, compute_plan, remaining_plan
from domain.payments.store import balances as store
from domain.payments.store import lines as line_store
from domain.payments.store import settlements

EXPENSES_THAT_SHOW_WHO_SHARES = 50

is_all_quits = store.is_all_quits


async def current(tx: GroupTransaction) -> Balances:
    # In this order, a payment that is confirmed between the two reads is not asked for again.
    unfinished = await settlements.unfinished(tx)
    unpaid = await line_store.unpaid(tx) if tx.group.has_collections else []
    return Balances(
        await store.positions(tx, tx.now, tx.roster),
        [each for each in unfinished if not each.collection_id],
        tx.now,
        tx.roster,
        [line for line in unpaid if not tx.roster.share_wallet(line.payer_id, line.recipient_id)],
        [each for each in unfinished if each.collection_id],
    )


async def plan(tx: GroupTransaction, balances: Balances) -> Plan:
    """What is left to pay after all claims."""
    _, last_besides_payments = await ledger.last_ids(tx)
    return (await _plan_since(tx, balances, last_besides_payments))[0]


async def saved_plan(tx: GroupTransaction, balances: Balances) -> Plan:
    """The plan, saved so that it lasts until an expense or a payment outside it."""
    last_entry_id, last_besides_payments = await ledger.last_ids(tx)
    to_pay, computed = await _plan_since(tx, balances, last_besides_payments)
    for currency, lines in computed.items():
        await store.save_plan(tx, currency, lines, last_entry_id)
    return to_pay


@use_case(rights.SEE_PLAN)
async def show_plan(tx: GroupTransaction, actor: Actor) -> tuple[Balances, Plan]:
    """A plan that people see is saved, so that it does not change while they pay it."""
    balances = await current(tx)
    return balances, await saved_plan(tx, balances)


async def payment_defaults(
    tx: GroupTransaction, actor: Actor, purpose: Purpose, *, has_amount: bool
) -> PaymentDefaults:
    balances = await current(tx)
    lines = {} if has_amount else await plan(tx, balances)
    return PaymentDefaults(actor.id, purpose, tx.group, balances, lines)


async def _plan_since(tx: GroupTransaction, balances: Balances, entry_id: int) -> tuple[Plan, Plan]:
    """What is to pay, and the plans that were computed because no saved one still held."""
    saved = await store.plans_since(tx, entry_id)
    by_currency, computed, shared = {}, {}, None
    for currency, positions in balances.outstanding.items():
        nets = {
            member_id: position.net_after_holds_minor
            for member_id, position in positions.by_wallet.items()
            if position.net_after_holds_minor
        }
        lines = remaining_plan(saved.get(currency, ()), nets) if nets else []
        if lines is None:
            if shared is None:
                shared = await _shared_expenses(tx)
            lines = computed[currency] = await asyncio.to_thread(compute_plan, nets, shared)
        if lines := _within_the_guard(lines, positions):
            by_currency[currency] = lines
        await asyncio.sleep(0)  # Yield to other chats.
    return by_currency, computed


async def _shared_expenses(tx: GroupTransaction) -> Counter[tuple[int, int]]:
    shared: Counter[tuple[int, int]] = Counter()
    for people in await expenses.latest_sharers(tx, EXPENSES_THAT_SHOW_WHO_SHARES):
        payers, sharers = (set(map(tx.roster.holder_id, ids)) for ids in people)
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
