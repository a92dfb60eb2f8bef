"""What happens when time passes: expiry, settling, and closing requests whose debt is gone."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from domain.core.model import rights
from domain.core.model.actors import Actor
from domain.core.model.groups import Group
from domain.core.model.money import Currencies
from domain.core.service.transaction import GroupTransaction
from domain.core.service.use_cases import use_case
from domain.core.store import groups
from domain.core.store.scope import Scope
from domain.payments.model.refusals import PaymentToSelf
from domain.payments.model.reminders import quiet_until
from domain.payments.model.settlements import LateReceipt, Settlement, State, Step
from domain.payments.service.pair import Pair
from domain.payments.store import due, reminders, settlements

find_due = due.settlements_to_review
groups_with_notices = reminders.groups_with_notices


@use_case(rights.ACT_WHEN_DUE)
async def review(
    tx: GroupTransaction, actor: Actor, settlement_id: int, debt_check_ids: Collection[int] = ()
) -> None:
    """Do whatever is due for one settlement. Another write may have done it already."""
    # A check can outlive its settlement, whose two parties may since have been merged.
    with suppress(PaymentToSelf):
        await _take_due_step(tx, settlement_id, check_debt=bool(debt_check_ids))
    if debt_check_ids:
        await due.finish_debt_checks(tx.connection, debt_check_ids)


@use_case(rights.ACT_WHEN_DUE)
async def queue_notice(tx: GroupTransaction, actor: Actor, claim: Settlement) -> None:
    """Claims that expire together are told together, and not in quiet hours."""
    await reminders.defer_notice(tx, claim.id, quiet_until(tx.group, tx.now) or tx.now)


@use_case(rights.ACT_WHEN_DUE)
async def take_due_notices(tx: GroupTransaction, actor: Actor) -> list[Settlement]:
    """The claims whose notice was deferred until now, and that are still unanswered."""
    claims = [await settlements.find(tx, each) for each in await reminders.take_due_notices(tx)]
    return [claim for claim in claims if claim.late_receipt is LateReceipt.AWAITED]


class OpenClaims(NamedTuple):
    group: Group
    claims: list[Settlement]
    is_quiet_hours: bool


async def open_claims(
    connection: AsyncConnection, currencies: Currencies, held_at: datetime
) -> list[OpenClaims]:
    """For each group that had a hold running at that time. It takes no lock."""
    found = []
    for group_id in await due.groups_with_holds(connection, held_at):
        scope = Scope(connection, currencies, group_id)
        group, now = await groups.load(scope)
        claims = [s for s in await settlements.unfinished(scope) if s.state is State.MARKED_PAID]
        found.append(OpenClaims(group, claims, quiet_until(group, now) is not None))
    return found


async def extend_holds(
    connection: AsyncConnection, actor: Actor, since: datetime, outage: timedelta
) -> None:
    """Nobody could answer during an outage, so its length is added to the holds of all groups."""
    rights.ACT_WHEN_DUE.require(actor)
    await due.extend_holds(connection, since, outage)


async def _take_due_step(tx: GroupTransaction, settlement_id: int, *, check_debt: bool) -> None:
    pair, settlement = await Pair.of_settlement(tx, settlement_id)
    if settlement.state in (State.REQUESTED, State.DISPUTED):
        if check_debt and not pair.has_debt:
            await pair.move(settlement, Step(State.CANCELLED, None))
        elif settlement.expires_at and settlement.expires_at <= tx.now:
            await pair.move(settlement, Step(State.EXPIRED, None))
    else:
        await pair.settle_if_due(settlement)
