"""“I paid” on an amount that the bot suggested, which may be out of date by now."""

from dataclasses import replace

from domain.core.model import rights
from domain.core.model.actors import Actor, roles_of
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.payments.model.balances import Balances
from domain.payments.model.matching import Clarify
from domain.payments.model.plan import PlanLine
from domain.payments.model.refusals import AlreadyClaimed, NoLongerDue, NotYourStep
from domain.payments.model.settlements import Settlement
from domain.payments.service import balances, payments, steps
from domain.payments.service.matching import AmountSource
from domain.payments.service.payments import Attempt, Payment
from domain.payments.service.steps import SeenVersion


@use_case(rights.ACT_AS_PAYER)
async def pay_line(
    tx: GroupTransaction, actor: Actor, line: Payment, attempt: Attempt, *, clarify: Clarify
) -> None:
    """It counts only while the plan holds this very line, so a second tap finds it gone."""
    current, waiting = await _load(tx, actor, line)
    # Not saved: the plan's rows come after the pair in the order of locks.
    planned = (await balances.plan(tx, current)).get(line.amount.currency, ())
    holder = tx.roster.holder_id
    if PlanLine(holder(line.payer_id), holder(line.recipient_id), line.amount.minor) not in planned:
        _refuse_repeat(waiting, line)
        raise NoLongerDue
    payment, source = attempt.applied_to(_paid_by(tx, actor, line)), AmountSource.IS_LEFT
    if waiting:
        # The plan allows for what is on hold, so this line comes on top of it.
        seen = SeenVersion(waiting.id, waiting.version)
        more = replace(attempt, amount=payment.amount)
        await steps.add_payment(tx, actor, seen, more, clarify=clarify, source=source)
    else:
        await payments.claim(tx, actor, payment, clarify=clarify, source=source)


@use_case(rights.ACT_AS_PAYER)
async def pay_debt(
    tx: GroupTransaction, actor: Actor, debt: Payment, attempt: Attempt, *, clarify: Clarify
) -> None:
    """From a reminder, which may be older than the plan. At least as much must still be owed."""
    current, waiting = await _load(tx, actor, debt)
    _refuse_repeat(waiting, debt)
    positions = current.positions.get(debt.amount.currency)
    if not positions or positions.payable(debt.payer_id, debt.recipient_id) < debt.amount:
        raise NoLongerDue
    payment = attempt.applied_to(_paid_by(tx, actor, debt))
    await payments.claim(tx, actor, payment, clarify=clarify, source=AmountSource.WAS_LEFT)


async def _load(
    tx: GroupTransaction, actor: Actor, payment: Payment
) -> tuple[Balances, Settlement | None]:
    parties = payment.payer_id, payment.recipient_id
    held = roles_of(actor.id, *parties, tx.roster, confirming=False)
    rights.ACT_AS_PAYER.require(actor, held, NotYourStep((payment.payer_id,)))
    current = await balances.current(tx)
    return current, current.waiting_claim(*parties, payment.amount.currency)


def _paid_by(tx: GroupTransaction, actor: Actor, payment: Payment) -> Payment:
    """Whichever adult pays a wallet's debt, the payment is posted as theirs."""
    return replace(payment, payer_id=tx.roster.adult_id(payment.payer_id, actor.id))


def _refuse_repeat(waiting: Settlement | None, payment: Payment) -> None:
    if waiting and waiting.amount == payment.amount:
        raise AlreadyClaimed(payment.recipient_id)
