"""What can be done from a settlement's card. Each act is bound to the version that was seen."""

from dataclasses import dataclass

from domain.model.doubts import Clarify, Doubt, Verdict
from domain.model.money import Money
from domain.model.refusals.payments import HoldEnded, NoSuchStep, StaleCard, TooLateToUndo
from domain.model.roles import Role
from domain.model.settlements import LateReceipt, Settlement, State, Step
from domain.model.transfers import TransferState
from domain.service.once import Act, Outcome, once
from domain.service.pair import Pair
from domain.service.payments import already_counted, mark_paid, resolve
from domain.service.work import Work


@dataclass(frozen=True, slots=True)
class Seen:
    settlement_id: int
    version: int


async def take(
    work: Work,
    act: Act,
    seen: Seen,
    to: State,
    amount: Money | None = None,
    *,
    excess_agreed: bool = False,
) -> Outcome[int]:
    """Mark paid, confirm, dispute or cancel. A smaller amount confirms that part only."""
    step = Step(to, act.actor_id, amount, excess_agreed)

    async def write() -> int:
        pair, settlement = await as_seen(work, seen)
        if to is State.MARKED_PAID:
            return (await mark_paid(pair, settlement, step)).id
        return (await pair.move(settlement, step)).id

    return await once(work, act, (seen, step), write)


async def receive_late(
    work: Work,
    act: Act,
    seen: Seen,
    clarify: Clarify,
    amount: Money | None = None,
    *,
    excess_agreed: bool = False,
) -> Outcome[int]:
    """Confirm an expired claim after all, once, with a new reservation."""

    async def write() -> int:
        pair, expired = await as_seen(work, seen)
        if not expired.may_be_received_late:
            raise StaleCard
        expired.require_role({Role.RECIPIENT}, act.actor_id, work.roster, confirming=True)
        step = Step(State.CONFIRMED, act.actor_id, amount or expired.amount, excess_agreed)

        newer = pair.open
        is_claim = newer and newer.state is not State.REQUESTED
        if newer and is_claim and clarify(Doubt.THAT_CLAIM, newer) is Verdict.SAME:
            confirmed = await pair.move(newer, Step(step.to, step.actor_id, amount, excess_agreed))
        elif counted := await already_counted(pair, amount or expired.amount, clarify):
            confirmed = counted
        else:
            return (await resolve(pair, expired, step)).id
        await pair.amend(expired, late_receipt=LateReceipt.USED)
        return confirmed.id

    return await once(work, act, ("late", seen, amount, excess_agreed), write)


async def undo(work: Work, act: Act, seen: Seen) -> Outcome[int]:
    """Either may while it is only posted. Once it is settled only the payer may, who loses."""

    async def write() -> int:
        pair, settlement = await as_seen(work, seen)
        settlement = await pair.settle_if_due(settlement)
        transfer = settlement.transfer
        if settlement.state is not State.CONFIRMED or settlement.reversed or not transfer:
            raise NoSuchStep
        settlement.require_role({Role.PAYER, Role.RECIPIENT}, act.actor_id, work.roster)
        is_payer = Role.PAYER in settlement.roles(act.actor_id, work.roster)
        if transfer.state is TransferState.SETTLED and not is_payer:
            raise TooLateToUndo(settlement.payer_id)
        await pair.reverse(settlement, transfer, act.actor_id)
        return settlement.id

    return await once(work, act, ("undo", seen), write)


async def as_seen(work: Work, seen: Seen) -> tuple[Pair, Settlement]:
    pair, settlement = await Pair.around(work, seen.settlement_id)
    if settlement.version != seen.version:
        raise HoldEnded if settlement.may_be_received_late else StaleCard
    return pair, settlement
