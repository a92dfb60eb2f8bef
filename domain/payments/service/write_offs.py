"""Forgiving what one is owed, and undoing that."""

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.ledger import Kind, movement
from domain.core.model.money import Money
from domain.core.service.idempotency import idempotent
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.core.store import ledger
from domain.payments.model.refusals import MoreThanOwed
from domain.payments.model.settlements import LateReceipt, State
from domain.payments.model.write_offs import DebtForgiven, WriteOff, WriteOffUndone
from domain.payments.service.pair import Pair
from domain.payments.service.payments import reduce_request
from domain.payments.store import history, settlements


@use_case(rights.FORGIVE)
@idempotent("forgive")
async def forgive(tx: GroupTransaction, actor: Actor, debtor_id: int, amount: Money) -> int:
    """The actor is the creditor. Overpay limits give no room: only a debt can be forgiven."""
    amount.require_payable()
    pair = await Pair.lock(tx, debtor_id, actor.id, amount.currency)
    pair.require_two_wallets()
    parties = pair.payer_id, pair.recipient_id
    most = await pair.payable()
    if most < amount:
        raise MoreThanOwed(pair.payer_id, most)
    entry = movement(Kind.WRITE_OFF, tx.today, *parties, amount)
    [entry_id] = await pair.accounts.post([entry], actor.id)
    tx.events.append(DebtForgiven(WriteOff(entry_id, *parties, amount, tx.now)))
    await _stop_asking(pair, amount, actor.id)
    return entry_id


@use_case(rights.UNDO_WRITE_OFF)
@idempotent("undo write-off")
async def undo(tx: GroupTransaction, actor: Actor, entry_id: int) -> int:
    seen = await history.write_off(tx, entry_id)
    pair = await Pair.lock(tx, seen.debtor_id, seen.creditor_id, seen.amount.currency)
    write_off = await history.write_off(tx, entry_id)  # It may have been undone meanwhile.
    write_off.require_may_undo(actor, tx.roster, tx.now, tx.timings)
    entry = (await ledger.load(tx, [entry_id]))[entry_id]
    [reversal_id] = await pair.accounts.post([entry.reversal(entry_id)], actor.id)
    tx.events.append(WriteOffUndone(write_off, actor.id))
    # The debt is back, so its payer must not be asked for what they say is paid.
    for expired in await settlements.forgiven_since(tx, pair.sides, pair.currency, seen.made_at):
        await pair.amend(expired, late_receipt=LateReceipt.AWAITED)
    return reversal_id


async def _stop_asking(pair: Pair, amount: Money, actor_id: int) -> None:
    """Nobody is asked for, or about, money that has been forgiven."""
    await reduce_request(pair, amount, actor_id, Kind.WRITE_OFF)
    # Only its payer can close a dispute while anything is owed, but its reminders can end.
    if (disputed := pair.open) and (disputed.state, disputed.amount) == (State.DISPUTED, amount):
        await pair.amend(disputed, remind_at=None)
    if not pair.has_debt:
        for expired in pair.awaited:
            await pair.amend(expired, late_receipt=LateReceipt.OFFERED, changed_at=pair.tx.now)
